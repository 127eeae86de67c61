"""Makes a failing game shorter, keeping it one that the engine can play.

Invariants: each result is smaller than the last, and the engine was seen to fail on it.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from patchwork_ref.conformance.suite.generate import longest_game
from patchwork_ref.conformance.variant import Match, Variant
from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move

T = TypeVar("T")

MAX_CANDIDATES = 120


def size(moves: Sequence[Move]) -> tuple[int, int]:
    return len(moves), sum(isinstance(move, Buy) for move in moves)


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


def _smaller(game: Record, variant: Variant, wanted: Sequence[int], is_over: bool) -> Iterator[Match]:
    for moves in _edits(game.moves):
        first = [*(move.patch for move in moves if isinstance(move, Buy)), *wanted]
        order = [p for p in dict.fromkeys([*first, *sorted(game.circle)]) if p in game.circle[:-1]]
        for circle in dict.fromkeys([game.circle, (*order, game.circle[-1])]):
            match = _repaired(variant.start(game.ruleset, circle), moves, is_over)
            if size([move for _, move in match.past]) < size(game.moves):
                yield match


def shrink(
    game: Record,
    variant: Variant,
    promising: Callable[[Match], bool],
    still_fails: Callable[[Match], tuple[Record, T] | None],
    trials: int,
    wanted: Sequence[int] = (),
    is_over: bool = False,
) -> T | None:
    """`still_fails` asks the engine, at most `trials` times, and answers with the part that fails and its proof.

    `promising` costs the engine nothing. `wanted` patches are kept on offer. `None` if nothing smaller fails.
    """
    tried, proof, improved = set[object](), None, True
    while improved:
        improved = False
        for match in islice(_smaller(game, variant, wanted, is_over), max(0, MAX_CANDIDATES - len(tried))):
            key = match.circle, *(str(move) for _, move in match.past)
            if key in tried:
                continue
            tried.add(key)
            if not promising(match):
                continue
            if not trials:
                return proof
            trials -= 1
            if failing := still_fails(match):
                (game, proof), improved = failing, True
                break
    return proof
