import json

import pytest

from patchwork_ref import InputError, legal_moves, load_ruleset, new_game, parse_move, play
from patchwork_ref.formats.files import atomic_writer
from patchwork_ref.formats.rulesets import ruleset_from_json, ruleset_to_json

PATCH = {"id": 1, "cost": 1, "time": 6, "income": 0, "shape": ["#"]}


@pytest.fixture
def load(tmp_path):
    def load(content, encoding="utf-8"):
        path = tmp_path / "mine.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding)
        return load_ruleset(path)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_what_is_left_out_is_as_in_the_original(load, encoding):
    ruleset = load({"Leather": [9, 3]}, encoding)
    assert (ruleset.name, ruleset.leather, ruleset.patches) == ("mine", (3, 9), load_ruleset().patches)
    assert ruleset_from_json(ruleset_to_json(ruleset)) == ruleset


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "one JSON object"),
        ('{"leather": [1,', "line 1: the JSON is cut off"),
        ({"payday": [5]}, "unknown field `payday`"),
        ({"leather": [5, 5]}, "`leather` has 5 twice"),
        ({"last_space": 40}, "`paydays` has space 41, past the last space"),
        ({"last_space": 10**6}, "<= 200 - at `$.last_space`"),
        ({"patches": [PATCH, PATCH]}, "`patches` has 1 twice"),
        ({"patches": [PATCH | {"time": 0}]}, "$.patches[0].time"),
        ({"patches": [PATCH | {"shape": ["."]}]}, "has no '#'"),
        ({"patches": [PATCH | {"shape": ["#\n"]}]}, "the shape of patch 1 holds a line end"),
        ({"name": "original", "leather": []}, "belongs to a built-in ruleset"),
        ({"format": 2}, "format 2"),
    ],
)
def test_bad_ruleset_file(load, content, cause):
    with pytest.raises(InputError) as error:
        load(content)
    assert "mine.json: " in str(error.value)
    assert cause in str(error.value)


def test_two_leathers_in_one_move_are_sewn_in_turn(load):
    state = play(new_game([1], ruleset=load({"leather": [2, 4], "patches": [PATCH]})), parse_move("buy 1 a1"))
    for cell, choices in (("a2", 80), ("a3", 79)):
        assert (state.turn, len(legal_moves(state))) == (0, choices)
        state = play(state, parse_move(f"leather {cell}"))
    assert (state.turn, list(map(str, legal_moves(state)))) == (1, ["advance"])


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "report.json"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_writer(path) as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("report.json", "old")]
