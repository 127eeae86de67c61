"""Which places of a piece are worth trying, and in what order.

Place B is no better than place A if both of these hold:

- No patch that the player could still sew after B would touch a cell of A.
- Of the squares that win the tile with B, or still could, A covers every cell that B does.

That is exact. Whatever the player would do after B can be done after A. Each patch lies on the same cells. So does
leather, unless A has covered its cell; it then takes a cell of B, which nothing else needs. Each square is then at
least as full, and the score counts cells without asking which. So once A has been tried, B need not be. In
particular, places that cannot differ in what can still be sewn are treated as one.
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
            for_patches, for_the_tile = _still_useful(after, seat, squares, packer)
            if any(not other & for_patches and not place & for_the_tile & ~other for other in tried):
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


def _still_useful(after: State, seat: int, squares: list[int], packer: Packer) -> tuple[int, int]:
    """The cells that a patch could still cover, and those of the squares that win the tile or still could."""
    player = after.players[seat]
    covered, is_home = player.quilt.bits, player.time == after.ruleset.last_space
    for_patches = 0 if is_home else reach([packer.places(covered, patch) for patch in after.circle])
    leather, for_the_tile = after.leather_in_hand + len(after.leather), 0
    for square in squares:
        if (square & ~covered & ~for_patches).bit_count() <= leather:
            for_the_tile |= square
    return for_patches, for_the_tile
