import pytest

from patchwork_ref.formats.rulebook import rules
from tests.helpers import copy_examples

TESTS = len(rules()) - 3


@pytest.fixture
def run(pytester):
    copy_examples(pytester.path)
    return lambda *words: pytester.runpytest_subprocess("--patchwork-ruleset", "original", *words)


def test_one_test_fails_for_one_fault(run):
    result = run("--patchwork-engine", "faulty_engine:FaultyEngine")
    assert result.parseoutcomes()["failed"] == 1
    assert sum(result.parseoutcomes()[outcome] for outcome in ("failed", "passed", "skipped")) == TESTS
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
    result = run("test_mine.py")
    result.assert_outcomes(passed=1)
    assert "the engine is not checked" in result.stdout.str()


@pytest.fixture
def collected(pytester, monkeypatch):
    """The ids that a run would test, in a project whose settings name an engine."""
    pytester.makeini("[pytest]\npatchwork_engine = engine:Engine")
    pytester.makepyfile(**{"tests/test_mine": "def test_mine(): assert 1 + 1 == 2"})

    def collected(*words, folder="."):
        monkeypatch.chdir(pytester.path / folder)
        items, _ = pytester.inline_genitems(*words)
        return [item.nodeid for item in items]

    return collected


@pytest.mark.parametrize(
    ("folder", "words", "count"),
    [
        (".", [], TESTS + 1),
        (".", ["."], TESTS + 1),
        ("tests", [".."], TESTS + 1),
        (".", ["tests", "-o", "testpaths=tests"], TESTS + 1),
        (".", ["tests"], 1),
        (".", ["patchwork"], TESTS),
        (".", ["patchwork::tile.award", "patchwork::buy.pay", "tests"], 3),
    ],
)
def test_which_runs_check_the_engine(collected, folder, words, count):
    assert len(collected(*words, folder=folder)) == count


def test_an_id_can_be_passed_back(collected, pytester):
    # An engine's own package may well have this name.
    pytester.mkpydir("patchwork")
    for folder, word in ((".", "patchwork::tile.award"), ("tests", "../patchwork::tile.award")):
        assert collected(word, folder=folder) == ["patchwork::tile.award"]
    assert pytester.runpytest("patchwork::tile.awards").ret == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import nowhere", "cannot load the engine 'engine:Engine': ModuleNotFoundError"),
        ("def broken(:", "cannot load the engine 'engine:Engine': SyntaxError"),
        ("def Engine(): 1 / 0", "ZeroDivisionError"),
    ],
)
def test_an_engine_that_cannot_start_fails_once(run, pytester, source, message):
    pytester.makepyfile(engine=source)
    result = run("--patchwork-engine", "engine:Engine")
    result.assert_outcomes(failed=1, skipped=TESTS - 1)
    assert message in result.stdout.str()
