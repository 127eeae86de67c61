"""The comparison, on hand-built traces."""

import pytest

from patchwork_ref import load_ruleset, new_game
from patchwork_ref.conformance.catalogue.hypotheses import HYPOTHESES
from patchwork_ref.conformance.model.script import Position, loading, script_of
from patchwork_ref.conformance.model.trace import Difference
from patchwork_ref.conformance.model.variant import REFERENCE, Variant
from patchwork_ref.conformance.verdict.compare import compare
from patchwork_ref.conformance.verdict.reported import compared_in, reported_throughout
from tests.conformance.traces import (
    compared,
    mover,
    opponent,
    replying,
    request,
    script,
    state,
    trace_of,
    without,
)

BUY = "buy 7 a1 b1 c1 d1"
BUYING = script([7], BUY)
# Player 1 lands on the first leather with the last of these.
TO_LEATHER = ["advance"] * 20
TO_THE_END = [*TO_LEATHER, "leather a1", *["advance"] * 6, "leather b1", *["advance"] * 6, "leather c1"]
TO_THE_END += [*["advance"] * 12, "leather d1", *["advance"] * 6, "leather e1", *["advance"] * 4]


def loaded(*words):
    return script_of(loading(load_ruleset(), Position(new_game(seed=1), ((), ()))), map(request, words))


def found(game):
    return [(wrong.difference.index, wrong.way, wrong.field) for wrong in game.wrong]


def test_right_replies_have_no_difference():
    game = compared(script([7], "moves", "not leather a1", BUY, "undo", *TO_THE_END, "moves"))
    assert (game.differences, game.is_lost, len(game.moments)) == ([], False, len(game.trace.requests))
    assert [moment.request for moment in game.moments[:5]] == ["start", "moves", "probe", "play", "undo"]
    assert (game.last.after.is_over, game.last.undos, len(game.last.played)) == (True, 1, len(TO_THE_END))


@pytest.mark.parametrize(
    ("change", "way", "field"),
    [
        (mover(buttons=3), "buttons", "buttons"),
        (mover(time=2), "time", "time"),
        (mover(income=0), "income", "income"),
        (mover(quilt=["#" * 9] + ["." * 9] * 8), "quilt", "quilt"),
        (opponent(buttons=3), "other", "buttons"),
        (state(turn=0), "turn", "turn"),
        (state(tile=0), "tile", "tile"),
        (state(leather=[20]), "leather-list", "leather"),
        (state(leather_due=True), "leather", "leather"),
        (state(circle=[1]), "circle", "circle"),
        (state(scores=[0, 0]), "scores", "scores"),
        (state(winner=0), "winner", "winner"),
    ],
)
def test_each_field_is_compared(change, way, field):
    game = compared(BUYING, change)
    assert (found(game), game.is_lost) == ([(1, way, field)], False)


def test_a_game_that_ends_too_soon_is_wrong_about_the_end():
    assert found(compared(BUYING, state(turn=None), without("scores", "winner"))) == [(1, "over", "turn")]


@pytest.mark.parametrize("field", ["buttons", "income"])
def test_one_slip_is_one_difference(field):
    def richer(moment, reply):
        reply["players"][0][field] += moment.index >= 1
        return reply

    game = compared(script([7], BUY, "advance"), every=richer)
    assert [(d.index, d.path, d.gap) for d in game.differences] == [(1, f"players[0].{field}", 1)]


def test_scores_are_those_of_the_engines_own_purses():
    def richer(moment, reply):
        reply["players"][0]["buttons"] += 9
        return reply | {"scores": [reply["scores"][0] + 9, reply["scores"][1]]}

    assert [d.field for d in compared(script([], *TO_THE_END), richer, without("winner")).differences] == [
        "buttons"
    ]


def test_while_leather_is_due_only_the_turn_is_compared():
    due = script([], *TO_LEATHER)
    assert compared(due, mover(buttons=0)).differences == []
    assert [d.field for d in compared(due, state(turn=0)).differences] == ["turn"]


def test_a_token_that_stops_short_of_leather_is_seen_to():
    def short(moment, reply):
        return mover(time=19)(moment, reply) | {"leather_due": False}

    assert Difference(20, "time", 1, 20, 19) in compared(script([], *TO_LEATHER), short).differences


def test_a_legal_move_that_is_refused():
    game = compared(BUYING, replying("no"))
    assert (found(game), game.is_lost, game.last.index) == ([(1, "denied", "moves")], False, 0)
    assert {"buy", ("patch", 7), "whole", "part"} <= game.wrong[0].tags


def test_nothing_is_compared_after_an_illegal_move_that_is_played():
    trace = trace_of(script([7], "not leather a1", "advance"))
    trace.replies[1] = trace.replies[0]
    game = compare(REFERENCE, trace)
    assert (found(game), game.is_lost, len(game.moments)) == ([(1, "allowed", "moves")], True, 2)
    assert "leather.only-when-due" in game.wrong[0].tags


@pytest.mark.parametrize(
    ("change", "way", "extent", "count"),
    [
        (lambda texts: [text for text in texts if text != BUY], "denied", "part", 1),
        (lambda texts: [text for text in texts if not text.startswith("buy 7")], "denied", "whole", 108),
        (lambda texts: [*texts, "buy 7 a1 b1 c1"], "allowed", "part", 1),
    ],
)
def test_a_list_has_one_difference_for_each_patch(change, way, extent, count):
    (wrong,) = compared(script([7], "moves"), lambda moment, texts: change(texts)).wrong
    assert (wrong.way, wrong.difference.index, wrong.difference.extent) == (way, 1, extent)
    assert (len(wrong.difference.moves), str(wrong.difference.move) in wrong.difference.moves) == (
        count,
        True,
    )


def test_a_list_may_repeat_itself_in_any_order():
    assert compared(script([7], "moves"), lambda moment, texts: texts[::-1] + texts).differences == []


def test_an_undo_that_forgets_ends_the_comparison():
    trace = trace_of(script([7], BUY, "undo", "advance"))
    trace.replies[2] = trace.replies[1]
    game = compare(REFERENCE, trace)
    assert ({index for index, _, _ in found(game)}, game.is_lost, len(game.moments)) == ({2}, True, 3)


def test_a_wrong_load_ends_the_comparison_but_a_wrong_result_does_not():
    games = (compared(loaded("advance"), every=change) for change in (state(tile=0), state(winner=0)))
    assert [(len(game.moments), game.wrong[0].is_of_load) for game in games] == [(1, True), (2, False)]


def test_an_id_that_we_do_not_know_ends_the_comparison():
    assert len(compared(script([7], "advance"), every=state(circle=[99])).moments) == 1


def test_an_engine_that_checks_nothing_shows_its_price_for_a_patch_that_is_too_dear():
    trace = trace_of(script([18]), features=())
    trace.requests.append(request("buy 18 a1 b1 c1 d1 e1"))
    trace.replies.append(
        trace_of(script([18], "advance"), mover(buttons=1), without("quilt", "circle")).replies[1]
    )
    gaps = {difference.field: difference.gap for difference in compare(REFERENCE, trace).differences}
    assert gaps["buttons"] == 3


def test_a_field_counts_only_where_it_is_there():
    def lacks_movers_income(moment, reply):
        del reply["players"][0]["income"]
        return reply

    game = compared(script([], "advance", "advance", "moves", "not leather a1"), every=None)
    states = compared(script([], "advance", "advance"), every=lacks_movers_income)
    assert [
        "income" in compared_in(*pair) for pair in zip(states.moments, states.trace.replies, strict=True)
    ] == [
        False,
        False,
        True,
    ]
    assert list(map(compared_in, game.moments[3:], game.trace.replies[3:])) == [
        {"allowed", "listed"},
        {"allowed"},
    ]
    assert "income" not in reported_throughout(states.trace)


@pytest.mark.parametrize(
    "name", ["circle", "tile", "scores", "winner", "income", "quilt", "leather", "leather_due"]
)
def test_a_field_that_is_missing_once_is_not_reported_throughout(name):
    lacking = trace_of(
        script([], "advance", "advance"), every=without(name, when=lambda moment: moment.index == 1)
    )
    assert reported_throughout(trace_of(BUYING)) - reported_throughout(lacking) == {name.removesuffix("_due")}


def test_at_setup_a_field_counts_only_if_both_players_have_it():
    def lacks_seconds_income(moment, reply):
        del reply["players"][1]["income"]
        return reply

    game = compared(script([]), lacks_seconds_income)
    assert "income" not in compared_in(game.moments[0], game.trace.replies[0])


def test_a_variant_decides_what_is_allowed():
    (stingy,) = (own for own in HYPOTHESES if own.sentence == "A player who can buy may not advance.")
    refusing = trace_of(script([], "advance"), replying("no"))
    assert (
        len(compare(REFERENCE, refusing).differences),
        compare(Variant((stingy,)), refusing).differences,
    ) == (1, [])


def test_the_rules_do_not_say_where_the_player_ahead_advances_to():
    trace = trace_of(script([], "advance", "advance"))
    trace.replies[1] = trace_of(script([], "advance"), state(turn=0)).replies[1]
    game = compare(REFERENCE, trace)
    assert (found(game), game.is_lost) == ([(1, "turn", "turn")], True)


def test_leather_stays_due_when_only_the_turn_is_wrong():
    assert compared(script([], *TO_LEATHER), state(turn=0)).last.reported.leather_due
