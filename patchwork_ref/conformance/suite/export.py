"""The suite as plain game records, for those who want no Python in their CI."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from patchwork_ref.conformance.suite.cases import Case
from patchwork_ref.conformance.suite.shipped import whole_suite
from patchwork_ref.formats.files import atomic_writer
from patchwork_ref.formats.records import first_moves, with_result
from patchwork_ref.formats.states import state_to_json
from patchwork_ref.game.counting import perft
from patchwork_ref.game.rules import legal_moves
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State

PERFT_POSITIONS = 40
# The next depth is counted while this one stays below so many sequences.
PERFT_FRONTIER = 3000
PERFT_DEPTH = 6


def _position(case: Case, index: int, state: State) -> dict[str, object]:
    due = {"turn": state.turn, "leather_due": True}
    refusals = [{"move": str(probe.move), "rule": probe.rule} for probe in case.probes.get(index, ())]
    return {
        "state": due if state.leather_due else state_to_json(state),
        "legal_moves": len(legal_moves(state)),
        **({"illegal": refusals} if refusals else {}),
    }


def _game(case: Case) -> dict[str, object]:
    setup, *positions = (_position(case, *item) for item in enumerate(case.record.states()))
    moves = [
        {"move": str(move), **position} for move, position in zip(case.record.moves, positions, strict=True)
    ]
    return with_result(case.record) | {"setup": setup, "moves": moves}


def _counts(state: State) -> dict[str, int]:
    counts = {}
    for depth in range(1, PERFT_DEPTH + 1):
        counts[str(depth)] = count = perft(state, depth)
        if not 0 < count < PERFT_FRONTIER:
            break
    return counts


def _perft_records(cases: list[Case]) -> Iterator[dict[str, object]]:
    longest = sorted(cases, key=lambda case: -len(case.record.moves))[:PERFT_POSITIONS]
    for number, case in enumerate(longest):
        index = len(case.record.moves) * number // PERFT_POSITIONS
        yield first_moves(case.record, index).to_json() | {"perft": _counts(case.record.states()[index])}


def paths(folder: Path, ruleset: Ruleset) -> tuple[Path, Path]:
    stem = "".join(char if char.isalnum() or char in "-_" else "_" for char in ruleset.name)
    return folder / f"{stem}.jsonl", folder / f"{stem}-perft.jsonl"


def export(folder: Path, rulesets: Iterable[Ruleset]) -> Iterator[tuple[Path, int]]:
    """Writes two files for each ruleset, and yields each with its number of records."""
    for ruleset in rulesets:
        cases = whole_suite(ruleset)
        for path, records in zip(
            paths(folder, ruleset), (map(_game, cases), _perft_records(cases)), strict=True
        ):
            count = 0
            with atomic_writer(path) as stream:
                for record in records:
                    stream.write(json.dumps(record, separators=(",", ":")) + "\n")
                    count += 1
            yield path, count
