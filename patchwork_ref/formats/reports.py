"""Reads back what a report of `check` says of each rule."""

from typing import Literal, NamedTuple

from msgspec import Struct

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import open_text
from patchwork_ref.formats.jsonstream import check_format, convert, only_object
from patchwork_ref.formats.rulebook import section_of


class Counts(NamedTuple):
    passed: int
    broken: int
    unchecked: int


class Standing(NamedTuple):
    """`verdict` is the report's own, or else `stopped` or `unreadable`, and `note` then says why."""

    file: str
    engine: str
    verdict: str
    note: str = ""
    passed: frozenset[str] = frozenset()
    broken: frozenset[str] = frozenset()
    unchecked: frozenset[str] = frozenset()

    def counts(self, section: str | None = None) -> Counts:
        kinds = self.passed, self.broken, self.unchecked
        return Counts(*(sum(section in (None, section_of(rule)) for rule in rules) for rules in kinds))


class _Failure(Struct):
    rule: str


class _Report(Struct):
    verdict: Literal["pass", "fail"]
    unchecked: frozenset[str]
    failures: list[_Failure]
    engine: str = ""
    passed: frozenset[str] = frozenset()
    known_failures: list[_Failure] = []
    stopped: str | None = None


def read_standing(path: str) -> Standing:
    """A known failure is a broken rule all the same. Raises `InputError`."""
    with open_text(path) as stream:
        try:
            document = only_object(stream, _Report.__struct_fields__)
            check_format(document)
            report = convert(document, _Report)
        except InputError as error:
            raise InputError(f"{path}: it cannot be read as a report of `check`: {error}") from None
    broken = frozenset(failure.rule for failure in (*report.failures, *report.known_failures))
    verdict = "stopped" if report.stopped else report.verdict
    return Standing(
        path, report.engine, verdict, report.stopped or "", report.passed, broken, report.unchecked
    )
