"""Seeded legal games. Random play never earns the tile, so some styles pack tightly."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import TypeVar

from patchwork_ref.formats.records import Record
from patchwork_ref.game.listing import legal_moves
from patchwork_ref.game.moves import Move, cells_of
from patchwork_ref.game.quilt import SIDE, Cell, Cells, on_quilt
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import shuffled_circle
from patchwork_ref.game.state import State
from patchwork_ref.game.turns import play

T = TypeVar("T")
Style = Callable[[State, Random], Move]


def pick(items: Sequence[T], rng: Random) -> T:
    # Unlike `choice`, `random()` gives the same stream in every version of Python.
    return items[int(rng.random() * len(items))]


def uniform(state: State, rng: Random) -> Move:
    return pick(legal_moves(state), rng)


def thrifty(state: State, rng: Random) -> Move:
    """Often advances, and so comes to afford the dear patches."""
    return legal_moves(state)[0] if rng.random() < 0.4 and not state.leather_due else uniform(state, rng)


@lru_cache(maxsize=1 << 13)
def _depth(cells: Cells) -> float:
    return sum(max(cell) + min(cell) / SIDE for cell in cells) / len(cells)


@lru_cache(maxsize=1 << 13)
def _behind(cells: Cells) -> list[Cell]:
    """The neighbours above and to the left, which the piece would shut in."""
    near = {Cell(row - up, column - 1 + up) for row, column in cells for up in (0, 1)}
    return [cell for cell in near.difference(cells) if on_quilt(cell)]


def packing(state: State, rng: Random) -> Move:
    """Fills the quilt from its top left corner, leaving as few holes as it can."""
    quilt, moves = state.players[state.turn or 0].quilt, legal_moves(state)
    placings = {cells: move for move in moves if (cells := cells_of(move))}

    def looseness(cells: Cells) -> float:
        holes = len(_behind(cells)) - sum(map(quilt.covers, _behind(cells)))
        return holes + (_depth(cells) + rng.random()) / 2

    return placings[min(sorted(placings, key=_depth)[:30], key=looseness)] if placings else moves[0]


STYLES = (uniform, thrifty, packing)


def play_out(start: Record, styles: Sequence[Style], rng: Random) -> Record:
    """Play to the end, each seat in its own style."""
    state, moves = start.states()[-1], list(start.moves)
    while state.turn is not None:
        moves.append(styles[state.turn](state, rng))
        state = play(state, moves[-1])
    return Record(start.ruleset, start.circle, tuple(moves))


def generated_game(ruleset: Ruleset, rng: Random) -> Record:
    start = Record(ruleset, shuffled_circle(ruleset, rng))
    return play_out(start, (pick(STYLES, rng), pick(STYLES, rng)), rng)
