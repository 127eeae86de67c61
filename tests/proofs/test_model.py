"""Ties the Z3 model to the engine on generated games, which needs no symbolic execution."""

from functools import cache
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchwork_ref import load_ruleset, strategies
from patchwork_ref.conformance.model.illegal import near_misses
from patchwork_ref.proofs.model import Model, of_seat
from tests.proofs.replay import Replay, rare_positions


@cache
def replay_of(ruleset):
    return Replay(Model(ruleset))


@given(strategies.games().filter(lambda record: record.moves), st.integers())
def test_model_and_engine_agree(record, seed):
    replay, states = replay_of(record.ruleset), record.states()
    assert replay.disagreement(states[-2], record.moves[-1]) == ""
    for move in near_misses(states[-1], Random(seed)):
        assert replay.disagreement(states[-1], move) == ""


class Generous(Model):
    def buttons_gained(self):
        return super().buttons_gained() + 1


class Strict(Model):
    def too_dear(self):
        return self.figures["cost"] >= of_seat(self.seat, self.before.buttons)


@cache
def rare_turns():
    return [(game.states()[-1], move) for game, move in rare_positions(load_ruleset())]


def test_model_and_engine_agree_on_rare_turns():
    replay = replay_of(load_ruleset())
    assert {replay.disagreement(state, move) for state, move in rare_turns()} == {""}


@pytest.mark.parametrize("model", [Generous, Strict])
def test_a_wrong_model_disagrees_on_a_rare_turn(model):
    replay = Replay(model(load_ruleset()))
    assert any(replay.disagreement(state, move) for state, move in rare_turns())
