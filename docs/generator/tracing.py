"""Finds what in the tests and the suite bears on each rule."""

import ast
from collections import Counter
from dataclasses import dataclass
from functools import cache

from docs.generator.pages import ROOT, WIDE, Site
from patchwork_ref.conformance.catalogue.goals import SIGNS
from patchwork_ref.conformance.model.moment import Moment, Tags, moments_of
from patchwork_ref.conformance.model.tags import illegal_tags, reply_tags
from patchwork_ref.conformance.report.export import whole_games
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import load_ruleset
from tools.faults.catalogue import FAULTS
from tools.faults.unruly import MODES

# These run once for each example and each fault, so they test rules that they never name.
UNNAMED_RULES = {
    "test_example": set(rules()),
    "test_fault_is_named": {fault.rule for fault in FAULTS},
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
        site.write(own[0].page, f"{WIDE}# {file}", "The tests in this file that name a rule.", *blocks)


def faults(rule: str) -> list[str]:
    of_processes = [description for broken, description in MODES.values() if broken == rule]
    return [fault.description for fault in FAULTS if fault.rule == rule] + of_processes


def _tags(moment: Moment) -> Tags:
    if moment.move and moment.request == "probe":
        return illegal_tags(moment.before, moment.move)
    return reply_tags(moment, "buttons") | reply_tags(moment, "scores")


@cache
def suite_games() -> Counter[str]:
    """For each rule, how many games of the default suite have a request that could show it broken."""
    counts = Counter[str]()
    for script in whole_games(load_ruleset()):
        rows = set(map(_tags, moments_of(script)))
        anywhere = frozenset().union(*rows)
        counts.update(
            rule
            for rule in rules()
            if rule not in SIGNS
            or any(s.tags <= row for s in SIGNS[rule] if s.tags <= anywhere for row in rows)
        )
    return counts
