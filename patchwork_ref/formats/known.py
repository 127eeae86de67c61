"""Known-failures files."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from patchwork_ref.formats.errors import InputError, excerpt, within
from patchwork_ref.formats.files import read_text
from patchwork_ref.formats.rulebook import rules, select_rules

_AFTER_THE_RULE = re.compile(
    r"(?:(patch|space) 0*([0-9]+) )?(?:as:([0-9a-f]{8}) )?((?:replies:[0-9a-f]{12} )*)"
)


@dataclass(frozen=True)
class Known:
    rule: str
    subject: str = ""
    # The fingerprint of the one confirmed mistake that it stands for, and those of wrong replies that none explains.
    mistake: str = ""
    replies: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.rule} {self.subject}".strip()

    def names(self, rule: str, subject: str) -> bool:
        return rule == self.rule and self.subject in ("", subject)

    def __str__(self) -> str:
        mistake = [f"as:{self.mistake}"] if self.mistake else []
        return " ".join([self.name, *mistake, *(f"replies:{digits}" for digits in self.replies)])


def read_known(path: str | Path) -> list[Known]:
    entries = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if words := line.replace("\ufeff", "").replace("\x1a", "").partition("#")[0].lower().split():
            with within(f"{path}, line {number}"):
                entries.append(_entry(*words))
    return entries


def _entry(rule: str, *words: str) -> Known:
    if rule not in rules():
        raise InputError(f"list each rule by its own id, such as {select_rules([rule])[0]}")
    if not (found := _AFTER_THE_RULE.fullmatch("".join(f"{word} " for word in words))):
        raise InputError(
            "after the rule, expected 'patch 7', 'space 23', what --write-known-failures wrote, or nothing, "
            f"not {excerpt(' '.join(words))!r}"
        )
    noun, number, mistake, replies = found.groups("")
    return Known(rule, f"{noun} {number}".strip(), mistake, tuple(replies.replace("replies:", "").split()))


def known_text(entries: Iterable[Known]) -> str:
    lines = [
        "# Failures that are known, each with a fingerprint. Take each out once it is fixed.",
        *map(str, entries),
    ]
    return "".join(f"{line}\n" for line in dict.fromkeys(lines))
