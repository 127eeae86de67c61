"""Turns a fitted variant into causes, each confirmed against all the evidence or else called likely."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.changes import Change
from patchwork_ref.conformance.diagnosis.fit import Fit
from patchwork_ref.conformance.diagnosis.knowledge import Sign
from patchwork_ref.conformance.diagnosis.symptoms import field_of
from patchwork_ref.conformance.diagnosis.trials import gains_and_losses
from patchwork_ref.conformance.play.referee import Difference, Referee, group_of
from patchwork_ref.conformance.variant import LEGALITY, NEVER, figure
from patchwork_ref.game.refusals import broken_rule

# A table may have dozens of wrong entries. If no reply is left to contradict them, so many places each will do.
ENOUGH_SITES = 20


class Site(NamedTuple):
    referee: Referee
    difference: Difference


@dataclass(eq=False)
class Cause:
    """`removal` takes it out of the variant. Its `sites` are the differences that there then are."""

    rule: str
    sentence: str
    removal: Change
    subject: str = ""
    is_confirmed: bool = True
    also: tuple[str, ...] = ()
    sites: list[Site] = field(default_factory=list)
    # Whether the steps round it follow the rules, as they do round a wrong entry of a table.
    is_figure: bool = False
    # Whether it says that the engine plays another ruleset.
    is_edition: bool = False
    # For a wrong entry of the patch table: the patch, the figure's name, ours and the engine's.
    entry: tuple[int, str, object, object] | None = None
    # For a likely cause, where it shows.
    sign: Sign | None = None
    # Places where it matters, and the engine's reply is still another.
    misses: int = 0

    @property
    def is_refuted(self) -> bool:
        return self.misses * 3 > len(self.sites)

    @property
    def is_knock_on(self) -> bool:
        return bool(self.removal.dropped and self.removal.dropped.is_knock_on)


def deviation_causes(fit: Fit) -> Iterator[Cause]:
    for own in fit.variant.deviations:
        yield Cause(own.rule, own.sentence, Change(dropped=own), "", not own.is_vague, own.also)


def weigh(cause: Cause, fit: Fit) -> Cause:
    """Finds where the cause matters, and whether the engine bears it out in all those places."""
    without, missed = cause.removal.applied(fit.variant), Counter[str]()
    is_certain = cause.entry and not fit.differing()
    for trace, referee in fit.referees.items():
        if is_certain and len(cause.sites) >= ENOUGH_SITES:
            break
        if cause.removal.touches(trace):
            other = fit.judge(without, trace).hear_all()
            cause.sites += [Site(other, hit) for hit in gains_and_losses(other, referee)[0]]
            missed.update(_kind(referee, miss) for miss in _misses(cause, referee, other))
    # It matters in the fields where it explains something. In others, it only changes what a second fault does.
    cause.misses = sum(missed[kind] for kind in {_kind(*site) for site in cause.sites})
    cause.is_confirmed &= not cause.misses
    return cause


def _kind(referee: Referee, difference: Difference) -> str:
    if not difference.move:
        return difference.field
    return "moves" if field_of(referee, difference) == difference.field else "turn"


def _misses(cause: Cause, referee: Referee, without: Referee) -> Iterator[Difference]:
    if not referee.differences:
        return
    same = {(d.site, str(d.expected)) for d in without.differences}
    table = referee.states[0].ruleset
    never = {key[1] for key, _ in cause.removal.figures if figure(table, key) == NEVER}
    for wrong in (difference for difference in referee.differences if difference.index < len(without.plies)):
        if wrong.field == "allowed" and wrong.move and group_of(wrong.move) in never:
            yield wrong
            continue
        # The engine may refuse other moves of that patch too, but this one only a deviation would allow.
        is_let_through = (
            wrong.move and wrong.field == "denied" and broken_rule(referee.states[wrong.ply], wrong.move)
        )
        if (is_let_through and LEGALITY & cause.removal.steps) or (
            wrong.site,
            str(wrong.expected),
        ) not in same:
            yield wrong
