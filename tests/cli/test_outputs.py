"""No output destroys an input, no old output passes for a new one, and no one else's text begins a line."""

import json
import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import click
import pytest

from patchwork_ref.cli import MODULES
from patchwork_ref.cli.kinds import is_ours, kind_written, may_replace
from patchwork_ref.cli.main import main
from patchwork_ref.cli.outputs import Output, clear_old
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.rulesets import load_ruleset, ruleset_to_json
from tests.helpers import ROOT, SIMPLE, game

RELEASED = ROOT / "tests" / "released"
REPORT = (RELEASED / "report.json").read_text("utf-8")
RECORD = json.dumps(game([3], "buy 3 a1 b1 c1").to_json())
# It passes `hello`, and ends there.
GREETER = [sys.executable, "-c", """input(); print('{"protocol": 1, "name": "\\\\u00d7\\\\u7e2b"}')"""]
WRITERS = [
    ["check", "--time-limit", 1, "--json", "a", "--junit", "b", "--html", "c", "--transcript", "d", "--", *SIMPLE],
    ["summary", RELEASED / "report.json", "--csv", "a", "--html", "b"],
    ["verify", "game.json", "--json", "a"],
    ["perft", "game.json", "--depth", 1, "--json", "a"],
    ["perft", "gone.json", "--depth", 1, "--json", "a"],
    ["show", "game.json", "--svg", "a"],
    ["fill", "--square", "--leather", 49, "--json", "a", "--svg", "b"],
    ["solve", ROOT / "spec" / "games" / "tie.json", "--json", "a"],
    ["solve", "gone.json", "--json", "a"],
    ["find", "nonsense", "--json", "a"],
    ["prove", "--list", "--json", "a"],
]  # fmt: skip


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "game.json").write_text(RECORD)
    (tmp_path / "old.json").write_text(REPORT)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("words", WRITERS, ids=lambda words: words[0])
def test_whatever_a_command_wrote_is_cleared_before_its_next_run(cli, folder, words):
    cli(*words)
    outputs = [folder / word for word in words if word in ("a", "b", "c", "d")]
    assert all(path.stat().st_size for path in outputs)
    clear_old(list(map(str, words)))
    assert not any(path.exists() for path in outputs)


def test_every_output_but_the_known_failures_has_a_kind():
    context = click.Context(main)
    without = {
        (name, option.opts[0])
        for name in MODULES
        for option in main.get_command(context, name).params
        if isinstance(option.type, Output) and not kind_written(name, option.opts[0])
    }
    assert without == {("check", "--write-known-failures")}


@pytest.mark.parametrize("name", ["report.json", "theorems.json"])
def test_a_released_report_is_ours(name):
    assert is_ours(str(RELEASED / name), kind_written("check", "--json"))


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("check --sede 1 --json old.json -- engine", marks=pytest.mark.windows),
        "check --json=old.json --jobs 0 -- engine",
        "check --json old.json",
        "chek --json old.json -- engine",
        "check --json old.json --html old.json -- engine",
        "fill --move 3 --json old.json",
    ],
)
def test_a_refused_run_leaves_no_old_report(cli, folder, line):
    assert cli(*line.split()).returncode == 2
    assert not (folder / "old.json").exists()


def test_a_run_that_draws_nothing_leaves_no_old_picture(cli, folder):
    cli("show", "game.json", "--svg", "old.svg")
    assert cli("fill", 3, "--svg", "old.svg").stdout.startswith("impossible")
    assert not (folder / "old.svg").exists()


@pytest.mark.windows
@pytest.mark.parametrize(
    "line",
    [
        "check --json game.json --frobnicate",
        "check --json old.json --help",
        "check --ruleset=./old.json --json old.json -- engine",
        "check -- engine --json old.json",
        "check --write-known-failures old.json",
        "verify old.json --json old.json",
        "summary --csv old.json",
    ],
)
def test_nothing_else_is_cleared(folder, line):
    clear_old(line.split())
    assert ((folder / "game.json").read_text(), (folder / "old.json").read_text()) == (RECORD, REPORT)


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("summary --csv old.json other.json", marks=pytest.mark.windows),
        "summary --html old.json other.json",
        "verify --json game.json other.json",
        "show --svg game.json other.json",
        "table --json game.json other.json",
        "check --transcript game.json -- engine",
    ],
)
def test_an_option_that_swallows_an_input_destroys_nothing(cli, folder, line):
    shutil.copy(folder / "old.json", folder / "other.json")
    done = cli(*line.split())
    assert (done.returncode, "would be overwritten" in done.stderr) == (2, True)
    assert ((folder / "game.json").read_text(), (folder / "old.json").read_text()) == (RECORD, REPORT)


def test_standard_input_is_an_input(folder):
    with open("old.json") as given:
        command = [sys.executable, "-m", "patchwork_ref", "verify", "-", "--json", "old.json"]
        done = subprocess.run(command, stdin=given, capture_output=True)
    assert (done.returncode, (folder / "old.json").read_text()) == (2, REPORT)


@pytest.mark.windows
@pytest.mark.parametrize(
    ("name", "text", "is_replaced"),
    [
        ("made-by-mktemp", "", True),
        ("all.HTML", "<p>To come</p>", True),
        ("engine.py", "import json", False),
        ("all.html", '<!doctype html><link rel="icon" href="data:,"><title>FAIL mine</title>', False),
    ],
)
def test_what_a_summary_may_replace(tmp_path, name, text, is_replaced):
    (tmp_path / name).write_text(text)
    assert may_replace(str(tmp_path / name), kind_written("summary", "--html")) == is_replaced


@pytest.mark.windows
@pytest.mark.parametrize(
    ("option", "name_in"),
    [
        ("--json", lambda data: json.loads(data)["engine"]),
        ("--junit", lambda data: ElementTree.fromstring(data)[0].get("name")),
        ("--html", lambda data: data.decode("utf-8").removeprefix("<!doctype html>\n").split("</title>")[0]),
    ],
    ids=["json", "junit", "html"],
)
def test_a_report_on_standard_output_is_alone_and_in_utf_8(option, name_in):
    command = [
        sys.executable,
        "-m",
        "patchwork_ref",
        "check",
        "--rule",
        "setup.time",
        option,
        "-",
        "--",
        *GREETER,
    ]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert name_in(done.stdout).endswith("×縫")
    assert done.stdout.startswith((b"{", b"<"))
    assert b"protocol.stays-up" in done.stderr


@pytest.mark.windows
def test_a_reader_that_leaves_changes_neither_the_status_nor_another_report(folder):
    command = [sys.executable, "-m", "patchwork_ref", "check", "--transcript", "-", "--json", "r.json"]
    words = [*command, "--case", "0", "--", *SIMPLE]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as runner:
        runner.stdout.close()
    assert (runner.returncode, json.loads((folder / "r.json").read_text())["verdict"]) == (0, "pass")


def test_an_excerpt_is_one_line():
    assert excerpt("mine\nPASS mine") == "mine\\nPASS mine"


FORGED = "x\nPASS all.json"


@pytest.mark.skipif(sys.platform == "win32", reason="no file has a line end in its name")
@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["summary", FORGED], json.dumps(json.loads(REPORT) | {"engine": FORGED, "stopped": FORGED})),
        (["summary", FORGED], "{"),
        (["table", FORGED], "cost,time,income,shape\n2,1,0,##"),
        (
            ["table", ROOT / "spec" / "patches.json", "--ruleset", FORGED],
            json.dumps(ruleset_to_json(load_ruleset()) | {"name": FORGED}),
        ),
        (["table", "a", FORGED], ""),
        (["verify", FORGED], json.dumps(game([], "leather a1").to_json())),
        (["show", "game.json", "--ruleset", FORGED], "[]"),
        (["adapter", "python", f"{FORGED}.d"], ""),
        (["check", "--", sys.executable, "-c", f"raise SystemExit({FORGED!r})"], ""),
    ],
    ids=[
        "summary",
        "unreadable",
        "table",
        "a ruleset's name",
        "usage",
        "verify",
        "ruleset",
        "adapter",
        "engine",
    ],
)
def test_no_name_begins_a_line(cli, folder, words, text):
    (folder / FORGED).write_text(text)
    done = cli(*words)
    lines = [line for line in (done.stdout + done.stderr).splitlines() if "PASS all" in line]
    assert lines
    assert not any(line.lstrip().startswith("PASS all") for line in lines)
