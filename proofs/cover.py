"""An exhaustive search for tilings, on many partial tilings at once.

It always covers the first bare cell of the target, with a piece or with leather, so it misses no tiling. Partial
tilings are grouped by that cell. The most promising go on first and the rest wait, so the order is only a matter of
speed. It uses no chance and no clock but the deadline.
"""

from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from patchwork_ref.game.quilt import CELLS, SIDE, Cell, Cells, Quilt
from patchwork_ref.game.ruleset import Patch

Array = NDArray[Any]
Tiling = dict[int, Cells]

# Narrow sweeps find most tilings. The last one puts off what it has no room for, and so is exhaustive.
WIDTHS = (200, 3000, 30_000)

# Word 0 holds the first seven rows, word 1 the other two, and the later words a bit for each piece.
_SPLIT = 7 * SIDE
_WORD = 64
_SYMMETRIES: list[Callable[[int, int], tuple[int, int]]] = [
    lambda r, c: (r, c),
    lambda r, c: (c, r),
    lambda r, c: (r, SIDE - 1 - c),
    lambda r, c: (SIDE - 1 - r, c),
    lambda r, c: (c, SIDE - 1 - r),
    lambda r, c: (SIDE - 1 - c, r),
    lambda r, c: (SIDE - 1 - r, SIDE - 1 - c),
    lambda r, c: (SIDE - 1 - c, SIDE - 1 - r),
]


class OutOfTime(Exception):
    pass


def _words(cells: Sequence[Cell]) -> tuple[int, int]:
    bits = sum(1 << row * SIDE + column for row, column in cells)
    return bits & (1 << _SPLIT) - 1, bits >> _SPLIT


_ALL = np.array(_words(CELLS), np.uint64)
_NOT_LAST = np.array(_words([cell for cell in CELLS if cell.column < SIDE - 1]), np.uint64)


def _image(symmetry: Callable[[int, int], tuple[int, int]], cells: Sequence[Cell]) -> Cells:
    return tuple(sorted(Cell(*symmetry(*cell)) for cell in cells))


class _Batch(NamedTuple):
    """A column for each partial tiling. `spare` is the area that may still be wasted outside the target."""

    words: Array
    holes: Array
    spare: Array
    merit: Array
    trail: Array

    def picked(self, chosen: Array) -> "_Batch":
        return _Batch(*(np.take(field, chosen, axis=-1) for field in self))


class _Search:
    def __init__(self, quilt: Quilt, groups: Sequence[Sequence[Patch]], leather: int, target: Cells) -> None:
        bare = [cell for cell in target if not quilt.covers(cell)]
        self._target = np.array(_words(bare), np.uint64)
        self._size = 2 + (len(groups) + _WORD - 1) // _WORD
        self._smallest = min((patch.area for group in groups for patch in group), default=2)
        spare = sum(max(patch.area for patch in group) for group in groups) + leather - len(bare)
        self._options = list(self._placements(quilt, groups, bare))
        self._by_cell: dict[int, list[int]] = {}
        inside, columns, figures = set(bare), [], []
        for number, (group, patch, cells) in enumerate(self._options):
            row, column = next(cell for cell in cells if cell in inside)
            self._by_cell.setdefault(row * SIDE + column, []).append(number)
            owner = [(1 << group % _WORD) * (word == group // _WORD) for word in range(self._size - 2)]
            columns.append([*_words(cells), *owner])
            figures.append((len(cells) - len(inside.intersection(cells)), _awkwardness(patch)))
        self._masks = np.array(columns, np.uint64).reshape(-1, self._size).T
        self._waste, self._merit = np.array(figures, np.int16).reshape(-1, 2).T
        # A piece that the area cannot spare must be placed before the search passes its last chance.
        last = {self._options[n][0]: cell for cell, numbers in sorted(self._by_cell.items()) for n in numbers}
        self._due = [(last.get(n, -1), n) for n, group in enumerate(groups) if max(p.area for p in group) > spare]
        start = np.array([[*_words(quilt.cells()), *[0] * (self._size - 2)]], np.uint64).T
        depth = min(len(groups), len(bare))
        figures_at_start = (np.array([value], np.int16) for value in (leather, min(spare, 999), 0))
        holes, room, merit = figures_at_start
        self._start = _Batch(start, holes, room, merit, np.full((depth + 1, 1), -1, np.int32))

    @staticmethod
    def _placements(quilt: Quilt, groups: Sequence[Sequence[Patch]], bare: list[Cell]) -> Iterator[tuple[int, Patch, Cells]]:
        """A symmetry of the question maps tilings to tilings, so one piece needs only the first of each image."""
        covered, inside = tuple(quilt.cells()), set(bare)
        symmetries = [s for s in _SYMMETRIES if _image(s, covered) == covered and _image(s, bare) == tuple(bare)]
        alone = [group[0] for group in groups if len(group) == 1]
        anchor = max(alone, key=lambda patch: (patch.area, len(patch.shape.orientations)), default=None)
        for number, group in enumerate(groups):
            for patch in group:
                for cells in quilt.placements(patch.shape):
                    if not inside.isdisjoint(cells) and (patch is not anchor or cells == min(_image(s, cells) for s in symmetries)):
                        yield number, patch, cells

    def sweep(self, width: int, exhaustive: bool, deadline: float) -> tuple[Tiling | None, bool]:
        """A tiling if it finds one, and whether it has left nothing out."""
        waiting, is_complete = [self._start], True
        while waiting:
            ahead: dict[int, list[_Batch]] = {}
            found = self._file(waiting.pop(), ahead)
            while ahead and found is None:
                if monotonic() > deadline:
                    raise OutOfTime
                cell = min(ahead)
                batch = _Batch(*(np.concatenate(parts, axis=-1) for parts in zip(*ahead.pop(cell), strict=True)))
                if len(batch.holes) > width:
                    order = np.argsort(-self._promise(batch), kind="stable")
                    waiting += [batch.picked(order[width:])] if exhaustive else []
                    batch, is_complete = batch.picked(order[:width]), exhaustive
                for grown in self._grown(batch, cell):
                    found = self._file(grown, ahead) if found is None else found
            if found is not None:
                return found, True
        return None, is_complete

    def _grown(self, batch: _Batch, cell: int) -> Iterator[_Batch]:
        if cell in self._by_cell:
            numbers = np.array(self._by_cell[cell], np.int32)
            masks = self._masks[:, numbers]
            clashes = np.zeros((len(numbers), len(batch.holes)), bool)
            for word in range(self._size):
                if masks[word].any():
                    clashes |= (masks[word][:, None] & batch.words[word]).astype(bool)
            options, parents = np.nonzero(~clashes)
            chosen, words = numbers[options], batch.words[:, parents] | masks[:, options]
            holes, spare = batch.holes[parents], batch.spare[parents] - self._waste[chosen]
            alive = np.flatnonzero((spare >= 0) & (self._shut_in(words) <= holes))
            parents, chosen = parents[alive], chosen[alive]
            trail = np.concatenate([chosen[None], batch.trail[:-1, parents]])
            yield _Batch(words[:, alive], holes[alive], spare[alive], batch.merit[parents] + self._merit[chosen], trail)
        patched = batch.picked(np.flatnonzero(batch.holes > 0))
        patched.words[cell // _SPLIT] |= np.uint64(1 << cell % _SPLIT)
        yield patched._replace(holes=patched.holes - 1)

    def _file(self, batch: _Batch, ahead: dict[int, list[_Batch]]) -> Tiling | None:
        """Puts each partial tiling under its first bare cell, or returns one that leather can finish."""
        low, high = ~batch.words[:2] & self._target[:, None]
        done = np.flatnonzero(np.bitwise_count(low) + np.bitwise_count(high) <= batch.holes)
        if len(done):
            placed = (self._options[number] for number in batch.trail[:, done[0]] if number >= 0)
            return {patch.id: cells for _, patch, cells in placed}
        word = np.where(low != 0, low, high)
        first = np.bitwise_count(~word & word - np.uint64(1)).astype(np.int16) + _SPLIT * (low == 0)
        for last, group in self._due:
            is_placed = batch.words[2 + group // _WORD] >> np.uint64(group % _WORD) & np.uint64(1)
            first[(first > last) & (is_placed == 0)] = -1
        for cell in np.flatnonzero(np.bincount(first + 1)[1:]):
            ahead.setdefault(int(cell), []).append(batch.picked(np.flatnonzero(first == cell)))
        return None

    def _shut_in(self, words: Array) -> Array:
        """How many bare cells of the target only leather can cover."""
        free = ~words[:2] & _ALL[:, None]
        lonely = free & self._target[:, None] & ~np.bitwise_or.reduce(_neighbours(free))
        return np.bitwise_count(lonely).sum(axis=0) * (self._smallest > 1)  # type: ignore[no-any-return]

    def _promise(self, batch: _Batch) -> Array:
        """Awkward pieces used, leather kept, and a smooth edge."""
        bare = ~batch.words[:2] & self._target[:, None]
        joins = sum(np.bitwise_count(bare & side).sum(axis=0, dtype=np.int16) for side in _neighbours(bare))
        edge = 4 * np.bitwise_count(bare).sum(axis=0, dtype=np.int16) - joins
        return batch.merit + 6 * (batch.holes - self._shut_in(batch.words).astype(np.int16)) - edge  # type: ignore[no-any-return]


def _neighbours(free: Array) -> list[Array]:
    """For each direction, the cells that have a free neighbour there."""
    one, side, turn = np.uint64(1), np.uint64(SIDE), np.uint64(_SPLIT - SIDE)
    above, below = free << side, free >> side
    above[1] |= free[0] >> turn
    below[0] |= free[1] << turn
    return [above, below, (free & _NOT_LAST[:, None]) << one, free >> one & _NOT_LAST[:, None]]


def _awkwardness(patch: Patch) -> int:
    """Its outline, less what any piece has."""
    cells = set(patch.shape.cells)
    joins = sum(((row + 1, column) in cells) + ((row, column + 1) in cells) for row, column in cells)
    return 4 * len(cells) - 2 * joins - len(cells) - 4


def find_cover(
    quilt: Quilt, groups: Sequence[Sequence[Patch]], leather: int, targets: Sequence[Cells], deadline: float
) -> tuple[Tiling, Cells] | None:
    """Covers any one target with at most one patch of each group, and returns the tiling and that target.

    `None` means that there is no such tiling. Raises `OutOfTime`.
    """
    covered = tuple(quilt.cells())
    symmetries = [symmetry for symmetry in _SYMMETRIES if _image(symmetry, covered) == covered]
    distinct = {min(_image(symmetry, target) for symmetry in symmetries): target for target in reversed(targets)}
    searches = [(_Search(quilt, groups, leather, target), target) for target in reversed(distinct.values())]
    for width in WIDTHS:
        for search, target in list(searches):
            tiling, is_complete = search.sweep(width, width == WIDTHS[-1], deadline)
            if tiling is not None:
                return tiling, target
            if is_complete:
                searches.remove((search, target))
    return None
