"""States as JSON, and how a reported state differs from the true one."""

import re
from typing import Annotated, NamedTuple

from msgspec import UNSET, Meta, Struct, UnsetType

from patchwork_ref.game.quilt import SIDE
from patchwork_ref.game.scoring import scores, winner
from patchwork_ref.game.state import State
from patchwork_ref.game.tracing import implements

Row = Annotated[str, Meta(min_length=SIDE, max_length=SIDE)]
Number = Annotated[int, Meta(ge=-(10**15), le=10**15)]
Numbers = Annotated[tuple[Number, ...], Meta(max_length=1000)]

_COVERED = re.compile(r"[^.]")


class PlayerView(Struct, frozen=True):
    time: Number | UnsetType = UNSET
    buttons: Number | UnsetType = UNSET
    income: Number | UnsetType = UNSET
    quilt: Annotated[tuple[Row, ...], Meta(min_length=SIDE, max_length=SIDE)] | UnsetType = UNSET


class StateView(Struct, frozen=True):
    """A state as an engine or a record gives it: any field may be left out."""

    turn: Number | UnsetType | None = UNSET
    leather_due: bool | UnsetType = UNSET
    circle: Numbers | UnsetType = UNSET
    leather: Numbers | UnsetType = UNSET
    tile: Number | UnsetType | None = UNSET
    players: tuple[PlayerView, PlayerView] = (PlayerView(), PlayerView())
    scores: tuple[Number, Number] | UnsetType | None = UNSET
    winner: Number | UnsetType | None = UNSET


class Difference(NamedTuple):
    field: str
    seat: int | None
    expected: object
    actual: object

    @property
    def path(self) -> str:
        return self.field if self.seat is None else f"players[{self.seat}].{self.field}"


_SHARED_FIELDS = tuple(field for field in StateView.__struct_fields__ if field != "players")


def view_of(state: State) -> StateView:
    first, second = state.players
    players = (
        PlayerView(first.time, first.buttons, first.income, first.quilt.rows),
        PlayerView(second.time, second.buttons, second.income, second.quilt.rows),
    )
    due = state.leather_due
    return StateView(
        state.turn, due, state.circle, state.leather, state.tile, players, scores(state), winner(state)
    )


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


def _normal(field: str, value: object) -> object:
    if field == "quilt" and isinstance(value, tuple):
        return tuple(_COVERED.sub("#", row) for row in value)
    if field == "leather" and isinstance(value, tuple):
        return tuple(sorted(value))
    return value


def differences(state: State, reported: StateView) -> list[Difference]:
    """Engines differ on what comes before leather, so little is compared while it is due."""
    expected = view_of(state)
    if expected == reported:
        return []
    parts: list[tuple[int | None, Struct, Struct, tuple[str, ...]]]
    if state.leather_due:
        parts = [(None, expected, reported, ("turn", "leather_due"))]
    else:
        fields = PlayerView.__struct_fields__
        parts = [(seat, expected.players[seat], reported.players[seat], fields) for seat in (0, 1)]
        parts.append((None, expected, reported, _SHARED_FIELDS))
    found = []
    for seat, right, theirs, fields in parts:
        for field in fields:
            true, value = getattr(right, field), getattr(theirs, field)
            if value is not UNSET and value != true and (value := _normal(field, value)) != true:
                found.append(Difference(field, seat, true, value))
    return found
