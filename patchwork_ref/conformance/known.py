"""Known-failures files."""

import re
from dataclasses import dataclass
from pathlib import Path

from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import read_text
from patchwork_ref.formats.rulebook import rules, select_rules


@dataclass(frozen=True)
class Known:
    rule: str
    subject: str

    def covers(self, failure: Failure) -> bool:
        return failure.rule == self.rule and self.subject in ("", failure.subject)


def read_known(path: str | Path) -> list[Known]:
    entries = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        words = line.replace("\ufeff", "").replace("\x1a", "").partition("#")[0].lower().split()
        if not words:
            continue
        rule, subject = words[0], " ".join(words[1:])
        try:
            if rule not in rules():
                raise InputError(f"list each rule by its own id, such as {select_rules([rule])[0]}")
            if not re.fullmatch(r"((patch|space) \d+)?", subject):
                raise InputError(
                    f"after the rule, expected 'patch 7', 'space 23' or nothing, not {excerpt(subject)!r}"
                )
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        entries.append(Known(rule, subject))
    return entries


def apply_known(report: Report, entries: list[Known]) -> None:
    """An entry is stale only if its rule was seen to hold: an unchecked one may well still be broken."""
    failures = report.failures
    report.known_failures = [failure for failure in failures if any(e.covers(failure) for e in entries)]
    report.failures = [failure for failure in failures if failure not in report.known_failures]
    for entry in dict.fromkeys(entries):
        others = [failure for failure in failures if failure.rule == entry.rule]
        moved_on = others and all(failure.subject and not entry.covers(failure) for failure in others)
        if entry.rule in report.passed or (moved_on and not report.stopped):
            report.fixed.append(f"{entry.rule} {entry.subject}".strip())
