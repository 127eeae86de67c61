import io
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchwork_ref import InputError, parse_move, read_records, strategies
from patchwork_ref.formats import jsonstream
from patchwork_ref.formats.records import entry_from_json, read_entries, with_result
from tests.helpers import game

pytestmark = pytest.mark.windows

GAME = game([3], "buy 3 a1 b1 c1", "advance")
DATA = GAME.to_json()
LINE = json.dumps(DATA)
PRETTY = json.dumps(DATA, indent=2)
TWO = f"{LINE}\n{LINE}\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "games.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [str(entry) if isinstance(entry, InputError) else entry.record for entry in read_entries(path)]

    return read


SAVED = {
    "clean": TWO,
    "array": json.dumps([DATA, DATA], indent=4),
    "array with a last comma": f"[{LINE},{LINE},]",
    "pretty": f"{PRETTY}\n{PRETTY}",
    "crlf": TWO.replace("\n", "\r\n"),
    "cr": TWO.replace("\n", "\r"),
    "blank lines": f"\n\n{LINE}\n \n\t\n{LINE}\n\n",
    "joined marks": f"\ufeff{LINE}\n\ufeff{LINE}",
    "upper case": TWO.upper(),
    "spaces": TWO.replace("buy 3 a1 b1 c1", " buy  3\\tc1 b1  a1 ").replace("original", " Original "),
    "whole floats": TWO.replace("[3,", "[3.0,"),
    "unknown keys": TWO.replace('"format": 1', '"Winner": "Zoë", "note": 1, "note": 2'),
    "legacy encoding": TWO.replace('"format": 1', '"by": "Zoë"').encode("cp1252"),
    **{name: TWO.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("chunk", [7, 1 << 16])
def test_a_file_as_people_save_it_reads_the_same(read, content, chunk, monkeypatch):
    monkeypatch.setattr(jsonstream, "_CHUNK", chunk)
    assert read(content) == [GAME, GAME]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINE[:60], "the JSON is cut off"),
        (LINE[:-6], "the JSON is cut off"),
        (LINE[:-1], "the JSON is cut off"),
        (LINE.replace(":", "=", 1), "bad JSON at line 2, column 10"),
        ("hello", "bad JSON at line 2, column 1"),
        ("7", "a record is a JSON object"),
        (json.dumps(DATA | {"moves": [7]}), "got `int` - at `$.moves[0]`"),
        (json.dumps(DATA | {"winner": True}), "got `bool` - at `$.winner`"),
        (json.dumps(DATA | {"moves": ["advance", "pass"]}), "move 2: 'pass' is not a move"),
        (
            json.dumps(DATA | {"moves": [{"move": "advance", "state": {"turn": "1"}}]}),
            "$.moves[0].state.turn",
        ),
        (json.dumps(DATA | {"circle": [3, *DATA["circle"][:-1]]}), "patch 3 is there twice"),
        (json.dumps(DATA | {"ruleset": "deluxe"}), "unknown ruleset 'deluxe'"),
        (json.dumps({"format": 2, "game": []}), "format 2, and this version reads format 1"),
        (json.dumps({"moves": []}), "missing required field `circle`"),
        (LINE.replace("{", '{"moves": [], '), "'moves' is there twice"),
        (LINE.replace("[3,", f"[{'9' * 5000},"), "a number too long"),
        (LINE.replace("advance", "\\ud800"), "move 2"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_bad_line_is_named_and_costs_only_itself(read, line, cause):
    first, error, last = read(f"{LINE}\n{line}\n{LINE}\n")
    assert first == last == GAME
    assert "games.json, line 2, game 2: " in error
    assert cause in error


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no games"),
        ("\ufeff \n", "holds no games"),
        ("[]", "holds no games"),
        (f"[{LINE}", "the array is cut off"),
        (PRETTY[:100], "cut off"),
        (PRETTY.replace('"advance"', "advance"), "bad JSON at line 41, column 5"),
        (json.dumps([DATA, DATA], indent=0).replace('"advance"', "advance"), "bad JSON at line 42, column 1"),
        ("[" * 100_000, "deeper than the limit of 32"),
        (LINE.replace("{", '{"x": ' + "[" * 40 + "]" * 40 + ","), "deeper than the limit of 32"),
        (LINE.replace("{", '{"x": "' + "y" * 11_000_000 + '",'), "over the limit of 10,000,000"),
        (b"\x89PNG\r\n\x1a\n\x00\xff", "bad JSON"),
    ],
    ids=lambda text: repr(text[-20:]),
)
def test_a_bad_file_is_not_a_pass(read, content, cause):
    assert cause in read(content)[-1]


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.json: cannot read it"):
        list(read_records(tmp_path / "gone.json"))


def test_memory_does_not_grow_with_the_file(tmp_path):
    def peak(games):
        path = tmp_path / "games.jsonl"
        path.write_text(f"{LINE}\n" * games)
        tracemalloc.start()
        assert sum(1 for _ in read_records(path)) == games
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(16_000) < 1.5 * peak(4000)


@given(strategies.games())
def test_records_round_trip(record):
    assert entry_from_json(json.loads(json.dumps(with_result(record)))).record == record


@given(st.text('[]{}",: \n1a\\'))
def test_any_text_ends_in_items(text):
    items = list(jsonstream.JsonStream(io.StringIO(text), ()))
    assert len(items) <= len(text)


@pytest.mark.parametrize(
    "text",
    ["", "buy", "buy 7", "buy x a1", "buy 7 1a", "leather", "leather a1 a2", "advance 2", "buy \u0667 a1"],
)
def test_not_a_move(text):
    with pytest.raises(InputError, match="is not a move"):
        parse_move(text)


@pytest.mark.rules("place.on-quilt", "place.whole-shape")
@pytest.mark.parametrize(
    ("cells", "rule"),
    [("h1 i1 j1", "place.on-quilt"), ("a0 a1 a2", "place.on-quilt"), ("a1 a1 b1 c1", "place.whole-shape")],
)
def test_odd_cells_are_illegal_and_not_misspelt(cells, rule):
    with pytest.raises(ValueError, match=rule):
        game([3], f"buy 3 {cells}").states()
