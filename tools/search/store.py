"""Writes an edition's scripts, once they are seen to meet every goal."""

from collections.abc import Iterable, Iterator
from typing import get_args

import msgspec

from patchwork_ref.conformance.catalogue.goals import GOALS
from patchwork_ref.conformance.model.script import Script
from patchwork_ref.conformance.model.variant import REFERENCE
from patchwork_ref.conformance.suite.orders import order_scripts
from patchwork_ref.conformance.suite.stored import Line, Part, path_of, written
from patchwork_ref.conformance.suite.wanted import Wanted, met_by, rightly_answered, wanted_of
from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.ruleset import Ruleset
from tools.search.goals import FEATURE_SETS, SORTS, each_goal, smallest_cover, unmet

PARTS: tuple[Part, ...] = get_args(Part)


def own_goals(rules: Ruleset) -> Wanted:
    """Those that some other edition lacks. With the tile's points, they pin every figure of this one."""
    wanted, of_tile = wanted_of(rules, SORTS), [goals for ways in GOALS["score.tile"] for goals in ways]
    for goals, left in wanted.items():
        if goals not in of_tile:
            left -= left.intersection(*map(goals.of, builtin_rulesets().values()))
    return wanted


def _met_by_each_request(script: Script, wanted: Wanted) -> Iterator[object]:
    """A list and a probe may meet the same goal, but an engine may get only one of them."""
    answered = rightly_answered([script])
    for kind in {request.kind for request in script.requests}:
        met = met_by([(moment, fields) for moment, fields in answered if moment.request == kind], wanted)
        yield from ((kind, goal) for goal in each_goal(met))


def _always_sent(rules: Ruleset, scripts: Iterable[Script]) -> list[Script]:
    own = own_goals(rules)
    met = {script: set(_met_by_each_request(script, own)) for script in scripts}
    return smallest_cover(met, cost=lambda script: len(script.requests))


def store(rules: Ruleset, chosen: Iterable[tuple[Part, Script]]) -> None:
    part_of = {script: part for part, script in sorted(chosen, key=lambda item: PARTS.index(item[0]))}
    for features in FEATURE_SETS:
        orders = order_scripts(rules, REFERENCE, frozenset(features))
        if left := unmet([*part_of, *orders], features, wanted_of(rules, SORTS)):
            raise SystemExit(f"{rules.name}: with the features {features}, no script meets {left}")
    always = _always_sent(
        rules, (script for script, part in part_of.items() if part not in ("pairs", "undo"))
    )
    lines = [
        Line(
            part=part,
            always=script in always,
            follows=script.follows,
            circle=script.start.circle,
            requests=list(map(written, script.requests[1:])),
        )
        for script, part in part_of.items()
    ]
    write_text(path_of(rules.name), msgspec.json.Encoder().encode_lines(lines).decode())
    print(f"{rules.name}: {len(lines)} scripts, {sum(len(s.requests) for s in part_of)} requests", flush=True)
