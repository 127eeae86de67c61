"""The rules, read from the Markdown in `spec/`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import NamedTuple

from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.examples import Example, parse_example
from patchwork_ref.formats.files import SPEC

GAME_SECTIONS = (
    "setup",
    "patch",
    "turn",
    "advance",
    "buy",
    "place",
    "income",
    "leather",
    "tile",
    "end",
    "score",
)
SECTIONS = (*GAME_SECTIONS, "protocol")

_EXAMPLE = re.compile(r"```example\n(.*?)```", re.DOTALL)
_RULE = re.compile(
    r"(\S+)\n\n(.+?)\n\nSource: (rulebook|board|ruling)\.\nTitle: ([^\n]+)\n((?:Asked: [^\n]+\n)*)(.*)",
    re.DOTALL,
)


class Asked(NamedTuple):
    question: str
    answer: str


@dataclass(frozen=True)
class Rule:
    id: str
    statement: str
    source: str
    explanation: str
    example_texts: tuple[str, ...]
    title: str
    questions: tuple[Asked, ...]

    @property
    def section(self) -> str:
        return section_of(self.id)

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        return tuple(parse_example(text, self.id) for text in self.example_texts)


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    introduction: str
    rules: tuple[Rule, ...]


def parse_asked(lines: str, place: str) -> tuple[Asked, ...]:
    """A question with no answer of its own shares the one above."""
    found, answer = [], ""
    for line in lines.splitlines():
        question, _, own = line.removeprefix("Asked: ").partition("?")
        answer = own.strip() or answer
        if not answer:
            raise InputError(f"{place}: {question!r} needs its answer, after a question mark")
        found.append(Asked(f"{question}?", answer))
    return tuple(found)


def parse_section(name: str, text: str) -> Section:
    head, *parts = text.split("\n## ")
    title, _, introduction = head.partition("\n")
    found = []
    for part in parts:
        match = _RULE.fullmatch(part)
        if not match or not match[1].startswith(f"{name}."):
            raise InputError(
                f"{name}.md, {part.split()[0]}: a rule needs its id, a statement, a source and a title"
            )
        rule, statement, source, name_of_rule, asked, body = match.groups()
        explanation = _EXAMPLE.sub("", body).strip()
        examples, questions = tuple(_EXAMPLE.findall(body)), parse_asked(asked, f"{name}.md, {rule}")
        found.append(
            Rule(rule, " ".join(statement.split()), source, explanation, examples, name_of_rule, questions)
        )
    return Section(name, title.removeprefix("# "), introduction.strip(), tuple(found))


@cache
def sections() -> tuple[Section, ...]:
    return tuple(parse_section(name, (SPEC / f"{name}.md").read_text("utf-8")) for name in SECTIONS)


@cache
def rules() -> dict[str, Rule]:
    return {rule.id: rule for section in sections() for rule in section.rules}


def select_ids(patterns: Iterable[str], ids: Iterable[str], noun: str) -> list[str]:
    """The ids that match any pattern: an id, a section or a glob. A pattern that matches none is an error."""
    known, chosen = list(ids), set()
    for pattern in (part.strip().lower() for text in patterns for part in text.split(",")):
        found = {name for name in known if fnmatchcase(name, pattern) or name.startswith(f"{pattern}.")}
        if not found:
            close = get_close_matches(excerpt(pattern), known, 1)
            advice = f"; did you mean {close[0]}?" if close else ""
            raise InputError(f"no {noun} matches {excerpt(pattern)!r}{advice}")
        chosen |= found
    return [name for name in known if name in chosen]


def select_rules(patterns: Iterable[str]) -> list[str]:
    return select_ids(patterns, rules(), "rule")


def section_of(rule: str) -> str:
    return rule.partition(".")[0]
