"""Bounds that follow from an invariant: turns, the lowest score, patches left, and patches needed to cover."""

from collections.abc import Iterator
from time import monotonic

import z3

from patchwork_ref.game.quilt import AREA, CELLS, EMPTY

from .cover import OutOfTime, find_cover
from .induction import Induction, Ledger, ledger_figure
from .laws import holdings
from .model import SEATS, Model, Position, Term, count, least, most, of_seat, total
from .obligations import NotProved, Obligation

SEARCH_SECONDS = 300


def _turn_ledger(model: Model) -> Ledger:
    return {"turns": z3.If(model.sews_leather, 0, 1)}


def _gap(p: Position) -> Term:
    return most(*p.time) - least(*p.time)


def _at_end(induction: Induction, claim: Term) -> Iterator[Obligation]:
    yield from induction.obligations()
    yield Obligation([*induction.known(), induction.model.before.is_over], {"the bound": claim})


def most_turns(model: Model, bound: int) -> Iterator[Obligation]:
    """A turn moves the rear token on, or opens a gap, or uses up one of the patches of time 1."""
    quick = [patch.id for patch in model.ruleset.patches if patch.time == 1]

    def invariant(p: Position, ledger: Ledger) -> list[Term]:
        used = count(z3.Not(p.in_circle[patch]) for patch in quick)
        return [ledger["turns"] <= least(*p.time) + used + count([z3.Or(_gap(p) > 0, p.is_over)])]

    induction = Induction(model, _turn_ledger(model), invariant)
    return _at_end(induction, induction.ledger["turns"] <= bound)


def fewest_turns(model: Model, bound: int) -> Iterator[Obligation]:
    """A turn is worth four spaces. Each space of a patch's time beyond four is worth two more."""
    pace = 4

    def promise(gap: Term) -> Term:
        """What the next turns can make of this gap, beyond the usual pace."""
        return z3.If(gap == 0, 1, most(0, gap + 1 - pace))

    def invariant(p: Position, ledger: Ledger) -> list[Term]:
        extra = total(z3.If(p.in_circle[x.id], 0, 2 * max(0, x.time - pace)) for x in model.ruleset.patches)
        return [total(p.time) + promise(_gap(p)) <= pace * ledger["turns"] + extra + 1]

    induction = Induction(model, _turn_ledger(model), invariant)
    return _at_end(induction, induction.ledger["turns"] >= bound)


def lowest_score(model: Model, bound: int) -> Iterator[Obligation]:
    return Induction(
        model, invariant=lambda p, _: [model.score(p, seat) >= bound for seat in SEATS]
    ).obligations()


def fewest_left(model: Model, bound: int) -> Iterator[Obligation]:
    yield Obligation(holdings(model).known(), {"the bound": model.before.patches_left >= bound})


def fewest_to_cover(model: Model, bound: int, square: bool, leather: bool) -> Iterator[Obligation]:
    induction, p = holdings(model), model.before
    for seat in SEATS:
        done = [model.has_square(p.quilt[seat]) if square else p.covered[seat] == AREA]
        if not leather:
            done.append(induction.ledger[f"leather/{seat}"] == 0)
        owned = total(induction.ledger[f"owns {patch}/{seat}"] for patch in model.ruleset.patch)
        yield Obligation([*induction.known(), *done], {f"the bound for player {seat}": owned >= bound})


def most_in_a_row(model: Model, bound: int) -> Iterator[Obligation]:
    """Each turn of a run closes the gap by two spaces, or by one with a patch of time 1."""
    patches, before = model.ruleset.patches, ledger_figure("run")
    longest, quick = max(patch.time for patch in patches), [patch.id for patch in patches if patch.time == 1]
    entries = {
        "run": z3.If(model.sews_leather, 0, z3.If(model.seat == model.before.last_mover, 1, 1 - before))
    }

    def invariant(p: Position, ledger: Ledger) -> list[Term]:
        gap = of_seat(1 - p.last_mover, p.time) - of_seat(p.last_mover, p.time)
        used = count(z3.Not(p.in_circle[patch]) for patch in quick)
        goes_on = z3.And(gap >= 0, z3.Not(p.is_over))
        return [
            z3.Implies(goes_on, gap + 2 * ledger["run"] <= longest + used),
            2 * ledger["run"] <= longest + len(quick) + 2,
        ]

    induction = Induction(model, entries, invariant)
    yield from induction.obligations()
    yield Obligation(induction.known(), {"the bound": induction.ledger["run"] <= bound})


def most_moves(model: Model, bound: int) -> Iterator[Obligation]:
    """At best every placement of each patch on offer is legal, and the advance. Leather has a move for each cell."""
    rules = model.ruleset
    offered = {patch: z3.Int(f"offered {patch.id}") for patch in rules.patches}
    offer = [total(offered.values()) <= rules.offer_size, *(z3.And(n >= 0, n <= 1) for n in offered.values())]
    moves = 1 + total(len(patch.shape.placements) * n for patch, n in offered.items())
    yield Obligation(offer, {"the bound": z3.And(moves <= bound, z3.IntVal(AREA) <= bound)})


def fewest_to_fill_exactly(model: Model, bound: int) -> Iterator[Obligation]:
    """By area, fewer patches can only be some of the largest and one of the next size. A search rules those out."""
    rules, induction = model.ruleset, holdings(model)
    by_size = sorted(rules.patches, key=lambda patch: -patch.area)
    large, rest = by_size[: bound - 1], by_size[bound - 1 :]
    next_size = [patch for patch in rest if patch.area == rest[0].area]
    for seat in SEATS:
        owns = {patch: induction.ledger[f"owns {patch.id}/{seat}"] for patch in rules.patches}
        full = [model.before.covered[seat] == AREA, induction.ledger[f"leather/{seat}"] == 0]
        searched = z3.And(
            total(map(owns.get, next_size)) <= 1, *(owns[p] == 0 for p in rest if p not in next_size)
        )
        enough = z3.Or(total(owns.values()) >= bound, searched)
        yield Obligation([*induction.known(), *full], {f"the bound for player {seat}": enough})
    try:
        tiling = find_cover(
            EMPTY, [*([patch] for patch in large), next_size], 0, [CELLS], monotonic() + SEARCH_SECONDS
        )
    except OutOfTime:
        raise NotProved(f"the search for a tiling gave no answer within {SEARCH_SECONDS} s") from None
    if tiling:
        raise NotProved(f"patches {sorted(tiling[0])} fill the quilt, so the bound does not follow")
