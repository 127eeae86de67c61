"""The suite as plain game records, for those who want no Python in their CI."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from patchwork_ref.conformance.suite.passages import passage
from patchwork_ref.conformance.suite.scripts import Script
from patchwork_ref.conformance.suite.shipped import every_script
from patchwork_ref.formats.files import atomic_writer
from patchwork_ref.formats.records import first_moves, with_result
from patchwork_ref.formats.states import state_to_json
from patchwork_ref.game.moves import Move
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import legal_moves
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.solver.counting import perft

PERFT_POSITIONS = 40
# The next depth is counted while this one stays below so many sequences.
PERFT_FRONTIER = 3000
PERFT_DEPTH = 6


Json = dict[str, object]


def _state(state: State) -> Json:
    return {"turn": state.turn, "leather_due": True} if state.leather_due else state_to_json(state)


def _position(state: State) -> Json:
    return {"state": _state(state), "legal_moves": len(legal_moves(state))}


def _refusal(state: State, move: Move) -> Json:
    return {"move": str(move), "rule": broken_rule(state, move)}


def _requests(script: Script) -> Iterator[Json]:
    """After a deal the circle is the engine's own, so nothing is said that depends on it."""
    for request, move, _, state in passage([script]):
        if request == "probe" and move:
            yield {"cmd": "play", **_refusal(state, move)}
        elif request == "moves":
            yield {"cmd": request} | ({"legal_moves": len(legal_moves(state))} if script.circle else {})
        else:
            known = {key: value for key, value in _state(state).items() if script.circle or key != "circle"}
            yield {"cmd": request, **({"move": str(move)} if move else {}), "state": known}


def _game(script: Script) -> Json:
    """The moves that stand at the end. A record cannot hold a `deal` or an `undo`, so `requests` does."""
    moments = passage([script])
    positions, refusals = [_position(moments[0].after)], [list[Json]()]
    for request, move, _, state in moments:
        if request == "play":
            positions.append({"move": str(move), **_position(state)})
            refusals.append([])
        elif request == "undo":
            del positions[-1], refusals[-1]
        elif move:
            refusals[-1].append(_refusal(state, move))
    setup, *moves = (p | {"illegal": r} if r else p for p, r in zip(positions, refusals, strict=True))
    game = with_result(replace(script.record, circle=moments[0].after.circle)) | {
        "setup": setup,
        "moves": moves,
    }
    if script.follows:
        game["follows"] = True
    if script.needs:
        game["requests"] = list(_requests(script))
    return game


def _counts(state: State) -> dict[str, int]:
    counts = {}
    for depth in range(1, PERFT_DEPTH + 1):
        counts[str(depth)] = count = perft(state, depth)
        if not 0 < count < PERFT_FRONTIER:
            break
    return counts


def _perft_records(scripts: list[Script]) -> Iterator[Json]:
    games = dict.fromkeys(script.record for script in scripts if script.circle)
    longest = sorted(games, key=lambda game: -len(game.moves))[:PERFT_POSITIONS]
    for number, game in enumerate(longest):
        index = len(game.moves) * number // PERFT_POSITIONS
        yield first_moves(game, index).to_json() | {"perft": _counts(game.states()[index])}


def paths(folder: Path, ruleset: Ruleset) -> tuple[Path, Path]:
    stem = "".join(char if char.isalnum() or char in "-_" else "_" for char in ruleset.name)
    return folder / f"{stem}.jsonl", folder / f"{stem}-perft.jsonl"


def export(folder: Path, rulesets: Iterable[Ruleset]) -> Iterator[tuple[Path, int]]:
    """Writes two files for each ruleset, and yields each with its number of records."""
    for ruleset in rulesets:
        scripts = every_script(ruleset)
        for path, records in zip(
            paths(folder, ruleset), (map(_game, scripts), _perft_records(scripts)), strict=True
        ):
            count = 0
            with atomic_writer(path) as stream:
                for record in records:
                    stream.write(json.dumps(record, separators=(",", ":")) + "\n")
                    count += 1
            yield path, count
