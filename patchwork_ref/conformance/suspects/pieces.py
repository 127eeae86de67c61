"""Suspects for a wrong setup, circle, quilt or income."""

from collections.abc import Iterator
from dataclasses import replace

from patchwork_ref.conformance.evidence import Evidence
from patchwork_ref.conformance.suspects.base import (
    DENIED,
    OFFER,
    Suspect,
    plain,
    table_of,
)


def at_setup(e: Evidence) -> Iterator[Suspect]:
    for mark, rule in (
        ("buttons", "setup.buttons"),
        ("time", "setup.time"),
        ("turn", "setup.first-player"),
        ("circle", "setup.circle"),
        ("quilt", "setup.empty-quilts"),
        ("income", "setup.empty-quilts"),
        ("tile", "setup.empty-quilts"),
        ("leather", "leather.only-when-due"),
    ):
        yield plain(rule, mark, e.rows("setup"))
    for name in e.rulesets:
        yield plain("leather.spaces", "leather-list", e.rows("setup", ("ruleset", name)))


def of_pieces(e: Evidence) -> Iterator[Suspect]:
    bought, advanced, everywhere = e.rows("buy", "turn"), e.rows("advance", "turn"), e.rows()
    yield plain("buy.patch-leaves", "still-there", bought).causing(OFFER, everywhere)
    yield replace(plain("buy.token-moves", "circle", bought), weight=0.9).causing(OFFER, everywhere)
    yield Suspect("buy.wraps", "circle", e.rows("wrapped", "turn")).causing(OFFER, everywhere)
    yield Suspect("buy.last-patches", "circle", e.rows("few-left", "turn"))
    hint = "Rows and columns are swapped. The letter is the column, and `quilt` lists rows from the top."
    yield Suspect("place.named-cells", "transposed", e.rows("turn"), hint, weight=4)
    yield plain("place.named-cells", "quilt", bought).causing(("quilt", "other-quilt"), everywhere)
    yield Suspect(
        "place.permanent", "fewer-cells", e.rows("buy", "sewn-before"), "Earlier patches are lost."
    ).causing(("quilt",), everywhere)
    yield plain("leather.one-cell", "quilt", e.rows("leather-taken"))
    yield plain("income.whole-quilt", "income", bought, "`income` is not the sum over all of the patches.")
    yield Suspect("leather.one-cell", "income", e.rows("leather-taken"), "Leather adds income.")
    yield Suspect("income.whole-quilt", "income", e.rows("payday"), "A payday changes the income.")
    for mark in ("circle", "quilt", "income"):
        yield plain("advance.nothing-else", mark, advanced).causing(
            OFFER if mark == "circle" else (), everywhere
        )
    for mark in ("other-quilt", "other-income"):
        yield plain("turn.opponent-untouched", mark, e.rows("turn"))
    for patch in table_of(e).patches:
        yield wrong_shape(e, patch.id, "quilt")


def wrong_shape(e: Evidence, patch: int, mark: str) -> Suspect:
    rows = e.rows(("patch", patch))
    hint = f"Patch {patch} has a wrong or missing orientation. It is {'/'.join(table_of(e).patch[patch].shape.rows)}."
    suspect = Suspect("patch.shape", mark, rows, hint, f"patch {patch}", floor=0.1, weight=0.9)
    return suspect.causing(
        (*DENIED, "allowed:place.whole-shape", "allowed:place.no-overlap", "allowed:place.on-quilt")
    )
