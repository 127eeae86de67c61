"""A fault that no deviation reproduces is one likely failure, in its own section."""

import pytest

from patchwork_ref.conformance.runner import Options
from tests.helpers import fault
from tools.faults import grading
from tools.faults.engines import PROFILES, check_faults, check_source, edited, load, source_of
from tools.faults.unlisted import UNLISTED

ORIGINAL = Options(grading.ORIGINAL)


@pytest.mark.parametrize("words", ["counted twice", "A tie goes to player 0", "ends at the start row + 7"])
def test_an_unknown_fault_is_likely_and_its_rule_does_not_pass(words):
    options = Options(grading.ORIGINAL, is_withheld=lambda change: True)
    report = check_faults([fault(words)], options=options)
    (failure,) = report.failures
    assert (failure.certainty, failure.rule.split(".")[0]) == ("likely", fault(words).section)
    assert fault(words).rule not in report.passed


def test_a_price_is_not_given_up_on_because_of_one_refusal():
    """An engine without `rejects` has played the patch in other games, and that is evidence."""
    once = "if patch not in self.buyable():", "if patch not in self.buyable() or (patch, me.time) == (9, 8):"
    report = check_source(edited([*once, *PROFILES["bare"]]), ORIGINAL)
    assert not any("never allowed" in failure.hint for failure in report.failures)


@pytest.mark.parametrize(
    ("words", "profile"),
    [
        ("one button short", "every field"),
        ("cannot be flipped", "every field"),
        ("One time is too long", "every field"),
        ("simply alternate", "every field"),
        ("The tile is never awarded", "every field"),
        ("From a shared space an advance", "every field"),
        ("The free patch costs", "every field"),
        ("One shape lacks a cell", "every field"),
        ("The price goes to the opponent", "every field"),
        ("leaves the leather for the opponent", "required fields"),
        ("first to arrive moves", "bare"),
        ("An empty purse buys nothing", "required fields"),
        ("a full quilt pays 7", "required fields"),
        ("Income is counted twice", "bare"),
        ("A payday pays only when it is landed", "bare"),
    ],
)
def test_an_unknown_fault_is_not_split(words, profile):
    options = Options(grading.ORIGINAL, is_withheld=lambda change: change.rule == fault(words).rule)
    (failure,) = check_faults([fault(words)], profile, options).failures
    assert (failure.certainty, failure.rule.split(".")[0]) == ("likely", fault(words).section)


@pytest.mark.parametrize("words", ["five spaces at most", "price's last digit"])
def test_a_faulty_step_is_not_read_as_wrong_entries(words):
    (failure,) = check_faults([fault(words)], "every field", ORIGINAL).failures
    assert (failure.certainty, failure.rule) == ("likely", fault(words).rule)


def test_a_known_fault_stays_confirmed_beside_an_unknown_one():
    chosen = [
        fault("An advance pays for half"),
        fault("One time is too long"),
        fault("An empty cell costs 1"),
    ]
    failures = check_faults(chosen, "every field", ORIGINAL).failures
    assert {(failure.rule, failure.certainty) for failure in failures} == {
        ("advance.buttons", "likely"),
        ("patch.time", "confirmed"),
        ("score.empty-cells", "confirmed"),
    }


@pytest.mark.parametrize("unlisted", UNLISTED, ids=lambda fault: fault.description)
def test_an_unlisted_fault_is_an_edit_that_applies(unlisted):
    assert load(source_of([unlisted]))({"cmd": "hello"})["protocol"] == 1


def test_a_search_that_has_spent_its_effort_confirms_nothing_and_passes_nothing_broken(monkeypatch):
    monkeypatch.setattr("patchwork_ref.conformance.diagnosis.fit.EFFORT", -1)
    report = check_faults([fault("A tie goes to player 0")], "every field", ORIGINAL)
    assert [(failure.rule, failure.certainty) for failure in report.failures] == [("score.tie", "likely")]
