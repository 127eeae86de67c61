"""Makers of games that random play would never produce. Each may fail, and return `None`."""

from functools import partial, reduce
from random import Random

from patchwork_ref.conformance.model.chance import pick
from patchwork_ref.conformance.suite.tiler import find_tiling
from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.quilt import CELLS, EMPTY, SINGLE_CELL, Cell, Cells, squares
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.proofs.search.sewing import LeatherCell
from tools.search.plans import WAIT, Layout, Plan, Sketch, realise, sketch
from tools.search.witnesses import emptying, lay_out

STEPS = 20_000


def bargains(rules: Ruleset, rng: Random, count: int, taken: Layout) -> list[Patch]:
    """Patches that cover much for little time and money."""
    free = [patch for patch in rules.patches if patch.id not in taken and patch.id != rules.last_patch]
    return sorted(free, key=lambda p: (p.time + p.cost - 2 * p.income) / p.area + rng.random())[:count]


def _order(rules: Ruleset, layout: Layout, rng: Random) -> list[int]:
    order = sorted(
        layout, key=lambda patch: rules.patch[patch].cost / 4 - rules.patch[patch].income + 2 * rng.random()
    )
    for _ in range(rng.randrange(4)):
        order.insert(rng.randint(0, len(order)), WAIT)
    return order


def _leather_cell(targets: list[Cells], eager: bool, rng: Random, state: State, spare: list[Cell]) -> Cell:
    """Fills a hole of the target only if that finishes it, and the game is meant to."""
    target, quilt = targets[state.last_mover], state.players[state.last_mover].quilt
    finishing = eager and sum(not quilt.covers(cell) for cell in target) == 1
    return pick([cell for cell in spare if (cell in target) == finishing] or spare, rng)


def square_game(rules: Ruleset, rng: Random, both: bool = False) -> Record | None:
    """One player, or sometimes both, tiles a square or all but one cell of it."""
    plan: Plan = ([], [])
    hero, layout, targets = rng.randrange(2), Layout(), list[Cells]([(), ()])
    for seat in (hero, 1 - hero)[: 1 + (both or rng.random() < 0.15)]:
        targets[seat] = rng.choice(squares(rules.tile_side))
        # Sometimes no patch may stick out of the square.
        fence = [cell for cell in CELLS if cell not in targets[seat]] * (rng.random() < 0.15)
        room = reduce(lambda quilt, cell: quilt.sew(SINGLE_CELL, (cell,)), fence, EMPTY)
        pool = bargains(rules, rng, 13, layout)
        tiling = find_tiling(pool, targets[seat], rng.choice((0, 1, 1)), rng, STEPS, room)
        if tiling is None:
            return None
        layout |= tiling
        plan[seat].extend(_order(rules, tiling, rng))
    if not plan[1 - hero]:
        plan[1 - hero].extend(_rival(rules, layout, rng))
    return finish(
        rules, sketch(rules, plan), layout, rng, partial(_leather_cell, targets, rng.random() < 0.9, rng)
    )


def _rival(rules: Ruleset, layout: Layout, rng: Random) -> list[int]:
    free = [patch for patch in rules.patch if patch not in layout and patch != rules.last_patch]
    return [rng.choice((WAIT, patch)) for patch in rng.sample(free, rng.randint(0, len(free)))]


def finish(
    rules: Ruleset, game: Sketch, layout: Layout, rng: Random, leather_cell: LeatherCell | None
) -> Record | None:
    for bought in game.bought:
        if not set(bought) <= layout.keys():
            if any(patch in layout for patch in bought) or (tiling := lay_out(rules, bought, rng, 1)) is None:
                return None
            layout = layout | tiling
    return realise(rules, game, layout, leather_cell)


def full_quilt_game(rules: Ruleset, rng: Random) -> Record | None:
    """One player fills the quilt, with as much leather as the plan leaves holes."""
    layout = find_tiling(bargains(rules, rng, 17, {}), CELLS, rng.randint(1, 4), rng, STEPS)
    if layout is None:
        return None
    for _ in range(300):
        plan: Plan = (_order(rules, layout, rng), _rival(rules, layout, rng))
        hero = rng.randrange(2)
        game = sketch(rules, (plan[hero], plan[1 - hero]))
        if len(game.bought[hero]) == len(layout) and game.covered[hero] == len(CELLS):
            return finish(rules, game, layout, rng, None)
    return None


def long_shopping_game(rules: Ruleset, rng: Random) -> Record | None:
    """Both players buy until the circle is almost gone."""
    return next(game for game in emptying(1, rules, rng) if len(game.states()[-1].circle) == 1)


def reordered(game: Record, rng: Random) -> Record | None:
    """The same moves from another circle, so that the patches are bought from other places of the offer."""
    for _ in range(1000):
        circle = game.states()[-1].circle
        for move in (move for move in reversed(game.moves) if isinstance(move, Buy)):
            stays = len(circle) - rng.randrange(min(game.ruleset.offer_size, len(circle) + 1))
            circle = (*circle[stays:], move.patch, *circle[:stays])
        if circle[-1] == game.ruleset.last_patch:
            return Record(game.ruleset, circle, game.moves)
    return None
