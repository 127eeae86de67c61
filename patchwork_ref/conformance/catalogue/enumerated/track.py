"""One wrong entry in a table of what a move along the track brings.

Which moves can happen follows from the two tokens alone: let any patch be bought at any time, and every real
game is among those that are left. Leather lies on just the spaces that neither token has reached.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from patchwork_ref.conformance.catalogue.goals import Goal, Goals, needed
from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.ruleset import Ruleset

# The spaces of the token to move, and of the other.
Tokens = tuple[int, int]


class Stride(NamedTuple):
    is_purchase: bool
    start: int
    end: int
    # Of the leather spaces that it enters, those that still have their leather and those that do not.
    there: tuple[int, ...]
    gone: tuple[int, ...]
    earns: bool


def stride(ruleset: Ruleset, tokens: Tokens, end: int, is_purchase: bool, earns: bool) -> Stride:
    start, other = tokens
    entered = [space for space in ruleset.leather if start < space <= end]
    there = tuple(space for space in entered if space > other)
    return Stride(is_purchase, start, end, there, tuple(entered[: len(entered) - len(there)]), earns)


def _may_earn(ruleset: Ruleset, start: int, end: int, is_purchase: bool) -> bool:
    """Until a player has an income, each space brings at most one button. That limits how soon one can be bought."""
    for patch in ruleset.patches:
        soonest = max(0, patch.cost - ruleset.start_buttons)
        is_this_one = is_purchase and soonest <= start and min(start + patch.time, ruleset.last_space) == end
        if patch.income and (is_this_one or soonest + patch.time <= start):
            return True
    return False


@lru_cache(maxsize=8)
def track(ruleset: Ruleset) -> dict[Tokens, list[tuple[Stride, Tokens]]]:
    """For each way that the tokens can stand, the moves from there and how each leaves them."""
    times, last = sorted({patch.time for patch in ruleset.patches}), ruleset.last_space
    found: dict[Tokens, list[tuple[Stride, Tokens]]] = {(last, last): []}
    waiting = [(0, 0)]
    while waiting:
        if (tokens := waiting.pop()) in found:
            continue
        start, other = tokens
        found[tokens] = []
        for is_purchase, aim in [(False, other + 1), *((True, start + time) for time in times)]:
            end = min(aim, last)
            earns = _may_earn(ruleset, start, end, is_purchase)
            waiting.append(after := (min(end, other), max(end, other)))
            found[tokens].append((stride(ruleset, tokens, end, is_purchase, earns), after))
    return found


def every_stride(ruleset: Ruleset) -> list[Stride]:
    return sorted({move for moves in track(ruleset).values() for move, _ in moves})


def _made(moments: Sequence[Moment], wanted: Collection[Goal]) -> Iterator[Stride]:
    """Little is compared while leather is due, so a move counts once its leather is sewn on."""
    for moment in moments:
        if moment.request == "play" and not moment.after.leather_due:
            action = moment.action
            move, before, after = action.move, action.before, action.after
            seat = before.mover
            tokens, mover = (before.players[seat].time, before.players[1 - seat].time), after.players[seat]
            made = stride(before.ruleset, tokens, mover.time, isinstance(move, Buy), mover.income > 0)
            if after.leather_in_hand == len(made.there):
                # With an income, it shows all that it would without one.
                yield from (made, made._replace(earns=False))


STRIDES = Goals(
    "a move along the track, with an income, and its leather there or gone", "buttons", every_stride, _made
)
needed("income.paydays", STRIDES)
needed("leather.spaces", replace(STRIDES, field="leather"))
ALL = [STRIDES]
