"""An engine with one fault is told just what is wrong with it."""

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.runner import Options
from patchwork_ref.conformance.suite.cases import encode
from tests.helpers import fault, named
from tools.faults import grading
from tools.faults.catalogue import FAULTS
from tools.faults.engines import (
    NO_TABLE,
    PROFILES,
    check_faults,
    check_source,
    edited,
    source_of,
    with_features,
)

ORIGINAL = Options(grading.ORIGINAL)


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: f"{fault.rule}: {fault.description}")
def test_fault_is_named(fault):
    # Deals, undoing and generated games take a third of a run, and most faults need none of them.
    is_of_feature = fault.rule in ("setup.circle", "setup.fresh-start", "protocol.undo")
    source = edited([*fault.edits, *(() if is_of_feature else with_features("moves", "rejects", "parts"))])
    report = check_source(source, Options(grading.ORIGINAL, games=0))
    assert 1 <= len(report.failures) <= 2
    first, *_ = (failure for failure in report.failures if failure.rule == fault.rule)
    assert fault.subject in ("", first.subject)
    assert not {fault.rule, *fault.also} & set(report.passed)
    assert first.expected != first.actual
    if first.cases and fault.rule not in ("protocol.repeatable", "patch.ids"):
        alone = check_source(source, Options([first.game.ruleset], [first.rule], [*map(encode, first.cases)]))
        assert first.rule in named(alone)


@pytest.mark.parametrize("profile", ["required fields", "bare"])
@pytest.mark.parametrize(
    "words",
    [
        "One income is too low",
        "One leather is a space late",
        "One cost is too high",
        "Leather is owed on a full",
    ],
)
def test_the_required_fields_are_enough(words, profile):
    (failure,) = check_faults([fault(words)], profile, ORIGINAL).failures
    assert (failure.rule, failure.subject) == (fault(words).rule, fault(words).subject)


@pytest.mark.parametrize(
    ("words", "said"), [("counted twice", "twice"), ("two scores are swapped", "swapped")]
)
def test_it_says_what_the_engine_does_instead(words, said):
    (failure,) = check_faults([fault(words)], options=ORIGINAL).failures
    assert (failure.certainty, said in failure.hint) == ("confirmed", True)


@pytest.mark.rules("leather.spaces")
@pytest.mark.parametrize("profile", ["everything", "bare"])
def test_an_engine_of_another_ruleset_is_told_so_and_judged_by_it(profile):
    other = fault("plays the other ruleset")
    report = check_faults([other, fault("An advance always pays one")], profile, ORIGINAL)
    assert report.plays == "revised"
    assert [failure.rule for failure in report.failures] == ["leather.spaces", "advance.buttons"]
    source = edited([*other.edits, "list(LEATHER)}", "['original']}"])
    assert check_source(source, Options([load_ruleset("revised")])).holds


@pytest.mark.parametrize(
    ("words", "moves"), [("The token moves before", 1), ("One time is too long", 4), ("A tie is a draw", 60)]
)
def test_games_are_short(words, moves):
    assert len(check_faults([fault(words)], "every field", ORIGINAL).failures[0].game.moves) <= moves


def test_a_selection_hides_other_causes_and_their_symptoms():
    source = source_of([fault("One cost is too high")], "every field")
    elsewhere = check_source(source, Options(grading.ORIGINAL, ["buy.pay"]))
    assert (elsewhere.failures, elsewhere.passed) == ([], ["buy.pay"])
    assert "patch.cost" in elsewhere.notes[0]
    assert named(check_source(source, Options(grading.ORIGINAL, ["patch.cost"]))) == {"patch.cost"}


def test_a_track_laid_out_at_random_is_one_failure():
    shuffled = "list(LEATHER[ruleset])", "sorted(random.sample(range(1, 54), 5))"
    report = check_source(edited([*shuffled, *PROFILES["required fields"]]), ORIGINAL)
    assert (named(report), report.passed) == ({"protocol.repeatable"}, [])


def test_an_engine_that_can_only_refuse_is_told_to_declare_its_ids():
    (failure,) = check_faults([fault("numbered in another order")], "bare", ORIGINAL).failures
    assert (failure.rule, failure.certainty) == ("patch.ids", "confirmed")
    assert "Declare its table" in failure.hint


def test_a_figure_that_the_engine_never_uses_does_not_pass():
    report = check_faults([fault("moves by the button cost")], "every field", ORIGINAL)
    assert (named(report), "patch.time" in report.unchecked) == ({"buy.time"}, True)


def test_under_other_ids_an_entry_that_could_be_either_twin_is_not_called_a_slip():
    """Patches 8 and 9 differ in time and income, and this engine never shows a time."""
    faults = [fault("numbered in another order"), fault("moves by the button cost")]
    report = check_faults(faults, "every field", ORIGINAL)
    assert named(report) == {"patch.ids", "buy.time"}
    assert "patch.income" not in report.passed


@pytest.mark.parametrize("words", ["One shape lacks a cell", "One shape has a cell in the wrong place"])
def test_an_engine_that_lists_no_moves_is_offered_shapes_until_it_takes_its_own(words):
    (failure,) = check_faults([fault(words)], "bare", ORIGINAL).failures
    (listed,) = check_faults([fault(words)], "every field", ORIGINAL).failures
    assert (failure.rule, failure.subject, failure.certainty) == ("patch.shape", listed.subject, "confirmed")


def test_a_move_that_the_engine_took_on_trust_confirms_nothing():
    """A quilt that loses its patches would also want leather, and would have room for it."""
    trusting = "if not cells <= BOARD - me.quilt:", "if False:"
    source = edited([*fault("Leather is owed on a full").edits, *trusting, *PROFILES["bare"]])
    (failure,) = check_source(source, ORIGINAL).failures
    assert (failure.rule, failure.certainty) == ("leather.full-quilt", "likely")
    assert "place.permanent" in failure.hint


def test_an_engine_that_sews_on_any_cells_is_told_of_its_ids_and_nothing_else():
    trusting = "if cells not in placements(patch) or not self.fits(cells):", "if False:"
    edits = [*fault("numbered in another order").edits, *trusting, *NO_TABLE, *with_features("moves")]
    report = check_source(edited(edits), ORIGINAL)
    assert (named(report), report.unexplained) == ({"patch.ids"}, 0)
