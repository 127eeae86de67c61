"""The short code that names a script on a command line."""

import re
import string
from zlib import crc32

from patchwork_ref.conformance.suite.scripts import START, UNDO, Ask, Script
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.quilt import Cell
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import legal_moves, play
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting, set_up
from patchwork_ref.game.state import State

_DIGITS = string.digits + string.ascii_letters
# Released codes have no check, and may have questions: `.N-moves` or `.N-MOVE`, asked after N moves.
_BODY = re.compile(r"([0-9a-zA-Z]{1,1000})((?:\.[0-9]{1,4}-[a-z0-9-]+)*)((?:_\+?[a-z0-9-]+)*)")
_OFF_THE_LEFT = ord("z") - ord("a")


def _options(state: State) -> list[Move]:
    # Sorted as text, so that a code outlives any change to the engine's own order.
    return sorted(legal_moves(state), key=str)


def _sealed(body: str) -> str:
    """No released code has either mark, so a code that has lost one end is not taken for one of those."""
    return f"_{body}+{crc32(body.encode()) & 0xFFFF:04x}"


def encode(script: Script) -> str:
    """The circle and the first legal moves as one number of mixed radix, then each other ask after a `_`.

    A `+` marks a move that may be refused.
    """
    rules, places = script.ruleset, []
    circle = circle_starting(rules, (patch for patch in script.circle if patch in rules.patch))
    pool = sorted(circle[:-1])
    for patch in circle[:-1]:
        places.append((pool.index(patch), len(pool)))
        pool.remove(patch)
    state, rest = set_up(rules, circle), list(script.asks[1:])
    while rest and rest[0].kind == "play" and (move := rest[0].move) and not broken_rule(state, move):
        options = _options(state)
        places.append((options.index(move) + 1, len(options) + 1))
        state, rest = play(state, move), rest[1:]
    number, text = 0, ""
    for digit, radix in reversed(places):
        number = number * radix + digit
    while number or not text:
        number, digit = divmod(number, len(_DIGITS))
        text = _DIGITS[digit] + text
    words = (f"+{ask.move}" if ask.kind == "probe" else str(ask.move or ask.kind) for ask in rest)
    return _sealed("_".join([text, *words]).replace(" ", "-"))


def decode_case(code: str, ruleset: Ruleset) -> Script:
    problem = f"{excerpt(code)!r} is not the code of a case under the {ruleset.name} ruleset"
    body = code
    if (code.startswith("_") or "+" in code) and code != _sealed(body := code[1:].rpartition("+")[0]):
        raise InputError(f"{problem}: its check fails, so some of it was lost or changed in copying")
    if not (match := _BODY.fullmatch(body)) or not (game := _game(match[1], ruleset)):
        raise InputError(problem)
    circle, moves = game
    slots = [[START], *([Ask("play", move)] for move in moves)]
    for question in match[2].split(".")[1:]:
        place, _, word = question.partition("-")
        if int(place) >= len(slots):
            raise InputError(problem)
        slots[int(place)].append(_ask(word, may_be_refused=True))
    words = match[3].split("_")[1:]
    # In a released code, the last move was sent whether or not it was legal.
    rest = [
        _ask(word, word[0] == "+" or (body == code and n == len(words))) for n, word in enumerate(words, 1)
    ]
    return Script(ruleset, circle, (*(ask for slot in slots for ask in slot), *rest))


def _game(digits: str, ruleset: Ruleset) -> tuple[tuple[int, ...], list[Move]] | None:
    number = 0
    for char in digits:
        number = number * len(_DIGITS) + _DIGITS.index(char)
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


def _ask(word: str, may_be_refused: bool) -> Ask:
    if word in ("moves", "undo"):
        return UNDO if word == "undo" else Ask("moves")
    move = parse_move(word.lstrip("+").replace("-", " "))
    if isinstance(move, Buy):
        move = Buy(move.patch, tuple(map(_as_sent, move.cells)))
    elif isinstance(move, Leather):
        move = Leather(_as_sent(move.cell))
    return Ask("probe" if may_be_refused else "play", move)


def _as_sent(cell: Cell) -> Cell:
    return cell._replace(column=-1) if cell.column == _OFF_THE_LEFT else cell
