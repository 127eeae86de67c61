"""Cells, shapes and quilts. A set of cells is kept as an integer, with a bit for each cell in reading order."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from patchwork_ref.game.tracing import implements

SIDE = 9
AREA = SIDE * SIDE


class Cell(NamedTuple):
    """A row from the top and a column from the left, both from 0. It may lie off the quilt."""

    row: int
    column: int

    def __str__(self) -> str:
        return cell_name(self)


@lru_cache(maxsize=256)
def cell_name(cell: Cell) -> str:
    # A column that has no letter is written `z`, which is off the quilt too.
    letter = ascii_lowercase[cell.column] if 0 <= cell.column < len(ascii_lowercase) else "z"
    return f"{letter}{cell.row + 1}"


Cells = tuple[Cell, ...]

CELLS = tuple(Cell(row, column) for row in range(SIDE) for column in range(SIDE))
_BIT = {cell: 1 << index for index, cell in enumerate(CELLS)}
ALL_BITS = (1 << AREA) - 1


def on_quilt(cell: Cell) -> bool:
    return cell in _BIT


@lru_cache(maxsize=1 << 15)
def bits_of(cells: Cells) -> int:
    """Cells off the quilt are left out."""
    return sum({_BIT.get(cell, 0) for cell in cells})


def corners(figure: Cells) -> list[int]:
    """Where the top left of the figure's bounding box may lie, as indices into `CELLS`."""
    rows = range(SIDE - max(cell.row for cell in figure))
    columns = range(SIDE - max(cell.column for cell in figure))
    return [row * SIDE + column for row in rows for column in columns]


def in_corner(cells: Iterable[Cell]) -> Cells:
    """The same figure pushed to the top left, in reading order."""
    ordered = sorted(cells)
    top, left = ordered[0].row, min(cell.column for cell in ordered)
    return tuple(Cell(row - top, column - left) for row, column in ordered)


@dataclass(frozen=True)
class Shape:
    """The outline of a patch. In `rows`, `#` is cloth and `.` is not."""

    rows: tuple[str, ...]

    def __reduce__(self) -> tuple[object, ...]:
        # Leaves the tables below out of a pickle.
        return shape_of, (self.rows,)

    @cached_property
    def cells(self) -> Cells:
        """As drawn in `rows`, in reading order."""
        return in_corner(
            Cell(row, column)
            for row, text in enumerate(self.rows)
            for column, mark in enumerate(text)
            if mark != "."
        )

    @cached_property
    def rotations(self) -> tuple[Cells, ...]:
        """The different figures that turning it gives, each pushed to the top left."""
        return _rotations(self.cells)

    @cached_property
    @implements("place.reflect")
    def orientations(self) -> tuple[Cells, ...]:
        """The rotations, then those of its mirror image that are new."""
        mirrored = in_corner(Cell(cell.row, -cell.column) for cell in self.cells)
        return tuple(dict.fromkeys(self.rotations + _rotations(mirrored)))

    @cached_property
    @implements("place.edges", "place.anywhere", "patch.shape")
    def placements(self) -> tuple[Cells, ...]:
        """Every way to lie on an empty quilt."""
        return tuple(
            tuple(CELLS[corner + row * SIDE + column] for row, column in figure)
            for figure in self.orientations
            for corner in corners(figure)
        )

    @cached_property
    def _masks(self) -> dict[Cells, int]:
        return {cells: bits_of(cells) for cells in self.placements}


@cache
def shape_of(rows: tuple[str, ...]) -> Shape:
    return Shape(rows)


@implements("place.rotate")
def _rotations(figure: Cells) -> tuple[Cells, ...]:
    turns: list[Cells] = []
    while figure not in turns:
        turns.append(figure)
        figure = in_corner(Cell(cell.column, -cell.row) for cell in figure)
    return tuple(turns)


@cache
def squares(side: int) -> tuple[Cells, ...]:
    return shape_of(("#" * side,) * side).placements


@cache
def _square_masks(side: int) -> tuple[int, ...]:
    return tuple(map(bits_of, squares(side)))


@dataclass(frozen=True, slots=True, repr=False)
class Quilt:
    """The covered cells of one player. `Quilt()` is empty. Bit `9 * row + column` of `bits` is set if covered."""

    bits: int = 0

    @property
    def empty_cells(self) -> int:
        """How many cells are not covered."""
        return AREA - self.bits.bit_count()

    @property
    def rows(self) -> tuple[str, ...]:
        """Nine rows from the top: `.` is empty and `#` is covered."""
        return _rows(self.bits)

    def covers(self, cell: Cell) -> bool:
        """Whether the cell is on the quilt and covered."""
        return bool(self.bits & _BIT.get(cell, 0))

    def cells(self, covered: bool = True) -> list[Cell]:
        """The covered cells, or else the empty ones, in reading order."""
        return [cell for cell, bit in _BIT.items() if bool(self.bits & bit) == covered]

    def fits(self, shape: Shape, cells: Cells) -> bool:
        """Whether the cells, in reading order, form the shape and are all empty."""
        mask = shape._masks.get(cells)
        return mask is not None and not mask & self.bits

    def sew(self, shape: Shape, cells: Cells) -> "Quilt":
        """The quilt with one of the shape's placements covered. Raises `ValueError` unless it fits there."""
        ordered = tuple(sorted(cells))
        if ordered not in shape._masks:
            raise ValueError(f"the cells do not form {'/'.join(shape.rows)} on the quilt")
        if not self.fits(shape, ordered):
            raise ValueError(f"{next(filter(self.covers, ordered))} is covered already")
        return self.covering(ordered)

    def covering(self, cells: Cells) -> "Quilt":
        """The quilt with these cells covered too. Unlike `sew`, it checks nothing."""
        quilt = _new(Quilt)
        _store_bits(quilt, self.bits | bits_of(cells))
        return quilt

    def placements(self, shape: Shape) -> list[Cells]:
        """Every way in which the shape fits."""
        return [cells for cells, mask in shape._masks.items() if not mask & self.bits]

    def has_square(self, side: int) -> bool:
        """Whether some square of that side is wholly covered."""
        bits = self.bits
        return bits.bit_count() >= side * side and any(bits & mask == mask for mask in _square_masks(side))

    def gaps_in_squares(self, side: int) -> list[int]:
        """The number of empty cells in each square of that side, in reading order of their corners."""
        return [(mask & ~self.bits).bit_count() for mask in _square_masks(side)]

    def __str__(self) -> str:
        return "\n".join(self.rows)

    def __repr__(self) -> str:
        return f"<Quilt {'/'.join(self.rows)}>"


# A frozen dataclass's own constructor takes twice as long.
_new, _store_bits = object.__new__, vars(Quilt)["bits"].__set__


@lru_cache(maxsize=1 << 12)
def _rows(bits: int) -> tuple[str, ...]:
    text = f"{bits:0{AREA}b}"[::-1].replace("0", ".").replace("1", "#")
    return tuple(text[start : start + SIDE] for start in range(0, AREA, SIDE))


@lru_cache(maxsize=1 << 12)
def quilt_of(rows: tuple[str, ...]) -> Quilt:
    """`.` is empty, and any other character is covered."""
    return Quilt(sum(1 << index for index, mark in enumerate("".join(rows)) if mark != "."))


EMPTY = Quilt()
SINGLE_CELL = shape_of(("#",))
