"""Game records."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from patchwork_ref.formats.claims import (
    NO_CLAIMS,
    AnnotatedMove,
    AnnotatedRequest,
    Claims,
    Depth,
    KeySorter,
    known_keys,
)
from patchwork_ref.formats.errors import InputError, excerpt, within
from patchwork_ref.formats.files import open_text
from patchwork_ref.formats.jsonstream import FORMAT, Item, JsonStream, check_format, convert
from patchwork_ref.formats.notation import MoveText, parse_move
from patchwork_ref.formats.positions import (
    LIKE_A_KEY,
    PlayerJson,
    PositionJson,
    parse_position,
    position_json,
    state_of,
)
from patchwork_ref.formats.rulesets import assumed_ruleset
from patchwork_ref.formats.states import Number, Seat, StateView, state_to_json
from patchwork_ref.formats.tables import looks_like_a_table
from patchwork_ref.game.moves import Move
from patchwork_ref.game.rules import play, scores, winner
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import set_up
from patchwork_ref.game.state import State

# In characters. A game that lists its legal moves at every turn can take a few million.
MAX_RECORD = 10_000_000


@dataclass(frozen=True)
class Record:
    """A game from setup, or from the position `start`. Its moves need not be legal.

    With a `start`, `ruleset` and `circle` are that position's.
    """

    ruleset: Ruleset
    circle: tuple[int, ...]
    moves: tuple[Move, ...] = ()
    start: State | None = None

    def __post_init__(self) -> None:
        if self.start is not None:
            object.__setattr__(self, "ruleset", self.start.ruleset)
            object.__setattr__(self, "circle", self.start.circle)

    def states(self) -> list[State]:
        """The first position, then the state after each move. Raises `IllegalMove`."""
        return list(accumulate(self.moves, play, initial=first_state(self)))

    def to_json(self, *, result: bool = False) -> dict[str, object]:
        """The record, ready for `json.dumps`.

        With `result`, a finished game also has its `scores` and `winner`, for `verify` to compare. That replays
        the game, and so may raise `IllegalMove`.
        """
        document: dict[str, object] = {
            "format": FORMAT,
            "ruleset": self.ruleset.name,
            **({"start": state_to_json(self.start)} if self.start else {"circle": list(self.circle)}),
            "moves": [str(move) for move in self.moves],
        }
        if result and (points := scores(last := self.states()[-1])):
            document |= {"scores": list(points), "winner": winner(last)}
        return document


def record_from(start: State, *moves: Move) -> Record:
    return Record(start.ruleset, start.circle, moves, start)


def first_state(record: Record) -> State:
    return record.start or set_up(record.ruleset, record.circle)


def first_moves(record: Record, count: int, *then: Move) -> Record:
    return replace(record, moves=(*record.moves[:count], *then))


def is_legal(record: Record) -> bool:
    try:
        Record.states(record)
    except ValueError:
        return False
    return True


def with_result(record: Record) -> dict[str, object]:
    return record.to_json(result=True)


class RecordJson(Struct, kw_only=True):
    format: Literal[1] | None = 1
    ruleset: str | None = None
    circle: Annotated[tuple[Number, ...], Meta(extra_json_schema={"uniqueItems": True})] | UnsetType = UNSET
    start: PositionJson | str | UnsetType = UNSET
    setup: Claims | UnsetType = UNSET
    moves: list[MoveText | AnnotatedMove]
    scores: tuple[Number, Number] | UnsetType | None = UNSET
    winner: Seat | UnsetType | None = UNSET
    requests: list[AnnotatedRequest] | UnsetType = UNSET
    perft: dict[Depth, int] | UnsetType = UNSET
    margin: Number | UnsetType = UNSET

    @classmethod
    def of(cls, record: Record) -> "RecordJson":
        return convert(record.to_json(), cls)


class ReportedFailure(Struct):
    """What a report says of a failure, besides its game."""

    rule: str
    message: str = ""
    expected: Any = None
    actual: Any = None


@dataclass(frozen=True)
class Entry:
    """A record in a file. `document` has all that it claims, and `unchecked` the keys that are not ours."""

    place: str
    record: Record
    document: RecordJson
    unchecked: tuple[str, ...] = ()
    failure: ReportedFailure | None = None

    @property
    def claims(self) -> list[Claims]:
        """For the first position, then for the one after each move."""
        moves = (NO_CLAIMS if isinstance(item, str) else item for item in self.document.moves)
        return [self.document.setup or NO_CLAIMS, *moves]


_KEYS = {
    key for kind in (RecordJson, AnnotatedRequest, StateView, PlayerJson) for key in kind.__struct_fields__
}


def read_entries(
    path: str | Path, ruleset: Ruleset | None = None, *, reports: bool = False
) -> Iterator[Entry | InputError]:
    """Stream a file. A bad record is yielded as an error, so that the rest can still be read.

    With `reports`, a report stands for the games in it.
    """
    number, name = 0, excerpt(str(path), 1000)
    try:
        with open_text(path) as stream:
            items: Iterable[Item] = JsonStream(stream, _KEYS, MAX_RECORD, bare=LIKE_A_KEY)
            for number, item in enumerate(_opened(items) if reports else items, 1):
                place = f"{name}, line {item.line}, game {number}"
                try:
                    if item.problem:
                        raise InputError(item.problem)
                    read = _entry_in_report if reports and _holds_a_game(item.value) else entry_from_json
                    entry = read(item.value, place, ruleset)
                except InputError as error:
                    if number == 1 and looks_like_a_table(path, item.value):
                        advice = "it holds no games; if it is a patch table, `patchwork-ref table` checks it"
                        raise InputError(f"{name}: {advice}") from None
                    yield InputError(f"{place}: {error}")
                else:
                    yield entry
    except InputError as error:
        yield error
        return
    if not number:
        yield InputError(f"{name}: the file holds no games")


def read_records(path: str | Path, ruleset: Ruleset | None = None) -> Iterator[Record]:
    """Stream the games of a file, which may name `ruleset` or a built-in one. Raises `InputError`."""
    for entry in read_entries(path, ruleset):
        if isinstance(entry, InputError):
            raise entry
        yield entry.record


def _opened(items: Iterable[Item]) -> Iterator[Item]:
    """Each report of `check` or `verify` gives way to its failures."""
    for item in items:
        match item.value:
            case {"verdict": _, "failures": list(failures), "known_failures": list(known)}:
                yield from (Item(item.line, failure) for failure in failures + known)
            case {"verdict": _, "failures": list(failures)}:
                yield from (Item(item.line, failure) for failure in failures)
            case _:
                yield item


def _holds_a_game(value: object) -> bool:
    return isinstance(value, dict) and "moves" not in value and isinstance(value.get("game"), dict)


def _entry_in_report(value: Any, place: str, ruleset: Ruleset | None) -> Entry:
    """A failure, or the report of `find` or `solve`."""
    failure = convert(value, ReportedFailure) if "rule" in value else None
    return replace(entry_from_json(value["game"], place, ruleset), failure=failure)


def entry_from_json(value: object, place: str = "", ruleset: Ruleset | None = None) -> Entry:
    """A position, in either form, reads as a record that starts there and has no moves."""
    sorter = KeySorter()
    if isinstance(value, str) and LIKE_A_KEY.match(value.strip()):
        return Entry(place, record_from(parse_position(value, ruleset)), RecordJson(start=value, moves=[]))
    if not isinstance(value, dict):
        raise InputError(f"a record is a JSON object, not {excerpt(repr(value), 40)}")
    document = known_keys(value, RecordJson.__struct_fields__)
    check_format(document)
    if "moves" not in document and _is_a_position(document):
        position = position_json(document, sorter)
        record = record_from(state_of(position, ruleset))
        return Entry(place, record, RecordJson(start=position, moves=[]), tuple(sorter.unchecked))
    keys = set(RecordJson.__struct_fields__)
    if "circle" in document and not _is_a_position(document.get("start")):
        # In a game from setup these are someone's own, such as the hour at which it began and the final margin.
        keys -= {"start", "margin"}
    document = sorter.record(document, keys)
    if isinstance(document.get("start"), dict):
        with within("`start`"):
            document["start"] = position_json(document["start"], sorter, "start.")
    raw = convert(document, RecordJson)
    beginning, moves = _beginning(raw, ruleset), []
    for number, item in enumerate(raw.moves, 1):
        try:
            moves.append(parse_move(item if isinstance(item, str) else item.move))
        except InputError as error:
            raise InputError(f"move {number}: {error}") from None
    return Entry(place, replace(beginning, moves=tuple(moves)), raw, tuple(sorter.unchecked))


def _is_a_position(value: object) -> bool:
    if isinstance(value, str):
        return bool(LIKE_A_KEY.match(value.strip()))
    if not isinstance(value, dict):
        return False
    fields = known_keys(value, ()).keys()
    return len(fields & {"turn", "leather_due", "leather", "tile", "players"}) > 1


def _beginning(raw: RecordJson, given: Ruleset | None) -> Record:
    """The record without its moves."""
    rules = assumed_ruleset(raw.ruleset, given)
    if raw.start is not UNSET:
        with within("`start`"):
            start = (
                parse_position(raw.start, rules) if isinstance(raw.start, str) else state_of(raw.start, rules)
            )
        if raw.ruleset is not None and start.ruleset != rules:
            raise InputError(f"`ruleset` is {rules.name!r}, but that of `start` is {start.ruleset.name!r}")
        if raw.circle not in (UNSET, start.circle):
            raise InputError("`circle` is not that of `start`; a record needs only one of the two")
        return record_from(start)
    if raw.circle is UNSET:
        raise InputError("missing required field `circle`, or `start` in its place")
    try:
        set_up(rules, raw.circle)
    except ValueError as error:
        raise InputError(f"{error} (setup.circle)") from None
    return Record(rules, raw.circle)
