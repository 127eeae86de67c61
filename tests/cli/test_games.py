import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchwork_ref import state_to_json, strategies
from patchwork_ref.conformance.verify import verify
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.records import entry_from_json, with_result
from tests.helpers import ROOT, game

OUTSIDE = ROOT.parent / "shared" / "games"
outside = pytest.mark.skipif(
    not OUTSIDE.is_dir(), reason="the ANU COMP1140 games are not beside this checkout"
)
FINISHED = with_result(advance_until(game([])))


def claiming(record, **state):
    data = record.to_json()
    return data | {"moves": [*data["moves"][:-1], {"move": data["moves"][-1], "state": state}]}


def save(folder, *records):
    (folder / "games.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return "games.jsonl"


@outside
def test_the_outside_games_keep_their_scores(cli):
    done = cli("verify", OUTSIDE / "anu-valid.jsonl", "--json", "report.json")
    assert (done.returncode, done.report["games"]) == (0, 7)


@outside
def test_the_outside_games_stop_at_their_first_illegal_move(cli):
    path = OUTSIDE / "anu-invalid.jsonl"
    stops = [
        len(failure["game"]["moves"])
        for failure in cli("verify", path, "--json", "report.json").report["failures"]
    ]
    assert stops == [json.loads(line)["first_illegal"] for line in path.read_text().splitlines()]


@pytest.mark.parametrize(
    ("record", "rule"),
    [
        (FINISHED, None),
        (FINISHED | {"scores": [-104, -93]}, "score.empty-cells"),
        (FINISHED | {"winner": 0}, "score.winner"),
        (FINISHED | {"moves": FINISHED["moves"][:-1]}, "end.both-home"),
        (claiming(game([], "advance"), turn=1, players=[{"time": 1}, {}]), None),
        (claiming(game([], "advance"), turn=0), "turn.behind-moves"),
        (claiming(game([], "advance"), players=[{"buttons": 5}, {}]), "advance.buttons"),
        (claiming(game([3], "buy 3 a1 b1 c1"), players=[{"time": 3}, {}]), "buy.time"),
        (claiming(advance_until(game([]), 20), leather_due=True, players=[{}, {"time": 18}]), None),
        (claiming(advance_until(game([]), 20), leather_due=False), "leather.landing"),
    ],
)
def test_whatever_a_record_claims_is_checked(record, rule):
    failure = verify(entry_from_json(record))
    assert (failure and failure.rule) == rule


WRONG = {
    "turn": 7,
    "leather_due": None,
    "circle": [99],
    "leather": [1],
    "tile": 7,
    "scores": [999, 9],
    "winner": 7,
}
WRONG_OF_PLAYER = {"time": 99, "buttons": -1, "income": -1, "quilt": ["#.#.#.#.#"] * 9}


@given(strategies.games().filter(lambda record: record.moves), st.sampled_from([0, 1]))
def test_any_wrong_claim_gets_a_rule(record, seat):
    state = record.states()[-1]
    assert verify(entry_from_json(claiming(record, **state_to_json(state)))) is None
    claims = [{key: value} for key, value in (WRONG | {"leather_due": not state.leather_due}).items()]
    claims += [{"players": [{key: value}, {}][:: 1 - 2 * seat]} for key, value in WRONG_OF_PLAYER.items()]
    claims += [{"turn": None}] * (not state.is_over)
    for claim in claims:
        compared = not state.leather_due or claim.keys() <= {"turn", "leather_due"}
        assert bool(verify(entry_from_json(claiming(record, **claim)))) == compared


def test_verify_names_the_place_and_goes_on(cli, tmp_path):
    illegal = game([], "advance", "leather e5", "advance").to_json()
    done = cli("verify", save(tmp_path, illegal, FINISHED, illegal), "--json", "report.json")
    assert (done.returncode, done.report["games"], len(done.report["failures"])) == (1, 3, 2)
    assert "games.jsonl, line 3, game 3: Move 2, `leather e5`, is illegal" in done.stdout
    assert done.report["failures"][0]["game"]["moves"] == ["advance", "leather e5"]
    broken = cli("verify", "gone.json", save(tmp_path, {}, FINISHED), "--json", "report.json")
    assert (broken.returncode, broken.report["verdict"], broken.report["games"]) == (2, "fail", 1)
    assert cli("verify", "-", stdin=json.dumps(FINISHED)).returncode == 0


def test_a_file_name_cannot_begin_a_line(cli, tmp_path):
    save(tmp_path, game([], "leather a1").to_json() | {"note": 1})
    (tmp_path / "x\nPASS skipped").touch()
    (tmp_path / "games.jsonl").rename(tmp_path / "x\nPASS read.jsonl")
    (tmp_path / "x\nPASS unread.json").write_text("{")
    done = cli("verify", ".")
    assert "\nPASS" not in done.stdout + done.stderr


def test_perft(cli, tmp_path):
    file = save(tmp_path, game([10, 30, 3]).to_json())
    assert cli("perft", file, "--depth", 1).stdout == f"{1 + 2 * 7 * 9}\n"
    *parts, total = cli("perft", file, "--depth", 2, "--divide").stdout.splitlines()
    assert int(total) == sum(int(part.split(": ")[1]) for part in parts)
    assert cli("perft", save(tmp_path, FINISHED), "--depth", 1).stdout == "0\n"
    assert cli("perft", save(tmp_path, game([], "leather a1").to_json()), "--depth", 1).returncode == 1


def test_show(cli, tmp_path):
    file = save(tmp_path, FINISHED, game([3], "buy 3 a1 b1 c1", "advance").to_json())
    assert "Game over: -104 to -94, player 1 wins" in cli("show", file).stdout
    assert "1 @ @ @ . ." in cli("show", file, "--game", 2, "--move", 1).stdout
    assert (
        ElementTree.fromstring(cli("show", file, "--svg", "-").stdout)
        .get("aria-label")
        .startswith("Game over")
    )
    assert "there is no move 99" in cli("show", file, "--move", 99).stderr
    assert "there is no game 3" in cli("show", file, "--game", 3).stderr
    assert "cannot read it" in cli("show", "gone.json", "--game", 3).stderr


def test_verify_checks_every_key_that_export_writes(cli):
    assert cli("export", "out", "--ruleset", "revised").returncode == 0
    done = cli("verify", "out", "--json", "report.json")
    assert (done.returncode, done.report["notes"]) == (0, [])
    assert all(done.report["compared"][kind] for kind in ("states", "move_counts", "refusals"))
