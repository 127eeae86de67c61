"""Makes turns into a real game: a place for each patch, and a circle that offers each in its turn."""

from collections.abc import Callable, Sequence

from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import CELLS, EMPTY, SIDE, Cell, Quilt, squares
from patchwork_ref.game.rules import play
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.setup import circle_starting, set_up
from patchwork_ref.game.state import State

from ..cover import Tiling, find_cover

LeatherCell = Callable[[State, list[Cell]], Cell]


def place_all(patches: Sequence[Patch], quilt: Quilt, deadline: float) -> Tiling | None:
    holes = quilt.empty_cells - sum(patch.area for patch in patches)
    found = (
        find_cover(quilt, [[patch] for patch in patches], holes, [CELLS], deadline) if holes >= 0 else None
    )
    return found[0] if found else None


def place_round_square(patches: Sequence[Patch], side: int, leather: int, deadline: float) -> Tiling | None:
    """Places them all, so that the leather can complete a square."""
    empty = len(CELLS) - sum(patch.area for patch in patches) - leather
    if empty < SIDE:
        # A crowded quilt has to be tiled as a whole, so its empty cells are set aside in the top row.
        return place_all(patches, EMPTY.covering(CELLS[:empty]), deadline)
    if not (found := find_cover(EMPTY, [[patch] for patch in patches], leather, squares(side), deadline)):
        return None
    square = found[0]
    quilt = EMPTY.covering((*found[1], *(cell for cells in square.values() for cell in cells)))
    rest = place_all([patch for patch in patches if patch.id not in square], quilt, deadline)
    return None if rest is None else square | rest


def circle_for(rules: Ruleset, order: list[int]) -> tuple[int, ...]:
    """A circle in which the patches can be bought in this order."""
    if rules.last_patch not in order:
        return circle_starting(rules, order)
    cut = order.index(rules.last_patch)
    jumped = [patch for patch in circle_starting(rules, order[cut:]) if patch not in order[: cut + 1]]
    circle: list[int] = []
    jump = rules.offer_size - 1
    for index, patch in enumerate(order[: cut + 1]):
        circle += [*jumped[index * jump : (index + 1) * jump], patch]
    return tuple(circle)


def real_game(
    rules: Ruleset, turns: Sequence[int | None], layouts: Sequence[Tiling], leather_cell: LeatherCell
) -> Record:
    """A turn is a patch's id, or `None` to advance. Leather goes on a cell that its owner's layout leaves free."""
    circle = circle_for(rules, [patch for patch in turns if patch])
    reserved = [{cell for cells in layout.values() for cell in cells} for layout in layouts]
    state, moves = set_up(rules, circle), list[Move]()
    for patch in turns:
        moves.append(Buy(patch, layouts[state.mover][patch]) if patch else ADVANCE)
        state = play(state, moves[-1])
        while state.leather_due:
            free = state.players[state.mover].quilt.cells(covered=False)
            moves.append(
                Leather(leather_cell(state, [cell for cell in free if cell not in reserved[state.mover]]))
            )
            state = play(state, moves[-1])
    return Record(rules, circle, tuple(moves))
