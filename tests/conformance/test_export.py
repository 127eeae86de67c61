"""Those who replay the exported suite catch what `check` catches."""

import json

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.report.export import export
from patchwork_ref.conformance.suite.stored import every_script
from tools.faults.planting import PLANTERS, Engine


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    path, _ = next(export(tmp_path_factory.mktemp("suite"), [load_ruleset()]))
    return list(map(json.loads, path.read_text().splitlines()))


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


def test_it_has_every_move_refusal_and_undo_in_order(games):
    for script, game in zip(every_script(load_ruleset()), games, strict=True):
        sent = [
            (str(ask.move or ask.kind), ask.kind == "probe") for ask in script.asks if ask.kind != "moves"
        ]
        exported = [(r.get("move") or r["cmd"], "rule" in r) for r in requests(game) if r["cmd"] != "moves"]
        assert (exported, game.get("follows", False)) == (sent, script.follows)


def test_a_right_engine_passes_it(games):
    assert passes(Engine(), games)


@pytest.mark.parametrize(
    ("kind", "entry"),
    [
        ("leather beyond an edge: refused", (4, -1)),
        ("three requests with an undo", ("play", "probe", "undo")),
    ],
)
def test_one_wrong_entry_fails_it(games, kind, entry):
    assert not passes(PLANTERS[kind](entry)(), games)
