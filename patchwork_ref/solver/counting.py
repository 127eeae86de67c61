"""Counts sequences of moves without playing each one.

Where a piece is sewn decides only where that player's later pieces fit. The tile changes no list of moves, and
whether leather is discarded depends on how many cells are empty, not on which. So it is enough to walk through
the sequences of actions. Each stands for as many sequences of moves as
there are ways to lay out player 0's pieces, times the ways to lay out player 1's.
"""

from collections.abc import Iterator
from math import perm

from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.quilt import Quilt
from patchwork_ref.game.rules import legal_moves, play
from patchwork_ref.game.ruleset import Patch, purchases
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES
from patchwork_ref.solver.actions import actions
from patchwork_ref.solver.clock import Clock

# The ids of the patches that each player has bought since the first position.
Bought = tuple[frozenset[int], frozenset[int]]


def perft(state: State, depth: int) -> int:
    """The number of sequences of exactly `depth` legal moves. Sewing leather counts as a move."""
    return count_sequences(state, depth, Clock())


def divide(state: State, depth: int) -> Iterator[tuple[Move, int]]:
    return ((move, perft(play(state, move), depth - 1)) for move in legal_moves(state))


def count_sequences(state: State, depth: int, clock: Clock) -> int:
    """Raises `OutOfTime`."""
    if depth < 0:
        raise ValueError(f"the depth must be 0 or more, not {depth}")
    return _Counter(state, clock).count(state, (frozenset(), frozenset()), depth)


class _Counter:
    def __init__(self, first: State, clock: Clock) -> None:
        self._first, self._clock = first, clock
        self._known: dict[tuple[Quilt, frozenset[int]], int] = {}

    def count(self, state: State, bought: Bought, depth: int) -> int:
        self._clock.check()
        ways = self._layouts(state, 0, bought[0]) * self._layouts(state, 1, bought[1])
        if not ways or not depth:
            return ways
        total, seat = 0, state.mover
        for move in actions(state):
            own = bought[seat] | {move.patch} if isinstance(move, Buy) else bought[seat]
            both = (bought[0], own) if seat else (own, bought[1])
            total += self.count(RULES.make(state, seat, move), both, depth - 1)
        return total

    def _layouts(self, state: State, seat: int, bought: frozenset[int]) -> int:
        """The order of sewing does not change their number, so the leather is laid last."""
        quilt = self._first.players[seat].quilt
        # The patch with the most placements comes last, where they are only counted.
        patches = sorted((state.ruleset.patch[n] for n in bought), key=lambda p: len(p.shape.placements))
        if (quilt, bought) not in self._known:
            self._known[quilt, bought] = self._patch_layouts(quilt, patches)
        if not (ways := self._known[quilt, bought]):
            return 0
        room = quilt.empty_cells - sum(patch.area for patch in patches)
        leather = room - state.players[seat].quilt.empty_cells
        return ways * perm(room, leather)

    def _patch_layouts(self, quilt: Quilt, patches: list[Patch]) -> int:
        if not patches:
            return 1
        first, *rest = patches
        if not rest:
            _, _, count = purchases(first, quilt)
            return count
        self._clock.check()
        return sum(
            self._patch_layouts(quilt.covering(cells), rest) for cells in quilt.placements(first.shape)
        )
