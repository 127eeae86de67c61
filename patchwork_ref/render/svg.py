"""Pictures of positions, patches and tracks: where each piece of the artwork goes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import wrap

from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.events import counted
from patchwork_ref.game.moves import Buy, Move, cells_of
from patchwork_ref.game.quilt import SIDE, Cells, on_quilt
from patchwork_ref.game.rules import offer, scores, winner
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.render import art
from patchwork_ref.render.art import at, shape, text
from patchwork_ref.render.marks import Marks, Topic, marks_between, marks_of, nearest_square

WIDTH = 360
_EDGE = (WIDTH - art.TRACK_WIDTH) // 2
_CARD_WIDTH, _CARD_HEIGHT, _CARDS = 108, 54, 3

# A patch id and its cells. `None` is leather, and 0 is cloth of unknown patches.
Piece = tuple[int | None, Cells]
# Fragments of a picture, and their height.
Band = tuple[list[str], float]


def signed(number: int) -> str:
    return str(number).replace("-", "−")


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


def _box(x: float, y: float, width: float, height: float) -> str:
    return f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z"


def _piece(ruleset: Ruleset, number: int | None, cells: Cells) -> str:
    if number is None:
        return art.leather(cells)
    return art.patch(ruleset.patch[number], cells) if number in ruleset.patch else art.cloth(cells)


def _piece_of(move: Move) -> Piece:
    return move.patch if isinstance(move, Buy) else None, cells_of(move)


def _card(patch: Patch) -> Iterator[str]:
    yield shape("rect", width=_CARD_WIDTH - 4, height=_CARD_HEIGHT, rx=5, fill=art.LINEN, opacity=0.2)
    yield at(28, _CARD_HEIGHT / 2, art.fitted(patch, 50, scale=0.7))
    yield text(58, 14, f"patch {patch.id}", font_size=9)
    yield art.button(63, 26) + text(72, 30, patch.cost, font_size=11, font_weight="bold")
    yield art.hourglass(63, 42) + text(72, 46, patch.time, font_size=11, font_weight="bold")


def _offer_band(state: State, marks: Marks) -> Band:
    shown = offer(state)[:_CARDS]
    parts = [at(7, _CARD_HEIGHT / 2, art.neutral_token())]
    parts += (at(22 + n * _CARD_WIDTH, 0, *_card(state.ruleset.patch[id_])) for n, id_ in enumerate(shown))
    if Topic.OFFER in marks.topic and shown:
        parts.append(art.marked(_box(20, -2, len(shown) * _CARD_WIDTH, _CARD_HEIGHT + 4)))
    if marks.chosen in shown:
        left = 22 + shown.index(marks.chosen) * _CARD_WIDTH
        parts.append(art.marked(_box(left, 0, _CARD_WIDTH - 4, _CARD_HEIGHT)))
    lines = wrap(f"Then: {' '.join(map(str, state.circle[len(shown) :])) or 'no more patches'}", 92)
    parts += (text(0, _CARD_HEIGHT + 13 + n * 9, line, font_size=7) for n, line in enumerate(lines))
    return parts, _CARD_HEIGHT + 6 + 9 * len(lines)


def _holdings(state: State, seat: int, marks: Marks) -> Iterator[str]:
    player = state.players[seat]
    gain = f" ({marks.gain:+})".replace("-", "−") if marks.gain and seat == marks.seat else ""
    yield at(7, 7, art.token(seat)) + text(19, 11, f"Player {seat}", font_size=11, font_weight="bold")
    if state.tile == seat:
        yield at(84, 7, art.tile(state.ruleset.tile_side))
    yield art.button(7, 25) + text(16, 29, f"{player.buttons}{gain}", font_size=11, font_weight="bold")
    yield text(art.QUILT, 29, f"income {player.income}", text_anchor="end")
    if Topic.BUTTONS in marks.topic and (seat == marks.seat or state.is_over):
        yield art.marked(_box(-1, 17, 24 + 6.5 * len(f"{player.buttons}{gain}"), 16))


def _refused(state: State, move: Move) -> Iterator[str]:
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


def _quilt_marks(state: State, seat: int, marks: Marks) -> Iterator[str]:
    holes = state.players[seat].quilt.cells(covered=False)
    if Topic.HOLES in marks.topic:
        penalty = signed(-state.ruleset.empty_penalty)
        costs = (text(x, y + 3, penalty) for x, y in map(art.middle, holes))
        yield art.group(*costs, font_size=8, text_anchor="middle")
    if Topic.SQUARE in marks.topic and (nearest := nearest_square(state))[0] == seat:
        yield art.marked(art.outline(nearest[1]))
        yield from (art.cross(cell) for cell in nearest[1] if cell in holes)
    if seat == marks.seat and marks.piece:
        yield art.marked(art.outline(marks.piece))
    if seat == marks.seat and marks.refused:
        yield from _refused(state, marks.refused)


def _sum(state: State, seat: int, total: int) -> str:
    player, rules = state.players[seat], state.ruleset
    tile = f" + {rules.tile_points}" if state.tile == seat else ""
    return f"{player.buttons}{tile} − {rules.empty_penalty} × {player.quilt.empty_cells} = {signed(total)}"


def _quilts_band(state: State, pieces: Sequence[Sequence[Piece]], marks: Marks) -> Band:
    top, result, parts = 36 + art.MARGIN, scores(state), []
    for seat, player in enumerate(state.players):
        # An engine's quilt may differ from the game's. What no whole piece accounts for is plain cloth.
        whole = [(number, cells) for number, cells in pieces[seat] if all(map(player.quilt.covers, cells))]
        rest = tuple(sorted(set(player.quilt.cells()).difference(*(cells for _, cells in whole))))
        sewn = [_piece(state.ruleset, *piece) for piece in (*whole, (0, rest)) if piece[1]]
        quilt = at(0, top, art.quilt(), *sewn, *_quilt_marks(state, seat, marks))
        x = art.MARGIN - 2 + seat * (art.QUILT + 19)
        parts.append(at(x, 0, *_holdings(state, seat, marks), quilt))
        if result:
            total = _sum(state, seat, result[seat])
            parts.append(text(x, top + art.QUILT + 15, total, font_size=11, font_weight="bold"))
    overhangs = marks.refused and any(cell.row >= SIDE for cell in cells_of(marks.refused))
    return parts, top + art.QUILT + (art.CELL if result or overhangs else 0)


def _tokens(state: State) -> Iterator[str]:
    is_shared = state.players[0].time == state.players[1].time
    # The token that arrived last lies on top. At the setup it is that of the player who starts.
    top = state.last_mover if state.players[0].time else 0
    for seat, offset in zip((1 - top, top), art.STACKED, strict=True):
        # An engine may report a space that is not on the track.
        x, y = art.space_middle(max(0, min(state.players[seat].time, state.ruleset.last_space)))
        right, down = offset if is_shared else (0, 0)
        yield at(x + right, y + down, art.token(seat))


def _track(ruleset: Ruleset, leather: Sequence[int], marks: Marks) -> list[str]:
    on_track = [space for space in leather if 0 <= space <= ruleset.last_space]
    return [
        art.journey(art.spaces(marks.journey)),
        art.track(ruleset),
        *(at(*art.space_middle(space), art.loose_leather()) for space in on_track),
        art.marked(art.spaces(marks.spaces)),
    ]


def _position(state: State, game: Record | None, marks: Marks, inline: bool) -> str:
    pieces: list[list[Piece]] = [[], []]
    for move, before in zip(game.moves, game.states(), strict=False) if game else ():
        pieces[before.mover].append(_piece_of(move))
    title = text(0, 9, headline(state).replace("-", "−"), font_size=12, font_weight="bold")
    edition = text(art.TRACK_WIDTH, 9, state.ruleset.name[:16], font_size=9, text_anchor="end")
    bands: list[Band] = [
        ([title, edition], 10),
        _offer_band(state, marks),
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
    return _position(state, None, Marks(), inline=False)


def state_svg(state: State, game: Record | None = None, beside: State | None = None) -> str:
    """A state does not know its patches. Given the legal game that led to it, or nearly, they are drawn.

    What differs from the state that it stands `beside` is marked.
    """
    return _position(state, game, marks_between(state, beside or state), inline=True)


def game_svg(
    record: Record, refused: Move | None = None, inline: bool = False, marked: bool = True, rule: str = ""
) -> str:
    """The end of a legal game. It marks a refused move, or what the last move did, or what `rule` is about."""
    states = record.states()
    if record.moves and not refused:
        marks = marks_of(states[-2], record.moves[-1], states[-1], rule)
    else:
        marks = replace(marks_of(states[-1], None, states[-1], rule), refused=refused)
    return _position(states[-1], record, marks if marked else Marks(), inline)


def before_svg(record: Record) -> str:
    """The position before the last move, with the patch that it buys marked in the offer."""
    earlier = first_moves(record, len(record.moves) - 1)
    return _position(earlier.states()[-1], earlier, Marks(chosen=_piece_of(record.moves[-1])[0]), inline=True)


def quilt_svg(
    pieces: Sequence[Piece], label: str, inline: bool = False, ruleset: Ruleset | None = None
) -> str:
    sewn = (_piece(ruleset or load_ruleset(), *piece) for piece in pieces if piece[1])
    side = art.QUILT + 2 * art.MARGIN
    return art.picture(
        side, side, label, at(art.MARGIN + 3, art.MARGIN + 3, art.quilt(), *sewn), inline=inline
    )


def figure_svg(patch: Patch, cells: Cells, label: str) -> str:
    return art.picture(*art.extent(cells), label, art.patch(patch, cells))


def card_svg(patch: Patch) -> str:
    """A patch with its price, as it lies on offer."""
    label = f"Patch {patch.id}, row by row {' '.join(patch.shape.rows)}: cost {patch.cost}, time {patch.time}"
    return art.picture(_CARD_WIDTH - 4, _CARD_HEIGHT, label, *_card(patch))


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
