"""The board's check of what is pasted, held to `verify` on generated records and positions.

Each begins true in every claim, and is then spoilt at random: in its figures, its structure or its text.
"""

import json
from copy import deepcopy
from random import Random

from docs.generator.bundling import bundle
from docs.generator.scripts import board_data
from patchwork_ref import Buy, InputError, Record, legal_moves, parse_move, position_key, state_to_json
from patchwork_ref.conformance.verify import verify
from patchwork_ref.formats.records import read_entries, record_from
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.moves import cells_of
from patchwork_ref.game.quilt import in_corner
from patchwork_ref.game.refusals import refusal
from tests.docs.node import run_node

GAMES = [example.record for rule in rules().values() for example in rule.examples]
ODD_MOVES = [
    "advance",
    "leather e5",
    "leather j1",
    "buy 3 a1 b1 c1",
    "buy 99 a1",
    "BUY 2  b1 a1 a2",
    "buy 7 a0",
]
ODD_VALUES = [
    None,
    True,
    0,
    1,
    2,
    -1,
    54,
    1.0,
    0.5,
    10**16,
    float("nan"),
    "",
    "0",
    "Ann",
    [],
    [1, 2],
    ["a"],
    {},
    [{}, {}],
]
KEYS = [
    "turn",
    "time",
    "tile",
    "state",
    "players",
    "winner",
    "Winner",
    "scores",
    "start",
    "circle",
    "format",
    "ruleset",
]
KEYS += [
    "setup",
    "legal",
    "legal_moves",
    "illegal",
    "perft",
    "requests",
    "move",
    "rule",
    "pieces",
    "note",
    "__proto__",
]


def some(items, rng, chance):
    return {key: value for key, value in items.items() if rng.random() < chance}


def in_parts(move):
    patch = {"patch": move.patch} if isinstance(move, Buy) else {}
    return {"action": str(move).split()[0], **patch, "cells": [list(cell) for cell in cells_of(move)]}


def listed(state, rng):
    """As a generator might list them, at times with a whole kind of move left out."""
    moves = legal_moves(state)
    chosen = rng.choice(moves) if moves else None
    faults = [
        lambda move: move == chosen,
        lambda move: type(move) is type(chosen),
        lambda move: (
            isinstance(move, Buy)
            and in_corner(move.cells) not in state.ruleset.patch[move.patch].shape.rotations
        ),
        lambda move: (
            isinstance(move, Buy) and in_corner(move.cells) != state.ruleset.patch[move.patch].shape.cells
        ),
        lambda move: any(8 in cell for cell in cells_of(move)),
    ]
    is_left_out = rng.choice(faults) if rng.random() < 0.5 else lambda move: False
    return [rng.choice([str, in_parts])(move) for move in moves if not is_left_out(move)]


def claims(state, rng):
    whole = state_to_json(state)
    errors = [(text, refusal(state, parse_move(text))) for text in rng.sample(ODD_MOVES, 2)]
    found = {
        "state": some(whole, rng, 0.5) | {"players": [some(player, rng, 0.6) for player in whole["players"]]},
        "legal_moves": len(legal_moves(state)),
        "illegal": [{"move": text, "rule": error.rule} if error else text for text, error in errors],
    }
    mask = {"legal": listed(state, rng)} if rng.random() < 0.12 else {}
    return some({"state": found.pop("state")}, rng, 0.8) | some(found, rng, 0.15) | mask


def position(game, rng):
    states = game.states()
    if rng.random() < 0.3:
        return position_key(states[-1])
    document = state_to_json(states[-1]) | {"ruleset": game.ruleset.name}
    for seat in range(rng.choice([0, 0, 2])):
        own = (move for move, state in zip(game.moves, states, strict=False) if state.mover == seat)
        document["players"][seat]["pieces"] = [{"move": str(move)} for move in own if cells_of(move)]
    return document


def true_document(rng):
    game = rng.choice(GAMES)
    end = rng.choice([len(game.moves), rng.randint(0, len(game.moves))])
    first = max(0, end - rng.randint(0, 3))
    earlier = Record(game.ruleset, game.circle, game.moves[:first])
    kind = rng.choice(["position", "from a position", "from setup", "from setup"])
    if kind == "position":
        return position(earlier, rng)
    if kind == "from setup":
        record = Record(game.ruleset, game.circle, game.moves[:end])
        document = record.to_json(result=True)
    else:
        record = record_from(earlier.states()[-1], *game.moves[first:end])
        document = record.to_json(result=True) | {"start": position(earlier, rng)}
    states = record.states()
    if record.moves:
        document["moves"][-1] = {"move": document["moves"][-1], **claims(states[-1], rng)}
    plays = [{"cmd": "play", "move": str(move)} for move in record.moves[:1]]
    requests = [
        {"cmd": "start"},
        *plays,
        *({"cmd": "undo"} for _ in plays),
        {"cmd": "moves"} | claims(states[0], rng),
    ]
    extras = {
        "setup": claims(states[0], rng),
        "perft": {"1": len(legal_moves(states[-1]))},
        "requests": requests,
    }
    return document | some(extras, rng, 0.15)


def changed_text(text, rng):
    if not text or rng.random() < 0.2:
        return rng.choice([text.upper(), f" {text} ", *ODD_MOVES])
    place = rng.randrange(len(text))
    return text[:place] + rng.choice(["", "0", "1", "9", ".", "#", "-"]) + text[place + 1 :]


def spoilt(value, rng):
    """Goes down to some part of a JSON value, and changes it."""
    if isinstance(value, dict | list) and value and rng.random() < 0.88:
        key = (
            rng.choice(list(value))
            if isinstance(value, dict)
            else rng.choice([-1, rng.randrange(len(value))])
        )
        # Most claims lie deep.
        deep = [
            name
            for name in ("moves", "start", "state", "players")
            if isinstance(value, dict) and name in value
        ]
        key = rng.choice(deep) if deep and rng.random() < 0.5 else key
        value[key] = spoilt(value[key], rng)
        return value
    if rng.random() < 0.15:
        return deepcopy(rng.choice(ODD_VALUES))
    match value:
        case dict() if value and rng.random() < 0.6:
            key = rng.choice(list(value))
            value[rng.choice([key.title(), f"{key} ", *KEYS[:6], "note"])] = value.pop(key)
            return value
        case dict():
            return value | {rng.choice(KEYS): deepcopy(rng.choice(ODD_VALUES))}
        case list():
            return rng.choice([value[1:], value[:-1], value[::-1], value + value[:1]])
        case bool():
            return not value
        case int():
            return rng.choice([value + 1, value - 1, None])
        case str():
            return changed_text(value, rng)
    return rng.choice([0, 1, [1, 2]])


def miscounted(document, rng):
    """One figure or flag is changed, which leaves the document readable more often than not."""

    def places(value):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, dict | list) and key not in ("circle", "legal"):
                yield from places(item)
            elif isinstance(item, int | None) and key != "format":
                yield value, key

    if isinstance(document, dict) and (found := list(places(document))):
        parent, key = rng.choice(found)
        parent[key] = spoilt(parent[key], rng)
    return document


def generated_text(rng):
    document = true_document(rng)
    for _ in range(rng.choice([0, 1, 1, 1, 2])):
        document = rng.choice([spoilt, miscounted])(document, rng)
    text = json.dumps(document, indent=rng.choice([None, None, 1]))
    if rng.random() < 0.8:
        return text
    other = json.dumps(rng.choice(GAMES).to_json())
    twice = text.replace("{", f'{{"{rng.choice(KEYS)}": {rng.choice(["null", "1", "[]"])}, ', 1)
    deep = text.replace("{", f'{{"note": {"[" * (depth := rng.randint(30, 33))}{"]" * depth}, ', 1)
    forms = [
        f"[{other}, {text}]",
        f"[{text},]",
        f"{other}\r\n{text}\n",
        other + text,
        f"\ufeff{text}",
        f"[[{text}]]",
    ]
    return rng.choice([*forms, text[:-1], text.strip('"'), f"{text},", twice, deep, f"[{deep}]"])


def by_verify(text, path):
    path.write_bytes(text.encode())
    entries = list(read_entries(path))
    if any(isinstance(entry, InputError) for entry in entries):
        return "unreadable"
    try:
        return next((failure.rule for failure in list(map(verify, entries)) if failure), "pass")
    except InputError:
        return "unreadable"


def by_the_board(script, given):
    data = {name: value for name, value in board_data().items() if name in ("EDITIONS", "TITLES")}
    modules = {
        name: bundle(f"board/checking/{name}.js", **data) for name in ("records", "replay", "positions")
    }
    return run_node(script, given=json.dumps(given), **modules)


VERDICTS = """given.map((text) => {
  try {
    const checked = replay.replayAll(records.readRecords(text).map(({ game }) => game));
    return checked.find(({ fault }) => fault)?.fault.rule ?? "pass";
  } catch (error) {
    return error.name === "Error" ? "unreadable" : error.stack;
  }
})"""


def test_the_board_gives_the_verdict_that_verify_does(tmp_path):
    rng = Random(0)
    texts = [generated_text(rng) for _ in range(1000)]
    expected = [by_verify(text, tmp_path / "pasted.json") for text in texts]
    pairs = zip(expected, by_the_board(VERDICTS, texts), texts, strict=True)
    assert [(ours, theirs, text[:2000]) for ours, theirs, text in pairs if ours != theirs] == []
    assert len(set(expected)) >= 30
    assert min(expected.count("pass"), expected.count("unreadable")) >= len(texts) // 6


def test_the_board_writes_the_key_that_the_reference_does():
    states = [state for game in GAMES for state in game.states()[-2:]]
    documents = [state_to_json(state) | {"ruleset": state.ruleset.name} for state in states]
    script = "given.map((position) => positions.positionKey(positions.readPosition(position).state))"
    unfinished = [place for place, state in enumerate(states) if not state.is_over]
    keys = by_the_board(script, [*map(position_key, states), *(documents[place] for place in unfinished)])
    assert keys == [position_key(state) for state in (*states, *(states[place] for place in unfinished))]
