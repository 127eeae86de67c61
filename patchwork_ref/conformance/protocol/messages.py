"""The requests and replies of the protocol. `spec/schemas` is derived from these types."""

import codecs
import json
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from patchwork_ref.conformance.model.trace import Breach
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.jsonstream import convert, whole_number
from patchwork_ref.formats.notation import MoveText
from patchwork_ref.formats.rulesets import DEFAULT
from patchwork_ref.formats.states import Number, PatchId, Row, Seat, StateView
from patchwork_ref.game.quilt import SIDE

T = TypeVar("T")

PROTOCOL = 1
HELLO = json.dumps({"cmd": "hello", "protocol": PROTOCOL})
FEATURES = ("moves", "rejects", "parts", "deal", "undo", "load")

Coordinate = Annotated[int, Meta(ge=-10_000, le=10_000)]


class MoveParts(Struct, frozen=True, kw_only=True):
    action: Literal["advance", "buy", "leather"]
    patch: PatchId | None = None
    offer: Number | None = None
    cells: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Meta(max_length=200)] | None = None
    row: Coordinate | None = None
    column: Coordinate | None = None
    flip: bool | None = None
    turns: Number | None = None


class HelloRequest(Struct, tag_field="cmd", tag="hello"):
    protocol: Literal[1]


class StartRequest(Struct, tag_field="cmd", tag="start"):
    circle: Annotated[tuple[PatchId, ...], Meta(extra_json_schema={"uniqueItems": True})]
    ruleset: str = DEFAULT
    rules: dict[str, Any] | None = None


class DealRequest(Struct, tag_field="cmd", tag="deal"):
    ruleset: str = DEFAULT
    rules: dict[str, Any] | None = None


class PlayRequest(MoveParts, frozen=True, kw_only=True, tag_field="cmd", tag="play"):
    move: MoveText
    action: Literal["advance", "buy", "leather"] | UnsetType = UNSET  # type: ignore[assignment]


class Piece(MoveParts, frozen=True, kw_only=True):
    move: MoveText
    action: Literal["buy", "leather"] | UnsetType = UNSET  # type: ignore[assignment]


class LoadedPlayer(Struct):
    time: Number
    buttons: Number
    income: Number
    quilt: Annotated[tuple[Row, ...], Meta(min_length=SIDE, max_length=SIDE)]
    pieces: list[Piece] = []


class LoadedState(Struct):
    turn: Seat
    leather_due: bool
    circle: tuple[PatchId, ...]
    leather: tuple[Number, ...]
    tile: Seat | None
    players: tuple[LoadedPlayer, LoadedPlayer]


class LoadRequest(Struct, tag_field="cmd", tag="load"):
    state: LoadedState
    ruleset: str = DEFAULT
    rules: dict[str, Any] | None = None


class MovesRequest(Struct, tag_field="cmd", tag="moves"):
    pass


class UndoRequest(Struct, tag_field="cmd", tag="undo"):
    pass


Request = HelloRequest | StartRequest | DealRequest | LoadRequest | PlayRequest | MovesRequest | UndoRequest


class TableEntry(Struct):
    id: PatchId
    cost: Annotated[int, Meta(ge=0, le=1000)]
    time: Annotated[int, Meta(ge=0, le=1000)]
    income: Annotated[int, Meta(ge=0, le=1000)]
    shape: Annotated[
        tuple[Annotated[str, Meta(pattern=r"^[#.]*$", max_length=30)], ...], Meta(min_length=1, max_length=30)
    ]


class Hello(Struct):
    protocol: int
    name: str = "the engine"
    features: tuple[str, ...] = ()
    rulesets: tuple[str, ...] = (DEFAULT,)
    # Entries are converted one by one, so that a bad one can be named.
    patches: list[Any] | None = None


class Outcome(Struct):
    state: StateView | None = None
    illegal: str | None = None


class Listing(Struct):
    moves: list[MoveText | MoveParts]


_ANY_JSON = msgspec.json.Decoder(float_hook=whole_number)
# msgspec's own error is a ValueError only from 0.21.
UNREADABLE = (msgspec.DecodeError, ValueError, RecursionError)


def decode(line: bytes, kind: type[T], slips: list[Breach] | None = None) -> T:
    """With `slips`, a value of the wrong type whose meaning is plain is noted there, and the run goes on."""
    try:
        return msgspec.json.decode(line, type=kind)
    except UNREADABLE:
        pass
    try:
        value = _ANY_JSON.decode(line.removeprefix(codecs.BOM_UTF8))
    except UNREADABLE:
        value = None
    if not isinstance(value, dict):
        raise not_one_line()
    try:
        return convert(value, kind)
    except InputError as error:
        said = f" The engine says: {value['error']}" if isinstance(value.get("error"), str) else ""
        breach = Breach("protocol.reply-fields", f"The reply does not fit its schema: {error}.{said}")
    try:
        lenient = msgspec.convert(value, kind, strict=False)
    except UNREADABLE:
        raise breach from None
    if slips is None:
        raise breach
    slips.append(breach)
    return lenient


def not_one_line() -> Breach:
    return Breach(
        "protocol.one-line",
        "The engine wrote a line that is not a JSON object. Debug text belongs on standard error, "
        "and a reply must not be spread over several lines.",
    )
