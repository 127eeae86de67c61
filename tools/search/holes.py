"""Games that end with squares one cell short, or with just one complete."""

from collections.abc import Iterator
from random import Random
from typing import cast

from patchwork_ref.conformance.catalogue.enumerated.squares import HOLES, WINS
from patchwork_ref.conformance.catalogue.goals import Goals
from patchwork_ref.conformance.model.chance import pick, shuffled
from patchwork_ref.conformance.suite.tiler import find_tiling
from patchwork_ref.conformance.suite.wanted import Wanted, strike
from patchwork_ref.formats.records import Record
from patchwork_ref.game.quilt import AREA, EMPTY, Cell, Cells, squares
from patchwork_ref.game.ruleset import Patch, Ruleset
from tools.search.corners import bargains
from tools.search.goals import each_goal, met_in
from tools.search.shopping import PLACED, Quilter, Shopper

PATTERNS, TILING_STEPS, SCHEDULES = 60, 4000, 12
# The squares of one game may take up all of the quilt but so many cells, or fewer.
LEAST_BARE = 10
# The share of the placements that were played already which a tiling may still use.
REPEATED = 0.25
# The cells to cover, those to leave empty, and the number of goals that this meets.
Pattern = tuple[set[Cell], set[Cell], int]


def _shuffled(wanted: Wanted, goals: Goals, rng: Random) -> list[tuple[int, Cell]]:
    return shuffled(sorted(cast(set[tuple[int, Cell]], wanted[goals])), rng)


def _holed(rules: Ruleset, wanted: Wanted, largest: int, rng: Random) -> Pattern:
    """As many squares as will go together, each with its own hole."""
    covered, holes, count = set[Cell](), set[Cell](), 0
    for number, hole in _shuffled(wanted, HOLES, rng):
        rest = set(squares(rules.tile_side)[number]) - {hole} if hole not in covered else None
        if rest and holes.isdisjoint(rest) and len(covered | rest) <= largest:
            covered, holes, count = covered | rest, holes | {hole}, count + 1
    return covered, holes, count


def _pattern(rules: Ruleset, wanted: Wanted, rng: Random) -> Pattern:
    if wanted[HOLES]:
        largest = pick(range(AREA - LEAST_BARE, AREA), rng)
        return max((_holed(rules, wanted, largest, rng) for _ in range(PATTERNS)), key=lambda found: found[2])
    cases = _shuffled(wanted, WINS, rng)
    empty = {cell for number, cell in cases if number == cases[0][0]}
    return set(squares(rules.tile_side)[cases[0][0]]), empty, len(empty)


def _quilter(
    rules: Ruleset, wanted: Wanted, covered: set[Cell], holes: set[Cell], rng: Random
) -> Quilter | None:
    patches = bargains(rules, rng, 7 + len(covered) // 7, {})

    def is_new(patch: Patch, cells: Cells) -> bool:
        return (patch.id, cells) in wanted[PLACED] or rng.random() < REPEATED

    room = EMPTY.covering(tuple(holes))
    tiling = find_tiling(patches, covered, pick((1, 2, 3), rng), rng, TILING_STEPS, room, is_new)
    if not tiling:
        return None
    order = sorted(tiling, key=lambda n: rules.patch[n].cost / 4 - rules.patch[n].income + rng.random())
    gaps = tuple(covered.difference(*tiling.values()))
    return Quilter(pick((0, 1), rng), {patch: tiling[patch] for patch in order}, gaps, tuple(holes))


def square_games(rules: Ruleset, wanted: Wanted, rng: Random) -> Iterator[Record]:
    """The other player goes shopping meanwhile. Strikes what they meet from `wanted`."""
    shopper = Shopper(rules, wanted, rng)
    while wanted[HOLES] or wanted[WINS]:
        covered, holes, count = _pattern(rules, wanted, rng)
        quilter = _quilter(rules, wanted, covered, holes, rng)
        for _ in range(SCHEDULES if quilter else 0):
            game = shopper.game(quilter)
            if len(each_goal(met_in(game, {HOLES: wanted[HOLES], WINS: wanted[WINS]}))) >= count:
                strike(wanted, met_in(game, wanted))
                shopper = Shopper(rules, wanted, rng)
                yield game
                break
