import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.helpers import ROOT
from tools.faults.unruly import MODES

UNRULY = [sys.executable, str(ROOT / "tools" / "faults" / "unruly.py")]


def survivors(folder):
    def runs(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    pids = list(map(int, (folder / "pids").read_text().split()))
    assert pids
    for _ in range(50):
        if not any(map(runs, pids)):
            break
        time.sleep(0.1)
    return list(filter(runs, pids))


@pytest.mark.rules(
    "protocol.answers",
    "protocol.flush",
    "protocol.stays-up",
    "protocol.one-line",
    "protocol.reply-fields",
    "protocol.exits",
)
@pytest.mark.parametrize("mode", MODES)
def test_misbehaviour_is_named_and_no_process_is_left(mode, cli, tmp_path):
    rule = MODES[mode][0]
    timeout = 2 if rule in ("protocol.answers", "protocol.flush", "protocol.exits") else 20
    options = ["--ruleset", "original", "--games", 0, "--timeout", timeout, "--json", "report.json"]
    done = cli("check", *options, "--fail-fast", "--", *UNRULY, mode, "pids")
    assert [failure["rule"] for failure in done.report["failures"]] == ([rule] if rule else [])
    assert done.returncode == bool(rule)
    assert all(failure["request"] and len(failure["stderr"]) <= 2000 for failure in done.report["failures"])
    assert survivors(tmp_path) == []


def test_a_crash_shows_its_exchange_as_text_and_the_run_goes_on(cli, tmp_path):
    done = cli(
        "check",
        "--games",
        0,
        "--json",
        "report.json",
        "--html",
        "r.html",
        "--junit",
        "r.xml",
        "--",
        *UNRULY,
        "crash",
    )
    assert '"move": "leather' in done.stdout
    assert "KeyError" in done.stdout
    assert done.report["games"] > 100
    assert "<b>" not in (tmp_path / "r.html").read_text() + (tmp_path / "r.xml").read_text()


def test_endless_lines_do_not_pile_up_in_memory():
    peak = 0
    with subprocess.Popen(
        [sys.executable, "-m", "patchwork_ref", "check", "--fail-fast", "--", *UNRULY, "endless"]
    ) as runner:
        while runner.poll() is None:
            peak = max(peak, psutil.Process(runner.pid).memory_info().rss)
            time.sleep(0.02)
    assert 0 < peak < 100_000_000


def test_a_crash_on_an_illegal_move_leaves_the_other_rules_of_placing_checked(cli):
    done = cli(
        "check",
        "--ruleset",
        "original",
        "--games",
        0,
        "--json",
        "report.json",
        "--",
        *UNRULY,
        "crash-off-quilt",
    )
    of_placing = [rule for rule in done.report["unchecked"] if rule.startswith(("place.", "buy."))]
    assert of_placing == ["place.on-quilt"]


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ([*UNRULY, "never-flush"], "Flush standard output"),
        ([sys.executable, "-c", "raise SystemExit('no config')"], "no config"),
        ([sys.executable, "-c", "import time; time.sleep(60)"], "No reply came"),
        ([sys.executable, "-c", "print('usage: engine')"], "usage: engine"),
        ([sys.executable, "-c", "while True: print('y')"], "not a JSON object"),
        ([sys.executable, "-c", "print('{\"protocol\": 2}')"], "speaks protocol 2"),
        (
            [sys.executable, "-c", 'print(\'{"protocol": 1, "rulesets": ["x"]}\')'],
            "choose one with --ruleset",
        ),
        (["no-such-engine --fast"], "without quotes"),
    ],
)
def test_no_answer_to_hello_means_that_the_job_could_not_run(cli, command, advice):
    done = cli("check", "--timeout", 1, "--", *command)
    assert done.returncode == 2
    assert advice in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_the_children(tmp_path, jobs, stop):
    check = [sys.executable, "-m", "patchwork_ref", "check", "--games", "100000", "--jobs", jobs]
    with subprocess.Popen(
        [*check, "--json", "report.json", "--", *UNRULY, "helper", "pids"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as runner:
        pids = tmp_path / "pids"
        while runner.poll() is None and not (
            pids.exists() and len(pids.read_text().split()) >= 2 * int(jobs)
        ):
            time.sleep(0.1)
        time.sleep(1)
        runner.send_signal(stop)
        assert b"Traceback" not in runner.communicate(timeout=60)[1]
    assert runner.returncode == 128 + stop
    assert survivors(tmp_path) == []
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["verdict"], report["stopped"]) == ("fail", "it was interrupted")
