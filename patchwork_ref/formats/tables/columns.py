"""What each column of a table means, by its name or by `--columns`."""

import re
from collections import Counter
from collections.abc import Sequence

from patchwork_ref.formats.errors import InputError, excerpt

FIGURES = ("cost", "time", "income")
NEEDED = (*FIGURES, "shape")
IGNORED = "_"

# For each column, one of `NEEDED`, "id" or `IGNORED`.
Order = tuple[str, ...]

_NAMES = {
    "id": ("id", "patchid", "pieceid"),
    "cost": ("cost", "price", "buttoncost"),
    "time": ("time", "timecost"),
    "income": ("income", "buttonincome"),
    "shape": ("shape",),
}
# These count only where no column has one of the names above.
_OTHER_NAMES = {
    "cost": ("cost", "price"),
    "time": ("time",),
    "income": ("income",),
    "shape": ("shape", "cells", "coord", "position", "mask", "matrix", "grid", "pattern", "layout"),
}
_EITHER = ("buttons", "button", "value")


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def meanings(name: str) -> tuple[str, ...]:
    """What a column of this name could be."""
    word = plain(name)
    if word in _EITHER:
        return "cost", "income"
    # As in `cost_in_time`.
    if "time" in word:
        word = word.replace("cost", "")
    exact = [ours for ours, names in _NAMES.items() if word in names]
    return tuple(
        exact or (ours for ours, parts in _OTHER_NAMES.items() if any(part in word for part in parts))
    )


def is_exact(name: str) -> bool:
    return any(plain(name) in names for names in _NAMES.values())


def named_order(names: Sequence[str]) -> Order:
    """A name that could mean several things is settled by the others, as `buttons` is beside `income`."""
    order = [meanings(name)[0] if is_exact(name) else IGNORED for name in names]
    for ours in _NAMES:
        if order.count(ours) > 1:
            one, other, *_ = (name for name, meant in zip(names, order, strict=True) if meant == ours)
            raise InputError(f"both {one!r} and {other!r} give the {ours}")
    while missing := [ours for ours in NEEDED if ours not in order]:
        unused = (place for place, ours in enumerate(order) if ours == IGNORED)
        left = {place: tuple(m for m in meanings(names[place]) if m in missing) for place in unused}
        rivals = Counter(left.values())
        settled = [place for place, own in left.items() if len(own) == 1 and rivals[own] == 1]
        if not settled:
            raise InputError(
                _why_not(missing[0], [names[place] for place in left if missing[0] in left[place]], names)
            )
        order[settled[0]] = left[settled[0]][0]
    return tuple(order)


def _why_not(ours: str, candidates: Sequence[str], names: Sequence[str]) -> str:
    if len(candidates) > 1:
        return f"either {excerpt(candidates[0])!r} or {excerpt(candidates[1])!r} could be the {ours}"
    if candidates:
        return f"{excerpt(candidates[0])!r} could be the {' or the '.join(meanings(candidates[0]))}"
    return f"none of {excerpt(', '.join(names))!r} is known to mean the {ours}"


def given_order(text: str) -> Order:
    """The value of `--columns`."""
    order = tuple(IGNORED if word in ("", "-") else word for word in map(str.strip, text.lower().split(",")))
    for word in order:
        if word not in (*_NAMES, IGNORED):
            raise InputError(
                f"--columns: {excerpt(word)!r} is none of {', '.join(_NAMES)}, or {IGNORED} for any other"
            )
    for ours in _NAMES:
        if order.count(ours) > 1:
            raise InputError(f"--columns: {ours} is there twice")
        if ours in NEEDED and ours not in order:
            raise InputError(f"--columns: {ours} is missing")
    return order
