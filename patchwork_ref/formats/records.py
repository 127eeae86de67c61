"""Game records."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from patchwork_ref.formats.claims import in_their_places, known_keys
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import open_text
from patchwork_ref.formats.jsonstream import FORMAT, JsonStream, check_format, convert
from patchwork_ref.formats.notation import MoveText, parse_move
from patchwork_ref.formats.rulesets import DEFAULT, named_ruleset
from patchwork_ref.formats.states import Number, PlayerView, Seat, StateView
from patchwork_ref.formats.tables import looks_like_a_table
from patchwork_ref.game.moves import Move
from patchwork_ref.game.rules import play, scores, winner
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import set_up
from patchwork_ref.game.state import State


@dataclass(frozen=True)
class Record:
    """A game from setup. Its moves need not be legal."""

    ruleset: Ruleset
    circle: tuple[int, ...]
    moves: tuple[Move, ...] = ()

    def states(self) -> list[State]:
        """The setup, then the state after each move. Raises `IllegalMove`."""
        return list(accumulate(self.moves, play, initial=set_up(self.ruleset, self.circle)))

    def to_json(self, *, result: bool = False) -> dict[str, object]:
        """The record, ready for `json.dumps`.

        With `result`, a finished game also has its `scores` and `winner`, for `verify` to compare. That replays
        the game, and so may raise `IllegalMove`.
        """
        document: dict[str, object] = {
            "format": FORMAT,
            "ruleset": self.ruleset.name,
            "circle": list(self.circle),
            "moves": [str(move) for move in self.moves],
        }
        if result and (points := scores(last := self.states()[-1])):
            document |= {"scores": list(points), "winner": winner(last)}
        return document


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


@dataclass(frozen=True)
class Entry:
    """A record in a file, with what it claims: a state for each move, and a result."""

    place: str
    record: Record
    states: tuple[StateView | None, ...]
    scores: tuple[int, int] | None
    winner: int | None


class AnnotatedMove(Struct):
    move: MoveText
    state: StateView | None = None


class RecordJson(Struct, kw_only=True):
    format: Literal[1] | None = 1
    ruleset: str | None = None
    circle: Annotated[tuple[Number, ...], Meta(extra_json_schema={"uniqueItems": True})]
    moves: list[MoveText | AnnotatedMove]
    scores: tuple[Number, Number] | UnsetType | None = UNSET
    winner: Seat | UnsetType | None = UNSET

    @classmethod
    def of(cls, record: Record) -> "RecordJson":
        return cls(ruleset=record.ruleset.name, circle=record.circle, moves=list(map(str, record.moves)))


_KEYS = {key for kind in (RecordJson, AnnotatedMove, StateView, PlayerView) for key in kind.__struct_fields__}


def read_entries(path: str | Path, ruleset: Ruleset | None = None) -> Iterator[Entry | InputError]:
    """Stream a file. A bad record is yielded as an error, so that the rest can still be read."""
    number = 0
    try:
        with open_text(path) as stream:
            for number, item in enumerate(JsonStream(stream, _KEYS), 1):
                place = f"{path}, line {item.line}, game {number}"
                try:
                    if item.problem:
                        raise InputError(item.problem)
                    entry = entry_from_json(item.value, place, ruleset)
                except InputError as error:
                    if number == 1 and looks_like_a_table(path, item.value):
                        advice = "it holds no games; if it is a patch table, `patchwork-ref table` checks it"
                        raise InputError(f"{path}: {advice}") from None
                    yield InputError(f"{place}: {error}")
                else:
                    yield entry
    except InputError as error:
        yield error
        return
    if not number:
        yield InputError(f"{path}: the file holds no games")


def read_records(path: str | Path, ruleset: Ruleset | None = None) -> Iterator[Record]:
    """Stream the games of a file, which may name `ruleset` or a built-in one. Raises `InputError`."""
    for entry in read_entries(path, ruleset):
        if isinstance(entry, InputError):
            raise entry
        yield entry.record


def entry_from_json(value: object, place: str = "", ruleset: Ruleset | None = None) -> Entry:
    if not isinstance(value, dict):
        raise InputError(f"a record is a JSON object, not {excerpt(repr(value), 40)}")
    document = known_keys(value, RecordJson.__struct_fields__)
    check_format(document)
    raw = convert(in_their_places(document), RecordJson)
    rules = (
        ruleset
        if ruleset and raw.ruleset is None
        else named_ruleset(DEFAULT if raw.ruleset is None else raw.ruleset, ruleset)
    )
    try:
        set_up(rules, raw.circle)
    except ValueError as error:
        raise InputError(f"{error} (setup.circle)") from None
    moves = []
    for number, item in enumerate(raw.moves, 1):
        try:
            moves.append(parse_move(item if isinstance(item, str) else item.move))
        except InputError as error:
            raise InputError(f"move {number}: {error}") from None
    states = tuple(None if isinstance(item, str) else item.state for item in raw.moves)
    return Entry(
        place,
        Record(rules, raw.circle, tuple(moves)),
        states,
        raw.scores or None,
        None if raw.winner is UNSET else raw.winner,
    )
