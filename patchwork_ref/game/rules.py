"""The steps under the true rules, as the plain functions of the public API."""

from collections.abc import Sequence
from typing import SupportsIndex, cast

from patchwork_ref.game.choices import Choices
from patchwork_ref.game.moves import Buy, Move, patch_id
from patchwork_ref.game.refusals import why_refused
from patchwork_ref.game.ruleset import purchases
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES


def play(state: State, move: Move) -> State:
    """The state after a move. Raises `IllegalMove` if a rule forbids it."""
    if not RULES.allows(state, move):
        raise why_refused(state, move)
    return RULES.make(state, state.mover, move)


def legal_moves(state: State) -> Sequence[Move]:
    """Every legal move, once. `len`, `in` and indexing are fast, so `random.choice` need not list them."""
    return RULES.legal_moves(state)


def offer(state: State) -> tuple[int, ...]:
    """The ids of the patches on offer, whether or not the player can afford them or fit them."""
    return RULES.offer(state)


def placements(state: State, patch: SupportsIndex) -> Sequence[Buy]:
    """The legal purchases of one patch, by its id. There are none if it cannot be bought now."""
    number, buyer = patch_id(patch), state.players[state.mover]
    if Buy in RULES.actions(state) and number in RULES.offer(state):
        wanted = state.ruleset.patch[number]
        if RULES.afford(state, buyer, wanted):
            return cast(Sequence[Buy], Choices((), [purchases(wanted, buyer.quilt)]))
    return Choices((), [])


def score(state: State, seat: int) -> int:
    """What the player would score if the game ended now."""
    if seat not in (0, 1):
        raise ValueError(f"a seat is 0 or 1, not {seat!r}")
    return RULES.score(state, seat)


def scores(state: State) -> tuple[int, int] | None:
    """Both final scores, or `None` until the game is over."""
    return RULES.scores(state)


def winner(state: State) -> int | None:
    """The winning player, or `None` until the game is over. There are no draws."""
    return RULES.winner(state)
