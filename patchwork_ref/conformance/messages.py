"""The requests and replies of the protocol."""

import codecs
import json
from dataclasses import dataclass
from typing import TypeVar

import msgspec
from msgspec import UNSET, Struct

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.jsonstream import convert, whole_number
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import DEFAULT, is_builtin, ruleset_to_json
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Move

T = TypeVar("T")

PROTOCOL = 1
HELLO = json.dumps({"cmd": "hello", "protocol": PROTOCOL})
MOVES = json.dumps({"cmd": "moves"})


def start_request(record: Record) -> str:
    request: dict[str, object] = {"cmd": "start", "ruleset": record.ruleset.name, "circle": record.circle}
    if not is_builtin(record.ruleset):
        request["rules"] = ruleset_to_json(record.ruleset)
    return json.dumps(request)


def play_request(move: Move) -> str:
    return f'{{"cmd": "play", "move": "{move}"}}'


@dataclass
class Fault(Exception):
    """A breach of the protocol."""

    rule: str
    message: str
    reply: str = ""
    request: str = ""
    stderr: str = ""
    endless: bool = False


class Hello(Struct):
    protocol: int
    name: str = "the engine"
    features: tuple[str, ...] = ()
    rulesets: tuple[str, ...] = (DEFAULT,)


class Outcome(Struct):
    state: StateView | None = None
    illegal: str | None = None


class Listing(Struct):
    moves: list[str]


_ANY_JSON = msgspec.json.Decoder(float_hook=whole_number)


def decode(line: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(line, type=kind)
    except (ValueError, RecursionError):
        pass
    try:
        value = _ANY_JSON.decode(line.removeprefix(codecs.BOM_UTF8))
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise Fault(
            "protocol.one-line",
            "The engine wrote a line that is not a JSON object. Debug text belongs on standard error, "
            "and a reply must not be spread over several lines.",
        )
    try:
        return convert(value, kind)
    except InputError as error:
        raise Fault("protocol.reply-fields", f"The reply does not fit its schema: {error}.") from None


def decode_outcome(line: bytes, may_refuse: bool) -> StateView | str:
    """The state, or the engine's reason for refusing."""
    outcome = decode(line, Outcome)
    if may_refuse and outcome.illegal is not None:
        return outcome.illegal
    if outcome.state is None:
        wanted = "`state` or `illegal`" if may_refuse else "`state`"
        raise Fault("protocol.reply-fields", f"The reply has no {wanted}.")
    _check_state(outcome.state)
    return outcome.state


def _check_state(state: StateView) -> None:
    first, second = state.players
    if UNSET in (state.turn, first.time, first.buttons, second.time, second.buttons):
        raise Fault("protocol.reply-fields", "A state needs `turn`, and each player's `time` and `buttons`.")
    # A winner that is neither player, on equal or unreported scores, is a draw and so a matter of scoring.
    decided = isinstance(state.scores, tuple) and state.scores[0] != state.scores[1]
    winner = state.winner if decided or state.turn is not None else None
    for field, value in (("turn", state.turn), ("tile", state.tile), ("winner", winner)):
        if value not in (0, 1, None, UNSET):
            advice = "Are your players numbered from 1?" if value == 2 else "Nobody is written as null."
            raise Fault(
                "protocol.player-numbers", f"`{field}` is {value}, but the players are 0 and 1. {advice}"
            )
