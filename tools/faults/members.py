"""`python -m tools.faults.members [COUNT]`: plants seeded members of the classes of faults. Each must fail."""

import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple

from patchwork_ref.conformance.catalogue.enumerated import KINDS, numbered
from patchwork_ref.conformance.catalogue.enumerated.kinds import Entry
from patchwork_ref.conformance.protocol.transport import Handler, InProcess
from patchwork_ref.conformance.runner import Options, check
from patchwork_ref.conformance.suite.generate import pick
from patchwork_ref.formats.rulesets import load_ruleset
from tools.faults.planting import PLANTERS, Engine, Reply, Request

COUNT = 200
# Beside those that an entry needs.
FEATURES = ((), ("moves",), ("rejects",), ("moves", "rejects"))
# With few fields, an engine reports the required ones and its result. These parts of a key need their own.
SEEN_ONLY_IN_FIELDS = ("circle", "quilt")


class Member(NamedTuple):
    kind: str
    entry: Entry
    features: tuple[str, ...]
    has_every_field: bool

    def engine(self) -> Handler:
        return limited(PLANTERS[self.kind](self.entry)(), self.features, self.has_every_field)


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
    """Endless, a kind at a time, so that the small kinds get their share."""
    rng, ruleset = Random(seed), load_ruleset()
    for kind in cycle(KINDS.values()):
        entry = pick(numbered(kind, ruleset), rng)
        features = tuple(sorted(kind.features(entry).union(pick(FEATURES, rng))))
        needs_field = kind.name.startswith("the position") and any(
            f in str(entry) for f in SEEN_ONLY_IN_FIELDS
        )
        yield Member(kind.name, entry, features, needs_field or rng.random() < 0.5)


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
