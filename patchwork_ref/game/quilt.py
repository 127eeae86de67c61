"""Cells, shapes and quilts. Every bit trick of the engine is in this file."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain, compress
from typing import Generic, NamedTuple, TypeVar, overload

from patchwork_ref.game.tracing import implements

T = TypeVar("T")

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
    return f"{chr(ord('a') + cell.column)}{cell.row + 1}"


Cells = tuple[Cell, ...]

CELLS = tuple(Cell(row, column) for row in range(SIDE) for column in range(SIDE))
_BIT = {cell: 1 << index for index, cell in enumerate(CELLS)}
_FULL = (1 << AREA) - 1
_CHUNK = (1 << 120) - 1
_NOT_EMPTY = re.compile(r"[^.]")
_new_tuple = tuple.__new__
_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


def on_quilt(cell: Cell) -> bool:
    return cell in _BIT


def _mask(cells: Iterable[Cell]) -> int:
    """Cells off the quilt are left out."""
    return sum({_BIT.get(cell, 0) for cell in cells})


_kept_mask = lru_cache(maxsize=1 << 15)(_mask)
_NOT_LAST_COLUMN = _mask(cell for cell in CELLS if cell.column < SIDE - 1)


@lru_cache(maxsize=1 << 14)
def _with_border(cells: Cells) -> tuple[int, int]:
    mask = _kept_mask(cells)
    beside = (mask & _NOT_LAST_COLUMN) << 1 | mask >> 1 & _NOT_LAST_COLUMN
    return mask, (mask << SIDE | mask >> SIDE | beside) & _FULL & ~mask


def _corners(figure: Cells) -> list[int]:
    """Where the top left of the figure's bounding box may lie."""
    rows = range(SIDE - max(cell.row for cell in figure))
    columns = range(SIDE - max(cell.column for cell in figure))
    return [row * SIDE + column for row in rows for column in columns]


def in_corner(cells: Iterable[Cell]) -> Cells:
    """The same figure pushed to the top left, in reading order."""
    ordered = sorted(cells)
    top, left = ordered[0].row, min([column for _, column in ordered])
    return tuple([_new_tuple(Cell, (row - top, column - left)) for row, column in ordered])


@dataclass(frozen=True)
class Shape:
    rows: tuple[str, ...]

    def __reduce__(self) -> tuple[object, ...]:
        # Leaves the tables below out of a pickle.
        return shape_of, (self.rows,)

    @cached_property
    def cells(self) -> Cells:
        return in_corner(
            Cell(row, column)
            for row, text in enumerate(self.rows)
            for column, mark in enumerate(text)
            if mark != "."
        )

    @cached_property
    def rotations(self) -> tuple[Cells, ...]:
        return _rotations(self.cells)

    @cached_property
    @implements("place.reflect")
    def orientations(self) -> tuple[Cells, ...]:
        mirrored = in_corner(Cell(cell.row, -cell.column) for cell in self.cells)
        return tuple(dict.fromkeys(self.rotations + _rotations(mirrored)))

    @cached_property
    @implements("place.edges", "place.anywhere", "patch.shape")
    def placements(self) -> tuple[Cells, ...]:
        """Every way to lie on an empty quilt."""
        return tuple(
            tuple(CELLS[corner + row * SIDE + column] for row, column in figure)
            for figure in self.orientations
            for corner in _corners(figure)
        )

    @cached_property
    def _masks(self) -> dict[Cells, int]:
        return {cells: _mask(cells) for cells in self.placements}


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
    return tuple(map(_mask, squares(side)))


@dataclass(frozen=True, slots=True, repr=False)
class Quilt:
    """The covered cells of one player. `Quilt()` is empty."""

    _bits: int = 0

    @property
    def empty_cells(self) -> int:
        """How many cells are not covered."""
        return AREA - self._bits.bit_count()

    @property
    def rows(self) -> tuple[str, ...]:
        """Nine rows from the top: `.` is empty and `#` is covered."""
        return _rows(self._bits)

    def covers(self, cell: Cell) -> bool:
        """Whether the cell is on the quilt and covered."""
        return bool(self._bits & _BIT.get(cell, 0))

    def cells(self, covered: bool = True) -> list[Cell]:
        """The covered cells, or else the empty ones, in reading order."""
        return [CELLS[index] for index in _set_bits(self._bits if covered else self._bits ^ _FULL)]

    def fits(self, shape: Shape, cells: Cells) -> bool:
        mask = shape._masks.get(cells)
        return mask is not None and not mask & self._bits

    def sew(self, shape: Shape, cells: Cells) -> "Quilt":
        """The quilt with one of the shape's placements covered. Raises `ValueError` unless it fits there."""
        ordered = tuple(sorted(cells))
        if ordered not in shape._masks:
            raise ValueError(f"the cells do not form {'/'.join(shape.rows)} on the quilt")
        if not self.fits(shape, ordered):
            raise ValueError(f"{next(filter(self.covers, ordered))} is covered already")
        return self.covering(ordered)

    def covering(self, cells: Cells) -> "Quilt":
        quilt = _new(Quilt)
        _store_bits(quilt, self._bits | _kept_mask(cells))
        return quilt

    def without(self, cells: Cells) -> "Quilt":
        return Quilt(self._bits & ~_kept_mask(cells))

    def covers_all(self, cells: Cells) -> bool:
        return not _kept_mask(cells) & ~self._bits

    def covers_any(self, cells: Cells) -> bool:
        return bool(_kept_mask(cells) & self._bits)

    def count_covered(self, cells: Cells) -> int:
        return (_kept_mask(cells) & self._bits).bit_count()

    def looseness(self, pieces: Iterable[Cells]) -> list[int]:
        """For each piece, how badly it would pack: the empty neighbours that it leaves, and its wasted cells."""
        free, found = self._bits ^ _FULL, []
        for mask, border in map(_with_border, pieces):
            gained, exposed = (mask & free).bit_count(), (border & free).bit_count()
            found.append(4 * exposed - 2 * border.bit_count() + 3 * mask.bit_count() - 5 * gained)
        return found

    def placements(self, shape: Shape) -> list[Cells]:
        return list(Choices((), self, [_placement_finder(shape)]))

    def has_square(self, side: int) -> bool:
        bits = self._bits
        return bits.bit_count() >= side * side and any(bits & mask == mask for mask in _square_masks(side))

    def gaps_in_squares(self, side: int) -> list[int]:
        """The number of empty cells in each of `squares(side)`."""
        return [(mask & ~self._bits).bit_count() for mask in _square_masks(side)]

    def __str__(self) -> str:
        return "\n".join(self.rows)

    def __repr__(self) -> str:
        return f"<Quilt {'/'.join(self.rows)}>"


# A frozen dataclass's own constructor takes twice as long.
_new, _store_bits = object.__new__, vars(Quilt)["_bits"].__set__


class Finder(Generic[T]):
    """Finds the free placements of one shape, in all its orientations at once.

    A placement is a bit at its top left corner, in a lane of its orientation. Multiplying the free cells
    by a spreader copies them into every lane, shifted so that the shape's nth cell falls on that corner.
    One AND for each cell of the shape then leaves the corners where it fits.
    """

    __slots__ = ("corners", "labels", "latest", "places", "spreaders")

    def __init__(self, shape: Shape, label: Callable[[Cells], T]) -> None:
        offsets = [[row * SIDE + column for row, column in figure] for figure in shape.orientations]
        reach = max(max(figure) for figure in offsets)
        lanes = [reach + number * (AREA + reach) for number in range(len(offsets))]
        self.spreaders = [
            sum(1 << lane - offset for lane, offset in zip(lanes, nth_cells, strict=True))
            for nth_cells in zip(*offsets, strict=True)
        ]
        self.labels = {
            lane + corner: label(tuple(CELLS[corner + offset] for offset in steps))
            for lane, steps, figure in zip(lanes, offsets, shape.orientations, strict=True)
            for corner in _corners(figure)
        }
        self.corners = sum(1 << bit for bit in self.labels)
        self.places: dict[Hashable, int] = {}
        # A move changes at most one of the two quilts, so the latest answer often serves again.
        self.latest = (_FULL, self.corners, len(self.labels))

    def selection(self, is_wanted: Callable[[T], object]) -> int:
        """Some of the placements, in the form that `Choices.within` takes."""
        return sum(1 << bit for bit, label in self.labels.items() if is_wanted(label))

    def finds(self, item: Hashable, corners: int) -> bool:
        self.places = self.places or {label: bit for bit, label in self.labels.items()}
        return item in self.places and bool(corners >> self.places[item] & 1)


class Choices(Sequence[T]):
    """Some fixed items, then the free placements of some shapes. Counting or picking lists nothing."""

    __slots__ = ("_fixed", "_groups", "_size")

    def __init__(self, fixed: tuple[T, ...], quilt: Quilt, finders: Iterable[Finder[T]]) -> None:
        free, size, groups = quilt._bits ^ _FULL, len(fixed), []
        for finder in finders:
            asked, corners, count = finder.latest
            if asked != free:
                corners = finder.corners
                for spreader in finder.spreaders:
                    corners &= free * spreader
                count = corners.bit_count()
                finder.latest = free, corners, count
            groups.append((finder, corners, count))
            size += count
        self._fixed, self._groups, self._size = fixed, groups, size

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        found = (map(finder.labels.__getitem__, _set_bits(corners)) for finder, corners, _ in self._groups)
        return chain(self._fixed, *found)

    def __contains__(self, item: object) -> bool:
        if not isinstance(item, Hashable):
            return False
        return item in self._fixed or any(finder.finds(item, corners) for finder, corners, _ in self._groups)

    def within(self, selection: Callable[[Finder[T]], int]) -> "Choices[T]":
        fewer: Choices[T] = Choices(self._fixed, EMPTY, ())
        for finder, corners, _ in self._groups:
            kept = corners & selection(finder)
            fewer._groups.append((finder, kept, kept.bit_count()))
            fewer._size += kept.bit_count()
        return fewer

    def on(self, quilt: Quilt) -> "Choices[T]":
        """The same items and shapes, for another quilt."""
        return Choices(self._fixed, quilt, [finder for finder, _, _ in self._groups])

    def shared_with(self, other: "Choices[T]") -> "Choices[T]":
        theirs = {finder: corners for finder, corners, _ in other._groups}
        shared = self.within(lambda finder: theirs.get(finder, 0))
        shared._fixed = tuple(item for item in self._fixed if item in other._fixed)
        shared._size -= len(self._fixed) - len(shared._fixed)
        return shared

    @property
    def key(self) -> Hashable:
        """Choices with equal keys are equal. It lists nothing."""
        return self._fixed, *self._groups

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        fixed = self._fixed
        if type(index) is slice or index < len(fixed):
            return fixed[0] if index == 0 and fixed else tuple(self)[index]
        index -= len(fixed)
        for finder, corners, count in self._groups:
            if index < count:
                return finder.labels[_nth_set_bit(corners, index)]
            index -= count
        raise IndexError("index out of range")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (tuple(self),)

    def __repr__(self) -> str:
        return f"<{self._size} choices>"


def _set_bits(bits: int) -> Iterator[int]:
    return compress(range(bits.bit_length()), f"{bits:b}"[::-1].encode().translate(_DIGIT_VALUES))


_PLACES = [tuple(_set_bits(word)) for word in range(1 << 10)]


def _nth_set_bit(bits: int, index: int) -> int:
    position = 0
    while (count := (chunk := bits & _CHUNK).bit_count()) <= index:
        index -= count
        bits >>= 120
        position += 120
    while (count := (word := chunk & 0x3FFFFFFF).bit_count()) <= index:
        index -= count
        chunk >>= 30
        position += 30
    while (count := len(places := _PLACES[word & 0x3FF])) <= index:
        index -= count
        word >>= 10
        position += 10
    return position + places[index]


@lru_cache(maxsize=128)
def _placement_finder(shape: Shape) -> Finder[Cells]:
    return Finder(shape, tuple)


@lru_cache(maxsize=1 << 14)
def _rows(bits: int) -> tuple[str, ...]:
    text = f"{bits:0{AREA}b}"[::-1].replace("0", ".").replace("1", "#")
    return tuple(text[start : start + SIDE] for start in range(0, AREA, SIDE))


@lru_cache(maxsize=1 << 12)
def quilt_of(rows: tuple[str, ...]) -> Quilt:
    """`.` is empty, and any other character is covered."""
    return Quilt(int(_NOT_EMPTY.sub("1", "".join(rows)[::-1]).replace(".", "0"), 2))


def shape_from(cells: Iterable[Cell]) -> Shape:
    figure = in_corner(cells)
    rows, columns = (range(max(cell[axis] for cell in figure) + 1) for axis in (0, 1))
    return shape_of(tuple("".join("#" if (r, c) in figure else "." for c in columns) for r in rows))


EMPTY = Quilt()
SINGLE_CELL = shape_of(("#",))
