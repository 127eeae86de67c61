"""The suite as plain game records, for those who want no adapter, or no Python in their CI."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import islice, starmap
from pathlib import Path
from random import Random
from typing import NamedTuple

from patchwork_ref.conformance.model.moment import Moment, moments_of
from patchwork_ref.conformance.model.script import Script, chains, script_of
from patchwork_ref.conformance.protocol.messages import FEATURES
from patchwork_ref.conformance.suite.positions import Builder
from patchwork_ref.conformance.suite.squares import sampled_quilts
from patchwork_ref.conformance.suite.stages import DEFAULT_GAMES, Suite
from patchwork_ref.conformance.suite.wanted import rightly_answered
from patchwork_ref.conformance.verdict.coverage import Coverage
from patchwork_ref.formats.files import atomic_writer
from patchwork_ref.formats.keys import position_key
from patchwork_ref.formats.records import first_moves, with_result
from patchwork_ref.formats.rulebook import rules, section_of
from patchwork_ref.formats.states import state_to_json
from patchwork_ref.game.events import step
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import legal_moves
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.solver.counting import perft

PERFT_POSITIONS = 40
# The next depth is counted while this one stays below so many sequences.
PERFT_FRONTIER = 3000
PERFT_DEPTH = 6
SAMPLED_QUILTS = 400
_WITHOUT_LOAD = frozenset(FEATURES) - {"load"}

Json = dict[str, object]


class Written(NamedTuple):
    path: Path
    count: int  # type: ignore[assignment]
    noun: str
    # The rules of the game of which some case is in neither this file nor the one before it.
    uncovered: Sequence[str] = ()


def paths(folder: Path, ruleset: Ruleset) -> list[Path]:
    stem = "".join(char if char.isalnum() or char in "-_" else "_" for char in ruleset.name)
    return [folder / f"{stem}{part}.jsonl" for part in ("", "-moves", "-perft")]


def export(folder: Path, ruleset: Ruleset) -> Iterator[Written]:
    of_games, of_moves, of_counts = paths(folder, ruleset)
    games, tests = whole_games(ruleset), one_move_tests(ruleset)
    count = _write(of_games, starmap(_record, named("game", games)))
    yield Written(of_games, count, "game", _uncovered(ruleset, games))
    count = _write(of_moves, starmap(_record, named("move", tests)))
    yield Written(of_moves, count, "one-move test", _uncovered(ruleset, [*games, *tests]))
    yield Written(of_counts, _write(of_counts, _perft_records(games)), "position")


def whole_games(ruleset: Ruleset) -> list[Script]:
    suite = Suite(_WITHOUT_LOAD)
    scripts = [script for stage in suite.whole_games(ruleset, is_first=True) for script in stage.scripts]
    return [*scripts, *suite.generated(ruleset, range(DEFAULT_GAMES))]


def one_move_tests(ruleset: Ruleset) -> list[Script]:
    built = [
        script
        for stage in Suite(FEATURES).built_positions(ruleset, is_first=True)
        for script in stage.scripts
    ]
    built += islice(sampled_quilts(Builder(ruleset, ruleset, Random(0))), SAMPLED_QUILTS)
    return [_first_turn(script) for script in built if script.needs == {"load"}]


def _first_turn(script: Script) -> Script:
    ends = (m.index for m in moments_of(script) if m.request == "play" and not m.after.leather_due)
    return script_of(script.start, script.requests[1 : next(ends, len(script.requests)) + 1])


def _uncovered(ruleset: Ruleset, scripts: Iterable[Script]) -> list[str]:
    coverage = Coverage(map(rightly_answered, chains(scripts)), [ruleset], _WITHOUT_LOAD)
    return [rule for rule in rules() if section_of(rule) != "protocol" and any(coverage.lacking(rule))]


def _write(path: Path, records: Iterable[Json]) -> int:
    lines = [json.dumps(record, separators=(",", ":")) + "\n" for record in records]
    with atomic_writer(path) as stream:
        stream.writelines(lines)
    return len(lines)


def _name(ruleset: Ruleset, noun: str, content: object) -> str:
    """It depends only on what is asked, so a test keeps its name whatever is added round it."""
    return f"{ruleset.name}-{noun}-{sha256(json.dumps(content).encode()).hexdigest()[:10]}"


def named(noun: str, scripts: Iterable[Script]) -> Iterator[tuple[Script, str]]:
    """Each with its name, without those that repeat another."""
    names = set[str]()
    for chain in chains(scripts):
        name = _name(chain[0].start.ruleset, noun, list(map(_asked, chain)))
        if name not in names:
            names.add(name)
            yield from ((script, f"{name}-{n}" if n else name) for n, script in enumerate(chain))


def _asked(script: Script) -> list[object]:
    position = script.start.position
    opening = position_key(position.state) if position else script.start.circle
    return [opening, *(str(move or kind) for kind, move, _ in script.requests)]


def _record(script: Script, name: str) -> Json:
    """It has the moves that stand at the end. Those cannot hold a `deal` or an `undo`, so `requests` does."""
    moments = list(moments_of(script))
    positions, refusals = [_claims(moments[0].after)], [list[Json]()]
    for moment in moments:
        if moment.request == "play":
            positions.append({"move": str(moment.move), **_claims(moment.after)})
            refusals.append([])
        elif moment.request == "undo":
            del positions[-1], refusals[-1]
        elif moment.move:
            refusals[-1].append(_refusal(moment))
    setup, *moves = (p | {"illegal": r} if r else p for p, r in zip(positions, refusals, strict=True))
    record = {"format": 1, "name": name, "rules": _rules_shown(moments)}
    record |= with_result(replace(script.record, circle=moments[0].after.circle)) | {
        "setup": setup,
        "moves": moves,
    }
    if position := script.start.position:
        del setup["state"]
        record["start"] = start = state_to_json(position.state)
        players = start["players"]
        assert isinstance(players, list)
        for player, pieces in zip(players, position.pieces, strict=True):
            player["pieces"] = [{"move": str(move)} for move in pieces]
    if script.follows:
        record["follows"] = True
    if script.needs - {"load"}:
        record["requests"] = list(map(_request, moments))
    return record


def _rules_shown(moments: Sequence[Moment]) -> list[str]:
    shown: set[str | None] = set()
    for moment in moments:
        if moment.move and moment.request == "play":
            shown.update(
                rule
                for event in step(moment.before, moment.move).events
                for rule in (event.rule, *event.also)
            )
        elif moment.move:
            shown.add(broken_rule(moment.before, moment.move))
    is_from_setup = not moments[0].start.position
    return [rule for rule in rules() if rule in shown or (is_from_setup and section_of(rule) == "setup")]


def _state(state: State) -> Json:
    return {"turn": state.turn, "leather_due": True} if state.leather_due else state_to_json(state)


def _claims(state: State) -> Json:
    return {"state": _state(state), "legal_moves": len(legal_moves(state))}


def _refusal(moment: Moment) -> Json:
    return {"move": str(moment.move), "rule": moment.move and broken_rule(moment.before, moment.move)}


def _request(moment: Moment) -> Json:
    """After a deal the circle is the engine's own, so nothing is said that depends on it."""
    is_dealt = moment.start.is_dealt
    if moment.request == "probe":
        return {"cmd": "play", **_refusal(moment)}
    if moment.request == "moves":
        return (
            {"cmd": "moves"} if is_dealt else {"cmd": "moves", "legal_moves": len(legal_moves(moment.after))}
        )
    known = {key: value for key, value in _state(moment.after).items() if key != "circle" or not is_dealt}
    return {"cmd": moment.request, **({"move": str(moment.move)} if moment.move else {}), "state": known}


def _counts(state: State) -> dict[str, int]:
    counts = {}
    for depth in range(1, PERFT_DEPTH + 1):
        counts[str(depth)] = count = perft(state, depth)
        if not 0 < count < PERFT_FRONTIER:
            break
    return counts


def _perft_records(scripts: Iterable[Script]) -> Iterator[Json]:
    games = dict.fromkeys(script.record for script in scripts if not script.start.is_dealt)
    for number, game in enumerate(sorted(games, key=lambda game: -len(game.moves))[:PERFT_POSITIONS]):
        part = first_moves(game, len(game.moves) * number // PERFT_POSITIONS)
        name = _name(game.ruleset, "perft", part.to_json())
        yield {"format": 1, "name": name} | part.to_json() | {"perft": _counts(part.states()[-1])}
