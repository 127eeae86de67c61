"""Alpha-beta with a null window, which tries the places of a piece only when it has to.

A purchase has hundreds of places, and to refute it is to refute them all. So it is first searched *with
hindsight*: from then on the player leaves each piece unsewn, may buy a patch if all those pieces could be laid
out together, and holds the tile for as long as some layout of them would win it.

Hindsight never hurts. Whatever a player achieves with real places, the same actions achieve with hindsight: the
real layout shows that the patches fit, and a tile that it wins comes no later, and stays. So if an action falls
short even with hindsight, it falls short in every place, and that cut is exact. If it does not, its real places
are searched, and nearly always the first is good enough.
"""

from typing import NamedTuple

from patchwork_ref.game.moves import Advance, Buy, Move
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES
from patchwork_ref.solver.actions import actions
from patchwork_ref.solver.clock import Clock
from patchwork_ref.solver.packing import Packer, Unsewn
from patchwork_ref.solver.placing import placings
from patchwork_ref.solver.values import Prospects, final_value

# The table holds up to twice this many positions, at about 600 bytes each.
GENERATION = 200_000

# For each player, the unsewn pieces, or `None` for one who plays by the true rules.
Hindsight = tuple[Unsewn | None, Unsewn | None]
TRUE_RULES: Hindsight = (None, None)


class Known(NamedTuple):
    low: int
    high: int
    best_action: Move | None = None


class Search:
    """Searches `first`, and the positions that follow it. Raises `OutOfTime`."""

    def __init__(self, first: State, clock: Clock) -> None:
        self._clock, self._packer = clock, Packer(first.ruleset, clock)
        self.prospects = Prospects(first)
        self._tile_is_open = first.tile is None
        self.positions = 0
        # The transposition table. When the newer half is full, the older is forgotten.
        self._newer: dict[object, Known] = {}
        self._older: dict[object, Known] = {}

    def bound(self, state: State, hindsight: Hindsight, target: int) -> int:
        """A bound on the value: a lower one if it is `target` or more, and otherwise an upper one."""
        if state.turn is None:
            return final_value(state)
        key = _key(state, hindsight)
        known = self._newer.get(key) or self._older.get(key)
        low, high, best_action = known or (*self.prospects.bounds(state), None)
        if low >= target:
            return low
        if high < target:
            return high
        self._clock.check()
        self.positions += 1
        seat, best = state.turn, None
        for action in self._ordered(state, best_action):
            value, _ = self._try(state, hindsight, action, target)
            if value is not None and (best is None or _is_better(seat, value, best)):
                best, best_action = value, action
                if _succeeds(seat, value, target):
                    break
        assert best is not None, "a player can always advance, or sew the leather that is due"
        if len(self._newer) >= GENERATION:
            self._older, self._newer = self._newer, {}
        self._newer[key] = Known(best, high, best_action) if best >= target else Known(low, best, best_action)
        return best

    def best_move(self, state: State, value: int) -> Move:
        """A move that keeps the value, which must be that of the position."""
        seat = state.mover
        target = value if seat == 0 else value + 1
        known = self._newer.get(_key(state, TRUE_RULES))
        for action in self._ordered(state, known.best_action if known else None):
            found, move = self._try(state, TRUE_RULES, action, target)
            if found is not None and _succeeds(seat, found, target):
                return move
        raise AssertionError(f"no move keeps the value {value}")

    def _ordered(self, state: State, first: Move | None) -> list[Move]:
        """The action that was best before, then the others by what they gain for each space."""
        time = state.players[state.mover].time
        spaces = state.ruleset.last_space - time

        def promise(action: Move) -> tuple[bool, float]:
            if not isinstance(action, Buy):
                return action == first, 1
            patch = state.ruleset.patch[action.patch]
            return action == first, self.prospects.worth(patch, time) / min(patch.time, spaces)

        return sorted(actions(state), key=promise, reverse=True)

    def _try(self, state: State, hindsight: Hindsight, action: Move, target: int) -> tuple[int | None, Move]:
        """The bound after an action, or `None` if its patch does not fit. If it succeeds, also the move."""
        seat = state.mover
        if isinstance(action, Advance):
            return self.bound(RULES.make(state, seat, action), hindsight, target), action
        unsewn = (hindsight[seat] or Unsewn(state.players[seat].quilt.bits)).with_piece_of(action)
        if not self._packer.can_fit(unsewn.covered, unsewn.patches):
            return None, action
        after = RULES.make(state, seat, action)
        if self._tile_is_open and state.tile in (None, seat):
            tile = seat if self._packer.can_fill_a_square(unsewn) else None
            if tile != after.tile:
                after = after._replace(tile=tile)
        value = self.bound(after, (hindsight[0], unsewn) if seat else (unsewn, hindsight[1]), target)
        if hindsight[seat] or not _succeeds(seat, value, target):
            return value, action
        values = []
        for move, after in placings(state, action, self._packer):
            values.append(self.bound(after, hindsight, target))
            if _succeeds(seat, values[-1], target):
                return values[-1], move
        return max(values) if seat == 0 else min(values), action


def _succeeds(seat: int, value: int, target: int) -> bool:
    """Player 0 tries to reach the target, and player 1 to stay below it."""
    return value >= target if seat == 0 else value < target


def _is_better(seat: int, value: int, other: int) -> bool:
    return value > other if seat == 0 else value < other


def _key(state: State, hindsight: Hindsight) -> object:
    """Flat, since that hashes fastest. It leaves out the ruleset and who moved last, which change nothing here."""
    (time0, buttons0, income0, quilt0), (time1, buttons1, income1, quilt1) = state.players
    players = time0, buttons0, income0, quilt0.bits, time1, buttons1, income1, quilt1.bits
    return *players, state.circle, state.leather, state.tile, state.turn, state.leather_in_hand, *hindsight
