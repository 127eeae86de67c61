"""For each sort of enumerated goal, the example engine wrong about just one of them. Likewise for caches.

They are written in the example's own terms, so they check the goals' definitions as well as the suite.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from patchwork_ref.conformance.catalogue.enumerated.track import Stride

if TYPE_CHECKING:
    # The name under which `faulty_engine.py` imports it, and so mypy knows it.
    import simple_engine as example
else:
    from examples import simple_engine as example

Engine: TypeAlias = example.Engine
Game: TypeAlias = example.Game
Cell: TypeAlias = example.Cell

Cells = frozenset[Cell]
Request = dict[str, Any]
Reply = dict[str, object]
# Whether the slip changes the legality of a move, given as its patch and cells. Leather is patch 0.
Slip = Callable[[Game, int, Cells], bool]

STEPS = {"top": (-1, 0), "left": (0, -1), "bottom": (1, 0), "right": (0, 1)}


def _playing(game: type[Game]) -> type[Engine]:
    return type("Planted", (Engine,), {"rules": game})


# A table of moves


def _mover(game: Game) -> example.Player:
    return game.players[game.turn]


@cache
def _figure(cells: Cells) -> list[Cell]:
    top, left = min(row for row, _ in cells), min(column for _, column in cells)
    return sorted((row - top, column - left) for row, column in cells)


@cache
def _nearly_placed(patch: int) -> set[Cells]:
    """On the quilt, or one step over an edge."""
    placed = example.placements(patch) if patch else [frozenset([cell]) for cell in example.BOARD]
    return {
        frozenset((r + down, c + right) for r, c in cells)
        for cells in placed
        for down, right in [(0, 0), *STEPS.values()]
    }


def _patches(game: Game) -> list[int]:
    return [] if game.over else [0] if game.due else game.circle[:3]


def _text(patch: int, cells: Cells) -> str:
    names = " ".join(example.name((row, column % 26)) for row, column in sorted(cells))
    return f"buy {patch} {names}" if patch else f"leather {names}"


def in_list(slip: Slip) -> type[Engine]:
    class Slipping(Game):
        def moves(self) -> list[str]:
            wrong = {
                _text(p, cells) for p in _patches(self) for cells in _nearly_placed(p) if slip(self, p, cells)
            }
            return sorted(wrong.symmetric_difference(super().moves()))

    return _playing(Slipping)


def in_play(slip: Slip) -> type[Engine]:
    class Slipping(Game):
        def play(self, kind: str, patch: int, cells: Cells) -> str | None:
            # The text writes `z` for the column -1.
            cells = frozenset((row, -1 if column == 25 else column) for row, column in cells)
            if not (patch in _patches(self) and cells in _nearly_placed(patch) and slip(self, patch, cells)):
                return super().play(kind, patch, cells)
            was_legal = Game.play(self.clone(), kind, patch, cells) is None
            return "a slip" if was_legal else None

    return _playing(Slipping)


def _spare(game: Game, patch: int) -> int:
    return _mover(game).buttons - example.PATCHES[patch][0] if patch else 0


def _but_for(game: Game, patch: int, cells: Cells) -> Cells | None:
    """The cells that are covered or off the quilt, if the price is no obstacle."""
    return (cells - example.BOARD) | (cells & _mover(game).quilt) if _spare(game, patch) >= 0 else None


def placement(goal: Any) -> Slip:
    return lambda game, patch, cells: (
        (patch, cells) == (goal[0], frozenset(goal[1])) and _but_for(game, patch, cells) == frozenset()
    )


def price(spare: int, goal: Any) -> Slip:
    return lambda game, patch, cells: (
        patch == goal[0] and _spare(game, patch) == spare and cells <= example.BOARD - _mover(game).quilt
    )


def cell_of_orientation(goal: Any) -> Slip:
    number, figure, index = goal
    return lambda game, patch, cells: (
        patch == number
        and cells <= example.BOARD
        and _figure(cells) == list(figure)
        and _but_for(game, patch, cells) == frozenset([sorted(cells)[index]])
    )


def cell_of_placement(goal: Any) -> Slip:
    number, placed, cell = goal
    return lambda game, patch, cells: (
        (patch, cells) == (number, frozenset(placed)) and _but_for(game, patch, cells) == frozenset([cell])
    )


def orientation_at_edge(goal: Any) -> Slip:
    number, figure, edge = goal
    down, right = STEPS[edge]

    def slip(game: Game, patch: int, cells: Cells) -> bool:
        if patch != number or cells <= example.BOARD or _figure(cells) != list(figure):
            return False
        is_at_this_edge = all((row - down, column - right) in example.BOARD for row, column in cells)
        return is_at_this_edge and _but_for(game, patch, cells) == cells - example.BOARD

    return slip


def cell_ignored(is_leather: bool, goal: Any) -> Slip:
    return lambda game, patch, cells: (
        goal in cells and is_leather != bool(patch) and _but_for(game, patch, cells) == frozenset([goal])
    )


def leather_cell(goal: Any) -> Slip:
    return lambda game, patch, cells: not patch and cells == {goal} and game.fits(cells)


# The squares and the track


def mask(goal: Any) -> type[Engine]:
    number, cell = goal
    masks = [square ^ {cell} if index == number else square for index, square in enumerate(example.SQUARES)]

    class Masked(Game):
        def sew(self, me: example.Player, cells: Cells) -> None:
            me.quilt |= cells
            if self.tile is None and any(square <= me.quilt for square in masks):
                self.tile = self.turn

    return _playing(Masked)


def stride(goal: Stride) -> type[Engine]:
    """It misses the leather that is there, finds the leather that is gone, or else counts a payday too many."""

    class Striding(Game):
        def play(self, kind: str, patch: int, cells: Cells) -> str | None:
            self.is_purchase = kind == "buy"
            return super().play(kind, patch, cells)

        def walk(self, me: example.Player, end: int) -> None:
            there = tuple(space for space in self.leather if me.time < space <= end)
            is_hit = (self.is_purchase, me.time, end, there) == goal[:4]
            super().walk(me, end)
            if is_hit and (goal.there or goal.gone):
                self.due = not self.due
            elif is_hit:
                me.buttons += me.income if goal.earns else 1

    return _playing(Striding)


# Keys


def _key(game: Game, without: str) -> Hashable:
    parts: dict[str, Hashable] = {
        "turn": None if game.over else game.turn,
        "due": game.due,
        "leather": tuple(game.leather),
        "circle": tuple(game.circle),
        "incomes": tuple(player.income for player in game.players),
        "tile": game.tile,
        "first home": game.first_home,
    }
    for seat, player in enumerate(game.players):
        bits = sum(1 << 9 * row + column for row, column in player.quilt)
        parts |= {f"time {seat}": player.time, f"buttons {seat}": player.buttons}
        parts |= {f"low quilt {seat}": bits % 2**64, f"high quilt {seat}": bits >> 64}
    return tuple(value for part, value in parts.items() if part != without)


class Caching(Game):
    known: dict[Hashable, Any]
    without: str

    def recalled(self, question: Hashable, compute: Callable[[], Any]) -> Any:
        if (key := (_key(self, self.without), question)) not in self.known:
            self.known[key] = compute()
        return self.known[key]


class CachingLists(Caching):
    def moves(self) -> list[str]:
        return list(self.recalled("moves", super().moves))


class CachingLegality(Caching):
    def play(self, kind: str, patch: int, cells: Cells) -> str | None:
        why: str | None = self.recalled(
            (kind, patch, cells), lambda: Game.play(self.clone(), kind, patch, cells)
        )
        if not why:
            super().play(kind, patch, cells)
        return why


class CachingPositions(Caching):
    def play(self, kind: str, patch: int, cells: Cells) -> str | None:
        twin = self.clone()
        if why := Game.play(twin, kind, patch, cells):
            return why
        vars(self).update(vars(self.recalled((kind, patch, cells), lambda: twin).clone()))
        return None


class CachingAwards(Caching):
    def sew(self, me: example.Player, cells: Cells) -> None:
        me.quilt |= cells
        if self.tile is None and self.recalled(
            "tile", lambda: any(square <= me.quilt for square in example.SQUARES)
        ):
            self.tile = self.turn


class CachingResults(Caching):
    def state(self) -> dict[str, object]:
        state = super().state()
        return (
            state | self.recalled("result", lambda: {k: state[k] for k in ("scores", "winner")})
            if self.over
            else state
        )


def cached(game: type[Caching], cleared_by: tuple[str, ...], without: str) -> type[Engine]:
    class Planted(Engine):
        def __init__(self) -> None:
            super().__init__()
            self.known: dict[Hashable, Any] = {}
            self.rules = cast(type[Game], type("Own", (game,), {"known": self.known, "without": without}))

        def __call__(self, request: Request) -> Reply:
            if request["cmd"] in cleared_by:
                self.known.clear()
            return super().__call__(request)

    return Planted


# Orders


def run_of_requests(goal: Any) -> type[Engine]:
    """After the run, and unseen until the next state, player 0 has a button too many."""

    class Planted(Engine):
        def __init__(self) -> None:
            super().__init__()
            self.latest: deque[str] = deque(maxlen=len(goal))

        def __call__(self, request: Request) -> Reply:
            reply = super().__call__(request)
            self.latest.append("probe" if "illegal" in reply else request["cmd"])
            if tuple(self.latest) == goal:
                self.game.players[0].buttons += 1
            return reply

    return Planted


def _events(before: Game, after: Game) -> Iterator[tuple[str, str]]:
    """Each with the attribute that `undo` then forgets."""
    has_bought = before.circle != after.circle
    if has_bought and before.circle[0] in after.circle:
        yield "a purchase past other patches", "circle"
    if after.players[0].time == after.players[1].time != example.END:
        yield "a shared space", "players"
    if before.leather != after.leather:
        yield "leather taken" if after.due else "leather discarded", "leather"
    if before.due:
        yield "leather sewn on", "due"
    if before.tile != after.tile:
        yield "the tile by a patch" if has_bought else "the tile by leather", "tile"
    if before.first_home != after.first_home:
        yield "the first token home", "first_home"
    if after.over:
        yield "the end", "over"


def forgotten(goal: Any) -> type[Engine]:
    class Planted(Engine):
        def __call__(self, request: Request) -> Reply:
            if request["cmd"] == "undo":
                before = self.earlier[-1]
                for event, attribute in list(_events(before, self.game)):
                    for earlier in self.earlier if (event, before.turn) == goal else ():
                        setattr(earlier, attribute, getattr(self.game.clone(), attribute))
            return super().__call__(request)

    return Planted


def _both_ways(
    table: str, by_play: str, by_list: str, slip: Callable[[Any], Slip]
) -> dict[str, Callable[[Any], type[Engine]]]:
    return {
        f"{table}: {by_play}": lambda goal: in_play(slip(goal)),
        f"{table}: {by_list}": lambda goal: in_list(slip(goal)),
    }


_ALLOWED: dict[str, Callable[[Any], Slip]] = {
    "a placement": placement,
    "leather on a cell": leather_cell,
    "a patch at its exact price": partial(price, 0),
}
_FORBIDDEN: dict[str, Callable[[Any], Slip]] = {
    "a patch, one button short": partial(price, -1),
    "a cell of an orientation as the only overlap": cell_of_orientation,
    "a cell of the quilt as the only overlap": partial(cell_ignored, False),
    "a cell of a placement as the only overlap": cell_of_placement,
    "an orientation one step over an edge": orientation_at_edge,
    "one cell of a patch beyond an edge": partial(cell_ignored, False),
    "leather on a covered cell": partial(cell_ignored, True),
    "leather beyond an edge": partial(cell_ignored, True),
}
_CACHES = {
    "the list of moves": CachingLists,
    "whether a move is legal": CachingLegality,
    "the position after a move": CachingPositions,
    "whether a quilt wins the tile": CachingAwards,
    "the scores": CachingResults,
    "the winner": CachingResults,
}
# By the name of each sort of goal.
PLANTERS: dict[str, Callable[[Any], type[Engine]]] = {
    "a square one short, at each of its cells": mask,
    "a square that wins alone, with each other cell empty": mask,
    "a move along the track, with an income, and its leather there or gone": stride,
    "three requests that open games and play": run_of_requests,
    "three requests with a list or a refusal": run_of_requests,
    "three requests with an undo": run_of_requests,
    "an event taken back, by each seat": forgotten,
}
for _table, _slip in _ALLOWED.items():
    PLANTERS |= _both_ways(_table, "played", "listed", _slip)
for _table, _slip in _FORBIDDEN.items():
    PLANTERS |= _both_ways(_table, "refused", "not listed", _slip)
for _question, _game in _CACHES.items():
    PLANTERS[f"{_question}, across games"] = partial(cached, _game, ("undo",))
    PLANTERS[f"{_question}, across undo"] = partial(cached, _game, ("start", "deal", "load"))
