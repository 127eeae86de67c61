"""Games planned without geometry or a circle, then made real."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

from patchwork_ref.formats.records import Record
from patchwork_ref.game.quilt import AREA, Cells
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.proofs.search.sewing import LeatherCell, real_game
from patchwork_ref.proofs.search.timing import lap

WAIT = 0

# For each seat, the patches to buy in order, with WAIT for an advance.
Plan = tuple[list[int], list[int]]
Layout = dict[int, Cells]


@dataclass
class Sketch:
    """How a plan goes. A player who cannot afford the next patch advances; one with no room skips it."""

    actions: list[int]
    bought: Plan
    buttons: list[int]
    income: list[int]
    covered: list[int]
    leather: list[int]
    movers: list[int] = field(default_factory=list)


def sketch(rules: Ruleset, plan: Plan) -> Sketch:
    game = Sketch([], ([], []), [rules.start_buttons] * 2, [0, 0], [0, 0], [0, 0])
    queues, time, seat, taken, purchases = [list(reversed(wishes)) for wishes in plan], [0, 0], 0, 0, 0
    while time[seat] < rules.last_space:
        queue, start = queues[seat], time[seat]
        patch = rules.patch.get(queue[-1]) if queue else None
        if patch and (
            game.covered[seat] + patch.area > AREA
            or (patch.id == rules.last_patch and purchases < lap(rules))
        ):
            queue.pop()
            continue
        if patch and patch.cost <= game.buttons[seat]:
            end = min(start + patch.time, rules.last_space)
            game.buttons[seat] -= patch.cost
            game.income[seat] += patch.income
            game.covered[seat] += patch.area
            game.bought[seat].append(patch.id)
            game.actions.append(queue.pop())
            purchases += 1
        else:
            end = min(time[1 - seat] + 1, rules.last_space)
            game.buttons[seat] += end - start
            game.actions.append(queue.pop() if queue and not patch else WAIT)
        game.buttons[seat] += game.income[seat] * (bisect(rules.paydays, end) - bisect(rules.paydays, start))
        if taken < len(rules.leather) and rules.leather[taken] <= end:
            taken += 1
            if game.covered[seat] < AREA:
                game.covered[seat] += 1
                game.leather[seat] += 1
        time[seat] = end
        game.movers.append(seat)
        seat = seat if end <= time[1 - seat] else 1 - seat
    return game


def realise(rules: Ruleset, game: Sketch, layout: Layout, leather_cell: LeatherCell | None = None) -> Record:
    layouts = [{patch: layout[patch] for patch in bought} for bought in game.bought]
    turns = [None if action == WAIT else action for action in game.actions]
    return real_game(rules, turns, layouts, leather_cell or (lambda state, spare: spare[0]))


def _mutated(plan: Plan, pool: Sequence[int], rng: Random) -> Plan:
    lists = (plan[0][:], plan[1][:])
    for _ in range(rng.choice((1, 1, 2))):
        one, other = rng.choice(lists), rng.choice(lists)
        here, there = rng.randrange(len(one) or 1), rng.randrange(len(other) or 1)
        spare = [patch for patch in pool if patch not in lists[0] and patch not in lists[1]]
        fresh = rng.choice(spare) if spare and rng.random() < 0.7 else WAIT
        match rng.randrange(5) if one and other else 0:
            case 0:
                one.insert(rng.randint(0, len(one)), fresh)
            case 1:
                one[here] = fresh
            case 2:
                del one[here]
            case 3:
                one[here], other[there] = other[there], one[here]
            case _:
                other.insert(there, one.pop(here))
    return lists


def anneal(
    rules: Ruleset, plan: Plan, worth: Callable[[Sketch], float], rng: Random, steps: int, heat: float = 0.5
) -> Sketch:
    """The best game met while making small changes to a plan."""
    best = sketch(rules, plan)
    value = record = worth(best)
    for step in range(steps):
        candidate = _mutated(plan, list(rules.patch), rng)
        game = sketch(rules, candidate)
        if (found := worth(game)) >= value + heat * (1 - step / steps) * math.log(1 - rng.random()):
            plan, value = candidate, found
            if value > record:
                best, record = game, value
    return best
