import json
import subprocess
import sys

import pytest

import patchwork_ref
from patchwork_ref.cli import common
from patchwork_ref.cli.main import MODULES
from patchwork_ref.formats.rulebook import rules
from tests.helpers import game

pytestmark = pytest.mark.windows


def test_version_and_help(cli):
    assert cli("--version").stdout == f"patchwork-ref {patchwork_ref.__version__}\n"
    assert set(cli("--help").stdout.split()) >= MODULES.keys()
    assert cli("frobnicate").returncode == cli("check").returncode == 2


def test_only_the_proofs_load_a_solver():
    script = (
        "import sys, patchwork_ref.api, patchwork_ref.pytest_items; from patchwork_ref.cli.main import main;"
        "main(['--help'], standalone_mode=False); sys.exit(bool({'z3', 'highspy', 'numpy'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_a_users_own_proofs_are_left_alone(cli, tmp_path):
    (tmp_path / "proofs").mkdir()
    (tmp_path / "proofs" / "__init__.py").write_text("raise SystemExit('theirs')")
    assert cli("fill", 3).stdout.startswith("impossible")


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


def test_no_kind_of_error_leaves_an_old_report_in_place():
    reasons = []
    with pytest.raises(RuntimeError), common.reporting(reasons.append):
        raise RuntimeError("no cache folder")
    assert reasons == ["RuntimeError: no cache folder"]
