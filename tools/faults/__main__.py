"""`make faults`: how truthfully `check` speaks of faulty engines, and at what cost.

The words after it choose parts. Numbers choose the seeds: one for how many, or two for a range.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from math import inf
from statistics import median
from typing import NamedTuple

from tools.faults import drawing
from tools.faults.catalogue import FAULTS
from tools.faults.grading import Run, names, passing, run

ENGINES = 100


class Grade(NamedTuple):
    engine: str
    # What was wrong with its reports, under the name of each measure.
    flaws: dict[str, list[str]]
    # The CPU time of each failing run, as a multiple of a passing run's.
    costs: list[float]
    runs_to_pass: float | None = None


def _graded(engine: str, runs: Sequence[Run], more: dict[str, list[str]]) -> Grade:
    flaws = {
        "a false confirmed failure": [text for each in runs for text in each.falsely_confirmed],
        "a broken rule passed": [text for each in runs for text in each.falsely_passed],
        "a hidden crash": ["a crash" for each in runs if each.hides_a_crash],
        "an innocent section in the first report": runs[0].innocent,
    }
    costs = [each.seconds / passing(each.profile).seconds for each in runs if each.report.failures]
    return Grade(engine, flaws | more, costs)


def single(number: int) -> Grade:
    fault = FAULTS[number]
    done = run([fault], "everything" if fault.needs_feature else "every field")
    is_told = any(names(f, fault) and f.certainty == "confirmed" for f in done.report.failures)
    said = [f"{f.rule}, {f.certainty}: {f.hint}" for f in done.report.failures] or ["nothing"]
    return _graded(
        f"{number}, {fault.description}",
        [done],
        {"no confirmed failure that names it": [] if is_told else said},
    )


def mixed(seed: int) -> Grade:
    done = run(drawing.mixture(seed), "every field")
    return _graded(str(seed), [done], {"a fault untold": [fault.description for fault in done.untold]})


def rough(seed: int) -> Grade:
    """Fixes what each report names, and runs again. A report that leads to no fault leaves the engine stuck."""
    faults, profile = drawing.rough(seed)
    runs = [run(faults, profile)]
    while runs[-1].report.failures and len(left := runs[-1].after_fixing()) < len(runs[-1].faults):
        runs.append(run(left, profile) if left else passing(profile))
    stuck = [f"{f.rule}: {f.hint}" for f in runs[-1].report.failures]
    grade = _graded(f"{seed}, {profile}", runs, {"a report that leads to no fault": stuck})
    return grade._replace(runs_to_pass=inf if stuck else len(runs))


def summarise(part: str, grades: Iterable[Grade]) -> None:
    flawed, costs, runs, count = Counter[str](), list[float](), list[float](), 0
    for grade in grades:
        count += 1
        costs += grade.costs
        runs += filter(None, [grade.runs_to_pass])
        for measure, texts in grade.flaws.items():
            flawed[measure] += bool(texts)
            if texts:
                print(f"  {part} {grade.engine}: {measure}: {list(dict.fromkeys(texts))}")
        if max(grade.costs, default=0) > 3:
            print(f"  {part} {grade.engine}: {max(grade.costs):.1f}× a passing run")
    for measure, number in flawed.items():
        print(f"{part}: {number} of {count} have {measure}")
    dear = sum(cost > 3 for cost in costs)
    spread = f"{median(costs):.1f}× a passing one at the median, and {max(costs):.1f}× at most"
    print(f"{part}: a failing run costs {spread}; {dear} of {len(costs)} are over 3×")
    if runs:
        print(f"{part}: runs to a pass: median {median(runs):g}, {dict(sorted(Counter(runs).items()))}")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    parts: dict[str, Callable[[int], Grade]] = {"single": single, "mixed": mixed, "rough": rough}
    bounds = [int(word) for word in sys.argv[1:] if word.isdigit()]
    with ProcessPoolExecutor() as pool:
        for name in [word for word in sys.argv[1:] if word in parts] or parts:
            seeds = range(*bounds or [len(FAULTS) if name == "single" else ENGINES])
            summarise(name, pool.map(parts[name], seeds))
