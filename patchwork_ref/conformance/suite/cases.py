"""The short code that names a script on a command line."""

import re
import string
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate
from typing import Literal
from zlib import crc32

import msgspec

from patchwork_ref.conformance.model.quilts import quilt_of_pieces
from patchwork_ref.conformance.model.script import (
    MOVES,
    UNDO,
    Position,
    Request,
    Script,
    Start,
    loading,
    script_of,
)
from patchwork_ref.conformance.suite.stored import as_sent
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.positions import why_not_playable
from patchwork_ref.game.moves import Buy, Leather, Move, cells_of
from patchwork_ref.game.quilt import CELLS
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import legal_moves, play
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting, set_up
from patchwork_ref.game.state import Player, State

_DIGITS = string.digits + string.ascii_letters
# The first codes had no check, and may have questions: `.N-moves` or `.N-MOVE`, asked after N moves.
_BODY = re.compile(r"(\.?)([0-9a-zA-Z]{1,4000})((?:\.[0-9]{1,4}-[a-z0-9-]+)*)((?:_\+?[a-z0-9-]+)*)")
# A player's time, buttons, income and pieces. Then the turn, the tile, the leather, the circle and both players.
_Side = tuple[int, int, int, list[tuple[int, bytes]]]
_Packed = tuple[Literal[0, 1], Literal[0, 1] | None, tuple[int, ...], list[int], tuple[_Side, _Side]]


def _options(state: State) -> list[Move]:
    # Sorted as text, so that a code outlives any change to the engine's own order.
    return sorted(legal_moves(state), key=str)


def _sealed(body: str) -> str:
    """None of the first codes has either mark, so a code that has lost one end is not taken for one of those."""
    return f"_{body}+{crc32(body.encode()) & 0xFFFF:04x}"


def encode(script: Script) -> str:
    """A number for how the game begins, then each other request after a `_`. A `+` marks a move that may be refused."""
    rest = list(script.requests[1:])
    if script.start.position:
        head = f".{_digits(_of_position(script.start.position))}"
    else:
        number, count = _of_game(script)
        head, rest = _digits(number), rest[count:]
    words = (str(move or kind) if kind in ("play", "moves", "undo") else f"+{move}" for kind, move, _ in rest)
    return _sealed("_".join([head, *words]).replace(" ", "-"))


def _digits(number: int) -> str:
    text = ""
    while number or not text:
        number, digit = divmod(number, len(_DIGITS))
        text = _DIGITS[digit] + text
    return text


def _of_game(script: Script) -> tuple[int, int]:
    """The circle and the first legal moves as one number of mixed radix, and how many moves those are."""
    game, places = script.start.record(), []
    pool = sorted(game.circle[:-1])
    for patch in game.circle[:-1]:
        places.append((pool.index(patch), len(pool)))
        pool.remove(patch)
    state, count = game.states()[0], 0
    for kind, move, _ in script.requests[1:]:
        if kind != "play" or not move or broken_rule(state, move):
            break
        options = _options(state)
        places.append((options.index(move) + 1, len(options) + 1))
        state, count = play(state, move), count + 1
    number = 0
    for digit, radix in reversed(places):
        number = number * radix + digit
    return number, count


def _of_position(position: Position) -> int:
    """Its figures as MessagePack. Of the circle it has only what comes before the rest falls into order."""
    state = position.state
    circle = list(state.circle)
    if set(circle) | _bought(position.pieces) == state.ruleset.patch.keys():
        heads = (circle[:count] for count in range(len(circle) + 1))
        circle = next(head for head in heads if _filled(state.ruleset, head, position.pieces) == state.circle)
    sides = [
        (
            time,
            buttons,
            income,
            [(getattr(move, "patch", 0), bytes(map(CELLS.index, cells_of(move)))) for move in own],
        )
        for (time, buttons, income, _), own in zip(state.players, position.pieces, strict=True)
    ]
    return int.from_bytes(msgspec.msgpack.encode((state.turn, state.tile, state.leather, circle, sides)))


def _bought(pieces: Iterable[Iterable[Move]]) -> set[int]:
    return {move.patch for own in pieces for move in own if isinstance(move, Buy)}


def _filled(ruleset: Ruleset, head: Sequence[int], pieces: Iterable[Iterable[Move]]) -> tuple[int, ...]:
    gone = _bought(pieces).union(head)
    return (*head, *(patch for patch in circle_starting(ruleset, ()) if patch not in gone))


def _position(number: int, ruleset: Ruleset) -> Position | None:
    try:
        turn, tile, leather, head, sides = msgspec.msgpack.decode(
            number.to_bytes((number.bit_length() + 7) // 8), type=_Packed
        )
        first, second = (tuple(_piece(*piece) for piece in side[-1]) for side in sides)
    except (msgspec.DecodeError, IndexError):
        return None
    one, other = (
        Player(*side[:-1], quilt_of_pieces(own)) for side, own in zip(sides, (first, second), strict=True)
    )
    last_mover = turn if one.time == other.time else 1 - turn
    state = State(
        ruleset, (one, other), _filled(ruleset, head, (first, second)), leather, tile, turn, last_mover, 0
    )
    return None if why_not_playable(state) else Position(state, (first, second))


def _piece(patch: int, places: bytes) -> Move:
    cells = tuple(CELLS[place] for place in places)
    return Buy(patch, cells) if patch else Leather(cells[0])


def decode_case(code: str, ruleset: Ruleset) -> Script:
    problem = f"{excerpt(code)!r} is not the code of a case under the {ruleset.name} ruleset"
    body = code
    if (code.startswith("_") or "+" in code) and code != _sealed(body := code[1:].rpartition("+")[0]):
        raise InputError(f"{problem}: its check fails, so some of it was lost or changed in copying")
    if not (found := _BODY.fullmatch(body)):
        raise InputError(problem)
    is_loaded, digits, questions, rest = found.groups()
    number = reduce(lambda value, char: value * len(_DIGITS) + _DIGITS.index(char), digits, 0)
    if is_loaded and (position := _position(number, ruleset)):
        start, moves = loading(ruleset, position), list[Move]()
    elif not is_loaded and (game := _game(number, ruleset)):
        start, moves = Start(ruleset, game[0]), game[1]
    else:
        raise InputError(problem)
    slots = [[], *([Request("play", move)] for move in moves)]
    for question in questions.split(".")[1:]:
        place, _, word = question.partition("-")
        if int(place) >= len(slots):
            raise InputError(problem)
        slots[int(place)].append(_request(word, may_be_refused=True))
    words = rest.split("_")[1:]
    # In a code with no check, the last move is sent whether or not it is legal.
    slots.append(
        [
            _request(word, word[0] == "+" or (body == code and n == len(words)))
            for n, word in enumerate(words, 1)
        ]
    )
    requests = [request for slot in slots for request in slot]
    if min(accumulate(({"play": 1, "undo": -1}.get(request.kind, 0) for request in requests), initial=0)) < 0:
        raise InputError(f"{problem}: it takes back a move that was never played")
    return script_of(start, requests)


def _game(number: int, ruleset: Ruleset) -> tuple[tuple[int, ...], list[Move]] | None:
    pool, order = sorted(ruleset.patch.keys() - {ruleset.last_patch}), []
    while pool:
        number, digit = divmod(number, len(pool))
        order.append(pool.pop(digit))
    circle = (*order, ruleset.last_patch)
    state, moves = set_up(ruleset, circle), []
    while number:
        options = _options(state)
        number, digit = divmod(number, len(options) + 1)
        if not digit:
            return None
        moves.append(options[digit - 1])
        state = play(state, moves[-1])
    return circle, moves


def _request(word: str, may_be_refused: bool) -> Request:
    if word in ("moves", "undo"):
        return UNDO if word == "undo" else MOVES
    return Request("try" if may_be_refused else "play", as_sent(word.lstrip("+").replace("-", " ")))
