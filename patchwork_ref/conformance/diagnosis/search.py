"""Looks for the fewest hypotheses that give an engine's replies.

There is one objective: the price of the hypotheses, and of each difference that is left. Invariants: a variant is taken
only if it costs less; a reply that cannot be compared is never counted as explained; and a field that no change helps
is given up as unexplained, with all that reads it, so that nothing is fitted to its effects.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.candidates import candidates
from patchwork_ref.conformance.diagnosis.causes import clue_of, earliness, field_of
from patchwork_ref.conformance.diagnosis.games import Games, by_field, changes, may_differ
from patchwork_ref.conformance.diagnosis.glance import Glance
from patchwork_ref.conformance.model.fields import FIELDS, OF_POSITION, Fields, hidden_by, with_effects
from patchwork_ref.conformance.model.trace import Difference, Trace
from patchwork_ref.conformance.model.variant import Hypothesis, Variant
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply, compare

# A hypothesis is worth making for one reply, since a rare corner may give no more. Confirming it is what takes many.
HYPOTHESIS, NARROWED, UNEXPLAINED = 2, 3, 4
# The search works on few games. Add up to so many failing games for each field, and so many passing ones.
HANDFUL = 12
# Two faults can hide each other: how many changes in a row may be made before one pays, and how many variants are kept.
DEPTH, WIDTH = 3, 4
# Candidates are ranked on so many differences, and at most so many are priced on every game.
SAMPLE, MAX_PRICED = 8, 24
# Replies that may be spent on comparing variants: in one run, and in looking for one that is cheaper.
EFFORT, EFFORT_FOR_A_GAIN = 400_000, 15_000


def price_of(hypothesis: Hypothesis) -> int:
    return NARROWED if hypothesis.is_narrowed else HYPOTHESIS


class Fit:
    """A variant, compared on the search's games. If it proved too dear part of the way, it lacks the rest."""

    def __init__(self, variant: Variant, compared: dict[Trace, Comparison], cost: int) -> None:
        self.variant, self.compared, self.cost = variant, compared, cost

    @cached_property
    def causes(self) -> dict[str, list[WrongReply]]:
        """For each field, the first in each game."""
        return {
            field: sorted({wrong.trace: wrong for wrong in reversed(wrongs)}.values(), key=earliness)
            for field, wrongs in by_field(reversed(self.compared.values())).items()
        }

    def earliest(self, fields: set[str]) -> str | None:
        """Of these fields, the one that goes wrong soonest in a game."""
        wrong = [field for field in self.causes if field in fields]
        return min(wrong, key=lambda field: earliness(self.causes[field][0]), default=None)


class Misfit(NamedTuple):
    keeps_first: bool
    differences: int
    distance: int


class Search:
    def __init__(self, games: Games) -> None:
        self._games = games
        self.unexplained: Fields = frozenset()
        self._effort, self._floor = EFFORT, 0

    def run(self) -> None:
        """Until every difference is explained or given up. Games that the variant gets wrong join the sample."""
        games = self._games
        while open_causes := [
            wrongs for field, wrongs in games.causes().items() if field not in self.unexplained
        ]:
            clean = (trace for trace, game in games.compared.items() if not game.differences)
            for traces in (clean, *((wrong.trace for wrong in wrongs) for wrongs in open_causes)):
                new = [trace for trace in dict.fromkeys(traces) if trace not in self._games.sample]
                self._games.sample |= {
                    trace: games.compared[trace] for trace in new[:: len(new) // HANDFUL + 1]
                }
            games.adopt(
                self._improved(Fit(games.variant, {t: games.compared[t] for t in self._games.sample}, 0))
            )

    def mending(self, wrong: WrongReply, variant: Variant) -> list[Variant]:
        """The candidates that remove one difference."""
        glance, kind = Glance(wrong), wrong.difference.kind
        others = self._candidates(wrong, variant)
        return [
            other for other in others if all(d.kind != kind for d in self._glanced(glance, variant, other))
        ]

    def _improved(self, start: Fit) -> Variant:
        fit = self._priced(start.variant, start)
        while field := fit.earliest(set(FIELDS) - self.unexplained):
            fit = self._settled(fit, field)
            if field in fit.causes:
                self.unexplained |= {field, *hidden_by(field, self._games.reported)}
                fit = self._priced(fit.variant, fit)
        return fit.variant

    def _settled(self, start: Fit, field: str) -> Fit:
        """An earlier hypothesis was made on fewer games, and any may be a coincidence, so it also starts afresh."""
        fit = self._descended(start, {field})
        doubtful = self._bearing_on(field, fit.variant)
        if field not in fit.causes:
            # A table may have dozens of wrong entries, and to find them all again is a last resort.
            doubtful = [own for own in doubtful if not own.entry]
        if any(field in fit.causes or own in start.variant.hypotheses for own in doubtful):
            cleared = self._priced(fit.variant.without(*doubtful), fit)
            worse = {
                name for name, wrongs in cleared.causes.items() if len(wrongs) > len(fit.causes.get(name, ()))
            }
            fit = min(
                fit,
                self._descended(cleared, {field} | (worse - self.unexplained), is_patient=True),
                key=_cost,
            )
        for hypothesis in self._bearing_on(field, fit.variant):
            fit = min(fit, self._priced(fit.variant.without(hypothesis), fit, fit.cost), key=_cost)
        return fit

    def _bearing_on(self, field: str, variant: Variant) -> list[Hypothesis]:
        """One about whole positions may explain part of a field that was given up, and seem free to drop."""
        return [
            own
            for own in self._games.learnt(variant)
            if field in with_effects(own.flow.writes, self._games.reported)
            or not (own.flow.writes or self.unexplained)
        ]

    def _descended(self, fit: Fit, fields: set[str], is_patient: bool = False) -> Fit:
        while field := fit.earliest(fields):
            self._floor = max(0, self._effort - EFFORT_FOR_A_GAIN)
            if not (better := self._better(fit, field, is_patient)):
                break
            fit, is_patient = better, False
        return fit

    def _better(self, start: Fit, field: str, is_patient: bool) -> Fit | None:
        """It takes the first variant that costs less. If it is patient, it prices more, and goes on."""
        beam, seen, best = [start], {start.variant}, start
        for _ in range(DEPTH):
            tried: list[Fit] = []
            least = MAX_PRICED if is_patient and beam == [start] else WIDTH // max(1, len(beam))
            for parent in beam:
                for variant in self._promising(parent, field, seen, least):
                    seen.add(variant)
                    tried.append(self._priced(variant, parent, best.cost))
                    best = min(best, tried[-1], key=_cost)
            if best is not start and not (is_patient and field in best.causes):
                break
            beam = [self._priced(fit.variant, fit) for fit in sorted(tried, key=_cost)[:WIDTH]]
        return None if best is start else best

    def _promising(self, fit: Fit, field: str, seen: set[Variant], least: int) -> list[Variant]:
        """Of the candidates that alter the earliest difference, those that do best on a few others, and their equals.

        A patch's entry can mend no other patch's difference, and is cheap to price, so mending the first is enough.
        """
        elsewhere = (wrongs for other, wrongs in fit.causes.items() if other not in self.unexplained)
        if self._effort < self._floor or not (wrongs := fit.causes.get(field) or next(elsewhere, None)):
            return []
        variant, glances = fit.variant, list(map(Glance, wrongs[:: len(wrongs) // SAMPLE + 1]))
        before = glances[0].under(variant, from_setup=False)
        ranked: dict[Variant, Misfit] = {}
        entries: set[Variant] = set()
        for other in self._candidates(wrongs[0], variant):
            if other not in seen and (after := self._glanced(glances[0], variant, other)) != before:
                left = [*after, *(d for glance in glances[1:] for d in self._glanced(glance, variant, other))]
                keeps_first = any(d.kind == wrongs[0].difference.kind for d in after)
                ranked[other] = Misfit(keeps_first, len(left), sum(map(_distance, left)))
                if not keeps_first and all(own.entry for own in changes(variant, other)):
                    entries.add(other)
        self._effort -= sum(glance.replies for glance in glances)
        best = sorted(ranked, key=ranked.__getitem__)
        return best[:least] + [
            v for v in best[least:MAX_PRICED] if v in entries or ranked[v] == ranked[best[0]]
        ]

    def _candidates(self, wrong: WrongReply, variant: Variant) -> list[Variant]:
        clue, games = clue_of(wrong, *self._games.sample), self._games
        fields, has_parts = {field_of(wrong), wrong.field}, "parts" in wrong.trace.features
        return candidates(clue, fields, variant, games.learnt(variant), games.reported, has_parts)

    def _glanced(self, glance: Glance, variant: Variant, other: Variant) -> list[Difference]:
        """A change to a field that is not reported may have begun in any earlier turn."""
        unreported = OF_POSITION - self._games.reported
        may_linger = unreported and any(
            unreported & (own.flow.writes or unreported) for own in changes(variant, other)
        )
        return glance.under(other, from_setup=bool(may_linger))

    def _priced(self, variant: Variant, parent: Fit, limit: int | None = None) -> Fit:
        """It stops once the cost is sure to pass the limit. The games that differed show the gain, so come first."""
        touches, known = may_differ(parent.variant, variant), parent.compared
        compared, cost = {}, sum(map(price_of, self._games.learnt(variant)))
        for trace in sorted(
            self._games.sample, key=lambda trace: not (trace in known and known[trace].differences)
        ):
            if trace in known and not touches(trace):
                game = known[trace]
            elif limit is not None and cost > limit and not (trace in known and known[trace].differences):
                break
            else:
                game = compare(variant, trace)
                self._effort -= len(game.moments)
            compared[trace] = game
            cost += UNEXPLAINED * self._left_in(game)
        return Fit(variant, compared, cost)

    def _left_in(self, game: Comparison) -> int:
        first, reached = self._games.sample[game.trace], len(game.moments)
        count = len(game.differences)
        if self.unexplained:
            count = sum(field_of(wrong) not in self.unexplained for wrong in game.wrong)
        if reached < len(first.moments):
            count += 1 + sum(difference.index >= reached for difference in first.differences)
        return count


def _cost(fit: Fit) -> int:
    return fit.cost


def _distance(difference: Difference) -> int:
    """Of two faults in one number, mending either brings it nearer."""
    pair: Sequence[object] = difference.expected, difference.actual
    match pair:
        case (int(a), int(b)), (int(c), int(d)):
            return abs(a - c) + abs(b - d)
    return abs(difference.gap)
