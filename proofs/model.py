"""One step of the game in Z3, for any ruleset. `model.is-the-engine` proves that it is the engine's."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import z3

from patchwork_ref.game.quilt import AREA, SIDE, squares
from patchwork_ref.game.ruleset import Ruleset

# Z3 ships no type information.
Term: TypeAlias = Any

SEATS = (0, 1)
NOBODY = -1
ADVANCE, BUY, LEATHER = range(3)


def count(conditions: Iterable[Term]) -> Term:
    return total(z3.If(condition, 1, 0) for condition in conditions)


def total(terms: Iterable[Term]) -> Term:
    return z3.Sum([z3.IntVal(0), *terms])


def of_seat(seat: Term, pair: Iterable[Term]) -> Term:
    return z3.If(seat == 0, *pair)


def least(a: Term, b: Term) -> Term:
    return z3.If(a <= b, a, b)


def most(a: Term, b: Term) -> Term:
    return z3.If(a >= b, a, b)


@dataclass(frozen=True)
class Position:
    """A quilt counts the pieces on each cell, so an overlap could be expressed, and area is a sum."""

    time: list[Term]
    buttons: list[Term]
    income: list[Term]
    quilt: list[list[Term]]
    in_circle: dict[int, Term]
    distance: dict[int, Term]
    on_track: dict[int, Term]
    tile: Term
    turn: Term
    last_mover: Term
    leather_in_hand: Term

    @cached_property
    def covered(self) -> list[Term]:
        return [total(cells) for cells in self.quilt]

    @cached_property
    def patches_left(self) -> Term:
        return count(self.in_circle.values())

    @property
    def is_over(self) -> Term:
        return self.turn == NOBODY


@dataclass(frozen=True)
class Action:
    """`cells` is 1 for each cell of the quilt that the move names. `shaped` says that they form the patch."""

    kind: Term
    patch: Term
    cells: list[Term]
    off_quilt: Term
    shaped: Term


class Model:
    """An arbitrary position, an arbitrary move, why the move may be refused, and the position after it."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.before = Position(
            time=z3.IntVector("time", 2),
            buttons=z3.IntVector("buttons", 2),
            income=z3.IntVector("income", 2),
            quilt=[z3.IntVector(f"quilt{seat}", AREA) for seat in SEATS],
            in_circle={number: z3.Bool(f"in_circle{number}") for number in ruleset.patch},
            distance={number: z3.Int(f"distance{number}") for number in ruleset.patch},
            on_track={space: z3.Bool(f"on_track{space}") for space in ruleset.leather},
            tile=z3.Int("tile"),
            turn=z3.Int("turn"),
            last_mover=z3.Int("last_mover"),
            leather_in_hand=z3.Int("leather_in_hand"),
        )
        cells = z3.IntVector("cells", AREA)
        self.action = Action(z3.Int("kind"), z3.Int("patch"), cells, z3.Bool("off_quilt"), z3.Bool("shaped"))
        self.advances, self.buys, self.sews_leather = (self.action.kind == kind for kind in range(3))
        self.seat = self.before.turn
        self.start = of_seat(self.seat, self.before.time)
        self.opponent_time = of_seat(1 - self.seat, self.before.time)

    def at_setup(self) -> Term:
        """Any order of the circle: the distances are left free."""
        p = self.before
        return z3.And(
            *(term == 0 for term in (*p.time, *p.income, *p.quilt[0], *p.quilt[1])),
            *(buttons == self.ruleset.start_buttons for buttons in p.buttons),
            *p.in_circle.values(),
            *p.on_track.values(),
            p.tile == NOBODY,
            p.turn == 0,
            p.last_mover == 0,
            p.leather_in_hand == 0,
        )

    def takes(self, patch: int) -> Term:
        return z3.And(self.buys, self.action.patch == patch)

    def _bought(self, figures: dict[int, Term]) -> Term:
        """The figure of the patch that is bought, or 0 for any other move."""
        result = z3.IntVal(0)
        for number, figure in figures.items():
            result = z3.If(self.takes(number), figure, result)
        return result

    @cached_property
    def figures(self) -> dict[str, Term]:
        patches = self.ruleset.patches
        names = ("cost", "time", "income", "area")
        return {name: self._bought({p.id: getattr(p, name) for p in patches}) for name in names}

    @cached_property
    def well_written(self) -> Term:
        """What the notation guarantees, and all that the proofs use of shapes (`law.patch-areas`)."""
        action, size = self.action, total(self.action.cells)
        return z3.And(
            z3.Or(self.advances, self.buys, self.sews_leather),
            *(z3.And(cell >= 0, cell <= 1) for cell in action.cells),
            z3.Implies(self.advances, size == 0),
            z3.Implies(z3.And(self.sews_leather, z3.Not(action.off_quilt)), size == 1),
            z3.Implies(z3.And(self.buys, action.shaped), size == self.figures["area"]),
        )

    def overlaps(self) -> Term:
        pairs = zip(self.action.cells, *self.before.quilt, strict=True)
        return z3.Or([cell + of_seat(self.seat, quilts) > 1 for cell, *quilts in pairs])

    def too_dear(self) -> Term:
        return self.figures["cost"] > of_seat(self.seat, self.before.buttons)

    @cached_property
    def refusals(self) -> list[tuple[str, Term]]:
        """Each rule that may forbid the move, in the order in which the engine gives its reasons."""
        p, action, due = self.before, self.action, self.before.leather_in_hand > 0
        gone = z3.Or([z3.And(self.takes(n), z3.Not(there)) for n, there in p.in_circle.items()])
        near = z3.Or([z3.And(self.takes(n), far < self.ruleset.offer_size) for n, far in p.distance.items()])
        overlaps = self.overlaps()
        return [
            ("end.no-more-moves", p.is_over),
            ("leather.only-when-due", z3.And(self.sews_leather, z3.Not(due))),
            ("leather.one-cell", z3.And(self.sews_leather, z3.Or(action.off_quilt, overlaps))),
            ("leather.at-once", z3.And(z3.Not(self.sews_leather), due)),
            ("buy.patch-leaves", gone),
            ("buy.next-three", z3.And(self.buys, z3.Not(near))),
            ("buy.afford", self.too_dear()),
            ("place.on-quilt", z3.And(self.buys, action.off_quilt)),
            ("place.whole-shape", z3.And(self.buys, z3.Not(action.shaped))),
            ("place.no-overlap", z3.And(self.buys, overlaps)),
        ]

    @cached_property
    def legal(self) -> Term:
        return z3.And(self.well_written, z3.Not(z3.Or([holds for _, holds in self.refusals])))

    @cached_property
    def end(self) -> Term:
        aim = z3.If(self.advances, self.opponent_time + 1, self.start + self.figures["time"])
        return least(aim, self.ruleset.last_space)

    def enters(self, space: int) -> Term:
        return z3.And(self.start < space, space <= self.end)

    def pays_at(self, payday: int) -> Term:
        return self.enters(payday)

    def takes_leather(self, space: int) -> Term:
        return z3.And(self.before.on_track[space], self.enters(space))

    @cached_property
    def pay(self) -> Term:
        income = of_seat(self.seat, self.before.income) + self.figures["income"]
        return total(z3.If(self.pays_at(payday), income, 0) for payday in self.ruleset.paydays)

    def buttons_gained(self) -> Term:
        return z3.If(self.advances, self.end - self.start, 0) - self.figures["cost"] + self.pay

    def leather_kept(self, taken: Term, empty_cells: Term) -> Term:
        return least(taken, empty_cells)

    def has_square(self, quilt: list[Term]) -> Term:
        return z3.Or(
            [
                z3.And([quilt[row * SIDE + column] >= 1 for row, column in square])
                for square in squares(self.ruleset.tile_side)
            ]
        )

    def tile_holder(self, has_square: Term) -> Term:
        return z3.If(z3.And(self.before.tile == NOBODY, has_square), self.seat, self.before.tile)

    def next_turn(self) -> Term:
        over = z3.And(self.end == self.ruleset.last_space, self.opponent_time == self.ruleset.last_space)
        return z3.If(over, NOBODY, z3.If(self.end <= self.opponent_time, self.seat, 1 - self.seat))

    def for_mover(self, pair: Iterable[Term], change: Term) -> list[Term]:
        return [old + z3.If(self.seat == seat, change, 0) for seat, old in enumerate(pair)]

    @cached_property
    def jump(self) -> Term:
        return self._bought({number: distance + 1 for number, distance in self.before.distance.items()})

    def stays(self, patch: Term, in_circle: Term) -> Term:
        return z3.And(in_circle, z3.Not(self.takes(patch)))

    def new_distance(self, distance: Term) -> Term:
        """A patch that the neutral token jumps goes to the far end of the circle."""
        return distance - self.jump + z3.If(distance < self.jump, self.before.patches_left, 0)

    @cached_property
    def after(self) -> Position:
        p = self.before
        by_cell = [self.for_mover(old, new) for new, *old in zip(self.action.cells, *p.quilt, strict=True)]
        quilt = [[pair[seat] for pair in by_cell] for seat in SEATS]
        empty_cells = AREA - of_seat(self.seat, p.covered) - total(self.action.cells)
        kept = self.leather_kept(count(map(self.takes_leather, p.on_track)), empty_cells)
        in_hand = z3.If(self.sews_leather, p.leather_in_hand - 1, kept)
        return Position(
            time=self.for_mover(p.time, self.end - self.start),
            buttons=self.for_mover(p.buttons, self.buttons_gained()),
            income=self.for_mover(p.income, self.figures["income"]),
            quilt=quilt,
            in_circle={n: self.stays(n, there) for n, there in p.in_circle.items()},
            distance={n: self.new_distance(far) for n, far in p.distance.items()},
            on_track={s: z3.And(there, z3.Not(self.enters(s))) for s, there in p.on_track.items()},
            tile=z3.If(
                self.advances, p.tile, self.tile_holder(of_seat(self.seat, map(self.has_square, quilt)))
            ),
            turn=z3.If(in_hand > 0, self.seat, self.next_turn()),
            last_mover=self.seat,
            leather_in_hand=in_hand,
        )

    def score(self, position: Position, seat: int) -> Term:
        bonus = z3.If(position.tile == seat, self.ruleset.tile_points, 0)
        return position.buttons[seat] + bonus - self.ruleset.empty_penalty * (AREA - position.covered[seat])

    def wins(self, position: Position, seat: int) -> Term:
        own, other = self.score(position, seat), self.score(position, 1 - seat)
        return z3.And(position.is_over, z3.Or(own > other, z3.And(own == other, position.last_mover != seat)))
