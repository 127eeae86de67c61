"""Quilts on which to try a search for the square: squares in any surroundings, and near misses of every sort."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple

from patchwork_ref.conformance.model.chance import pick, shuffled
from patchwork_ref.conformance.model.quilts import block
from patchwork_ref.conformance.suite.tiler import find_tiling
from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.quilt import CELLS, EMPTY, SIDE, Cell, squares
from patchwork_ref.game.ruleset import Patch

STEPS = 150
# At most so many cells round a pattern are kept empty. Any others are covered if a patch happens to reach them.
MOST_KEPT_EMPTY = 5


class Pattern(NamedTuple):
    covered: frozenset[Cell]
    empty: frozenset[Cell] = frozenset()


def pattern(covered: Iterable[Cell], empty: Iterable[Cell] = ()) -> Pattern:
    holes = frozenset(empty).intersection(CELLS)
    return Pattern(frozenset(covered).intersection(CELLS) - holes, holes)


def _square(side: int, rng: Random) -> Pattern:
    return pattern(pick(squares(side), rng))


def _with_holes(side: int, rng: Random) -> Pattern:
    square = pick(squares(side), rng)
    return pattern(square, shuffled(square, rng)[: pick((1, 1, 1, 2), rng)])


def _one_row_short(side: int, rng: Random) -> Pattern:
    """Whole rows, one too few, with a gap in the rows on either side that every square would cross."""
    top, middle = pick(range(SIDE - side + 2), rng), range(SIDE - side, side) or range(SIDE)
    gaps = [Cell(row, pick(middle, rng)) for row in (top - 1, top + side - 1)]
    return pattern(block(top, top + side - 1, 0, pick(range(side, SIDE + 1), rng)), gaps)


def _out_of_line(side: int, rng: Random) -> Pattern:
    """Enough rows with a run that is long enough, but the runs do not all begin in one column."""
    top, lefts = pick(range(SIDE - side + 1), rng), range(SIDE - side + 1)
    usual, share = pick(lefts, rng), rng.random()
    runs = [(top + row, pick(lefts, rng) if rng.random() < share else usual) for row in range(side)]
    ends = (Cell(row, column) for row, left in runs for column in (left - 1, left + side))
    return pattern((cell for row, left in runs for cell in block(row, row + 1, left, left + side)), ends)


def _wrapped(side: int, rng: Random) -> Pattern:
    """A square that runs over the right edge, and on from the left in the same row or the next."""
    top, left = pick(range(SIDE - side + 1), rng), pick(range(SIDE - side + 1, SIDE + 1), rng)
    drop = pick((0, 1), rng)
    cells = (
        Cell(r + drop, c - SIDE) if c >= SIDE else Cell(r, c)
        for r, c in block(top, top + side, left, left + side)
    )
    return pattern(cells, [Cell(top + side // 2, left - 1), Cell(top + side // 2, left + side - SIDE)])


def _nearly_full(side: int, rng: Random) -> Pattern:
    return pattern(CELLS, shuffled(CELLS, rng)[: pick(range(1, MOST_KEPT_EMPTY + 1), rng)])


_SORTS: Sequence[Callable[[int, Random], Pattern]] = (
    *(_square, _with_holes, _square, _one_row_short),
    *(_square, _out_of_line, _square, _wrapped),
    *(_with_holes, _nearly_full),
)


def any_pattern(side: int, number: int, rng: Random, most_dense: float = 1) -> Pattern:
    """Each sort in its turn, in surroundings that are anything from bare to `most_dense`."""
    covered, empty = _SORTS[number % len(_SORTS)](side, rng)
    around = shuffled((cell for cell in CELLS if cell not in covered | empty), rng)
    density = most_dense * rng.random()
    kept_empty = around[: pick(range(MOST_KEPT_EMPTY + 1), rng)]
    return pattern([*covered, *(cell for cell in around if rng.random() < density)], [*empty, *kept_empty])


def pieces_for(
    wanted: Pattern, patches: Sequence[Patch], leather: int, rng: Random, steps: int = STEPS
) -> list[Move]:
    """Patches, and up to so much leather, that give the pattern. There are none if the search fails."""
    tiling = find_tiling(patches, wanted.covered, leather, rng, steps, EMPTY.covering(tuple(wanted.empty)))
    if not tiling:
        return []
    holes = sorted(wanted.covered.difference(*tiling.values()))
    return [*(Buy(patch, cells) for patch, cells in tiling.items()), *map(Leather, holes)]
