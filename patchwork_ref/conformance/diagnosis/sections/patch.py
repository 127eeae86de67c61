"""The table of patches. Every entry is fitted from the evidence."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from patchwork_ref.conformance.diagnosis.knowledge import (
    RULE_OF_FIGURE,
    Clue,
    Guess,
    each_patch,
    fitted,
    hinted,
    shown,
    sign,
)
from patchwork_ref.conformance.model.quilts import (
    shape_from,
)
from patchwork_ref.conformance.play.evidence import Listed
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.game.moves import Buy, cells_of
from patchwork_ref.game.quilt import EMPTY, Cells, on_quilt, quilt_of
from patchwork_ref.game.ruleset import Patch

RULE_OF_FIGURE.update({name: f"patch.{name}" for name in ("cost", "time", "income", "shape")})

shown("patch.ids", sign("time", "buy", sides=each_patch("patch")))
shown("patch.cost", sign("buttons", "buy", sides=each_patch("patch")))
shown("patch.time", sign("time", "buy", sides=each_patch("patch")))
shown(
    "patch.income",
    sign("income", "buy", sides=each_patch("patch")),
    sign("buttons", "payday", sides=each_patch("owns"), unless="income"),
)
shown("patch.shape", sign("denied", "buy", sides=each_patch("patch")))
shown(
    "patch.shape",
    sign("listed", sides=each_patch("patch")),
    sign("allowed", "place.whole-shape", sides=each_patch("patch")),
)
hinted("patch.cost", sign("denied", "whole"), sign("allowed", "buy.afford"), sign("allowed", "buy.pay-first"))


@fitted
def figures(clue: Clue) -> Iterator[Guess]:
    if (patch := clue.patch) and clue.difference.seat == clue.seat:
        for name, gap in (
            ("cost", -clue.gap("buttons")),
            ("time", clue.gap("time")),
            ("income", clue.gap("income")),
        ):
            if gap and getattr(patch, name) + gap >= 0:
                yield (name, patch.id), getattr(patch, name) + gap
    if clue.paydays and (gap := clue.gap("buttons")) and not gap % clue.paydays:
        played = zip(clue.referee.states, clue.referee.moves[: clue.difference.ply], strict=False)
        owned = [move.patch for state, move in played if isinstance(move, Buy) and state.turn == clue.seat]
        # Where another deviation multiplies the income, it multiplies the slip too.
        slips = [gap // clue.paydays]
        slips += [1, -1, 2, -2] * bool(clue.referee.match.variant.replacing("collect", "make"))
        for number, slip in product(owned, slips):
            if (income := clue.rules.patch[number].income + slip) >= 0 < slip * gap:
                yield ("income", number), income
    if (
        patch
        and clue.field in ("turn", "leather_due")
        and isinstance(end := clue.view.players[clue.seat].time, int)
    ):
        # While leather is due the token is not compared, but where it is reported is still a good guess.
        yield ("time", patch.id), max(0, end - clue.span[0])


def _cells_taken_for_patch(clue: Clue) -> Iterator[Cells]:
    """Where the engine has sewn the patch, or would let it lie."""
    move, patch, rows = clue.difference.move, clue.patch, clue.difference.actual
    theirs = quilt_of(rows).cells() if clue.field == "quilt" and isinstance(rows, tuple) else []
    if patch and (sewn := set(theirs).difference(clue.before.players[clue.seat].quilt.cells())):
        yield tuple(sorted(sewn))
    if patch and isinstance(move, Buy):
        yield from (cells for cells in _allowed_cells(clue, patch) if all(map(on_quilt, cells)))


def _allowed_cells(clue: Clue, patch: Patch) -> list[Cells]:
    """A few, since another fault may bend some of them."""
    played = [str(clue.difference.move)] * (clue.field == "allowed")
    texts = clue.reply.texts if isinstance(clue.reply, Listed) else played
    texts = [text for text in texts if text.startswith(f"buy {patch.id} ")]
    return [cells_of(parse_move(text)) for text in texts[:: len(texts) // 4 + 1]]


@fitted
def other_patches(clue: Clue) -> Iterator[Guess]:
    """With its own numbering, the engine means another patch, and all four figures change at once."""
    for cells in _cells_taken_for_patch(clue):
        if (patch := clue.patch) and not EMPTY.fits(patch.shape, cells):
            others = (other for other in clue.referee.trace.ruleset.patches if EMPTY.fits(other.shape, cells))
            yield from (replace(other, id=patch.id) for other in others)


@fitted
def prices_and_shapes_from_legality(clue: Clue) -> Iterator[Guess]:
    if not (patch := clue.patch):
        return
    shapes = (shape_from(cells) for cells in _cells_taken_for_patch(clue))
    yield from ((("shape", patch.id), shape) for shape in {min(s.orientations): s for s in shapes}.values())
    if not isinstance(clue.difference.move, Buy):
        return
    state = clue.reported
    buttons = state.players[state.mover].buttons
    if clue.field == "allowed" or not _allowed_cells(clue, patch):
        # The nearest price at which the engine, with its other deviations, would answer as it did.
        is_allowed, match = clue.field == "allowed", clue.referee.match
        prices = range(patch.cost, -1, -1) if is_allowed else range(patch.cost, patch.cost + buttons + 2)
        buyer = state.players[state.mover]
        fitting = (p for p in prices if match.afford(state, buyer, replace(patch, cost=p)) == is_allowed)
        yield from ((("cost", patch.id), price) for price in islice(fitting, 1))
