"""The words of a report send the reader to the right place."""

import pytest

from patchwork_ref.conformance.suite.stored import stored_scripts
from tests.conformance.short_runs import only, short_run, stored_run
from tests.helpers import named
from tools.faults import catalogue as line

SQUARE = "any(square <= me.quilt for square in SQUARES)"


def said(report):
    return " ".join(failure.to_json().message for failure in report.failures)


@pytest.mark.parametrize(
    "edits",
    [
        (SQUARE, "len(me.quilt) >= 56"),
        (line.EARN, "me.income += income // 4"),
        ("cells <= BOARD - me.quilt", "cells <= BOARD - other.quilt"),
        ("self.tile is None and any(", "any("),
    ],
    ids=str,
)
def test_neither_the_patch_nor_the_place_is_said_to_matter_where_it_does_not(edits):
    words = said(short_run(*edits, goes_on=True))
    assert (bool(words), "same patch" in words, "same place" in words) == (True, False, False)


def test_a_trait_that_every_wrong_reply_shares_is_named():
    words = said(short_run(line.PAY, "me.buttons -= cost * (1 + place // 2) + place // 2 * time"))
    assert ("same place in the offer: number 3" in words, "same patch" in words) == (True, False)


def test_wrong_pay_on_a_move_that_reaches_no_payday_is_no_fault_of_income():
    assert named(short_run(line.PAY, "me.buttons -= cost + me.income * (time % 2)")) == {"buy.pay"}


def test_strict_alternation_is_a_fault_of_the_turn_alone():
    report = short_run(line.PASS_TURN, "if not self.due:")
    assert (named(report), "should have gone" in said(report)) == ({"turn.again"}, False)


def test_one_missing_placement_is_named():
    report = short_run(
        "    return found\n", "    return {c: t for c, t in found.items() if t != 'buy 3 a1 b1 c1'}\n"
    )
    assert (named(report), "`buy 3 a1 b1 c1`" in report.failures[0].hint) == ({"place.anywhere"}, True)


def test_rows_hold_every_input_of_the_step():
    (failure,) = short_run(line.INCOME, "me.buttons += me.buttons").failures
    assert {"buttons before", "income", "paydays", "buttons expected", "got"} <= set(failure.rows[0])


def test_swapped_columns_of_a_declared_table_are_one_mistake():
    swapping = (
        "\nCELLS = [",
        "\nPATCHES = {n: (time, cost, income) for n, (cost, time, income) in PATCHES.items()}\nCELLS = [",
    )
    report = short_run(*swapping, profile="everything")
    assert (len(report.failures), "swapped" in said(report)) == (2, True)


@pytest.mark.parametrize("figure", ["0, 10**9, 0", "10**9, 5, 0", "0, 5, 10**9", "-(10**9), 5, 0"])
def test_no_loop_is_sized_by_a_figure_that_the_engine_reports(figure):
    safely = line.SPACES, "for space in range(max(0, me.time + 1), min(end, END) + 1):"
    assert short_run("= 0, 5, 0", f"= {figure}", line.OFFER, "self.circle[:2]", *safely).failures


def test_an_index_that_wraps_is_a_fault_of_the_edge():
    wrapped = "cells = frozenset((r % 9 if r < 0 else r, c) for r, c in cells); me, other ="
    shaped = (
        "if cells not in placements(patch) or",
        "if not (cells in placements(patch) or self.wraps and cells <= BOARD) or",
    )
    edits = "me, other =", f"self.wraps = any(r < 0 for r, _ in cells); {wrapped}", *shaped
    with only(lambda suite, ruleset: stored_scripts(ruleset, "placements")):
        report = stored_run(*edits)
    assert (named(report), "goes over the top edge" in said(report)) == ({"place.on-quilt"}, True)
