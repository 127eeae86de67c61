"""The result of best play by both players."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from patchwork_ref.game.moves import Move
from patchwork_ref.game.rules import play, winner
from patchwork_ref.game.state import State
from patchwork_ref.solver.clock import Clock, OutOfTime
from patchwork_ref.solver.packing import Unsewn
from patchwork_ref.solver.search import TRUE_RULES, Hindsight, Search
from patchwork_ref.solver.values import final_value, margin_of


@dataclass(frozen=True)
class Solution:
    """`margin` is player 0's final score less player 1's, and `moves` is one best line to the end of the game."""

    margin: int
    winner: int
    moves: tuple[Move, ...]


class Progress(NamedTuple):
    """The margin is proved to lie from `low` to `high`, after searching so many positions."""

    low: int
    high: int
    positions: int


def solve(state: State, timeout: float | None = None) -> Solution | None:
    """The exact result of best play, or `None` if it takes longer than `timeout` seconds.

    Each player makes the margin as good as they can, and among equals prefers to get home first.
    """
    return Solver(state, timeout).solve()


class Solver:
    def __init__(
        self, state: State, timeout: float | None = None, report: Callable[[Progress], object] | None = None
    ) -> None:
        self._state = state
        self._search = Search(state, Clock(timeout, report and (lambda: report(self.progress))))
        self._low, self._high = self._search.prospects.bounds(state)

    @property
    def progress(self) -> Progress:
        return Progress(margin_of(self._low), margin_of(self._high), self._search.positions)

    def solve(self) -> Solution | None:
        first, second = (Unsewn(player.quilt.bits) for player in self._state.players)
        try:
            # With hindsight for both the search is far smaller, and its value is nearly always the true one.
            guess = self._value((first, second), (self._low + self._high) // 2)
            return self._line(self._value(TRUE_RULES, guess))
        except (OutOfTime, RecursionError):
            # Only a ruleset file can give a game so long that it overflows the stack. No time would be enough.
            return None

    def _value(self, hindsight: Hindsight, guess: int) -> int:
        """Closes in from the guess, one bound at a time. This is MTD(f)."""
        low, high = self._low, self._high
        while low < high:
            target = min(max(guess, low + 1), high)
            guess = self._search.bound(self._state, hindsight, target)
            low, high = (guess, high) if guess >= target else (low, guess)
            if hindsight == TRUE_RULES:
                self._low, self._high = low, high
        return low

    def _line(self, value: int) -> Solution:
        state, moves = self._state, []
        while not state.is_over:
            moves.append(self._search.best_move(state, value))
            state = play(state, moves[-1])
        victor = winner(state)
        assert victor is not None
        assert final_value(state) == value
        return Solution(margin_of(value), victor, tuple(moves))
