"""Checks theorems on all cores."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from patchwork_ref.conformance.protocol.transport import CannotRun
from patchwork_ref.conformance.report import RuleId
from patchwork_ref.formats.records import RecordJson, with_result
from patchwork_ref.formats.rulesets import is_builtin, load_ruleset
from patchwork_ref.game.ruleset import Ruleset

from .certificates import load_certificate
from .execution.listing import LISTS_ARE_MOVES
from .execution.quilts import QUILTS_ARE_CELLS
from .execution.steps import MODEL_IS_THE_ENGINE
from .laws import LAWS
from .limits import LIMIT_THEOREMS
from .model import Model
from .obligations import Budget, NotProved, Prover
from .pinning import PINS_FIGURES
from .smtlib import Exporter
from .theorem import Status, Theorem, Verdict

OF_ANY_RULESET = (MODEL_IS_THE_ENGINE, QUILTS_ARE_CELLS, LISTS_ARE_MOVES, *LAWS)
THEOREMS = {theorem.id: theorem for theorem in (*OF_ANY_RULESET, *LIMIT_THEOREMS, PINS_FIGURES)}

# The most that a process pool allows on Windows.
MAX_JOBS = 61


@dataclass(frozen=True)
class Task:
    """One theorem under one ruleset. Its questions are also written to `folder`, if there is one."""

    name: str
    ruleset: Ruleset
    budget: Budget
    folder: Path | None = None


class TheoremJson(Struct, kw_only=True):
    id: str
    statement: str
    status: Status
    value: int | UnsetType = UNSET
    reached: int | UnsetType = UNSET
    witness: RecordJson | None
    rules: list[RuleId] = []
    method: str = ""
    abstraction: str = ""
    detail: str | UnsetType = UNSET


class TheoremsJson(Struct, kw_only=True):
    format: Literal[1]
    verdict: Literal["pass", "fail"]
    theorems: list[TheoremJson]
    stopped: str | UnsetType = UNSET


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

    def to_json(self) -> TheoremJson:
        theorem, verdict = self.theorem, self.verdict
        return TheoremJson(
            id=theorem.id,
            statement=self.statement,
            status=verdict.status,
            value=UNSET if verdict.value is None else verdict.value,
            reached=UNSET if verdict.reached is None else verdict.reached,
            witness=msgspec.convert(with_result(verdict.witness), RecordJson) if verdict.witness else None,
            rules=list(theorem.rules),
            method=theorem.method,
            abstraction=theorem.abstraction,
            detail=verdict.detail or UNSET,
        )


def all_proved(results: Sequence[Result]) -> bool:
    return all(result.verdict.status == "proved" for result in results)


def report_json(results: Sequence[Result], stopped: str = "") -> object:
    holds, theorems = all_proved(results) and not stopped, [result.to_json() for result in results]
    return msgspec.to_builtins(
        TheoremsJson(
            format=1, verdict="pass" if holds else "fail", theorems=theorems, stopped=stopped or UNSET
        )
    )


def unchecked(name: str) -> Result:
    """The theorem, with the figure that its certificate claims."""
    theorem, value = THEOREMS[name], None
    if "{value}" in theorem.statement:
        with suppress(NotProved):
            value = load_certificate(name, load_ruleset(theorem.rulesets[0])).bound
    return Result(theorem, Verdict("unknown", "it was listed, not checked", value))


def theorems_of(ruleset: Ruleset) -> list[str]:
    """A ruleset file has no certificates and no suite, so only some apply to it."""
    own = [
        name for name, theorem in THEOREMS.items() if is_builtin(ruleset) and ruleset.name in theorem.rulesets
    ]
    return own or [theorem.id for theorem in OF_ANY_RULESET]


_model = cache(Model)


def check(task: Task) -> Verdict:
    # A file's own name for its ruleset could be any text.
    edition = task.ruleset.name if is_builtin(task.ruleset) else "file"
    export = Exporter(task.folder / f"{task.name}.{edition}") if task.folder else None
    try:
        return THEOREMS[task.name].check(_model(task.ruleset), Prover(task.budget, export))
    except NotProved as failure:
        return Verdict("unknown", str(failure))


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _run(tasks: list[Task], jobs: int, deadline: float | None) -> Iterator[tuple[Task, Verdict]]:
    """Even one job gets a process of its own, since only ending it can stop Z3 at once."""
    if not jobs:
        yield from zip(tasks, map(check, tasks), strict=True)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _leave_interrupts_to_parent)
    try:
        futures = {pool.submit(check, task): task for task in tasks}
        for future in as_completed(futures, deadline and deadline - monotonic()):
            yield futures[future], future.result()
    except BrokenExecutor:
        raise CannotRun("a worker process died, perhaps for want of memory; try fewer --jobs") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown()


def _needs(name: str) -> Iterator[str]:
    for used in THEOREMS[name].uses:
        yield from _needs(used)
        yield used


def prove(
    names: Sequence[str],
    budget: Budget,
    jobs: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    only: Ruleset | None = None,
    folder: Path | None = None,
    deadline: float | None = None,
) -> list[Result]:
    """A theorem counts as proved only if all that it uses is proved in the same run.

    0 jobs start no process. Otherwise it raises `TimeoutError` at the deadline.
    """
    rulesets = {name: [only] if only else list(map(load_ruleset, THEOREMS[name].rulesets)) for name in names}
    needed = [
        (used, ruleset) for name in names for ruleset in rulesets[name] for used in (*_needs(name), name)
    ]
    tasks = [Task(name, ruleset, budget, folder) for name, ruleset in dict.fromkeys(needed)]
    workers = min((os.cpu_count() or 1) if jobs is None else jobs, len(tasks), MAX_JOBS)
    verdicts: dict[tuple[str, Ruleset], Verdict] = {}
    for task, verdict in _run(tasks, workers, deadline):
        verdicts[task.name, task.ruleset] = verdict
        progress(len(verdicts), len(tasks))

    def settle(name: str, ruleset: Ruleset) -> Verdict:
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
                (settle(name, ruleset) for ruleset in rulesets[name]),
                key=lambda verdict: worst_first.index(verdict.status),
            ),
        )
        for name in names
    ]
