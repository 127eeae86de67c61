"""Why a move that the steps do not allow is refused."""

from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.quilt import EMPTY, Cells, Quilt, on_quilt
from patchwork_ref.game.ruleset import Patch
from patchwork_ref.game.state import Player, State
from patchwork_ref.game.steps import RULES


class IllegalMove(ValueError):
    """A refused move. `rule` is the id of the rule that forbids it, and `reason` gives the figures.

    `also` has the ids of other rules that it breaks.
    """

    rule: str
    reason: str
    also: tuple[str, ...] = ()

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule = rule
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.rule}: {self.reason}"


def refusal(state: State, move: Move) -> IllegalMove | None:
    return None if RULES.allows(state, move) else why_refused(state, move)


def why_refused(state: State, move: Move) -> IllegalMove:
    """It only gives the reason, and so cannot let a move through."""
    if not isinstance(move, Move):
        raise TypeError(f"{move!r} is not a move; parse_move reads one from text")
    if state.turn is None:
        return IllegalMove("end.no-more-moves", "the game is over")
    mover = state.players[state.turn]
    if isinstance(move, Leather):
        if not state.leather_due:
            return IllegalMove("leather.only-when-due", f"player {state.turn} has no leather to sew on")
        why = "is covered already" if on_quilt(move.cell) else "is off the quilt"
        return IllegalMove("leather.one-cell", f"{move.cell} {why}")
    if state.leather_due or not isinstance(move, Buy):
        return IllegalMove("leather.at-once", f"player {state.turn} must sew on leather first")
    if move.patch not in RULES.offer(state):
        return _not_on_offer(state, move.patch)
    patch = state.ruleset.patch[move.patch]
    if not RULES.afford(state, mover, patch):
        return _too_dear(state, mover, patch)
    return _misfit(mover.quilt, patch, move.cells)


def broken_rule(state: State, move: Move) -> str | None:
    error = refusal(state, move)
    return error.rule if error else None


def _not_on_offer(state: State, patch: int) -> IllegalMove:
    if patch in state.ruleset.patch and patch not in state.circle:
        return IllegalMove("buy.patch-leaves", f"patch {patch} has been bought already")
    on_offer = ", ".join(map(str, RULES.offer(state))) or "empty"
    return IllegalMove("buy.next-three", f"patch {patch!r} is not on offer; the offer is {on_offer}")


def _too_dear(state: State, buyer: Player, patch: Patch) -> IllegalMove:
    reason = f"patch {patch.id} costs {patch.cost} and player {state.turn} has {buyer.buttons}"
    paydays = RULES.paydays(state, buyer.time, RULES.move(state, buyer.time + patch.time))
    if buyer.buttons + len(paydays) * (buyer.income + patch.income) >= patch.cost:
        return IllegalMove("buy.pay-first", f"{reason}; the payday of this move comes too late")
    return IllegalMove("buy.afford", reason)


def _misfit(quilt: Quilt, patch: Patch, cells: Cells) -> IllegalMove:
    for cell in cells:
        if not on_quilt(cell):
            return IllegalMove("place.on-quilt", f"{cell} is off the quilt")
    if not EMPTY.fits(patch.shape, cells):
        drawn = "/".join(patch.shape.rows)
        return IllegalMove("place.whole-shape", f"the cells do not form patch {patch.id}, {drawn}")
    error = IllegalMove("place.no-overlap", f"{next(filter(quilt.covers, cells))} is covered already")
    error.also = () if quilt.placements(patch.shape) else ("buy.must-fit",)
    return error
