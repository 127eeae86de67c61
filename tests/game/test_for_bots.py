"""The names for those who test a bot against the reference."""

import inspect
from dataclasses import replace

import pytest
from hypothesis import given

import patchwork_ref
from patchwork_ref import (
    Buy,
    Cell,
    Quilt,
    legal_moves,
    load_ruleset,
    new_game,
    placements,
    position_key,
    score,
    scores,
    state_to_json,
    strategies,
    symmetries,
)
from patchwork_ref.api import MEMBERS
from patchwork_ref.conformance.suite.stored import shipped_games
from patchwork_ref.conformance.verify import Compared, verify
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.records import entry_from_json
from tests.helpers import game


def test_a_score_is_as_if_the_game_ended_now():
    state = game([3], "buy 3 a1 b1 c1").states()[-1]
    assert [score(state, 0), score(state, 1), score(state._replace(tile=1), 1)] == [-153, -157, -150]
    last = advance_until(game([])).states()[-1]
    assert (score(last, 0), score(last, 1)) == scores(last)
    with pytest.raises(ValueError, match="0 or 1"):
        score(state, -1)


@given(strategies.states())
def test_placements_are_the_legal_purchases_of_one_patch(state):
    purchases = [move for move in legal_moves(state) if isinstance(move, Buy)]
    for patch in (*state.circle[:4], 99):
        assert list(placements(state, patch)) == [move for move in purchases if move.patch == patch]


def test_nothing_can_be_placed_while_leather_is_due_or_after_the_end():
    for record in (advance_until(game([]), 20), advance_until(game([]))):
        assert len(placements(record.states()[-1], 2)) == 0


def test_a_key_never_changes():
    state = game([3], "buy 3 a1 b1 c1").states()[-1]
    circle = ".".join(map(str, state.circle))
    assert position_key(state) == f"a25eabfbb831/turn.1.0/2.3.0.7/0.5.0.0//20.26.32.44.50/{circle}"


def test_keys_are_equal_just_when_positions_are():
    states = {state for record in shipped_games("original") for state in record.states()}
    pairs = {(position_key(state), str(state_to_json(state))) for state in states}
    assert len(pairs) == len({key for key, _ in pairs}) == len({position for _, position in pairs})
    tied = advance_until(game([])).states()[-1]
    assert position_key(tied) != position_key(tied._replace(last_mover=1 - tied.last_mover))


def test_a_key_knows_a_ruleset_by_its_figures():
    original = load_ruleset()
    rulesets = [original, replace(original, name="my own"), replace(original, tile_points=8)]
    ours, renamed, changed = (position_key(new_game(seed=1, ruleset=ruleset)) for ruleset in rulesets)
    assert ours == renamed != changed


def test_symmetries_turn_clockwise_and_then_mirror():
    found = symmetries(Quilt().covering((Cell(0, 1),)))
    assert [str(*quilt.cells()) for quilt in found] == ["b1", "i2", "h9", "a8", "h1", "i8", "b9", "a2"]


def test_a_finished_record_writes_its_result():
    finished, compared = advance_until(game([])), Compared()
    assert verify(entry_from_json(finished.to_json(result=True)), compared) is None
    assert compared.results == 1
    assert finished.to_json(result=True).keys() - finished.to_json().keys() == {"scores", "winner"}
    assert "scores" not in game([], "advance").to_json(result=True)


@pytest.mark.parametrize(
    "name", [name for name in patchwork_ref.__all__ if name[0].isupper() and name != "Move"]
)
def test_whatever_can_be_reached_is_documented(name):
    kind = getattr(patchwork_ref, name)
    reachable = {member for member in (*vars(kind), *inspect.get_annotations(kind)) if member[0] != "_"}
    assert reachable == set(MEMBERS.get(name, ()))
