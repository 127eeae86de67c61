"""Looks for the fewest claims that give an engine's replies.

There is one objective: the price of the claims, and of each difference that is left. Invariants: a variant is
taken only if it costs less; a reply that cannot be judged is never counted as explained; and a field that no change
helps is closed, with all that reads it, so that nothing is fitted to its symptoms.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.changes import Change, candidates, may_differ
from patchwork_ref.conformance.diagnosis.claims import UNEXPLAINED, Claim, without_all
from patchwork_ref.conformance.diagnosis.knowledge import Clue
from patchwork_ref.conformance.diagnosis.symptoms import Site, field_of, roots, turn_start
from patchwork_ref.conformance.model.fields import FIELDS, OF_POSITION, Fields, hidden_by, with_effects
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.referee import Difference, Referee

# The beam: how many changes in a row may be made before one pays, and how many variants are kept meanwhile.
DEPTH, WIDTH = 3, 4
# Changes are ranked on so many differences, and at most so many are priced on every game.
SAMPLE, MAX_PRICED = 8, 24
# Replies that may be spent on judging variants: in one run, and in looking for one that is cheaper.
EFFORT, EFFORT_FOR_A_GAIN = 400_000, 15_000


class Account:
    """A variant, judged on the search's games. If it proved too dear part of the way, it lacks the rest."""

    def __init__(self, variant: Variant, referees: dict[Trace, Referee], cost: int) -> None:
        self.variant, self.referees, self.cost = variant, referees, cost

    @cached_property
    def sites(self) -> dict[str, list[Site]]:
        """For each field, the first difference in each game that nothing else there could have caused."""
        found: dict[str, dict[Referee, Site]] = {}
        for referee in self.referees.values():
            for difference, field in roots(referee).items():
                found.setdefault(field, {}).setdefault(referee, Site(referee, difference))
        return {
            field: sorted(found[field].values(), key=lambda site: site.difference.ply)
            for field in FIELDS
            if field in found
        }


class Misfit(NamedTuple):
    keeps_first: bool
    differences: int
    distance: int


class Search:
    def __init__(
        self, referee: Callable[[Variant, Trace], Referee], claims: Callable[[Variant], list[Claim]]
    ) -> None:
        self._referee, self._claims = referee, claims
        self.reported: Fields = frozenset()
        self.closed: Fields = frozenset()
        # The games that variants are priced on, each as it was judged when it joined them.
        self.games: dict[Trace, Referee] = {}
        self._effort, self._floor = EFFORT, 0

    def improved(self, variant: Variant, referees: dict[Trace, Referee]) -> Variant:
        """`referees` has each of `games`, judged under the variant."""
        account = self._priced(variant, Account(variant, referees, 0))
        while field := _earliest(account, set(FIELDS) - self.closed):
            account = self._settled(account, field)
            if field in account.sites:
                self.closed |= {field, *hidden_by(field, self.reported)}
                account = self._priced(account.variant, account)
        return account.variant

    def mending(self, site: Site, variant: Variant) -> list[Change]:
        """The changes that remove one difference."""
        trials = (
            (change, self._replayed(site, variant, change)) for change in self._candidates(site, variant)
        )
        return [change for change, left in trials if all(d.kind != site.difference.kind for d in left)]

    def _settled(self, start: Account, field: str) -> Account:
        """An earlier claim was made on less evidence, and any may be a coincidence, so it also starts afresh."""
        account = self._descended(start, {field})
        if field in account.sites:
            doubted = self._bearing_on(field, account.variant)
        else:
            # A table may have dozens of wrong entries, and to find them all again is a last resort.
            doubted = [claim for claim in self._bearing_on(field, start.variant) if not claim.entry]
        if doubted:
            cleared = self._priced(without_all(account.variant, doubted, self._claims), account)
            worse = {f for f, sites in cleared.sites.items() if len(sites) > len(account.sites.get(f, ()))}
            fields = {field} | (worse - self.closed)
            account = min(account, self._descended(cleared, fields, is_patient=True), key=_cost)
        for claim in self._bearing_on(field, account.variant):
            fewer = without_all(account.variant, [claim], self._claims)
            account = min(account, self._priced(fewer, account, account.cost), key=_cost)
        return account

    def _bearing_on(self, field: str, variant: Variant) -> list[Claim]:
        """A claim on whole positions may be what explains a closed field, where dropping it would seem free."""
        return [
            claim
            for claim in self._claims(variant)
            if field in with_effects(claim.flow.writes, self.reported)
            or not (claim.flow.writes or self.closed)
        ]

    def _descended(self, account: Account, fields: set[str], is_patient: bool = False) -> Account:
        while field := _earliest(account, fields):
            self._floor = max(0, self._effort - EFFORT_FOR_A_GAIN)
            if not (better := self._better(account, field, is_patient)):
                break
            account, is_patient = better, False
        return account

    def _better(self, start: Account, field: str, is_patient: bool) -> Account | None:
        """It takes the first variant that costs less. If it is patient, it prices more, and goes on."""
        beam, seen, best = [start], {start.variant}, start
        for _ in range(DEPTH):
            tried: list[Account] = []
            least = MAX_PRICED if is_patient and beam == [start] else WIDTH // max(1, len(beam))
            for parent in beam:
                for variant in self._promising(parent, field, seen, least):
                    seen.add(variant)
                    tried.append(self._priced(variant, parent, best.cost))
                    best = min(best, tried[-1], key=_cost)
            if best is not start and not (is_patient and field in best.sites):
                break
            beam = [self._priced(account.variant, account) for account in sorted(tried, key=_cost)[:WIDTH]]
        return None if best is start else best

    def _promising(self, account: Account, field: str, seen: set[Variant], least: int) -> list[Variant]:
        """Of the changes that alter the earliest difference, those that do best on a few others, and their equals.

        A patch's entry can mend no other patch's difference, and is cheap to price, so mending the first is enough.
        """
        elsewhere = (sites for other, sites in account.sites.items() if other not in self.closed)
        if self._effort < self._floor or not (sites := account.sites.get(field) or next(elsewhere, None)):
            return []
        first, variant = sites[0], account.variant
        before = self._replayed(first, variant, None)
        sample = sites[:: len(sites) // SAMPLE + 1]
        ranked: dict[Variant, Misfit] = {}
        entries: set[Variant] = set()
        for change in self._candidates(first, variant):
            after = self._replayed(first, variant, change)
            if after != before and (new := change.applied(variant)) not in seen:
                left = [d for site in sample for d in self._replayed(site, variant, change)]
                keeps_first = any(d.kind == first.difference.kind for d in after)
                ranked[new] = Misfit(keeps_first, len(left), sum(map(_distance, left)))
                if change.is_entry and not keeps_first:
                    entries.add(new)
        best = sorted(ranked, key=ranked.__getitem__)
        return best[:least] + [
            v for v in best[least:MAX_PRICED] if v in entries or ranked[v] == ranked[best[0]]
        ]

    def _candidates(self, site: Site, variant: Variant) -> list[Change]:
        return candidates(Clue(*site, self.games), variant, self.reported)

    def _replayed(self, site: Site, variant: Variant, change: Change | None) -> list[Difference]:
        """The differences in one reply after a change. The game is played from that turn, if that is enough."""
        (old, difference), changed = site, change.applied(variant) if change else variant
        referee = self._referee(changed, site.trace)
        may_linger = change and (change.flow.writes or OF_POSITION) & OF_POSITION - self.reported
        if not may_linger and old.is_straight and (start := turn_start(old, difference.ply)):
            referee.skip(old, start)
        self._effort -= difference.ply - len(referee.moves) + 1
        referee.glance(
            difference.index, [d.move for d in old.differences if d.move and d.index == difference.index]
        )
        judged = referee if len(referee.plies) > difference.index else old
        return [d for d in judged.differences if d.index == difference.index]

    def _priced(self, variant: Variant, parent: Account, limit: int | None = None) -> Account:
        """It stops once the cost is sure to pass the limit. The games that differed show the gain, so come first."""
        touches, known = may_differ(parent.variant, variant), parent.referees
        referees, cost = {}, sum(claim.price for claim in self._claims(variant))
        for trace in sorted(self.games, key=lambda trace: not (trace in known and known[trace].differences)):
            if trace in known and not touches(trace):
                referee = known[trace]
            elif limit is not None and cost > limit and not (trace in known and known[trace].differences):
                break
            else:
                referee = self._referee(variant, trace).hear_all()
                self._effort -= len(referee.plies)
            referees[trace] = referee
            cost += UNEXPLAINED * self._unexplained(referee)
        return Account(variant, referees, cost)

    def _unexplained(self, referee: Referee) -> int:
        first, judged = self.games[referee.trace], len(referee.plies)
        count = len(referee.differences)
        if self.closed:
            count = sum(
                field_of(referee, difference) not in self.closed for difference in referee.differences
            )
        if judged < len(first.plies):
            count += 1 + sum(difference.index >= judged for difference in first.differences)
        return count


def _earliest(account: Account, fields: set[str]) -> str | None:
    """Of these fields, the one that goes wrong soonest in a game."""
    plies = {field: sites[0].difference.ply for field, sites in account.sites.items() if field in fields}
    return min(plies, key=plies.__getitem__, default=None)


def _cost(account: Account) -> int:
    return account.cost


def _distance(difference: Difference) -> int:
    """Of two faults in one number, mending either brings it nearer."""
    sides: Sequence[object] = difference.expected, difference.actual
    match sides:
        case (int(a), int(b)), (int(c), int(d)):
            return abs(a - c) + abs(b - d)
    return abs(difference.gap)
