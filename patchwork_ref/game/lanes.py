"""Finds all the free placements of a shape at once. This is for speed alone, and holds no rule.

One long integer has a lane for each orientation of the shape, and a placement is the bit of its top left
corner in that lane. Multiplying the quilt's empty cells by a spreader copies them into every lane, shifted so
that the shape's nth cell falls on that corner. One AND for each cell of the shape then leaves the placements
that fit.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import compress
from typing import Generic, TypeVar

from patchwork_ref.game.quilt import ALL_BITS, AREA, CELLS, EMPTY, SIDE, Cells, Quilt, Shape, corners

T = TypeVar("T")


class Finder(Generic[T]):
    """`labels` says what the bit of each placement stands for, such as the move that sews it."""

    def __init__(self, shape: Shape, label: Callable[[Cells], T]) -> None:
        offsets = [[row * SIDE + column for row, column in figure] for figure in shape.orientations]
        # So wide a margin before each lane keeps the shifted copies apart.
        margin = max(map(max, offsets))
        lanes = [margin + number * (AREA + margin) for number in range(len(offsets))]
        self._spreaders = tuple(
            sum(1 << (lane - offset) for lane, offset in zip(lanes, nth_cells, strict=True))
            for nth_cells in zip(*offsets, strict=True)
        )
        self.labels = {
            lane + corner: label(tuple(CELLS[corner + offset] for offset in steps))
            for lane, steps, figure in zip(lanes, offsets, shape.orientations, strict=True)
            for corner in corners(figure)
        }
        self._everywhere = sum(1 << bit for bit in self.labels)
        self._memo: tuple[int, Found[T]] = (EMPTY.bits, (self, self._everywhere, len(self.labels)))

    @cached_property
    def bit_of(self) -> dict[object, int]:
        return {label: bit for bit, label in self.labels.items()}

    def on(self, quilt: Quilt) -> "Found[T]":
        # A move changes at most one of the two quilts, so the last answer often serves again.
        asked, found = self._memo
        if asked != quilt.bits:
            empty, fitting = quilt.bits ^ ALL_BITS, self._everywhere
            for spreader in self._spreaders:
                fitting &= empty * spreader
            found = self, fitting, fitting.bit_count()
            self._memo = quilt.bits, found
        return found


# Some placements of one shape: its finder, their bits, and how many they are.
Found = tuple[Finder[T], int, int]

_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


def set_bits(bits: int) -> Iterator[int]:
    """Their positions, from the lowest."""
    return compress(range(bits.bit_length()), f"{bits:b}"[::-1].encode().translate(_DIGIT_VALUES))


_STRIDES = tuple((width, (1 << width) - 1) for width in (120, 30, 10))
_SET_BITS_OF_TEN = [tuple(set_bits(bits)) for bits in range(1 << 10)]


def nth_set_bit(bits: int, index: int) -> int:
    """Skips ahead in ever shorter strides, and looks the last one up."""
    position = 0
    for width, mask in _STRIDES:
        while (count := (stride := bits & mask).bit_count()) <= index:
            index -= count
            bits >>= width
            position += width
        bits = stride
    return position + _SET_BITS_OF_TEN[bits][index]
