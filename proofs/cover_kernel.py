"""The inner loop of `cover.py`, which Numba compiles on first use and then keeps.

A row is a placement, and a column a cell or a group of patches. Sets of rows are bit sets. Invariant: `alive[depth]`
holds exactly the rows that clash with no choice above that depth, less those already tried there and above.
"""

from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic
from numpy.typing import NDArray

Array = NDArray[Any]

GOING, FOUND, NONE = range(3)
# The fields of a depth.
COLUMN, HOLES, BARE, ROW, MAY_SKIP = range(5)
NEW, LEATHER = -1, -2
LEATHER_WEIGHT = 10


@intrinsic  # type: ignore[untyped-decorator]
def _count_bits(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@njit(cache=True, inline="always")  # type: ignore[untyped-decorator]
def _choices(alive: Array, column: Array, words: Array, used: int) -> int:
    found = np.uint64(0)
    for place in range(used):
        found += _count_bits(alive[words[place]] & column[words[place]])
    return np.int64(found)  # type: ignore[return-value]


@njit(cache=True)  # type: ignore[untyped-decorator]
def _branch(
    alive: Array,
    is_open: Array,
    level: Array,
    columns: Array,
    cells: int,
    areas: Array,
    is_exact: bool,
    words: Array,
) -> bool:
    """Picks the column with the fewest choices. False if the position is hopeless."""
    used = 0
    for word in range(len(alive)):
        words[used] = word
        used += alive[word] != 0
    first_group, cloth = len(columns) - len(areas), 0
    best, fewest = -1, 1 << 30
    for group in range(len(areas)):
        if is_open[first_group + group]:
            is_open[first_group + group] = _choices(alive, columns[first_group + group], words, used) > 0
            cloth += areas[group] * is_open[first_group + group]
    spare = cloth + level[HOLES] - level[BARE]
    if spare < 0:
        return False
    if is_exact and spare < 62:
        # Whole patches are left out, and leather makes up the rest. Bit n says that an area of n can be left out.
        sums = 1
        for group in range(len(areas)):
            if is_open[first_group + group] and areas[group] <= spare:
                sums = (sums | sums << areas[group]) & (2 << spare) - 1
        while not sums >> spare & 1:
            spare -= 1
            level[HOLES] -= 1
        if level[HOLES] < 0:
            return False
    for cell in range(cells):
        if is_open[cell]:
            choices = _choices(alive, columns[cell], words, used)
            if not choices:
                is_open[cell] = False
                level[HOLES] -= 1
                level[BARE] -= 1
                if level[HOLES] < 0:
                    return False
            elif choices < fewest:
                best, fewest = cell, choices
    level[MAY_SKIP] = level[HOLES] > 0
    # Leather is one more choice, and a weak one, since it leaves every piece to be placed.
    fewest += LEATHER_WEIGHT * level[HOLES]
    for group in range(len(areas)):
        if is_open[first_group + group] and areas[group] > spare:
            choices = _choices(alive, columns[first_group + group], words, used)
            if choices < fewest:
                best, fewest, level[MAY_SKIP] = first_group + group, choices, False
    level[COLUMN] = best
    return True


@njit(cache=True)  # type: ignore[untyped-decorator]
def _walk(
    alive: Array,
    is_open: Array,
    levels: Array,
    columns: Array,
    clashes: Array,
    members: Array,
    cells: int,
    areas: Array,
    is_exact: bool,
    depth: int,
    steps: int,
) -> tuple[int, int]:
    words = np.empty(alive.shape[1] + 1, np.int64)
    while depth >= 0 and steps > 0:
        level, here, below = levels[depth], alive[depth], alive[depth + 1]
        if level[COLUMN] == NEW:
            steps -= 1
            if level[BARE] <= level[HOLES]:
                return FOUND, depth
            if not _branch(here, is_open[depth], level, columns, cells, areas, is_exact, words):
                depth -= 1
                continue
        column, row = level[COLUMN], LEATHER
        for word in range(len(here)):
            bits = here[word] & columns[column, word]
            if bits:
                row = 64 * word + int(np.int64(trailing_zeros(bits)))
                here[word] ^= np.uint64(1) << np.uint64(row % 64)
                break
        if (row == LEATHER) & (level[MAY_SKIP] == 0):
            depth -= 1
            continue
        level[ROW], holes, bare = row, level[HOLES], level[BARE]
        for other in range(len(columns)):
            is_open[depth + 1, other] = is_open[depth, other]
        if row == LEATHER:
            for word in range(len(here)):
                below[word] = here[word]
            level[MAY_SKIP], is_open[depth + 1, column], holes, bare = False, False, holes - 1, bare - 1
        else:
            for word in range(len(here)):
                below[word] = here[word] & ~clashes[row, word]
            for other in members[row]:
                if other < cells and is_open[depth + 1, other]:
                    bare -= 1
                is_open[depth + 1, other] = False
        depth += 1
        levels[depth, COLUMN], levels[depth, HOLES], levels[depth, BARE] = NEW, holes, bare
    return (GOING if depth >= 0 else NONE), depth


class Walk:
    """A search that can be paused. The first `cells` columns must be covered, and the last are the groups.

    With `is_exact`, each row covers just its group's area of those cells.
    """

    def __init__(self, table: Array, cells: int, areas: Array, is_exact: bool, leather: int) -> None:
        rows, width = table.shape
        padded = np.zeros((width, rows + 64 - rows % 64), np.bool_)
        padded[:, :rows] = table.T
        columns = np.packbits(padded, axis=1, bitorder="little").view("<u8")
        # Each row's columns, with the last repeated so that all have as many.
        sizes = table.sum(axis=1)
        places = (
            np.minimum(np.arange(sizes.max(initial=1)), sizes[:, None] - 1)
            + (np.cumsum(sizes) - sizes)[:, None]
        )
        members = np.nonzero(table)[1][places].astype(np.int64)
        clashes = np.bitwise_or.reduce(columns[members], axis=1)
        alive = np.zeros((cells + 2, columns.shape[1]), np.uint64)
        alive[0] = np.bitwise_or.reduce(columns, axis=0)
        self._levels, self._depth = np.zeros((cells + 2, 5), np.int64), 0
        self._levels[0, :3] = NEW, leather, cells
        self._fixed = (
            alive,
            np.ones((cells + 2, width), np.bool_),
            self._levels,
            columns,
            clashes,
            members,
            cells,
            areas,
            is_exact,
        )

    def go_on(self, steps: int) -> int:
        status, self._depth = _walk(*self._fixed, self._depth, steps)
        return int(status)

    def rows(self) -> list[int]:
        return [int(row) for row in self._levels[: self._depth, ROW] if row != LEATHER]
