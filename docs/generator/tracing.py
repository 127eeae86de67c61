"""Finds what in the tests and the suite bears on each rule."""

import ast
from collections import Counter
from dataclasses import dataclass
from functools import cache

from docs.generator.pages import ROOT, UNSEARCHED, Site
from patchwork_ref.conformance.sightings import rules_tested
from patchwork_ref.conformance.suite.shipped import Suite
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import builtin_rulesets
from tools.faults.catalogue import MISTAKES
from tools.faults.unruly import MODES

# These run once for each example and each mistake, so they test rules that they never name.
UNNAMED_RULES = {
    "test_example": set(rules()),
    "test_mistake_is_named": {mistake.rule for mistake in MISTAKES},
}


@dataclass(frozen=True)
class Test:
    file: str
    name: str
    source: str
    rules: frozenset[str]

    @property
    def page(self) -> str:
        return self.file.replace(".py", ".md")


@cache
def tests() -> list[Test]:
    """The test functions that name a rule, in their body or their decorators."""
    found = []
    for path in sorted((ROOT / "tests").rglob("*.py")):
        text = path.read_text("utf-8")
        for node in ast.parse(text).body:
            if isinstance(node, ast.FunctionDef):
                named = {part.value for part in ast.walk(node) if isinstance(part, ast.Constant)}
                if cited := UNNAMED_RULES.get(node.name) or {rule for rule in rules() if rule in named}:
                    first = min([node.lineno, *(mark.lineno for mark in node.decorator_list)])
                    source = "\n".join(text.splitlines()[first - 1 : node.end_lineno])
                    found.append(Test(path.relative_to(ROOT).as_posix(), node.name, source, frozenset(cited)))
    return found


def write_test_pages(site: Site) -> None:
    for file in dict.fromkeys(test.file for test in tests()):
        own = [test for test in tests() if test.file == file]
        blocks = [f"## `{test.name}` {{#{test.name}}}\n\n````python\n{test.source}\n````" for test in own]
        site.write(own[0].page, f"{UNSEARCHED}# {file}", "The tests in this file that name a rule.", *blocks)


def mistakes(rule: str) -> list[str]:
    of_processes = [description for broken, description in MODES.values() if broken == rule]
    return [mistake.description for mistake in MISTAKES if mistake.rule == rule] + of_processes


@cache
def suite_games() -> Counter[str]:
    return Counter(
        rule
        for ruleset in builtin_rulesets().values()
        for case in Suite(ruleset)
        for rule in rules_tested(case, rules())
    )
