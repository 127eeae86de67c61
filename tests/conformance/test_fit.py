"""Fitting, on the replies to the short games alone."""

from dataclasses import replace
from functools import partial

import pytest

from patchwork_ref import legal_moves, load_ruleset
from patchwork_ref.conformance.diagnosis.changes import Change
from patchwork_ref.conformance.diagnosis.figures import by_formula, nearest_edition
from patchwork_ref.conformance.diagnosis.fit import Fit
from patchwork_ref.conformance.diagnosis.knowledge import DEVIATIONS
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.client import Client
from patchwork_ref.conformance.protocol.greeting import greet
from patchwork_ref.conformance.protocol.transport import InProcess
from patchwork_ref.conformance.suite.questions import Challenger, Questioner
from patchwork_ref.conformance.suite.shipped import short_games
from patchwork_ref.conformance.variant import REFERENCE, changed_keys, figure
from tests.helpers import fault
from tools.faults.engines import PROFILES, edited, load

RULES = load_ruleset()


def evidence(*edits, profile="every field", **options):
    clients = [Client(partial(InProcess, partial(load, edited([*edits, *PROFILES[profile]]))), timeout=5)]
    session, questioner = Session(clients, greet(clients, [RULES]).dialect), Questioner()
    fit = Fit(session.referee, REFERENCE, **options)
    for game in short_games(RULES):
        fit.add(session.play(questioner.case(game, game.states()), REFERENCE))
    return fit


def learnt(fit):
    fit.improve()
    table = fit.variant.table(RULES)
    figures = {key: figure(table, key) for key in changed_keys(RULES, table)}
    return sorted(deviation.rule for deviation in fit.variant.deviations), figures


def deviation(words):
    (found,) = (deviation for deviation in DEVIATIONS if words in deviation.sentence)
    return found


def test_each_fault_gets_its_deviation_and_nothing_else_is_kept():
    fit = evidence(
        *fault("Income is counted twice").edits, *fault("The last button").edits, "9 4 6 2", "9 4 3 2"
    )
    assert learnt(fit) == (["buy.exact-price", "income.whole-quilt"], {("time", 9): 3})
    assert fit.differing() == []


def test_a_change_that_the_engine_often_contradicts_is_not_kept():
    """Each price fits what is paid for its patch, but not what the patch may be bought with."""
    fit = evidence(*fault("time cost is paid").edits, is_withheld=lambda change: change.rule == "buy.pay")
    _, figures = learnt(fit)
    assert not {("cost", 19), ("cost", 20), ("cost", 30)} & figures.keys()
    assert fit.differing()


def test_two_wrong_figures_that_hide_each_other_are_both_found():
    _, figures = learnt(evidence("6 3 2 1 ##./.##", "6 5 2 1 ##./..#/.#."))
    assert {name for name, patch in figures if patch == 6} == {"cost", "shape"}
    assert figures["cost", 6] in (4, 5)


def test_a_reply_is_not_explained_by_making_its_move_illegal():
    fit = evidence(*fault("first to arrive moves").edits, profile="bare")
    outcome = fit.try_out(Change(deviation("read anticlockwise")), fit.referees.values())
    assert fit.differing()
    assert outcome.gains == 0


def test_a_deviation_that_forbids_legal_moves_is_challenged_once_in_each_way():
    circle, challenger = short_games(RULES)[0].circle, Challenger()

    def challenges(variant):
        return [
            move for _ in range(500) if (move := challenger.challenge(variant.start(RULES, circle), True))
        ]

    sent = challenges(REFERENCE.adding(deviation("No patch may lie on column a.")))
    assert 0 < len(sent) < 50
    assert set(sent) <= set(legal_moves(REFERENCE.start(RULES, circle).state))
    assert all(any(cell.column == 0 for cell in move.cells) for move in sent)
    assert challenges(REFERENCE) == []


def test_a_score_is_judged_on_the_position_that_the_engine_reports():
    fit = evidence(*fault("paid for moving past the last space").edits)
    assert any(referee.states[-1].is_over for referee in fit.differing())
    assert {difference.field for r in fit.differing() for difference in r.differences} == {"buttons"}


@pytest.mark.parametrize(
    ("time", "count"),
    [
        (lambda patch: patch.time + (patch.id in (3, 9, 11, 20)), 0),
        (lambda patch: patch.time + 1 + patch.id % 3, 0),
        (lambda patch: min(patch.time, 5), 4),
        (lambda patch: patch.time + patch.income, sum(patch.income > 0 for patch in RULES.patches)),
    ],
    ids=["a few slips", "many slips", "a cap", "a sum"],
)
def test_a_formula_is_told_from_slips(time, count):
    table = replace(RULES, patches=tuple(replace(patch, time=time(patch)) for patch in RULES.patches))
    assert len(by_formula(RULES, table)) == count


def test_an_engine_that_takes_part_of_a_ruleset_file_is_not_told_that_it_plays_another():
    mine = replace(RULES, name="mine", start_buttons=9, offer_size=4, tile_side=5)
    assert nearest_edition(mine, replace(RULES, name="mine")) == RULES
    assert nearest_edition(mine, replace(RULES, name="mine", start_buttons=9)) == mine
