"""`spec/suite/NAME-scripts.jsonl`: the requests that `make suite` chose, a game to a line, with what each shows.

Reading it plays no move, since every run pays for that.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from patchwork_ref.conformance.suite.probes import Probe
from patchwork_ref.conformance.suite.questions import with_probes_in_lists
from patchwork_ref.conformance.suite.scripts import DEAL, START, UNDO, Ask, Script
from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.game.moves import Buy, Leather, Move, cells_of
from patchwork_ref.game.quilt import Cell
from patchwork_ref.game.ruleset import Ruleset

Stage = Literal[
    "first moves", "short games", "corners", "pairs and orders", "squares", "placements", "undo", "deal"
]
_BULK = ("pairs and orders", "squares", "placements")
_Z = ord("z") - ord("a")


class Cover(msgspec.Struct, frozen=True, omit_defaults=True):
    """What an engine shows by answering a script rightly. Only the first scripts to show a thing list it."""

    # For the name of each kind, the numbers of its entries.
    entries: dict[str, list[int]] = {}
    # The sides of the rules' boundaries, under the feature that it takes to show them, or under "".
    sides: dict[str, list[str]] = {}


class Line(msgspec.Struct, kw_only=True, omit_defaults=True):
    stage: Stage
    # Whether it is sent even after another edition has had its whole suite.
    always: bool = False
    follows: bool = False
    rules: list[str] = []
    # Empty for a deal.
    circle: tuple[int, ...]
    # Each is `moves`, `undo`, a legal move, or a probe's kind, move and rule.
    asks: list[str | tuple[str, str, str]]
    shows: Cover


@dataclass(frozen=True, eq=False)
class StoredScript(Script):
    cover: Cover = field(default_factory=Cover)


def path_of(edition: str) -> Path:
    return SPEC / "suite" / f"{edition}-scripts.jsonl"


def read_lines(edition: str) -> Iterator[Line]:
    return map(msgspec.json.Decoder(Line).decode, path_of(edition).read_bytes().splitlines())


def script_of(line: Line, ruleset: Ruleset) -> StoredScript:
    asks, circles = [START if line.circle else DEAL], [line.circle]
    for item in line.asks:
        circle = circles[-1]
        if isinstance(item, tuple):
            probe = Probe(item[0], _parsed_probe(item[1]), item[2])
            asks.append(Ask("probe", probe.move, (probe,), circle))
        elif item == "moves":
            asks.append(Ask("moves", None, (), circle))
        elif item == "undo":
            asks.append(UNDO)
            circles.pop()
        else:
            asks.append(Ask("play", move := parse_move(item), (), circle))
            if isinstance(move, Buy):
                place = circle.index(move.patch)
                circle = circle[place + 1 :] + circle[:place]
            circles.append(circle)
    rules = frozenset(line.rules)
    return StoredScript(
        ruleset, line.circle, with_probes_in_lists(asks), line.follows, rules, line.stage in _BULK, line.shows
    )


def written(ask: Ask) -> str | tuple[str, str, str]:
    if ask.kind == "probe":
        kind, move, rule = ask.probes[0]
        return kind, str(move), rule
    return str(ask.move or ask.kind)


def _parsed_probe(text: str) -> Move:
    """The notation has no letter for the column -1, and writes `z`."""
    move = parse_move(text)
    if " z" not in text:
        return move
    cells = tuple(Cell(row, -1 if column == _Z else column) for row, column in cells_of(move))
    return Buy(move.patch, cells) if isinstance(move, Buy) else Leather(*cells)
