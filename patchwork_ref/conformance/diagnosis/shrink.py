"""Makes a failing game shorter, keeping it one that the engine can play.

Invariants: each result is smaller than the last, and the engine was seen to fail on it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import TypeVar

from patchwork_ref.conformance.diagnosis.trials import Trial, ending_with
from patchwork_ref.conformance.model.script import loading
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.suite.adapt import advance_to_the_end, towards
from patchwork_ref.conformance.suite.positions import (
    Layout,
    Side,
    is_within_limits,
    layout_of,
    patches_of,
    position_of,
)
from patchwork_ref.conformance.suite.replays import position_after
from patchwork_ref.game.moves import ADVANCE, Buy, Move
from patchwork_ref.game.ruleset import Ruleset

T = TypeVar("T")

MAX_CANDIDATES = 200


def size(trial: Trial) -> tuple[int, ...]:
    """Fewer moves count for most. Then the setup is plainer than any position, and less is plainer."""
    moves = len(trial.lead), len(patches_of(trial.lead))
    if not (position := trial.start.position):
        return moves
    state = position.state
    disorder = sum(one > other for one, other in zip(state.circle, state.circle[1:], strict=False))
    times, buttons = sum(p.time for p in state.players), sum(p.buttons for p in state.players)
    return *moves, sum(map(len, position.pieces)), disorder, times, buttons, state.mover


def _edits(moves: Sequence[Move]) -> Iterator[list[Move]]:
    span = len(moves)
    while span:
        for start in range(0, len(moves) - span + 1, span):
            yield [*moves[:start], *moves[start + span :]]
        span //= 2
    for index, move in enumerate(moves):
        if isinstance(move, Buy):
            yield [*moves[:index], ADVANCE, *moves[index + 1 :]]


def _with_fewer_moves(trial: Trial, variant: Variant, to_the_end: bool) -> Iterator[Trial]:
    circle = trial.start.circle
    for lead in _edits(trial.lead):
        wanted = patches_of([*lead, *filter(None, [trial.move])])
        order = [patch for patch in dict.fromkeys([*wanted, *sorted(circle)]) if patch in circle[:-1]]
        for start in map(trial.start.with_circle, dict.fromkeys([circle, (*order, *circle[-1:])])):
            match = variant.begin(start)
            for move in (move for wish in lead for move in towards(wish, match)):
                match.go(move)
            moves = tuple((advance_to_the_end(match) if to_the_end else match).moves)
            yield (
                ending_with(start, moves)
                if to_the_end and trial.kind == "play"
                else replace(trial, start=start, lead=moves)
            )


def _from_later(trial: Trial, variant: Variant) -> Iterator[Trial]:
    """From a position of the game itself, the latest first."""
    match = trial.before(variant)
    for count in range(len(trial.lead), 0, -1) if match else ():
        if match and (position := position_after(trial.start, match.past[:count], match.states[count])):
            yield replace(trial, start=loading(trial.start.ruleset, position), lead=trial.lead[count:])


def _plainer_sides(side: Side, table: Ruleset) -> Iterator[Side]:
    pieces, saved = side.pieces, table.start_buttons + side.time
    for fewer in ((), *([*pieces[:n], *pieces[n + 1 :]] for n in range(len(pieces)))):
        # Without a purse to match, the score of an emptier quilt could pass its limit.
        yield from (side._replace(pieces=fewer, buttons=buttons) for buttons in (side.buttons, saved))
    yield from (side._replace(buttons=buttons) for buttons in (table.start_buttons, side.buttons // 2))


def _plainer_layouts(layout: Layout, table: Ruleset, wanted: Sequence[int]) -> Iterator[Layout]:
    mover, other = layout.mover, layout.other
    # The opponent's leather is put back where the position needs it.
    other = other._replace(pieces=[move for move in other.pieces if isinstance(move, Buy)])
    layout = layout._replace(other=other)
    for offer in (wanted, layout.offer[: table.offer_size], layout.offer[: table.offer_size + 1]):
        yield layout._replace(offer=offer)
    # Paydays are most often evenly spaced, so that a move meets one just the same after so many spaces less.
    for back in sorted({mover.time, *(space + 1 for space in table.paydays), mover.time // 2}, reverse=True):
        yield layout._replace(
            mover=mover._replace(time=mover.time - back), other=other._replace(time=other.time - back)
        )
    yield from (
        layout._replace(other=side)
        for side in (*_plainer_sides(other, table), other._replace(time=mover.time))
    )
    yield from (layout._replace(mover=side) for side in _plainer_sides(mover, table))
    yield layout._replace(seat=0)


def _from_plainer(trial: Trial, variant: Variant) -> Iterator[Trial]:
    start = trial.start
    if not start.position:
        return
    table, wanted = variant.table(start.ruleset), patches_of([*trial.lead, *filter(None, [trial.move])])
    for layout in _plainer_layouts(layout_of(start.position), table, list(dict.fromkeys(wanted))):
        if position := position_of(table, layout):
            yield replace(trial, start=loading(start.ruleset, position))


def _smaller(trial: Trial, variant: Variant, to_the_end: bool, can_load: bool) -> Iterator[Trial]:
    later = _from_later(trial, variant) if can_load else ()
    for other in chain(later, _with_fewer_moves(trial, variant, to_the_end), _from_plainer(trial, variant)):
        if size(other) < size(trial) and _may_be_sent(other, variant):
            yield other


def _may_be_sent(trial: Trial, variant: Variant) -> bool:
    if not trial.start.position:
        return True
    match = trial.after(variant)
    return match is not None and all(is_within_limits(state, trial.start.ruleset) for state in match.states)


def shrink(
    trial: Trial,
    variant: Variant,
    promising: Callable[[Trial], bool],
    still_fails: Callable[[Trial], tuple[Trial, T] | None],
    tries: int,
    to_the_end: bool = False,
    can_load: bool = False,
) -> T | None:
    """`still_fails` asks the engine, at most `tries` times, and answers with the part that fails and its proof.

    `promising` costs the engine nothing. `None` if nothing smaller fails.
    """
    tried, proof, improved = set[Trial](), None, True
    while improved:
        improved = False
        untried = (other for other in _smaller(trial, variant, to_the_end, can_load) if other not in tried)
        for other in islice(untried, max(0, MAX_CANDIDATES - len(tried))):
            tried.add(other)
            if not promising(other):
                continue
            if not tries:
                return proof
            tries -= 1
            if (failing := still_fails(other)) and size(failing[0]) < size(trial):
                (trial, proof), improved = failing, True
                break
    return proof
