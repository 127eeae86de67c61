"""Ties the Z3 model to the engine on generated games. `prove` does so on the witnesses and the suite."""

from functools import cache
from random import Random

import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st

from patchwork_ref import load_ruleset, strategies
from patchwork_ref.conformance.suite.probes import near_misses
from patchwork_ref.proofs.model import Model, of_seat
from patchwork_ref.proofs.obligations import Budget
from patchwork_ref.proofs.replay import Replay
from patchwork_ref.proofs.runner import THEOREMS


@cache
def replay_of(ruleset):
    return Replay(Model(ruleset))


@given(strategies.games().filter(lambda record: record.moves), st.integers())
def test_model_and_engine_agree(record, seed):
    replay, states = replay_of(record.ruleset), record.states()
    assert (replay.is_setup(states[0]), replay.is_setup(states[1])) == (True, False)
    assert replay.disagreement(states[-2], record.moves[-1]) == ""
    for _, move in near_misses(states[-1], Random(seed)):
        assert replay.disagreement(states[-1], move) == ""


class Generous(Model):
    def buttons_gained(self):
        return super().buttons_gained() + 1


class Capped(Model):
    def too_dear(self):
        return z3.Or(super().too_dear(), of_seat(self.seat, self.before.income) >= 24)


class Strict(Model):
    def too_dear(self):
        return self.figures["cost"] >= of_seat(self.seat, self.before.buttons)


@pytest.mark.parametrize(
    ("model", "theorem"),
    [(Generous, "model.rare-turns"), (Strict, "model.rare-turns"), (Capped, "income.maximum")],
)
def test_a_wrong_model_is_noticed(model, theorem):
    assert THEOREMS[theorem].check(model(load_ruleset()), Budget()).status != "proved"
