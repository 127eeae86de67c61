"""Chooses and shortens the game that shows a failure.

Invariants: the engine was seen to fail on that very game, and a failure has a case only if `--case` shows the same
difference.
"""

from collections.abc import Callable, Sequence

from patchwork_ref.conformance.diagnosis.claims import Claim
from patchwork_ref.conformance.diagnosis.experiments import experiment
from patchwork_ref.conformance.diagnosis.failures import Played, describe, game_of, script_of, with_exchange
from patchwork_ref.conformance.diagnosis.shrink import shrink
from patchwork_ref.conformance.diagnosis.symptoms import Site, Symptom, field_of, last_root, roots, symptom
from patchwork_ref.conformance.diagnosis.trials import Trial, trial_of
from patchwork_ref.conformance.model.fields import Fields
from patchwork_ref.conformance.model.parts import STANDARD
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.play.health import Incident
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.client import HANGS
from patchwork_ref.conformance.report import Failure
from patchwork_ref.game.refusals import broken_rule

TRIES = 20
# Each of these may cost a restart.
TRIES_FOR_CRASH = 8
# Of a failure's shortest games, so many are searched for one in which nothing else has gone wrong.
SEARCHED = 30
SHORT_ENOUGH = 2


class Witnesses:
    """`variant` has what is confirmed, and `declared` what the engine says of itself."""

    def __init__(
        self, session: Session, variant: Variant, declared: Variant, reported: Fields, may_ask: bool
    ) -> None:
        self._session, self._variant, self._declared = session, variant, declared
        self._reported, self._may_ask = reported, may_ask

    def for_claim(self, claim: Claim, sites: Sequence[Site]) -> Site:
        without = claim.without(self._variant)

        def matters(trial: Trial) -> bool:
            forecast = trial.forecast(self._variant, self._reported)
            return forecast is not None and forecast != trial.forecast(without, self._reported)

        def shown_by(referee: Referee) -> list[Site]:
            other = self._session.judge(without, referee.trace)
            return [] if referee.differences else [Site(other, difference) for difference in roots(other)]

        return self._chosen(sites, matters, shown_by, claim.without(self._declared))

    def for_sign(self, sign: Symptom, sites: Sequence[Site]) -> Site:
        field = field_of(*sites[0])

        def is_playable(trial: Trial) -> bool:
            return trial.forecast(self._variant, self._reported) is not None

        def shown_by(referee: Referee) -> list[Site]:
            found = (Site(referee, d) for d in roots(referee) if field_of(referee, d) == field)
            return [
                site for site in found if (s := symptom(*site)).field == sign.field and sign.tags <= s.tags
            ]

        return self._chosen(sites, is_playable, shown_by, self._declared)

    def failure(self, rule: str, site: Site, claim: Claim | None = None) -> Failure:
        failure = describe(rule, site.referee, [site.difference])
        if isinstance(failure.game, Played):
            failure.message += " Its other faults are taken into account."
        if self._stands_alone(site, claim.without(self._declared) if claim else self._declared):
            failure.cases = [script_of(site.trace.only(site.trace.line_to(site.difference.index)))]
        return failure

    def experiments(self, site: Site, others: Sequence[Site]) -> list[str]:
        return (
            list(experiment(site, others, self._session)) if self._may_ask and not site.trace.is_dealt else []
        )

    def of_breach(self, incident: Incident) -> Failure:
        trace, index, breach = incident
        is_fatal = index == len(trace.replies)
        if is_fatal and breach.rule not in HANGS and self._may_shrink(trace.is_dealt, index):
            trace, index, breach = self._shorter(incident) or incident
        line, last = self._line_before(Incident(trace, index, breach)), trace.asks[index]
        game = game_of(line, len(line.moves), *[last.move] if last.move else [])
        failure = with_exchange(Failure(breach.rule, breach.message, game, "", ""), breach)
        if not trace.is_dealt and trace.sending == STANDARD:
            failure.cases = [script_of(trace.only(range(index + 1)))]
        return failure

    def _line_before(self, incident: Incident) -> Referee:
        line = incident.trace.only(incident.trace.steps_before(incident.ask) or [0])
        line.replies = line.replies if incident.ask else []
        return self._session.judge(self._variant, line)

    def _shorter(self, incident: Incident) -> Incident | None:
        health, rule = self._session.health, incident.breach.rule

        def trial_for(found: Incident) -> Trial:
            (trace, index, _), moves = found, tuple(self._line_before(found).moves)
            ask = trace.asks[index]
            return Trial(trace.ruleset, trace.circle, moves, ask.move, "probe" if ask.move else "moves")

        def still_fails(trial: Trial) -> tuple[Trial, Incident] | None:
            before = health.incidents[rule]
            self._session.play(trial.script, self._variant)
            found = health.incidents[rule]
            return None if found is before else (trial_for(found), found)

        trial = trial_for(incident)
        if incident.trace.asks[incident.ask].kind == "undo":
            return None
        # Without its questions, the game may be shorter already.
        still_fails(trial)
        shrink(trial, self._variant, self._keeping_legality(trial), still_fails, TRIES_FOR_CRASH)
        return health.incidents[rule]

    def _keeping_legality(self, trial: Trial) -> Callable[[Trial], bool]:
        def rule_broken(other: Trial) -> object:
            match = other.before(self._variant)
            return match and other.move and broken_rule(match.state, other.move)

        wanted = rule_broken(trial)
        return lambda other: trial.kind == "play" or rule_broken(other) == wanted

    def _may_shrink(self, is_dealt: bool, length: int) -> bool:
        return self._may_ask and not (self._session.stopped or is_dealt) and length > SHORT_ENOUGH

    def _stands_alone(self, site: Site, plain: Variant) -> bool:
        """Whether a run that knows nothing of the engine's other faults would see just this in the last reply."""
        trace = site.trace
        if trace.is_dealt or trace.sending != STANDARD or "deal-only" in self._session.declared:
            return False
        found = last_root(self._session.judge(plain, trace.only(trace.line_to(site.difference.index))))
        return found is not None and found[1:] == site.difference[1:]

    def _chosen(
        self,
        sites: Sequence[Site],
        promising: Callable[[Trial], bool],
        shown_by: Callable[[Referee], list[Site]],
        plain: Variant,
    ) -> Site:
        alone = next((site for site in sites[:SEARCHED] if self._stands_alone(site, plain)), None)
        site = alone or sites[0]
        if not self._may_shrink(site.trace.is_dealt, site.difference.ply):
            return site
        trial, is_alike = trial_of(site), self._keeping_legality(trial_of(site))

        def still_fails(other: Trial) -> tuple[Trial, Site] | None:
            found = [] if self._session.stopped else shown_by(self._session.play(other.script, self._variant))
            usable = (new for new in found if not alone or self._stands_alone(new, plain))
            return next(((trial_of(new), new) for new in usable), None)

        to_the_end = site.referee.due[site.difference.ply].is_over
        return (
            shrink(
                trial, self._variant, lambda t: is_alike(t) and promising(t), still_fails, TRIES, to_the_end
            )
            or site
        )
