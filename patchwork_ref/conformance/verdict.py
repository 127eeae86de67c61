"""Passed, failed or unchecked, as a pure function of what was seen."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class Seen(NamedTuple):
    # Those of every failure, whether or not it is selected or known.
    broken: Collection[str]
    # Not seen from every side, in a field that would show them broken.
    unseen: Collection[str]
    # Some difference could be breaking them.
    doubted: Collection[str]


def sort_rules(selected: Sequence[str], seen: Seen) -> tuple[list[str], list[str]]:
    """The passed rules and the unchecked ones. The rest are broken."""
    rest = [rule for rule in selected if rule not in seen.broken]
    passed = [rule for rule in rest if rule not in seen.unseen and rule not in seen.doubted]
    return passed, [rule for rule in rest if rule not in passed]


def verdict(*, failed: bool, stopped: bool, checked: bool, unchecked: bool, strict: bool) -> str:
    """`checked` says that something selected was seen. Only PASS is a pass."""
    if failed or (strict and unchecked):
        return "FAIL"
    if not checked:
        return "NOTHING CHECKED"
    return "STOPPED" if stopped else "PASS"
