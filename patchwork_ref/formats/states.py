"""States as JSON, and how a reported state differs from the true one."""

from typing import Annotated, NamedTuple

from msgspec import UNSET, Meta, Struct, UnsetType

from patchwork_ref.game.quilt import SIDE, quilt_of
from patchwork_ref.game.rules import scores, winner
from patchwork_ref.game.state import State
from patchwork_ref.game.tracing import implements

Row = Annotated[str, Meta(min_length=SIDE, max_length=SIDE)]
Rows = Annotated[tuple[Row, ...], Meta(min_length=SIDE, max_length=SIDE)]
Number = Annotated[int, Meta(ge=-(10**15), le=10**15)]
Numbers = Annotated[tuple[Number, ...], Meta(max_length=1000)]
Seat = Annotated[Number, Meta(extra_json_schema={"enum": [0, 1]})]
# Text only from an engine that has declared its own table.
PatchId = Number | str
# The scores and the winner.
Result = tuple[tuple[int, int] | None, int | None]


class PlayerView(Struct, frozen=True, gc=False):
    time: Number | UnsetType = UNSET
    buttons: Number | UnsetType = UNSET
    income: Number | UnsetType = UNSET
    quilt: Rows | UnsetType = UNSET


class StateView(Struct, frozen=True, gc=False):
    """A state as an engine or a record gives it: any field may be left out."""

    turn: Seat | UnsetType | None = UNSET
    leather_due: bool | UnsetType = UNSET
    circle: Annotated[tuple[PatchId, ...], Meta(max_length=1000)] | UnsetType = UNSET
    leather: Numbers | UnsetType = UNSET
    tile: Seat | UnsetType | None = UNSET
    players: tuple[PlayerView, PlayerView] = (PlayerView(), PlayerView())
    scores: tuple[Number, Number] | UnsetType | None = UNSET
    winner: Seat | UnsetType | None = UNSET


class Mismatch(NamedTuple):
    field: str
    seat: int | None
    expected: object
    actual: object


@implements("protocol.reply-fields", "protocol.player-numbers")
def state_to_json(state: State) -> dict[str, object]:
    """The state as the protocol writes it, ready for `json.dumps`."""
    result = scores(state)
    return {
        "turn": state.turn,
        "leather_due": state.leather_due,
        "circle": list(state.circle),
        "leather": list(state.leather),
        "tile": state.tile,
        "players": [
            {"time": time, "buttons": buttons, "income": income, "quilt": list(quilt.rows)}
            for time, buttons, income, quilt in state.players
        ],
        "scores": result and list(result),
        "winner": winner(state),
    }


def mismatches(state: State, result: Result, view: StateView) -> list[Mismatch]:
    """Engines differ on what comes before leather, so little is compared while it is due."""
    found, due = [], state.leather_in_hand > 0
    if view.leather_due is not UNSET and view.leather_due != due:
        found.append(Mismatch("leather_due", None, due, view.leather_due))
    if view.turn != state.turn and view.turn is not UNSET:
        found.append(Mismatch("turn", None, state.turn, view.turn))
    if due or view.leather_due is True:
        return found
    for seat in (0, 1):
        (time, buttons, income, quilt), theirs = state.players[seat], view.players[seat]
        if theirs.time != time and theirs.time is not UNSET:
            found.append(Mismatch("time", seat, time, theirs.time))
        if theirs.buttons != buttons and theirs.buttons is not UNSET:
            found.append(Mismatch("buttons", seat, buttons, theirs.buttons))
        if theirs.income != income and theirs.income is not UNSET:
            found.append(Mismatch("income", seat, income, theirs.income))
        if theirs.quilt is not UNSET and theirs.quilt != quilt.rows and quilt_of(theirs.quilt) != quilt:
            found.append(Mismatch("quilt", seat, quilt.rows, quilt_of(theirs.quilt).rows))
    if view.circle != state.circle and view.circle is not UNSET:
        found.append(Mismatch("circle", None, state.circle, view.circle))
    if (
        view.leather != state.leather
        and view.leather is not UNSET
        and sorted(view.leather) != [*state.leather]
    ):
        found.append(Mismatch("leather", None, state.leather, tuple(sorted(view.leather))))
    if view.tile != state.tile and view.tile is not UNSET:
        found.append(Mismatch("tile", None, state.tile, view.tile))
    if view.scores != result[0] and view.scores is not UNSET:
        found.append(Mismatch("scores", None, result[0], view.scores))
    if view.winner != result[1] and view.winner is not UNSET:
        found.append(Mismatch("winner", None, result[1], view.winner))
    return found
