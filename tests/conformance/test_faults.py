"""Engines with faults, alone and together, are told just what is wrong with them."""

import random

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.runner import Options
from patchwork_ref.conformance.suite.cases import encode
from patchwork_ref.conformance.variant import NEVER
from patchwork_ref.render.text import failure_body
from tests.helpers import fault, named
from tools.faults import grading
from tools.faults.catalogue import FAULTS
from tools.faults.engines import PROFILES, check_faults, check_source, edited, load, source_of, with_features
from tools.faults.unlisted import UNLISTED

ORIGINAL = Options(grading.ORIGINAL)


@pytest.fixture(autouse=True)
def seeded():
    """Some faulty engines use chance."""
    random.seed(0)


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
    "words",
    [
        ("One time is too long", "for one seat only", "Player 1 starts"),
        ("Leather is owed on a full", "moving past the last space", "Income is counted twice"),
        ("One cost is too low", "One payday is a space late", "A tie goes to player 0"),
        ("The token moves before", "Patches cannot be flipped", "An empty cell costs 1"),
        ("paid for before its place", "Only the top left square", "first to arrive moves"),
        ("share one list of leather", "One income is too low", "The last button"),
    ],
    ids=str,
)
def test_no_fault_hides_another(words):
    chosen = list(map(fault, words))
    report = check_faults(chosen, "every field", ORIGINAL)
    assert named(report) == {fault.rule for fault in chosen}
    assert len(report.failures) == len(chosen)


@pytest.mark.parametrize("profile", ["everything", "every field"])
def test_each_of_many_table_errors_is_its_own_failure(profile):
    errors = grading.table_errors(25, random.Random(2))
    report = check_faults([*errors, fault("A tie goes to player 0")], profile, ORIGINAL)
    expected = {(error.rule, error.subject) for error in errors} | {("score.tie", "")}
    assert {(failure.rule, failure.subject) for failure in report.failures} == expected
    assert report.unexplained == 0


@pytest.mark.parametrize(
    ("words", "said"), [("counted twice", "twice"), ("two scores are swapped", "swapped")]
)
def test_it_says_what_the_engine_does_instead(words, said):
    (failure,) = check_faults([fault(words)], options=ORIGINAL).failures
    assert (failure.certainty, said in failure.hint) == ("confirmed", True)


@pytest.mark.parametrize("words", ["counted twice", "A tie goes to player 0", "ends at the start row + 7"])
def test_an_unknown_fault_is_likely_and_its_rule_does_not_pass(words):
    options = Options(grading.ORIGINAL, is_withheld=lambda change: True)
    report = check_faults([fault(words)], options=options)
    (failure,) = report.failures
    assert (failure.certainty, failure.rule.split(".")[0]) == ("likely", fault(words).section)
    assert fault(words).rule not in report.passed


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


def test_an_engine_that_can_only_refuse_is_told_to_declare_its_ids():
    (failure,) = check_faults([fault("numbered in another order")], "bare", ORIGINAL).failures
    assert (failure.rule, "declare its table" in failure.hint) == ("patch.ids", True)


def test_the_stand_in_for_an_unknown_price_is_never_shown():
    report = check_faults([fault("One shape lacks a cell"), fault("Player 1 starts")], "bare", ORIGINAL)
    assert named(report) == {"patch.shape", "setup.first-player"}
    assert not any(str(NEVER) in failure_body(failure) for failure in report.failures)


@pytest.mark.parametrize("unlisted", UNLISTED, ids=lambda fault: fault.description)
def test_an_unlisted_fault_is_an_edit_that_applies(unlisted):
    assert load(source_of([unlisted]))({"cmd": "hello"})["protocol"] == 1


def test_a_figure_that_the_engine_never_uses_does_not_pass():
    report = check_faults([fault("moves by the button cost")], "every field", ORIGINAL)
    assert (named(report), "patch.time" in report.unchecked) == ({"buy.time"}, True)


def test_what_is_left_over_is_not_also_called_chance():
    words = ["share one list of leather", "fits unrotated", "all of its time.", "The offer stops at"]
    words += ["Listing the moves sorts", "a space too long"]
    chosen = list(map(fault, words))
    assert named(check_faults(chosen, "every field", ORIGINAL)) == {fault.rule for fault in chosen}


def test_two_faults_in_one_value_are_both_confirmed():
    report = check_faults(
        [fault("two scores are swapped"), fault("An empty cell costs 1")], "every field", ORIGINAL
    )
    assert (named(report), report.unexplained) == ({"score.buttons", "score.empty-cells"}, 0)


def test_a_list_that_changes_the_game_is_not_blamed_on_a_refusal():
    chosen = list(map(fault, ["Listing the moves sorts", "One cost is too low", "Only the number of cells"]))
    assert named(check_faults(chosen, "every field", ORIGINAL)) == {fault.rule for fault in chosen}
