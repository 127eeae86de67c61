"""`make certificates`: search again for the certificates and witnesses in `proofs/data`."""

import json
import multiprocessing
import sys
from itertools import count

import msgspec
import psutil

from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.records import with_result
from patchwork_ref.formats.rulebook import select_ids
from patchwork_ref.formats.rulesets import load_ruleset
from proofs.certificates import DATA, Tree
from proofs.limits import LIMITS, Limit
from proofs.model import Model
from proofs.obligations import PROVED, Budget, discharge_all
from tools.search.trees import branch_and_bound, optimal_plans
from tools.search.witnesses import candidates

SECONDS = 600
MEMORY = 2 << 30
BY_ID = {limit.id: limit for limit in LIMITS}


def tightest_bound(limit: Limit) -> tuple[int, Tree]:
    if limit.objective:
        bound, _ = next(optimal_plans(limit))
        return bound, branch_and_bound(limit, bound)
    model = Model(load_ruleset(limit.ruleset))
    # No count here can exceed the spaces of both tokens, or fall below zero.
    loose, tight = (2 * model.ruleset.last_space, 0)[:: limit.sign]
    while abs(loose - tight) > 1:
        middle = (loose + tight) // 2
        holds = discharge_all(limit.obligations(model, middle, []), Budget()) == PROVED
        loose, tight = (middle, tight) if holds else (loose, middle)
    return loose, []


def search(name: str) -> None:
    """Saves each better witness as it is found, so that the time limit loses nothing."""
    limit, best = BY_ID[name], None
    bound, tree = tightest_bound(limit)
    print(f"{name}: bound {bound}", flush=True)
    for record in candidates(limit, bound):
        reached = limit.measure(record)
        if reached is not None and (best is None or limit.sign * reached > limit.sign * best):
            best = reached
            data = {
                "bound": bound,
                "tree": msgspec.to_builtins(tree),
                "reached": best,
                "witness": with_result(record),
            }
            lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in data.items())
            write_text(DATA / f"{name}.json", f"{{\n{lines}\n}}\n")
            print(f"{name}: witness {best}", flush=True)
        if best == bound:
            return


def main() -> None:
    for name in select_ids(sys.argv[1:] or ["*"], BY_ID, "limit"):
        worker = multiprocessing.get_context("spawn").Process(target=search, args=(name,), daemon=True)
        worker.start()
        for second in count():
            worker.join(1)
            if not worker.is_alive():
                break
            if second > SECONDS or psutil.Process(worker.pid).memory_info().rss > MEMORY:
                worker.kill()
                print(f"{name}: stopped at the cap on time or memory")
        if worker.exitcode and worker.exitcode > 0:
            raise SystemExit(f"{name}: the search failed")


if __name__ == "__main__":
    main()
