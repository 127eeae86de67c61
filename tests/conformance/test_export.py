"""Those who replay the exported suite catch what `check` catches."""

import json
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.report.export import named, one_move_tests, whole_games
from patchwork_ref.conformance.verify import Compared, verify
from patchwork_ref.formats.records import entry_from_json
from tools.faults.planting import PLANTERS, Engine

COURSE = Path(__file__).with_name("ruleset-course.json")
SAMPLE = 40


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Another process writes them, so whatever depends on a hash or an address differs from what is made here."""
    folder = tmp_path_factory.mktemp("suite")
    subprocess.run(
        [sys.executable, "-m", "patchwork_ref", "export", folder, "--ruleset", "original"], check=True
    )
    return {
        path.stem: list(map(json.loads, path.read_text().splitlines())) for path in folder.glob("original*")
    }


@pytest.fixture(scope="module")
def games(files):
    return files["original"]


def requests(game):
    """As the manual tells a reader to replay it."""
    if "requests" in game:
        yield from game["requests"]
        return
    for number, position in enumerate([game["setup"], *game["moves"]]):
        yield {"cmd": "play" if number else "start", "move": position.get("move"), "state": position["state"]}
        yield from ({"cmd": "play", **refusal} for refusal in position.get("illegal", ()))


def passes(engine, games):
    for game in games:
        for request in requests(game):
            circle = {"circle": game["circle"]} if request["cmd"] == "start" else {}
            reply = engine({**request, **circle, "ruleset": game["ruleset"]})
            is_right = (
                ("rule" in request) == ("illegal" in reply)
                and request.get("state", {}).items() <= reply.get("state", {}).items()
                and ("legal_moves" not in request or request["legal_moves"] == len(reply["moves"]))
            )
            if not is_right:
                return False
    return True


def passes_one_move_tests(engine, tests):
    """All that it takes to run them."""
    for test in tests:
        engine({"cmd": "load", "ruleset": test["ruleset"], "state": deepcopy(test["start"])})
        for step in [test["setup"], *test["moves"]]:
            if "move" in step:
                reply = engine({"cmd": "play", "move": step["move"]})
                if not step["state"].items() <= reply.get("state", {}).items():
                    return False
            for refusal in step.get("illegal", ()):
                if "illegal" not in engine({"cmd": "play", "move": refusal["move"]}):
                    return False
    return True


def test_names_are_unique_and_the_same_in_another_export(files):
    names = [record["name"] for records in files.values() for record in records]
    assert len(names) == len(set(names))
    for stem, noun, make in (("original", "game", whole_games), ("original-moves", "move", one_move_tests)):
        again = [name for _, name in named(noun, make(load_ruleset()))]
        assert [record["name"] for record in files[stem]] == again


def test_it_has_every_move_refusal_and_undo_in_order(games):
    for (script, _), game in zip(named("game", whole_games(load_ruleset())), games, strict=True):
        sent = [(str(move or kind), kind == "probe") for kind, move, _ in script.requests if kind != "moves"]
        exported = [(r.get("move") or r["cmd"], "rule" in r) for r in requests(game) if r["cmd"] != "moves"]
        assert (exported, game.get("follows", False)) == (sent, script.follows)


def test_a_right_engine_passes_it(files):
    assert passes(Engine(), files["original"])
    assert passes_one_move_tests(Engine(), files["original-moves"])


@pytest.mark.parametrize(
    ("sort", "goal"),
    [
        ("leather beyond an edge: refused", (4, -1)),
        ("three requests with an undo", ("play", "probe", "undo")),
    ],
)
def test_one_wrong_goal_fails_the_games(games, sort, goal):
    assert not passes(PLANTERS[sort](goal)(), games)


@pytest.mark.parametrize(
    ("sort", "goal"),
    [
        ("a square one short, at each of its cells", (4, (2, 6))),
        ("a cell of a placement as the only overlap: refused", (3, ((4, 2), (4, 3), (4, 4)), (4, 3))),
    ],
)
def test_one_wrong_goal_fails_the_one_move_tests(files, sort, goal):
    assert not passes_one_move_tests(PLANTERS[sort](goal)(), files["original-moves"])


@pytest.mark.parametrize("stem", ["original", "original-moves", "original-perft"])
def test_verify_accepts_a_sample(files, stem):
    records, compared = files[stem], Compared()
    for record in records[:: len(records) // SAMPLE]:
        assert verify(entry_from_json(record), compared) is None
    assert compared != Compared()


def test_the_command_says_which_rules_the_games_of_a_ruleset_file_leave_out(cli):
    games, gaps, moves, perft = cli("export", "out", "--ruleset", COURSE).stdout.splitlines()
    assert (games.endswith(" games"), moves.endswith(" one-move tests"), perft.endswith(" positions")) == (
        True,
    ) * 3
    assert "not covered" in gaps
    uncovered = gaps.rpartition(": ")[2].split(", ")
    # Whole games cannot reach every placement without a stored suite. The one-move tests leave nothing out.
    assert "place.anywhere" in uncovered
    assert "buy.pay" not in uncovered
