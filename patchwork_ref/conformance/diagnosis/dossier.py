"""The games of a run, judged under the best variant so far."""

from collections.abc import Iterable, Sequence

from patchwork_ref.conformance.diagnosis.changes import may_differ
from patchwork_ref.conformance.diagnosis.claims import Claim, claims_of
from patchwork_ref.conformance.diagnosis.search import Search
from patchwork_ref.conformance.diagnosis.symptoms import Site, reported_in, roots
from patchwork_ref.conformance.model.fields import FIELDS
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.game.ruleset import Ruleset

# The search works on few games. At a time, it gets so many more for each field that differs, and that do not.
HANDFUL = 12


class Dossier:
    def __init__(self, session: Session, rulesets: Sequence[Ruleset], declared: Variant) -> None:
        self.judge, self.rulesets = session.judge, rulesets
        self.has_own_ids = bool(session.dialect.entries)
        self.declared = self.variant = declared
        self._declared_claims = set(self.claims())
        self.referees: dict[Trace, Referee] = {}
        self.search = Search(session.referee, self.learnt)
        # For each game and each claim, how many games had been added before it.
        self._age: dict[Trace | Claim, int] = {}
        self._added = 0

    def claims(self, variant: Variant | None = None) -> list[Claim]:
        return claims_of(variant or self.variant, self.rulesets, self.has_own_ids)

    def learnt(self, variant: Variant | None = None) -> list[Claim]:
        """Those that the engine has not made of itself."""
        return [claim for claim in self.claims(variant) if claim not in self._declared_claims]

    def add(self, referee: Referee) -> None:
        self.referees[referee.trace], self._age[referee.trace] = referee, self._added
        self._added += 1
        if referee.plies:
            self.search.reported |= reported_in(referee.trace)

    def forget(self, traces: Iterable[Trace]) -> None:
        for trace in traces:
            for held in (self.referees, self.search.games, self._age):
                held.pop(trace, None)

    def is_newer(self, trace: Trace, claim: Claim) -> bool:
        return self._age[trace] >= self._age.get(claim, self._added)

    def adopt(self, variant: Variant) -> None:
        touches = may_differ(self.variant, variant)
        judged = {trace: self.judge(variant, trace) for trace in filter(touches, self.referees)}
        self.variant, self.referees = variant, self.referees | judged
        for claim in self.learnt():
            self._age.setdefault(claim, self._added)

    def sites(self) -> dict[str, list[Site]]:
        """For each field, the differences that no other could have caused. The earliest in their games come first."""
        found: dict[str, list[Site]] = {field: [] for field in FIELDS}
        for referee in self.referees.values():
            for difference, field in roots(referee).items():
                found[field].append(Site(referee, difference))
        return {
            field: sorted(sites, key=lambda site: (site.trace.is_dealt, site.difference.ply))
            for field, sites in found.items()
            if sites
        }

    def learn(self) -> None:
        """Searches until every difference is explained or in a closed field. Games that it gets wrong join its own."""
        games = self.search.games
        while open_sites := [
            sites for field, sites in self.sites().items() if field not in self.search.closed
        ]:
            clean = (trace for trace, referee in self.referees.items() if not referee.differences)
            for traces in (clean, *((site.trace for site in sites) for sites in open_sites)):
                new = [trace for trace in dict.fromkeys(traces) if trace not in games]
                games |= {trace: self.referees[trace] for trace in new[:: len(new) // HANDFUL + 1]}
            self.adopt(self.search.improved(self.variant, {trace: self.referees[trace] for trace in games}))
