"""`patchwork_ref.check`, and the dumps that it writes."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import patchwork_ref
from tests.conformance.short_runs import first_games_only
from tests.conformance.test_as_it_is import OWN_IDS
from tests.helpers import SIMPLE, fault
from tools.faults.engines import PROFILES, edited

KEEPS_THE_PURSE = (
    'self.game = self.rules(request["circle"], request["ruleset"])',
    'self.game, old = self.rules(request["circle"], request["ruleset"]), getattr(self, "game", None)\n'
    "            self.game.players[0].buttons += bool(old and old.players[0].income)",
)


@pytest.fixture
def checked(tmp_path):
    def run(*edits, profile="everything", **options):
        (tmp_path / "engine.py").write_text(edited([*edits, *PROFILES[profile]]), "utf-8")
        with first_games_only():
            return patchwork_ref.check([sys.executable, tmp_path / "engine.py"], **options)

    return run


def replies_to(dump, command):
    with open(dump) as requests:
        done = subprocess.run(command, stdin=requests, capture_output=True, text=True, timeout=60)
    expected = Path(dump.replace(".requests.", ".expected.")).read_text().splitlines()
    return list(zip(map(json.loads, done.stdout.splitlines()), map(json.loads, expected), strict=True))


def test_the_report_has_the_keys_of_the_json_report(checked):
    report = checked(*fault("An advance always pays one").edits, rule="advance", seed=3)
    assert (report.verdict, report["seed"], report.failures[0].rule) == ("fail", 3, "advance.buttons")
    assert json.loads(json.dumps(report.to_json()))["failures"][0]["command"] == report.failures[0].command
    assert set(report.partly_checked) <= set(report.unchecked)


def test_an_engine_that_does_not_start_gets_a_report():
    report = patchwork_ref.check(["no-such-engine"])
    assert (report.verdict, "no-such-engine" in report.stopped) == ("fail", True)


def test_a_time_limit_ends_an_engine_that_hangs():
    report = patchwork_ref.check([sys.executable, "-c", "import time; time.sleep(60)"], time_limit=0.5)
    assert (report.verdict, report.stopped) == ("fail", "the time limit of 0.5 s was up")


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("python engine.py", {}, "a list of words"),
        (SIMPLE, {"sead": 1}, "no option 'sead'"),
        (SIMPLE, {"timeout": 0}, "timeout must be"),
        (SIMPLE, {"jobs": 0}, "jobs must be"),
        (SIMPLE, {"rule": "incme"}, "no rule matches"),
    ],
)
def test_a_bad_option_is_an_error(command, options, cause):
    with pytest.raises(patchwork_ref.InputError, match=cause):
        patchwork_ref.check(command, **options)


def test_a_dump_shows_the_failure_in_the_engines_own_ids_and_fields(checked, tmp_path):
    (tmp_path / "dumps").mkdir()
    for name in ("buy.pay.requests.jsonl", "mine.jsonl"):
        (tmp_path / "dumps" / name).touch()
    edits = *OWN_IDS, "me.income += income", "me.income += income + (patch == 126)", '"tile": self.tile,', ""
    (failure,) = checked(*edits, dump=tmp_path / "dumps").failures
    assert {
        path.name.removeprefix("patch.income").removeprefix("-patch-7.")
        for path in (tmp_path / "dumps").iterdir()
    } == {
        "requests.jsonl",
        "expected.jsonl",
        "mine.jsonl",
    }
    (_, greeting), *right, (said, expected) = replies_to(
        failure.dump, [sys.executable, tmp_path / "engine.py"]
    )
    assert (greeting, said != expected) == ({}, True)
    assert [said for said, _ in right] == [expected for _, expected in right]
    assert (failure.own.subject, failure.own.moves[-1][:7], "(your 126)" in failure.message) == (
        "patch 126",
        "buy 126",
        True,
    )


def test_a_failure_that_needs_an_earlier_game_has_it_in_its_dump_and_its_command(checked, cli, tmp_path):
    (failure,) = checked(*KEEPS_THE_PURSE, dump=tmp_path).failures
    said, expected = replies_to(failure.dump, [sys.executable, tmp_path / "engine.py"])[-1]
    assert (failure.rule, said != expected) == ("setup.fresh-start", True)
    assert cli(*shlex.split(failure.command)[1:]).returncode == 1


def test_no_name_can_begin_a_line(cli, tmp_path):
    (tmp_path / "engine.py").write_text(
        edited(['"simple engine"', repr("x\nPASS y"), "= 0, 5, 0", "= 0, 6, 0"])
    )
    done = cli("check", "--fail-fast", "--", sys.executable, "engine.py")
    assert (done.returncode, [line for line in done.stdout.splitlines() if line.startswith("PASS")]) == (
        1,
        [],
    )
