import os
import shutil
import sys
from pathlib import Path

import pytest

from patchwork_ref import Record, load_ruleset, parse_move
from patchwork_ref.game.setup import circle_starting
from tools.faults.catalogue import FAULTS
from tools.faults.unlisted import UNLISTED

ROOT = Path(__file__).resolve().parent.parent
SIMPLE = [sys.executable, str(ROOT / "examples" / "simple_engine.py")]
FAULTY = [sys.executable, str(ROOT / "examples" / "faulty_engine.py")]
REFERENCE = [sys.executable, "-m", "patchwork_ref", "engine"]
# For a whole run that needs neither the samples nor a second edition.
QUICK = ["--ruleset", "original", "--games", "0"]


def copy_examples(folder, loads=False):
    """Without the feature `load`, a run takes less than half the time."""
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    if not loads:
        engine = folder / "simple_engine.py"
        engine.write_text(engine.read_text("utf-8").replace(', "load"]', "]"), "utf-8")


def game(first_patches, *moves, ruleset="original"):
    rules = load_ruleset(ruleset)
    return Record(rules, circle_starting(rules, first_patches), tuple(map(parse_move, moves)))


def project_files(*suffixes):
    folders = ("spec", "patchwork_ref", "proofs", "tools", "docs", "examples", "tests")
    paths = [ROOT / "README.md", *(path for folder in folders for path in (ROOT / folder).rglob("*"))]
    return [path for path in paths if path.suffix in suffixes]


def fault(words):
    (found,) = (fault for fault in (*FAULTS, *UNLISTED) if words in fault.description)
    return found


def named(report):
    return {failure.rule for failure in report.failures}


def need(present, what):
    """Under `.ci/run`, a missing tool is a failure, not a reason to skip."""
    if not present:
        (pytest.fail if os.environ.get("PATCHWORK_REQUIRE_BROWSER") else pytest.skip)(what)
