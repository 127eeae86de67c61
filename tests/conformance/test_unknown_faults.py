"""A fault that no deviation reproduces is one likely failure, in its own section, that says what was seen."""

import re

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
    report = short_run(*unlisted.edits, sections={unlisted.section, "patch", "end"}, is_known=False)
    (failure,) = report.failures
    assert (failure.certainty, section_of(failure.rule)) == ("likely", unlisted.section)
    assert unlisted.rule not in report.passed
    assert failure.cases
    assert_cases_show_it_again(report, *unlisted.edits)


def test_a_known_fault_stays_confirmed_in_a_field_that_the_unknown_one_leaves_alone():
    chosen = map(fault, ["An advance pays for half", "One time is too long", "An empty cell costs 1"])
    report = short_run(*edits_of(*chosen))
    assert told(report) == {("advance.buttons", "likely"), ("patch.time patch 28", "confirmed")}
    assert "score.empty-cells" in report.unchecked


def test_rows_show_the_pattern():
    (failure,) = short_run(*fault("An advance pays for half").edits).failures
    headings, *rows = failure.rows
    pairs = [[int(row[headings.index(side)]) for side in ("buttons expected", "got")] for row in rows]
    assert len(pairs) > 2
    assert all(got == (expected + 1) // 2 for expected, got in pairs)


def test_experiments_say_which_trait_matters_and_no_other():
    edit = "me.buttons -= cost", "me.buttons -= cost * (1 + place // 2) + place // 2 * time"
    (failure,) = short_run(*edit).failures
    matters, _, idle, nearest = failure.findings
    assert (
        matters == "In this game, the place in the offer matters. Wrong: number 3. Right: number 1; number 2."
    )
    assert all(trait in idle for trait in ("the patch", "the place", "the seat"))
    assert "another place in the offer" in nearest


def test_no_trait_is_said_to_matter_against_what_other_games_showed():
    # On space 0 every purse is odd, so another space cures it there, and only there.
    (failure,) = short_run("me.buttons -= cost", "me.buttons -= cost + me.buttons % 2 * time").failures
    assert any("the action matters" in finding for finding in failure.findings)
    assert not any("the space matters" in finding for finding in failure.findings)


def test_one_failure_names_each_rule_that_the_allowed_moves_break():
    edits = (
        line.OFFER,
        "self.circle[: 3 + self.circle[0] % 3]",
        line.AFFORD,
        "PATCHES[patch][0] <= me.buttons + patch % 4",
    )
    (failure,) = short_run(*edits).failures
    assert {"buy.next-three", "buy.afford"} <= set(failure.findings[0].split())


def test_a_deviation_that_nearly_fits_is_stated_with_how_often():
    (failure,) = short_run(
        "me.buttons += me.income",
        "me.buttons += me.income * (2 + 5 * (me.income == 3 == time_of(me)))",
        "def name(",
        "def time_of(me): return me.time % 4\n\n\ndef name(",
    ).failures
    assert failure.certainty == "likely"
    assert "counted twice" in failure.hint
    assert re.search(r"would explain \d+ of them", failure.hint)


def test_a_search_that_has_spent_its_effort_confirms_nothing_and_passes_nothing_broken(monkeypatch):
    monkeypatch.setattr("patchwork_ref.conformance.diagnosis.search.EFFORT", -1)
    report = short_run(*fault("first to arrive moves").edits)
    assert told(report) == {("turn.top-moves", "likely")}
    assert not {"turn.top-moves", "turn.again", "turn.behind-moves"} & set(report.passed)


def test_a_claim_that_predicts_no_new_game_is_not_confirmed(monkeypatch):
    monkeypatch.setattr("patchwork_ref.conformance.inquiry.Inquiry.challenge", lambda self: None)
    assert told(short_run(*fault("One time is too long").edits)) == {("patch.time patch 28", "likely")}
