"""`make mutants`. Fails on a survivor that its target's TOML file does not account for, and on a stale entry.

That file lists the scopes that are `outside` the judge's sight, and the survivors that are `explained`.
"""

import argparse
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from os import cpu_count
from pathlib import Path

from tools.mutation.mutants import Mutant, module_of
from tools.mutation.targets import TARGETS


def accounts_of(name: str) -> tuple[tuple[str, ...], set[str]]:
    accounts = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
    outside = tuple(f"{scope}." for group in accounts.get("outside", ()) for scope in group["scopes"])
    return outside, {mutant for group in accounts.get("explained", ()) for mutant in group["mutants"]}


def measure(name: str, pattern: str, jobs: int | None) -> bool:
    target, (outside, explained) = TARGETS[name], accounts_of(name)
    explained = {mutant for mutant in explained if fnmatchcase(mutant, pattern)}
    # Or a judge that is broken would seem to kill them all.
    as_it_is = {module_of(path): path.read_text("utf-8") for path in target.files}
    if not target.passes(Mutant("", "no change", as_it_is)):
        raise SystemExit(f"{name}: the judge fails the code as it is")
    everything = [mutant for mutant in target.mutants() if fnmatchcase(mutant.name, pattern)]
    judged = [mutant for mutant in everything if not f"{mutant.scope}.".startswith(outside)]
    alive = []
    with ThreadPoolExecutor(jobs) as pool:
        for mutant, lives in zip(judged, pool.map(target.passes, judged), strict=True):
            if lives:
                alive.append(mutant.name)
            if lives and mutant.name not in explained:
                print("SURVIVED", mutant.name, flush=True)
    for stale in sorted(explained.difference(alive)):
        print("STALE", stale)
    unexplained = [mutant for mutant in alive if mutant not in explained]
    print(
        f"{name}: {len(everything)} mutants, {len(everything) - len(judged)} out of the judge's sight, "
        f"{len(judged) - len(alive)} killed, {len(alive) - len(unexplained)} explained, {len(unexplained)} unexplained"
    )
    return set(alive) == explained


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"any of {', '.join(TARGETS)}")
    parser.add_argument("--only", default="*", metavar="GLOB", help="the mutants whose names match")
    parser.add_argument("--jobs", type=int, default=cpu_count())
    given = parser.parse_args()
    if unknown := set(given.targets) - TARGETS.keys():
        parser.error(f"there is no target {min(unknown)}")
    outcomes = [measure(name, given.only, given.jobs) for name in given.targets or TARGETS]
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
