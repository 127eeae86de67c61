import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs.generator.closeups import VIEWS, closeup_panels, every_leather, every_payday
from patchwork_ref import Advance, Cell, load_ruleset
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.records import record_from
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.quilt import CELLS, SIDE
from patchwork_ref.render import art
from patchwork_ref.render.differences import fields_svg
from patchwork_ref.render.html import report_html
from patchwork_ref.render.svg import game_svg
from tests.helpers import game

PATCHES = load_ruleset().patches


def rims(path):
    numbers = [list(map(float, rim.split())) for rim in re.findall(r"M([^z]+)z", path)]
    return [list(zip(rim[::2], rim[1::2], strict=True)) for rim in numbers]


def area(rim):
    return sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(rim, [*rim[1:], rim[0]], strict=True)) / 2


def drawn(rule):
    return "".join(closeup_panels(rule, *rules()[rule].examples[0].moment))


def marks_in(picture):
    return len(re.findall(f'stroke="{art.MARK}"', picture))


def words_in(picture):
    return [text.text for text in ElementTree.fromstring(picture).iterfind(".//{*}text")]


@given(st.sets(st.sampled_from(CELLS), min_size=1))
def test_an_outline_encloses_its_cells_and_no_others(cells):
    assert sum(map(area, rims(art.outline(tuple(cells))))) == len(cells) * art.CELL**2


@pytest.mark.parametrize("patch", PATCHES, ids=lambda patch: str(patch.id))
def test_a_patch_is_one_piece_clear_of_its_neighbours_with_its_income_on_it(patch):
    for cells in patch.shape.orientations:
        parts = ElementTree.fromstring(f"<g>{art.patch(patch, cells)}</g>")
        (rim,) = rims(parts[0].get("d"))
        assert all(x % art.CELL and y % art.CELL for x, y in rim)
        assert len(parts.findall(".//circle")) == patch.income


def test_tokens_sit_within_their_space():
    for space in range(load_ruleset().last_space + 1):
        (left, top), (x, y) = art.space_corner(space), art.space_middle(space)
        for right, down in art.STACKED:
            assert left <= x + right - art.TOKEN < x + right + art.TOKEN <= left + art.SPACE_WIDTH
            assert top <= y + down - art.TOKEN < y + down + art.TOKEN <= top + art.SPACE_HEIGHT


def test_a_rule_has_one_mark_on_its_last_picture():
    for rule in (rule for rule in rules().values() if rule.section != "protocol"):
        for example in rule.examples:
            *before, after = closeup_panels(rule.id, *example.moment)
            assert not any(map(marks_in, before)), rule.id
            is_whole_track = VIEWS.get(rule.id) in ((every_payday,), (every_leather,))
            is_crossed = not marks_in(after) and art.REFUSED in after
            assert marks_in(after) == 1 or is_crossed or is_whole_track, rule.id
            assert art.marked("") not in after, rule.id
    assert {name for name in VIEWS if "." in name} <= rules().keys()


def test_a_rule_shows_only_its_own_part():
    assert art.quilt() not in drawn("income.passing")
    assert art.neutral_token() not in drawn("income.passing")
    assert art.token(0) not in drawn("place.on-quilt")


def test_only_the_cell_at_fault_is_crossed():
    assert art.cross((0, SIDE)) in drawn("place.on-quilt")
    assert art.cross((0, SIDE - 1)) not in drawn("place.on-quilt")


def test_a_payday_is_told_apart_from_the_price():
    assert "4 buttons = 5 − 3 cost + 2 income" in drawn("income.passing")


def test_a_tie_says_who_got_home_first():
    assert "Tied at 13: player 1 got home first" in game_svg(rules()["score.tie"].examples[0].record)


def reported(actual, expected, record=None):
    return fields_svg("Actual", record or game([]), actual, expected)


@pytest.mark.parametrize("space", [54, 999, -1])
def test_a_token_is_drawn_where_the_engine_has_it(space):
    picture = reported({"players[0].time": space}, {"players[0].time": 53})
    assert f"player 0 on space {space}," in picture
    assert {"53", str(space)} <= set(words_in(picture))


@pytest.mark.parametrize("turn", [0, 1])
def test_the_token_on_top_is_that_of_the_engines_turn(turn):
    fields = {"players[0].time": 7, "players[1].time": 7}
    picture = reported(fields | {"turn": turn}, fields | {"turn": 1 - turn})
    assert picture.rindex(art.token(turn)) > picture.rindex(art.token(1 - turn))


@pytest.mark.parametrize(
    ("path", "expected", "actual", "words"),
    [
        ("turn", 0, 1, "Player 1 to move"),
        ("turn", 0, None, "The game is over"),
        ("tile", None, 1, "Player 1 has the tile"),
        ("leather_due", True, False, "No leather is due"),
        ("leather", (26,), (20, 26), "Leather on 20, 26"),
        ("circle", (2, 3, 4), (2, 4), "The circle, of 2:"),
        ("scores", (3, 4), (3, -4), "Scores 3 and −4"),
        ("winner", 0, 1, "Player 1 wins"),
        ("players[1].buttons", 3, -1, "−1 buttons"),
        ("players[1].income", 3, 2, "income 2"),
    ],
)
def test_each_difference_is_marked_and_nothing_unreported_is_drawn(path, expected, actual, words):
    picture = reported({path: actual}, {path: expected})
    assert words in words_in(picture)
    assert marks_in(picture)
    assert not marks_in(reported({path: actual}, {path: actual}))
    assert art.quilt() not in picture
    assert art.token(0) not in picture


def test_a_quilt_that_an_engine_made_up_is_drawn_with_the_patches_that_it_kept():
    record = game([3, 5, 2], "buy 3 a1 b1 c1", "buy 5 a1 b1 c1 b2", "buy 2 h9 i9 i8")
    right = record.states()[-1].players[1].quilt.rows
    picture = reported({"players[1].quilt": (*right[:8], "........#")}, {"players[1].quilt": right}, record)
    assert art.patch(PATCHES[4], record.moves[1].cells) in picture
    assert art.cloth((Cell(7, 8), Cell(8, 8))) in picture
    assert art.marked(art.outline((Cell(8, 7),))) in picture


def test_a_report_steps_through_a_game_that_starts_from_a_position():
    start = game([3], "buy 3 a1 b1 c1").states()[-1]
    failure = Failure("advance.buttons", "", record_from(start, Advance()), {"turn": 0}, {"turn": 1})
    page = report_html(Report(failures=[failure]))
    assert "The position at the start" in page
    assert "Player 1 moves from space 0 to 3." in page
    assert art.cloth(CELLS[:3]) in page
