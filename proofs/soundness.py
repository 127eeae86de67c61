"""Every real game satisfies the relaxation in `segments.py`."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from itertools import pairwise

import z3

from patchwork_ref.formats.errors import InputError
from patchwork_ref.game.ruleset import Ruleset

from .induction import Induction, Ledger, well_formed
from .laws import law
from .model import Model, Position, Term, count, least, most, of_seat, total
from .obligations import Obligation
from .segments import FIGURES, Segment, Shopping, Totals

SEGMENTS = "law.payday-segments"
SUMS = tuple(field.name for field in fields(Segment))

# The player whose game is followed. It is left free, so each proof covers both seats.
PLAYER = z3.Int("player")


def _in_segment(model: Model) -> dict[int, Term]:
    """For each payday: the followed player makes this move, and that payday is their next."""
    days = model.ruleset.paydays
    return {
        day: z3.And(model.seat == PLAYER, previous <= model.start, model.start < day)
        for previous, day in zip((0, *days), days, strict=False)
    }


def _sum_entries(model: Model) -> Ledger:
    own = model.seat == PLAYER
    entries = {"leather": z3.If(z3.And(own, model.sews_leather), 1, 0)}
    previous = 0
    for day, inside in _in_segment(model).items():
        reaches = z3.And(inside, model.buys, model.end >= day)
        spaces = most(0, least(model.end, day) - most(model.start, previous))
        entries |= {f"{name} {day}": z3.If(inside, model.figures[name], 0) for name in FIGURES}
        entries[f"reach {day}"] = z3.If(reaches, 1, 0)
        entries[f"reach_time {day}"] = z3.If(reaches, model.figures["time"], 0)
        entries[f"advanced {day}"] = z3.If(z3.And(own, model.advances), spaces, 0)
        previous = day
    return entries


def _totals(model: Model, ledger: Ledger) -> Totals:
    segments = [Segment(*(ledger[f"{name} {day}"] for name in SUMS)) for day in model.ruleset.paydays]
    return Totals(model.ruleset, segments, ledger["leather"])


def _sums_follow_the_game(model: Model) -> Induction:
    rules = model.ruleset

    def invariant(p: Position, ledger: Ledger) -> list[Term]:
        totals, time = _totals(model, ledger), of_seat(PLAYER, p.time)
        paid = [z3.If(time >= day, totals.up_to(k, "income"), 0) for k, day in enumerate(rules.paydays)]
        traded = totals.whole("advanced") - totals.whole("cost")
        claims = [
            time == least(totals.position(len(paid) - 1), rules.last_space),
            of_seat(PLAYER, p.buttons) == rules.start_buttons + traded + total(paid),
            of_seat(PLAYER, p.income) == totals.whole("income"),
            of_seat(PLAYER, p.covered) == totals.whole("area") + totals.leather,
            totals.leather + p.leather_in_hand + count(p.on_track.values()) <= len(rules.leather),
            totals.leather >= 0,
        ]
        for k, (day, segment) in enumerate(zip(rules.paydays, totals.segments, strict=True)):
            open_segment = z3.And(segment.reach == 0, segment.reach_time == 0)
            claims += [
                segment.advanced >= 0,
                z3.If(time >= day, z3.And([slack >= 0 for slack in totals.at_payday(k)]), open_segment),
            ]
            if k:
                untouched = z3.And([getattr(segment, name) == 0 for name in SUMS])
                claims.append(z3.Implies(time < rules.paydays[k - 1], untouched))
        return claims

    return Induction(model, _sum_entries(model), invariant)


def _sums_come_from_patches(model: Model) -> Iterator[Obligation]:
    """The sums are those of `Shopping` for a table that marks each purchase once.

    `Shopping`'s sums are linear in its table, and both start at zero. So it is enough that each move's
    entries for the table have that move's entries for the sums.
    """
    rules, sums = model.ruleset, _sum_entries(model)
    marks = dict(sums)
    for day, inside in _in_segment(model).items():
        for patch in rules.patch:
            bought = z3.And(inside, model.takes(patch))
            marks[f"patch {patch} short of {day}"] = z3.If(z3.And(bought, model.end < day), 1, 0)
            marks[f"patch {patch} reaching {day}"] = z3.If(z3.And(bought, model.end >= day), 1, 0)
    shopping = Shopping(rules, marks.__getitem__)
    goals = [
        getattr(ours, name) == getattr(theirs, name)
        for ours, theirs in zip(_totals(model, sums).segments, shopping.totals.segments, strict=True)
        for name in SUMS
    ]
    for patch in rules.patch:
        leaves = count([model.before.in_circle[patch]]) - count([model.after.in_circle[patch]])
        goals.append(shopping.bought(patch) <= leaves)
    goals += [entry >= 0 for entry in shopping.unknowns.values()]
    known = [*well_formed(model, model.before), model.legal]
    yield Obligation("the table of purchases", known, [z3.And(goals)])


def _the_rows_hold(model: Model, induction: Induction) -> Iterator[Obligation]:
    """At the end, the table of purchases satisfies the very rows that the certificates weigh."""
    rules, p = model.ruleset, model.before
    empty, shopping = (
        Shopping(rules, lambda _: z3.IntVal(0)),
        Shopping(rules, lambda name: z3.Real(f"table: {name}")),
    )

    def tied(table: Shopping, sums: Totals, in_circle: Mapping[int, Term]) -> list[Term]:
        pairs = zip(sums.segments, table.totals.segments, strict=True)
        return [
            *(getattr(ours, name) == getattr(theirs, name) for ours, theirs in pairs for name in SUMS),
            *(table.bought(patch) + count([there]) <= 1 for patch, there in in_circle.items()),
            *(entry >= 0 for entry in table.unknowns.values()),
            table.totals.leather == sums.leather,
        ]

    at_zero = [model.at_setup(), *(figure == 0 for figure in induction.ledger.values())]
    totals = _totals(model, induction.ledger)
    yield Obligation("the empty table", at_zero, [z3.And(tied(empty, totals, p.in_circle))])
    bonus = z3.If(p.tile == PLAYER, rules.tile_points, 0)
    at_end = [
        *(slack >= 0 for slack in totals.slacks()),
        of_seat(PLAYER, [model.score(p, 0), model.score(p, 1)]) == totals.score_without_tile() + bonus,
        of_seat(PLAYER, p.income) == totals.whole("income"),
        of_seat(PLAYER, p.buttons) == totals.buttons(),
    ]
    yield Obligation("the end", [*induction.known(), p.is_over], [z3.And(at_end)])
    # From the sums to the table is linear, so it is proved over the reals, where Z3 need not search.
    sums = _totals(model, {name: z3.Real(f"sum: {name}") for name in induction.ledger})
    known = [*(slack >= 0 for slack in sums.slacks()), *tied(shopping, sums, p.in_circle)]
    figures = [
        figure(shopping.totals) == figure(sums) for figure in (Totals.score_without_tile, Totals.buttons)
    ]
    yield Obligation(
        "the rows of the certificates",
        known,
        [z3.And(*(slack >= 0 for slack in shopping.slacks()), *figures)],
    )


def _uneven_paydays(rules: Ruleset) -> str:
    if rules.last_space not in rules.paydays:
        return f"the model needs a payday on the last space, {rules.last_space}"
    longest = max(patch.time for patch in rules.patches)
    close = (f"{a} and {b}" for a, b in pairwise(rules.paydays) if b - a < longest)
    return next(
        (
            f"a patch of time {longest} can reach both paydays {both}, which the model rules out"
            for both in close
        ),
        "",
    )


@law(
    SEGMENTS,
    "Each player's finished game is a solution of the payday-segment model, with the same income and buttons, "
    "and the same score but for the tile.",
    "advance.buttons buy.pay buy.afford buy.pay-first buy.time buy.patch-leaves income.paydays "
    "income.new-patch-counts place.no-overlap score.buttons score.empty-cells score.tile",
    obstacle=_uneven_paydays,
)
def payday_segments(model: Model) -> Iterator[Obligation]:
    if obstacle := _uneven_paydays(model.ruleset):
        raise InputError(f"it does not apply: {obstacle}")
    induction = _sums_follow_the_game(model)
    for step in (
        *_the_rows_hold(model, induction),
        *induction.obligations(),
        *_sums_come_from_patches(model),
    ):
        yield replace(step, assumptions=[*step.assumptions, PLAYER >= 0, PLAYER <= 1])
