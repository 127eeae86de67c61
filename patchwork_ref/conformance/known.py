"""Known-failures files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from patchwork_ref.conformance.report import Report
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import read_text
from patchwork_ref.formats.rulebook import rules, select_rules


@dataclass(frozen=True)
class Known:
    rule: str
    subject: str

    def covers(self, rule: str, subject: str) -> bool:
        return rule == self.rule and self.subject in ("", subject)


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
            if not re.fullmatch(r"((patch|space) [0-9]+)?", subject):
                raise InputError(
                    f"after the rule, expected 'patch 7', 'space 23' or nothing, not {excerpt(subject)!r}"
                )
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        entries.append(Known(rule, re.sub(r" 0+(?=.)", " ", subject)))
    return entries


def apply_known(report: Report, entries: Sequence[Known], selected: Sequence[str]) -> None:
    """An entry is stale only if its rule was seen to hold: an unchecked one may well still be broken."""
    failures = report.failures
    report.known_failures = [
        failure for failure in failures if any(e.covers(failure.rule, failure.subject) for e in entries)
    ]
    known = {failure.rule for failure in report.known_failures}
    # A known crash shows nothing of the rules that it hides.
    report.checked |= any(
        rule in selected or (not selected and not rule.startswith("protocol.")) for rule in known
    )
    report.failures = [failure for failure in failures if failure not in report.known_failures]
    for entry in dict.fromkeys(entries):
        others = [failure for failure in failures if failure.rule == entry.rule]
        moved_on = others and all(
            failure.subject and not entry.covers(failure.rule, failure.subject) for failure in others
        )
        if entry.rule in report.passed or (moved_on and not (report.stopped or report.unexplained)):
            report.fixed.append(f"{entry.rule} {entry.subject}".strip())


def known_text(report: Report) -> str:
    """The run's failures, old and new, as a known-failures file."""
    entries = (f"{f.rule} {f.subject}".strip() for f in (*report.known_failures, *report.failures))
    return "".join(
        f"{line}\n"
        for line in ["# Rules that are expected to fail. Take each out once it is fixed.", *entries]
    )
