"""The starters, and the recipes that `tests/conformance` does not run."""

import json
import shlex
import shutil
import subprocess
import sys

import pytest

from patchwork_ref.cli.starter import STARTERS
from tests.helpers import ROOT

TOOLS = {"python": "python3", "javascript": "node", "java": "javac", "cpp": "c++", "rust": "rustc"}


def skip_without(tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


@pytest.fixture
def starter(cli, tmp_path):
    """Writes and builds a starter as the command advises, and gives the words that run it."""

    def starter(language, *edit):
        skip_without(TOOLS[language])
        *builds, check = map(shlex.split, cli("adapter", language, "my folder").stdout.splitlines()[1:])
        if edit:
            source = tmp_path / "my folder" / STARTERS[language][0]
            source.write_text(source.read_text("utf-8").replace(*edit), "utf-8")
        for build in builds:
            assert subprocess.run(build, cwd=tmp_path, capture_output=True, check=True).stderr == b""
        return check[3:]

    return starter


@pytest.mark.parametrize("language", STARTERS)
def test_a_starter_builds_and_speaks_the_protocol(cli, starter, tmp_path, language):
    done = cli(
        "check", "--fail-fast", "--transcript", "lines", "--json", "report.json", "--", *starter(language)
    )
    assert not [failure for failure in done.report["failures"] if failure["rule"].startswith("protocol")]
    assert "connect Game" in done.report["failures"][0]["message"]
    replies = [
        json.loads(line[2:]) for line in (tmp_path / "lines").read_text().splitlines() if line[0] == "<"
    ]
    advanced = {"turn": 1, "players": [{"time": 1, "buttons": 6}, {"time": 0, "buttons": 5}]}
    assert {"state": advanced} in replies
    assert "exists already" in cli("adapter", language, "my folder").stderr


PARTS = {
    "action": "buy",
    "patch": 7,
    "offer": 2,
    "cells": [[0, -1], [1, 8]],
    "row": 0,
    "column": -1,
    "flip": True,
    "turns": 3,
}
LOGGING = {
    "javascript": (
        'if (action !== "advance")',
        "console.log(patch, offer); console.info(row, column); console.debug(+flip, turns); console.dir(cells[1][1]);",
    ),
    "cpp": (
        'if (move.action != "advance")',
        "std::cout << *move.patch << ' ' << *move.offer << ' ' << *move.row << ' ' << *move.column << ' ' << move.flip;"
        'std::printf(" %d %d", *move.turns, move.cells[1].second);',
    ),
}


@pytest.mark.parametrize("language", LOGGING)
def test_an_engine_gets_the_parts_and_may_print_them(starter, tmp_path, language):
    place, logging = LOGGING[language]
    requests = [{"cmd": "start", "circle": [3, 2, 7, 1]}, {"cmd": "play", "move": "buy 7 z1 i2", **PARTS}]
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    command = starter(language, place, logging + place)
    done = subprocess.run(command, cwd=tmp_path, input=lines, capture_output=True, text=True, timeout=60)
    assert [[*json.loads(line)] for line in done.stdout.splitlines()] == [["state"], ["illegal"]]
    assert done.stderr.split() == ["7", "2", "0", "-1", "1", "3", "8"]


def test_the_recipe_for_an_engine_that_sews_leather_by_itself(cli):
    command = [sys.executable, ROOT / "examples" / "recipes.py", "self-sewing"]
    done = cli("check", "--ruleset", "original", "--json", "report.json", "--", *command)
    assert done.returncode == 0
    assert {"leather.landing", "leather.passing", "tile.by-leather"} <= set(done.report["passed"])


def test_the_recipe_for_an_engine_that_blocks_on_a_scanner(cli, tmp_path):
    skip_without("javac")
    subprocess.run(["javac", "-d", tmp_path, *(ROOT / "examples" / "java").glob("*.java")], check=True)
    done = cli("check", "--json", "report.json", "--", "java", "-cp", ".", "ScannerAdapter")
    assert done.returncode == 0
    assert {"buy.pay", "income.passing", "leather.landing", "protocol.exits"} <= set(done.report["passed"])
