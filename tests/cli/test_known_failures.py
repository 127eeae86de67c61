"""`--write-known-failures` and `--known-failures`, and that neither loses or hides anything."""

import pytest

from patchwork_ref.conformance.suite.stored import stored_scripts
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.known import known_text, read_known
from tests.conformance.short_runs import only, short_run, stored_run
from tests.helpers import SIMPLE, fault, named

ONE_PLACEMENT_LESS = (
    "    return found\n",
    "    return {c: text for c, text in found.items() if text != 'buy 3 a1 b1 c1'}\n",
)
LEATHER_ANYWHERE = "if not cells <= BOARD - me.quilt:", "if not cells <= BOARD:"
WRAPPING_PURSE = "me.buttons += end - me.time", "me.buttons = (me.buttons + end - me.time) % 16"
LISTED = "advance.buttons\npatch.time patch 7\n"


def written(report, tmp_path):
    (tmp_path / "known.txt").write_text(known_text(report.entries))
    return read_known(tmp_path / "known.txt")


@pytest.mark.parametrize(
    ("old", "new"),
    [(ONE_PLACEMENT_LESS, LEATHER_ANYWHERE), (WRAPPING_PURSE, fault("One cost is too high").edits)],
    ids=["moves", "buttons"],
)
def test_a_written_file_covers_its_run_and_no_new_fault_in_the_same_field(old, new, tmp_path):
    def run(*edits, known):
        with only(lambda suite, ruleset: stored_scripts(ruleset, "first moves", "corners")):
            return stored_run(*edits, known=known)

    known = written(run(*old, known=[]), tmp_path)
    again = run(*old, known=known)
    assert (again.verdict, bool(again.known_failures)) == ("PASS", True)
    assert run(*old, *new, known=known).verdict == "FAIL"


def test_after_a_new_seed_it_fails_and_says_how_to_refresh_the_file(tmp_path):
    def run(seed, known):
        with only(lambda suite, ruleset: suite.generated(ruleset, range(2))):
            return stored_run(*WRAPPING_PURSE, profile="bare", seed=seed, known=known)

    (failure,) = run(1, written(run(0, []), tmp_path)).failures
    assert "--write-known-failures" in failure.to_json().message


def test_a_confirmed_mistake_stays_covered_after_a_new_seed_but_another_of_its_rule_is_not(tmp_path):
    known = written(short_run(*fault("An advance always pays one").edits, known=[]), tmp_path)
    assert short_run(*fault("An advance always pays one").edits, known=known, seed=5).verdict == "PASS"
    assert named(short_run(*fault("pays six buttons at most").edits, known=known)) == {"advance.buttons"}


@pytest.mark.parametrize("flags", [["--time-limit", 0.5], ["--case", "0"]], ids=str)
def test_a_run_that_is_not_whole_leaves_the_file_as_it_is(cli, tmp_path, flags):
    (tmp_path / "known.txt").write_text(LISTED)
    done = cli("check", *flags, "--write-known-failures", "known.txt", "--", *SIMPLE)
    assert (bool(done.returncode), (tmp_path / "known.txt").read_text()) == (True, LISTED)


def test_a_file_of_another_kind_is_not_replaced(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("buy milk\n")
    done = cli("check", "--write-known-failures", "notes.txt", "--", *SIMPLE)
    assert (done.returncode, (tmp_path / "notes.txt").read_text()) == (2, "buy milk\n")


def test_a_fingerprint_that_is_cut_short_is_refused(tmp_path):
    (tmp_path / "known.txt").write_text("buy.pay replies:12ab\n")
    with pytest.raises(InputError, match="line 1"):
        read_known(tmp_path / "known.txt")
