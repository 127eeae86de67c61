"""An engine with one fault is told just what is wrong with it."""

import pytest

from patchwork_ref import load_ruleset
from tests.conformance.short_runs import assert_cases_show_it_again, edits_of, short_run, stored_run, told
from tests.helpers import fault, named
from tools.faults import grading
from tools.faults.catalogue import FAULTS

# `make faults` has the whole catalogue. Here the first fault of each rule stands for the others.
ONE_FOR_EACH_RULE = {fault.rule: fault for fault in reversed(FAULTS)}
# It allows only some of the placements that its hypothesis does, so that is never confirmed.
IN_PART = fault("hang over the bottom edge")


@pytest.mark.parametrize("fault", ONE_FOR_EACH_RULE.values(), ids=list(ONE_FOR_EACH_RULE))
def test_fault_is_named(fault):
    profile = "everything" if fault.needs_feature else "every field"
    profile += ", load" if fault.rule == "protocol.load" else ""
    report = short_run(*fault.edits, profile=profile, goes_on=True)
    (failure,) = report.failures
    assert (grading.names(failure, fault), failure.certainty) == (
        True,
        "likely" if fault == IN_PART else "confirmed",
    )
    assert not {fault.rule, *fault.also} & set(report.passed)
    assert failure.expected != failure.actual
    assert failure.cases or fault.rule in ("protocol.repeatable", "patch.ids")
    assert_cases_show_it_again(report, *fault.edits, profile=profile)


@pytest.mark.parametrize("profile", ["required fields", "bare"])
@pytest.mark.parametrize(
    "words", ["One income is too low", "One payday is a space late", "One cost is too high"]
)
def test_the_required_fields_are_enough(words, profile):
    report = short_run(*fault(words).edits, profile=profile, goes_on=True)
    assert told(report) == {(f"{fault(words).rule} {fault(words).subject}", "confirmed")}


@pytest.mark.parametrize(
    ("words", "said"), [("counted twice", "twice"), ("two scores are swapped", "swapped")]
)
def test_it_says_what_the_engine_does_instead(words, said):
    (failure,) = short_run(*fault(words).edits, goes_on=True).failures
    assert (failure.certainty, said in failure.hint) == ("confirmed", True)


@pytest.mark.rules("leather.spaces")
def test_an_engine_of_another_ruleset_is_told_so_and_judged_by_it():
    other = fault("plays the other ruleset")
    report = short_run(*edits_of(other, fault("An advance always pays one")))
    assert report.plays == "revised"
    assert [failure.rule for failure in report.failures] == ["leather.spaces", "advance.buttons"]
    assert short_run(*other.edits, rulesets=[load_ruleset("revised")]).failures == []


@pytest.mark.parametrize(("words", "moves"), [("The token moves before", 1), ("One time is too long", 4)])
def test_games_are_short(words, moves):
    assert len(short_run(*fault(words).edits).failures[0].game.moves) <= moves


def test_a_selection_hides_other_causes_and_their_symptoms():
    edits = fault("One cost is too high").edits
    elsewhere = short_run(*edits, rules=["turn.again"])
    assert (elsewhere.failures, elsewhere.passed) == ([], ["turn.again"])
    assert "patch.cost" in " ".join(elsewhere.notes)
    assert named(short_run(*edits, rules=["patch.cost"])) == {"patch.cost"}


def test_a_track_laid_out_at_random_is_one_failure():
    shuffled = "list(LEATHER[ruleset])", "sorted(random.sample(range(1, 54), 5))"
    report = stored_run(*shuffled, profile="required fields")
    assert (named(report), report.passed) == ({"protocol.repeatable"}, [])


def test_a_figure_that_the_engine_never_uses_does_not_pass():
    report = short_run(*fault("moves by the button cost").edits)
    assert (named(report), "patch.time" in report.hidden) == ({"buy.time"}, True)


@pytest.mark.parametrize("words", ["One shape lacks a cell", "One shape has a cell in the wrong place"])
def test_an_engine_that_can_only_refuse_a_patch_is_told_which(words):
    (failure,) = short_run(*fault(words).edits, profile="bare").failures
    assert (failure.subject, failure.certainty) == (fault(words).subject, "likely")


def test_a_move_that_the_engine_took_on_trust_confirms_nothing():
    """A quilt that loses its patches would also want leather, and would have room for it."""
    trusting = "if not cells <= BOARD - me.quilt:", "if False:"
    report = short_run(*fault("Leather is owed on a full").edits, *trusting, profile="bare", goes_on=True)
    assert {(f.rule.split(".")[0], f.certainty) for f in report.failures} == {("leather", "likely")}


def test_a_misreading_of_parts_hides_nothing_else():
    chosen = [fault("read as anticlockwise"), fault("Only the top left square")]
    report = stored_run(*edits_of(*chosen), profile="everything")
    assert told(report) == {("place.rotate", "confirmed"), ("tile.any-square", "confirmed")}


def test_a_fault_of_the_engines_own_deal_says_so():
    edit = "            self.earlier.clear()", "            self.game.leather[0] += request['cmd'] == 'deal'"
    (failure,) = stored_run(edit[0], "\n".join(edit), profile="everything").failures
    assert (failure.rule, "its own `deal`" in failure.to_json().message, failure.cases) == (
        "leather.spaces",
        True,
        [],
    )
