"""The three kinds of move. `str(move)` is its notation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter, index
from typing import SupportsIndex

from patchwork_ref.game.quilt import Cell, Cells, cell_name


def patch_id(value: SupportsIndex) -> int:
    """Any integer will do, such as NumPy's."""
    try:
        return index(value)
    except TypeError:
        raise NotAPatchId(f"a patch id is an integer, not the {type(value).__name__} {value!r}") from None


class NotAPatchId(TypeError, ValueError):
    """It is also a `ValueError`, as every other fault of a circle is."""


@dataclass(frozen=True)
class Advance:
    """Move just past the opponent and take buttons."""

    _text = "advance"

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class Buy:
    """Buy a patch and sew it on the given cells, which are kept in reading order."""

    patch: int
    cells: Cells

    def __post_init__(self) -> None:
        object.__setattr__(self, "patch", patch_id(self.patch))
        object.__setattr__(self, "cells", tuple(sorted(self.cells)))

    @cached_property
    def _text(self) -> str:
        return " ".join(["buy", str(self.patch), *map(cell_name, self.cells)])

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class Leather:
    """Sew on the leather that is due."""

    cell: Cell

    @cached_property
    def _text(self) -> str:
        return f"leather {self.cell}"

    def __str__(self) -> str:
        return self._text


Move = Advance | Buy | Leather

ADVANCE = Advance()
# The same as `str`, in a third of the time.
text_of: Callable[[Move], str] = attrgetter("_text")


def cells_of(move: Move) -> Cells:
    return move.cells if isinstance(move, Buy) else (move.cell,) if isinstance(move, Leather) else ()
