"""What the runner asks of quilts, to steer games and to describe other engines. The rules need none of it."""

from collections.abc import Iterable
from functools import lru_cache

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

_NOT_LAST_COLUMN = bits_of(tuple(cell for cell in CELLS if cell.column < SIDE - 1))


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
