"""The picture of a rule: only the part of the table that it is about, before and after, with one mark."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

from markupsafe import Markup

from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.formats.rulebook import section_of
from patchwork_ref.game.events import counted, step
from patchwork_ref.game.moves import Buy, Move, cells_of
from patchwork_ref.game.quilt import Cells
from patchwork_ref.game.rules import offer, scores
from patchwork_ref.game.state import State
from patchwork_ref.render import art, panels, svg
from patchwork_ref.render.art import at, box, text
from patchwork_ref.render.marks import fullest_square
from patchwork_ref.render.panels import Row, Token, sentence
from patchwork_ref.render.svg import signed

_SPACES_SHOWN, _PATCHES_SHOWN, _SLOT = 10, 6, 31


@dataclass(frozen=True)
class Scene:
    """One picture of `move`, which leads from `before` to `after`. A refused move leaves them the same."""

    game: Record
    before: State
    move: Move | None
    after: State
    is_after: bool = True
    is_marked: bool = False

    @property
    def state(self) -> State:
        return self.after if self.is_after else self.before

    @property
    def seat(self) -> int:
        return self.before.mover

    @property
    def refused(self) -> Move | None:
        return self.move if self.before == self.after else None

    @property
    def start_and_end(self) -> tuple[int, int]:
        return self.before.players[self.seat].time, self.after.players[self.seat].time


# Each view draws one part of a scene, and knows what to mark in it.
View = Callable[[Scene], Row]


def _stretch(scene: Scene, marked: Collection[int]) -> Row:
    state = scene.state
    times = [player.time for player in (*scene.before.players, *scene.after.players)]
    count = max(_SPACES_SHOWN, max(times) - min(times) + 1)
    spare = count - (max(times) - min(times) + 1)
    first = max(0, min(min(times) - spare // 2, state.ruleset.last_space + 1 - count))
    tokens = [Token(seat, player.time) for seat, player in enumerate(state.players)]
    spaces = range(first, first + count)
    return panels.stretch(
        state.ruleset, spaces, state.leather, tokens, state.mover, marked if scene.is_marked else ()
    )


def journey(scene: Scene) -> Row:
    start, end = scene.start_and_end
    return _stretch(scene, range(start + 1, end + 1))


def landing(scene: Scene) -> Row:
    return _stretch(scene, scene.start_and_end[1:])


def payday(scene: Scene) -> Row:
    """Those that the token enters, or else the one that it leaves."""
    (start, end), paydays = scene.start_and_end, scene.state.ruleset.paydays
    return _stretch(scene, [space for space in paydays if start < space <= end] or [start])


def leather(scene: Scene) -> Row:
    start, end = scene.start_and_end
    return _stretch(scene, [space for space in scene.state.ruleset.leather if start < space <= end])


def every_payday(scene: Scene) -> Row:
    rules = scene.state.ruleset
    return panels.stretch(rules, range(rules.last_space + 1), (), marked=rules.paydays)


def every_leather(scene: Scene) -> Row:
    rules = scene.state.ruleset
    return panels.stretch(rules, range(rules.last_space + 1), rules.leather, marked=rules.leather)


def _dealings(scene: Scene) -> Iterator[str]:
    forms = {"paid": "− {} cost", "earned": "+ {} moved", "payday": "+ {} income"}
    if scene.is_after and scene.move and not scene.refused:
        events = step(scene.before, scene.move).events
        yield from (forms[e.kind].format(e.amount) for e in events if e.kind in forms and e.amount)


def purse(scene: Scene) -> Row:
    """After a move, it shows the sum."""
    held = counted(scene.state.players[scene.seat].buttons, "button")
    if dealings := " ".join(_dealings(scene)):
        held = f"{held}\n= {scene.before.players[scene.seat].buttons} {dealings}"
    return sentence(held, scene.seat, scene.is_marked)


def purses(scene: Scene) -> Row:
    held = [str(player.buttons) for player in scene.state.players]
    return panels.sums({"buttons": held}, "buttons")


def income(scene: Scene) -> Row:
    return sentence(f"income {scene.state.players[scene.seat].income}", scene.seat, scene.is_marked)


def opponent(scene: Scene) -> Row:
    other = scene.state.players[1 - scene.seat]
    words = f"{counted(other.buttons, 'button')}, income {other.income}, space {other.time}"
    return sentence(words, 1 - scene.seat, scene.is_marked)


def turn(scene: Scene) -> Row:
    return sentence(svg.headline(scene.state).replace("-", "−"), is_marked=scene.is_marked)


def tile(scene: Scene) -> Row:
    holder = "Nobody" if scene.state.tile is None else f"Player {scene.state.tile}"
    return sentence(f"{holder} has the tile", is_marked=scene.is_marked)


def _quilt(scene: Scene, marked: Cells) -> Row:
    rules, quilt = scene.state.ruleset, scene.state.players[scene.seat].quilt
    drawn = svg.sewn(rules, quilt, svg.pieces_of(scene.game)[scene.seat])
    if scene.refused:
        tried = svg.refused_piece(scene.state, scene.refused)
        return panels.quilt(scene.seat, quilt.rows, *drawn, *tried, overhang=cells_of(scene.refused))
    mark = art.marked(art.outline(marked)) if scene.is_marked else ""
    return panels.quilt(scene.seat, quilt.rows, *drawn, mark)


def piece(scene: Scene) -> Row:
    return _quilt(scene, cells_of(scene.move) if scene.move else ())


def earlier_pieces(scene: Scene) -> Row:
    return _quilt(scene, tuple(scene.before.players[scene.seat].quilt.cells()))


def empty_cells(scene: Scene) -> Row:
    return _quilt(scene, tuple(scene.state.players[scene.seat].quilt.cells(covered=False)))


def _square(scene: Scene) -> Cells:
    return fullest_square(scene.after.players[scene.seat].quilt, scene.state.ruleset.tile_side)


def square(scene: Scene) -> Row:
    return _quilt(scene, _square(scene))


def hole_in_square(scene: Scene) -> Row:
    quilt = scene.after.players[scene.seat].quilt
    return _quilt(scene, tuple(cell for cell in _square(scene) if not quilt.covers(cell)))


def _slots(scene: Scene, slots: list[int | None], first_marked: int, count: int) -> Row:
    """Patches in a row, with `None` for the neutral token and 0 for a gap."""
    parts, patches = [], scene.state.ruleset.patch
    for place, number in enumerate(slots):
        x = (place + 0.5) * _SLOT + 2
        if number is None:
            parts.append(at(x, 20, art.neutral_token()))
        elif number:
            label = text(0, 25, number, text_anchor="middle")
            parts.append(at(x, 17, art.fitted(patches[number], _SLOT - 4, scale=0.42), label))
    if scene.is_marked:
        colour = art.REFUSED if scene.refused else art.MARK
        parts.append(art.marked(box(first_marked * _SLOT + 2, 0, count * _SLOT, 47), colour))
    names = ("the neutral token" if number is None else f"patch {number}" for number in slots if number != 0)
    return Row("".join(parts), 47, f"clockwise, {', '.join(names)}")


def on_offer(scene: Scene) -> Row:
    return _slots(scene, [None, *scene.state.circle[: _PATCHES_SHOWN - 1]], 1, len(offer(scene.state)))


def neutral_token(scene: Scene) -> Row:
    """The patches stay where they lie, and the token takes the place of the one bought."""
    circle = scene.before.circle
    if not isinstance(scene.move, Buy):
        return _slots(scene, [circle[-1], None, *circle[: _PATCHES_SHOWN - 2]], 1, 1)
    slots = [None, *circle[: _PATCHES_SHOWN - 1]]
    place = slots.index(scene.move.patch)
    if scene.is_after and not scene.refused:
        slots[0], slots[place] = 0, None
    return _slots(scene, slots, place, 1)


def _card(scene: Scene, marked: str) -> Row:
    assert isinstance(scene.move, Buy)
    patch = scene.state.ruleset.patch[scene.move.patch]
    mark = art.marked(marked) if scene.is_marked else ""
    words = f"patch {patch.id}: cost {patch.cost}, time {patch.time}, income {patch.income}"
    return Row("".join([*svg.card(patch), mark]), svg.CARD_HEIGHT, words)


def price(scene: Scene) -> Row:
    return _card(scene, box(55, 18, 36, 16))


def time_cost(scene: Scene) -> Row:
    return _card(scene, box(55, 34, 36, 16))


def _sums(marked: str) -> View:
    def view(scene: Scene) -> Row:
        state, rules = scene.state, scene.state.ruleset
        lines = {
            "buttons": [str(player.buttons) for player in state.players],
            "the tile": [f"+ {rules.tile_points if state.tile == seat else 0}" for seat in (0, 1)],
            "empty cells": [f"− {rules.empty_penalty} × {p.quilt.empty_cells}" for p in state.players],
            "score": [signed(total) for total in scores(state) or ()],
        }
        return panels.sums(lines, marked)

    return view


button_points, tile_points, penalty, total = map(_sums, ("buttons", "the tile", "empty cells", "score"))
# These show no change, so they need no picture of before.
_STILL = (every_payday, every_leather, hole_in_square, button_points, tile_points, penalty, total)

# The first view bears the mark. A rule that is not listed has its section's views.
VIEWS: dict[str, tuple[View, ...]] = {
    "setup.buttons": (purses,),
    "setup.time": (landing,),
    "setup.empty-quilts": (empty_cells,),
    "setup.first-player": (landing, turn),
    "setup.circle": (neutral_token,),
    "setup.fresh-start": (every_leather,),
    "patch": (piece,),
    "patch.cost": (price, purse),
    "patch.time": (time_cost, journey),
    "patch.income": (income, price),
    "turn": (turn, journey),
    "turn.top-moves": (landing, turn),
    "turn.opponent-untouched": (opponent, purse, journey),
    "advance": (landing,),
    "advance.buttons": (journey, purse),
    "advance.always-allowed": (journey, purse),
    "advance.nothing-else": (on_offer,),
    "buy": (purse, price),
    "buy.next-three": (neutral_token,),
    "buy.token-moves": (neutral_token,),
    "buy.patch-leaves": (neutral_token,),
    "buy.wraps": (neutral_token,),
    "buy.last-patches": (on_offer,),
    "buy.pay-first": (purse, price, journey),
    "buy.must-fit": (piece,),
    "buy.time": (journey, time_cost),
    "place": (piece,),
    "place.whole-shape": (piece, price),
    "place.rotate": (piece, price),
    "place.reflect": (piece, price),
    "place.permanent": (earlier_pieces,),
    "income": (payday, income, purse),
    "income.paydays": (every_payday,),
    "income.whole-quilt": (purse, journey, piece),
    "leather": (leather, turn),
    "leather.spaces": (every_leather,),
    "leather.at-once": (turn, journey),
    "leather.only-when-due": (piece,),
    "leather.one-cell": (piece,),
    "leather.full-quilt": (leather, piece),
    "tile": (square, tile),
    "tile.complete": (hole_in_square, tile),
    "tile.by-leather": (piece, tile),
    "tile.first-only": (tile, square),
    "tile.not-buttons": (purse, tile),
    "end": (turn, journey),
    "end.token-stops": (landing,),
    "end.advance-pay": (journey, purse),
    "end.overshoot-buy": (landing, time_cost),
    "score": (total, turn),
    "score.at-end": (turn, journey),
    "score.buttons": (button_points,),
    "score.empty-cells": (penalty,),
    "score.tile": (tile_points,),
    "score.tie": (turn, journey),
}


def _panel(title: str, views: tuple[View, ...], scene: Scene) -> str:
    first, *rest = views
    return panels.panel(
        title, [first(replace(scene, is_marked=scene.is_after)), *(view(scene) for view in rest)]
    )


def closeup_panels(rule: str, game: Record, refused: Move | None = None) -> list[str]:
    views, states = VIEWS.get(rule) or VIEWS[section_of(rule)], game.states()
    if refused:
        tried = f"buying patch {refused.patch}" if isinstance(refused, Buy) else refused
        return [_panel(f"Not allowed: {tried}", views, Scene(game, states[-1], refused, states[-1]))]
    if not game.moves:
        return [_panel("The setup", views, Scene(game, states[-1], None, states[-1]))]
    after = Scene(game, states[-2], game.moves[-1], states[-1])
    if views[0] in _STILL:
        return [_panel("", views, after)]
    before = replace(after, game=first_moves(game, len(game.moves) - 1), is_after=False)
    return [_panel("Before", views, before), _panel("After", views, after)]


def closeup(caption: str, drawn: list[str]) -> str:
    figure = Markup('<figure class="pw-panels"><figcaption>{}</figcaption>{}</figure>')
    return figure.format(caption, Markup("".join(drawn)))
