"""One move, step by step. Start reading at `play`."""

from patchwork_ref.game.legality import IllegalMove, check_leather, check_purchase
from patchwork_ref.game.moves import Advance, Buy, Leather, Move
from patchwork_ref.game.quilt import SINGLE_CELL, Quilt
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import Player, State
from patchwork_ref.game.tracing import implements
from patchwork_ref.game.track import destination, leather_left, paydays_crossed


@implements("end.no-more-moves", "leather.at-once")
def play(state: State, move: Move) -> State:
    """The state after a move. Raises `IllegalMove` if a rule forbids it."""
    seat = state.turn
    if seat is None:
        raise IllegalMove("end.no-more-moves", "the game is over")
    if isinstance(move, Leather):
        return _sew_leather(state, seat, move)
    if state.leather_in_hand:
        raise IllegalMove("leather.at-once", f"player {seat} must sew on leather first")
    if isinstance(move, Buy):
        return _buy(state, seat, move)
    if isinstance(move, Advance):
        return _advance(state, seat)
    raise TypeError(f"{move!r} is not a move; parse_move reads one from text")


@implements(
    "advance.past-opponent",
    "advance.buttons",
    "advance.always-allowed",
    "advance.nothing-else",
    "end.advance-pay",
)
def _advance(state: State, seat: int) -> State:
    start, buttons, income, quilt = state.players[seat]
    end = destination(state.ruleset, state.players[1 - seat].time + 1)
    buttons += end - start
    return _move_token(state, seat, end, buttons, income, quilt, state.circle, state.tile)


@implements(
    "buy.token-moves",
    "buy.patch-leaves",
    "buy.wraps",
    "buy.pay",
    "buy.time",
    "patch.cost",
    "patch.time",
    "patch.income",
    "income.new-patch-counts",
)
def _buy(state: State, seat: int, move: Buy) -> State:
    buyer = state.players[seat]
    patch = check_purchase(state, buyer, move)
    place = state.circle.index(patch.id)
    circle = state.circle[place + 1 :] + state.circle[:place]
    buttons = buyer.buttons - patch.cost
    quilt = buyer.quilt.sew(patch.shape, move.cells)
    income = buyer.income + patch.income
    end = destination(state.ruleset, buyer.time + patch.time)
    return _move_token(state, seat, end, buttons, income, quilt, circle, _tile_holder(state, seat, quilt))


@implements(
    "income.whole-quilt",
    "income.either-action",
    "income.each-player",
    "leather.either-action",
    "leather.full-quilt",
)
def _move_token(
    state: State,
    seat: int,
    end: int,
    buttons: int,
    income: int,
    quilt: Quilt,
    circle: tuple[int, ...],
    tile: int | None,
) -> State:
    """The half of a turn that both actions share: move, then collect income and leather."""
    buttons += income * paydays_crossed(state.ruleset, state.players[seat].time, end)
    leather = leather_left(state.leather, end)
    taken = len(state.leather) - len(leather)
    in_hand = taken and min(taken, quilt.empty_cells)
    return _hand_over(state, seat, Player(end, buttons, income, quilt), circle, leather, tile, in_hand)


@implements("leather.one-cell", "tile.by-leather", "turn.after-leather")
def _sew_leather(state: State, seat: int, move: Leather) -> State:
    sewer = state.players[seat]
    check_leather(state, sewer, move)
    quilt = sewer.quilt.sew(SINGLE_CELL, (move.cell,))
    sewer = Player(sewer.time, sewer.buttons, sewer.income, quilt)
    tile = _tile_holder(state, seat, quilt)
    return _hand_over(state, seat, sewer, state.circle, state.leather, tile, state.leather_in_hand - 1)


@implements("tile.award", "tile.first-only")
def _tile_holder(state: State, seat: int, quilt: Quilt) -> int | None:
    if state.tile is None and quilt.has_square(state.ruleset.tile_side):
        return seat
    return state.tile


@implements("turn.opponent-untouched")
def _hand_over(
    state: State,
    seat: int,
    mover: Player,
    circle: tuple[int, ...],
    leather: tuple[int, ...],
    tile: int | None,
    in_hand: int,
) -> State:
    opponent = state.players[1 - seat]
    players = (opponent, mover) if seat else (mover, opponent)
    turn = seat if in_hand else _next_turn(state.ruleset, seat, mover.time, opponent.time)
    return State(state.ruleset, players, circle, leather, tile, turn, seat, in_hand)


@implements("turn.behind-moves", "turn.again", "turn.top-moves", "end.both-home")
def _next_turn(ruleset: Ruleset, seat: int, own_time: int, other_time: int) -> int | None:
    if own_time == other_time == ruleset.last_space:
        return None
    # On a shared space, the one who has just moved is on top.
    return seat if own_time <= other_time else 1 - seat
