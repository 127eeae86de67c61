"""Ties the Z3 model to the engine: the same successors, the same refusals, the same result."""

from functools import cache
from random import Random

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from patchwork_ref import Buy, Leather, load_ruleset, play, scores, strategies, winner
from patchwork_ref.conformance.suite.probes import broken_rule, probes
from patchwork_ref.conformance.suite.shipped import shipped_games
from patchwork_ref.conformance.tags import turns_of
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.moves import cells_of
from patchwork_ref.game.quilt import CELLS, on_quilt
from proofs.induction import well_formed
from proofs.model import ADVANCE, BUY, LEATHER, NOBODY, Model, mask_of

RARE = ["leather-discarded", "two-paydays", "tile-by-leather", "tile-by-patch", "second-square", "one-short"]
RARE += ["few-left", "wrapped", "tied", "to-shared", "overshoot", "exact-price", "leather-gone", "game-over"]
MASK = z3.BitVec("mask", len(CELLS))


@cache
def model_of(ruleset):
    return Model(ruleset)


@cache
def shape_term(ruleset, patch):
    return model_of(ruleset).forms_shape(ruleset.patch[patch], MASK)


def pairs(position, state):
    """Each term of the position, with its value in the state."""
    for seat, player in enumerate(state.players):
        yield from (
            (getattr(position, name)[seat], getattr(player, name)) for name in ("time", "buttons", "income")
        )
        yield from zip(position.quilt[seat], (int(player.quilt.covers(cell)) for cell in CELLS), strict=True)
    yield from ((term, patch in state.circle) for patch, term in position.in_circle.items())
    yield from ((position.distance[patch], place) for place, patch in enumerate(state.circle))
    yield from ((term, space in state.leather) for space, term in position.on_track.items())
    for name in ("tile", "turn", "last_mover", "leather_in_hand"):
        yield getattr(position, name), NOBODY if getattr(state, name) is None else getattr(state, name)


def evaluator(model, state, move=None):
    known = list(pairs(model.before, state))
    if move:
        cells, action = cells_of(move), model.action
        inside = tuple(filter(on_quilt, cells))
        shaped = isinstance(move, Buy) and z3.substitute(
            shape_term(model.ruleset, move.patch), (MASK, mask_of(inside))
        )
        known += [
            (
                action.kind,
                BUY if isinstance(move, Buy) else LEATHER if isinstance(move, Leather) else ADVANCE,
            ),
            (action.patch, getattr(move, "patch", 0)),
            (action.off_quilt, inside != cells),
            (action.shaped, shaped is not False and z3.is_true(z3.simplify(shaped))),
            *zip(action.cells, (int(cell in cells) for cell in CELLS), strict=True),
        ]
    values = z3.Model()
    for term, value in known:
        values.update_value(term, z3.BoolVal(value) if isinstance(value, bool) else z3.IntVal(value))

    def evaluate(term):
        result = values.eval(term, model_completion=True)
        return result.as_long() if z3.is_int(result) else z3.is_true(result)

    return evaluate


def assert_same_step(model, state, move):
    value, rule = evaluator(model, state, move), broken_rule(state, move)
    assert next((name for name, holds in model.refusals if value(holds)), None) == rule
    assert value(model.legal) == (rule is None)
    if rule is None:
        after = play(state, move)
        assert [
            (term, expected) for term, expected in pairs(model.after, after) if value(term) != expected
        ] == []
        if after.is_over:
            assert tuple(value(model.score(model.after, seat)) for seat in (0, 1)) == scores(after)
            assert [value(model.wins(model.after, seat)) for seat in (0, 1)].index(True) == winner(after)


@settings(max_examples=60)
@given(strategies.games().filter(lambda record: record.moves), st.integers())
def test_model_and_engine_agree(record, seed):
    model, states = model_of(record.ruleset), record.states()
    assert_same_step(model, states[-2], record.moves[-1])
    for probe in probes(states[-1], Random(seed)):
        assert_same_step(model, states[-1], probe.move)


@pytest.mark.parametrize("name", builtin_rulesets())
@pytest.mark.parametrize("tag", RARE)
def test_they_agree_on_the_rare_turns_of_the_suite(name, tag):
    model, seats = model_of(load_ruleset(name)), set()
    for record in shipped_games(name):
        states = record.states()
        for turn in turns_of(record.moves, states):
            if tag in turn.tags and states[turn.first].turn not in seats:
                seats.add(states[turn.first].turn)
                for index in range(turn.first, turn.last):
                    for move in (
                        record.moves[index],
                        *(probe.move for probe in probes(states[index], Random(0))),
                    ):
                        assert_same_step(model, states[index], move)
                assert evaluator(model, states[turn.last])(z3.And(well_formed(model, model.before)))
    assert seats == {0, 1}


@given(strategies.games())
def test_the_model_starts_where_the_engine_does(record):
    model, states = model_of(record.ruleset), record.states()
    assert [evaluator(model, state)(model.at_setup()) for state in states[:2]] == [True, False][: len(states)]


def test_a_wrong_model_is_noticed():
    class Generous(Model):
        def buttons_gained(self):
            return super().buttons_gained() + 1

    record = shipped_games("original")[0]
    with pytest.raises(AssertionError):
        assert_same_step(Generous(record.ruleset), record.states()[0], record.moves[0])
