"""A page for each section of the specification, and the table that traces every rule."""

import inspect
import json
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from textwrap import dedent

from docs.generator import tracing
from docs.generator.closeups import closeup, closeup_panels
from docs.generator.pages import ROOT, WIDE, Site, rule_link, rule_path, table
from patchwork_ref.conformance.protocol.server import ReferenceEngine
from patchwork_ref.formats.examples import Example
from patchwork_ref.formats.rulebook import Rule, rules, sections
from patchwork_ref.game.tracing import IMPLEMENTATIONS
from patchwork_ref.proofs.runner import Result

SOURCES = {"rulebook": "From the rulebook", "board": "From the board and pieces", "ruling": "Our ruling"}


class Incomplete(Exception):
    """A rule lacks something that its page must show."""


def _where(function: Callable[..., object]) -> str:
    return f"{Path(inspect.getfile(function)).relative_to(ROOT).as_posix()}: {function.__qualname__}"


def _folded(summary: str, body: str, css: str = "") -> str:
    start = f'<details class="{css}" markdown="1">'
    return f"{start}\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


def _exchange(example: Example) -> str:
    engine, moves = ReferenceEngine(), [*example.record.moves, *(move for move, _ in example.refusals)]
    start = {"cmd": "start", "ruleset": example.record.ruleset.name, "circle": example.record.circle}
    requests = map(json.dumps, [start, *({"cmd": "play", "move": str(move)} for move in moves)])
    lines = "\n".join(f"> {request}\n< {json.dumps(engine(json.loads(request)))}" for request in requests)
    return _folded("The exchange", f"```text\n{lines}\n```", "pw-wrap")


def _examples(site: Site, rule: Rule) -> Iterator[str]:
    for number, example in enumerate(rule.examples, 1):
        refused = example.refusals[0][0] if example.refusals else None
        page = site.game_page(
            f"{rule.id}-{number}", example.caption, rule_path(rule.id), example.record, refused
        )
        stepping = f"[Step through it](../{page})"
        if rule.section == "protocol":
            yield f"**Example.** {example.caption} {stepping}"
            yield _exchange(example)
        else:
            yield closeup(example.caption, closeup_panels(rule.id, *example.moment))
            yield f'{stepping} · <a href="../play.html#example={rule.id}-{number}">Play on from here</a>'


def _theorem_links(rule: str, results: Sequence[Result]) -> list[str]:
    ids = [result.theorem.id for result in results if rule in result.theorem.rules]
    return [f"[`{name}`](../theorems.md#{name})" for name in ids]


def rule_blocks(site: Site, rule: Rule, results: Sequence[Result]) -> Iterator[str]:
    for part, present in (
        ("explanation", rule.explanation),
        ("example to draw", rule.examples),
        ("code", IMPLEMENTATIONS.get(rule.id)),
    ):
        if not present:
            raise Incomplete(f"spec/{rule.section}.md: {rule.id} has no {part}")
    yield f'## {rule.title} `{rule.id}` {{#{rule.id} data-toc-label="{rule.title}"}}'
    yield f"{rule.statement}\n{{.pw-statement}}"
    yield f'<span class="pw-badge">{SOURCES[rule.source]}</span> {rule.explanation}'
    yield from _examples(site, rule)
    by_answer = groupby(rule.questions, key=lambda asked: asked.answer)
    asked = "\n".join(f"- *{next(alike).question}* {answer}" for answer, alike in by_answer)
    yield _folded("Questions that it answers", asked)
    wrong = "\n".join(f"- **Wrong:** {description}" for description in tracing.faults(rule.id))
    yield _folded("Wrong ways to play it, which the suite catches", wrong, "pw-wrong")
    for function in IMPLEMENTATIONS[rule.id]:
        yield _folded(_where(function), f"```python\n{dedent(inspect.getsource(function))}```")
    tests = [
        f"[`{test.name}`](../{test.page}#{test.name})" for test in tracing.tests() if rule.id in test.rules
    ]
    theorems = _theorem_links(rule.id, results)
    yield f"**Tests:** {', '.join(tests)}"
    yield f"**Theorems:** {', '.join(theorems)}" if theorems else ""


def _for_the_site(text: str) -> str:
    """Links between the files of `spec/` become links between pages, and a table of JSON may wrap."""
    for target, page in (
        ("formats.md", "formats.md"),
        ("schemas/", "formats.md#schemas"),
        ("patches.json", "patches.md"),
    ):
        text = text.replace(f"]({target}", f"](../{page}")
    return f'<div class="pw-wrap" markdown="1">\n\n{text}\n\n</div>'


def write_rule_pages(site: Site, results: Sequence[Result]) -> None:
    for section in sections():
        blocks = [block for rule in section.rules for block in rule_blocks(site, rule, results)]
        site.write(
            f"rules/{section.name}.md", f"# {section.title}", _for_the_site(section.introduction), *blocks
        )
    rows: list[list[object]] = [
        [
            f"**{rule.title}** {rule_link(name, '../')}"
            f"{' (our ruling)' * (rule.source == 'ruling')}<br>{rule.statement}",
            "<br>".join(f"`{function.__name__}`" for function in IMPLEMENTATIONS[name]),
            sum(name in test.rules for test in tracing.tests()),
            tracing.suite_games()[name],
            len(tracing.faults(name)),
            "<br>".join(_theorem_links(name, results)),
        ]
        for name, rule in rules().items()
    ]
    site.write(
        "rules/index.md",
        f"{WIDE}# All rules, traced",
        f"All {len(rows)} rules. For each: the reference code, and how many test functions, games of the `original` "
        "suite and faulty engines exercise it, and the theorems that rest on it.",
        table(["rule", "code", "tests", "games", "faults", "theorems"], rows),
    )
