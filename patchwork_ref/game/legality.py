"""Why a move is refused."""

from patchwork_ref.game.moves import Buy, Leather
from patchwork_ref.game.quilt import Cells, Quilt, on_quilt
from patchwork_ref.game.ruleset import Patch
from patchwork_ref.game.state import Player, State
from patchwork_ref.game.tracing import implements
from patchwork_ref.game.track import destination, paydays_crossed


class IllegalMove(ValueError):
    """A refused move. `rule` is the id of the rule that forbids it, and `reason` gives the figures."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule = rule
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.rule}: {self.reason}"


@implements("buy.next-three", "buy.last-patches")
def offer(state: State) -> tuple[int, ...]:
    return state.circle[: state.ruleset.offer_size]


@implements("buy.afford", "buy.exact-price", "buy.pay-first", "tile.not-buttons")
def check_purchase(state: State, buyer: Player, move: Buy) -> Patch:
    if move.patch not in offer(state):
        raise _not_on_offer(state, move.patch)
    patch = state.ruleset.patch[move.patch]
    if patch.cost > buyer.buttons:
        raise _too_dear(state, buyer, patch)
    if not buyer.quilt.fits(patch.shape, move.cells):
        raise _misfit(buyer.quilt, patch, move.cells)
    return patch


def _not_on_offer(state: State, patch: int) -> IllegalMove:
    if patch in state.ruleset.patch and patch not in state.circle:
        return IllegalMove("buy.patch-leaves", f"patch {patch} has been bought already")
    on_offer = ", ".join(map(str, offer(state))) or "empty"
    return IllegalMove("buy.next-three", f"patch {patch} is not on offer; the offer is {on_offer}")


def _too_dear(state: State, buyer: Player, patch: Patch) -> IllegalMove:
    reason = f"patch {patch.id} costs {patch.cost} and player {state.turn} has {buyer.buttons}"
    end = destination(state.ruleset, buyer.time + patch.time)
    pay = paydays_crossed(state.ruleset, buyer.time, end) * (buyer.income + patch.income)
    if buyer.buttons + pay >= patch.cost:
        return IllegalMove("buy.pay-first", f"{reason}; the payday of this move comes too late")
    return IllegalMove("buy.afford", reason)


@implements("place.on-quilt", "place.whole-shape", "place.no-overlap")
def _misfit(quilt: Quilt, patch: Patch, cells: Cells) -> IllegalMove:
    for cell in cells:
        if not on_quilt(cell):
            return IllegalMove("place.on-quilt", f"{cell} is off the quilt")
    if not Quilt().fits(patch.shape, cells):
        drawn = "/".join(patch.shape.rows)
        return IllegalMove("place.whole-shape", f"the cells do not form patch {patch.id}, {drawn}")
    return IllegalMove("place.no-overlap", f"{next(filter(quilt.covers, cells))} is covered already")


@implements("leather.only-when-due", "leather.one-cell")
def check_leather(state: State, sewer: Player, move: Leather) -> None:
    if not state.leather_in_hand:
        raise IllegalMove("leather.only-when-due", f"player {state.turn} has no leather to sew on")
    if not on_quilt(move.cell):
        raise IllegalMove("leather.one-cell", f"{move.cell} is off the quilt")
    if sewer.quilt.covers(move.cell):
        raise IllegalMove("leather.one-cell", f"{move.cell} is covered already")
