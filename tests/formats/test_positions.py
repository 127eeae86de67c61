import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchwork_ref import (
    InputError,
    legal_moves,
    load_ruleset,
    new_game,
    parse_position,
    position_key,
    read_records,
    state_from_json,
    state_to_json,
    strategies,
    winner,
)
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.positions import why_not_well_formed
from patchwork_ref.formats.records import Record, entry_from_json, record_from, with_result
from patchwork_ref.formats.rulesets import builtin_rulesets, ruleset_from_json
from tests.helpers import game

# Player 0 is on space 2 with patch 3, and player 1 on space 3.
STATE = game([3], "buy 3 a1 b1 c1", "advance").states()[-1]
KEY = position_key(STATE)
FULL = ["#" * 9] * 9
CROWDED = ruleset_from_json({"name": "crowded", "leather": [1, 2, 3, 9, 10, 30, 31, 52, 53]})
EDITIONS = [*builtin_rulesets().values(), CROWDED]


def changed(state=STATE, first=(), second=(), **fields):
    data = state_to_json(state)
    return data | {"players": [data["players"][0] | dict(first), data["players"][1] | dict(second)]} | fields


def last_state(name):
    return next(read_records(SPEC / "games" / f"{name}.json")).states()[-1]


@pytest.mark.parametrize("ruleset", EDITIONS, ids=lambda ruleset: ruleset.name)
@given(data=st.data())
def test_both_forms_are_read_back_and_every_real_position_is_well_formed(ruleset, data):
    for state in data.draw(strategies.games(ruleset, finished=True)).states():
        from_key = parse_position(position_key(state), CROWDED)
        from_json = state_from_json(json.loads(json.dumps(state_to_json(state))), ruleset)
        for found in (from_key, from_json):
            assert found._replace(last_mover=state.last_mover) == state
            assert winner(found) == winner(state)
        assert position_key(from_key) == position_key(state)
        assert why_not_well_formed(state) is None


def test_a_tie_is_broken_by_winner():
    tie = last_state("tie")
    assert [winner(state_from_json(changed(tie, winner=seat))) for seat in (0, 1)] == [0, 1]
    with pytest.raises(ValueError, match="`winner` must say who got home first"):
        state_from_json(changed(tie, winner=None))


def test_which_ruleset_a_position_has():
    revised = load_ruleset("revised")
    assert state_from_json(changed()).ruleset.name == "original"
    assert state_from_json(changed(), "revised").ruleset == revised
    assert state_from_json(changed(ruleset="revised"), "halloween").ruleset == revised
    with pytest.raises(ValueError, match="not a built-in one; give its file"):
        parse_position(position_key(new_game(seed=1, ruleset=CROWDED)))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (changed(second={"time": 54}), "`players[1].time` is 54, but the track runs from 0 to 53"),
        (changed(first={"time": -1}), "`players[0].time` is -1"),
        (changed(first={"buttons": -1}), "`players[0].buttons` is -1"),
        (changed(second={"income": -2}), "`players[1].income` is -2"),
        (changed(first={"quilt": ["........."] * 8}), "$.players[0].quilt"),
        (changed(turn=1), "`turn` is 1, but the tokens are on 2 and 3"),
        (changed(turn=2), "`turn` is 2"),
        (changed(turn=None), "`turn` says that the game is over, but the tokens are on 2 and 3"),
        (changed(first={"time": 53}, second={"time": 53}), "so the game is over"),
        (changed(last_state("tie"), leather_due=True), "`leather_due` is true"),
        (changed(first={"quilt": FULL}, leather_due=True), "player 0 has no room"),
        (changed(tile=2), "`tile` is 2"),
        (changed(circle=[4, 5, 4]), "`circle` has patch 4 twice"),
        (changed(circle=[34]), "`circle` has patch 34"),
        (changed(leather=[20, 20]), "`leather` has space 20 twice"),
        (changed(leather=[54]), "`leather` has space 54"),
        (changed(scores=[1, 2]), "`scores` has 1 and 2, but the game is not over"),
        (changed(winner=0), "`winner` is 0, but the game is not over"),
        (changed(ruleset="deluxe"), "unknown ruleset 'deluxe'"),
        ({key: value for key, value in changed().items() if key != "tile"}, "missing required field `tile`"),
        ([], "a position is a JSON object"),
    ],
)
def test_json_that_is_not_playable(data, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        state_from_json(data)


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ("", "has 7 parts"),
        (KEY[1:], "`ruleset` is"),
        (KEY.replace("turn.0.0", "turn.2.0"), "`turn` names player 2"),
        (KEY.replace("turn.0.0", "turn.1.0"), "the player behind moves"),
        (KEY.replace("turn.0.0", "turn.0.-1"), "cannot be negative"),
        (KEY.replace(".0.7/", ".0/"), "`players[0]` is '2.3.0'"),
        (KEY.replace(".0.7/", f".0.{1 << 81:x}/"), "`players[0].quilt` has a cell beyond"),
        (KEY + ".4", "patch 4 twice"),
        (KEY + ".", "`circle` is"),
    ],
)
def test_a_key_that_is_not_playable(key, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        parse_position(key)


@given(st.integers(0, len(KEY)), st.integers(0, 3), st.text("0123456789af./-turnove ", max_size=3))
def test_a_damaged_key_is_refused_or_can_be_played_to_the_end(at, lost, added):
    try:
        state = parse_position(KEY[:at] + added + KEY[at + lost :])
    except InputError:
        return
    assert not legal_moves(advance_until(record_from(state)).states()[-1])


@pytest.mark.parametrize(
    ("data", "law", "figures"),
    [
        (changed(leather=[26, 32, 44, 50]), "leather", "is [20, 26, 32, 44, 50], not [26, 32, 44, 50]"),
        (changed(second={"time": 20}), "leather", "the leading token is on 20"),
        (changed(leather_due=True), "leather", "has 1 to sew on, but 0 left the track"),
        (changed(circle=STATE.circle[1:]), "cells", "the quilts cover 3 cells, but"),
        (changed(circle=[3, *STATE.circle]), "cells", "the circle cover 0 and the leather 0"),
        (changed(second={"time": 20}, leather=[26, 32, 44, 50]), "cells", "the leather 1, which makes 4"),
        (changed(second={"income": 1}), "income", "0 and 1 make 1, but the patches"),
        (changed(tile=1), "the tile", "player 1 holds the tile, but has covered no 7×7"),
        (changed(last_state("tile-by-patch"), tile=None), "the tile", "nobody holds the tile"),
    ],
)
def test_a_broken_law_is_named_with_its_figures(data, law, figures):
    broken = why_not_well_formed(state_from_json(data))
    assert broken.law == law
    assert figures in broken.reason


@given(strategies.games(), st.integers(0, 70))
def test_a_record_may_start_from_a_position(whole, count):
    states = whole.states()[min(count, len(whole.moves)) :]
    record = Record(whole.ruleset, (), whole.moves[count:], states[0])
    assert (record.circle, record.states()) == (states[0].circle, states)
    data = json.loads(json.dumps(with_result(record)))
    assert "circle" not in data
    for start in (data["start"], position_key(states[0])):
        read = entry_from_json(data | {"start": start}).record
        assert list(map(state_to_json, read.states())) == list(map(state_to_json, states))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"start": changed(turn=1)}, "`start`: the position is not playable: `turn` is 1"),
        ({"start": {"turn": 0}}, "`start`: Object missing required field"),
        ({"start": KEY, "ruleset": "revised"}, "that of `start` is 'original'"),
        ({"start": changed(), "circle": [1]}, "`circle` is not that of `start`"),
    ],
)
def test_a_bad_start(fields, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        entry_from_json({"moves": [], **fields})


@pytest.mark.parametrize("own", ["2024-05-01 10:00", 0, {"player": 0}])
def test_a_record_with_a_circle_may_have_a_start_of_its_own(own):
    assert entry_from_json(game([]).to_json() | {"start": own}).record == game([])
