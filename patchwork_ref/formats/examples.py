"""The examples inside the specification. `spec/README.md` describes their lines."""

import json
import re
from dataclasses import dataclass, replace

from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.records import Record, first_moves, read_records
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.moves import Move
from patchwork_ref.game.rules import legal_moves, play
from patchwork_ref.game.setup import circle_starting


@dataclass(frozen=True)
class Example:
    caption: str
    record: Record
    refusals: tuple[tuple[Move, str], ...]
    expectations: tuple[tuple[str, object], ...]
    # The number of the move that shows the rule, where that is neither the last nor a refused one.
    mark: int | None = None

    @property
    def moment(self) -> tuple[Record, Move | None]:
        """The game up to the marked move, and the move that is then refused, if that is the point."""
        if self.mark is not None:
            return first_moves(self.record, self.mark), None
        return self.record, self.refusals[0][0] if self.refusals else None


def advance_until(record: Record, space: int | None = None) -> Record:
    """Play on with advances until a token reaches the space, or else to the end."""
    state, moves = record.states()[-1], list(record.moves)
    while not state.is_over and (space is None or max(player.time for player in state.players) < space):
        moves.append(legal_moves(state)[0])
        state = play(state, moves[-1])
    return replace(record, moves=tuple(moves))


def parse_example(text: str, rule: str) -> Example:
    ruleset = load_ruleset()
    record = Record(ruleset, circle_starting(ruleset, ()))
    caption, refusals, expectations = "", [], []
    mark = None
    for line in text.splitlines():
        word, _, rest = line.partition(" ")
        if word == "#":
            caption = rest
        elif word == "ruleset":
            record = Record(load_ruleset(rest), record.circle)
        elif word == "circle":
            record = Record(record.ruleset, circle_starting(ruleset, map(int, rest.split())))
        elif word == "game":
            (record,) = read_records(SPEC / "games" / f"{rest}.json")
        elif until := re.fullmatch(r"finish|advance until (\d+)", line):
            record = advance_until(record, int(until[1]) if until[1] else None)
        elif word == "mark":
            mark = int(rest) if rest else len(record.moves)
        elif word == "refuse":
            move, _, other_rule = rest.partition("(")
            refusals.append((parse_move(move), other_rule.removesuffix(")") or rule))
        elif word == "expect":
            path, _, value = rest.partition(" = ")
            expectations.append((path, json.loads(value)))
        else:
            record = Record(record.ruleset, record.circle, (*record.moves, parse_move(line)))
    return Example(caption, record, tuple(refusals), tuple(expectations), mark)
