"""Induction over the moves of a game, with ledgers kept beside the position."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import z3

from patchwork_ref.game.quilt import AREA, CELLS

from .model import ADVANCE, BUY, NOBODY, SEATS, Model, Position, Term, count, most, of_seat
from .obligations import Obligation, by_cases

Ledger = dict[str, Term]


def ledger_figure(name: str) -> Term:
    """Z3 takes two unknowns of one name for the same, so a ledger's are kept apart from the model's."""
    return z3.Int(f"ledger: {name}")


def well_formed(model: Model, p: Position) -> list[Term]:
    """What holds in every position of every game. `law.well-formed` proves it; the rest assume it."""
    rules = model.ruleset
    longest = max(patch.time for patch in rules.patches)
    own, other = of_seat(p.last_mover, p.time), of_seat(1 - p.last_mover, p.time)
    home = z3.And([time == rules.last_space for time in p.time])
    by_track = z3.If(home, NOBODY, z3.If(own <= other, p.last_mover, 1 - p.last_mover))
    due = p.leather_in_hand > 0
    return [
        z3.And([z3.And(time >= 0, time <= rules.last_space) for time in p.time]),
        z3.And(own - other <= longest, other - own <= longest),
        z3.And([amount >= 0 for amount in (*p.buttons, *p.income)]),
        z3.And([z3.And(cell >= 0, cell <= 1) for quilt in p.quilt for cell in quilt]),
        z3.And([there == (most(*p.time) < space) for space, there in p.on_track.items()]),
        z3.And(p.last_mover >= 0, p.last_mover <= 1, p.tile >= NOBODY, p.tile <= 1),
        z3.And(p.leather_in_hand >= 0, p.leather_in_hand + count(p.on_track.values()) <= len(rules.leather)),
        z3.Implies(due, z3.And(other < own, of_seat(p.last_mover, p.covered) + p.leather_in_hand <= AREA)),
        p.turn == z3.If(due, p.last_mover, by_track),
    ]


def kinds_of_move(model: Model) -> dict[str, Term]:
    kinds = {"advance": model.advances, "purchase": model.buys, "leather": model.sews_leather}
    return {
        f"player {seat}'s {name}": z3.And(model.seat == seat, kind)
        for seat in SEATS
        for name, kind in kinds.items()
    }


@dataclass(frozen=True)
class Induction:
    """`entries` says what a move adds to each figure of a ledger that starts at zero.

    `invariant` must hold at setup and survive each legal move. `every_move` must hold of each legal move.
    """

    model: Model
    entries: Ledger = field(default_factory=dict)
    invariant: Callable[[Position, Ledger], list[Term]] = lambda position, ledger: []
    every_move: list[Term] = field(default_factory=list)

    @property
    def ledger(self) -> Ledger:
        return {name: ledger_figure(name) for name in self.entries}

    def known(self) -> list[Term]:
        """What holds in any reachable position, once the obligations are discharged."""
        return [*well_formed(self.model, self.model.before), *self.invariant(self.model.before, self.ledger)]

    def obligations(self) -> Iterator[Obligation]:
        model, ledger = self.model, self.ledger
        setup = [model.at_setup(), *(figure == 0 for figure in ledger.values())]
        yield Obligation(
            setup, {"the setup": z3.And(self.invariant(model.before, ledger))}, self.show_position
        )
        updated = {name: ledger[name] + entry for name, entry in self.entries.items()}
        claim = z3.And([*self.invariant(model.after, updated), *self.every_move])
        yield Obligation([*self.known(), model.legal], by_cases(kinds_of_move(model), claim), self.show_move)

    def show_position(self, values: Term) -> str:
        return f"  position: {_position(values, self.model.before)}"

    def show_move(self, values: Term) -> str:
        model = self.model
        kind, patch = (_number(values, term) for term in (model.action.kind, model.action.patch))
        cells = [str(cell) for cell, on in zip(CELLS, model.action.cells, strict=True) if _number(values, on)]
        words = ["advance"] if kind == ADVANCE else ["buy", str(patch)] if kind == BUY else ["leather"]
        return "\n".join(
            [
                f"  before: {_position(values, model.before)}",
                f"  move:   {' '.join(words + cells)}",
                f"  after:  {_position(values, model.after)}",
            ]
        )


def _number(values: Term, term: Term) -> int:
    return int(values.eval(term, model_completion=True).as_long())


def _position(values: Term, p: Position) -> str:
    pairs = {"time": p.time, "buttons": p.buttons, "income": p.income, "covered": p.covered}
    singles = {"turn": p.turn, "tile": p.tile, "leather in hand": p.leather_in_hand}
    parts = [f"{name} {[_number(values, term) for term in pair]}" for name, pair in pairs.items()]
    parts += [
        f"{name} {_number(values, term)}".replace(str(NOBODY), "none") for name, term in singles.items()
    ]
    return ", ".join(parts)
