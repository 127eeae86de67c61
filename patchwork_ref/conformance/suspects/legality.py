"""Suspects for a legal move that is denied, and an illegal one that is allowed."""

from collections.abc import Iterator
from dataclasses import replace

from patchwork_ref.conformance.evidence import Evidence
from patchwork_ref.conformance.situations import EDGES
from patchwork_ref.conformance.suspects.base import (
    DENIED,
    OFFER,
    OVERLAP,
    PRICE,
    Suspect,
    table_of,
)
from patchwork_ref.conformance.suspects.pieces import wrong_shape
from patchwork_ref.formats.rulebook import rules


def of_denied_moves(e: Evidence) -> Iterator[Suspect]:
    bought, everywhere = e.rows("buy"), e.rows()
    for mark in DENIED:
        whole = f"{mark}-patch"
        yield Suspect("advance.always-allowed", mark, e.rows("advance"))
        yield Suspect("leather.one-cell", mark, e.rows("leather"))
        yield Suspect("buy.exact-price", whole, e.rows("exact-price"))
        free = e.any_of(("patch", patch.id) for patch in table_of(e).patches if not patch.cost)
        hint = "With no buttons, a patch that costs none cannot be bought."
        yield Suspect("buy.exact-price", whole, free & e.rows("exact-price"), hint, floor=0.9)
        for tag in ("overshoot", "reaches-end"):
            yield Suspect("end.overshoot-buy", whole, e.rows(tag, "buy"))
        hint = "The price is compared with the opponent's buttons."
        yield Suspect("buy.afford", whole, e.rows("opponent-short"), hint, floor=0.8).causing(
            PRICE, everywhere
        )
        yield Suspect(
            "buy.wraps", whole, e.rows("wrapped"), "The offer stops at the end of the list."
        ).causing(OFFER, everywhere)
        yield Suspect("buy.last-patches", whole, e.rows("few-left"))
        offered = Suspect("buy.next-three", whole, bought, "The engine has another offer.")
        yield offered.causing(OFFER, everywhere)
        for place in range(table_of(e).offer_size):
            hint = f"Patch number {place + 1} of the offer cannot be bought."
            yield replace(offered, where=e.rows(("offer", place)), hint=hint).causing(OFFER[:2], everywhere)
            hint = "Until the first purchase, the neutral token stands elsewhere."
            untouched = e.rows(("offer", place)) - e.rows("after-purchase")
            yield Suspect("setup.circle", whole, untouched, hint, floor=0.9, weight=0.98).causing(
                OFFER, everywhere
            )
        hint = (
            "No patch of the first offer can be bought. The engine may read the circle the other way round."
        )
        first_offer = bought - e.rows("after-purchase")
        yield Suspect("setup.circle", whole, first_offer, hint, floor=0.9, weight=1.01).causing(
            OFFER, everywhere
        )
        hint = "After a purchase, the engine has another offer."
        yield Suspect("buy.token-moves", whole, e.rows("after-purchase"), hint, weight=0.99).causing(
            OFFER, everywhere
        )
        hint = "After an advance, the engine has another offer."
        yield Suspect("advance.nothing-else", whole, e.rows("after-move"), hint, weight=0.95).causing(
            OFFER, everywhere
        )
        hint = "The fit is tested on the opponent's quilt, or the players share one."
        crossed = Suspect("place.anywhere", mark, e.rows("opponent-covers"), hint, floor=0.9)
        yield crossed.causing((*DENIED, *OVERLAP), everywhere)
        for tag in ("chiral", "mirrored"):
            yield Suspect("place.reflect", mark, e.rows(tag), weight=0.95)
        for tag in ("turnable", "rotated"):
            yield Suspect("place.rotate", mark, e.rows(tag), weight=0.9).causing(DENIED, e.rows("turnable"))
        for edges in (EDGES, EDGES[2:], EDGES[:2], *((edge,) for edge in EDGES)):
            hint = f"Placements at the {' or '.join(edges)} edge are missed."
            yield Suspect("place.edges", mark, e.any_of(("edge", edge) for edge in edges), hint, weight=0.95)
        yield Suspect(
            "place.anywhere", mark, e.rows("detached"), "A patch is made to touch another.", weight=0.9
        )
        yield Suspect(
            "place.anywhere", mark, e.rows("touching"), "A patch is kept away from others.", weight=0.9
        )
        hint = "A patch is made to need cells of its bounding box that it does not cover."
        yield Suspect("place.anywhere", mark, e.rows("nested"), hint, weight=0.95)
        yield Suspect("place.anywhere", mark, bought, weight=0.8)
        for patch in table_of(e).patch:
            yield wrong_shape(e, patch, mark)


def of_allowed_moves(e: Evidence) -> Iterator[Suspect]:
    everywhere = e.rows()
    yield Suspect("buy.must-fit", "no-room", everywhere, weight=1.01e-3)
    overspent = set[int]().union(*map(e.flagged, PRICE))
    if overspent <= e.rows("holds-tile"):
        for mark in PRICE:
            hint = "The tile's points count towards a price."
            yield Suspect("tile.not-buttons", mark, overspent, hint).causing(PRICE)
    # The same missing check lets these through as well.
    companions = {
        "buy.afford": ("buy.pay-first",),
        "buy.next-three": ("buy.patch-leaves",),
        "place.on-quilt": ("leather.one-cell",),
        "place.no-overlap": ("leather.one-cell",),
    }
    for rule in rules():
        if rows := e.flagged(mark := f"allowed:{rule}"):
            marks = tuple(f"allowed:{other}" for other in companions.get(rule, ()))
            # Judged on its own rows: the many illegal moves that are refused do not excuse these.
            yield Suspect(rule, mark, rows, weight=1e-3 if marks else 1e-9).causing(marks, everywhere)
