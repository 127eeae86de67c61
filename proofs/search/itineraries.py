"""What player 0 might buy, and when: solutions of the payday-segment model that look easy to make real."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from patchwork_ref.game.ruleset import Patch, Ruleset

from ..conditions import Condition
from ..segments import Shopping
from .linear import Program, linear_shoppings


@dataclass(frozen=True)
class Itinerary:
    """`segment` has, for each patch to buy, in order, the number of paydays that come before its purchase."""

    segment: dict[Patch, int]
    tile: bool


def _awkwardness(patch: Patch) -> int:
    """The inner corners of its outline: each is a notch that some other piece must fill."""
    touching = Counter(
        (row + down, column + right)
        for row, column in patch.shape.cells
        for down in (0, 1)
        for right in (0, 1)
    )
    return sum(cells == 3 for cells in touching.values())


def purchases_in(program: Program, shopping: Shopping) -> dict[Patch, int]:
    """Those of the latest solution, in order, each with its segment."""
    return {
        patch: index
        for index, tables in enumerate(zip(shopping.short, shopping.reaching, strict=True))
        for table in tables
        for patch in shopping.ruleset.patches
        if round(program.value(table[patch.id]))
    }


def itineraries(rules: Ruleset, conditions: Sequence[Condition], deadline: float) -> Iterator[Itinerary]:
    """Never twice with the same patches. There is none in which the opponent beats a full quilt to the tile."""
    (shopping,), rng = linear_shoppings(rules, 1), Random(0)
    slacks = [side.slack(shopping.figures) for condition in conditions for side in condition.sides()]
    program = Program([*shopping.slacks(), *slacks], deadline, whole=True)
    bought, tile = {patch: shopping.bought(patch.id) for patch in rules.patches}, shopping.totals.tile
    # Without the tile the quilt needs a gap, which spoils its squares.
    program.require(shopping.figures["empty"] + tile - 1)
    while True:
        trouble = tile + sum((_awkwardness(patch) + rng.random()) * term for patch, term in bought.items())
        if program.maximum(-trouble) == -math.inf:
            return
        segment = purchases_in(program, shopping)
        yield Itinerary(segment, bool(round(program.value(tile))))
        program.require(sum(1 - term if patch in segment else term for patch, term in bought.items()) - 1)
