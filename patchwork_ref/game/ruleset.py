"""The figures of a game. Their values come from `spec/`."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from types import MappingProxyType

from patchwork_ref.game.lanes import Finder, Found
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.quilt import Quilt, Shape
from patchwork_ref.game.tracing import implements


@lru_cache(maxsize=1 << 10)
def _finder(patch: int, shape: Shape) -> Finder[Move]:
    """Shared by all rulesets in which the patch has this shape."""
    return Finder(shape, lambda cells: Buy(patch, cells))


def _without_caches(value: "Patch | Ruleset") -> tuple[object, ...]:
    return type(value), tuple(getattr(value, field.name) for field in fields(value))


@dataclass(frozen=True)
class Patch:
    """One patch of the table. `shape.rows` draws it."""

    id: int
    cost: int
    time: int
    income: int
    shape: Shape

    __reduce__ = _without_caches

    @property
    def area(self) -> int:
        """How many cells it covers."""
        return len(self.shape.cells)

    @cached_property
    def _purchases(self) -> Finder[Move]:
        return _finder(self.id, self.shape)


def purchases(patch: Patch, quilt: Quilt) -> Found[Move]:
    """Every move that sews the patch on this quilt."""
    return patch._purchases.on(quilt)


@dataclass(frozen=True, repr=False)
class Ruleset:
    """A track layout, a patch table and the figures of setup and scoring."""

    name: str
    start_buttons: int
    last_space: int
    paydays: tuple[int, ...]
    leather: tuple[int, ...]
    offer_size: int
    tile_side: int
    tile_points: int
    empty_penalty: int
    patches: tuple[Patch, ...]

    __reduce__ = _without_caches

    def __hash__(self) -> int:
        # Every state hashes its ruleset, so this skips the patch table.
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<Ruleset {self.name}>"

    @cached_property
    @implements("patch.ids")
    def patch(self) -> Mapping[int, Patch]:
        """The patches by their ids. It cannot be changed."""
        return MappingProxyType({patch.id: patch for patch in self.patches})

    @cached_property
    def last_patch(self) -> int:
        """The patch just behind the neutral token at setup."""
        return min(self.patch)
