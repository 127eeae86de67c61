"""Makes a failing game shorter, keeping it one that the engine can play.

Invariants: each result is smaller than the last, and the engine was seen to fail on it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from patchwork_ref.conformance.diagnosis.trials import Trial, ending_with
from patchwork_ref.conformance.model.variant import Match, Variant
from patchwork_ref.conformance.suite.generate import longest_game
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move

T = TypeVar("T")

MAX_CANDIDATES = 120


def size(trial: Trial) -> tuple[int, int]:
    return len(trial.lead), sum(isinstance(move, Buy) for move in trial.lead)


def _edits(moves: Sequence[Move]) -> Iterator[list[Move]]:
    span = len(moves)
    while span:
        for start in range(0, len(moves) - span + 1, span):
            yield [*moves[:start], *moves[start + span :]]
        span //= 2
    for index, move in enumerate(moves):
        if isinstance(move, Buy):
            yield [*moves[:index], ADVANCE, *moves[index + 1 :]]


def _repaired(match: Match, moves: Sequence[Move], to_the_end: bool) -> Match:
    """Skips the moves that can no longer be played, and sews on any leather that has come due."""
    for move in moves:
        while match.state.leather_due and not (isinstance(move, Leather) and match.can_play(move)):
            if not (options := match.options()):
                return match
            match.go(options[0])
        if match.can_play(move):
            match.go(move)
    while to_the_end and len(match.past) < longest_game(match.state.ruleset):
        if not (options := [ADVANCE] if match.can_play(ADVANCE) else match.options()):
            break
        match.go(options[0])
    return match


def _smaller(trial: Trial, variant: Variant, to_the_end: bool) -> Iterator[Trial]:
    for lead in _edits(trial.lead):
        wanted = [move.patch for move in (*lead, trial.move) if isinstance(move, Buy)]
        order = [p for p in dict.fromkeys([*wanted, *sorted(trial.circle)]) if p in trial.circle[:-1]]
        for circle in dict.fromkeys([trial.circle, (*order, trial.circle[-1])]):
            moves = tuple(_repaired(variant.start(trial.ruleset, circle), lead, to_the_end).moves)
            other = replace(trial, circle=circle, lead=moves)
            if to_the_end and trial.kind == "play":
                other = ending_with(trial.ruleset, circle, moves)
            if size(other) < size(trial):
                yield other


def shrink(
    trial: Trial,
    variant: Variant,
    promising: Callable[[Trial], bool],
    still_fails: Callable[[Trial], tuple[Trial, T] | None],
    tries: int,
    to_the_end: bool = False,
) -> T | None:
    """`still_fails` asks the engine, at most `tries` times, and answers with the part that fails and its proof.

    `promising` costs the engine nothing. `None` if nothing smaller fails.
    """
    tried, proof, improved = set[Trial](), None, True
    while improved:
        improved = False
        for other in islice(_smaller(trial, variant, to_the_end), max(0, MAX_CANDIDATES - len(tried))):
            if other in tried:
                continue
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
