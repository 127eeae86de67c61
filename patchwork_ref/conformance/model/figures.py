"""The figures of a ruleset, and changes to them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from patchwork_ref.game.quilt import Shape
from patchwork_ref.game.ruleset import Patch, Ruleset

# A figure of a ruleset, or of one of its patches: ("last_space", 0), ("cost", 7). ("patch", 7) is the whole entry.
Key = tuple[str, int]
PATCH_FIGURES = ("cost", "time", "income", "shape")
MARKS = ("paydays", "leather")
_OTHER_FIGURES = ("start_buttons", "last_space", "offer_size", "tile_side", "tile_points", "empty_penalty")


class Figure(NamedTuple):
    """An engine has `theirs` wherever a ruleset has `ours`. For marks on the track, each is some spaces."""

    name: str
    patch: int
    ours: Any
    theirs: Any

    @property
    def key(self) -> Key:
        return self.name, self.patch

    def applied(self, table: Ruleset) -> Ruleset:
        name, number, ours, theirs = self
        if name == "patch":
            kept = (patch for patch in table.patches if patch.id != number)
            return replace(table, patches=(*kept, *filter(None, [theirs])))
        if name in MARKS:
            spaces = set(getattr(table, name))
            changed: Any = tuple(sorted(spaces.difference(ours).union(theirs)))
            return replace(table, **{name: changed}) if spaces.issuperset(ours) else table
        if (number and number not in table.patch) or not is_same(figure(table, self.key), ours):
            return table
        if not number:
            return replace(table, **{name: theirs})
        return replace(
            table, patches=tuple(_with(p, name, theirs) if p.id == number else p for p in table.patches)
        )


@lru_cache(maxsize=1 << 12)
def _with(patch: Patch, name: str, value: Any) -> Patch:
    return replace(patch, **{name: value})


def figure(ruleset: Ruleset, key: Key) -> Any:
    name, patch = key
    return getattr(ruleset.patch[patch] if patch else ruleset, name)


def is_same(one: object, other: object) -> bool:
    if isinstance(one, Shape) and isinstance(other, Shape):
        return one.cells in other.orientations
    return one == other


def figures_between(ours: Ruleset, theirs: Ruleset) -> Iterator[Figure]:
    """The changes that make one ruleset into the other."""
    for name in MARKS:
        old, new = set(getattr(ours, name)), set(getattr(theirs, name))
        if old != new:
            yield Figure(name, 0, tuple(sorted(old - new)), tuple(sorted(new - old)))
    keys = [(name, 0) for name in _OTHER_FIGURES]
    for number in sorted(ours.patch.keys() | theirs.patch.keys()):
        one, other = ours.patch.get(number), theirs.patch.get(number)
        if not (one and other):
            yield Figure("patch", number, one, other)
        elif one is not other:
            keys += [(name, number) for name in PATCH_FIGURES]
    for key in keys:
        if not is_same(figure(ours, key), figure(theirs, key)):
            yield Figure(*key, figure(ours, key), figure(theirs, key))


def written(value: object) -> object:
    return "/".join(value.rows) if isinstance(value, Shape) else value
