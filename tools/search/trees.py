"""Linear programming over the payday-segment model, with HiGHS."""

import math
from collections.abc import Iterator
from functools import partial
from random import Random

import highspy

from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.quilt import AREA
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.proofs.certificates import Branch, Tree
from patchwork_ref.proofs.limits import Limit
from patchwork_ref.proofs.model import Term
from patchwork_ref.proofs.segments import Shopping

SECONDS = 120
TOLERANCE = 1e-5

# For each payday segment, the spaces to advance and the patches to buy.
Itinerary = list[tuple[int, list[int]]]


def _solver() -> Term:
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("time_limit", SECONDS)
    highs.setOptionValue("threads", 1)
    return highs


def _itinerary(shopping: Shopping, solution: list[float]) -> Itinerary:
    def value(term: Term) -> int:
        return round(float((term + 0).evaluate(solution)))

    parts = zip(shopping.totals.segments, shopping.short, shopping.reaching, strict=True)
    return [
        (value(segment.advanced), [patch for table in tables for patch in table if value(table[patch])])
        for segment, *tables in parts
    ]


class Relaxation:
    def __init__(self, limit: Limit, whole: bool) -> None:
        assert limit.objective
        self.highs = _solver()
        new = self.highs.addIntegral if whole else self.highs.addVariable
        self.shopping = Shopping(load_ruleset(limit.ruleset), lambda _: new(lb=0, ub=100))
        for slack in self.shopping.slacks():
            self.highs.addConstr(slack >= 0)
        self.objective = limit.sign * limit.objective(self.shopping.totals)

    def best(self, *extra: Term) -> float:
        for slack in extra:
            self.highs.addConstr(slack >= 0)
        self.highs.maximize(self.objective)
        status = self.highs.getModelStatus()
        if status not in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible):
            raise SystemExit(f"HiGHS stopped: {status}")
        value = self.highs.getObjectiveValue() if status == highspy.HighsModelStatus.kOptimal else -math.inf
        self.solution = list(self.highs.getSolution().col_value)
        for _ in extra:
            self.highs.deleteRows(1, [self.highs.getNumRow() - 1])
        return float(value)

    def value(self, term: Term) -> float:
        return float((term + 0).evaluate(self.solution))


def optimal_plans(limit: Limit) -> Iterator[tuple[int, Itinerary]]:
    """The best figure and a way to it, never twice with the same patches."""
    relaxation = Relaxation(limit, whole=True)
    while True:
        best = round(relaxation.best())
        itinerary = _itinerary(relaxation.shopping, relaxation.solution)
        yield limit.sign * best, itinerary
        patches = [patch for _, bought in itinerary for patch in bought]
        relaxation.highs.addConstr(sum(map(relaxation.shopping.bought, patches)) <= len(patches) - 1)


def sharing_plans(rules: Ruleset, left: int, rng: Random) -> Iterator[list[Itinerary]]:
    """Ways for two players to buy all but a few patches, with no advance before the last segment."""
    while True:
        highs = _solver()
        # Any solution will do. The random objective only makes each a different one.
        highs.setOptionValue("mip_abs_gap", 1e9)
        both = [Shopping(rules, partial(lambda h, _: h.addIntegral(lb=0, ub=10), highs)) for _ in range(2)]
        for shopping in both:
            for slack in shopping.slacks():
                highs.addConstr(slack >= 0)
            highs.addConstr(shopping.totals.up_to(len(rules.paydays) - 2, "advanced") == 0)
            highs.addConstr(shopping.bought(rules.last_patch, len(rules.paydays) // 2) == 0)
        owners = [both[0].bought(patch) + both[1].bought(patch) for patch in rules.patch]
        for count in owners:
            highs.addConstr(count <= 1)
        highs.addConstr(sum(owners) == len(owners) - left)
        # Only a full quilt that discards the last leather leaves room for so many patches.
        filler = rng.choice(both).totals
        highs.addConstr(filler.whole("area") + filler.leather == AREA)
        highs.addConstr(
            filler.position(len(rules.paydays) - 1) - filler.segments[-1].reach_time <= rules.leather[-1] - 1
        )
        highs.addConstr(both[0].totals.leather + both[1].totals.leather == len(rules.leather) - 1)
        highs.maximize(
            sum(rng.random() * unknown for shopping in both for unknown in shopping.unknowns.values())
        )
        if highs.getModelStatus() == highspy.HighsModelStatus.kOptimal:
            yield [_itinerary(shopping, list(highs.getSolution().col_value)) for shopping in both]


def _weights(slacks: list[Term]) -> list[int]:
    """Whole weights under which the slacks sum to something negative, with a margin that survives rounding."""
    columns: dict[int | None, list[tuple[int, float]]] = {}
    for row, slack in enumerate(slacks):
        for column, factor in (*zip(*slack.unique_elements(), strict=True), (None, slack.constant or 0)):
            columns.setdefault(column, []).append((row, float(factor)))
    highs = _solver()
    weights = [highs.addVariable(lb=0) for _ in slacks]
    for entries in columns.values():
        margin = sum(abs(factor) for _, factor in entries)
        highs.addConstr(sum(factor * weights[row] for row, factor in entries) <= -margin)
    highs.minimize(sum(weights))
    return [round(weight) for weight in highs.getSolution().col_value]


def branch_and_bound(limit: Limit, bound: int) -> Tree:
    """Strong branching: try every split, and take the one that tightens both sides most."""
    relaxation = Relaxation(limit, whole=False)
    splits = {name: build() for name, build in relaxation.shopping.splits().items()}
    beyond = limit.sign * bound + 1 - TOLERANCE

    def grow(path: list[Term]) -> Tree:
        if (here := relaxation.best(*path)) < beyond:
            return _weights(
                [*relaxation.shopping.slacks(), relaxation.objective - limit.sign * bound - 1, *path]
            )
        values = {name: relaxation.value(term) for name, term in splits.items()}
        edges = {name: math.floor(v) for name, v in values.items() if abs(v - round(v)) > TOLERANCE}

        def sides(name: str) -> tuple[Term, Term]:
            return edges[name] - splits[name], splits[name] - edges[name] - 1

        def gain(name: str) -> float:
            return math.prod(0.05 + here - max(relaxation.best(*path, side), beyond) for side in sides(name))

        name = max(edges, key=gain)
        low, high = sides(name)
        return Branch(name, edges[name], grow([*path, low]), grow([*path, high]))

    return grow([])
