"""A purchase taken apart into a flip, quarter turns and a corner, and put together again."""

from functools import lru_cache
from typing import NamedTuple

from patchwork_ref.game.quilt import Cell, Cells, Shape, in_corner


class Parts(NamedTuple):
    row: int
    column: int
    flip: bool
    turns: int


class Convention(NamedTuple):
    """The defaults are the protocol's. The others are ways in which engines misread it."""

    anticlockwise: bool = False
    upside_down: bool = False
    flips_last: bool = False
    swaps_corner: bool = False

    def cells(self, shape: Shape, parts: Parts) -> Cells:
        top, left = self.corner(parts.row, parts.column)
        outline = _oriented(self, shape, parts.flip, parts.turns % 4)
        return tuple(Cell(row + top, column + left) for row, column in outline)

    def corner(self, row: int, column: int) -> Cell:
        return Cell(column, row) if self.swaps_corner else Cell(row, column)

    def parts(self, shape: Shape, cells: Cells) -> Parts | None:
        way = self.way(shape, cells)
        return way and Parts(*self.corner(*corner_of(cells)), *way)

    def way(self, shape: Shape, cells: Cells) -> tuple[bool, int] | None:
        """The flip and the turns, or `None` if the cells do not form the shape."""
        return _ways(self, shape).get(in_corner(cells))


STANDARD = Convention()


def corner_of(cells: Cells) -> Cell:
    return Cell(*map(min, zip(*cells, strict=True)))


@lru_cache(maxsize=1 << 10)
def _ways(convention: Convention, shape: Shape) -> dict[Cells, tuple[bool, int]]:
    """For each orientation, the fewest flips and turns that give it."""
    ways = [(flip, turns) for flip in (False, True) for turns in range(4)]
    return {_oriented(convention, shape, *way): way for way in reversed(ways)}


@lru_cache(maxsize=1 << 13)
def _oriented(convention: Convention, shape: Shape, flip: bool, turns: int) -> Cells:
    def flipped(cells: Cells) -> Cells:
        return (
            tuple(Cell(-r, c) if convention.upside_down else Cell(r, -c) for r, c in cells) if flip else cells
        )

    cells = shape.cells if convention.flips_last else flipped(shape.cells)
    for _ in range(-turns % 4 if convention.anticlockwise else turns):
        cells = tuple(Cell(column, -row) for row, column in cells)
    return in_corner(flipped(cells) if convention.flips_last else cells)
