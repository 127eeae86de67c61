"""Counting sequences of moves."""

from collections.abc import Iterator
from itertools import groupby

from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.rules import legal_moves, play
from patchwork_ref.game.state import State


def perft(state: State, depth: int) -> int:
    """The number of sequences of exactly `depth` legal moves. Sewing leather counts as a move."""
    if depth < 0:
        raise ValueError(f"the depth must be 0 or more, not {depth}")
    if depth == 0:
        return 1
    if depth == 1:
        return len(legal_moves(state))
    if depth == 2:
        by_patch = groupby(legal_moves(state), lambda move: isinstance(move, Buy) and move.patch)
        return sum(_count_replies(state, list(moves)) for _, moves in by_patch)
    return sum(count for _, count in divide(state, depth))


def divide(state: State, depth: int) -> Iterator[tuple[Move, int]]:
    return ((move, perft(play(state, move), depth - 1)) for move in legal_moves(state))


def _count_replies(state: State, placings: list[Move]) -> int:
    """The moves differ only in where they sew, which cannot matter to the opponent's next move."""
    after = play(state, placings[0])
    if after.turn != state.turn:
        return len(placings) * len(legal_moves(after))
    return sum(len(legal_moves(play(state, move))) for move in placings)
