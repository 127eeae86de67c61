"""The main job, in order: greet the engine, play the suite, diagnose what differs, give the verdict, and report."""

import gc
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from time import monotonic
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.learner import Learner
from patchwork_ref.conformance.model.script import Script
from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.client import Client
from patchwork_ref.conformance.protocol.greeting import Greeting, greet
from patchwork_ref.conformance.protocol.transport import CannotRun, Transport
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.report.assemble import earliest_incidents
from patchwork_ref.conformance.report.describe import describe
from patchwork_ref.conformance.report.summary import report_of
from patchwork_ref.conformance.suite.cases import decode_case
from patchwork_ref.conformance.suite.stages import Stage, Suite, batches
from patchwork_ref.conformance.verdict.compare import Comparison
from patchwork_ref.conformance.verdict.status import Proposal, incidents_of, judge
from patchwork_ref.formats.rulesets import load_ruleset

# A run keeps a great many small values and makes few cycles, so frequent collections only cost time.
COLLECTION_THRESHOLD = 1_000_000
# How often a batch may be played: games that went astray go again, under what has been learnt since.
ATTEMPTS = 4
INTERRUPTED = "it was interrupted"
OWN_ERROR = "patchwork-ref met an error of its own"
FAILED_FAST = "--fail-fast, after the first games that showed a failure"


class Watchers(NamedTuple):
    # Takes each game, once it is played.
    on_game: Callable[[Comparison], object] = lambda game: None
    # Takes the first reply that is not the reference's, before anything is known of its cause.
    on_difference: Callable[[Failure], object] = lambda failure: None
    # Takes the number of the process, ">" or "<", and the line.
    log: Callable[[int, str, str], object] | None = None


UNWATCHED = Watchers()


def check(launch: Callable[[], Transport], options: Options, watchers: Watchers = UNWATCHED) -> Report:
    """Raises `CannotRun` if the engine does not start or does not answer `hello`.

    A `KeyboardInterrupt` ends the run with what it has found. Its argument, if it has one, says why.
    """
    began = monotonic()
    with ExitStack() as stack:
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(COLLECTION_THRESHOLD)
        clients = []
        for number in range(1 if options.cases else options.jobs):
            log = watchers.log and partial(watchers.log, number)
            clients.append(Client(launch, options.timeout, log, options.time_limit))
            stack.callback(clients[-1].stop)
        try:
            greeting = greet(clients, options.rulesets or ([load_ruleset()] if options.cases else []))
            report = _Runner(clients, greeting, options, watchers).run()
        except KeyboardInterrupt as interrupt:
            # It came before the engine's `hello`, or for the second time.
            report = Report(stopped=str(interrupt) or INTERRUPTED)
    report.strict, report.seed, report.seconds = options.strict, options.seed, monotonic() - began
    return report


class _Runner:
    def __init__(
        self, clients: Sequence[Client], greeting: Greeting, options: Options, watchers: Watchers
    ) -> None:
        self._greeting, self._options, self._watchers = greeting, options, watchers
        self._session = session = Session(clients, greeting.dialect, self._on_game)
        self._diagnosis = diagnosis = Learner(session, greeting.rulesets, greeting.variant)
        self._suite = Suite(
            session.features,
            lambda: diagnosis.variant,
            session.reports,
            options.seed,
            options.games,
            options.may_pass_with_faults,
        )
        self._samples, self._has_differed = Counter[str](), False
        self._left_out = frozenset[str]()

    def run(self) -> Report:
        session, diagnosis, greeting, options = self._session, self._diagnosis, self._greeting, self._options
        try:
            failures = self._play_and_explain()
            session.finish()
        except KeyboardInterrupt as interrupt:
            session.stop(str(interrupt) or INTERRUPTED)
            failures = diagnosis.explain((), may_ask=False)
        except (ArithmeticError, LookupError, RecursionError, StopIteration) as error:
            # No reply that is already in hand needs the suite or the diagnosis to be judged.
            session.stop(f"{OWN_ERROR}, {error!r:.100}")
            failures = []
        run = session.as_run(greeting, not (options.cases or session.stopped), self._left_out)
        named = {failure.rule for failure in failures if not failure.hypothesis}
        verdict = judge(run, Proposal(diagnosis.variant, named), options.rules, options.known or ())
        return report_of(session, greeting, verdict, failures, self._samples, options)

    def _play_and_explain(self) -> list[Failure]:
        session, greeting = self._session, self._greeting
        if not greeting.is_sound:
            session.stopped = "the reply to hello was malformed"
            return []
        if self._options.cases:
            return self._play_cases()
        session.try_batches(greeting.rulesets[0], greeting.variant)
        for stage in self._suite.stages(greeting.rulesets):
            self._play_stage(stage)
            if session.stopped:
                break
        for scripts in () if session.stopped else self._diagnosis.challenges():
            self._play(scripts)
        return self._diagnosis.explain(earliest_incidents(incidents_of(session.games)), True, self._left_out)

    def _play_cases(self) -> list[Failure]:
        session, diagnosis, rules = self._session, self._diagnosis, self._options.rules
        scripts = [decode_case(code, self._greeting.rulesets[0]) for code in self._options.cases]
        if "deal-only" in session.declared:
            raise CannotRun("--case gives the engine a circle, and one with the feature deal-only takes none")
        if lacking := {need for script in scripts for need in session.lacking_for(script)}:
            raise CannotRun(
                f"that case needs the feature {' and '.join(sorted(lacking))}, which the engine lacks"
            )
        games = [session.play(script, diagnosis.variant) for script in scripts]
        if len(rules) == 1:
            seen = {own.rule for own in self._greeting.variant.hypotheses}
            seen.update(incident.breach.rule for incident in incidents_of(games))
            return [] if rules[0] in seen else diagnosis.as_given(rules[0], games[-1])
        diagnosis.fit(games)
        return diagnosis.explain((), may_ask=False)

    def _play_stage(self, stage: Stage) -> None:
        session, remaining = self._session, batches(stage.scripts)
        while not session.stopped:
            if stage.relies_on & self._diagnosis.unexplained and not self._options.may_pass_with_faults:
                self._left_out |= stage.vouches_for
                return
            if not (scripts := next(remaining, None)):
                return
            games = self._play(scripts)
            self._samples[stage.sample] += len(games)
            if stage.is_extra:
                # So that memory stays flat, however many games are asked for.
                right = list(filter(self._is_right, games))
                session.forget(right)
                self._diagnosis.forget(right)
            if self._options.fail_fast and self._has_new_failure():
                session.stopped = session.stopped or FAILED_FAST

    def _play(self, scripts: Sequence[Script]) -> list[Comparison]:
        session, diagnosis, played = self._session, self._diagnosis, list[Comparison]()
        for attempt in range(ATTEMPTS):
            before = diagnosis.variant, len(session.avoided), len(session.features)
            batch = list(session.play_all(scripts, diagnosis.variant))
            if is_usable := diagnosis.learn([game for _, game in batch]):
                played += (game for _, game in batch)
                has_learnt = before != (diagnosis.variant, len(session.avoided), len(session.features))
                astray = {script for script, game in batch if _went_astray(script, game)}
                again = (
                    script for script, game in batch if has_learnt or (game.trace.was_cut and not attempt)
                )
                scripts = [self._suite.suited(script) or script for script in again if script in astray]
            if not scripts or session.stopped:
                return played
        if not is_usable:
            session.stopped = "its replies depend on more than the game"
        return played

    def _is_right(self, game: Comparison) -> bool:
        return not (game.differences or game.trace.breaches or game.under(self._greeting.variant).differences)

    def _has_new_failure(self) -> bool:
        """Where fingerprints are listed, only the whole run can tell whether a wrong reply is a known one."""
        known, selected = self._options.known or (), self._options.rules
        is_new = (
            (not selected or own.rule in selected)
            and not any(entry.names(own.rule, own.subject) for entry in known)
            for own in self._diagnosis.variant.hypotheses
        )
        if any(entry.replies for entry in known):
            return any(is_new)
        is_unexplained = self._diagnosis.has_unexplained and not selected
        return any(is_new) or is_unexplained or any(incidents_of(self._session.games))

    def _on_game(self, game: Comparison) -> None:
        self._watchers.on_game(game)
        if game.differences and not self._has_differed:
            self._has_differed = True
            self._watchers.on_difference(describe("", game.wrong[0]))


def _went_astray(script: Script, game: Comparison) -> bool:
    moves = tuple(moment.move for moment in game.last.played) if game.last else ()
    return not script.after_deal and (game.trace.was_cut or moves != script.moves)
