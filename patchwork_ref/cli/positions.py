"""The POSITION of a command: a key, a case code, or a file."""

import os
import re
from collections.abc import Iterator

import click

from patchwork_ref.cli import common
from patchwork_ref.conformance.suite.cases import decode_case
from patchwork_ref.conformance.verify import illegal_move
from patchwork_ref.formats.errors import InputError, within
from patchwork_ref.formats.positions import LIKE_A_KEY
from patchwork_ref.formats.records import (
    Entry,
    Record,
    entry_from_json,
    first_moves,
    first_state,
    read_entries,
)
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.moves import Move
from patchwork_ref.game.refusals import IllegalMove, refusal
from patchwork_ref.game.rules import play
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.render.text import failure_text

# A code has a mark at each end, of which one may be lost. One from before those marks opens with a long number.
_LIKE_A_CASE = re.compile(r"_\.?[^.]*|.*\+[0-9a-f]{4}|[0-9a-zA-Z]{15,}((\.[0-9]+-|_)[-.\w]+)?")
_KEY, _CASE = "the position key", "the case code"

argument = click.argument("source", metavar="POSITION")
game_option = click.option(
    "--game",
    type=click.IntRange(1),
    metavar="N",
    help="Which game of the file, or failure of a report, from 1.",
)
move_option = click.option(
    "--move", type=click.IntRange(0), metavar="N", help="The position after N moves.  [default: the last]"
)


def read(source: str, ruleset: Ruleset | None, reports: bool = True) -> Iterator[Entry | InputError]:
    """With `reports`, also the games of a report, or that of a case code. A file of that name comes first."""
    word = "" if os.path.exists(source) else source.strip()
    try:
        if LIKE_A_KEY.match(word):
            with within(_KEY):
                yield entry_from_json(word, _KEY, ruleset)
        elif reports and _LIKE_A_CASE.fullmatch(word):
            record = decode_case(word, ruleset or load_ruleset()).record
            if not (record.circle or record.start):
                raise InputError("in this case the engine deals, so there is no position to take from it")
            yield entry_from_json(record.to_json(), _CASE, record.ruleset)
        else:
            yield from read_entries(source, ruleset, reports=reports)
    except InputError as error:
        yield error


def entries(source: str, ruleset: Ruleset | None, game: int | None) -> Iterator[Entry]:
    """One game, or else all of them."""
    number = 0
    for number, entry in enumerate(read(source, ruleset), 1):
        if game in (None, number):
            if isinstance(entry, InputError):
                raise entry
            yield entry
            if game:
                return
        last = entry
    if game:
        if isinstance(last, InputError):
            raise last
        raise InputError(f"{source}: there is no game {game}, only {number}")


def one(source: str, ruleset_name: str | None, game: int | None) -> Entry:
    return next(entries(source, common.optional_ruleset(ruleset_name), game or 1))


def _until_illegal(entry: Entry, count: int | None) -> tuple[Record, IllegalMove | None]:
    """The game up to a move, or else up to and with its first illegal one."""
    record, state = entry.record, first_state(entry.record)
    if count is not None and count > len(record.moves):
        raise InputError(f"{entry.place}: there is no move {count}, only {len(record.moves)}")
    for number, move in enumerate(record.moves[:count], 1):
        if error := refusal(state, move):
            return first_moves(record, number), error
        state = play(state, move)
    return record if count is None else first_moves(record, count), None


def _may_be_illegal(entry: Entry) -> bool:
    """In a failure or a case, an illegal move is the very point."""
    return entry.failure is not None or entry.place == _CASE


def legal_part(entry: Entry, count: int | None) -> tuple[Record, Move | None]:
    """The game up to a move, and any move that is then refused. For an illegal record, says why and exits."""
    game, error = _until_illegal(entry, count)
    if not error:
        return game, None
    if _may_be_illegal(entry):
        return first_moves(game, len(game.moves) - 1), game.moves[-1]
    failure = illegal_move(game, error)
    failure.place = entry.place
    common.say(failure_text(failure))
    raise SystemExit(common.BROKEN)


def playable(entry: Entry, count: int | None) -> State:
    """The position after a move. An illegal record has none, which is an `InputError`."""
    game, error = _until_illegal(entry, count)
    if error and not _may_be_illegal(entry):
        raise InputError(f"{entry.place}: {illegal_move(game, error).message}")
    return legal_part(entry, count)[0].states()[-1]
