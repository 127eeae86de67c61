# ruff: noqa: E501
"""The starters, and the recipes that `tests/conformance` does not run."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.cli.starter import STARTERS, commands, write_starter
from patchwork_ref.formats.rulesets import ruleset_to_json
from tests.helpers import ROOT

TOOLS = {"python": "python3", "javascript": "node", "java": "javac", "cpp": "c++", "rust": "rustc"}


def skip_without(tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


# For each starter, code that prints what the engine is given, before the line where it goes. The JavaScript and Java
# ones also start something that would keep them running.
LOGGING = {
    "python": {
        'if move["action"] != "advance"': "show(move)\n        ",
        'game = cls(position["circle"])': (
            'other = position["players"][1]\n        '
            'print(*position["circle"], *position["leather"], position["tile"], other["income"], other["quilt"][0])\n        '
            'show(other["pieces"][1])\n        '
        ),
        "class Game": (
            "def show(m):\n"
            '    if m["action"] == "buy":\n'
            '        print(m["patch"], m["row"], m["column"], int(m["flip"]), m["turns"], m["cells"][1][1])\n'
        ),
    },
    "javascript": {
        'if (action !== "advance")': "show(arguments[0]);",
        "const game = new Game(circle)": (
            "console.info(...circle, ...leather, tile, players[1].income, players[1].quilt[0]); show(players[1].pieces[1]);"
        ),
        "class Game": (
            "setInterval(() => {}, 1000);"
            'const show = (m) => m.action === "buy" && console.log(m.patch, m.row, m.column, +m.flip, m.turns, m.cells[1][1]);'
        ),
    },
    "java": {
        'if (!move.action().equals("advance"))': "show(move);",
        "Game game = new Game(position": (
            "Seat other = position.players().get(1); new java.util.Timer().schedule(new java.util.TimerTask() "
            "{ public void run() {} }, 100_000);"
            'System.out.printf("%s %s %s %s %s%n", position.circle(), position.leather(), position.tile(), other.income(),'
            "other.quilt().get(0)); show(other.pieces().get(1));"
        ),
        "static class Game": (
            'static void show(Move m) { if (m.action().equals("buy")) System.out.printf("%s %s %s %s %s %s%n",'
            "m.patch(), m.row(), m.column(), m.flip() ? 1 : 0, m.turns(), m.cells().get(1)[1]); }"
        ),
    },
    "cpp": {
        'if (move.action != "advance")': "show(move);",
        "turn = position.turn": (
            "const Seat& other = position.players[1];"
            "for (auto list : {position.circle, position.leather}) for (int n : list) std::cout << n << ' ';"
            "std::cout << *position.tile << ' ' << other.income << ' ' << other.quilt[0] << ' '; show(other.pieces[1]);"
        ),
        "struct Game": (
            'void show(const Move& m) { if (m.action == "buy") '
            'std::printf("%d %d %d %d %d %d ", *m.patch, *m.row, *m.column, m.flip, *m.turns, m.cells[1].second); }'
        ),
    },
    "rust": {
        'if chosen.action != "advance"': "show(&chosen);",
        "let mut game = Game::new(Some(position": (
            "let other = &position.players[1];"
            'eprintln!("{:?} {:?} {} {} {}", position.circle, position.leather, position.tile.unwrap(), other.income,'
            "other.quilt[0]); show(&other.pieces[1]);"
        ),
        "struct Game": (
            'fn show(m: &Move) { if let (Some(patch), Some(row), Some(column), Some(turns)) = (m.patch, m.row, m.column, m.turns)'
            '{ eprintln!("{patch} {row} {column} {} {turns} {}", m.flip as i32, m.cells[1].1); } }'
        ),
    },
}  # fmt: skip


def built(language, folder, insertions):
    """Writes and builds a starter as the command advises, and gives the words that run it."""
    skip_without(TOOLS[language])
    source = write_starter(language, folder / "my folder")
    for place, code in insertions.items():
        before, after = source.read_text("utf-8").split(place)
        source.write_text(before + code + place + after, "utf-8")
    *builds, check = map(shlex.split, commands(language, Path("my folder")))
    for build in builds:
        assert subprocess.run(build, cwd=folder, capture_output=True, text=True).stderr == ""
    return check[3:]


@pytest.mark.parametrize("language", STARTERS)
def test_a_starter_builds_and_speaks_the_protocol(cli, tmp_path, language):
    options = ["--fail-fast", "--ruleset", "original", "--transcript", "lines", "--json", "report.json"]
    done = cli("check", *options, "--", *built(language, tmp_path, {}))
    assert not [failure for failure in done.report["failures"] if failure["rule"].startswith("protocol")]
    assert "connect Game" in done.report["failures"][0]["message"]
    replies = [
        json.loads(line[2:]) for line in (tmp_path / "lines").read_text().splitlines() if line[0] == "<"
    ]
    advanced = {"turn": 1, "players": [{"time": 1, "buttons": 6}, {"time": 0, "buttons": 5}]}
    assert {"state": advanced} in replies


@pytest.mark.windows
def test_a_starter_is_written_once_with_the_command_that_checks_it(cli):
    assert "patchwork-ref check -- python" in cli("adapter", "python", "my folder").stdout
    assert "exists already" in cli("adapter", "python", "my folder").stderr


BUY = {"move": "buy 7 z1 i2", "action": "buy", "patch": 7, "cells": [[0, -1], [1, 8]]}
BUY |= {"row": 0, "column": -1, "flip": True, "turns": 3}
LEATHER = {"move": "leather a1", "action": "leather", "cells": [[0, 0]], "row": 0, "column": 0}
EMPTY = ["." * 9] * 9
POSITION = {
    "turn": 1,
    "leather_due": False,
    "circle": [3, 2, 1],
    "leather": [44, 50],
    "tile": 1,
    "players": [
        {"time": 34, "buttons": 9, "income": 0, "quilt": EMPTY, "pieces": []},
        {
            "pieces": [LEATHER, BUY],
            "time": 33,
            "buttons": 12,
            "income": 4,
            "quilt": ["##.......", *EMPTY[1:]],
        },
    ],
}
# A ruleset file has keys of the same names, and its name may hold anything.
NAME = 'a "cmd": \\ [{, ×'
RULES = {"ruleset": NAME, "rules": ruleset_to_json(load_ruleset()) | {"name": NAME}}


@pytest.mark.parametrize("language", STARTERS)
def test_an_engine_gets_positions_and_parts_and_may_print_them(tmp_path, language):
    requests = [
        {**RULES, "cmd": "load", "state": POSITION},
        {"cmd": "play", "move": "advance", "action": "advance"},
        {"cmd": "play", "offer": 2, **BUY},
        {"cmd": "start", **RULES, "circle": [3, 2, 7, 1]},
    ]
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    command = built(language, tmp_path, LOGGING[language])
    done = subprocess.run(command, cwd=tmp_path, input=lines, capture_output=True, text=True, timeout=60)
    loaded, advanced, bought, started = map(json.loads, done.stdout.splitlines())
    assert loaded["state"] == {
        "turn": 1,
        "players": [{"time": 34, "buttons": 9}, {"time": 33, "buttons": 12}],
    }
    assert advanced["state"] == {
        "turn": 0,
        "players": [{"time": 34, "buttons": 9}, {"time": 35, "buttons": 14}],
    }
    assert (list(bought), started["state"]["players"][1]) == (["illegal"], {"time": 0, "buttons": 5})
    printed = " ".join(re.findall(r"[-\d#.]+", done.stderr))
    assert (done.returncode, printed) == (0, "3 2 1 44 50 1 4 ##....... 7 0 -1 1 3 8 7 0 -1 1 3 8")


def test_the_recipe_for_an_engine_that_sews_leather_by_itself(cli):
    command = [sys.executable, ROOT / "examples" / "recipes.py", "self-sewing"]
    done = cli("check", "--ruleset", "original", "--games", 0, "--json", "report.json", "--", *command)
    assert done.returncode == 0
    assert {"leather.landing", "leather.passing", "tile.by-leather"} <= set(done.report["passed"])


def test_the_recipe_for_an_engine_that_blocks_on_a_scanner(cli, tmp_path):
    skip_without("javac")
    subprocess.run(["javac", "-d", tmp_path, *(ROOT / "examples" / "java").glob("*.java")], check=True)
    done = cli(
        "check",
        "--ruleset",
        "original",
        "--games",
        0,
        "--json",
        "report.json",
        "--",
        "java",
        "-cp",
        ".",
        "ScannerAdapter",
    )
    assert done.returncode == 0
    assert {"buy.pay", "income.passing", "leather.landing", "protocol.exits"} <= set(done.report["passed"])
