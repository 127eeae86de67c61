"""An action is a move without its place: advance, buy this patch, or sew leather."""

from functools import lru_cache

from patchwork_ref.game.moves import ADVANCE, Advance, Buy, Leather, Move
from patchwork_ref.game.quilt import Quilt
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES


def actions(state: State) -> list[Move]:
    """One move to stand for each action, whether or not its patch fits anywhere.

    It covers the right number of empty cells, in no matter what shape. `RULES.make` then gets everything right
    but which cells are covered, and who takes the tile.
    """
    mover, kinds = state.players[state.mover], RULES.actions(state)
    found: list[Move] = [ADVANCE] if Advance in kinds else []
    if Leather in kinds:
        found.append(_leather(mover.quilt.bits))
    if Buy in kinds:
        room = mover.quilt.empty_cells
        for number in RULES.offer(state):
            patch = state.ruleset.patch[number]
            if RULES.afford(state, mover, patch) and (area := patch.area) <= room:
                found.append(_purchase(mover.quilt.bits, number, area))
    return found


@lru_cache(maxsize=1 << 12)
def _leather(covered: int) -> Leather:
    return Leather(Quilt(covered).cells(covered=False)[0])


@lru_cache(maxsize=1 << 14)
def _purchase(covered: int, patch: int, area: int) -> Buy:
    return Buy(patch, tuple(Quilt(covered).cells(covered=False)[:area]))
