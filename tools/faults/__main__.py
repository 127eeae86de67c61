"""`make faults`: how many faulty engines `check` catches, and how well it names them.

The words after it choose profiles and parts, and a number says how many mixtures.
"""

import sys
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

from tools.faults import grading
from tools.faults.catalogue import FAULTS, Fault
from tools.faults.engines import PROFILES
from tools.faults.unlisted import UNLISTED

MIXTURES = 200
PARTS = ("single", "withheld", "unlisted", "mixed")


def _singles(label: str, results: Mapping[Fault, grading.Single]) -> None:
    for fault, single in results.items():
        if single.grade not in ("right rule", "called unchecked") or len(single.found) > 1:
            print(f"  {single.grade}: {fault.rule}, {fault.description} {single.found}")
    grades = Counter(single.grade for single in results.values())
    seen = [single for single in results.values() if single.found]
    whole = sum(len(single.found) == 1 and single.grade.startswith("right") for single in seen)
    shares = [single.share for single in seen]
    print(f"{label}: {dict(grades)}")
    print(f"{label}: of {len(seen)} that are caught, {whole} get one failure, in the right section")
    print(f"{label}: {sum(s <= 0.1 for s in shares)} show in the first tenth, median {median(shares):.1%}")


def _withheld(profile: str, singles: Mapping[Fault, grading.Single], pool: ProcessPoolExecutor) -> None:
    known = [(fault, single.used) for fault, single in singles.items() if single.used]
    results = list(pool.map(partial(grading.withheld, profile), known))
    for (fault, _), (is_right, found) in zip(known, results, strict=True):
        if not is_right:
            print(f"  withheld: {fault.rule}, {fault.description} {found}")
    right = sum(is_right for is_right, _ in results)
    print(f"{profile}, withheld: {right} of {len(known)} get one failure, in the right section")


def _mixed(
    profile: str, singles: Mapping[Fault, grading.Single], count: int, pool: ProcessPoolExecutor
) -> None:
    named = {fault: single.found for fault, single in singles.items() if single.found}
    mixtures = []
    for mixture in pool.map(partial(grading.mixed, profile, named), range(count)):
        mixtures.append(mixture)
        if mixture.missed or mixture.false or mixture.passed:
            print(f"  mixed: {mixture}")
    print(
        f"{profile}, mixed: {sum(not m.missed for m in mixtures)} of {count} are told everything observable; "
        f"{sum(bool(m.false) for m in mixtures)} are told of a confirmed fault that they lack; "
        f"{sum(bool(m.passed) for m in mixtures)} have a broken rule passed"
    )


def measure(profile: str, parts: list[str], mixtures: int, pool: ProcessPoolExecutor) -> None:
    def alone(faults: list[Fault]) -> dict[Fault, grading.Single]:
        return dict(zip(faults, pool.map(partial(grading.single, profile), faults), strict=True))

    singles = alone(FAULTS) if parts != ["unlisted"] else {}
    if "single" in parts:
        _singles(f"{profile}, single", singles)
    if "withheld" in parts:
        _withheld(profile, singles, pool)
    if "unlisted" in parts:
        _singles(f"{profile}, unlisted", alone(UNLISTED))
    if "mixed" in parts:
        _mixed(profile, singles, mixtures, pool)


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    words = [word.replace("-", " ") for word in sys.argv[1:]]
    number = next((int(word) for word in words if word.isdigit()), MIXTURES)
    with ProcessPoolExecutor() as workers:
        for name in [word for word in words if word in PROFILES] or PROFILES:
            measure(name, [word for word in words if word in PARTS] or list(PARTS), number, workers)
