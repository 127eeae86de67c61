"""Close views of single parts of a position, large enough to read on a phone.

A panel is a column of rows. Rows take plain figures and no `State`, so they can also draw what no game could reach.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from textwrap import wrap
from typing import NamedTuple

from patchwork_ref.game.quilt import Cells
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.render import art
from patchwork_ref.render.art import at, box, shape, text

_SPACES_A_ROW = 10
WIDTH = _SPACES_A_ROW * art.SPACE_WIDTH
_EDGE, _LINE, _LETTERS_A_LINE = 5, 14, 31
# Tokens stand above the track, so that they hide no payday and no leather.
_TOKEN_LANE = 25


class Row(NamedTuple):
    drawing: str
    height: float
    # The text alternative.
    words: str


class Token(NamedTuple):
    seat: int
    space: int


def panel(title: str, rows: Sequence[Row]) -> str:
    parts, y = [text(_EDGE, 12, title, font_size=9, font_weight="bold", opacity=0.8)], 19.0
    if not title:
        parts, y = [], _EDGE
    for row in rows:
        parts.append(at(_EDGE, y, row.drawing))
        y += row.height + _EDGE
    return art.picture(
        WIDTH + 2 * _EDGE, y, "; ".join(filter(None, [title, *(row.words for row in rows)])), *parts
    )


def sentence(words: str, seat: int | None = None, is_marked: bool = False) -> Row:
    """About the player in `seat`, whose token leads it."""
    lines = [line for part in words.splitlines() for line in wrap(part, _LETTERS_A_LINE)]
    height, left = len(lines) * _LINE + 5, 4 if seat is None else 22
    parts = [text(left, (number + 1) * _LINE - 1, line) for number, line in enumerate(lines)]
    if seat is not None:
        parts.append(at(11, 9.5, art.token(seat), scale=0.9))
    if is_marked:
        parts.append(art.marked(box(0, 0, WIDTH, height)))
    said = " ".join(lines)
    return Row("".join(parts), height, said if seat is None else f"player {seat}, {said}")


def _short(label: object) -> str:
    return str(label) if len(str(label)) <= 3 else "…"


def _runs(marked: Sequence[bool], height: float) -> str:
    """One frame round each run of marked places."""
    paths, left = [], 0
    for is_marked, run in groupby(marked):
        width = len(list(run)) * art.SPACE_WIDTH
        if is_marked:
            paths.append(box(left, 0, width, height))
        left += width
    return art.marked("".join(paths)) if paths else ""


def _space(ruleset: Ruleset, space: int, leather: Collection[int]) -> Iterator[str]:
    outline, middle = art.spaces((0,)), art.space_middle(0)
    if 0 <= space <= ruleset.last_space:
        yield shape("path", d=outline, fill=art.LINEN, fill_opacity=0.2, stroke=art.LINEN, stroke_width=0.6)
    else:
        yield shape("path", d=outline, fill="none", stroke=art.REFUSED, stroke_dasharray="2 3")
    yield text(middle[0], 10, _short(space), font_size=9, text_anchor="middle")
    if space in ruleset.paydays:
        yield shape("path", d=outline, fill=art.BLUE, opacity=0.25) + art.button(*middle)
    if space in leather:
        yield at(*middle, art.loose_leather())


def _standing(seats: Sequence[int], top: int | None) -> Iterator[str]:
    """Two tokens lie side by side unless it is known which is on top."""
    x, y = art.SPACE_WIDTH / 2, -art.TOKEN - 2
    if len(seats) < 2:
        yield from (at(x, y, art.token(seat)) for seat in seats)
    elif top is None:
        yield at(x - art.TOKEN, y, art.token(0)) + at(x + art.TOKEN, y, art.token(1))
    else:
        yield at(x, y, art.token(1 - top)) + at(x, y - art.TOKEN, art.token(top))


def stretch(
    ruleset: Ruleset,
    spaces: Sequence[int],
    leather: Collection[int],
    tokens: Sequence[Token] = (),
    top: int | None = None,
    marked: Collection[int] = (),
) -> Row:
    """Some spaces of the track, in rising order. One that is not on the track is a dashed outline."""
    places: list[int | None] = []
    for space in spaces:
        if places and places[-1] != space - 1:
            places.append(None)
        places.append(space)
    parts, lane, y = [], _TOKEN_LANE if tokens else 3, 0
    for start in range(0, len(places), _SPACES_A_ROW):
        row = places[start : start + _SPACES_A_ROW]
        drawn = [
            text(art.SPACE_WIDTH / 2, 18, "…", text_anchor="middle")
            if space is None
            else "".join(_space(ruleset, space, leather))
            + "".join(_standing([token.seat for token in tokens if token.space == space], top))
            for space in row
        ]
        cells = (at(number * art.SPACE_WIDTH, 0, cell) for number, cell in enumerate(drawn))
        parts.append(at(0, y + lane, *cells, _runs([space in marked for space in row], art.SPACE_HEIGHT)))
        y += lane + art.SPACE_HEIGHT
    words = [f"player {token.seat} on space {token.space}" for token in tokens]
    words += (f"a payday on {space}" for space in spaces if space in ruleset.paydays)
    words += (f"leather on {space}" for space in spaces if space in leather)
    return Row("".join(parts), y, ", ".join(words) or "the track")


def quilt(seat: int, rows: Sequence[str], *drawn: str, overhang: Cells = ()) -> Row:
    """`drawn` lies on the empty quilt, and `overhang` may need room below it."""
    name = sentence(f"Player {seat}'s quilt")
    top = name.height + art.MARGIN - 2
    below = art.CELL if any(cell.row >= len(rows) for cell in overhang) else 0
    drawing = name.drawing + at(art.MARGIN + 4, top, art.quilt(), *drawn)
    return Row(drawing, top + art.QUILT + below, f"{name.words}, row by row {' '.join(rows)}")


def numbers(name: str, items: Sequence[object], marked: Collection[int]) -> Row:
    """A list in rows. `marked` has places in it, from 0, and one past its end marks its name."""
    heading = sentence(name, is_marked=any(place >= len(items) for place in marked))
    parts, y = [heading.drawing], heading.height
    for start in range(0, len(items), _SPACES_A_ROW):
        row = items[start : start + _SPACES_A_ROW]
        labels = (
            text((place + 0.5) * art.SPACE_WIDTH, 11, _short(item), font_size=9, text_anchor="middle")
            for place, item in enumerate(row)
        )
        parts.append(at(0, y, *labels, _runs([start + place in marked for place in range(len(row))], 15)))
        y += 19
    return Row("".join(parts), y, f"{name} {' '.join(map(str, items))}")


def sums(lines: Mapping[str, Sequence[str]], marked: str = "") -> Row:
    """A table with a column for each player, whose last line is the total."""
    columns, spacing = (122, WIDTH - 6), _LINE + 3
    parts = [at(x - art.TOKEN, art.TOKEN, art.token(seat)) for seat, x in enumerate(columns)]
    for number, (name, figures) in enumerate(lines.items(), 1):
        cells = (text(x, 12, figure, text_anchor="end") for x, figure in zip(columns, figures, strict=True))
        weight = "bold" if number == len(lines) else "normal"
        frame = art.marked(box(0, 0, WIDTH, spacing)) if name == marked else ""
        parts.append(at(0, number * spacing, art.group(text(4, 12, name), *cells, font_weight=weight), frame))
    words = ", ".join(f"{name} {' against '.join(figures)}" for name, figures in lines.items())
    return Row("".join(parts), (len(lines) + 1) * spacing, words)
