"""`verify` passes each kind of claim when it is true, and fails it when it is false."""

import json
import re

import pytest

from patchwork_ref import Buy, InputError, legal_moves, perft, read_records, state_to_json
from patchwork_ref.conformance.verify import verify
from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.records import entry_from_json, record_from
from patchwork_ref.game.quilt import in_corner
from tests.helpers import game

# The offer is 9, which is not its own mirror image, 16, which costs all 5 buttons, and 30, which costs more.
OPENING = game([9, 16, 30])
STATE = OPENING.states()[0]
LEGAL = list(legal_moves(STATE))
NINE = STATE.ruleset.patch[9].shape
TOO_DEAR = str(Buy(30, STATE.ruleset.patch[30].shape.cells))
PLAY = {"cmd": "play", "move": "advance"}


def rule_broken(record):
    failure = verify(entry_from_json(json.loads(json.dumps(record))))
    return failure and failure.rule


def without(is_lacking):
    return [str(m) for m in LEGAL if not (isinstance(m, Buy) and m.patch == 9 and is_lacking(m.cells))]


def in_parts(move):
    return {"action": "buy", "patch": move.patch, "cells": move.cells}


TEXTS = without(lambda cells: False)
AT_ONE_POSITION = [
    ({"legal": TEXTS}, None),
    ({"Legal": [text.upper() for text in reversed(TEXTS * 2)]}, None),
    ({"legal": [{"action": "advance"}, *map(in_parts, LEGAL[1:])]}, None),
    ({"legal": [{"action": "advance"}, *map(in_parts, LEGAL[1:-1])]}, "place.edges"),
    ({"legal": []}, "advance.always-allowed"),
    ({"legal": [*TEXTS, TOO_DEAR]}, "buy.afford"),
    ({"legal": [text for text in TEXTS if not text.startswith("buy 16")]}, "buy.exact-price"),
    ({"legal": without(lambda cells: True)}, "buy.next-three"),
    ({"legal": without(lambda cells: in_corner(cells) not in NINE.rotations)}, "place.reflect"),
    ({"legal": without(lambda cells: in_corner(cells) in NINE.rotations)}, "place.reflect"),
    ({"legal": without(lambda cells: in_corner(cells) == NINE.cells)}, "place.rotate"),
    ({"legal": without(lambda cells: (8, 8) in cells)}, "place.edges"),
    ({"legal": without(lambda cells: (4, 4) in cells)}, "place.anywhere"),
    ({"legal_moves": len(LEGAL)}, None),
    ({"legal_moves": 0}, "place.anywhere"),
    ({"illegal": ["leather a1", {"move": TOO_DEAR, "rule": "buy.afford"}]}, None),
    ({"illegal": ["advance"]}, "advance.always-allowed"),
    ({"illegal": [{"move": TEXTS[1], "rule": "buy.afford"}]}, "buy.afford"),
    ({"illegal": [{"move": TEXTS[0], "rule": "no.such-rule"}]}, "advance.always-allowed"),
    ({"illegal": [{"move": TOO_DEAR, "rule": "place.on-quilt"}]}, "buy.afford"),
    ({"state": {"turn": 7}}, "any"),
]


@pytest.mark.parametrize(("claims", "rule"), AT_ONE_POSITION)
def test_a_claim_is_checked_wherever_it_stands(claims, rule):
    # After player 0's advance, player 1 has the same choices.
    for fields in (
        {"setup": claims},
        {"moves": [{"move": "advance", **claims}]},
        {"requests": [{"cmd": "start"}, PLAY, {"cmd": "undo", **claims}]},
    ):
        found = rule_broken(OPENING.to_json() | fields)
        assert found if rule == "any" else found == rule


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"setup": {"state": state_to_json(STATE)}}, None),
        ({"setup": {"state": {"players": [{}, {"buttons": 6}]}}}, "setup.buttons"),
        ({"perft": {"0": 1, "2": perft(STATE, 2)}}, None),
        ({"perft": {"1": len(LEGAL), "2": perft(STATE, 2) + 1}}, "place.anywhere"),
        ({"requests": [PLAY, {"cmd": "deal", "state": {"turn": 0}}]}, None),
        ({"requests": [PLAY | {"state": {"turn": 0}}]}, "turn.behind-moves"),
        ({"requests": [PLAY | {"rule": "leather.at-once"}]}, "leather.at-once"),
        ({"requests": [PLAY | {"move": TOO_DEAR}]}, "buy.afford"),
        ({"requests": [PLAY | {"move": TOO_DEAR, "rule": "buy.afford", "state": {"turn": 0}}]}, None),
    ],
)
def test_the_claims_of_a_whole_record(fields, rule):
    assert rule_broken(OPENING.to_json() | fields) == rule


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"setup": {"legal": ["pass"]}}, "in the first position, `legal`: 'pass' is not a move"),
        ({"setup": {"legal": [{"action": "buy"}]}}, "needs `cells`"),
        ({"setup": {"illegal": [{"rule": "buy.afford"}]}}, "missing required field `move`"),
        ({"perft": {"deep": 1}}, "$.perft"),
        ({"requests": [{"cmd": "undo"}]}, "request 1: `undo` has no move to take back"),
        ({"requests": [{"cmd": "play"}]}, "`play` needs a `move`"),
        ({"requests": [{"cmd": "moves", "move": "advance"}]}, "only `play` can have"),
    ],
)
def test_a_claim_that_cannot_be_read_is_no_pass(fields, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        rule_broken(OPENING.to_json() | fields)


def test_a_claim_that_takes_too_long_is_no_pass(cli):
    done = cli("verify", "-", "--timeout", 0.05, stdin=json.dumps(OPENING.to_json() | {"perft": {"30": 1}}))
    assert done.returncode == 2
    assert "`perft` at depth 30 could not be checked in 0.05 s" in done.stderr


def test_a_wrong_claim_after_leather_that_was_due_at_the_start():
    whole = next(read_records(SPEC / "games" / "tile-by-leather.json"))
    start = next(state for state in whole.states() if state.leather_due)
    move = {"move": str(legal_moves(start)[0]), "state": {"tile": 1}}
    assert rule_broken(record_from(start).to_json() | {"moves": [move]}) == "tile.complete"


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (["buy 3 a1 b1 c1"], ["buy 9 a1 b1 c1 a2"], None),
        (["buy 3 a1 a2 a3"], ["buy 9 a1 b1 c1 a2"], "and the quilt differ on b1 c1 a2 a3"),
        (["buy 3 a1 b1 c1"], ["buy 3 a1 b1 c1", "leather a2"], "has patch 3, which is"),
        (["buy 3 a1 b1 c1", "leather a1"], [], "has `leather a1`, which does not fit"),
        (["buy 3 a1 b1 c1"], ["leather a1", "leather b1", "leather c1", "leather a2"], "income of 0, not 2"),
    ],
)
def test_pieces_must_make_the_quilt(first, second, cause):
    data = state_to_json(game([3, 9], "buy 3 a1 b1 c1", "buy 9 a1 b1 c1 a2").states()[-1])
    for player, pieces in zip(data["players"], (first, second), strict=True):
        player["pieces"] = [{"move": move} for move in pieces]
    failure = verify(entry_from_json(data))
    assert cause in failure.message if cause else failure is None


def test_a_key_that_is_not_checked_gets_one_note(cli):
    move = {
        "move": "advance",
        "legal": True,
        "reward": 1,
        "state": {"turn": 1, "players": [{"score": 3}, {}]},
    }
    record = OPENING.to_json() | {"moves": [move], "margin": 3, "name": "a", "\x1b[2J": 0}
    done = cli("verify", "-", "--json", "report.json", stdin=f"{json.dumps(record)}\n" * 2)
    keys = [note.split("`")[1] for note in done.report["notes"]]
    assert keys == ["margin", "\x1b[2J", "moves[].legal", "moves[].reward", "moves[].state.players[].score"]
    assert (done.returncode, done.stdout.count("is not checked"), "\x1b" in done.stdout) == (0, 5, False)


def test_a_whole_game_with_its_masks_is_not_too_long(cli):
    record = OPENING.to_json() | {"moves": [{"move": "advance", "legal": TEXTS * 100}]}
    assert cli("verify", "-", stdin=json.dumps(record)).returncode == 0
