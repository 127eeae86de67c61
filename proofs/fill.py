"""Can these patches cover the quilt, or a square of it?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from time import monotonic
from typing import Literal

import z3

from patchwork_ref.game.quilt import CELLS, Cell, Cells, Quilt
from patchwork_ref.game.ruleset import Patch

from .model import Term
from patchwork_ref.conformance.suite.tiler import Tiling, find_tiling

HINT_STEPS = 100_000


@dataclass(frozen=True)
class Question:
    """Any one of `targets` will do. Not every patch has to be used, and one may stick out of a square."""

    quilt: Quilt
    patches: Sequence[Patch]
    leather: int
    targets: Sequence[Cells]


@dataclass(frozen=True)
class Answer:
    status: Literal["possible", "impossible", "unknown"]
    patches: tuple[tuple[int, Cells], ...] = ()
    leather: Cells = ()


class _Encoding:
    """With a `hint`, only the placements in it are allowed."""

    def __init__(self, question: Question, hint: Tiling | None = None) -> None:
        quilt = question.quilt
        self.placed = {
            (patch.id, cells): z3.Bool(f"patch {patch.id} at {number}")
            for patch in question.patches
            for number, cells in enumerate(quilt.placements(patch.shape))
            if hint is None or hint.get(patch.id) == cells
        }
        self.leather = {cell: z3.Bool(f"leather {cell}") for cell in CELLS if not quilt.covers(cell)}
        on_cell: dict[Cell, list[Term]] = {cell: [sewn] for cell, sewn in self.leather.items()}
        of_patch: dict[int, list[Term]] = {patch.id: [] for patch in question.patches}
        for (patch, cells), placed in self.placed.items():
            of_patch[patch].append(placed)
            for cell in cells:
                on_cell[cell].append(placed)
        self.solver = z3.SolverFor("QF_FD")
        self.solver.add([z3.AtMost(*ways, 1) for ways in (*on_cell.values(), *of_patch.values()) if ways])
        self.solver.add(z3.AtMost(z3.BoolVal(False), *self.leather.values(), question.leather))
        # Implied by the rest, but no solver finds the argument from area by itself.
        areas = [(z3.Or(of_patch[patch.id]), patch.area) for patch in question.patches]
        areas.append((z3.BoolVal(False), 1))  # Z3 refuses an empty sum.
        self.solver.add(z3.PbLe(areas, quilt.empty_cells))
        self.chosen = [z3.Bool(f"target {number}") for number in range(len(question.targets))]
        self.solver.add(z3.Or(self.chosen))
        for chosen, target in zip(self.chosen, question.targets, strict=True):
            bare = [cell for cell in target if cell in on_cell]
            covered = z3.And(
                z3.PbGe(areas, max(0, len(bare) - question.leather)), *(z3.Or(on_cell[cell]) for cell in bare)
            )
            self.solver.add(z3.Implies(chosen, covered))
        self._targets = question.targets

    def solve(self, seconds: float) -> Answer:
        self.solver.set(timeout=max(1, int(seconds * 1000)))
        result = self.solver.check()
        if result != z3.sat:
            return Answer("impossible" if result == z3.unsat else "unknown")
        values = self.solver.model()
        target = next(t for t, chosen in zip(self._targets, self.chosen, strict=True) if values[chosen])
        patches = [key for key, placed in self.placed.items() if values[placed] and {*key[1]} & {*target}]
        leather = [cell for cell, sewn in self.leather.items() if values[sewn] and cell in target]
        return Answer("possible", tuple(patches), tuple(leather))


def fill(question: Question, seconds: float) -> Answer:
    """Z3 gives every answer. A plain search, which finds tilings far sooner, only proposes them."""
    deadline, rng, spell = monotonic() + seconds, Random(0), min(1, seconds / 4)
    whole = cache(lambda: _Encoding(question))
    while monotonic() < deadline:
        until = min(monotonic() + spell, deadline)
        while monotonic() < until:
            target = rng.choice(question.targets)
            hint = find_tiling(question.patches, target, question.leather, rng, HINT_STEPS, question.quilt)
            if hint is not None and (answer := _Encoding(question, hint).solve(seconds)).status == "possible":
                return answer
        if (answer := whole().solve(min(spell / 2, deadline - monotonic()))).status != "unknown":
            return answer
        spell *= 2
    return Answer("unknown")
