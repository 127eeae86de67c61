"""Half-finished engines, each standing for its kind. They are told what is true, and little else."""

import json
from random import Random

import pytest

from patchwork_ref.conformance.play.options import Options
from patchwork_ref.formats.known import Known
from patchwork_ref.formats.rulebook import section_of
from patchwork_ref.render.report import MAX_LINES, report_text
from tests.conformance.short_runs import assert_cases_show_it_again, edits_of, short_run, stored_run, told
from tests.helpers import fault, named
from tools.faults import catalogue as line
from tools.faults import drawing, grading
from tools.faults.engines import NO_TABLE, REQUIRED_FIELDS, check_source, edited, with_features

ORIGINAL = Options(grading.ORIGINAL, games=0)
NO_TILE = fault("The tile is never awarded").edits


def reporting(*fields):
    state = "self.game.state()"
    players = f"[{{k: v for k, v in p.items() if k in {fields}}} for p in {state}['players']]"
    view = f"{{k: v for k, v in {state}.items() if k in {(*fields, 'turn')}}} | {{'players': {players}}}"
    return f'return {{"state": {state}}}', f'return {{"state": {view}}}'


def test_many_omissions_get_their_own_names_and_nothing_else():
    edits = [line.EARN, "me.buttons += income", line.INCOME, "pass", line.ADVANCE_PAY, "pass", *NO_TILE]
    edits += [*fault("cannot be flipped").edits, *reporting("time", "buttons", "quilt", "circle", "scores")]
    report = check_source(edited([*edits, *NO_TABLE, *with_features("moves", "rejects")]), ORIGINAL)
    found = {"patch.income", "income.whole-quilt", "advance.buttons", "place.reflect"}
    assert found <= named(report) <= found | {"tile.award"}
    assert not any(failure.subject for failure in report.failures)
    assert not {"tile.award", "income.paydays"} & set(report.passed)


def test_a_score_that_is_settled_in_the_purse_is_one_failure():
    settling = f"{line.OVER}\n        for seat in range(2 * self.over): self.players[seat].buttons = self.score(seat)"
    edits = line.OVER, settling, "[self.score(0), self.score(1)]", "[p.buttons for p in self.players]"
    (failure,) = short_run(*edits, goes_on=True).failures
    assert (section_of(failure.rule) in ("score", "end"), failure.certainty) == (True, "likely")


@pytest.mark.parametrize("coin", ["random", "COIN"], ids=["unseeded", "seeded"])
def test_a_tossed_coin_is_a_fault_of_who_starts(coin):
    edits = (
        "self.over = 0, False",
        f"self.over = {coin}.randrange(2), False",
        "END = 53",
        "END = 53; COIN = random.Random(1)",
    )
    (failure,) = short_run(*edits).failures
    assert failure.rule == "setup.first-player"


def test_a_patch_that_must_touch_late_in_the_game_is_a_fault_of_placing():
    touches = "any({(r, c + 1), (r, c - 1), (r + 1, c), (r - 1, c)} & me.quilt for r, c in cells)"
    fits = f"me = self.players[self.turn]; return cells.isdisjoint(me.quilt) and (not me.time or {touches})"
    assert named(short_run(line.FITS, fits)) == {"place.anywhere"}


@pytest.mark.parametrize("fields", [("tile",), ()], ids=["with the tile reported", "with scores alone"])
def test_an_engine_with_no_tile_is_told_so(fields):
    edits = *NO_TILE, *reporting("time", "buttons", "quilt", "scores", *fields)
    (failure,) = short_run(*edits, profile="everything", goes_on=True).failures
    assert (failure.rule, "never awarded" in failure.hint) == ("tile.award", True)


def test_rewards_by_another_patchs_time_name_only_rules_that_each_wrong_move_exercised():
    first = "self.reach = me.time + PATCHES[self.circle[0]][1]"
    edits = "        place = self.circle.index(patch)", f"        {first}; place = self.circle.index(patch)"
    edits += (
        line.ADVANCE_PAY,
        f"{line.ADVANCE_PAY}; self.reach = end",
        line.SPACES,
        "for space in range(me.time + 1, self.reach + 1):",
    )
    report = stored_run(*edits, profile="everything")
    assert {section_of(rule) for rule in named(report)} == {"buy", "leather"}
    assert {failure.certainty for failure in report.failures} == {"likely"}


def test_offer_is_the_place_in_the_engines_own_circle():
    stale = []

    def watch(process, direction, text, seen={}):  # noqa: B006
        message = json.loads(text)
        seen.update(message.get("state", {}))
        if message.get("action") == "buy" and message["patch"] in seen["circle"]:
            stale.append(message.get("offer") != seen["circle"].index(message["patch"]))

    report = short_run(*fault("The first patch of the offer leaves").edits, profile="everything", log=watch)
    assert {section_of(rule) for rule in named(report)} == {"buy"}
    assert len(stale) > 100
    assert not any(stale)


def test_a_crash_is_reported_whatever_else_is_wrong():
    edits = *NO_TILE, line.DUE, "assert me.quilt != BOARD; self.due = True"
    report = stored_run(*edits, profile="everything", known=[Known("tile.award")])
    assert (told(report), report.verdict) == ({("protocol.stays-up", "confirmed")}, "FAIL")
    assert_cases_show_it_again(report, *edits, profile="everything")


def test_a_report_opens_with_its_list_and_is_never_long():
    words = ["Player 1 starts", "An advance always pays one", "first to arrive moves", "cannot be flipped"]
    words += ["The token goes one place", "The token moves before", "The last button"]
    errors = drawing.table_errors(60, Random(0))
    report = short_run(*edits_of(*map(fault, words), *errors), profile="everything")
    lines = "\n".join(text.plain for text in report_text(report)).splitlines()
    assert lines[0] == "8 things to fix, in this order:"
    assert MAX_LINES // 2 < len(lines) <= MAX_LINES


def test_wrong_marks_on_the_track_are_one_table():
    report = short_run("[5, 11, 17,", "[6, 10, 17,")
    text = "\n".join(text.plain for text in report_text(report))
    assert told(report) == {(f"income.paydays space {space}", "confirmed") for space in (5, 11)}
    assert text.startswith("1 thing to fix:\n  1  track  confirmed  2 marks on the track are wrong.")


def test_a_wrong_step_leaves_the_rules_of_the_next_in_doubt():
    """If the first to land on leather leaves it there, the second gets it."""
    report = stored_run(*fault("Leather is taken only when it is passed").edits)
    assert named(report) == {"leather.landing"}
    assert "leather.first-only" in report.unchecked


def test_no_feature_is_asked_for_when_a_failure_put_its_like_out_of_use():
    edits = *fault("paid for before its place is checked").edits, *with_features("rejects")
    report = check_source(edited(edits), ORIGINAL)
    assert "place.no-overlap" in report.unchecked
    assert not [what for what, rules in report.unlocks if "place.no-overlap" in rules]


def test_a_game_is_printed_with_the_circle_that_the_engine_had():
    lacking = "\nCELLS = [", "\ndel PATCHES[29], SHAPES[29]\nCELLS = ["
    report = short_run(*lacking, *fault("An advance always pays one").edits, profile="everything")
    words = " ".join(text.plain for text in report_text(report)).split()
    circle = words[words.index("game,") :][:35]
    assert ("28" in circle, "29" in circle) == (True, False)


@pytest.mark.parametrize("features", [(), ("moves",)], ids=["bare", "with moves"])
def test_nothing_is_confirmed_of_a_quilt_that_may_be_wrong_unseen(features):
    """It owes leather on what should be a full quilt, since its own has holes."""
    holed = fault("last cell is not sewn")
    edits = *holed.edits, *NO_TABLE, *with_features(*features), *REQUIRED_FIELDS
    report = check_source(edited(edits), ORIGINAL)
    assert {failure.certainty for failure in report.failures} == {"likely"}


def test_a_wrong_price_is_found_beside_a_wrong_test_of_the_purse():
    prices = (
        "\nCELLS = [",
        "\nPATCHES |= {n: (PATCHES[n][0] - 1, *PATCHES[n][1:]) for n in (10, 18, 29)}\nCELLS = [",
    )
    report = short_run(*prices, *fault("The last button").edits, goes_on=True, is_known=False)
    found = {"buy.exact-price", *(f"patch.cost patch {number}" for number in (10, 18, 29))}
    assert told(report) == {(name, "confirmed") for name in found}


def test_a_hypothesis_that_only_takes_back_part_of_another_is_not_confirmed():
    assert named(stored_run(*fault("when player 1 is home").edits, profile="everything")) == {"end.both-home"}


def test_a_wrong_field_leaves_in_doubt_the_unreported_ones_that_it_reads():
    """An engine that is silent on leather shows a fault in it only by whose turn it is."""
    report = stored_run(*fault("On a shared space the richer").edits, profile="bare")
    assert not [rule for rule in report.passed if section_of(rule) == "leather"]


def test_a_patch_that_is_refused_in_some_places_is_a_fault_of_placing():
    report = stored_run(*fault("The middle cell is never used").edits, profile="bare")
    assert {section_of(rule) for rule in named(report)} == {"place"}
