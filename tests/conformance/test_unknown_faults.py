"""A fault that no hypothesis reproduces is one likely failure, in its own section, that says what was seen."""

import pytest

from patchwork_ref.formats.rulebook import section_of
from tests.conformance.short_runs import assert_cases_show_it_again, edits_of, short_run, told
from tests.helpers import fault
from tools.faults import catalogue as line
from tools.faults.unlisted import UNLISTED

# The rest need long games, and `make faults` has them.
EARLY = [f for f in UNLISTED if f.section in ("setup", "turn", "advance", "buy", "place", "income")]


@pytest.mark.parametrize("unlisted", EARLY, ids=lambda fault: fault.description)
def test_an_unknown_fault_is_likely_and_its_rule_does_not_pass(unlisted):
    report = short_run(*unlisted.edits, goes_on=True, is_known=False)
    (failure,) = report.failures
    assert (failure.certainty, section_of(failure.rule)) == ("likely", unlisted.section)
    assert unlisted.rule not in report.passed
    assert failure.cases
    assert_cases_show_it_again(report, *unlisted.edits)


def test_a_known_fault_stays_confirmed_in_a_field_that_the_unknown_one_leaves_alone():
    chosen = map(fault, ["An advance pays for half", "One time is too long"])
    report = short_run(*edits_of(*chosen))
    assert told(report) == {("advance.buttons", "likely"), ("patch.time patch 28", "confirmed")}


def test_rows_show_the_pattern():
    (failure,) = short_run(*fault("An advance pays for half").edits).failures
    headings, *rows = failure.rows
    pairs = [[int(row[headings.index(side)]) for side in ("buttons expected", "got")] for row in rows]
    assert len(pairs) > 2
    assert all(got == (expected + 1) // 2 for expected, got in pairs)


def test_one_failure_names_each_rule_that_the_allowed_moves_break():
    edits = (
        line.OFFER,
        "self.circle[: 3 + self.circle[0] % 3]",
        line.AFFORD,
        "PATCHES[patch][0] <= me.buttons + patch % 4",
    )
    (failure,) = short_run(*edits).failures
    assert {"buy.next-three", "buy.afford"} <= set(" ".join(failure.findings).split())


def test_a_search_that_has_spent_its_effort_confirms_nothing_and_passes_nothing_broken(monkeypatch):
    monkeypatch.setattr("patchwork_ref.conformance.diagnosis.search.EFFORT", -1)
    report = short_run(*fault("first to arrive moves").edits)
    assert told(report) == {("turn.top-moves", "likely")}
    assert not {"turn.top-moves", "turn.again", "turn.behind-moves"} & set(report.passed)


def test_a_hypothesis_that_predicts_no_new_game_is_not_confirmed(monkeypatch):
    monkeypatch.setattr("patchwork_ref.conformance.diagnosis.learner.Learner.challenges", lambda self: ())
    assert told(short_run(*fault("One time is too long").edits)) == {("patch.time patch 28", "likely")}
