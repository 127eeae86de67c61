"""An engine with several faults is told them all in one run."""

import random

import pytest

from patchwork_ref.conformance.runner import Options
from patchwork_ref.conformance.variant import NEVER
from patchwork_ref.render.text import failure_body
from tests.helpers import fault, named
from tools.faults import grading
from tools.faults.engines import NO_TABLE, check_faults, check_source, edited, with_features

ORIGINAL = Options(grading.ORIGINAL)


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


def test_the_stand_in_for_an_unknown_price_is_never_shown():
    report = check_faults([fault("One shape lacks a cell"), fault("Player 1 starts")], "bare", ORIGINAL)
    assert named(report) == {"patch.shape", "setup.first-player"}
    assert not any(str(NEVER) in failure_body(failure) for failure in report.failures)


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


@pytest.mark.parametrize(
    ("words", "profile"),
    [
        (("Only the top left square", "The square's last cell"), "every field"),
        (("The middle square is missed", "The square's last cell"), "every field"),
        (("The circle is read anticlockwise", "The token goes one place too far"), "required fields"),
        (("The circle is read anticlockwise", "An advance moves the neutral token"), "required fields"),
        (("Income is counted twice", "One payday is a space late", "One income is too low"), "bare"),
        (("A payday pays again when it is left", "Only the latest patch earns"), "bare"),
        (("One reply in 500", "A patch is paid for before"), "every field"),
        (("numbered in another order", "One cost is too high"), "every field"),
    ],
    ids=str,
)
def test_faults_that_change_one_field_are_told_apart(words, profile):
    chosen = list(map(fault, words))
    assert named(check_faults(chosen, profile, ORIGINAL)) == {fault.rule for fault in chosen}


def test_a_rule_that_another_fault_keeps_out_of_sight_does_not_pass():
    """Player 1 never gets the tile, so no score shows that it would count nothing for them."""
    report = check_faults(
        [fault("goes to player 0, whoever"), fault("for one seat only")], "every field", ORIGINAL
    )
    assert (named(report), "score.tile" in report.unchecked) == ({"tile.award"}, True)


def test_two_changes_that_add_up_to_one_are_replaced_by_it():
    """A square of side 8, less its last row and column, is a search that stops one short."""
    words = [
        "simply alternate",
        "start with an income",
        "pays only when it is landed",
        "square stops one short",
    ]
    chosen = list(map(fault, words))
    source = edited([*(text for one in chosen for text in one.edits), *NO_TABLE, *with_features("moves")])
    assert named(check_source(source, ORIGINAL)) == {one.rule for one in chosen}
