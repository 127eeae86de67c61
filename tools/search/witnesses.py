"""Legal games that reach the limits."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count, cycle, groupby, islice
from random import Random

from patchwork_ref.conformance.suite.tiler import find_tiling
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.quilt import AREA, CELLS, Cell, Cells, squares
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.state import State
from patchwork_ref.proofs.limits import MOST, Limit
from tools.search.plans import WAIT, Layout, Sketch, anneal, realise, sketch
from tools.search.trees import optimal_plans, sharing_plans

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


def _from_relaxation(limit: Limit, rules: Ruleset, rng: Random) -> Iterator[Record]:
    """Takes player 0's patches from the relaxation, and searches for an opponent who lets them work."""

    def figure(game: Sketch) -> int:
        if limit.id == "income.maximum":
            return game.income[0]
        if limit.id == "buttons.maximum":
            return game.buttons[0]
        bonus = rules.tile_points if limit.sign == MOST else 0
        return game.buttons[0] + bonus - rules.empty_penalty * (AREA - game.covered[0])

    for best, segments in chain.from_iterable(islice(optimal_plans(limit), 60) for _ in count()):
        if lay_out(rules, [patch for _, bought in segments for patch in bought], rng) is None:
            continue
        for stride in (2, 3, 4) * 4:
            plan = [step for spaces, bought in segments for step in [WAIT] * -(-spaces // stride) + bought]
            game = anneal(
                rules, (plan, []), lambda game: limit.sign * figure(game), rng, 40_000, rng.uniform(0.1, 0.7)
            )
            if figure(game) == best:
                yield from _made_real(rules, game, rng)


def _annealed(
    worth: Callable[[Sketch], float], good: Callable[[Sketch], bool], rules: Ruleset, rng: Random
) -> Iterator[Record]:
    while True:
        game = anneal(rules, ([], []), worth, rng, 150_000)
        if good(game):
            yield from _made_real(rules, game, rng)


def _covering(limit: Limit, bound: int, rules: Ruleset, rng: Random) -> Iterator[Record]:
    """Finds the tiling first, among large patches, and then a game that buys it."""
    leather = 0 if limit.id.endswith("no-leather") else len(rules.leather)
    targets = squares(rules.tile_side) if "square" in limit.id else (CELLS,)
    for size in cycle([bound] * 5 + [bound + 1] * 50):
        # Above the bound there is room for a few small patches, which make a tiling far easier.
        noise = 2.5 if size == bound else 12
        pool = sorted(rules.patches, key=lambda patch: -patch.area - noise * rng.random())[:size]
        target = rng.choice(targets)
        spare = sum(patch.area for patch in pool) + leather - len(target)
        if spare < 0 or (target == CELLS and spare > leather):
            continue
        if (layout := find_tiling(pool, target, leather, rng, 5 * TILING_STEPS)) is None:
            continue
        holes = len(set(target).difference(*layout.values()))

        def shortfall(game: Sketch, layout: Layout = layout, holes: int = holes) -> int:
            wrong_leather = max(0, holes - game.leather[0]) if leather else game.leather[0]
            return len(set(layout) ^ set(game.bought[0])) + wrong_leather

        game = anneal(rules, (list(layout), []), lambda game: -shortfall(game), rng, 30_000, heat=0.3)
        if not shortfall(game) and (other := lay_out(rules, game.bought[1], rng)) is not None:
            yield realise(rules, game, layout | other, partial(_inside_first, target))


def emptying(left: int, rules: Ruleset, rng: Random) -> Iterator[Record]:
    """The itineraries say nothing of who reaches each leather first, so most need mending or miss by one."""
    best = 0
    for itineraries in sharing_plans(rules, left, rng):
        first, second = ([patch for _, bought in itinerary for patch in bought] for itinerary in itineraries)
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


def _inside_first(target: Cells, _: State, spare: list[Cell]) -> Cell:
    return min(spare, key=lambda cell: cell not in target)


def candidates(limit: Limit, bound: int) -> Iterator[Record]:
    """An endless stream of good games. `bound` is what to aim for."""
    rules, rng = load_ruleset(limit.ruleset), Random(limit.id)
    if limit.objective:
        return _from_relaxation(limit, rules, rng)
    if limit.id.startswith("fill."):
        return _covering(limit, bound, rules, rng)
    if limit.id == "moves.maximum":
        first = sorted(rules.patches, key=lambda patch: -len(patch.shape.placements))[: rules.offer_size]
        return iter([advance_until(Record(rules, circle_starting(rules, (patch.id for patch in first))))])
    if limit.id == "turns.most-in-a-row":
        return _long_runs(bound, rules, rng)
    if limit.id.startswith("turns."):
        # Purchases bring the last patch of the circle within reach. Small ones are easier to place.
        def worth(game: Sketch) -> float:
            return limit.sign * len(game.actions) + min(purchases(game), 12) / 2 - sum(game.covered) / 1000

        return _annealed(worth, lambda game: len(game.actions) == bound, rules, rng)

    return emptying(bound, rules, rng)
