"""Every command that takes a position takes it in every form."""

import json
from xml.etree import ElementTree

import pytest

from patchwork_ref import legal_moves, perft, position_key, state_to_json
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.records import first_moves, record_from
from tests.helpers import ROOT, game

GAME = game([3], "buy 3 a1 b1 c1", "advance", ruleset="revised")
STATE = GAME.states()[-1]
KEY = position_key(STATE)
DATA = state_to_json(STATE) | {"ruleset": "revised"}
REPORT = ROOT / "tests" / "released" / "report.json"

FILES = {
    "key": f"{KEY}\n",
    "key as people save it": f"\ufeff\r\n  {KEY.upper()} \r\n".encode("utf-16"),
    "key in quotes": json.dumps(KEY),
    "json": json.dumps(DATA, indent=2),
    "record": json.dumps(GAME.to_json()),
    "record with a start": json.dumps(record_from(GAME.states()[1], GAME.moves[1]).to_json()),
}


def save(folder, content):
    (folder / "position").write_bytes(content if isinstance(content, bytes) else content.encode())
    return "position"


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_moves_reads_every_form(cli, tmp_path, content):
    done = cli("moves", save(tmp_path, content))
    assert (done.returncode, done.stdout.splitlines()) == (0, list(map(str, legal_moves(STATE))))


def test_each_command_takes_a_key(cli):
    assert cli("perft", KEY, "--depth", 2).stdout == f"{perft(STATE, 2)}\n"
    assert cli("show", KEY).stdout.endswith(f"{KEY}\n")
    assert "patch 3 has been bought already" in cli("fill", "--from", KEY, 3).stderr
    assert "1 position" in cli("verify", KEY).stdout
    over = cli("moves", position_key(advance_until(GAME).states()[-1]))
    assert (over.returncode, over.stdout) == (0, "")


def test_exit_statuses(cli, tmp_path):
    not_playable = cli("moves", KEY.replace("turn.0", "turn.1"))
    assert (not_playable.returncode, not_playable.stdout) == (2, "")
    assert "the position key: the position is not playable: `turn` is 1" in not_playable.stderr
    assert cli("verify", save(tmp_path, json.dumps(DATA | {"turn": 1}))).returncode == 2
    ill_formed = save(tmp_path, json.dumps(DATA | {"tile": 0}))
    done = cli("verify", ill_formed, "--json", "report.json")
    assert (done.returncode, cli("moves", ill_formed).returncode) == (1, 0)
    assert "the law of the tile" in done.report["failures"][0]["message"]
    illegal = cli("moves", save(tmp_path, json.dumps(game([], "leather a1").to_json())))
    assert (illegal.returncode, illegal.stdout) == (2, "")


def test_show_takes_a_failure_and_its_case_code(cli):
    (failure,) = json.loads(REPORT.read_text())["failures"]
    words = failure["command"].split()
    from_report, from_code = cli("show", REPORT), cli("show", words[words.index("--case") + 1])
    assert from_report.stdout.startswith(failure["rule"])
    assert failure["game"]["moves"][-1] in from_code.stdout
    assert from_report.stdout.endswith(from_code.stdout)
    assert cli("show", "-", stdin=json.dumps(failure)).stdout == from_report.stdout
    assert "its check fails" in cli("show", "_2kVTwYwJzNhIQCBKui1BS+bf45").stderr


def test_show_draws_the_illegal_move_of_a_failure(cli, tmp_path):
    overlap = first_moves(record_from(STATE), 0, game([], "buy 2 a1 a2 b1").moves[0])
    assert (
        "from the position " + KEY
        in cli("verify", save(tmp_path, json.dumps(overlap.to_json())), "--json", "report.json").stdout
    )
    done = cli("show", "report.json")
    assert (done.returncode, "1 X X # ." in done.stdout) == (0, True)
    assert ElementTree.fromstring(cli("show", "report.json", "--svg", "-").stdout).get("aria-label")
