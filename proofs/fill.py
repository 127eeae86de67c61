"""Can these patches cover the quilt, or a square of it?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import monotonic
from typing import Literal

import z3

from patchwork_ref.conformance.model.quilts import (
    count_covered,
)
from patchwork_ref.game.quilt import CELLS, Cell, Cells, Quilt
from patchwork_ref.game.ruleset import Patch

from .clock import check_within
from .cover import OutOfTime, Tiling, find_cover
from .model import Term

# With no more empty cells than this, Z3 is asked too when the search finds no tiling. It may give up.
SMALL_BOARD = 25
CROSS_CHECK_RESOURCES = 5_000_000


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
    method: str = ""


class Encoding:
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

    def solve(self, seconds: float, resources: int = 0) -> Answer:
        solver = self.solver.translate(z3.Context())
        solver.set(rlimit=resources, ctrl_c=False)
        result = check_within(solver, seconds)
        if result != z3.sat:
            return Answer("impossible" if result == z3.unsat else "unknown")
        values = solver.model().translate(z3.main_ctx())
        target = next(t for t, chosen in zip(self._targets, self.chosen, strict=True) if values[chosen])
        patches = [key for key, placed in self.placed.items() if values[placed] and {*key[1]} & {*target}]
        leather = [cell for cell, sewn in self.leather.items() if values[sewn] and cell in target]
        return Answer("possible", tuple(patches), tuple(leather))


def fill(question: Question, seconds: float) -> Answer:
    """The same question always gets the same answer, unless the time runs out."""
    quilt, deadline = question.quilt, monotonic() + seconds
    cloth = sum(patch.area for patch in question.patches) + question.leather
    targets = [target for target in question.targets if len(target) - count_covered(quilt, target) <= cloth]
    if not targets:
        return Answer("impossible", method=f"by area: the pieces cover only {cloth} cells")
    try:
        found = find_cover(
            quilt, [[patch] for patch in question.patches], question.leather, targets, deadline
        )
    except OutOfTime:
        return Answer("unknown", method=f"no answer within {seconds:g} s")
    if found:
        answer = Encoding(replace(question, targets=[found[1]]), found[0]).solve(max(seconds, 10))
        if answer.status == "possible":
            return replace(answer, method="found by search, and checked by Z3")
    elif (
        quilt.empty_cells > SMALL_BOARD
        or (second := Encoding(question).solve(max(seconds, 10), CROSS_CHECK_RESOURCES)).status == "unknown"
    ):
        return Answer("impossible", method="by exhaustive search")
    elif second.status == "impossible":
        return Answer("impossible", method="by exhaustive search, and confirmed by Z3")
    return Answer("unknown", method="the search and Z3 disagree, which is a fault of patchwork-ref")
