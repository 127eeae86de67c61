import json
from unittest.mock import Mock

import highspy
import pytest
from jsonschema import validate

from patchwork_ref import InputError, load_ruleset, scores
from patchwork_ref.conformance.verify import verify
from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.records import entry_from_json
from patchwork_ref.formats.rulesets import ruleset_from_json
from patchwork_ref.proofs import find as finding
from patchwork_ref.proofs.conditions import Condition, figures_of, parse_condition
from patchwork_ref.proofs.runner import THEOREMS, Result
from patchwork_ref.proofs.theorem import Verdict
from tests.helpers import game

RULES = load_ruleset()


def ask(*texts, rules=RULES, seconds=200):
    return finding.find(rules, [parse_condition(text, rules) for text in texts], seconds)


@pytest.fixture
def lemmas(monkeypatch):
    """The test of `prove` checks the real ones."""
    prove = Mock(return_value=[Result(THEOREMS["law.payday-segments"], Verdict("proved"))])
    monkeypatch.setattr(finding, "prove", prove)
    return prove


def test_a_possible_game_is_whole_and_legal(cli):
    done = cli("find", "empty = 0", "leather = 0", "score >= 60", "--json", "report.json")
    assert (done.returncode, done.report["status"]) == (0, "possible")
    validate(done.report, json.loads((SPEC / "schemas" / "found.json").read_text()))
    entry = entry_from_json(done.report["game"])
    assert verify(entry) is None
    states = entry.record.states()
    assert (scores(states[-1])[0] >= 60, states[-1].players[0].quilt.empty_cells) == (True, 0)
    assert not any(state.leather_due and state.turn == 0 for state in states)
    assert entry_from_json(json.loads(done.stdout.splitlines()[-1])).record == entry.record


def test_the_best_halloween_game_is_found():
    assert scores(ask("score >= 82", rules=load_ruleset("halloween")).game.states()[-1])[0] == 82


def test_the_last_patch_of_the_circle_can_be_owned():
    figures = figures_of(ask("owns 1", "leather = 5").game, 0)
    assert (figures["owns 1"], figures["leather"]) == (1, 5)


def test_impossible_names_the_conditions_that_conflict(lemmas):
    answer = ask("income = 31", "leather >= 1")
    assert (answer.status, answer.game) == ("impossible", None)
    assert answer.method.endswith("no game ends with income >= 31")


def test_impossible_under_a_ruleset_file_proves_its_lemmas(cli, tmp_path):
    patches = [{"id": 1, "cost": 1, "time": 1, "income": 0, "shape": ["##"]}]
    (tmp_path / "mine.json").write_text(
        json.dumps({"last_space": 9, "paydays": [9], "leather": [], "patches": patches})
    )
    done = cli("find", "buttons >= 15", "--ruleset", "mine.json", "--json", "report.json")
    assert (done.returncode, done.report["status"], done.report["game"]) == (0, "impossible", None)


@pytest.mark.parametrize(
    "texts", [("score>=1", "score<=0"), ("empty=3", "tile=1", "empty=4"), ("income<=2", "income=3")]
)
def test_conditions_that_contradict_each_other_need_no_lemma(texts, lemmas):
    answer = ask(*texts)
    assert (answer.status, lemmas.called) == ("impossible", False)
    assert answer.method.startswith("no number meets both")


def test_conditions_that_only_just_agree_are_possible():
    assert ask("income>=3", "income<=3", "income<=9", "empty>=10").status == "possible"


def test_a_failure_of_highs_is_not_taken_for_no_solution(monkeypatch):
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda self: highspy.HighsModelStatus.kSolveError)
    answer = ask("score >= 0")
    assert (answer.status, answer.method.endswith("HiGHS failed: Solve error")) == ("unknown", True)


def test_impossible_needs_its_lemmas(lemmas):
    lemmas.return_value = [Result(THEOREMS["law.payday-segments"], Verdict("unknown"))]
    assert ask("income >= 31").status == "unknown"


def test_a_game_of_the_search_is_not_believed(monkeypatch):
    monkeypatch.setattr(
        finding, "games", lambda *arguments: [game([], "advance"), game([], *["advance"] * 2)]
    )
    assert ask("buttons >= 1").status == "unknown"


def test_a_refusal_of_the_search_is_not_believed(monkeypatch, lemmas):
    monkeypatch.setattr(finding, "itineraries", lambda *arguments: iter([]))
    monkeypatch.setattr(finding, "conflict", lambda *arguments: [Condition("income", ">=", 31)])
    answer = ask("income >= 30")
    assert (answer.status, "leave nothing out" in answer.method) == ("unknown", True)


def test_unknown_at_the_time_limit(cli):
    done = cli("find", "score >= 85", "--timeout", 0.01, "--json", "report.json")
    assert (done.returncode, done.report["status"], done.report["game"]) == (1, "unknown", None)


QUICK_PATCHES = [{"id": n, "cost": 1, "time": 1, "income": 0, "shape": ["#"]} for n in range(1, 101)]


@pytest.mark.parametrize(
    ("figures", "reason"),
    [
        ({"paydays": []}, "payday on the last space"),
        ({"paydays": [48, 53]}, "both paydays 48 and 53"),
        ({"paydays": [*range(1, 54)], "patches": QUICK_PATCHES}, "too large"),
    ],
)
def test_a_ruleset_that_the_search_cannot_take_is_unknown(figures, reason):
    answer = ask("score >= 0", rules=ruleset_from_json({"name": "odd", **figures}))
    assert (answer.status, reason in answer.method) == ("unknown", True)


def test_a_full_quilt_without_the_tile_is_not_called_impossible():
    assert ask("empty = 0", "tile = 0").status == "unknown"


@pytest.mark.parametrize("text", ["score<=-5", " Score <= −5 ", "score <=-05"])
def test_conditions_as_people_type_them(text):
    assert parse_condition(text, RULES) == Condition("score", "<=", -5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("score", "in quotes"),
        ("points = 3", "one of score"),
        ("score > 3", "=, <= or >="),
        ("score = 3.5", "whole number"),
        ("score = " + "9" * 5000, "whole number"),
        ("owns 34", "no patch '34'"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_condition_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_condition(text, RULES)


def test_a_refusal_replaces_an_old_report(cli):
    done = cli("find", "luck = 1", "--json", "report.json")
    assert (done.returncode, done.report["status"]) == (2, "unknown")
    assert "luck" in done.report["stopped"]
