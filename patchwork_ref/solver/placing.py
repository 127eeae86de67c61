"""Which places of a piece are worth trying, and in what order.

A cell *matters* if some patch that the player may still buy could cover it, or if it is a gap in a square that
could still win the tile. Place B is no better than place A if every cell that matters after B is empty after A
too, and each such square has the same gaps after both.

That is exact. Whatever the player would do after B can be done after A: a patch lies on the same cells, and so
does leather on a cell that matters. Other leather has some other cell, since both leave as many empty. The tile
comes no later, and the score counts cells without asking which. So once A has been tried, B need not be. Places
that differ only in cells that do not matter are thus treated as one.
"""

from collections.abc import Iterator
from functools import lru_cache

from patchwork_ref.game.lanes import set_bits
from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.quilt import ALL_BITS, CELLS, SIDE, bits_of
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES
from patchwork_ref.solver.packing import Packer, reach

_HAS_A_RIGHT_NEIGHBOUR = bits_of(tuple(cell for cell in CELLS if cell.column < SIDE - 1))


def placings(state: State, action: Move, packer: Packer) -> Iterator[tuple[Move, State]]:
    """Legal moves that carry out an action, each with the next state. One of them is as good as any."""
    seat = state.mover
    covered = state.players[seat].quilt.bits
    if isinstance(action, Buy):
        patch, places = action.patch, packer.places(covered, action.patch)
    else:
        patch, places = None, [1 << cell for cell in set_bits(covered ^ ALL_BITS)]
    squares = packer.squares if state.tile is None else []
    near = [gaps for square in squares if (gaps := square & ~covered).bit_count() <= places[0].bit_count()]

    def promise(place: int) -> tuple[bool, int]:
        return any(gaps & place == gaps for gaps in near), _joins(ALL_BITS ^ covered ^ place)

    tried: list[int] = []
    for place in sorted(places, key=promise, reverse=True):
        move = _move(patch, place)
        after = RULES.make(state, seat, move)
        if tried:
            cells, open_squares = _what_matters(after, seat, squares, packer)
            # Nothing that matters may lie under A, and no square may miss a cell that B covers and A does not.
            if any(not earlier & cells and not place & ~earlier & open_squares for earlier in tried):
                continue
        tried.append(place)
        yield move, after


def _joins(empty: int) -> int:
    """How many pairs of empty cells lie side by side. The more, the more tends to fit."""
    across = empty & empty >> 1 & _HAS_A_RIGHT_NEIGHBOUR
    down = empty & empty >> SIDE
    return across.bit_count() + down.bit_count()


@lru_cache(maxsize=1 << 14)
def _move(patch: int | None, place: int) -> Move:
    cells = tuple(CELLS[cell] for cell in set_bits(place))
    return Leather(cells[0]) if patch is None else Buy(patch, cells)


def _what_matters(after: State, seat: int, squares: list[int], packer: Packer) -> tuple[int, int]:
    """The empty cells that matter, and all the cells of the squares that have won the tile or still could."""
    player = after.players[seat]
    covered, is_home = player.quilt.bits, player.time == after.ruleset.last_space
    for_patches = 0 if is_home else reach([packer.places(covered, patch) for patch in after.circle])
    leather, open_squares = after.leather_in_hand + len(after.leather), 0
    for square in squares:
        if (square & ~covered & ~for_patches).bit_count() <= leather:
            open_squares |= square
    return for_patches | open_squares & ~covered, open_squares
