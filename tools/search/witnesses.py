"""Legal games that reach the limits. `find` gives those that concern one player; the rest need both."""

import math
from collections.abc import Callable, Iterator
from itertools import count, groupby
from random import Random

from patchwork_ref.conformance.suite.tiler import find_tiling
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.quilt import AREA, CELLS
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.proofs.conditions import Condition
from patchwork_ref.proofs.find import find
from patchwork_ref.proofs.limits import Limit
from patchwork_ref.proofs.search.itineraries import purchases_in
from patchwork_ref.proofs.search.linear import Program, linear_shoppings
from tools.search.plans import WAIT, Layout, Sketch, anneal, realise, sketch

FINDING_SECONDS = 240
TILING_STEPS = 200_000


def lay_out(rules: Ruleset, patches: list[int], rng: Random, tries: int = 30) -> Layout | None:
    """A place on one quilt for every one of the patches."""
    pieces = [rules.patch[patch] for patch in patches]
    holes = AREA - sum(piece.area for piece in pieces)
    tilings = (find_tiling(pieces, CELLS, holes, rng, TILING_STEPS) for _ in range(tries))
    return next((tiling for tiling in tilings if tiling is not None), None)


def purchases(game: Sketch) -> int:
    return len(game.bought[0]) + len(game.bought[1])


def _made_real(rules: Ruleset, game: Sketch, rng: Random) -> Iterator[Record]:
    first = lay_out(rules, game.bought[0], rng)
    if first is not None and (second := lay_out(rules, game.bought[1], rng)) is not None:
        yield realise(rules, game, first | second)


def _found(limit: Limit, bound: int, rules: Ruleset) -> Iterator[Record]:
    """Asks for the bound itself, and then for less and less."""
    for aim in count(bound, -limit.sign):
        if isinstance(limit.proof, str):
            conditions = [Condition(limit.proof, "=", aim)]
        else:
            covered = Condition("tile", "=", 1) if "square" in limit.id else Condition("empty", "=", 0)
            conditions = [Condition("patches", "=", aim), covered]
            conditions += [Condition("leather", "=", 0)] if limit.id.endswith("no-leather") else []
        if game := find(rules, conditions, FINDING_SECONDS).game:
            yield game
            return


def _annealed(
    worth: Callable[[Sketch], float], good: Callable[[Sketch], bool], rules: Ruleset, rng: Random
) -> Iterator[Record]:
    while True:
        game = anneal(rules, ([], []), worth, rng, 150_000)
        if good(game):
            yield from _made_real(rules, game, rng)


def _sharing_plans(rules: Ruleset, left: int, rng: Random) -> Iterator[list[list[int]]]:
    """Ways for two players to buy all but a few patches, with no advance before the last segment."""
    both, last = linear_shoppings(rules, 2), len(rules.paydays) - 1
    owners = [sum(shopping.bought(patch) for shopping in both) for patch in rules.patch]
    filler = both[0].totals
    slacks = [
        *(slack for shopping in both for slack in shopping.slacks()),
        *(-shopping.totals.up_to(last - 1, "advanced") for shopping in both),
        *(-shopping.bought(rules.last_patch, len(rules.paydays) // 2) for shopping in both),
        *(1 - owned for owned in owners),
        sum(owners) - (len(owners) - left),
        # Only a full quilt that discards the last leather leaves room for so many patches.
        filler.covered() - AREA,
        rules.leather[-1] - 1 - (filler.position(last) - filler.segments[-1].reach_time),
        filler.leather + both[1].totals.leather - (len(rules.leather) - 1),
    ]
    program = Program(slacks, math.inf, whole=True)
    unknowns = [unknown for shopping in both for unknown in shopping.unknowns.values()]
    # The random objective only makes each solution a different one.
    while program.maximum(sum(rng.random() * unknown for unknown in unknowns)) > -math.inf:
        yield rng.sample([[patch.id for patch in purchases_in(program, shopping)] for shopping in both], 2)


def emptying(left: int, rules: Ruleset, rng: Random) -> Iterator[Record]:
    """The itineraries say nothing of who reaches each leather first, so most need mending or miss by one."""
    best = 0
    for first, second in _sharing_plans(rules, left, rng):
        game = anneal(rules, (first, second), purchases, rng, 5000, heat=0.1)
        if purchases(game) > best:
            for record in _made_real(rules, game, rng):
                best = purchases(game)
                yield record


def _long_runs(bound: int, rules: Ruleset, rng: Random) -> Iterator[Record]:
    """After a lap of the circle and some saving, one player takes a slow patch and the other all the quick ones."""
    quick = [patch.id for patch in rules.patches if patch.time == 1]
    while True:
        slow, last = (
            rng.choice([p for p in rules.patches if p.time == t])
            for t in (max(p.time for p in rules.patches), 2)
        )
        others = [p for p in rules.patches if p.id not in (*quick, slow.id, last.id)]
        others.sort(key=lambda p: p.cost + p.time + 6 * rng.random())
        first, second = (
            [*(p.id for p in others[seat:12:2]), *[WAIT] * rng.randrange(12), others[12 + seat].id]
            for seat in (0, 1)
        )
        game = sketch(rules, ([*first, slow.id], [*second, *quick, last.id]))
        if max(len(list(turns)) for _, turns in groupby(game.movers)) == bound:
            yield from _made_real(rules, game, rng)


def candidates(limit: Limit, bound: int) -> Iterator[Record]:
    """A stream of good games. `bound` is what to aim for."""
    rules, rng = load_ruleset(limit.ruleset), Random(limit.id)
    if isinstance(limit.proof, str) or limit.id.startswith("fill."):
        return _found(limit, bound, rules)
    if limit.id == "moves.maximum":
        first = sorted(rules.patches, key=lambda patch: -len(patch.shape.placements))[: rules.offer_size]
        return iter([advance_until(Record(rules, circle_starting(rules, (patch.id for patch in first))))])
    if limit.id.startswith("score.minimum-in-play"):
        return iter([advance_until(Record(rules, circle_starting(rules, ())))])
    if limit.id == "turns.most-in-a-row":
        return _long_runs(bound, rules, rng)
    if limit.id.startswith("turns."):
        # Purchases bring the last patch of the circle within reach. Small ones are easier to place.
        def worth(game: Sketch) -> float:
            return limit.sign * len(game.actions) + min(purchases(game), 12) / 2 - sum(game.covered) / 1000

        return _annealed(worth, lambda game: len(game.actions) == bound, rules, rng)

    return emptying(bound, rules, rng)
