"""An engine with several faults that we know is told them all in one run."""

import random

import pytest

from patchwork_ref.conformance.catalogue.hypotheses import HYPOTHESES
from patchwork_ref.conformance.diagnosis.learner import Learner
from patchwork_ref.conformance.model.variant import Variant
from tests.conformance.short_runs import edits_of, short_run, stored_run, told
from tests.helpers import fault, named
from tools.faults import drawing


def all_confirmed(faults):
    return {(f"{fault.rule} {fault.subject}".strip(), "confirmed") for fault in faults}


def test_no_fault_hides_one_in_a_rare_corner():
    chosen = list(
        map(fault, ("paid for before its place", "Only the top left square", "first to arrive moves"))
    )
    assert told(stored_run(*edits_of(*chosen))) == all_confirmed(chosen)


@pytest.mark.parametrize(
    ("words", "profile"),
    [
        (("The token moves before", "Patches cannot be flipped", "One cost is too low"), "every field"),
        (("drawn on the quilt score too", "An empty cell costs 1"), "every field"),
        (("Listing the moves sorts", "One cost is too low", "The last button"), "every field"),
        (("The circle is read anticlockwise", "The token goes one place too far"), "required fields"),
        (("Income is counted twice", "One income is too low"), "bare"),
        (("A payday pays again when it is left", "An advance always pays one"), "bare"),
    ],
    ids=str,
)
def test_faults_that_change_one_field_are_told_apart(words, profile):
    chosen = list(map(fault, words))
    assert told(short_run(*edits_of(*chosen), profile=profile, goes_on=True)) == all_confirmed(chosen)


@pytest.mark.parametrize("profile", ["everything", "every field"])
def test_each_of_many_table_errors_is_its_own_failure(profile):
    errors = drawing.table_errors(25, random.Random(2))
    report = short_run(*edits_of(*errors), profile=profile)
    assert (told(report), report.unexplained) == (all_confirmed(errors), 0)


def test_a_rule_that_another_fault_keeps_out_of_sight_does_not_pass():
    """Player 1 never gets the tile, so no score shows that it would count nothing for them."""
    chosen = [fault("goes to player 0, whoever"), fault("for one seat only")]
    report = stored_run(*edits_of(*chosen))
    assert (named(report), "score.tile" in report.unchecked) == ({"tile.award"}, True)


def test_no_rule_of_a_replaced_step_passes():
    """The second fault forbids only purchases that the first may forbid too."""
    report = stored_run(*fault("The last button").edits)
    assert not {"buy.afford", "buy.pay-first"} & set(report.passed)


def test_agreeing_by_a_hypothesis_shows_nothing():
    """With no pay, an engine agrees with any paydays."""
    report = stored_run("me.buttons += me.income", "pass", *fault("One payday is a space late").edits)
    assert not any(rule.startswith("income.") for rule in report.passed)
    assert "turn.again" in report.passed


def test_a_diagnosis_that_breaks_down_still_leaves_a_true_report(monkeypatch):
    monkeypatch.setattr(Learner, "learn", lambda self, batch: {}[0])
    report = short_run(*fault("An advance always pays one").edits)
    assert (named(report), report.passed, "KeyError" in report.stopped) == ({"advance.buttons"}, [], True)


@pytest.mark.parametrize("proposed", [(), HYPOTHESES[::40]], ids=["nothing", "nonsense"])
def test_a_useless_diagnosis_passes_no_failing_engine_and_no_broken_rule(proposed, monkeypatch):
    def explain(self, incidents, may_ask, left_out):
        self._games.variant = Variant(tuple(proposed))
        return []

    monkeypatch.setattr(Learner, "learn", lambda self, batch: True)
    monkeypatch.setattr(Learner, "explain", explain)
    chosen = list(map(fault, ["An advance always pays one", "first to arrive moves", "One time is too long"]))
    report = short_run(*edits_of(*chosen))
    assert (report.verdict, bool(report.failures), bool(report.passed)) == ("FAIL", True, True)
    assert {each.rule for each in chosen}.isdisjoint(report.passed)
