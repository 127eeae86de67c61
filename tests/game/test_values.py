import pickle
import typing
from copy import deepcopy
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings

import patchwork_ref
from patchwork_ref import (
    Buy,
    Cell,
    IllegalMove,
    Leather,
    legal_moves,
    load_ruleset,
    new_game,
    parse_move,
    perft,
    play,
    step,
    strategies,
)
from patchwork_ref.conformance.suite.stored import shipped_games
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.events import Kind
from patchwork_ref.game.quilt import CELLS
from tests.helpers import game
from tools.bench import baseline
from tools.bench.engine import plain_walk


def test_a_seed_gives_one_circle():
    assert new_game(seed=1) == new_game(seed=1) != new_game(seed=2)
    assert new_game(seed=1).circle[:5] == (14, 21, 10, 27, 20)


@pytest.mark.rules("setup.circle")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a circle or a seed"),
        ({"circle": range(1, 34), "seed": 1}, "either a circle or a seed"),
        ({"circle": range(1, 34)}, "patch 1 must be last"),
        ({"circle": [2, *range(2, 33), 1]}, "patch 2 is there twice"),
        ({"circle": [*range(2, 33), 1]}, "lacks patch 33"),
        ({"circle": [*range(3, 35), 1]}, "no patch 34"),
        ({"seed": 1, "ruleset": "deluxe"}, "unknown ruleset 'deluxe'"),
    ],
)
def test_bad_setup(arguments, message):
    with pytest.raises(ValueError, match=message):
        new_game(**arguments)


def test_values_are_frozen_and_pickle_small():
    state = game([3], "buy 3 a1 b1 c1").states()[-1]
    legal_moves(state)
    for value, field in (
        (state, "turn"),
        (state.players[0], "time"),
        (state.ruleset, "name"),
        (parse_move("leather a1"), "cell"),
    ):
        with pytest.raises(AttributeError):
            setattr(value, field, 0)
    assert len(pickle.dumps(state)) < 4000
    assert len({state, pickle.loads(pickle.dumps(state))}) == 1


def test_the_patch_table_cannot_be_changed():
    ruleset = replace(load_ruleset())
    with pytest.raises(TypeError):
        ruleset.patch[1] = ruleset.patch[2]
    assert not hasattr(ruleset.patch, "pop")
    assert deepcopy(ruleset).patch == ruleset.patch


@pytest.mark.parametrize("column", [-27, -26, -18, -1, 9, 25, 26, 34, 52])
def test_a_cell_off_the_quilt_is_never_written_as_one_on_it(column):
    assert parse_move(str(Leather(Cell(0, column)))).cell not in CELLS
    assert parse_move(str(Buy(1, (Cell(0, column),)))).cells[0] not in CELLS


def test_a_refusal_pickles_with_its_figures():
    with pytest.raises(IllegalMove) as refusal:
        game([30], "buy 30 a1 b1 c1 d1 a2 b2").states()
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (copy.rule, copy.reason) == ("buy.afford", "patch 30 costs 10 and player 0 has 5")


def test_text_is_not_a_move():
    with pytest.raises(TypeError, match="parse_move"):
        play(new_game(seed=0), "advance")


@given(strategies.states())
def test_indexing_agrees_with_iteration(state):
    moves, listed = legal_moves(state), list(legal_moves(state))
    assert [moves[index] for index in range(len(moves))] == listed
    assert list(moves[-3:]) == listed[-3:]
    assert moves == legal_moves(state)
    for index in (len(listed), -len(listed) - 1):
        with pytest.raises(IndexError):
            moves[index]


@settings(max_examples=25)
@given(strategies.states())
def test_perft_counts_what_a_plain_walk_does(state):
    depth = 3 if len(legal_moves(state)) < 40 else 2
    assert perft(state, depth) == plain_walk(state, depth)
    assert perft(state, 0) == 1


def test_the_benchmark_baseline_plays_the_same_game():
    for seed in range(30):
        state, rng = new_game(seed=seed), Random(seed)
        theirs = baseline.random_game(list(state.circle), Random(seed))
        while not state.is_over:
            state = play(state, rng.choice(legal_moves(state)))
        assert theirs.buttons == [player.buttons for player in state.players]


def test_events_account_for_every_change():
    kinds = set()
    for record in shipped_games("original"):
        for before, move in zip(record.states(), record.moves, strict=False):
            result = step(before, move)
            amounts = {
                kind: sum(e.amount for e in result.events if e.kind == kind) for kind in typing.get_args(Kind)
            }
            old, new = before.players[before.turn], result.state.players[before.turn]
            assert new.buttons - old.buttons == amounts["earned"] + amounts["payday"] - amounts["paid"]
            assert new.time - old.time == amounts["moved"]
            assert old.quilt.empty_cells - new.quilt.empty_cells == amounts["sewed"]
            assert result.state.leather_due == bool(amounts["leather"])
            assert (result.state.tile != before.tile) == bool(amounts["tile"])
            assert {event.rule for event in result.events} <= rules().keys()
            kinds |= {event.kind for event in result.events}
    assert kinds == set(typing.get_args(Kind))


def test_a_state_prints_readably():
    lines = str(game([3], "buy 3 a1 b1 c1").states()[-1]).splitlines()
    assert lines[0] == "player 1 to move"
    assert lines[2].split("  ")[0] == "buttons 3, income 0"
    assert lines[4].startswith("1 # # # . . . . . .")


def test_the_public_surface_has_no_any():
    for name in set(patchwork_ref.__all__) - {"Move"}:
        assert "Any" not in str(typing.get_type_hints(getattr(patchwork_ref, name)))


def test_a_move_drawn_in_one_position_is_still_checked_in_another():
    state = new_game(seed=1)
    move = legal_moves(state)[5]
    after = play(state, move)
    with pytest.raises(IllegalMove):
        play(after, move)
    legal_moves(after)
    with pytest.raises(IllegalMove):
        play(after, move)
