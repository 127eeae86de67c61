"""What speaks for a claim and against it, the games that are made to refute it, and when it is confirmed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from random import Random

from patchwork_ref.conformance.diagnosis.changes import Change, may_differ, narrowed
from patchwork_ref.conformance.diagnosis.claims import Claim
from patchwork_ref.conformance.diagnosis.dossier import Dossier
from patchwork_ref.conformance.diagnosis.symptoms import Site, field_of, roots
from patchwork_ref.conformance.diagnosis.trials import (
    Trial,
    likenesses,
    trial_of,
    variations,
    with_seats_swapped,
)
from patchwork_ref.conformance.model.fields import Fields, with_causes, with_effects
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.suite.scripts import Script

# New games in which the true rules give other replies: how many a claim must predict, and how many it is given.
PREDICTIONS = 3
CHALLENGES = 12
# The games of a claim that its challenges are made from.
WITNESSES = 3


@dataclass
class Support:
    claim: Claim
    # The differences that there would be without it, the earliest in their games first.
    sites: list[Site] = field(default_factory=list)
    # Places where it matters, and the engine's reply is still another.
    misses: int = 0
    # Games that were played after it was learnt, and in which it was needed.
    predicted: int = 0
    # What would give every reply just as well, by another rule or figure.
    rivals: list[Claim] = field(default_factory=list)

    @property
    def fields(self) -> set[str]:
        return {field_of(*site) for site in self.sites}

    def concerns(self, reported: Fields) -> Fields:
        """The fields that it reads or changes."""
        reads, writes = self.claim.flow
        changed = with_effects(writes, reported) | {field_of(*site) for site in self.sites[:1]}
        # A quilt that is not reported may be wrong, and show that only in other fields.
        indirect = {"moves", "scores"} if "quilt" in reads - reported else set()
        return with_causes(reads, reported) | indirect | (changed if writes else self.fields)

    def is_earned(self, unexplained: set[str], reported: Fields) -> bool:
        is_tested = self.predicted >= PREDICTIONS and not (self.misses or self.rivals)
        return is_tested and unexplained.isdisjoint(self.concerns(reported))


def support_of(claim: Claim, dossier: Dossier, traces: Iterable[Trace], enough: int | None = None) -> Support:
    """It stops once the claim has been needed in `enough` games."""
    support, without = Support(claim), claim.without(dossier.variant)
    # Where it only takes back another claim's change to a step, the engine follows the rules.
    plain = without.without(*without.replacing(*claim.steps))
    games = 0
    for trace in filter(may_differ(dossier.variant, without), traces):
        ours, other = dossier.referees[trace], dossier.judge(without, trace)
        if sites := list(_only_in(other, ours)):
            support.sites += sites
            if dossier.is_newer(trace, claim):
                wrong = (other if plain == without else dossier.judge(plain, trace)).differences
                support.predicted += not {d.site for d in wrong}.isdisjoint(s.difference.site for s in sites)
            games += 1
        support.misses += _misses(ours, other)
        if games == enough:
            break
    support.sites.sort(key=lambda site: (site.trace.is_dealt, site.difference.ply))
    return support


def _only_in(referee: Referee, other: Referee) -> Iterator[Site]:
    shared = {difference.site for difference in other.differences}
    own = dict.fromkeys(d for d in referee.differences if d.site not in shared and d.index < len(other.plies))
    # Causes come before their effects.
    first = [difference for difference in roots(referee) if difference in own]
    return (Site(referee, difference) for difference in dict.fromkeys([*first, *own]))


def _misses(ours: Referee, without: Referee) -> int:
    return len(set(ours.differences).difference(without.differences))


def rivals_of(support: Support, dossier: Dossier) -> list[Change]:
    """The other changes that could stand in for the claim, in every game that the search knows."""
    variant, without = dossier.variant, support.claim.without(dossier.variant)
    own = support.claim.removal[0].dropped
    changes = [*dossier.search.mending(support.sites[0], without), *map(Change, narrowed(own) if own else ())]
    games = list(dict.fromkeys([*(site.trace for site in support.sites), *dossier.search.games]))
    others = {change: change.applied(without) for change in changes}
    return [c for c in others if others[c] != variant and does_as_well(others[c], support, dossier, games)]


def does_as_well(other: Variant, support: Support, dossier: Dossier, traces: Iterable[Trace]) -> bool:
    """It must get as far as the claim's first difference in each game. A move taken on trust may stop it later."""
    first = {site.trace: site.difference.index for site in reversed(support.sites)}
    referees = (dossier.judge(other, trace) for trace in filter(may_differ(dossier.variant, other), traces))
    return all(
        len(r.plies) > first.get(r.trace, -1)
        and len(r.differences) <= len(dossier.referees[r.trace].differences)
        for r in referees
    )


def challenges(support: Support, rivals: Sequence[Change], dossier: Dossier) -> list[Script]:
    """Its games with one trait changed in each.

    One tells it from each rival, in most it matters, and in some it says that the engine follows the rules.
    """
    variant, reported, rng = dossier.variant, dossier.search.reported, Random(support.claim.sentence)
    without, chosen = support.claim.without(variant), list[Trial]()
    games = list({site.trace: site for site in reversed(support.sites) if not site.trace.is_dealt}.values())[
        ::-1
    ]
    witnesses = list(map(trial_of, games[:: len(games) // WITNESSES + 1]))
    by_trait: dict[object, list[Trial]] = {}
    for trial in witnesses:
        by_trait.setdefault("seats", []).append(with_seats_swapped(trial, variant))
        for trait, _, other in variations(trial, variant, rng):
            by_trait.setdefault(trait, []).append(other)
        by_trait.setdefault("quilts", []).extend(likenesses(trial, rng))
    # Each trait gets a turn before any gets a second.
    ranked = sorted(
        ((rank, trial) for group in by_trait.values() for rank, trial in enumerate(group)),
        key=lambda item: item[0],
    )
    forecasts = {trial: trial.forecast(variant, reported) for _, trial in ranked if trial not in witnesses}
    trials = [trial for trial, forecast in forecasts.items() if forecast is not None]
    for rival in (change.applied(without) for change in rivals):
        chosen += islice((t for t in (*chosen, *trials) if t.forecast(rival, reported) != forecasts[t]), 1)
    matters = {trial: trial.forecast(without, reported) != forecasts[trial] for trial in trials}
    chosen += islice((trial for trial in trials if matters[trial]), CHALLENGES)
    chosen += islice((trial for trial in trials if not matters[trial]), CHALLENGES // 2)
    return [trial.script for trial in dict.fromkeys(chosen)]
