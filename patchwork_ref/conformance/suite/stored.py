"""The games of `spec/suite`, which `make suite` found. Reading them plays no move, since every run pays for that."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import msgspec

from patchwork_ref.conformance.model.quilts import moved
from patchwork_ref.conformance.model.script import MOVES, UNDO, Request, Script, Start, script_of
from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.records import Record, is_legal, read_records
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import DEFAULT, is_builtin, load_ruleset
from patchwork_ref.game.moves import Move, cells_of
from patchwork_ref.game.quilt import Cell
from patchwork_ref.game.ruleset import Ruleset

Part = Literal["first moves", "short games", "corners", "pairs", "squares", "placements", "undo"]
_Z = ord("z") - ord("a")


class Line(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One script of `NAME-scripts.jsonl`."""

    part: Part
    # Whether it is sent even after another edition has had its whole suite.
    always: bool = False
    follows: bool = False
    circle: tuple[int, ...]
    # Each is `moves`, `undo`, a legal move, or `not` and an illegal one.
    requests: list[str]


def path_of(edition: str) -> Path:
    return SPEC / "suite" / f"{edition}-scripts.jsonl"


def is_stored(ruleset: Ruleset) -> bool:
    return is_builtin(ruleset) and path_of(ruleset.name).exists()


@cache
def read_lines(edition: str) -> list[Line]:
    return msgspec.json.Decoder(Line).decode_lines(path_of(edition).read_bytes())


def stored_scripts(ruleset: Ruleset, *parts: Part, is_first: bool = True) -> Iterator[Script]:
    """An edition that is not the first gets only what it has of its own.

    A ruleset file with the usual shapes gets the default edition's scripts, legal or not. Any other gets none.
    """
    if is_stored(ruleset):
        lines = [line for line in read_lines(ruleset.name) if is_first or line.always]
    else:
        lines = read_lines(DEFAULT) if has_usual_patches(ruleset) else []
    for line in lines:
        if not parts or line.part in parts:
            yield script_of(Start(ruleset, line.circle), map(_request, line.requests), line.follows)


def has_usual_patches(ruleset: Ruleset) -> bool:
    """Whether most of its patches have the ids and shapes that the stored games use."""
    usual = load_ruleset(DEFAULT).patch
    alike = [patch for patch in ruleset.patches if patch.id in usual and patch.shape == usual[patch.id].shape]
    return 2 * len(alike) > len(usual) and ruleset.patch.keys() == usual.keys()


@lru_cache(maxsize=1 << 14)
def _request(text: str) -> Request:
    if text in ("moves", "undo"):
        return UNDO if text == "undo" else MOVES
    return Request("probe" if text.startswith("not ") else "play", as_sent(text.removeprefix("not ")))


def written(request: Request) -> str:
    return f"not {request.move}" if request.kind == "probe" else str(request.move or request.kind)


def as_sent(text: str) -> Move:
    """The notation has no letter for the column -1, and writes `z`."""
    move = parse_move(text)
    if " z" not in text:
        return move
    return moved(move, tuple(Cell(row, -1 if column == _Z else column) for row, column in cells_of(move)))


def short_games(ruleset: Ruleset) -> list[Record]:
    """The examples and the openings. Each shows one thing, before any other fault can interfere."""
    return _games_of(ruleset, "first moves", "short games")


def long_games(ruleset: Ruleset) -> list[Record]:
    """Those that reach the rare corners and the proved limits."""
    return _games_of(ruleset, "corners")


@lru_cache(maxsize=8)
def _games_of(ruleset: Ruleset, *parts: Part) -> list[Record]:
    return list(filter(is_legal, (script.record for script in stored_scripts(ruleset, *parts))))


def games_always_sent(ruleset: Ruleset) -> list[Record]:
    """What every engine that takes a circle plays in an edition, whatever its features and its other editions."""
    return [script.record for script in stored_scripts(ruleset, is_first=False) if not script.needs]


@cache
def shipped_games(name: str) -> tuple[Record, ...]:
    """The rare games that the scripts were chosen from. An edition whose suite has not been made yet has none."""
    path = SPEC / "suite" / f"{name}.jsonl"
    return tuple(read_records(path)) if path.exists() else ()


def inapplicable(ruleset: Ruleset) -> list[str]:
    """The names of the examples and the rare games that are not legal under a ruleset file."""
    if is_builtin(ruleset):
        return []
    named = {
        example.record: f"example of {rule.id}" for rule in rules().values() for example in rule.examples
    }
    named |= {game: f"{DEFAULT} suite, game {n}" for n, game in enumerate(shipped_games(DEFAULT), 1)}
    return [
        name
        for game, name in named.items()
        if game.ruleset.name == DEFAULT and not is_legal(replace(game, ruleset=ruleset))
    ]
