"""The goals that some scripts would meet, if an engine with every field answered them rightly."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from patchwork_ref.conformance.catalogue.goals import Goal, Goals
from patchwork_ref.conformance.model.moment import moments_of
from patchwork_ref.conformance.model.script import Script
from patchwork_ref.conformance.verdict.coverage import Right
from patchwork_ref.conformance.verdict.reported import every_field_in
from patchwork_ref.game.ruleset import Ruleset

Wanted = dict[Goals, set[Goal]]


def wanted_of(ruleset: Ruleset, sorts: Iterable[Goals]) -> Wanted:
    return {goals: set(goals.of(ruleset)) for goals in sorts}


def rightly_answered(scripts: Iterable[Script]) -> list[Right]:
    return [(moment, every_field_in(moment)) for script in scripts for moment in moments_of(script)]


def met_by(answered: Sequence[Right], wanted: Wanted) -> Wanted:
    found: Wanted = {}
    right_in = cache(lambda field: [moment for moment, fields in answered if field in fields])
    for goals, left in wanted.items():
        if left and (met := left.intersection(goals.met(right_in(goals.field), left))):
            found[goals] = met
    return found


def strike(wanted: Wanted, met: Wanted) -> None:
    for goals, found in met.items():
        wanted[goals] -= found


def meeting(scripts: Iterable[Script], wanted: Wanted) -> Iterator[Script]:
    """Those that meet a goal which none before them did. It ends once none is left."""
    for script in scripts:
        if met := met_by(rightly_answered([script]), wanted):
            strike(wanted, met)
            yield script
            if not any(wanted.values()):
                return
