"""The artwork: cloth, buttons, tokens, the quilt and the track, as fragments of SVG.

Every picture is put together from these, and so is the site's board. Shape and text carry every fact, and colour only
helps. Nothing here has an id, so any number of pictures can share a page.
"""

from collections.abc import Iterator
from functools import lru_cache
from html import escape

from patchwork_ref.game.quilt import SIDE, SINGLE_CELL, Cells
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.render.safety import printable

CELL = 17
QUILT = SIDE * CELL
# The room for the letters above a quilt, and for the numbers at its left.
MARGIN = 11
SPACE_WIDTH, SPACE_HEIGHT, SPACES_A_ROW = 19, 30, 18
TRACK_WIDTH = SPACE_WIDTH * SPACES_A_ROW
_ROW_GAP = 6
TOKEN = 7.5

INK, BLUE, BROWN, LINEN = "#2b2320", "#1f6fc5", "#8a5a33", "#c9a66b"
MARK, REFUSED = "#d6189b", "#e0261b"
_SEATS = ("#ffcf3d", "#6fdc8c")
# Eleven dyes and three prints, so that no two of the 33 patches look alike.
_DYES = (
    "#e98a6b", "#f0cb62", "#8dbfa0", "#bd9adb", "#f3a95f", "#eb9dbd",
    "#67c2bb", "#b3c968", "#e2757f", "#9dabe8", "#8fcdee",
)  # fmt: skip
_PRINTS = ("m-3.5 0h7m-3.5-3.5v7", "m0-3.5 3.5 3.5-3.5 3.5-3.5-3.5z", "m-4 0 4-4m-3 7 6-6m-3 7 4-4")

PEN = 'font-family="sans-serif" font-size="10" fill="currentColor" stroke-linecap="round" stroke-linejoin="round"'

Point = tuple[float, float]


def picture(width: float, height: float, label: str, *parts: str, inline: bool = True) -> str:
    """An inline picture takes the page's text colour; any other brings its own paper."""
    paper = "" if inline else f'<rect width="{width:g}" height="{height:g}" fill="#fffdf8"/>'
    colour = "" if inline else f' color="{INK}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" width="{width:g}" '
        f'height="{height:g}" role="img" aria-label="{escape(printable(label))}" {PEN}{colour}>'
        f"{paper}{''.join(parts)}</svg>"
    )


def _attributes(values: dict[str, object]) -> str:
    return "".join(
        f' {name.replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'
        for name, value in values.items()
    )


def shape(tag: str, **attributes: object) -> str:
    return f"<{tag}{_attributes(attributes)}/>"


def group(*parts: str, **attributes: object) -> str:
    return f"<g{_attributes(attributes)}>{''.join(parts)}</g>"


def text(x: float, y: float, words: object, **attributes: object) -> str:
    return f"<text{_attributes({'x': x, 'y': y, **attributes})}>{escape(printable(str(words)))}</text>"


def at(x: float, y: float, *parts: str, scale: float = 1) -> str:
    return group(*parts, transform=f"translate({x:g} {y:g})" + (f" scale({scale:.3g})" if scale != 1 else ""))


def box(x: float, y: float, width: float, height: float) -> str:
    return f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z"


def button(x: float = 0, y: float = 0) -> str:
    holes = f"M{x - 1.4:g} {y - 1.4:g}h0m2.8 0h0m0 2.8h0m-2.8 0h0"
    disc = shape("circle", cx=x, cy=y, r=4.8, fill=BLUE)
    return group(disc, shape("path", d=holes, stroke_width=1.4), stroke="#fff")


def hourglass(x: float = 0, y: float = 0) -> str:
    return shape("path", d=f"M{x - 3:g} {y - 4.5:g}h6l-6 9h6z", fill=LINEN, stroke="currentColor")


def token(seat: int) -> str:
    disc = shape("circle", r=TOKEN, fill=_SEATS[seat], stroke=INK, stroke_width=1.2)
    return disc + text(0, 3.5, seat, text_anchor="middle", font_weight="bold", fill=INK)


def neutral_token() -> str:
    """A reel of thread."""
    thread = shape("path", d="M-4-7h8v14h-8zm0 4 8-1m-8 5 8-1m-8 5 8-1", fill="#e2757f")
    return group(thread, shape("path", d="M-7-10h14v3h-14zm0 17h14v3h-14z", fill=LINEN), stroke=INK)


def tile(side: int) -> str:
    plaque = shape("rect", x=-12, y=-7, width=24, height=14, rx=2, fill="#ffe9a8", stroke=INK)
    return plaque + text(
        0, 3.2, f"{side}×{side}", text_anchor="middle", font_size=9, font_weight="bold", fill=INK
    )


def middle(cell: tuple[int, int]) -> Point:
    return (cell[1] + 0.5) * CELL, (cell[0] + 0.5) * CELL


def _rims(cells: Cells, inset: float) -> Iterator[list[Point]]:
    """The corners of each closed edge of the cells, met by walking clockwise just inside it."""
    # As complex numbers, a step is a sum and a quarter turn clockwise is a product with 1j.
    inside = {complex(column, row) for row, column in cells}
    edges = [(complex(column, row), out) for row, column in cells for out in (-1j, 1, 1j, -1)]
    unwalked = dict.fromkeys((cell, out) for cell, out in edges if cell + out not in inside)
    while unwalked:
        (cell, out), corners = next(iter(unwalked)), []
        while (cell, out) in unwalked:
            del unwalked[cell, out]
            ahead = out * 1j
            edge = (cell + 0.5 + 0.5j) * CELL + out * (CELL / 2 - inset)
            if cell + ahead not in inside:
                corners.append(edge + ahead * (CELL / 2 - inset))
                out = ahead
            elif cell + ahead + out in inside:
                corners.append(edge + ahead * (CELL / 2 + inset))
                cell, out = cell + ahead + out, -ahead
            else:
                cell += ahead
        yield [(corner.real, corner.imag) for corner in corners]


def outline(cells: Cells, inset: float = 0) -> str:
    return "".join(f"M{' '.join(f'{x:g} {y:g}' for x, y in rim)}z" for rim in _rims(cells, inset))


def cloth(cells: Cells, dye: str = "#b9b2a6") -> str:
    """One hemmed piece. It stops short of its cells' edges, so that pieces which touch never merge."""
    hem = shape(
        "path", d=outline(cells, 2.8), fill="none", stroke="#fff", stroke_width=0.6, stroke_dasharray="1.5 2"
    )
    return shape("path", d=outline(cells, 1), fill=dye, stroke=INK) + hem


def leather(cells: Cells) -> str:
    return cloth(cells, BROWN)


@lru_cache(maxsize=1 << 12)
def patch(piece: Patch, cells: Cells, is_numbered: bool = True) -> str:
    """Its income is sewn on as buttons, from the middle outwards. The outermost cell bears its id."""
    centre = [sum(axis) / len(cells) for axis in zip(*cells, strict=True)]
    by_distance = sorted(cells, key=lambda cell: abs(complex(cell[0] - centre[0], cell[1] - centre[1])))
    spots = [middle(cell) for cell in by_distance]
    buttoned, bare = spots[: piece.income], spots[piece.income :]
    prints = "".join(f"M{x:g} {y:g}{_PRINTS[piece.id % len(_PRINTS)]}" for x, y in bare[:-1])
    numbered = bare[-1:] if is_numbered else []
    return "".join(
        [
            cloth(cells, _DYES[piece.id % len(_DYES)]),
            shape("path", d=prints, fill="none", stroke="#fff", opacity=0.55),
            *(button(*spot) for spot in buttoned),
            *(text(x, y + 2.5, piece.id, text_anchor="middle", font_size=7, fill=INK) for x, y in numbered),
        ]
    )


def extent(cells: Cells) -> Point:
    """The width and height of cells that lie in the top left corner."""
    return (max(cell[1] for cell in cells) + 1) * CELL, (max(cell[0] for cell in cells) + 1) * CELL


def fitted(piece: Patch, side: float, scale: float) -> str:
    """The patch about the origin, at that scale, or smaller if it would not fit a square of that side.

    Its id would be too small to read, and is left out.
    """
    width, height = extent(piece.shape.cells)
    scale = min(scale, side / max(width, height))
    return at(
        -width * scale / 2,
        -height * scale / 2,
        patch(piece, piece.shape.cells, is_numbered=False),
        scale=scale,
    )


def quilt() -> str:
    """An empty quilt, with the corner of a1 at the origin."""
    grid = "".join(f"M0 {n * CELL}h{QUILT}M{n * CELL} 0v{QUILT}" for n in range(SIDE + 1))
    letters = (text((n + 0.5) * CELL, -3.5, chr(ord("a") + n)) for n in range(SIDE))
    numbers = (text(-6, (n + 0.5) * CELL + 2.5, n + 1) for n in range(SIDE))
    return (
        shape("rect", width=QUILT, height=QUILT, fill=LINEN, opacity=0.2)
        + shape("path", d=grid, stroke=LINEN, stroke_width=0.6, opacity=0.7)
        + group(*letters, *numbers, font_size=7.5, text_anchor="middle", opacity=0.75)
    )


def space_corner(space: int) -> Point:
    """The track winds: every other row runs from right to left."""
    row, place = divmod(space, SPACES_A_ROW)
    column = SPACES_A_ROW - 1 - place if row % 2 else place
    return column * SPACE_WIDTH, row * (SPACE_HEIGHT + _ROW_GAP)


def space_middle(space: int) -> Point:
    """Where a token, a button or leather lies, under the space's number."""
    x, y = space_corner(space)
    return x + SPACE_WIDTH / 2, y + SPACE_HEIGHT - 10.5


def track_height(ruleset: Ruleset) -> float:
    return space_corner(ruleset.last_space)[1] + SPACE_HEIGHT


def spaces(numbers: range | tuple[int, ...]) -> str:
    return "".join(box(x, y, SPACE_WIDTH, SPACE_HEIGHT) for x, y in map(space_corner, numbers))


@lru_cache
def track(ruleset: Ruleset) -> str:
    """With its paydays, but without the leather and the tokens, which come and go."""
    every = range(ruleset.last_space + 1)
    bends = [space_corner(space) for space in every[SPACES_A_ROW::SPACES_A_ROW]]
    arrows = "".join(f"M{x + 3:g} {y - _ROW_GAP:g}h13l-6.5 {_ROW_GAP}z" for x, y in bends)
    numbers = (text(x + SPACE_WIDTH / 2, y + 9, n) for n, (x, y) in enumerate(map(space_corner, every)))
    return "".join(
        [
            shape("path", d=spaces(every), fill=LINEN, fill_opacity=0.2, stroke=LINEN, stroke_width=0.6),
            shape("path", d=spaces(ruleset.paydays), fill=BLUE, opacity=0.25),
            shape("path", d=arrows, fill=LINEN),
            group(*numbers, font_size=8, text_anchor="middle"),
            *(button(*space_middle(space)) for space in ruleset.paydays),
        ]
    )


def loose_leather() -> str:
    """About the origin, as it lies on the track."""
    return at(-CELL * 0.4, -CELL * 0.4, leather(SINGLE_CELL.cells), scale=0.8)


# How far the lower and the upper token lie from the middle of a space that they share.
STACKED = ((-2, 3), (2, -1.5))


def marked(path: str, colour: str = MARK) -> str:
    """A line that shows on any cloth, and in either theme."""
    lines = shape("path", d=path, stroke="#fff", stroke_width=4), shape("path", d=path, stroke=colour)
    return group(*lines, fill="none", stroke_width=2.4)


def journey(path: str) -> str:
    return shape("path", d=path, fill=MARK, opacity=0.3)


def cross(cell: tuple[int, int]) -> str:
    x, y = middle(cell)
    return marked(f"M{x - 3.5:g} {y - 3.5:g}l7 7m0-7-7 7", REFUSED)
