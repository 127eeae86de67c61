"""Chooses and shortens the game that shows a failure.

Invariants: the engine was seen to fail on that very game, and a failure has a case only if `--case` shows the same
difference.
"""

from collections.abc import Callable, Sequence

from patchwork_ref.conformance.diagnosis.causes import causes, last_cause, last_of
from patchwork_ref.conformance.diagnosis.games import Games
from patchwork_ref.conformance.diagnosis.shrink import shrink
from patchwork_ref.conformance.diagnosis.trials import Trial, trial_of
from patchwork_ref.conformance.model.parts import STANDARD
from patchwork_ref.conformance.model.trace import Trace
from patchwork_ref.conformance.model.variant import Hypothesis, Variant
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.client import HANGS
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.report.describe import describe, describe_breach, line_of
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply, compare
from patchwork_ref.conformance.verdict.known import Incident
from patchwork_ref.game.refusals import broken_rule

TRIES = 40
# Each of these may cost a restart.
TRIES_FOR_CRASH = 8
# Of a failure's shortest games, so many are searched for one in which nothing else has gone wrong.
SEARCHED = 30


class Examples:
    """Every game that it plays is added to `games`, so that nothing is said which one of them contradicts."""

    def __init__(self, session: Session, games: Games, may_ask: bool) -> None:
        self._session, self._games, self._may_ask = session, games, may_ask

    def play(self, trial: Trial) -> Comparison | None:
        session = self._session
        if (
            not self._may_ask
            or session.stopped
            or trial.start.is_dealt
            or not trial.script.needs <= session.features
        ):
            return None
        return self._games.add(session.play(trial.script, self._games.variant))

    def for_hypothesis(self, hypothesis: Hypothesis, explained: Sequence[WrongReply]) -> WrongReply:
        variant, reported = self._games.variant, self._games.reported
        without = variant.without(hypothesis)

        def matters(trial: Trial) -> bool:
            forecast = trial.forecast(variant, reported)
            return forecast is not None and forecast != trial.forecast(without, reported)

        def shown_by(game: Comparison) -> list[WrongReply]:
            return [] if game.differences else [wrong for wrong, _ in causes(game.under(without))]

        return self._chosen(explained, matters, shown_by, self._games.declared.without(hypothesis))

    def like(self, wrongs: Sequence[WrongReply], is_alike: Callable[[WrongReply], bool]) -> WrongReply:
        def shown_by(game: Comparison) -> list[WrongReply]:
            return [wrong for wrong, _ in causes(game) if is_alike(wrong)]

        return self._chosen(
            wrongs, lambda t: bool(t.after(self._games.variant)), shown_by, self._games.declared
        )

    def failure(self, rule: str, wrong: WrongReply, hypothesis: Hypothesis | None = None) -> Failure:
        failure, declared = describe(rule, wrong), self._games.declared
        if self._stands_alone(wrong, declared.without(hypothesis) if hypothesis else declared):
            failure.cases = [line_of(wrong).script]
        return failure

    def of_breach(self, incident: Incident) -> Failure:
        breach, trace, index = incident
        if trace and index == len(trace.replies) and index > 1 and breach.rule not in HANGS:
            incident = self._shorter(incident, trace)
        return describe_breach(incident, self._games.variant, self._games.rulesets[0])

    def _shorter(self, incident: Incident, trace: Trace) -> Incident:
        def trial_for(trace: Trace) -> Trial:
            last, request = compare(self._games.variant, trace).last, trace.requests[-1]
            moves = tuple(moment.move for moment in (last.played if last else ()) if moment.move)
            return Trial(trace.start, moves, request.move, "try" if request.move else "moves")

        def still_fails(trial: Trial) -> tuple[Trial, Incident] | None:
            game = self.play(trial)
            if not (
                game and game.trace.broke_down and game.trace.breaches[-1][1].rule == incident.breach.rule
            ):
                return None
            return trial_for(game.trace), Incident(
                game.trace.breaches[-1][1], game.trace, len(game.trace.replies)
            )

        # Without its questions, the game may be shorter already.
        if trace.requests[-1].kind == "undo" or not (found := still_fails(trial_for(trace))):
            return incident
        trial, shortest = found
        keeps_legality, can_load = self._keeping_legality(trial), "load" in self._session.features
        return (
            shrink(trial, self._games.variant, keeps_legality, still_fails, TRIES_FOR_CRASH, False, can_load)
            or shortest
        )

    def _keeping_legality(self, trial: Trial) -> Callable[[Trial], bool]:
        def rule_broken(other: Trial) -> object:
            match = other.before(self._games.variant)
            return match and other.move and broken_rule(match.state, other.move)

        wanted = rule_broken(trial)
        return lambda other: trial.kind == "play" or rule_broken(other) == wanted

    def _stands_alone(self, wrong: WrongReply, plain: Variant) -> bool:
        """Whether a run that knows nothing of the engine's other faults would see just this in the last reply."""
        if wrong.trace.start.is_dealt or wrong.trace.sending != STANDARD:
            return False
        found = last_cause(compare(plain, line_of(wrong)))
        return found is not None and found.difference[1:] == wrong.difference[1:]

    def _chosen(
        self,
        wrongs: Sequence[WrongReply],
        promising: Callable[[Trial], bool],
        shown_by: Callable[[Comparison], list[WrongReply]],
        plain: Variant,
    ) -> WrongReply:
        alone = next((wrong for wrong in wrongs[:SEARCHED] if self._stands_alone(wrong, plain)), None)
        first = alone or wrongs[0]
        if not self._may_ask or first.trace.start.is_dealt:
            return first

        def still_fails(other: Trial) -> tuple[Trial, WrongReply] | None:
            game = self.play(other)
            usable = (
                new for new in (shown_by(game) if game else ()) if not alone or self._stands_alone(new, plain)
            )
            return next(((trial_of(new), new) for new in usable), None)

        trial = trial_of(first)
        is_alike, to_the_end = self._keeping_legality(trial), last_of(first).after.is_over
        can_load, variant = "load" in self._session.features, self._games.variant
        found = shrink(
            trial, variant, lambda t: is_alike(t) and promising(t), still_fails, TRIES, to_the_end, can_load
        )
        return found or first
