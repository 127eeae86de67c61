"""The three kinds of move. `str(move)` is its notation."""

from dataclasses import dataclass
from functools import cached_property

from patchwork_ref.game.quilt import Cell, Cells


@dataclass(frozen=True)
class Advance:
    """Move just past the opponent and take buttons."""

    def __str__(self) -> str:
        return "advance"


@dataclass(frozen=True)
class Buy:
    """Buy a patch and sew it on the given cells, which are kept in reading order."""

    patch: int
    cells: Cells

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", tuple(sorted(self.cells)))

    @cached_property
    def _text(self) -> str:
        return " ".join(["buy", str(self.patch), *map(str, self.cells)])

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class Leather:
    """Sew on the leather that is due."""

    cell: Cell

    def __str__(self) -> str:
        return f"leather {self.cell}"


Move = Advance | Buy | Leather

ADVANCE = Advance()


def cells_of(move: Move) -> Cells:
    return move.cells if isinstance(move, Buy) else (move.cell,) if isinstance(move, Leather) else ()
