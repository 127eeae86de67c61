"""`make faults`: how truthfully `check` speaks of faulty engines, and at what cost.

The words after it choose parts. Numbers choose the seeds: one for how many, or two for a range.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from math import inf
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from patchwork_ref.conformance.runner import OWN_ERROR
from patchwork_ref.conformance.suite.stages import Stage, Suite
from patchwork_ref.game.ruleset import Ruleset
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
    counts: dict[str, float]


def _graded(engine: str, runs: Sequence[Run], flaws: dict[str, list[str]], counts: dict[str, float]) -> Grade:
    in_any_report = {
        "a false confirmed failure": [text for each in runs for text in each.falsely_confirmed],
        "a broken rule passed": [text for each in runs for text in each.falsely_passed],
        "an error of our own": [each.report.stopped for each in runs if OWN_ERROR in each.report.stopped],
        "a hidden crash": ["a crash" for each in runs if each.hides_a_crash],
        "a hint that a reply contradicts": [text for each in runs for text in each.contradicted_hints],
        "a rule that the failing move did not exercise": [text for each in runs for text in each.unexercised],
        "an innocent section in the first report": runs[0].innocent,
    }
    costs = [each.seconds / passing(each.profile).seconds for each in runs if each.report.failures]
    return Grade(engine, in_any_report | flaws, costs, counts)


def single(number: int, suffix: str = "") -> Grade:
    fault = FAULTS[number]
    suffix = ", load" if fault.rule == "protocol.load" else suffix
    done = run([fault], ("everything" if fault.needs_feature else "every field") + suffix)
    is_told = any(names(f, fault) and f.certainty == "confirmed" for f in done.report.failures)
    said = [f"{f.rule}, {f.certainty}: {f.hint}" for f in done.report.failures] or ["nothing"]
    flaws = {"no confirmed failure that names it": [] if is_told else said}
    return _graded(f"{number}, {fault.description}", [done], flaws, {"hidden rules": len(done.report.hidden)})


def mixed(seed: int) -> Grade:
    done = run(drawing.mixture(seed), "every field")
    return _graded(str(seed), [done], {"a fault untold": [fault.description for fault in done.untold]}, {})


def rough(seed: int, suffix: str = "") -> Grade:
    """Fixes what each report names, and runs again. A report that leads to no fault leaves the engine stuck."""
    faults, profile = drawing.rough(seed)
    profile += suffix
    runs = [run(faults, profile)]
    while runs[-1].report.failures and len(left := runs[-1].after_fixing()) < len(runs[-1].faults):
        runs.append(run(left, profile) if left else passing(profile))
    stuck = [f"{f.rule}: {f.hint}" for f in runs[-1].report.failures]
    flaws = {"a report that leads to no fault": stuck}
    return _graded(f"{seed}, {profile}", runs, flaws, {"runs to a pass": inf if stuck else len(runs)})


def _first_stages(suite: Suite, rulesets: Sequence[Ruleset]) -> Iterable[Stage]:
    """The short games and the rare corners. What a file covers does not depend on how many games there are."""
    return islice(suite.whole_games(rulesets[0], is_first=True), 3)


def known(seed: int) -> Grade:
    """An old fault is written to a known-failures file, and then a new one comes in the same field."""
    old, new = drawing.pair_in_one_field(seed)
    with patch.object(Suite, "stages", _first_stages):
        first = run([old], "every field", known=[])
        later = run([old, new], "every field", first.report.entries or [])
    is_new = later.replies != first.replies
    flaws = {
        "a new fault covered": [new.description] if later.report.holds and is_new else [],
        "a new fault that changes no reply": [] if is_new else [new.description],
    }
    return Grade(f"{seed}, {old.description}", flaws, [], {})


def summarise(part: str, grades: Iterable[Grade]) -> None:
    flawed, costs, counts, engines = Counter[str](), list[float](), dict[str, list[float]](), 0
    for grade in grades:
        engines += 1
        costs += grade.costs
        for measure, count in grade.counts.items():
            counts.setdefault(measure, []).append(count)
        for measure, texts in grade.flaws.items():
            flawed[measure] += bool(texts)
            if texts:
                print(f"  {part} {grade.engine}: {measure}: {list(dict.fromkeys(texts))}")
        if max(grade.costs, default=0) > 3:
            print(f"  {part} {grade.engine}: {max(grade.costs):.1f}× a passing run")
    for measure, number in flawed.items():
        print(f"{part}: {number} of {engines} have {measure}")
    if costs:
        spread = f"{median(costs):.1f}× a passing one at the median, and {max(costs):.1f}× at most"
        print(
            f"{part}: a failing run costs {spread}; {sum(cost > 3 for cost in costs)} of {len(costs)} are over 3×"
        )
    for measure, values in counts.items():
        print(f"{part}: {measure}: median {median(values):g}, {dict(sorted(Counter(values).items()))}")


PARTS: dict[str, Callable[[int], Grade]] = {
    "single": single,
    "single-load": partial(single, suffix=", load"),
    "mixed": mixed,
    "rough": rough,
    "rough-load": partial(rough, suffix=", load"),
    "known": known,
}

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    bounds = [int(word) for word in sys.argv[1:] if word.isdigit()]
    with ProcessPoolExecutor() as pool:
        for name in [word for word in sys.argv[1:] if word in PARTS] or PARTS:
            seeds = range(*bounds or [len(FAULTS) if name.startswith("single") else ENGINES])
            summarise(name, pool.map(PARTS[name], seeds))
