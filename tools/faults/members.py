"""`python -m tools.faults.members [COUNT]`: plants seeded members of the classes of faults. Each must fail.

A pass claims that no member of an enumerated class is left. It does not claim that of caches, which are a sample.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple

from patchwork_ref.conformance.catalogue.enumerated import BY_NAME
from patchwork_ref.conformance.catalogue.goals import Goal
from patchwork_ref.conformance.model.chance import pick
from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.protocol.transport import Handler, InProcess
from patchwork_ref.conformance.runner import check
from patchwork_ref.formats.rulesets import load_ruleset
from tools.faults.planting import PLANTERS, Engine, Reply, Request
from tools.search import keys

COUNT = 200
SORTS = BY_NAME | {goals.name: goals for goals in keys.ALL}
# Beside those that a goal needs.
FEATURES = ((), ("moves",), ("rejects",), ("moves", "rejects"))
# With few fields, an engine reports the required ones and its result. These parts of a key need their own.
SEEN_ONLY_IN_FIELDS = ("circle", "quilt")


class Member(NamedTuple):
    sort: str
    goal: Goal
    features: tuple[str, ...]
    has_every_field: bool

    def engine(self) -> Handler:
        return limited(PLANTERS[self.sort](self.goal)(), self.features, self.has_every_field)


def limited(engine: Engine, features: tuple[str, ...], has_every_field: bool = True) -> Handler:
    def handler(request: Request) -> Reply:
        reply: dict[str, Any] = engine(request)
        if request["cmd"] == "hello":
            return reply | {"features": list(features), "rulesets": ["original"]}
        if has_every_field or "state" not in reply:
            return reply
        state = reply["state"]
        players = [{key: player[key] for key in ("time", "buttons")} for player in state["players"]]
        kept = ("turn", "scores", "winner", *(["circle"] if request["cmd"] == "deal" else []))
        return {"state": {key: state[key] for key in kept} | {"players": players}}

    return handler


def members(seed: int = 0) -> Iterator[Member]:
    """Endless, a sort at a time, so that the small sorts get their share."""
    rng = Random(seed)
    every = {goals: list(goals.of(load_ruleset())) for goals in SORTS.values()}
    for goals in cycle(every):
        goal = pick(every[goals], rng)
        features = tuple(sorted(goals.features(goal).union(pick(FEATURES, rng))))
        needs_field = goals.name.startswith("the position") and any(
            f in str(goal) for f in SEEN_ONLY_IN_FIELDS
        )
        yield Member(goals.name, goal, features, needs_field or rng.random() < 0.5)


def broken_rules(member: Member) -> list[str]:
    report = check(partial(InProcess, member.engine), Options(games=0, fail_fast=True))
    return [failure.rule for failure in report.failures]


def main(count: int) -> int:
    planted, missed = list(islice(members(), count)), 0
    with ProcessPoolExecutor() as pool:
        for member, rules in zip(planted, pool.map(broken_rules, planted), strict=True):
            missed += not rules
            print(f"{', '.join(rules) or 'MISSED':32}{member}", flush=True)
    print(f"{count - missed} of {count} failed, as they should.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else COUNT))
