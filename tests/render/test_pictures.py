import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchwork_ref import load_ruleset
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.quilt import CELLS, SIDE
from patchwork_ref.render import art, marks
from patchwork_ref.render.svg import game_svg, state_svg
from tests.helpers import game

PATCHES = load_ruleset().patches


def rims(path):
    numbers = [list(map(float, rim.split())) for rim in re.findall(r"M([^z]+)z", path)]
    return [list(zip(rim[::2], rim[1::2], strict=True)) for rim in numbers]


def area(rim):
    return sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(rim, [*rim[1:], rim[0]], strict=True)) / 2


def drawn(rule, marked=True):
    record, refused = rules()[rule].examples[0].moment
    return game_svg(record, refused, marked=marked, rule=rule)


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


def test_every_rule_of_play_marks_something():
    """An empty quilt is its own point."""
    plain = [
        name
        for name, rule in rules().items()
        if rule.section != "protocol" and drawn(name) == drawn(name, False)
    ]
    assert plain == ["setup.empty-quilts"]
    assert {name for name in marks.TOPICS if "." in name} <= rules().keys()


def test_the_one_hole_and_the_cell_at_fault_are_crossed():
    state = rules()["tile.complete"].examples[0].record.states()[-1]
    seat, square = marks.nearest_square(state)
    (hole,) = (cell for cell in square if not state.players[seat].quilt.covers(cell))
    assert art.marked(art.outline(square)) + art.cross(hole) in drawn("tile.complete")
    overhanging = drawn("place.on-quilt")
    assert art.cross((0, SIDE)) in overhanging
    assert art.cross((0, SIDE - 1)) not in overhanging


def test_both_paydays_of_a_move_are_marked():
    assert art.marked(art.spaces((5, 11))) in drawn("income.each-payday")


def test_a_state_that_an_engine_made_up_is_drawn_with_the_patches_that_it_kept():
    record = game([3, 5], "buy 3 a1 b1 c1", "buy 5 a1 b1 c1 b2")
    state = record.states()[-1]
    first, second = state.players
    wrong = state._replace(
        players=(first._replace(time=999), second._replace(quilt=first.quilt)), leather=(-4,)
    )
    picture = state_svg(wrong, record)
    assert art.patch(PATCHES[2], record.moves[0].cells) + "</g>" in picture
    assert art.cloth(record.moves[0].cells) in picture


def test_two_states_side_by_side_mark_where_they_differ():
    state = game([3], "buy 3 a1 b1 c1").states()[-1]
    first, second = state.players
    wrong = state._replace(players=(first._replace(time=4, quilt=second.quilt), second))
    assert art.marked(art.spaces((4,))) in state_svg(wrong, beside=state)
    assert art.marked(art.outline(CELLS[:3])) in state_svg(wrong, beside=state)
    assert art.marked(art.spaces((2,))) in state_svg(state, beside=wrong)
    assert art.marked(art.spaces((2,))) not in state_svg(state)
