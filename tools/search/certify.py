"""`make certificates`: search again for the certificates and witnesses in `proofs/data`."""

import json
import math
import multiprocessing
import sys
from dataclasses import replace
from functools import partial
from itertools import count

import msgspec
import psutil

from patchwork_ref.formats.files import SPEC, write_text
from patchwork_ref.formats.records import with_result
from patchwork_ref.formats.rulebook import select_ids
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.proofs.certificates import DATA, Tree, load_certificate
from patchwork_ref.proofs.counting import fewest_to_cover
from patchwork_ref.proofs.limits import LIMITS, Limit
from patchwork_ref.proofs.model import Model
from patchwork_ref.proofs.obligations import Budget, NotProved, Prover
from patchwork_ref.proofs.search.linear import Program, linear_shoppings
from patchwork_ref.proofs.search.trees import branch_and_bound
from tools.search.witnesses import candidates

SECONDS = 600
MEMORY = 2 << 30
BY_ID = {limit.id: limit for limit in LIMITS}


def _relaxed_bound(limit: Limit, figure: str) -> tuple[int, Tree]:
    """Starts from the optimum in fractions, and tightens it until there is a solution in whole numbers."""
    rules = load_ruleset(limit.ruleset)
    (shopping,) = linear_shoppings(rules, 1)
    objective = limit.sign * shopping.figures[figure]
    best = math.ceil(Program(shopping.slacks(), math.inf).maximum(objective))
    whole = Program(shopping.slacks(), math.inf, whole=True)
    while whole.maximum(objective, objective - best) == -math.inf:
        best -= 1
    bound = limit.sign * best
    return bound, branch_and_bound(rules, [limit.beyond(figure, bound)], math.inf)


def tightest_bound(limit: Limit) -> tuple[int, Tree]:
    if isinstance(limit.proof, str):
        return _relaxed_bound(limit, limit.proof)
    model = Model(load_ruleset(limit.ruleset))
    if limit.id == "fill.fewest-for-quilt-no-leather":
        # Its argument is for one more than the areas alone give.
        return tightest_bound(
            replace(limit, id="", proof=partial(fewest_to_cover, square=False, leather=False))
        )[0] + 1, []
    # No figure here is as far from zero as the number of all placements.
    far = sum(len(patch.shape.placements) for patch in model.ruleset.patches)
    loose, tight = limit.sign * far, -limit.sign * far
    while abs(loose - tight) > 1:
        middle = (loose + tight) // 2
        try:
            Prover(Budget()).prove(limit.obligations(model, middle, []))
            loose = middle
        except NotProved:
            tight = middle
    return loose, []


def search(name: str) -> None:
    """Saves each better witness as it is found, so that the time limit loses nothing."""
    limit, best = BY_ID[name], None
    bound, tree = tightest_bound(limit)
    print(f"{name}: bound {bound}", flush=True)
    for record in candidates(limit, bound):
        reached = limit.reached_in(record)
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
    games = (
        load_certificate(limit.id, load_ruleset(limit.ruleset)).witness
        for limit in LIMITS
        if (DATA / f"{limit.id}.json").exists()
    )
    write_text(
        SPEC / "suite" / "limits.jsonl", "".join(json.dumps(with_result(game)) + "\n" for game in games)
    )


if __name__ == "__main__":
    main()
