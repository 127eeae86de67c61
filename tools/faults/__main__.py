"""`make faults`: how many faulty engines `check` catches, and how well it names them."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

from tools.faults import grading
from tools.faults.catalogue import FAULTS
from tools.faults.engines import PROFILES

MIXTURES = 200
PARTS = ("single", "withheld", "mixed")


def measure(profile: str, parts: list[str], pool: ProcessPoolExecutor) -> None:
    singles = list(pool.map(partial(grading.single, profile), FAULTS))
    seen = [(fault, single) for fault, single in zip(FAULTS, singles, strict=True) if single.found]
    if "single" in parts:
        for fault, single in zip(FAULTS, singles, strict=True):
            if single.grade not in ("right rule", "called unchecked") or len(single.found) > 1:
                print(f"  {single.grade}: {fault.rule}, {fault.description} {single.found}")
        grades, sizes = Counter(s.grade for s in singles), Counter(len(s.found) for s in singles)
        print(f"{profile}, single: {dict(grades)}; failures for each: {dict(sorted(sizes.items()))}")
        shares = [single.share for _, single in seen]
        early = sum(share <= 0.1 for share in shares)
        print(
            f"{profile}, single: {early} of {len(shares)} show in the first tenth, median {median(shares):.1%}"
        )
    if "withheld" in parts:
        known = [(fault, single.used) for fault, single in seen if single.used]
        results = list(pool.map(partial(grading.withheld, profile), known))
        for (fault, _), (is_right, found) in zip(known, results, strict=True):
            if not is_right:
                print(f"  withheld: {fault.rule}, {fault.description} {found}")
        print(
            f"{profile}, withheld: {sum(r for r, _ in results)} of {len(known)} get one failure, in the right section"
        )
    if "mixed" in parts:
        named = {fault: single.found for fault, single in seen}
        mixtures = list(pool.map(partial(grading.mixed, profile, named), range(MIXTURES)))
        for mixture in mixtures:
            if mixture.missed or mixture.false or mixture.passed:
                print(f"  mixed: {mixture}")
        print(
            f"{profile}, mixed: {sum(not m.missed for m in mixtures)} of {MIXTURES} are told everything observable; "
            f"{sum(bool(m.false) for m in mixtures)} are told of a confirmed fault that they lack; "
            f"{sum(bool(m.passed) for m in mixtures)} have a broken rule passed"
        )


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    words = [word.replace("-", " ") for word in sys.argv[1:]]
    with ProcessPoolExecutor() as workers:
        for name in [word for word in words if word in PROFILES] or PROFILES:
            measure(name, [word for word in words if word in PARTS] or list(PARTS), workers)
