import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from patchwork_ref.formats.rulebook import rules

pytest_plugins = ["pytester"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# The tests of the protocol, the process and the files. Any other test can carry the marker itself.
ALSO_ON_WINDOWS = {"test_unruly_engines.py", "test_rulesets.py", "test_compatibility.py"}
# These unruly engines differ from others only in what they reply, or when, and each is a whole run under Wine.
SAME_ON_EVERY_SYSTEM = (
    "[null]", "[true]", "[text]", "[debug]", "[pretty]", "[twice]", "[quit]",
    "[crash]", "[crash-off-quilt]", "[hang-on-moves]",
)  # fmt: skip

# Commands that the tests start find this environment's `patchwork-ref` and `python`.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def pytest_configure(config):
    config.addinivalue_line("markers", "rules(*ids): the rules that a test bears on")
    config.addinivalue_line("markers", "windows: `make windows` runs it too, under Wine")


def pytest_ignore_collect(collection_path, config):
    """Under Wine, a module with no test to run there is not imported, since that is slow."""
    if config.option.markexpr == "windows" and collection_path.match("test_*.py"):
        return (
            collection_path.name not in ALSO_ON_WINDOWS
            and b"mark.windows" not in collection_path.read_bytes()
        )
    return None


def pytest_itemcollected(item):
    if item.path.name in ALSO_ON_WINDOWS and not item.name.endswith(SAME_ON_EVERY_SYSTEM):
        item.add_marker("windows")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("rules"):
        assert set(mark.args) <= rules().keys()


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in a scratch folder. No run may end in a traceback of ours."""

    def run(*words, stdin="", env=None):
        command = [sys.executable, "-m", "patchwork_ref", *map(str, words)]
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=200,
        )
        assert not done.stderr.startswith("Traceback"), done.stderr
        report = tmp_path / "report.json"
        done.report = json.loads(report.read_text()) if report.exists() else None
        return done

    return run
