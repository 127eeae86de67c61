"""Positions from the middle of whole games. An engine must go on from them just as it did there: that tests `load`."""

from collections.abc import Iterable, Iterator
from random import Random

from patchwork_ref.conformance.model.chance import pick
from patchwork_ref.conformance.model.illegal import near_misses
from patchwork_ref.conformance.model.script import (
    MOVES,
    Position,
    Script,
    Start,
    loading,
    plays,
    probes,
    script_of,
)
from patchwork_ref.conformance.model.variant import Match
from patchwork_ref.conformance.suite.positions import is_within_limits
from patchwork_ref.formats.positions import why_not_playable, why_not_well_formed
from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import Move, cells_of
from patchwork_ref.game.state import State


def position_after(start: Start, past: Iterable[tuple[State, Move]], state: State) -> Position | None:
    """`None` unless it is one that `load` may send."""
    past = list(past)
    if state.is_over or state.leather_due or why_not_playable(state) or why_not_well_formed(state):
        return None
    first, second = (
        (
            *(start.position.pieces[seat] if start.position else ()),
            *(m for s, m in past if s.turn == seat and cells_of(m)),
        )
        for seat in (0, 1)
    )
    origin = None if start.position else Record(start.ruleset, start.circle, tuple(move for _, move in past))
    return Position(state, (first, second), origin) if is_within_limits(state, start.ruleset) else None


def replays(matches: Iterable[Match], rng: Random) -> Iterator[Script]:
    """Of each game: the rest from anywhere, its last moves, and a stretch that breaks off with leather due."""
    for match in matches:
        states, length = match.states, len(match.past)
        due = [count for count, state in enumerate(states) if state.leather_due]
        stretches = [(pick(range(length + 1), rng), length), (length - pick((1, 2, 3), rng), length)]
        stretches += [(end - pick((1, 2), rng), end) for end in ([pick(due, rng)] if due else [])]
        for first, last in stretches:
            if first >= 0 and (position := position_after(match.start, match.past[:first], states[first])):
                questions = [MOVES, *probes(near_misses(position.state, rng))]
                yield script_of(
                    loading(match.start.ruleset, position), [*questions, *plays(match.moves[first:last])]
                )
