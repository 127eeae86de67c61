"""Questions for Z3, and what its answers mean."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import z3

from .model import Term

Status = Literal["proved", "refuted", "unknown"]


@dataclass(frozen=True)
class Budget:
    """For one question. Z3 counts resources alike on every machine; the clock is only a backstop."""

    resources: int = 200_000_000
    seconds: float = 300

    def limit(self, solver: Term) -> Term:
        # Z3 would take Ctrl-C for itself, and answer `unknown`.
        solver.set(rlimit=self.resources, timeout=max(1, int(self.seconds * 1000)), ctrl_c=False)
        return solver


@dataclass(frozen=True)
class Outcome:
    status: Status
    detail: str = ""


PROVED = Outcome("proved")


@dataclass(frozen=True)
class Obligation:
    """The assumptions must be satisfiable, and must imply every goal.

    A counterexample refutes the theorem only where `show` can present it as a step of the game.
    Otherwise it shows just that this proof does not work.
    """

    name: str
    assumptions: list[Term]
    goals: list[Term]
    show: Callable[[Term], str] | None = None


def discharge(obligation: Obligation, budget: Budget) -> Outcome:
    def ask(*extra: Term) -> tuple[Term, Term]:
        solver = budget.limit(z3.Then("simplify", "propagate-values", "solve-eqs", "smt").solver())
        solver.add(*obligation.assumptions, *extra)
        return solver.check(), solver

    answer, solver = ask()
    if answer == z3.unsat:
        return Outcome("unknown", f"{obligation.name}: the assumptions contradict each other")
    for goal in obligation.goals if answer == z3.sat else ():
        answer, solver = ask(z3.Not(goal))
        if answer == z3.sat and obligation.show:
            return Outcome("refuted", f"{obligation.name} fails:\n{obligation.show(solver.model())}")
        if answer == z3.sat:
            return Outcome("unknown", f"{obligation.name} does not follow")
        if answer == z3.unknown:
            break
    if answer == z3.unknown:
        return Outcome("unknown", f"{obligation.name}: Z3 gave up ({solver.reason_unknown()})")
    return PROVED


def discharge_all(obligations: Iterable[Obligation], budget: Budget) -> Outcome:
    outcomes = (discharge(obligation, budget) for obligation in obligations)
    return next((outcome for outcome in outcomes if outcome != PROVED), PROVED)
