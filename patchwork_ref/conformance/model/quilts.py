"""What the runner asks of quilts, to make games and to describe other engines. The rules need none of it."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_

from patchwork_ref.game.moves import Buy, Leather, Move, cells_of
from patchwork_ref.game.quilt import (
    ALL_BITS,
    CELLS,
    SIDE,
    Cell,
    Cells,
    Quilt,
    Shape,
    bits_of,
    in_corner,
    shape_of,
)
from patchwork_ref.game.symmetry import images

_NOT_LAST_COLUMN = bits_of(tuple(cell for cell in CELLS if cell.column < SIDE - 1))
# The cells just beyond each edge.
EDGE_OF = {
    cell: edge
    for along in range(SIDE)
    for edge, cell in (
        ("top", Cell(-1, along)),
        ("left", Cell(along, -1)),
        ("bottom", Cell(SIDE, along)),
        ("right", Cell(along, SIDE)),
    )
}
EDGES = ("top", "left", "bottom", "right")


def shifted(cells: Cells, down: int, right: int) -> Cells:
    return tuple(Cell(row + down, column + right) for row, column in cells)


def block(top: int, bottom: int, left: int, right: int) -> Cells:
    return tuple(Cell(row, column) for row in range(top, bottom) for column in range(left, right))


def quilt_of_pieces(pieces: Iterable[Move]) -> Quilt:
    return Quilt(reduce(or_, (bits_of(cells_of(move)) for move in pieces), 0))


def moved(move: Move, cells: Cells) -> Move:
    """The same piece on other cells."""
    return Buy(move.patch, cells) if isinstance(move, Buy) else Leather(*cells)


@lru_cache(maxsize=1 << 14)
def orientations(move: Move) -> list[Move]:
    """The move on the quilt in each of its eight orientations."""
    return [moved(move, cells) if cells else move for cells in images(cells_of(move))]


def without(quilt: Quilt, cells: Cells) -> Quilt:
    return Quilt(quilt.bits & ~bits_of(cells))


def covers_all(quilt: Quilt, cells: Cells) -> bool:
    return not bits_of(cells) & ~quilt.bits


def covers_any(quilt: Quilt, cells: Cells) -> bool:
    return bool(bits_of(cells) & quilt.bits)


def count_covered(quilt: Quilt, cells: Cells) -> int:
    return (bits_of(cells) & quilt.bits).bit_count()


def looseness(quilt: Quilt, pieces: Iterable[Cells]) -> list[int]:
    """For each piece, how badly it would pack: the empty neighbours that it leaves, and its wasted cells."""
    free, found = quilt.bits ^ ALL_BITS, []
    for mask, border in map(_with_border, pieces):
        gained, exposed = (mask & free).bit_count(), (border & free).bit_count()
        found.append(4 * exposed - 2 * border.bit_count() + 3 * mask.bit_count() - 5 * gained)
    return found


@lru_cache(maxsize=1 << 14)
def _with_border(cells: Cells) -> tuple[int, int]:
    mask = bits_of(cells)
    beside = (mask & _NOT_LAST_COLUMN) << 1 | mask >> 1 & _NOT_LAST_COLUMN
    return mask, (mask << SIDE | mask >> SIDE | beside) & ALL_BITS & ~mask


def shape_from(cells: Iterable[Cell]) -> Shape:
    figure = in_corner(cells)
    rows, columns = (range(max(cell[axis] for cell in figure) + 1) for axis in (0, 1))
    return shape_of(tuple("".join("#" if (r, c) in figure else "." for c in columns) for r in rows))
