"""Checks theorems on all cores."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.jsonstream import FORMAT
from patchwork_ref.formats.records import with_result
from patchwork_ref.formats.rulesets import load_ruleset

from .certificates import load_certificate
from .laws import LAWS
from .limits import LIMIT_THEOREMS
from .model import Model
from .obligations import Budget
from .theorem import Theorem, Verdict

THEOREMS = {theorem.id: theorem for theorem in (*LAWS, *LIMIT_THEOREMS)}

Task = tuple[str, str, Budget]


@dataclass(frozen=True)
class Result:
    theorem: Theorem
    verdict: Verdict

    @property
    def statement(self) -> str:
        value, reached = self.verdict.value, self.verdict.reached
        text = self.theorem.statement.format(value="N" if value is None else value)
        if reached is None or self.verdict.status != "proved":
            return text
        if reached == value:
            return f"{text} A legal game reaches that."
        return f"{text} The best game known reaches {reached}, so the exact limit is open."

    def to_json(self) -> dict[str, object]:
        theorem, verdict = self.theorem, self.verdict
        return {
            "id": theorem.id,
            "statement": self.statement,
            "status": verdict.status,
            **({} if verdict.value is None else {"value": verdict.value}),
            "witness": verdict.witness and with_result(verdict.witness),
            "rules": list(theorem.rules),
            "method": theorem.method,
            "abstraction": theorem.abstraction,
            **({"detail": verdict.detail} if verdict.detail else {}),
        }


def all_proved(results: Sequence[Result]) -> bool:
    return all(result.verdict.status == "proved" for result in results)


def report_json(results: Sequence[Result]) -> dict[str, object]:
    verdict = "pass" if all_proved(results) else "fail"
    return {"format": FORMAT, "verdict": verdict, "theorems": [result.to_json() for result in results]}


def claim(name: str) -> str:
    """The statement, with the figure that its certificate claims. Nothing is checked."""
    theorem = THEOREMS[name]
    if "{value}" not in theorem.statement:
        return theorem.statement
    return theorem.statement.format(value=load_certificate(name, load_ruleset(theorem.rulesets[0])).bound)


@cache
def _model(ruleset: str) -> Model:
    return Model(load_ruleset(ruleset))


def _check(task: Task) -> tuple[Task, Verdict]:
    name, ruleset, budget = task
    try:
        return task, THEOREMS[name].check(_model(ruleset), budget)
    except InputError as error:
        return task, Verdict("unknown", str(error))


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _run(tasks: list[Task], jobs: int) -> Iterator[tuple[Task, Verdict]]:
    if jobs == 1:
        yield from map(_check, tasks)
        return
    # Leaving the block ends the workers, also on Ctrl-C.
    with multiprocessing.get_context("spawn").Pool(jobs, _leave_interrupts_to_parent) as pool:
        yield from pool.imap_unordered(_check, tasks)


def _needs(name: str) -> Iterator[str]:
    for used in THEOREMS[name].uses:
        yield from _needs(used)
        yield used


def prove(
    names: Sequence[str],
    budget: Budget,
    jobs: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Result]:
    """A theorem counts as proved only if all that it uses is proved in the same run."""
    wanted = [(name, ruleset) for name in names for ruleset in THEOREMS[name].rulesets]
    needed = [(used, ruleset) for name, ruleset in wanted for used in (*_needs(name), name)]
    tasks = [(name, ruleset, budget) for name, ruleset in dict.fromkeys(needed)]
    verdicts: dict[tuple[str, str], Verdict] = {}
    for (name, ruleset, _), verdict in _run(tasks, min(jobs or os.cpu_count() or 1, len(tasks))):
        verdicts[name, ruleset] = verdict
        progress(len(verdicts), len(tasks))

    def settle(name: str, ruleset: str) -> Verdict:
        verdict = verdicts[name, ruleset]
        gaps = [used for used in _needs(name) if verdicts[used, ruleset].status != "proved"]
        if gaps and verdict.status == "proved":
            return replace(verdict, status="unknown", detail=f"it rests on {gaps[0]}, which is not proved")
        return verdict

    worst_first = ("refuted", "unknown", "proved")
    return [
        Result(
            THEOREMS[name],
            min(
                (settle(name, ruleset) for ruleset in THEOREMS[name].rulesets),
                key=lambda verdict: worst_first.index(verdict.status),
            ),
        )
        for name in names
    ]
