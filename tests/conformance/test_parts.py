"""The search and the shrinker, each alone."""

import pytest

from patchwork_ref import Buy, load_ruleset
from patchwork_ref.conformance.diagnosis.games import Games
from patchwork_ref.conformance.diagnosis.search import Search
from patchwork_ref.conformance.diagnosis.shrink import shrink
from patchwork_ref.conformance.diagnosis.trials import ending_with
from patchwork_ref.conformance.model.script import Start
from patchwork_ref.conformance.model.variant import REFERENCE
from patchwork_ref.conformance.suite.stored import shipped_games
from tests.conformance.traces import compared, mover, script


def shrunk(fails, trials=100):
    game, asked = shipped_games("original")[0], []

    def still_fails(trial):
        asked.append(trial)
        return (trial, trial) if fails(trial) else None

    whole = ending_with(Start(game.ruleset, game.circle), game.moves)
    return shrink(whole, REFERENCE, lambda trial: True, still_fails, trials), asked


def test_shrinking_keeps_only_what_the_failure_needs():
    trial, _ = shrunk(lambda trial: any(isinstance(move, Buy) for move in trial.lead))
    assert [type(move) for move in trial.lead] == [Buy]
    assert trial.before(REFERENCE)


def test_shrinking_stops_at_its_budget_and_invents_nothing():
    record, asked = shrunk(lambda record: False, trials=5)
    assert (record, len(asked)) == (None, 5)


def searched(*compared_games):
    games = Games([load_ruleset()], REFERENCE)
    for game in compared_games:
        games.add(game)
    search = Search(games)
    search.run()
    return [hypothesis.sentence for hypothesis in games.learnt()], search.unexplained


BUYING_7 = script([7], "buy 7 a1 b1 c1 d1")


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({}, []),
        ({"time": 4}, ["Patch 7 has the time 4, not 3."]),
        ({"income": 5}, ["Patch 7 has the income 5, not 1."]),
    ],
)
def test_a_figure_is_read_off_one_reply(change, found):
    right = compared(script([3], "buy 3 a1 b1 c1")), compared(script([8], "buy 8 a1 b1 c1 a2"))
    assert searched(compared(BUYING_7, mover(**change)), *right) == (found, frozenset())


def test_replies_that_contradict_each_other_are_left_unexplained():
    found, unexplained = searched(*(compared(BUYING_7, mover(income=income)) for income in (1, 1, 1, 5)))
    assert (found, "income" in unexplained) == ([], True)
