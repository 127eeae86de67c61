"""Questions for Z3, and what its answers mean."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import z3

from .clock import check_within
from .model import Term


class NotProved(Exception):
    """This proof does not work. That alone never shows the claim to be false."""


@dataclass(frozen=True)
class Budget:
    """For one question. Z3 counts resources alike on every machine, but a slow one may meet the clock first."""

    resources: int = 200_000_000
    seconds: float = 300


@dataclass(frozen=True)
class Obligation:
    """The assumptions must be satisfiable, and must imply each named goal. `show` describes a counterexample."""

    assumptions: list[Term]
    goals: Mapping[str, Term]
    show: Callable[[Term], str] | None = None


def by_cases(cases: Mapping[str, Term], claim: Term) -> dict[str, Term]:
    """Goals that amount to the claim. Some of the cases may be impossible, but none may be missing."""
    goals = {name: z3.Implies(case, claim) for name, case in cases.items()}
    return goals | {"that the cases leave nothing out": z3.Or(*cases.values())}


@dataclass(frozen=True)
class Question:
    """Can the facts all hold? The proof needs `expected` for an answer."""

    name: str
    facts: list[Term]
    expected: Term


@dataclass(frozen=True)
class Prover:
    budget: Budget
    on_question: Callable[[Question], None] | None = None

    def prove(self, obligations: Iterable[Obligation]) -> None:
        """Raises `NotProved` at the first goal that Z3 does not establish."""
        for obligation in obligations:
            known, first = obligation.assumptions, next(iter(obligation.goals))
            if self.solution(Question(f"the assumptions for {first}", known, z3.sat)) is None:
                raise NotProved(f"the assumptions for {first} contradict each other")
            for name, goal in obligation.goals.items():
                if (values := self.solution(Question(name, [*known, z3.Not(goal)], z3.unsat))) is not None:
                    shown = f":\n{obligation.show(values)}" if obligation.show else ""
                    raise NotProved(f"could not prove {name}{shown}")

    def solution(self, question: Question) -> Term | None:
        """Values that satisfy the facts, or `None` if there are none.

        Z3's choices depend on the order in which a context first met each term. So each question gets a
        context of its own, and no proof may call `z3.simplify`, which would leak that order into its terms.
        """
        if self.on_question:
            self.on_question(question)
        context = z3.Context()
        solver = z3.Then("simplify", "propagate-values", "solve-eqs", "smt", ctx=context).solver()
        # Z3 would take Ctrl-C for itself, and answer `unknown`.
        solver.set(rlimit=self.budget.resources, ctrl_c=False)
        solver.add(z3.And(question.facts).translate(context))
        answer = check_within(solver, self.budget.seconds)
        if answer == z3.unknown:
            raise NotProved(f"Z3 gave up ({solver.reason_unknown()}) on {question.name}")
        return solver.model().translate(z3.main_ctx()) if answer == z3.sat else None
