"""Bounds that follow from an invariant: turns, patches left, and patches needed to cover."""

from collections.abc import Iterator

import z3

from patchwork_ref.game.quilt import AREA

from .induction import Induction, Ledger
from .laws import holdings
from .model import SEATS, Model, Position, Term, count, least, most, total
from .obligations import Obligation


def _turn_ledger(model: Model) -> Ledger:
    return {"turns": z3.If(model.sews_leather, 0, 1)}


def _gap(p: Position) -> Term:
    return most(*p.time) - least(*p.time)


def _at_end(induction: Induction, claim: Term) -> Iterator[Obligation]:
    yield from induction.obligations()
    yield Obligation("the bound", [*induction.known(), induction.model.before.is_over], [claim])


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


def fewest_left(model: Model, bound: int) -> Iterator[Obligation]:
    yield Obligation("the bound", holdings(model).known(), [model.before.patches_left >= bound])


def fewest_to_cover(model: Model, bound: int, square: bool, leather: bool) -> Iterator[Obligation]:
    induction, p = holdings(model), model.before
    for seat in SEATS:
        done = [model.has_square(p.quilt[seat]) if square else p.covered[seat] == AREA]
        if not leather:
            done.append(induction.ledger[f"leather/{seat}"] == 0)
        owned = total(induction.ledger[f"owns {patch}/{seat}"] for patch in model.ruleset.patch)
        yield Obligation(f"the bound for player {seat}", [*induction.known(), *done], [owned >= bound])
