"""Pictures of positions, patches and tracks. Shape and text carry every fact; colour only helps."""

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from textwrap import wrap

from patchwork_ref.formats.records import Record
from patchwork_ref.game.events import counted
from patchwork_ref.game.moves import Buy, Move, cells_of
from patchwork_ref.game.quilt import SIDE, Cell, Cells
from patchwork_ref.game.rules import offer, scores, winner
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.render.safety import printable

WIDTH = 360
CELL = 17
SPACE = 19
SPACES_A_ROW = 18
TRACK_ROW = 44
CLOTHS = ("#d9822b", "#3d8fd1", "#4aa564", "#b565c2", "#d1595c", "#2fa7a5", "#b5a021")
LEATHER = "#8a6a4a"

# A patch id and its cells. `None` is leather, and 0 is cloth of unknown patches.
Piece = tuple[int | None, Cells]


def _picture(width: int, height: int, label: str, parts: Iterable[str], inline: bool) -> str:
    """An inline picture takes the page's text colour; any other brings its own paper."""
    paper = "" if inline else f'<rect width="{width}" height="{height}" fill="#fff"/>'
    colour = "" if inline else ' color="#222"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" aria-label="{escape(printable(label))}" font-family="sans-serif" '
        f'font-size="11" fill="currentColor"{colour}>{paper}{"".join(parts)}</svg>'
    )


def _text(x: float, y: float, text: object, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}"{" " * bool(style)}{style}>{escape(str(text))}</text>'


def _label(x: float, y: float, text: object, size: int = 9) -> str:
    return _text(x, y, text, f'text-anchor="middle" font-size="{size}"')


def _area(cells: Iterable[Cell], x: float, y: float, size: int) -> str:
    return "".join(f"M{x + c * size:g} {y + r * size:g}h{size}v{size}h-{size}z" for r, c in cells)


def _outline(cells: Cells, x: float, y: float, size: int, width: float) -> str:
    sides = ((-1, 0, 0, 0, "h"), (1, 0, 0, 1, "h"), (0, -1, 0, 0, "v"), (0, 1, 1, 0, "v"))
    path = "".join(
        f"M{x + (column + dx) * size:g} {y + (row + dy) * size:g}{way}{size}"
        for row, column in cells
        for down, right, dx, dy, way in sides
        if (row + down, column + right) not in cells
    )
    return f'<path d="{path}" stroke="currentColor" stroke-width="{width}" stroke-linecap="square"/>'


def _cloth(number: int | None, cells: Cells, x: float, y: float, size: int) -> str:
    colour = LEATHER if number is None else CLOTHS[number % len(CLOTHS)]
    seams = 'stroke="currentColor" stroke-opacity=".2"'
    fill = f'<path d="{_area(cells, x, y, size)}" fill="{colour}" fill-opacity=".55" {seams}/>'
    return fill + _outline(cells, x, y, size, 1)


def _quilt(pieces: Sequence[Piece], x: int, y: int, labelled: bool = True) -> Iterator[str]:
    span = SIDE * CELL
    lines = "".join(f"M{x} {y + n * CELL}h{span}M{x + n * CELL} {y}v{span}" for n in range(SIDE + 1))
    yield f'<path d="{lines}" stroke="currentColor" stroke-opacity=".25"/>'
    for n in range(SIDE):
        yield _label(x + (n + 0.5) * CELL, y - 3, chr(ord("a") + n))
        yield _label(x - 6, y + n * CELL + 12, n + 1)
    for number, cells in pieces:
        yield _cloth(number, cells, x, y, CELL)
        if labelled and number != 0:
            row, column = cells[len(cells) // 2]
            yield _label(x + (column + 0.5) * CELL, y + row * CELL + 12, number or "L")


def _mark(cells: Cells, x: int, y: int, refused: bool) -> Iterator[str]:
    near = tuple(cell for cell in cells if min(cell) >= -1 and max(cell) <= SIDE)
    yield _outline(near, x, y, CELL, 2.5)
    if refused:
        crosses = "".join(f"M{x + c * CELL + 4} {y + r * CELL + 4}l9 9m0-9l-9 9" for r, c in near)
        yield f'<path d="{crosses}" stroke="currentColor" stroke-width="1.5"/>'


def _track_height(ruleset: Ruleset) -> int:
    return (ruleset.last_space // SPACES_A_ROW + 1) * TRACK_ROW + 16


def _track(
    ruleset: Ruleset, leather: Sequence[int], tokens: Sequence[tuple[int, int]], y: int
) -> Iterator[str]:
    def corner(space: int) -> tuple[int, int]:
        return 9 + space % SPACES_A_ROW * SPACE, y + space // SPACES_A_ROW * TRACK_ROW

    def payday(x: float, y: float) -> str:
        return f'<circle cx="{x:g}" cy="{y:g}" r="3.5" fill="#3d8fd1" stroke="currentColor"/>'

    def patch(x: float, y: float) -> str:
        return f'<path d="M{x - 4:g} {y - 4:g}h8v8h-8z" fill="{LEATHER}" stroke="currentColor"/>'

    spaces = range(ruleset.last_space + 1)
    boxes = "".join("M{} {}m0 16h{size}v24h-{size}z".format(*corner(space), size=SPACE) for space in spaces)
    yield f'<path d="{boxes}" fill="none" stroke="currentColor" stroke-opacity=".35"/>'
    for space in spaces:
        left, top = corner(space)
        yield _label(left + SPACE / 2, top + 26, space)
        if space in leather:
            yield patch(left + SPACE / 2, top + 34)
        if space in ruleset.paydays:
            yield payday(left + SPACE / 2, top + 34)
    for order, (seat, space) in enumerate(tokens):
        left, top = corner(space)
        shared = tokens[0][1] == tokens[1][1]
        # On a shared space the later token, which is drawn last, lies higher and over the other.
        middle, top = left + SPACE / 2 + shared * (order * 8 - 4), top - shared * (order * 7 - 2)
        yield f'<circle cx="{middle:g}" cy="{top + 8}" r="7" fill="{CLOTHS[seat]}" stroke="currentColor"/>'
        yield _text(
            middle, top + 11.5, seat, 'text-anchor="middle" font-size="10" font-weight="bold" fill="#000"'
        )
    bottom = y + _track_height(ruleset) - 7
    yield from (payday(14, bottom - 3), _text(22, bottom, "payday", 'font-size="10"'))
    yield from (patch(74, bottom - 3), _text(82, bottom, "leather", 'font-size="10"'))


def _offered(patch: Patch, x: int, y: int) -> Iterator[str]:
    width = max(map(len, patch.shape.rows))
    size = min(9, 45 // max(width, len(patch.shape.rows)))
    yield _cloth(patch.id, patch.shape.cells, x + 46 - width * size, y + 3, size)
    figures = (f"patch {patch.id}", f"cost {patch.cost}", f"time {patch.time}", f"income {patch.income}")
    for line, text in enumerate(figures):
        yield _text(x + 52, y + 8 + line * 12, text, 'font-size="10"')


def headline(state: State) -> str:
    result = scores(state)
    if result:
        return f"Game over: {result[0]} to {result[1]}, player {winner(state)} wins"
    is_on_top = state.players[0].time == state.players[1].time > 0
    return (
        f"Player {state.turn}{', on top,' * is_on_top} to {'sew on leather' if state.leather_due else 'move'}"
    )


def _describe(state: State) -> str:
    players = [
        f"Player {seat}: space {player.time}, {counted(player.buttons, 'button')}, income {player.income}, "
        f"{counted(player.quilt.empty_cells, 'empty cell')}{', the tile' if state.tile == seat else ''}."
        for seat, player in enumerate(state.players)
    ]
    on_offer = ", ".join(map(str, offer(state))) or "nothing"
    return f"{headline(state)}. {' '.join(players)} On offer: {on_offer}."


def _position(
    state: State, pieces: Sequence[Sequence[Piece]] | None, mark: tuple[int, Move, bool] | None, inline: bool
) -> str:
    parts = [_text(9, 14, headline(state), 'font-weight="bold" font-size="12"')]
    for seat, player in enumerate(state.players):
        x = 18 + seat * 176
        tile = ", holds the tile" if state.tile == seat else ""
        parts.append(_text(x, 33, f"Player {seat}{tile}", 'font-weight="bold"'))
        parts.append(_text(x, 46, f"{counted(player.buttons, 'button')}, income {player.income}"))
        plain = [(seat, tuple(player.quilt.cells()))]
        parts += _quilt(pieces[seat] if pieces else plain, x, 62, labelled=bool(pieces))
        if mark and mark[0] == seat:
            parts += _mark(cells_of(mark[1]), x, 62, refused=mark[2])
    order = (1 - state.last_mover, state.last_mover)
    parts += _track(state.ruleset, state.leather, [(seat, state.players[seat].time) for seat in order], 228)
    y = 228 + _track_height(state.ruleset) + 12
    parts.append(_text(9, y, "On offer", 'font-weight="bold"'))
    shown = offer(state)[:3]
    for place, number in enumerate(shown):
        parts += _offered(state.ruleset.patch[number], 10 + place * 117, y + 6)
    y += 56
    for line in wrap(f"Then: {' '.join(map(str, state.circle[len(shown) :])) or 'no more patches'}", 62):
        y += 12
        parts.append(_text(9, y, line, 'font-size="10"'))
    return _picture(WIDTH, y + 8, _describe(state), parts, inline)


def to_svg(state: State) -> str:
    """A picture of the position, as an SVG document."""
    return _position(state, None, None, inline=False)


def state_svg(state: State) -> str:
    return _position(state, None, None, inline=True)


def game_svg(record: Record, refused: Move | None = None, inline: bool = False, marked: bool = True) -> str:
    """The end of a legal game, patch by patch, with its last move or a refused one marked."""
    states = record.states()
    pieces: list[list[Piece]] = [[], []]
    mark = None
    for move, before in zip(record.moves, states, strict=False):
        mark = (before.turn or 0, move, False)
        if cells_of(move):
            pieces[before.turn or 0].append((move.patch if isinstance(move, Buy) else None, cells_of(move)))
    if refused:
        mark = (states[-1].turn or 0, refused, True)
    return _position(states[-1], pieces, mark if marked else None, inline)


def quilt_svg(pieces: Sequence[Piece], label: str, inline: bool = False) -> str:
    return _picture(SIDE * CELL + 24, SIDE * CELL + 22, label, _quilt(pieces, 16, 16), inline)


def figure_svg(patch: Patch, cells: Cells, label: str, size: int = 12) -> str:
    width, height = (max(cell[axis] for cell in cells) * size + size + 4 for axis in (1, 0))
    return _picture(width, height, label, [_cloth(patch.id, cells, 2, 2, size)], inline=True)


def track_svg(ruleset: Ruleset) -> str:
    label = f"The {ruleset.name} track. Paydays: {ruleset.paydays}. Leather: {ruleset.leather}."
    return _picture(
        WIDTH, _track_height(ruleset), label, _track(ruleset, ruleset.leather, (), 0), inline=True
    )


def circle_svg(state: State) -> str:
    """The patches clockwise from the top, where the neutral token stands. Those on offer are ringed."""
    middle, radius, on_offer = WIDTH / 2, WIDTH / 2 - 24, offer(state)
    parts = [
        f'<path d="M{middle - 7:g} 34l4 -14h6l4 14z" stroke="currentColor"/><circle cx="{middle:g}" cy="16" r="5"/>',
        _label(middle, 70, "↑ the neutral token", 10),
        _label(middle, middle - 6, f"On offer, clockwise: {', '.join(map(str, on_offer)) or 'nothing'}", 12),
        _label(middle, middle + 12, f"{len(state.circle)} left in the circle", 11),
    ]
    for place, number in enumerate(state.circle, 1):
        angle, shape = math.tau * place / (len(state.circle) + 1), state.ruleset.patch[number].shape
        x, y = round(middle + radius * math.sin(angle), 1), round(middle - radius * math.cos(angle), 1)
        parts.append(_cloth(number, shape.cells, x - 2 * len(shape.rows[0]), y - 2 * len(shape.rows), 4))
        parts.append(
            _label(round(x - 24 * math.sin(angle), 1), round(y + 24 * math.cos(angle) + 3, 1), number)
        )
        if number in on_offer:
            parts.append(
                f'<circle cx="{x:g}" cy="{y:g}" r="14" fill="none" stroke="currentColor" stroke-width="1.5"/>'
            )
    label = f"The circle, clockwise from the neutral token: {', '.join(map(str, state.circle))}."
    return _picture(WIDTH, WIDTH, label, parts, inline=True)
