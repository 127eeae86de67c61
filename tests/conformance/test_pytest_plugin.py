import shutil

import pytest

from patchwork_ref.formats.rulebook import rules
from tests.helpers import ROOT

TESTS = len(rules()) - 3


@pytest.fixture
def run(pytester):
    shutil.copytree(ROOT / "examples", pytester.path, dirs_exist_ok=True)
    return lambda *words: pytester.runpytest_subprocess("--patchwork-ruleset", "original", *words)


def test_one_test_fails_for_one_fault(run):
    result = run("--patchwork-engine", "faulty_engine:FaultyEngine")
    assert result.parseoutcomes()["failed"] == 1
    assert sum(result.parseoutcomes().values()) == TESTS
    result.stdout.fnmatch_lines(["*expected 3, got 1*", "FAILED *income.new-patch-counts*"])


def test_settings_and_known_failures(run, pytester):
    pytester.makeini(
        "[pytest]\npatchwork_engine = faulty_engine:FaultyEngine\npatchwork_known_failures = known.txt"
    )
    pytester.maketxtfile(known="income.new-patch-counts\nsetup.time")
    run("-k", "new-patch or setup.time").assert_outcomes(xfailed=1, failed=1)


def test_it_stays_out_of_other_runs(run, pytester):
    pytester.makepyfile(test_mine="def test_mine(): assert 1 + 1 == 2")
    run().assert_outcomes(passed=1)
    pytester.makeini("[pytest]\npatchwork_engine = simple_engine:Engine")
    run("test_mine.py").assert_outcomes(passed=1)


def test_a_wrong_name_is_explained(run):
    run("--patchwork-engine", "nowhere:Engine", "-x").stdout.fnmatch_lines(
        ["*cannot load the engine 'nowhere:Engine'*"]
    )
