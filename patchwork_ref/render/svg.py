"""Pictures of positions, patches and tracks: where each piece of the artwork goes."""

import math
from collections.abc import Iterator, Sequence
from textwrap import wrap

from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.events import counted
from patchwork_ref.game.moves import Buy, Move, cells_of
from patchwork_ref.game.quilt import SIDE, Cells, Quilt, on_quilt
from patchwork_ref.game.rules import offer, scores, winner
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.render import art
from patchwork_ref.render.art import at, shape, text
from patchwork_ref.render.marks import Marks, marks_of

WIDTH = 360
_EDGE = (WIDTH - art.TRACK_WIDTH) // 2
_CARD_WIDTH, CARD_HEIGHT, _CARDS = 108, 54, 3

# A patch id and its cells. `None` is leather, and 0 is cloth of unknown patches.
Piece = tuple[int | None, Cells]
# Fragments of a picture, and their height.
Band = tuple[list[str], float]


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def headline(state: State) -> str:
    result = scores(state)
    if result and result[0] == result[1]:
        return f"Tied at {result[0]}: player {winner(state)} got home first, and wins"
    if result:
        return f"Game over: {result[0]} to {result[1]}, player {winner(state)} wins"
    on_top = ", on top," if state.players[0].time == state.players[1].time > 0 else ""
    return f"Player {state.turn}{on_top} to {'sew on leather' if state.leather_due else 'move'}"


def _describe(state: State) -> str:
    players = [
        f"Player {seat}: space {player.time}, {counted(player.buttons, 'button')}, income {player.income}, "
        f"{counted(player.quilt.empty_cells, 'empty cell')}{', the tile' if state.tile == seat else ''}."
        for seat, player in enumerate(state.players)
    ]
    on_offer = ", ".join(map(str, offer(state))) or "nothing"
    return f"{headline(state)}. {' '.join(players)} On offer: {on_offer}."


def _piece(ruleset: Ruleset, number: int | None, cells: Cells) -> str:
    if number is None:
        return art.leather(cells)
    return art.patch(ruleset.patch[number], cells) if number in ruleset.patch else art.cloth(cells)


def _piece_of(move: Move) -> Piece:
    return move.patch if isinstance(move, Buy) else None, cells_of(move)


def pieces_of(game: Record) -> list[list[Piece]]:
    """What each player has sewn on in a legal game."""
    pieces: list[list[Piece]] = [[], []]
    for move, before in zip(game.moves, game.states(), strict=False):
        pieces[before.mover].append(_piece_of(move))
    return pieces


def sewn(ruleset: Ruleset, quilt: Quilt, pieces: Sequence[Piece]) -> list[str]:
    """Exactly the quilt's cells. What no whole piece accounts for is plain cloth."""
    whole = [(number, cells) for number, cells in pieces if all(map(quilt.covers, cells))]
    rest = tuple(sorted(set(quilt.cells()).difference(*(cells for _, cells in whole))))
    return [_piece(ruleset, *piece) for piece in (*whole, (0, rest)) if piece[1]]


def card(patch: Patch) -> Iterator[str]:
    yield shape("rect", width=_CARD_WIDTH - 4, height=CARD_HEIGHT, rx=5, fill=art.LINEN, opacity=0.2)
    yield at(28, CARD_HEIGHT / 2, art.fitted(patch, 50, scale=0.7))
    yield text(58, 14, f"patch {patch.id}", font_size=9)
    yield art.button(63, 26) + text(72, 30, patch.cost, font_size=11, font_weight="bold")
    yield art.hourglass(63, 42) + text(72, 46, patch.time, font_size=11, font_weight="bold")


def _offer_band(state: State) -> Band:
    shown = offer(state)[:_CARDS]
    parts = [at(7, CARD_HEIGHT / 2, art.neutral_token())]
    parts += (at(22 + n * _CARD_WIDTH, 0, *card(state.ruleset.patch[id_])) for n, id_ in enumerate(shown))
    lines = wrap(f"Then: {' '.join(map(str, state.circle[len(shown) :])) or 'no more patches'}", 92)
    parts += (text(0, CARD_HEIGHT + 13 + n * 9, line, font_size=7) for n, line in enumerate(lines))
    return parts, CARD_HEIGHT + 6 + 9 * len(lines)


def _holdings(state: State, seat: int, marks: Marks) -> Iterator[str]:
    player = state.players[seat]
    gain = f" ({marks.gain:+})".replace("-", "−") if marks.gain and seat == marks.seat else ""
    yield at(7, 7, art.token(seat)) + text(19, 11, f"Player {seat}", font_size=11, font_weight="bold")
    if state.tile == seat:
        yield at(84, 7, art.tile(state.ruleset.tile_side))
    yield art.button(7, 25) + text(16, 29, f"{player.buttons}{gain}", font_size=11, font_weight="bold")
    yield text(art.QUILT, 29, f"income {player.income}", text_anchor="end")


def refused_piece(state: State, move: Move) -> Iterator[str]:
    """The piece where it was tried, with a cross on each cell at fault, or on all if no cell is."""
    number, cells = _piece_of(move)
    near = tuple(cell for cell in cells if min(cell) >= -1 and max(cell) <= SIDE)
    if not near:
        return
    quilt = state.players[state.mover].quilt
    at_fault = [cell for cell in near if not on_quilt(cell) or quilt.covers(cell)]
    yield art.group(_piece(state.ruleset, number, near), opacity=0.6)
    yield art.marked(art.outline(near), art.REFUSED)
    yield from map(art.cross, at_fault or near)


def _quilt_marks(state: State, marks: Marks) -> Iterator[str]:
    yield from (art.marked(art.outline(cells)) for cells in (marks.square, marks.piece) if cells)
    if marks.refused:
        yield from refused_piece(state, marks.refused)


def _sum(state: State, seat: int, total: int) -> str:
    player, rules = state.players[seat], state.ruleset
    tile = f" + {rules.tile_points}" if state.tile == seat else ""
    return f"{player.buttons}{tile} − {rules.empty_penalty} × {player.quilt.empty_cells} = {signed(total)}"


def _quilts_band(state: State, pieces: Sequence[Sequence[Piece]], marks: Marks) -> Band:
    top, result, parts = 36 + art.MARGIN, scores(state), []
    for seat, player in enumerate(state.players):
        marked = _quilt_marks(state, marks) if seat == marks.seat else ()
        quilt = at(0, top, art.quilt(), *sewn(state.ruleset, player.quilt, pieces[seat]), *marked)
        x = art.MARGIN - 2 + seat * (art.QUILT + 19)
        parts.append(at(x, 0, *_holdings(state, seat, marks), quilt))
        if result:
            total = _sum(state, seat, result[seat])
            parts.append(text(x, top + art.QUILT + 15, total, font_size=11, font_weight="bold"))
    overhangs = marks.refused and any(cell.row >= SIDE for cell in cells_of(marks.refused))
    return parts, top + art.QUILT + (art.CELL if result or overhangs else 0)


def _tokens(state: State) -> Iterator[str]:
    is_shared = state.players[0].time == state.players[1].time
    # On a shared space, the token on top is the one that moves.
    for seat, offset in zip((1 - state.mover, state.mover), art.STACKED, strict=True):
        x, y = art.space_middle(state.players[seat].time)
        right, down = offset if is_shared else (0, 0)
        yield at(x + right, y + down, art.token(seat))


def _track(ruleset: Ruleset, leather: Sequence[int], marks: Marks) -> list[str]:
    return [
        art.journey(art.spaces(marks.journey)),
        art.track(ruleset),
        *(at(*art.space_middle(space), art.loose_leather()) for space in leather),
        art.marked(art.spaces(marks.spaces)),
    ]


def _position(state: State, pieces: Sequence[Sequence[Piece]], marks: Marks, inline: bool) -> str:
    title = text(0, 9, headline(state).replace("-", "−"), font_size=12, font_weight="bold")
    edition = text(art.TRACK_WIDTH, 9, state.ruleset.name[:16], font_size=9, text_anchor="end")
    bands: list[Band] = [
        ([title, edition], 10),
        _offer_band(state),
        _quilts_band(state, pieces, marks),
        ([*_track(state.ruleset, state.leather, marks), *_tokens(state)], art.track_height(state.ruleset)),
    ]
    parts, y = [], float(_EDGE)
    for band, height in bands:
        parts.append(at(_EDGE, y, *band))
        y += height + _EDGE
    return art.picture(WIDTH, y, _describe(state), *parts, inline=inline)


def to_svg(state: State) -> str:
    """A picture of the position, as an SVG document."""
    return _position(state, [[], []], Marks(), inline=False)


def game_svg(record: Record, refused: Move | None = None, inline: bool = False, marked: bool = True) -> str:
    """The end of a legal game. It marks a refused move, or what the last move did."""
    states, marks = record.states(), Marks()
    if refused:
        marks = Marks(states[-1].mover, refused=refused)
    elif record.moves and marked:
        marks = marks_of(states[-2], record.moves[-1], states[-1])
    return _position(states[-1], pieces_of(record), marks, inline)


def quilt_svg(
    pieces: Sequence[Piece], label: str, inline: bool = False, ruleset: Ruleset | None = None
) -> str:
    drawn = (_piece(ruleset or load_ruleset(), *piece) for piece in pieces if piece[1])
    side = art.QUILT + 2 * art.MARGIN
    return art.picture(
        side, side, label, at(art.MARGIN + 3, art.MARGIN + 3, art.quilt(), *drawn), inline=inline
    )


def figure_svg(patch: Patch, cells: Cells, label: str) -> str:
    return art.picture(*art.extent(cells), label, art.patch(patch, cells))


def card_svg(patch: Patch) -> str:
    """A patch with its price, as it lies on offer."""
    label = f"Patch {patch.id}, row by row {' '.join(patch.shape.rows)}: cost {patch.cost}, time {patch.time}"
    return art.picture(_CARD_WIDTH - 4, CARD_HEIGHT, label, *card(patch))


def track_svg(ruleset: Ruleset, marked: Sequence[int] = ()) -> str:
    label = f"The {ruleset.name} track. Paydays: {ruleset.paydays}. Leather: {ruleset.leather}."
    track = at(_EDGE, _EDGE, *_track(ruleset, ruleset.leather, Marks(spaces=tuple(marked))))
    return art.picture(WIDTH, art.track_height(ruleset) + 2 * _EDGE, label, track)


def circle_svg(state: State) -> str:
    """The patches clockwise from the top, where the neutral token stands. The offer is marked."""
    middle, on_offer = WIDTH / 2, offer(state)
    step = math.tau / (len(state.circle) + 1)

    def spot(place: float, radius: float) -> art.Point:
        return round(middle + radius * math.sin(place * step), 1), round(
            middle - radius * math.cos(place * step), 1
        )

    ring, inner = middle - 22, middle - 46
    arc = "M{} {}A{r} {r} 0 0 1 {} {}".format(*spot(0.6, inner), *spot(len(on_offer) + 0.4, inner), r=inner)
    parts = [
        at(*spot(0, ring), art.neutral_token()),
        *(
            at(*spot(place, ring), art.fitted(state.ruleset.patch[number], 27, scale=0.42))
            for place, number in enumerate(state.circle, 1)
        ),
        *(
            at(*spot(place, inner - 12), text(0, 4, number, text_anchor="middle", font_weight="bold"))
            for place, number in enumerate(on_offer, 1)
        ),
        art.marked(arc),
        art.group(
            text(
                middle,
                middle - 4,
                f"On offer: {', '.join(map(str, on_offer)) or 'nothing'}",
                font_weight="bold",
            ),
            text(middle, middle + 14, f"{len(state.circle)} left in the circle"),
            font_size=13,
            text_anchor="middle",
        ),
    ]
    label = f"The circle, clockwise from the neutral token: {', '.join(map(str, state.circle))}."
    return art.picture(WIDTH, WIDTH, label, *parts)
