"""The verdict, on hand-built traces. Whatever is proposed to it, it passes nothing that is broken."""

from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.catalogue.hypotheses import HYPOTHESES
from patchwork_ref.conformance.model.trace import Breach
from patchwork_ref.conformance.model.variant import REFERENCE, Variant
from patchwork_ref.conformance.suite.stored import stored_scripts
from patchwork_ref.conformance.verdict.compare import compare
from patchwork_ref.conformance.verdict.coverage import chains_of
from patchwork_ref.conformance.verdict.known import Incident, entry_for, fingerprint
from patchwork_ref.conformance.verdict.status import Proposal, Run, judge, outcome
from patchwork_ref.formats.known import Known
from tests.conformance.test_compare import BUY, BUYING, TO_THE_END, loaded
from tests.conformance.traces import (
    FEATURES,
    compared,
    mover,
    opponent,
    replying,
    script,
    state,
    trace_of,
    without,
)

RULESET = load_ruleset()
NOTHING = Proposal(REFERENCE)
LATE_INCOME = next(own for own in HYPOTHESES if own.rule == "income.new-patch-counts")
# It passes the first payday, and leaves 3 buttons.
EARNING = script([9], "buy 9 a1 b1 c1 a2")
ENDING = script([], *TO_THE_END)
HISTORY = {"protocol.repeatable"}


@cache
def right(every=None):
    return [compared(each, every=every) for each in stored_scripts(RULESET, "first moves", "short games")]


def judged(*games, proposal=NOTHING, selected=(), known=(), before=None, **facts):
    run = Run([*(right() if before is None else before), *games], [RULESET], FEATURES, REFERENCE)
    return judge(run._replace(**facts), proposal, selected, known)


def proposing(*hypotheses):
    return Proposal(Variant(hypotheses))


def late_income():
    return compared(EARNING, mover(buttons=1))


def test_few_runs_are_a_pass():
    names = ("failed", "stopped", "checked", "unchecked", "strict")
    results = {
        " ".join(name for name, on in zip(names, flags, strict=True) if on): outcome(
            **dict(zip(names, flags, strict=True))
        )
        for flags in product((False, True), repeat=5)
    }
    assert {name for name in results if results[name] == "PASS"} == {
        "checked",
        "checked unchecked",
        "checked strict",
    }
    assert [results[name] for name in ("", "stopped checked", "failed stopped")] == [
        "NOTHING CHECKED",
        "STOPPED",
        "FAIL",
    ]


def test_a_rule_passes_only_once_all_its_goals_are_met():
    verdict = judged()
    assert (verdict.has_failed, verdict.hidden) == (False, [])
    assert {"turn.again", "buy.time", "protocol.stays-up", "protocol.exits"} <= set(verdict.passed)
    assert "place.anywhere" in verdict.partly_checked
    assert "buy.last-patches" in set(verdict.unchecked) - set(verdict.partly_checked)
    assert set(verdict.partly_checked) <= set(verdict.unchecked)
    assert set(verdict.passed).isdisjoint(verdict.unchecked)


def test_a_rule_about_a_feature_that_the_engine_lacks_does_not_apply():
    def applies(rule, *features):
        verdict = judged(features=features)
        return rule in (*verdict.passed, *verdict.unchecked)

    assert [applies("protocol.load"), applies("protocol.load", "load")] == [False, True]
    assert [applies("protocol.undo"), applies("protocol.undo", "undo")] == [False, True]
    assert [applies("protocol.repeatable"), applies("protocol.repeatable", "deal-only")] == [True, False]


def test_no_rule_passes_in_a_run_that_is_not_whole():
    assert judged(is_whole=False).passed == []
    assert "protocol.exits" in judged(has_exited=False).unchecked


def test_a_field_earns_nothing_where_it_is_missing():
    def partly_checked(change):
        return judged(compared(ENDING, change), before=[]).partly_checked

    assert "score.empty-cells" in partly_checked(None)
    assert "score.empty-cells" not in partly_checked(without("scores", "winner"))


def test_a_wrong_field_earns_nothing_but_the_others_of_its_reply_do():
    exercised = judged(compared(BUYING, mover(time=2)), before=[]).coverage.is_exercised
    assert (exercised("buy.time"), exercised("buy.pay")) == (False, True)


def test_a_wrong_reply_fails_the_run_and_hides_only_what_it_could_be_breaking():
    verdict = judged(compared(script([], "advance"), mover(buttons=9)))
    assert (verdict.has_failed, list(verdict.failing)) == (True, ["buttons"])
    assert set(verdict.hidden) == {"advance.buttons", *HISTORY}
    assert ("turn.again" in verdict.passed, "buy.pay" in verdict.partly_checked) == (True, True)
    assert {"protocol.stays-up", "setup.fresh-start"}.isdisjoint(verdict.passed)


def test_a_wrong_reply_hides_what_lies_upstream_in_fields_that_are_not_reported():
    def hidden(every):
        return judged(compared(script([7], BUY, "advance", "moves"), replying(["advance"]), every)).hidden

    assert ("buy.token-moves" in hidden(None), "buy.token-moves" in hidden(without("circle"))) == (
        False,
        True,
    )


def test_a_figure_of_the_other_player_is_its_own_rule():
    assert "turn.opponent-untouched" in judged(compared(BUYING, opponent(buttons=1))).hidden


@pytest.mark.parametrize(
    ("game", "rule"),
    [
        (script([], "moves", "advance"), "protocol.game-unchanged"),
        (script([], "advance", "undo", "advance"), "protocol.undo"),
        (loaded("advance"), "protocol.load"),
    ],
)
def test_a_wrong_reply_could_come_of_what_was_asked_before(game, rule):
    features = (*FEATURES, "load")
    assert rule in judged(compared(game, mover(buttons=9)), features=features).hidden
    assert rule not in judged(compared(script([], "advance"), mover(buttons=9)), features=features).hidden


def test_a_wrong_reply_could_come_of_an_earlier_game():
    game = late_income()
    assert "setup.fresh-start" not in judged(game).hidden
    game.trace.previous = trace_of(BUYING)
    assert "setup.fresh-start" in judged(game).hidden


def test_a_wrong_load_blames_no_other_rule():
    verdict = judged(compared(loaded(), mover(buttons=9)), features=(*FEATURES, "load"))
    assert (list(verdict.failing), verdict.hidden) == (["protocol.load"], ["protocol.load"])
    assert "buy.pay" in verdict.passed


def test_a_crash_on_an_illegal_move_fails_and_hides_the_rule_that_forbids_it():
    trace = trace_of(script([], "not leather a1"))
    trace.replies.pop()
    trace.breaches.append((1, Breach("protocol.stays-up", "It crashed.")))
    verdict = judged(compare(REFERENCE, trace), selected=["leather.only-when-due", "protocol.stays-up"])
    assert (list(verdict.failing), verdict.hidden, verdict.passed) == (
        ["protocol.stays-up"],
        ["leather.only-when-due"],
        [],
    )


def test_a_hypothesis_that_gives_every_reply_is_upheld_and_still_fails():
    verdict = judged(late_income(), before=[compared(BUYING)], proposal=proposing(LATE_INCOME))
    assert (verdict.upheld, verdict.unexplained, verdict.has_failed) == ([LATE_INCOME], {}, True)
    assert LATE_INCOME.rule not in (*verdict.passed, *verdict.unchecked)
    assert ("buy.pay" in verdict.hidden, HISTORY.isdisjoint(verdict.hidden)) == (True, True)


def test_a_hypothesis_that_a_right_reply_contradicts_is_not_upheld():
    verdict = judged(late_income(), compared(EARNING), before=[], proposal=proposing(LATE_INCOME))
    assert (verdict.upheld, list(verdict.failing)) == ([], ["buttons"])


@pytest.mark.parametrize("nonsense", HYPOTHESES[::12], ids=lambda hypothesis: hypothesis.rule)
def test_nonsense_passes_neither_the_engine_nor_its_broken_rule(nonsense):
    games = compared(BUYING), compared(script([], "advance"), mover(buttons=99))
    verdict = judged(*games, before=[], proposal=proposing(nonsense), known=[Known(nonsense.rule)])
    assert (verdict.has_failed, "advance.buttons" in verdict.passed) == (True, False)


def test_a_rule_that_a_failure_names_does_not_pass():
    assert "turn.again" not in judged(proposal=Proposal(REFERENCE, ["turn.again"])).passed


def test_a_selection_fails_just_where_a_wrong_reply_could_be_breaking_it():
    failed = [judged(late_income(), selected=[rule]).has_failed for rule in ("buy.pay", "turn.again")]
    assert failed == [True, False]
    assert judged(late_income(), selected=["turn.again"]).passed == ["turn.again"]


def test_an_upheld_hypothesis_fails_only_a_selection_that_has_its_rule():
    def fails(rule, hypothesis=LATE_INCOME):
        return judged(late_income(), before=[], proposal=proposing(hypothesis), selected=[rule]).has_failed

    assert (fails(LATE_INCOME.rule), fails("buy.pay")) == (True, False)
    assert fails("buy.pay", replace(LATE_INCOME, also=("buy.pay",)))
    assert fails(LATE_INCOME.rule, replace(LATE_INCOME, rule="turn.again", sentence="A wrong name."))


@pytest.mark.parametrize(
    ("line", "covers"),
    [
        (Known(LATE_INCOME.rule), True),
        (entry_for(LATE_INCOME), True),
        (Known(LATE_INCOME.rule, mistake="00000000"), False),
        (Known(LATE_INCOME.rule, replies=("0" * 12,)), False),
        (Known("buy.pay"), False),
    ],
)
def test_a_line_covers_what_a_hypothesis_of_its_rule_predicts(line, covers):
    assert (
        judged(late_income(), before=[], proposal=proposing(LATE_INCOME), known=[line]).has_failed != covers
    )


def test_a_bare_line_covers_nothing_else():
    known, new = [Known(LATE_INCOME.rule)], compared(BUYING, mover(buttons=9))
    assert judged(late_income(), before=[], known=known).has_failed
    assert judged(late_income(), new, before=[], proposal=proposing(LATE_INCOME), known=known).has_failed


def test_a_fingerprint_covers_just_the_replies_that_it_was_made_of():
    known = [Known("buy.pay", replies=(fingerprint(late_income().wrong),))]
    same, other = late_income(), compared(EARNING, mover(buttons=2))
    assert (judged(same, known=known).has_failed, judged(same, known=known).covered) == (False, {"buttons"})
    for games in (
        [other],
        [same, compared(BUYING, mover(buttons=9))],
        [same, compared(BUYING, state(tile=0))],
    ):
        assert judged(*games, before=[], known=known).has_failed


def test_a_known_crash_covers_no_other_crash():
    def crashing(*words):
        trace = trace_of(script([], *words))
        trace.replies.pop()
        trace.breaches.append((len(words), Breach("protocol.stays-up", "It crashed.")))
        return compare(REFERENCE, trace)

    first = crashing("advance")
    exact = [
        Known(
            "protocol.stays-up",
            replies=(fingerprint([Incident(first.trace.breaches[0][1], first.trace, 1)]),),
        )
    ]
    assert not judged(first, before=[], known=exact).has_failed
    assert judged(crashing("advance", "advance"), before=[], known=exact).has_failed
    assert judged(first, before=[], known=[Known("protocol.stays-up")]).has_failed


def test_a_breach_that_belongs_to_no_game_is_covered_by_its_rule():
    lingering = [Breach("protocol.exits", "It still ran.")]
    failed = [
        judged(breaches=lingering, known=[Known(rule)]).has_failed for rule in ("protocol.exits", "buy.pay")
    ]
    assert failed == [False, True]


def test_no_rule_passes_in_a_field_whose_samples_were_left_out():
    assert ("buy.time" in judged().passed, "buy.time" in judged(left_out=frozenset(["time"])).passed) == (
        True,
        False,
    )


@pytest.mark.parametrize("last", [BUY, "moves"])
def test_a_crash_hides_the_rules_that_allow_what_it_was_asked_about(last):
    trace = trace_of(script([7], last))
    trace.replies.pop()
    trace.breaches.append((1, Breach("protocol.stays-up", "It crashed.")))
    hidden = judged(compare(REFERENCE, trace)).hidden
    assert ("buy.next-three" in hidden, "buy.last-patches" in hidden) == (True, False)


@pytest.mark.parametrize(
    ("follows", "first", "lengths"), [(True, None, [4]), (False, None, [2, 2]), (True, state(tile=0), [2, 2])]
)
def test_two_games_count_as_one_only_if_the_second_had_to_follow_a_right_one(follows, first, lengths):
    games = compared(BUYING, first), compared(replace(BUYING, follows=follows))
    assert list(map(len, chains_of(games))) == lengths
