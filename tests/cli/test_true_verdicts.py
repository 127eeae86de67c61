"""No false pass and no false blame, at the level of the command."""

import json
import subprocess
import sys

import pytest

from tests.helpers import ROOT, SIMPLE, fault
from tools.faults.engines import PROFILES, REQUIRED_FIELDS, edited

LAST_OF_THREE = ("self.circle[:3]", "self.circle[: 2 if len(self.circle) == 3 else 3]")
SERVE = "print(json.dumps(self(json.loads(line))), flush=True)"


def counting(command, number, action):
    count = f"self.n = getattr(self, 'n', 0) + ({command!r} in line)"
    return SERVE, "\n            ".join(
        [count, f"if self.n == {number} and {command!r} in line: {action}", SERVE]
    )


@pytest.fixture
def check(cli, tmp_path):
    def run(edits, *flags, ruleset="original"):
        (tmp_path / "engine.py").write_text(edited([*edits, *PROFILES["everything"]]), "utf-8")
        chosen = ["--ruleset", ruleset] if ruleset else []
        done = cli(
            "check", *chosen, "--games", 0, "--json", "report.json", *flags, "--", sys.executable, "engine.py"
        )
        done.broken = [failure["rule"] for failure in done.report["failures"]]
        return done

    return run


def test_a_selected_rule_that_is_broken_fails(check):
    done = check(fault("ends at the start row + 7").edits, "--rule", "tile.complete")
    assert (done.returncode, done.broken) == (1, ["tile.complete"])


def test_the_last_of_the_final_three_patches_is_bought(check):
    assert check(LAST_OF_THREE).broken == ["buy.last-patches"]


def test_a_known_failure_and_many_games_hide_nothing(check, tmp_path):
    (tmp_path / "known.txt").write_text("advance.buttons\npatch.time patch 07")
    edits = (*fault("pays six buttons at most").edits, "[26, 32, 38,", "[26, 32, 39,", "7 3 3 1", "7 3 2 1")
    done = check(edits, "--known-failures", "known.txt", "--games", 11, ruleset=None)
    assert (done.broken, done.report["fixed"]) == (["leather.spaces"], [])


def test_a_run_that_stops_early_passes_nothing_of_a_ruleset_that_it_never_reached(check):
    done = check(fault("An advance always pays one").edits, "--fail-fast", ruleset=None)
    assert done.report["stopped"]
    assert done.report["passed"] == []


def test_one_crash_is_never_swallowed(check):
    done = check(counting("start", 30, "raise SystemExit(3)"), "--fail-fast")
    assert (done.returncode, done.broken) == (1, ["protocol.stays-up"])


def test_nothing_checked_is_no_pass(check, tmp_path):
    done = check([*REQUIRED_FIELDS, "FEATURES, ", "[], "], "--rule", "score", "--html", "r.html")
    assert "NOTHING CHECKED" in done.stdout
    assert (done.returncode, done.report["verdict"]) == (1, "fail")
    assert "PASS" not in (tmp_path / "r.html").read_text("utf-8")


def test_an_old_report_does_not_outlive_a_run_that_could_not_start(cli, tmp_path):
    (tmp_path / "report.json").write_text('{"verdict": "pass"}')
    done = cli("check", "--json", "report.json", "--", "no-such-engine")
    assert (done.returncode, done.report["verdict"]) == (2, "fail")
    assert "no-such-engine" in done.report["stopped"]


def test_a_late_reply_is_not_blamed_on_flushing(check):
    done = check(counting("start", 60, "__import__('time').sleep(2.2)"), "--timeout", 2, "--fail-fast")
    assert done.broken == ["protocol.answers"]


def test_noise_does_not_hide_a_fault_that_repeats(check):
    # Each process gets a seed of its own, and the same one in every run of the test.
    seeding = (
        "Engine().serve()",
        "open('n', 'ab', 0).write(b'.'); random.seed(open('n').read()); Engine().serve()",
    )
    done = check((*seeding, *fault("One reply in 500").edits, *fault("A tie goes to player 0").edits))
    assert sorted(done.broken) == ["protocol.repeatable", "score.tie"]


def test_an_undeclared_ruleset_is_said_first(check):
    done = check(
        ("LEATHER[ruleset]", "LEATHER['original']", "list(LEATHER)}", "['original']}"), ruleset="revised"
    )
    assert "did not declare the ruleset revised" in done.stdout.split("FAIL ")[0]


def test_a_banner_is_shown_with_the_flag_that_stops_it(cli):
    done = cli(
        "check", "--timeout", 2, "--", sys.executable, "-c", "print('\\n> game@1.0 start\\n> node x.js\\n')"
    )
    assert "> game@1.0 start" in done.stderr
    assert "--silent" in done.stderr


def test_verify_reads_or_refuses_every_claim(cli):
    done = cli("verify", ROOT / "tests/formats/unread-claims.jsonl", "--json", "report.json")
    assert done.returncode
    assert len(done.report["failures"]) + len(done.report["errors"]) == 4


def test_verify_says_what_it_read_in_a_folder(cli, tmp_path):
    (tmp_path / "games" / "more").mkdir(parents=True)
    record = json.dumps(json.loads((ROOT / "spec/games/tile-by-leather.json").read_text()))
    for name in ("B.JSON", "c.ndjson", "more/d.json", "notes.txt"):
        (tmp_path / "games" / name).write_text(record)
    done = cli("verify", "games", "--json", "report.json")
    assert done.report["games"] == 3
    assert "notes.txt" in done.stdout


@pytest.mark.parametrize(
    "words",
    [
        ["verify", ROOT / "spec/games/tile-by-leather.json", "--ruleset", "r.json", "--json", "r.json"],
        ["show", ROOT / "spec/games/tile-by-leather.json", "--ruleset", "r.json", "--svg", "./r.json"],
        ["check", "--json", "a", "--html", "a", "--", *SIMPLE],
        ["check", "--json", "x" * 300, "--", *SIMPLE],
        ["check", "--ruleset", " ", "--", *SIMPLE],
    ],
)
def test_nothing_is_overwritten_and_no_work_is_lost(cli, tmp_path, words):
    (tmp_path / "r.json").write_text("{}")
    done = cli(*words)
    assert (done.returncode, done.stdout, (tmp_path / "r.json").read_text()) == (2, "", "{}")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_a_closed_pipe_changes_neither_the_status_nor_the_report(tmp_path):
    command = [
        sys.executable,
        "-m",
        "patchwork_ref",
        "check",
        "--case",
        "0",
        "--json",
        "r.json",
        "--",
        *SIMPLE,
    ]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as runner:
        runner.stdout.close()
    assert (runner.returncode, json.loads((tmp_path / "r.json").read_text())["verdict"]) == (0, "pass")


def test_the_list_of_theorems_is_written_and_claims_no_proof(cli):
    done = cli("prove", "--list", "--json", "report.json")
    assert {theorem["status"] for theorem in done.report["theorems"]} == {"unknown"}


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_gets_a_message():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "patchwork_ref", "explain", "tile.award"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "space" in done.stderr
