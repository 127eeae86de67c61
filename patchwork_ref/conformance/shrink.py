"""Makes a failing game shorter, keeping it legal."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from patchwork_ref.conformance.cases import Case
from patchwork_ref.conformance.probes import Probe, broken_rule
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.records import Record
from patchwork_ref.game.listing import legal_moves
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.setup import circle_starting, set_up
from patchwork_ref.game.turns import play

MAX_CANDIDATES = 150


def _size(record: Record) -> tuple[int, int]:
    return len(record.moves), sum(isinstance(move, Buy) for move in record.moves)


def _edits(moves: Sequence[Move]) -> Iterator[list[Move]]:
    span = len(moves)
    while span:
        for start in range(0, len(moves) - span + 1, span):
            yield [*moves[:start], *moves[start + span :]]
        span //= 2
    for index, move in enumerate(moves):
        if isinstance(move, Buy):
            yield [*moves[:index], ADVANCE, *moves[index + 1 :]]


def _repaired(record: Record, circle: tuple[int, ...], moves: list[Move]) -> Record:
    """Skips the moves that are no longer legal, and sews on any leather that has come due."""
    state, kept = set_up(record.ruleset, circle), []
    for move in moves:
        while state.leather_due and not (isinstance(move, Leather) and not broken_rule(state, move)):
            kept.append(legal_moves(state)[0])
            state = play(state, kept[-1])
        if not broken_rule(state, move):
            kept.append(move)
            state = play(state, move)
    return Record(record.ruleset, circle, tuple(kept))


def _smaller(case: Case) -> Iterator[Case]:
    record = case.record
    illegal = [probe.move for probes in case.probes.values() for probe in probes]
    for moves in _edits(record.moves):
        wanted = [move.patch for move in (*moves, *illegal) if isinstance(move, Buy)]
        tidy = circle_starting(record.ruleset, (patch for patch in wanted if patch in record.ruleset.patch))
        for circle in (record.circle, tidy):
            game = _repaired(record, circle, moves)
            game = advance_until(game) if case.states[-1].is_over else game
            if _size(game) >= _size(record):
                continue
            end, smaller = len(game.moves), Case(game)
            probes = [
                Probe("", move, rule) for move in illegal if (rule := broken_rule(smaller.states[-1], move))
            ]
            if len(probes) == len(illegal):
                smaller.listed = frozenset([end] if case.listed else [])
                smaller.probes = {end: probes} if probes else {}
                yield smaller


def shrink(
    case: Case, promising: Callable[[Case], bool], still_fails: Callable[[Case], Case | None], trials: int
) -> Case:
    """The case's questions must all come at its end. `still_fails` asks the engine, at most `trials` times.

    It answers with the part of the candidate that fails. `promising` costs the engine nothing.
    """
    tried: set[Record] = set()
    improved = True
    while improved:
        improved = False
        fresh = (candidate for candidate in _smaller(case) if candidate.record not in tried)
        for candidate in islice(fresh, max(0, MAX_CANDIDATES - len(tried))):
            tried.add(candidate.record)
            if not promising(candidate):
                continue
            if not trials:
                return case
            trials -= 1
            if failing := still_fails(candidate):
                case, improved = failing, True
                break
    return case
