"""Every real game satisfies the relaxation in `segments.py`."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace

import z3

from patchwork_ref.game.quilt import AREA

from .induction import Induction, Ledger, well_formed
from .laws import TILE_ONCE, law, tile_is_earned
from .model import SEATS, Model, Position, Term, count, least, most, of_seat, total
from .obligations import NotProved, Obligation, by_cases
from .segments import OF_PATCHES, Segment, Shopping, Totals, obstacle
from .theorem import GROUNDS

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
    entries["tile"] = count([model.after.tile == PLAYER]) - count([model.before.tile == PLAYER])
    previous = 0
    for day, inside in _in_segment(model).items():
        reaches = z3.And(inside, model.buys, model.end >= day)
        spaces = most(0, least(model.end, day) - most(model.start, previous))
        entries |= {f"{name} {day}": z3.If(inside, model.figures[name], 0) for name in OF_PATCHES}
        entries[f"reach {day}"] = z3.If(reaches, 1, 0)
        entries[f"reach_time {day}"] = z3.If(reaches, model.figures["time"], 0)
        entries[f"advanced {day}"] = z3.If(z3.And(own, model.advances), spaces, 0)
        previous = day
    return entries


def _totals(model: Model, ledger: Ledger) -> Totals:
    segments = [Segment(*(ledger[f"{name} {day}"] for name in SUMS)) for day in model.ruleset.paydays]
    return Totals(model.ruleset, segments, ledger["leather"], ledger["tile"])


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
            of_seat(PLAYER, p.covered) == totals.covered(),
            totals.leather + p.leather_in_hand + count(p.on_track.values()) <= len(rules.leather),
            totals.leather >= 0,
            totals.tile == count([p.tile == PLAYER]),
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
    entries for the table have that move's entries for the sums, and mark just the patch that the player buys.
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
        owned = count([z3.And(model.seat == PLAYER, model.takes(patch))])
        goals += [shopping.bought(patch) <= leaves, shopping.figures[f"owns {patch}"] == owned]
    goals.append(shopping.figures["patches"] == count([z3.And(model.seat == PLAYER, model.buys)]))
    goals += [entry >= 0 for entry in shopping.unknowns.values()]
    known = [*well_formed(model, model.before), model.legal]
    cases = {f"the table, as patch {patch} is bought": model.takes(patch) for patch in rules.patch}
    cases["the table, as nothing is bought"] = z3.Not(model.buys)
    yield Obligation(known, by_cases(cases, z3.And(goals)))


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
            table.totals.tile == sums.tile,
        ]

    at_zero = [model.at_setup(), *(figure == 0 for figure in induction.ledger.values())]
    totals = _totals(model, induction.ledger)
    yield Obligation(at_zero, {"the empty table": z3.And(tied(empty, totals, p.in_circle))})
    own = _figures(model, induction.ledger)
    at_end = {
        "the rows at the end": z3.And([slack >= 0 for slack in totals.slacks()]),
        **{f"the {name} at the end": totals.figures()[name] == figure for name, figure in own.items()},
    }
    yield Obligation([*induction.known(), p.is_over, *tile_is_earned(model, p)], at_end)
    # From the sums to the table is linear, so it is proved over the reals, where Z3 need not search.
    sums = _totals(model, {name: z3.Real(f"sum: {name}") for name in induction.ledger})
    known = [*(slack >= 0 for slack in sums.slacks()), *tied(shopping, sums, p.in_circle)]
    rows = [slack >= 0 for slack in shopping.slacks()]
    figures = [shopping.figures[name] == sums.figures()[name] for name in own]
    yield Obligation(known, {"the rows of the certificates": z3.And(*rows, *figures)})


def _figures(model: Model, ledger: Ledger) -> dict[str, Term]:
    """What the names mean in the model. `patches` and `owns` are counted move by move instead."""
    p = model.before
    return {
        "score": of_seat(PLAYER, [model.score(p, seat) for seat in SEATS]),
        "buttons": of_seat(PLAYER, p.buttons),
        "income": of_seat(PLAYER, p.income),
        "empty": AREA - of_seat(PLAYER, p.covered),
        "leather": ledger["leather"],
        "tile": count([p.tile == PLAYER]),
    }


@law(
    SEGMENTS,
    "Each player's finished game is a solution of the payday-segment model, with the same score, buttons, "
    "income, empty cells, patches, leather and tile.",
    "advance.buttons buy.pay buy.afford buy.pay-first buy.time buy.patch-leaves income.paydays "
    "income.new-patch-counts place.no-overlap score.buttons score.empty-cells score.tile",
    uses=(*GROUNDS, TILE_ONCE),
)
def payday_segments(model: Model) -> Iterator[Obligation]:
    if reason := obstacle(model.ruleset):
        raise NotProved(f"it does not apply: {reason}")
    induction = _sums_follow_the_game(model)
    for step in (
        *_the_rows_hold(model, induction),
        *induction.obligations(),
        *_sums_come_from_patches(model),
    ):
        yield replace(step, assumptions=[*step.assumptions, PLAYER >= 0, PLAYER <= 1])
