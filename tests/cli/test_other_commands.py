import json
import shlex
import shutil
import subprocess
import sys

import pytest

import patchwork_ref
from patchwork_ref.cli.main import MODULES
from patchwork_ref.formats.rulebook import rules
from tests.helpers import game


def test_version_and_help(cli):
    assert cli("--version").stdout == f"patchwork-ref {patchwork_ref.__version__}\n"
    assert all(name in cli("--help").stdout for name in MODULES)
    assert cli("frobnicate").returncode == cli("check").returncode == 2


def test_z3_loads_only_for_the_proofs():
    script = "import sys, patchwork_ref.cli.theorems, patchwork_ref.api; print('z3' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.rules("protocol.stays-up", "protocol.game-unchanged")
def test_the_engine_survives_nonsense(cli):
    start = {"cmd": "start", "circle": game([3]).circle}
    lines = [
        "{",
        "[]",
        '{"cmd": "moves"}',
        '{"cmd": 7}',
        json.dumps(start | {"circle": [1]}),
        "x" * 2_000_000,
    ]
    lines += [
        json.dumps(start),
        "",
        '{"cmd": "play", "move": "pass"}',
        '{"cmd": "play", "move": "buy 3 h1 i1 j1"}',
    ]
    lines += ['{"cmd": "play", "move": "BUY 3 c1 b1 a1"}']
    done = cli("engine", stdin="\r\n".join(lines))
    replies = list(map(json.loads, done.stdout.splitlines()))
    assert [next(iter(reply)) for reply in replies] == ["error"] * 6 + [
        "state",
        "illegal",
        "illegal",
        "state",
    ]
    assert (done.returncode, replies[-1]["state"]["players"][0]["buttons"]) == (0, 3)


def test_explain(cli):
    assert len(cli("explain").stdout.splitlines()) == len(rules())
    everything = cli("explain", "*").stdout
    assert all(rule.statement in everything for rule in rules().values())
    assert "our ruling" in cli("explain", "leather.full-quilt").stdout
    assert "did you mean turn.top-moves?" in cli("explain", "turn-top-move").stderr


@pytest.mark.parametrize(
    ("language", "tool"),
    [("python", "python3"), ("javascript", "node"), ("java", "javac"), ("rust", "rustc")],
)
def test_a_starter_builds_and_speaks_the_protocol(cli, tmp_path, language, tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    *builds, check = map(shlex.split, cli("adapter", language, "my folder").stdout.splitlines()[1:])
    for build in builds:
        assert subprocess.run(build, cwd=tmp_path, capture_output=True, check=True).stderr == b""
    report = cli("check", "--json", "report.json", *check[2:]).report
    assert {"setup.buttons", "advance.buttons", "protocol.reply-fields", "protocol.exits"} <= set(
        report["passed"]
    )
    assert [failure["rule"].partition(".")[0] for failure in report["failures"]] == ["buy", "leather"]
    assert "connect Game" in report["failures"][0]["message"]
    assert "exists already" in cli("adapter", language, "my folder").stderr
