"""Game records."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from msgspec import Struct

from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import open_text
from patchwork_ref.formats.jsonstream import FORMAT, JsonStream, check_format, convert
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.rulesets import DEFAULT, named_ruleset
from patchwork_ref.formats.states import Number, PlayerView, StateView
from patchwork_ref.game.moves import Move
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.scoring import scores, winner
from patchwork_ref.game.setup import set_up
from patchwork_ref.game.state import State
from patchwork_ref.game.turns import play


@dataclass(frozen=True)
class Record:
    """A game from setup. Its moves need not be legal."""

    ruleset: Ruleset
    circle: tuple[int, ...]
    moves: tuple[Move, ...] = ()

    def states(self) -> list[State]:
        """The setup, then the state after each move. Raises `IllegalMove`."""
        return list(accumulate(self.moves, play, initial=set_up(self.ruleset, self.circle)))

    def to_json(self) -> dict[str, object]:
        """The record without claims, ready for `json.dumps`."""
        moves = [str(move) for move in self.moves]
        return {"format": FORMAT, "ruleset": self.ruleset.name, "circle": list(self.circle), "moves": moves}


def first_moves(record: Record, count: int, *then: Move) -> Record:
    return Record(record.ruleset, record.circle, (*record.moves[:count], *then))


def with_result(record: Record) -> dict[str, object]:
    """The JSON of a legal game, with its scores and winner if it has ended."""
    last = record.states()[-1]
    result = scores(last)
    return record.to_json() | ({"scores": list(result), "winner": winner(last)} if result else {})


@dataclass(frozen=True)
class Entry:
    """A record in a file, with what it claims: a state for each move, and a result."""

    place: str
    record: Record
    states: tuple[StateView | None, ...]
    scores: tuple[int, int] | None
    winner: int | None


class _AnnotatedMove(Struct):
    move: str
    state: StateView | None = None


class _RecordJson(Struct):
    circle: tuple[Number, ...]
    moves: list[str | _AnnotatedMove]
    format: int = FORMAT
    ruleset: str = DEFAULT
    scores: tuple[Number, Number] | None = None
    winner: Number | None = None


_KEYS = {
    key for kind in (_RecordJson, _AnnotatedMove, StateView, PlayerView) for key in kind.__struct_fields__
}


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


def _lower_keys(value: object) -> object:
    if isinstance(value, dict):
        return {key.strip().lower(): _lower_keys(item) for key, item in value.items()}
    return [_lower_keys(item) for item in value] if isinstance(value, list) else value


def entry_from_json(value: object, place: str = "", ruleset: Ruleset | None = None) -> Entry:
    if isinstance(value, dict) and "circle" not in value:
        # Only here: beside well-spelt keys, a key such as "Winner" is someone's own and is ignored.
        value = _lower_keys(value)
    if not isinstance(value, dict):
        raise InputError(f"a record is a JSON object, not {excerpt(repr(value), 40)}")
    check_format(value)
    raw = convert(value, _RecordJson)
    rules = named_ruleset(raw.ruleset, ruleset) if "ruleset" in value or ruleset is None else ruleset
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
    return Entry(place, Record(rules, raw.circle, tuple(moves)), states, raw.scores, raw.winner)
