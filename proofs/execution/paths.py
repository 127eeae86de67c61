"""Finds every path through some code, by running it once for each way that its questions can be answered."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import z3

from ..model import Term
from ..obligations import NotProved

MAX_PATHS = 20_000
MAX_QUESTIONS_ON_A_PATH = 500
PRUNING_RESOURCES = 200_000
NEVER = z3.BoolVal(False)

# Each names a part of some result, and says that it is right.
Claims = dict[str, Term]


class CannotFollow(Exception):
    """The code asks something of an unknown that has no answer here."""


@dataclass(frozen=True)
class Path:
    """Whenever the condition holds, the code gives the result. That is the exception, if it raises one."""

    condition: Term
    result: object


@dataclass
class _Run:
    """`script` has the answers that lead to a path not yet taken. `forks` gathers the scripts of further paths."""

    script: list[int]
    conditions: list[Term] = field(default_factory=list)
    forks: list[list[int]] = field(default_factory=list)


class Explorer:
    """It skips the paths that its hints rule out. That is not trusted: a proof must show that no path is missing."""

    def __init__(self) -> None:
        self._solver = z3.SimpleSolver()
        self._solver.set(rlimit=PRUNING_RESOURCES, ctrl_c=False)
        self._runs: list[_Run] = []
        self._count = 0

    def hint(self, facts: Iterable[Term]) -> None:
        self._solver.add(*facts)

    def paths(self, code: Callable[[], object]) -> list[Path]:
        """The code may itself call this. The inner search knows nothing of the path that leads to it."""
        found: list[Path] = []
        scripts: list[list[int]] = [[]]
        while scripts:
            self._count += 1
            if self._count > MAX_PATHS:
                raise NotProved(f"the code has more than {MAX_PATHS:,} paths")
            self._runs.append(run := _Run(scripts.pop()))
            try:
                result = code()
            except NotProved:
                raise
            except Exception as error:
                result = error
            self._runs.pop()
            found.append(Path(z3.And(run.conditions), result))
            scripts += run.forks
        return found

    def choose(self, options: Sequence[Term]) -> int:
        """The number of the option that holds on this path."""
        run = self._runs[-1]
        if len(run.conditions) == MAX_QUESTIONS_ON_A_PATH:
            raise NotProved(f"a path through the code asks more than {MAX_QUESTIONS_ON_A_PATH:,} questions")
        if len(run.conditions) == len(run.script):
            first, *others = self._open(run.conditions, options)
            run.forks += [[*run.script, other] for other in others]
            run.script.append(first)
        number = run.script[len(run.conditions)]
        run.conditions.append(options[number])
        return number

    def _open(self, conditions: list[Term], options: Sequence[Term]) -> list[int]:
        """The numbers of the options that may hold. If all but the last are ruled out, that needs no check."""
        found: list[int] = []
        self._solver.push()
        self._solver.add(*conditions)
        for number, option in enumerate(options):
            is_only_one_left = not found and number == len(options) - 1
            if is_only_one_left or self._solver.check(option) != z3.unsat:
                found.append(number)
        self._solver.pop()
        return found

    def decide(self, condition: Term) -> bool:
        return self.choose([z3.Not(condition), condition]) == 1


def goals_of(when: str, paths: list[Path]) -> Claims:
    """That each claim holds on every path that makes it, that no path raises, and that no path is missing."""
    claims: dict[str, list[Term]] = {}
    for path in paths:
        if isinstance(path.result, dict):
            made = {
                f"that the engine is right about the {part}": claim for part, claim in path.result.items()
            }
        elif isinstance(path.result, CannotFollow):
            made = {f"that the engine avoids what cannot be followed ({path.result})": NEVER}
        else:
            made = {f"that the engine never raises {type(path.result).__name__} ({path.result})": NEVER}
        for text, claim in made.items():
            claims.setdefault(text, []).append(z3.Implies(path.condition, claim))
    goals = {f"{text}, {when}": z3.And(parts) for text, parts in claims.items()}
    return goals | {f"that no path is missing, {when}": z3.Or([path.condition for path in paths])}
