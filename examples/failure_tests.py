"""A unit test for each wrong state in `report.json`. It needs neither patchwork-ref nor a process."""

import json
import re
from pathlib import Path
from typing import Any

import pytest
from faulty_engine import FaultyEngine as MyEngine

FAILURES = json.loads(Path("report.json").read_text("utf-8"))["failures"]
WRONG_STATES = [failure for failure in FAILURES if isinstance(failure["expected"], dict)]


@pytest.mark.parametrize("failure", WRONG_STATES, ids=lambda failure: failure["rule"])
def test_failure(failure: dict[str, Any]) -> None:
    engine, game = MyEngine(), failure["game"]
    if "start" in game:
        reply = engine({"cmd": "load", "ruleset": game["ruleset"], "state": game["start"]})
    else:
        reply = engine({"cmd": "start", "ruleset": game["ruleset"], "circle": game["circle"]})
    for move in game["moves"]:
        reply = engine({"cmd": "play", "move": move})
    for path, expected in failure["expected"].items():
        value: Any = reply["state"]
        for key in re.findall(r"\w+", path):  # Such as players[0].buttons.
            value = value[int(key) if key.isdigit() else key]
        assert value == expected, path
