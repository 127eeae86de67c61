"""An unknown position and an unknown move, in the forms that the engine takes.

A quilt here is a plain set of cells. `model.quilt-is-cells` proves that the engine's behaves as one.
"""

from bisect import bisect, bisect_left
from collections.abc import Callable, KeysView, Sequence
from functools import cached_property, partial
from random import Random
from typing import Any, cast

import z3

from patchwork_ref.game import quilt, ruleset
from patchwork_ref.game.choices import Choices
from patchwork_ref.game.moves import Advance, Buy, Leather, Move
from patchwork_ref.game.quilt import AREA
from patchwork_ref.game.refusals import why_refused
from patchwork_ref.game.setup import shuffled_circle, why_not_a_circle
from patchwork_ref.game.state import Player, State, build
from patchwork_ref.game.steps import LEATHER_MOVES, RULES, Steps

from ..model import ADVANCE, BUY, LEATHER, NOBODY, SEATS, Model, Term, total
from .following import Follower, members_of
from .listing import most_pieces
from .paths import CannotFollow, Explorer
from .summaries import summarised
from .unknowns import Number, Row, Unknown, term_of


class Refused(Exception):
    """Stands for the error that gives the reason. Raising it ends a path, whatever its wording."""


class Place(Unknown):
    """The cells that a purchase names, or the one cell of a move that sews leather."""


class Shape(Unknown):
    def __init__(self, patch: Term) -> None:
        self._patch = patch


class Patch(Unknown):
    def __init__(self, world: "World", number: Term) -> None:
        def figure(name: str) -> Number:
            term = z3.IntVal(0)
            for patch in world.model.ruleset.patches:
                term = z3.If(number == patch.id, getattr(patch, name), term)
            return Number(world.explorer, term)

        self.id, self.shape = Number(world.explorer, number), Shape(number)
        self.cost, self.time, self.income, self.area = map(figure, ("cost", "time", "income", "area"))


class PatchTable(Unknown):
    def __init__(self, world: "World") -> None:
        self._world, self._patches = world, dict[int, Patch]()

    def keys(self) -> KeysView[int]:
        return self._world.model.ruleset.patch.keys()

    def __getitem__(self, key: object) -> Patch:
        world, number = self._world, term_of(key)
        if not world.explorer.decide(z3.Or([number == patch for patch in world.model.ruleset.patch])):
            raise KeyError("there is no such patch")
        if number.get_id() not in self._patches:
            self._patches[number.get_id()] = Patch(world, number)
        return self._patches[number.get_id()]


class Quilt(Unknown):
    """`_cells` has 1 for each covered cell, and else 0."""

    def __init__(self, world: "World", cells: list[Term]) -> None:
        self._world, self._cells = world, cells

    def _is(self, cells: list[Term]) -> Term:
        return z3.And([ours == theirs for ours, theirs in zip(self._cells, cells, strict=True)])

    @cached_property
    def _overlap(self) -> Term:
        return z3.Or(
            [new + old > 1 for new, old in zip(self._world.model.action.cells, self._cells, strict=True)]
        )

    @cached_property
    def _has_room(self) -> Term:
        return z3.Not(z3.Or(self._world.model.action.off_quilt, self._overlap))

    @cached_property
    def _sewn(self) -> "Quilt":
        return Quilt(
            self._world,
            [old + new for new, old in zip(self._world.model.action.cells, self._cells, strict=True)],
        )

    @cached_property
    def empty_cells(self) -> Number:
        return Number(self._world.explorer, AREA - total(self._cells))

    def has_square(self, side: object) -> bool:
        if side != self._world.model.ruleset.tile_side:
            raise CannotFollow("a square of another size than the tile's")
        return self._world.explorer.decide(self._world.model.has_square(self._cells))

    def fits(self, shape: object, cells: object) -> bool:
        world, action = self._world, self._world.model.action
        if shape is world.single_cell and world.is_leather_cell(cells):
            return world.explorer.decide(self._has_room)
        if (
            isinstance(shape, Shape)
            and cells is world.cells
            and world.explorer.decide(shape._patch == action.patch)
        ):
            return world.explorer.decide(z3.And(action.shaped, self._has_room))
        raise CannotFollow("a fit of anything but the move's own piece on its own cells")

    def covering(self, cells: object) -> "Quilt":
        world = self._world
        if not (cells is world.cells or world.is_leather_cell(cells)) or world.explorer.decide(self._overlap):
            raise CannotFollow("sewing on anything but the move's own cells, while they are empty")
        return self._sewn


class Placements(Unknown):
    """Every move that sews one piece on a quilt. `_has_move` says whether the unknown move is among them."""

    def __init__(self, is_piece: Term, on: Quilt) -> None:
        self._has_move = z3.And(is_piece, on._has_room)


class LeatherFinder(Unknown):
    def __init__(self, model: Model) -> None:
        self.on = partial(Placements, model.sews_leather)


class MoveList(Unknown):
    """`_times` says how often the unknown move is in it."""

    def __init__(self, world: "World", fixed: tuple[object, ...], found: Sequence[Placements]) -> None:
        model = world.model
        if type(fixed) is not tuple or fixed not in ((), (world.moves[ADVANCE],)):
            raise CannotFollow("fixed moves other than the advance")
        if type(found) not in (list, tuple) or len(found) > most_pieces(model):
            raise CannotFollow("the placements of more pieces than are on offer")
        matches = [*(model.advances for _ in fixed), *(placements._has_move for placements in found)]
        self._times = total(z3.If(match, 1, 0) for match in matches)


class World:
    """The model's position and move as the engine's values, and the engine's code, ready to run on them."""

    def __init__(self, model: Model) -> None:
        self.model, self.explorer = model, Explorer()
        self.cells, self._cell, self.single_cell = Place(), Place(), Unknown()
        self.circle = self._row("circle", len(model.ruleset.patches))
        self.leather = self._row("leather", len(model.ruleset.leather))
        self._quilts = [Quilt(self, cells) for cells in model.before.quilt]
        self.follow = Follower(
            classes=(Steps, State, Player, Advance, Buy, Leather, ruleset.Ruleset),
            stand_ins=self._stand_ins(),
            unchanged=(bisect, bisect_left, build, cast, Sequence),
        )
        self.ruleset, rules = self.follow(model.ruleset), self.follow(RULES)
        for name in members_of(Steps):
            if callable(step := getattr(rules, name)):
                setattr(rules, name, summarised(self.explorer, step))

    def _stand_ins(self) -> list[tuple[object, object]]:
        return [
            # `values.py` checks this one.
            (self.model.ruleset.patch, PatchTable(self)),
            # `quilts.py` checks these.
            (quilt.Quilt, lambda: Quilt(self, [z3.IntVal(0)] * AREA)),
            (quilt.SINGLE_CELL, self.single_cell),
            (ruleset.purchases, self._purchases),
            (LEATHER_MOVES, LeatherFinder(self.model)),
            # `listing.py` checks this one.
            (Choices, partial(MoveList, self)),
            # Nothing is assumed of these: a reason may be anything, and a seed may give any numbers.
            (why_refused, lambda state, move: Refused()),
            (why_not_a_circle, lambda rules, circle: Refused()),
            (Random, lambda seed: Unknown()),
            (shuffled_circle, lambda rules, rng: self.circle),
        ]

    def _row(self, name: str, longest: int) -> Row:
        return Row(
            self.explorer, z3.Int(f"{name} length"), z3.Function(name, z3.IntSort(), z3.IntSort()), longest
        )

    def state(self, turn: int | None) -> Any:
        p = self.model.before
        number: Callable[[Term], Number] = partial(Number, self.explorer)

        def player(seat: int) -> object:
            figures = {name: number(getattr(p, name)[seat]) for name in ("time", "buttons", "income")}
            return self.follow.build(Player, {**figures, "quilt": self._quilts[seat]})

        parts = {
            "ruleset": self.ruleset,
            "players": tuple(map(player, SEATS)),
            "circle": self.circle,
            "leather": self.leather,
            "tile": None if self.explorer.decide(p.tile == NOBODY) else number(p.tile),
            "turn": turn,
            "last_mover": number(p.last_mover),
            "leather_in_hand": number(p.leather_in_hand),
        }
        return self.follow.build(State, parts)

    @cached_property
    def moves(self) -> dict[int, Move]:
        patch = Number(self.explorer, self.model.action.patch)
        return {
            ADVANCE: self.follow.build(Advance, {}),
            BUY: self.follow.build(Buy, {"patch": patch, "cells": self.cells}),
            LEATHER: self.follow.build(Leather, {"cell": self._cell}),
        }

    def is_leather_cell(self, cells: Any) -> bool:
        return type(cells) is tuple and len(cells) == 1 and cells[0] is self._cell

    def _purchases(self, patch: Patch, on: Quilt) -> Placements:
        return Placements(z3.And(self.model.takes(patch.id.term), self.model.action.shaped), on)
