"""The figures of a game. Their values come from `spec/`."""

from dataclasses import dataclass, fields
from functools import cached_property

from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.quilt import Finder, Shape
from patchwork_ref.game.tracing import implements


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
    def purchases(self) -> Finder[Move]:
        return Finder(self.shape, lambda cells: Buy(self.id, cells))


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
    def patch(self) -> dict[int, Patch]:
        return {patch.id: patch for patch in self.patches}

    @cached_property
    def last_patch(self) -> int:
        """The patch just behind the neutral token at setup."""
        return min(self.patch)

    @cached_property
    @implements("income.paydays")
    def paydays_reached(self) -> tuple[int, ...]:
        """For each space, the number of paydays up to and including it."""
        spaces = range(self.last_space + 1)
        return tuple(sum(payday <= space for payday in self.paydays) for space in spaces)
