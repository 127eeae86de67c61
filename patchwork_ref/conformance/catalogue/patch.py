"""The table of patches. Every entry is read off the replies."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.goals import (
    each_patch,
    hinted,
    shown,
    sign,
    suspected,
)
from patchwork_ref.conformance.catalogue.hypotheses import (
    Guess,
    fitted,
)
from patchwork_ref.conformance.model.quilts import (
    shape_from,
)
from patchwork_ref.conformance.model.trace import Listed
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.game.moves import Buy, cells_of
from patchwork_ref.game.quilt import Cells, on_quilt, quilt_of
from patchwork_ref.game.ruleset import Patch

# Whatever else is wrong with its test of the purse, an engine draws the line this near to it.
_NEAR_THE_PURSE = 32

shown("patch.ids", sign("time", "buy", cases=each_patch("patch")))
shown("patch.cost", sign("buttons", "buy", cases=each_patch("patch")))
shown("patch.time", sign("time", "buy", cases=each_patch("patch")))
shown(
    "patch.income",
    sign("income", "buy", cases=each_patch("patch")),
    sign("buttons", "payday", cases=each_patch("owns"), unless="income"),
)
shown("patch.shape", sign("denied", "buy", cases=each_patch("patch")))
suspected("patch.shape", sign("quilt", "buy"))
suspected("patch.ids", *(sign(field, "buy") for field in ("denied", "buttons")))
shown(
    "patch.shape",
    sign("listed", cases=each_patch("patch")),
    sign("allowed", "place.whole-shape", cases=each_patch("patch")),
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
        own = (made.move for made in clue.last.played if made.before.mover == clue.seat)
        owned = [move.patch for move in own if isinstance(move, Buy)]
        slips = [gap // clue.paydays]
        if clue.match.variant.replacing("collect", "make"):
            # Another fault may multiply the income, and the slip with it.
            slips += [1, 2] if gap > 0 else [-1, -2]
        for number, slip in product(owned, slips):
            if (income := clue.rules.patch[number].income + slip) >= 0:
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
    played = [str(clue.difference.move)] if clue.field == "allowed" else []
    texts = clue.reply.texts if isinstance(clue.reply, Listed) else played
    texts = [text for text in texts if text.startswith(f"buy {patch.id} ")]
    return [cells_of(parse_move(text)) for text in texts[:: len(texts) // 4 + 1]]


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
        # The nearest price at which the engine, with its other hypothesiss, would answer as it did.
        is_allowed, match = clue.field == "allowed", clue.match
        near = range(max(0, buttons - _NEAR_THE_PURSE), buttons + _NEAR_THE_PURSE)
        prices = (
            [p for p in near[::-1] if p <= patch.cost] if is_allowed else [p for p in near if p >= patch.cost]
        )
        buyer = state.players[state.mover]
        fitting = (p for p in prices if match.afford(state, buyer, replace(patch, cost=p)) == is_allowed)
        yield from ((("cost", patch.id), price) for price in islice(fitting, 1))
