"""Listing and counting the legal moves."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from patchwork_ref.game.legality import offer
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import SINGLE_CELL, Choices, Finder
from patchwork_ref.game.state import State
from patchwork_ref.game.tracing import implements
from patchwork_ref.game.turns import play

_LEATHER: Finder[Move] = Finder(SINGLE_CELL, lambda cells: Leather(*cells))


@implements("buy.must-fit")
def legal_moves(state: State) -> Sequence[Move]:
    """Every legal move, once. `len` and indexing are fast, so `random.choice` need not list them."""
    if state.turn is None:
        return ()
    _, buttons, _, quilt = state.players[state.turn]
    if state.leather_in_hand:
        return Choices((), quilt, [_LEATHER])
    affordable = []
    for number in offer(state):
        patch = state.ruleset.patch[number]
        if patch.cost <= buttons:
            affordable.append(patch.purchases)
    return Choices((ADVANCE,), quilt, affordable)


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
