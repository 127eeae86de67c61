"""Positions built round a move, so that the corners which games seldom reach come up all the time.

Nothing here asks the engine what is legal.
"""

from itertools import product
from typing import NamedTuple

from hypothesis import strategies as st

from patchwork_ref import Advance, Buy, Cell, Leather, Move, Player, Quilt, State, load_ruleset, play
from tests.game.naive import orientations

LAST = 53
LEATHER = {
    "original": (20, 26, 32, 44, 50),
    "revised": (26, 32, 38, 44, 50),
    "halloween": (26, 32, 38, 44, 50),
}
BOARD = frozenset(product(range(9), repeat=2))
SQUARES = [frozenset(product(range(r, r + 7), range(c, c + 7))) for r in range(3) for c in range(3)]


class Turn(NamedTuple):
    before: State
    move: Move

    @property
    def after(self):
        return play(self.before, self.move)

    @property
    def seat(self):
        return self.before.turn

    @property
    def patch(self):
        bought = self.move.patch if isinstance(self.move, Buy) else None
        return next((patch for patch in self.before.ruleset.patches if patch.id == bought), None)

    @property
    def cells(self):
        return {self.move.cell} if isinstance(self.move, Leather) else set(getattr(self.move, "cells", ()))

    @property
    def mover(self):
        """Before the move, and after it."""
        return self.before.players[self.seat], self.after.players[self.seat]

    @property
    def opponent(self):
        return self.before.players[1 - self.seat]

    @property
    def spaces(self):
        """Those that the token lands on or passes."""
        old, new = self.mover
        return set(range(old.time + 1, new.time + 1))


def covered(quilt):
    return {(r, c) for r, row in enumerate(quilt.rows) for c, mark in enumerate(row) if mark == "#"}


def quilt_with(cells):
    return Quilt(sum(1 << (9 * row + column) for row, column in cells))


def has_square(cells):
    return any(square <= cells for square in SQUARES)


def with_player(state, seat, **changes):
    players = [player._replace(**changes) if n == seat else player for n, player in enumerate(state.players)]
    return state._replace(players=tuple(players))


def _cloth(rng):
    """Empty, scattered, a square or full, and often with one cell missing."""
    scattered = set(rng.sample(sorted(BOARD), rng.choice([2, 3, 30])))
    cells = rng.choice([set(), scattered, rng.choice(SQUARES), rng.choice(SQUARES), BOARD])
    return cells - {rng.choice(sorted(cells))} if cells and rng.random() < 0.4 else cells


def _placed(patch, rng):
    figure = rng.choice(list(orientations(patch.shape.rows)))
    down, right = (rng.randint(0, 8 - max(lengths)) for lengths in zip(*figure, strict=True))
    return tuple(Cell(row + down, column + right) for row, column in figure)


def _turn(ruleset, kind, seat, behind, gap, rng):
    circle = rng.sample(ruleset.patches, rng.choice([1, 2, 3, 4, 10, 33]))
    patch, ahead = rng.choice(circle[:3]), min(behind + gap, LAST)
    cells = {Advance: (), Buy: _placed(patch, rng), Leather: (Cell(*rng.choice(sorted(BOARD))),)}[kind]
    move = Buy(patch.id, cells) if kind is Buy else kind(*cells)
    # Leather is due from a player who has just gone ahead.
    own_time, other_time = (max(ahead, behind + 1), behind) if kind is Leather else (behind, ahead)
    own_cloth, other_cloth = _cloth(rng).difference(cells), _cloth(rng) if rng.random() < 0.4 else set()
    price = patch.cost if kind is Buy else 0
    own = Player(own_time, price + rng.choice([0, 0, 1, 30]), rng.randint(0, 9), quilt_with(own_cloth))
    other = Player(other_time, rng.randint(0, 40), rng.randint(0, 9), quilt_with(other_cloth))
    holders = [n for n, cloth in ((seat, own_cloth), (1 - seat, other_cloth)) if has_square(cloth)]
    state = State(
        ruleset=ruleset,
        players=(other, own) if seat else (own, other),
        circle=tuple(patch.id for patch in circle),
        leather=tuple(space for space in LEATHER[ruleset.name] if space > max(own_time, other_time)),
        tile=rng.choice(holders or [None]),
        turn=seat,
        last_mover=seat if own_time >= other_time else rng.choice([0, 1]),
        leather_in_hand=int(kind is Leather),
    )
    return Turn(state, move)


def turns(kinds=(Advance, Buy, Leather), behind=None, gap=None):
    """A position, and a move that the rulebook allows in it."""
    return st.builds(
        _turn,
        st.sampled_from(list(LEATHER)).map(load_ruleset),
        st.sampled_from(kinds),
        st.sampled_from([0, 1]),
        # The longest advance starts just short of a payday, and the end is near.
        st.integers(0, LAST - 1) | st.sampled_from([4, 16, 19, 25, 46, 49, 50, 52])
        if behind is None
        else behind,
        st.integers(0, 6) | st.sampled_from([0, 6]) if gap is None else gap,
        st.randoms(use_true_random=True),
    )


def _ending(turn, lead):
    """Pays whoever is short, so that the last to come home leads by that much."""
    after, seat = turn.after, turn.seat
    own, other = (points(after, n) for n in (seat, 1 - seat))
    short, missing = (seat, other + lead - own) if own < other + lead else (1 - seat, own - other - lead)
    return Turn(
        with_player(turn.before, short, buttons=turn.before.players[short].buttons + missing), turn.move
    )


def points(state, seat):
    player = state.players[seat]
    return player.buttons + (7 if state.tile == seat else 0) - 2 * len(BOARD - covered(player.quilt))


def last_turns():
    """The move that ends a game, which is close or tied."""
    return st.builds(_ending, turns([Advance], st.integers(47, 52), st.just(6)), st.integers(-1, 1))


def _offering(turn, place):
    others = [patch.id for patch in turn.before.ruleset.patches if patch is not turn.patch]
    circle = others if place is None else [*others[:place], turn.patch.id, *others[place:]]
    return turn._replace(before=turn.before._replace(circle=tuple(circle)))


def _one_button_short(turn):
    return turn._replace(before=with_player(turn.before, turn.seat, buttons=turn.patch.cost - 1))


def _on_cloth(turn):
    cloth = covered(turn.before.players[turn.seat].quilt) | {max(turn.cells)}
    return turn._replace(before=with_player(turn.before, turn.seat, quilt=quilt_with(cloth)))


def _off_the_edge(turn):
    right = 9 - max(column for _, column in turn.cells)
    cells = tuple(Cell(row, column + right) for row, column in turn.cells)
    return turn._replace(move=Buy(turn.patch.id, cells) if turn.patch else Leather(*cells))


def _in_hand(turn, leather):
    return turn._replace(before=turn.before._replace(leather_in_hand=leather))


def _cell_missing(turn):
    return turn._replace(move=Buy(turn.patch.id, turn.move.cells[1:]))


# Each would be legal but for one thing.
FORBIDDEN = {
    "the fourth patch": st.builds(_offering, turns([Buy]), st.just(3)),
    "a patch that is passed or gone": st.builds(_offering, turns([Buy]), st.sampled_from([32, None])),
    "one button short": turns([Buy]).filter(lambda turn: turn.patch.cost).map(_one_button_short),
    "a cell missing": turns([Buy]).map(_cell_missing),
    "a patch on cloth": turns([Buy]).map(_on_cloth),
    "leather on cloth": turns([Leather]).map(_on_cloth),
    "off the edge": turns([Buy, Leather]).map(_off_the_edge),
    "an action before the leather": st.builds(_in_hand, turns([Advance, Buy]), st.just(1)),
    "leather that is not due": st.builds(_in_hand, turns([Leather]), st.just(0)),
    "after the end": last_turns().map(lambda turn: Turn(turn.after, Advance())),
}


def near(square):
    """The move leaves this 7×7 square full, or one cell short of it."""

    def build(turn, is_short):
        cloth = square - turn.cells
        cloth -= {min(cloth)} if is_short else set()
        before = with_player(turn.before, turn.seat, quilt=quilt_with(cloth))
        is_taken = has_square(covered(turn.opponent.quilt))
        holder = 1 - turn.seat if is_taken else turn.seat if has_square(cloth) else None
        return turn._replace(before=before._replace(tile=holder))

    return st.builds(build, turns([Buy, Leather]), st.booleans())


def onto_leather_with_a_full_quilt():
    def build(turn):
        before = with_player(turn.before, turn.seat, quilt=quilt_with(BOARD))
        return turn._replace(before=before._replace(tile=turn.seat))

    return turns([Advance], st.sampled_from([25, 31, 43, 49]), st.just(0)).map(build)
