"""Certificates that the payday-segment model has no solution that meets some conditions."""

import math
from collections.abc import Sequence

import numpy as np

from patchwork_ref.game.ruleset import Ruleset

from ..certificates import Branch, Tree
from ..conditions import NAMES, Condition
from ..model import Term
from ..obligations import NotProved
from .linear import Program, factors, linear_shoppings

TOLERANCE = 1e-5
# Added to what each side of a split gains, so that a side that gains nothing does not hide the other.
LEAST_GAIN = 0.05


def conflict(rules: Ruleset, conditions: Sequence[Condition], deadline: float) -> list[Condition]:
    """Some sides of the conditions that no solution meets, with none to spare; or none, if a solution meets all.

    The figure with the finest steps comes first, since it guides `branch_and_bound` best.
    """
    (shopping,) = linear_shoppings(rules, 1)
    program, nothing = Program(shopping.slacks(), deadline, whole=True), 0 * shopping.totals.tile
    sides = dict.fromkeys(side for condition in conditions for side in condition.sides())
    needed = sorted(sides, key=lambda side: (*NAMES, side.figure).index(side.figure))

    def is_solvable(inequalities: list[Condition]) -> bool:
        return program.maximum(nothing, *(side.slack(shopping.figures) for side in inequalities)) > -math.inf

    whole = needed
    for side in whole:
        if not is_solvable(others := [other for other in needed if other != side]):
            needed = others
    return [] if needed == whole and is_solvable(whole) else needed


def _weights(slacks: list[Term], deadline: float) -> list[int]:
    """Whole weights under which the slacks sum to something negative, with a margin that survives rounding."""
    columns = np.array([[slack[0], *factors(slack)] for slack in slacks]).T
    margins = np.abs(columns).sum(axis=1)
    program = Program(
        (np.append(0, -column) - margin for column, margin in zip(columns, margins, strict=True)), deadline
    )
    if program.maximum(np.append(0, -np.ones(len(slacks)))) == -math.inf:
        raise NotProved("the search found no weights for a case that it had ruled out")
    return [round(weight) for weight in program.solution]


def branch_and_bound(rules: Ruleset, inequalities: Sequence[Condition], deadline: float) -> Tree:
    """Splits until the first inequality is out of reach, always where that tightens both sides most."""
    (shopping,) = linear_shoppings(rules, 1)
    rows, slacks = list(shopping.slacks()), [side.slack(shopping.figures) for side in inequalities]
    program = Program([*rows, *slacks[1:]], deadline)
    splits = {name: build() for name, build in shopping.splits.items()}

    def grow(path: list[Term]) -> Tree:
        if (room := program.maximum(slacks[0], *path)) < -TOLERANCE:
            return _weights([*rows, *slacks, *path], deadline)
        values = {name: program.value(term) for name, term in splits.items()}
        edges = {name: math.floor(v) for name, v in values.items() if abs(v - round(v)) > TOLERANCE}
        if not edges:
            raise NotProved("the search for a certificate ran out of splits")

        def sides(name: str) -> tuple[Term, Term]:
            return edges[name] - splits[name], splits[name] - edges[name] - 1

        def gain(name: str) -> float:
            left = (program.maximum(slacks[0], *path, side) for side in sides(name))
            return math.prod(LEAST_GAIN + room - max(after, -TOLERANCE) for after in left)

        name = max(edges, key=gain)
        low, high = sides(name)
        return Branch(name, edges[name], grow([*path, low]), grow([*path, high]))

    return grow([])
