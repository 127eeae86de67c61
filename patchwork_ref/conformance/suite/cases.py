"""A game to put to an engine, and the short code that names it on a command line."""

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from patchwork_ref.conformance.suite.probes import Probe
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import Move
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import legal_moves, play
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import set_up
from patchwork_ref.game.state import State


@dataclass(frozen=True)
class Case:
    """A game. `listed` and `probes` say after how many moves to ask for the list, or to try illegal ones.

    A `script` is sent just as it is, after the record's moves: each item is a move, `moves` or `undo`.
    """

    record: Record
    listed: frozenset[int] = frozenset()
    probes: Mapping[int, Sequence[Probe]] = field(default_factory=dict)
    script: tuple[Move | str, ...] = ()


_DIGITS = string.digits + string.ascii_letters
_CODE = re.compile(r"([0-9a-zA-Z]{1,1000})((?:\.[0-9]{1,4}-[a-z0-9-]+)*)((?:_[a-z0-9-]+)*)")


def _options(state: State) -> list[Move]:
    # Sorted as text, so that a code outlives any change to the engine's own order.
    return sorted(legal_moves(state), key=str)


def encode(case: Case) -> str:
    """The circle and the moves as one number of mixed radix, then `.N-moves` or `.N-MOVE` for each question.

    The script follows, each item after a `_`. The record must be legal.
    """
    rules, places = case.record.ruleset, []
    pool = sorted(rules.patch.keys() - {rules.last_patch})
    for patch in case.record.circle[:-1]:
        places.append((pool.index(patch), len(pool)))
        pool.remove(patch)
    for state, move in zip(case.record.states(), case.record.moves, strict=False):
        options = _options(state)
        places.append((options.index(move) + 1, len(options) + 1))
    number = 0
    for digit, radix in reversed(places):
        number = number * radix + digit
    text = ""
    while number or not text:
        number, digit = divmod(number, len(_DIGITS))
        text = _DIGITS[digit] + text
    questions = [f"{index} moves" for index in sorted(case.listed)]
    questions += [f"{index} {probe.move}" for index, probes in case.probes.items() for probe in probes]
    return "_".join([".".join([text, *questions]), *map(str, case.script)]).replace(" ", "-")


def decode_case(code: str, ruleset: Ruleset) -> Case:
    problem = InputError(f"{excerpt(code)!r} is not the code of a case under the {ruleset.name} ruleset")
    match = _CODE.fullmatch(code)
    if not match:
        raise problem
    number = 0
    for char in match[1]:
        number = number * len(_DIGITS) + _DIGITS.index(char)
    pool, circle = sorted(ruleset.patch.keys() - {ruleset.last_patch}), []
    while pool:
        number, digit = divmod(number, len(pool))
        circle.append(pool.pop(digit))
    states, moves = [set_up(ruleset, [*circle, ruleset.last_patch])], []
    while number:
        options = _options(states[-1])
        number, digit = divmod(number, len(options) + 1)
        if not digit:
            raise problem
        moves.append(options[digit - 1])
        states.append(play(states[-1], moves[-1]))
    listed, probes = set(), dict[int, list[Probe]]()
    for question in match[2].split(".")[1:]:
        place, _, text = question.replace("-", " ").partition(" ")
        if int(place) >= len(states):
            raise problem
        if text == "moves":
            listed.add(int(place))
        elif rule := broken_rule(states[int(place)], move := parse_move(text)):
            probes.setdefault(int(place), []).append(Probe("given", move, rule))
    items = (item.replace("-", " ") for item in match[3].split("_")[1:])
    script = tuple(item if item in ("moves", "undo") else parse_move(item) for item in items)
    return Case(Record(ruleset, states[0].circle, tuple(moves)), frozenset(listed), probes, script)
