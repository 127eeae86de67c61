"""An unknown position and an unknown move, in the forms that the engine's steps take.

A quilt here is a plain set of cells. `model.quilt-is-cells` proves that the engine's behaves as one.
"""

from bisect import bisect, bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

import z3

from patchwork_ref.game import moves, quilt, ruleset
from patchwork_ref.game.choices import Choices
from patchwork_ref.game.lanes import Finder
from patchwork_ref.game.moves import Advance, Buy, Leather, Move
from patchwork_ref.game.quilt import AREA, CELLS, SINGLE_CELL
from patchwork_ref.game.state import Player, State, build
from patchwork_ref.game.tracing import implements

from ..model import ADVANCE, BUY, LEATHER, NOBODY, SEATS, Model, Term, total
from .dialect import load
from .paths import CannotFollow, Explorer
from .summaries import summarised
from .unknowns import Number, Row, Unknown, term_of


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
        if shape is SINGLE_CELL and world.is_leather_cell(cells):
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


class MoveList(Unknown):
    """`_times` says how often the unknown move is in it."""

    def __init__(self, model: Model, fixed: Sequence[object], found: Sequence[Placements]) -> None:
        if any(type(move) is not Advance for move in fixed):
            raise CannotFollow("a fixed move that is not the advance")
        matches = [*(model.advances for _ in fixed), *(placements._has_move for placements in found)]
        self._times = total(z3.If(match, 1, 0) for match in matches)


class World:
    """The model's position and move, and `RULES` from the given source, ready to run on them."""

    def __init__(self, model: Model, source: str) -> None:
        self.model, self.explorer = model, Explorer()
        self.ruleset = replace(model.ruleset)
        vars(self.ruleset)["patch"] = PatchTable(self)
        self.cells, self._cell = Place(), Place()
        self.circle = self._row("circle", len(model.ruleset.patches))
        self.leather = self._row("leather", len(model.ruleset.leather))
        self._quilts: list[Any] = [Quilt(self, cells) for cells in model.before.quilt]
        self.rules = load(source, self._imports())["RULES"]
        for name in dir(self.rules):
            if not name.startswith("__") and callable(step := getattr(self.rules, name)):
                setattr(self.rules, name, summarised(self.explorer, step))

    def _row(self, name: str, longest: int) -> Any:
        return Row(
            self.explorer, z3.Int(f"{name} length"), z3.Function(name, z3.IntSort(), z3.IntSort()), longest
        )

    def state(self, turn: int | None) -> State:
        p = self.model.before
        number: Callable[[Term], Any] = partial(Number, self.explorer)
        first, second = (
            Player(number(p.time[seat]), number(p.buttons[seat]), number(p.income[seat]), self._quilts[seat])
            for seat in SEATS
        )
        tile = None if self.explorer.decide(p.tile == NOBODY) else number(p.tile)
        return State(
            self.ruleset,
            (first, second),
            self.circle,
            self.leather,
            tile,
            turn,
            number(p.last_mover),
            number(p.leather_in_hand),
        )

    @cached_property
    def moves(self) -> dict[int, Move]:
        """Built without their constructors, which would look into the unknowns."""
        buy, leather = object.__new__(Buy), object.__new__(Leather)
        vars(buy).update(patch=Number(self.explorer, self.model.action.patch), cells=self.cells)
        vars(leather).update(cell=self._cell)
        return {ADVANCE: Advance(), BUY: buy, LEATHER: leather}

    def is_leather_cell(self, cells: Any) -> bool:
        return type(cells) is tuple and len(cells) == 1 and cells[0] is self._cell

    def _purchases(self, patch: Patch, on: Quilt) -> Placements:
        return Placements(z3.And(self.model.takes(patch.id.term), self.model.action.shaped), on)

    def _finder(self, shape: object, label: Callable[[quilt.Cells], object]) -> object:
        if shape is not SINGLE_CELL or any(label((cell,)) != Leather(cell) for cell in CELLS):
            raise CannotFollow("a finder of anything but the moves that sew leather")
        return SimpleNamespace(on=partial(Placements, self.model.sews_leather))

    def _imports(self) -> dict[object, object]:
        as_they_are = (
            *(
                bisect,
                bisect_left,
                Sequence,
                AREA,
                SINGLE_CELL,
                quilt.Cell,
                quilt.Cells,
                ruleset.Patch,
                ruleset.Ruleset,
            ),
            *(moves.ADVANCE, Advance, Buy, Leather, Move, Player, State, build),
        )
        return {value: value for value in as_they_are} | {
            quilt.Quilt: lambda: Quilt(self, [z3.IntVal(0)] * AREA),
            ruleset.purchases: self._purchases,
            Finder: self._finder,
            Choices: partial(MoveList, self.model),
            implements: lambda *rules: lambda step: step,
        }
