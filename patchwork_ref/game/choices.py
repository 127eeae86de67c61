"""A list of moves that can be counted, searched and indexed without being written out."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from typing import TypeVar, overload

from patchwork_ref.game.lanes import Found, nth_set_bit, set_bits

T = TypeVar("T")


class Choices(Sequence[T]):
    """Some fixed items, then the labels of the placements that were found. It behaves as their tuple does."""

    __slots__ = ("_fixed", "_found", "_size")

    def __init__(self, fixed: tuple[T, ...], found: Sequence[Found[T]]) -> None:
        size = len(fixed)
        for _, _, count in found:
            size += count
        self._fixed, self._found, self._size = fixed, found, size

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        labels = (map(finder.labels.__getitem__, set_bits(bits)) for finder, bits, _ in self._found)
        return chain(self._fixed, *labels)

    def __contains__(self, item: object) -> bool:
        if not isinstance(item, Hashable):
            return False
        return item in self._fixed or any(
            item in finder.bit_of and bits >> finder.bit_of[item] & 1 for finder, bits, _ in self._found
        )

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        if isinstance(index, slice) or index < 0:
            return tuple(self)[index]
        if index < len(self._fixed):
            return self._fixed[index]
        index -= len(self._fixed)
        for finder, bits, count in self._found:
            if index < count:
                return finder.labels[nth_set_bit(bits, index)]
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


def parts_of(choices: Choices[T]) -> tuple[tuple[T, ...], tuple[Found[T], ...]]:
    """What it was made from. Choices with equal parts are equal."""
    return choices._fixed, tuple(choices._found)
