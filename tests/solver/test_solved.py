"""The shipped endgames and perft table."""

import json
from collections import Counter

import pytest

from patchwork_ref import legal_moves, perft, play, solve, state_from_json
from patchwork_ref.conformance.verify import verify
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.records import entry_from_json, record_from, with_result
from patchwork_ref.formats.solved import ENDGAMES, PERFT_TABLE
from tools.search.solved import GRADES, LEAVES, MISTAKES, decided_by

SOLVED, TABLE = (list(map(json.loads, path.read_text().splitlines())) for path in (ENDGAMES, PERFT_TABLE))


def name_of(record):
    return record["name"]


def test_there_are_300_legal_games_in_three_grades():
    assert Counter(record["grade"] for record in SOLVED) == dict.fromkeys(GRADES, 100)
    assert len({json.dumps(record["start"]) for record in SOLVED}) == len(set(map(name_of, SOLVED))) == 300
    assert set(Counter((r["grade"], r.get("about")) for r in SOLVED).values()) == {12, 64}
    for record in SOLVED:
        assert record["margin"] == record["scores"][0] - record["scores"][1]
        assert verify(entry_from_json(record | {"margin": None})) is None
        assert verify(entry_from_json(record | {"margin": None, "ruleset": "revised"})) is None


@pytest.mark.parametrize("record", SOLVED[8::10], ids=name_of)
def test_a_sample_is_solved_again(record):
    solution = solve(state := state_from_json(record["start"]))
    assert (solution.margin, solution.winner) == (record["margin"], record["winner"])
    assert (decided_by(state, solution) or "") == record.get("about", "").removesuffix(" decides")


def test_verify_checks_the_margin_and_the_line():
    record = SOLVED[100]
    assert verify(entry_from_json(record)) is None
    assert verify(entry_from_json(record | {"margin": record["margin"] + 1})).expected == record["margin"]
    state, moves = state_from_json(record["start"]), []
    start = state
    while not state.is_over:
        moves.append(legal_moves(state)[-1])
        state = play(state, moves[-1])
    careless = with_result(record_from(start, *moves)) | {"margin": record["margin"]}
    assert verify(entry_from_json(careless)).message == "The moves are not a best line."
    with pytest.raises(InputError, match="`margin` could not be checked"):
        verify(entry_from_json(record), timeout=0)


@pytest.mark.parametrize("record", TABLE, ids=name_of)
def test_each_count_holds_and_shows_its_mistake(record):
    assert verify(entry_from_json(record)) is None
    state, counts = state_from_json(record["start"]), {int(d): n for d, n in record["perft"].items()}
    assert max(counts.values()) >= LEAVES or perft(state, max(counts) + 1) == 0
    if mistake := MISTAKES.get(record["name"]):
        assert [mistake.perft(state, depth) == counts[depth] for depth in (1, 3)] == [True, False]
    else:
        # These three are from an independent engine.
        assert [counts[depth] for depth in (1, 2, 3)] == [639, 387_453, 64_645_343]


def plain_walk(state, depth):
    moves = legal_moves(state)
    return len(moves) if depth == 1 else sum(plain_walk(play(state, move), depth - 1) for move in moves)


def test_perft_agrees_with_playing_every_move_when_one_player_sews_several_pieces():
    depths = Counter()
    for record in SOLVED[::5]:
        state, depth = state_from_json(record["start"]), 1
        while 0 < perft(state, depth) < 1500:
            depth += 1
        assert perft(state, depth) == plain_walk(state, depth)
        depths[depth] += 1
    assert sum(count for depth, count in depths.items() if depth >= 5) > 10


def test_export_writes_both(cli, tmp_path):
    assert cli("export", "out", "--ruleset", "original").returncode == 0
    for path in (ENDGAMES, PERFT_TABLE):
        assert (tmp_path / "out" / path.name).read_text() == path.read_text()
    assert {key for record in SOLVED + TABLE for key in entry_from_json(record).unchecked} == set()
