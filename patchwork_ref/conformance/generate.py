"""Seeded legal games. Random play never earns the tile, so some styles pack tightly."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from patchwork_ref.formats.records import Record
from patchwork_ref.game.listing import legal_moves
from patchwork_ref.game.moves import Move, cells_of
from patchwork_ref.game.quilt import SIDE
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


def packing(state: State, rng: Random) -> Move:
    """Fills the quilt from its top left corner, leaving as few holes as it can."""
    quilt = state.players[state.turn or 0].quilt
    placings = [move for move in legal_moves(state) if cells_of(move)]
    if not placings:
        return legal_moves(state)[0]

    def depth(move: Move) -> float:
        cells = cells_of(move)
        return sum(max(cell) + min(cell) / SIDE for cell in cells) / len(cells)

    def looseness(move: Move) -> float:
        cells = cells_of(move)
        behind = [cell._replace(row=cell.row - 1) for cell in cells if cell.row]
        behind += [cell._replace(column=cell.column - 1) for cell in cells if cell.column]
        return sum(cell not in cells and not quilt.covers(cell) for cell in behind) + depth(move) / 2

    return min(sorted(placings, key=depth)[:40], key=lambda move: looseness(move) + rng.random() / 2)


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
