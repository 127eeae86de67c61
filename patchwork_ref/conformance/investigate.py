"""Turns a cause into a failure: confirms it on a new process, shrinks its game, and looks for a deeper one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from random import Random

from patchwork_ref.conformance.cases import Case
from patchwork_ref.conformance.diagnosis import Cause, matches
from patchwork_ref.conformance.evidence import Evidence
from patchwork_ref.conformance.generate import generated_game
from patchwork_ref.conformance.messages import Fault
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.session import HANGS, Session
from patchwork_ref.conformance.shrink import shrink
from patchwork_ref.conformance.suspects import suspects
from patchwork_ref.conformance.traces import Finding, Trace
from patchwork_ref.conformance.wording import case_of, describe, describe_cause, describe_fault
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.formats.rulesets import builtin_rulesets, is_builtin
from patchwork_ref.game.ruleset import Ruleset

FRESH_START = "setup.fresh-start"
GAME_UNCHANGED = "protocol.game-unchanged"
TRIALS = 40
# Each of these costs a restart.
TRIALS_FOR_CRASH = 10
GAMES_FOR_ENDINGS = 60


class Investigator:
    def __init__(self, session: Session) -> None:
        self._session = session

    def explain(self, cause: Cause, evidence: Evidence) -> Failure:
        first = min(cause.findings, key=lambda finding: (finding.late, len(finding.game.moves)))
        if self._session.stopped:
            return describe_cause(cause, first)
        self._session.renew()
        alone = self._session.trial(case_of(first))
        found = _same(first, alone)
        if found is None and not alone.broke:
            return self._needs_more(
                first, evidence.trace_of[first].case, evidence.trace_of[cause.findings[0]].previous
            )
        failure = describe_cause(cause, self._shrunk(cause, found) if found else first)
        if failure.rule.startswith("leather.") and (other := self._other_ruleset(first.record)):
            played = first.record.ruleset.name
            failure.rule, failure.subject = "leather.spaces", ""
            failure.hint = (
                f"The engine plays the {other.name} ruleset, not {played}. Check it with --ruleset {other.name}, "
                f'or have it answer hello with "rulesets": ["{other.name}"].'
            )
        return failure

    def explain_fault(self, fault: Fault, case: Case) -> Failure:
        latest = fault

        def still_fails(candidate: Case) -> Case | None:
            nonlocal latest
            if self._session.stopped:
                return None
            trace = self._session.trial(candidate)
            if not trace.fault or trace.fault.rule != fault.rule:
                return None
            latest = trace.fault
            return trace.fault_case

        if fault.rule not in HANGS:
            case = shrink(case, lambda _: True, still_fails, TRIALS_FOR_CRASH)
        return describe_fault(latest, case)

    def _shrunk(self, cause: Cause, finding: Finding) -> Finding:
        def explained(trace: Trace) -> list[Finding]:
            evidence = Evidence([trace])
            twins = (
                s for s in suspects(evidence, cause.suspect.family) if s.identity == cause.suspect.identity
            )
            return (
                next(filter(None, (matches(evidence, twin) for twin in twins)), []) if trace.findings else []
            )

        def promising(case: Case) -> bool:
            """Whether the suspect would apply, were the engine to go wrong at the end in the same way."""
            index, move = len(case.record.moves), finding.move
            if finding.kind == "refused" and index:
                index, move = index - 1, case.record.moves[-1]
            guess = replace(finding, record=case.record, index=index, move=move)
            return bool(explained(Trace.of_finding(case, guess)))

        def still_fails(case: Case) -> Case | None:
            nonlocal finding
            if self._session.stopped:
                return None
            if self._session.isolate:
                self._session.renew()
            for found in explained(self._session.trial(case)):
                if found.late <= finding.late and found.kind == finding.kind:
                    finding = found
                    return case_of(found)
            return None

        shrink(
            case_of(finding), promising, still_fails, TRIALS_FOR_CRASH if self._session.isolate else TRIALS
        )
        return finding

    def _needs_more(self, finding: Finding, whole: Case, earlier: tuple[Case, ...]) -> Failure:
        """The game alone is played rightly, so the cause lies in what else the engine was asked."""
        own = case_of(finding)

        def asking(questions: list[tuple[int, int]]) -> Case:
            """A question is a place in the game and the number of a probe there, or -1 for the list."""
            listed = own.listed | {index for index, number in questions if number < 0}
            probes = {
                index: [whole.probes[index][n] for at, n in questions if at == index and n >= 0]
                for index in whole.probes
            }
            for index, last in own.probes.items():
                probes[index] = [
                    *(probe for probe in probes.get(index, ()) if probe.move != finding.move),
                    *last,
                ]
            return Case(own.record, listed, {index: tried for index, tried in probes.items() if tried})

        questions = [(index, -1) for index in whole.listed if "moves" in self._session.features]
        if "rejects" in self._session.features:
            questions += [(index, n) for index, tried in whole.probes.items() for n in range(len(tried))]
        questions = sorted(question for question in questions if question[0] <= finding.index)
        self._session.renew()
        if not questions or not _same(finding, self._session.trial(asking(questions))):
            return self._left_over(finding, earlier)
        for question in reversed(questions):
            case = asking([question])
            if found := next(iter(self._session.trial(case).findings), None):
                return _game_changed(found, case, question[0], whole, question[1])
        return _game_changed(finding, asking(questions), questions[-1][0], whole, questions[-1][1])

    def _left_over(self, finding: Finding, earlier: tuple[Case, ...]) -> Failure:
        """`earlier` holds the games just before the symptom first showed."""
        failure = describe(finding, FRESH_START)
        failure.hint = (
            "A new process plays this game rightly, so something is left over from an earlier game."
        )
        record = finding.record
        waiting = Record(record.ruleset, record.circle)
        culprits = [case for case in earlier if case.record.ruleset == record.ruleset]
        for previous in chain(culprits, [Case(advance_until(waiting))], _endings(record.ruleset)):
            self._session.renew()
            self._session.trial(previous)
            if _same(finding, self._session.trial(failure.cases[-1])):
                failure.cases.insert(0, previous)
                return failure
        failure.hint += " Or else the engine does not always answer alike."
        return failure

    def _other_ruleset(self, record: Record) -> Ruleset | None:
        """The built-in ruleset by which the engine plays a whole game, when asked for this one."""
        for other in builtin_rulesets().values() if is_builtin(record.ruleset) else ():
            if other != record.ruleset and not self._session.stopped:
                game = advance_until(Record(other, record.circle), other.leather[-1])
                if self._session.isolate:
                    self._session.renew()
                trace = self._session.trial(Case(game, announced=record.ruleset))
                about_leather = any({"leather", "leather-list"} & finding.marks for finding in trace.findings)
                if len(trace.states) > len(game.moves) and not about_leather:
                    return other
        return None


def _endings(ruleset: Ruleset) -> Iterator[Case]:
    """A game for each last mover and tile holder. What is set only once may stem from any earlier game."""
    games = (Case(generated_game(ruleset, Random(seed))) for seed in range(GAMES_FOR_ENDINGS))
    yield from {(case.states[-1].last_mover, case.states[-1].tile): case for case in games}.values()


def _same(finding: Finding, trace: Trace) -> Finding | None:
    alike = (found for found in trace.findings if (found.index, found.kind) == (finding.index, finding.kind))
    return next((found for found in alike if found.marks & finding.marks), None)


def _game_changed(finding: Finding, case: Case, index: int, whole: Case, probe: int) -> Failure:
    failure = describe(finding, GAME_UNCHANGED)
    failure.cases = [case]
    if probe < 0:
        failure.hint = (
            f"This happens only if `moves` is asked after move {index}, so that request changes the game."
        )
        return failure
    move = whole.probes[index][probe].move
    failure.game = first_moves(case.record, index, move)
    failure.message = (
        f"The engine rightly refused `{move}` as move {index + 1}, and the game went on. {failure.message}"
    )
    failure.hint = "Without the refused move all is well, so refusing it changed the game."
    return failure
