"""The main job: play the suite against an engine, and say which rules it breaks."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, takewhile
from threading import Lock

from patchwork_ref.conformance.cases import Case, decode_case
from patchwork_ref.conformance.client import Client
from patchwork_ref.conformance.diagnosis import diagnose
from patchwork_ref.conformance.evidence import Evidence
from patchwork_ref.conformance.investigate import FRESH_START, GAME_UNCHANGED, Investigator
from patchwork_ref.conformance.messages import Fault
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.session import Session
from patchwork_ref.conformance.sightings import enough_evidence, rules_tested, seen_to_hold
from patchwork_ref.conformance.suite import Suite
from patchwork_ref.conformance.traces import Trace
from patchwork_ref.conformance.transport import CannotRun, Transport
from patchwork_ref.conformance.wording import describe_fault
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import builtin_rulesets, load_ruleset
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting

DEFAULT_TIMEOUT = 5.0
# Of clean games, and of faulty ones. More adds nothing to a diagnosis, so a long run's memory stays flat.
MAX_KEPT = 800
# An engine that keeps state between games needs a process for each, so it gets every few games only,
# and only for as long as starting it takes this many seconds in all.
ISOLATED_STRIDE = 3
ISOLATED_SECONDS = 15


@dataclass(frozen=True)
class Options:
    """With no `rulesets`, those that the engine declares. With `cases`, only the games of those codes."""

    rulesets: Sequence[Ruleset] = ()
    rules: Sequence[str] = ()
    cases: Sequence[str] = ()
    seed: int = 0
    games: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    jobs: int = 1
    progress: Callable[[int, int], None] = lambda done, total: None
    # Takes the number of the process, ">" or "<", and the line.
    log: Callable[[int, str, str], object] | None = None


def check(launch: Callable[[], Transport], options: Options) -> Report:
    """Raises `CannotRun` if the engine does not start or does not answer `hello`."""
    with ExitStack() as stack:
        # A run keeps a great many small values and makes few cycles, so frequent collections only cost time.
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(1_000_000)
        clients = []
        for number in range(1 if options.cases else options.jobs):
            clients.append(Client(launch, options.timeout, options.log and partial(options.log, number)))
            stack.callback(clients[-1].cancel)
        return _Run(clients, options).report()


class _Run:
    def __init__(self, clients: list[Client], options: Options) -> None:
        self._clients, self._options = clients, options
        self._report = Report()
        self._traces: dict[bool, list[tuple[int, Trace]]] = {False: [], True: []}
        self._total = 0
        self._lock = Lock()

    def report(self) -> Report:
        report, options = self._report, self._options
        greeted = all(client.greet() for client in self._clients)
        report.engine = excerpt(self._clients[0].hello.name)
        rulesets = list(options.rulesets or ([load_ruleset()] if options.cases else self._declared()))
        report.rulesets = [ruleset.name for ruleset in rulesets]
        self._sessions = [Session(client) for client in self._clients]
        failures, evidence = self._examine(rulesets) if greeted else ([], Evidence(()))
        for client in self._clients:
            client.finish()
        if any(client.out_of_step for client in self._clients):
            # Replies were matched to the wrong requests, so nothing that they showed can be trusted.
            failures, evidence = [], Evidence(())
        setup = Case(Record(rulesets[0], circle_starting(rulesets[0], ())))
        failures += [
            describe_fault(fault, setup) for client in self._clients for fault in client.faults.values()
        ]
        report.stopped = next((session.stopped for session in self._sessions if session.stopped), "")
        self._conclude(failures, evidence)
        return report

    def _declared(self) -> list[Ruleset]:
        names = self._clients[0].hello.rulesets
        known = [ruleset for name, ruleset in builtin_rulesets().items() if name in names]
        if not known:
            listed = excerpt(", ".join(names)) or "none"
            raise CannotRun(
                f"the engine declares no built-in ruleset (it has {listed}); choose one with --ruleset"
            )
        return known

    def _examine(self, rulesets: list[Ruleset]) -> tuple[list[Failure], Evidence]:
        options = self._options
        suites = (
            [] if options.cases else [Suite(ruleset, options.seed, options.games) for ruleset in rulesets]
        )
        given = [decode_case(code, rulesets[0]) for code in options.cases]
        self._report.unchecked_games = [name for suite in suites for name in suite.inapplicable]
        self._total = len(given) + sum(map(len, suites))

        def cases() -> Iterator[Case]:
            return chain(given, *suites)

        if options.rules and not given:
            self._play(case for case in cases() if rules_tested(case, options.rules))
            if self._traces[True]:
                # Telling a cause from its symptoms takes the other games too.
                self._play(case for case in cases() if not rules_tested(case, options.rules))
        else:
            self._play(cases())
        if suites and any(trace.findings for _, trace in self._traces[True]):
            self._play(suites[0].reserve())
        failures, evidence = self._explain()
        for rule in () if given else (GAME_UNCHANGED, FRESH_START):
            spoilers = [failure for failure in failures if failure.rule in (GAME_UNCHANGED, FRESH_START)]
            spoiler = next((failure for failure in spoilers if failure.rule == rule), None)
            if spoiler and not self._sessions[0].stopped:
                self._play_around(spoiler, chain(cases(), suites[0].reserve()))
                failures, evidence = self._explain()
                failures = spoilers + failures
        return failures, evidence

    def _play_around(self, spoiler: Failure, cases: Iterator[Case]) -> None:
        """This fault spoils the evidence on everything else, so start again without provoking it."""
        session = self._sessions[0]
        self._traces, self._sessions = {False: [], True: []}, [session]
        if spoiler.rule == GAME_UNCHANGED:
            session.features.discard("rejects" if any(case.probes for case in spoiler.cases) else "moves")
        else:
            session.isolate = True
            sample = islice(cases, 0, None, ISOLATED_STRIDE)
            cases = takewhile(lambda _: session.client.seconds_starting < ISOLATED_SECONDS, sample)
        self._play(cases)

    def _play(self, cases: Iterable[Case]) -> None:
        queue = enumerate(cases, self._report.games)

        def take() -> tuple[int, Case] | None:
            with self._lock:
                return None if any(session.stopped for session in self._sessions) else next(queue, None)

        def work(session: Session) -> None:
            for number, traces in session.play_all(iter(take, None)):
                self._keep(number, traces)

        if len(self._sessions) == 1:
            return work(self._sessions[0])
        # Not a `with` block: on Ctrl-C that would wait for the workers before their engines are stopped.
        pool = ThreadPoolExecutor(len(self._sessions))
        workers = [pool.submit(work, session) for session in self._sessions]
        pool.shutdown(wait=False)
        while wait(workers, timeout=0.2).not_done:
            pass
        for worker in workers:
            worker.result()

    def _keep(self, number: int, traces: list[Trace]) -> None:
        with self._lock:
            for trace in traces:
                kept = self._traces[bool(trace.findings or trace.fault)]
                if len(kept) < MAX_KEPT:
                    kept.append((number, trace))
            self._report.games += 1
            self._options.progress(self._report.games, max(self._total, self._report.games))

    def _explain(self) -> tuple[list[Failure], Evidence]:
        numbered = sorted(chain(*self._traces.values()), key=lambda item: item[0])
        traces = [trace for _, trace in numbered]
        if not self._traces[True]:
            return [], enough_evidence(traces)
        faults: dict[str, tuple[Fault, Case]] = {}
        broken = [(trace.fault, trace.fault_case) for trace in traces if trace.fault and trace.fault_case]
        for fault, case in sorted(broken, key=lambda item: len(item[1].record.moves)):
            faults.setdefault(fault.rule, (fault, case))
        if "protocol.player-numbers" in faults:
            for trace in traces:
                trace.findings = [
                    found for found in trace.findings if not found.marks & {"turn", "tile", "winner"}
                ]
        evidence = Evidence(traces)
        investigator = Investigator(self._sessions[0])
        causes = diagnose(evidence, self._options.rules if self._options.cases else ())
        failures = [investigator.explain(cause, evidence) for cause in causes]
        return failures + [investigator.explain_fault(*fault) for fault in faults.values()], evidence

    def _conclude(self, failures: list[Failure], evidence: Evidence) -> None:
        report, options = self._report, self._options
        distinct: dict[tuple[str, str], Failure] = {}
        for failure in failures:
            distinct.setdefault((failure.rule, failure.subject), failure)
        selected = options.rules or list(rules())
        for failure in distinct.values():
            # A broken protocol hides whatever was selected, so it always counts.
            if failure.rule in selected or failure.rule.startswith("protocol.") or options.cases:
                report.failures.append(failure)
            else:
                report.notes.append(f"Outside the selection, {failure.rule} is broken.")
        broken = {failure.rule for failure in failures}
        unseen = set[str]().union(*(session.untried_rules for session in self._sessions))
        if not self._clients[0].seen_to_exit:
            unseen.add("protocol.exits")
        for rule in selected:
            if rule not in broken:
                holds = rule not in unseen and seen_to_hold(evidence, rule)
                (report.passed if holds else report.unchecked).append(rule)
        if report.unchecked:
            report.notes += _advice(self._clients[0].hello.features, evidence)


def _advice(features: Sequence[str], evidence: Evidence) -> Iterator[str]:
    turns = evidence.rows("turn")
    fields = ("quilt", "circle", "tile", "scores", "winner")
    absent = [
        f"`{name}`" for name in fields if not evidence.clean(name, turns) and not evidence.flagged(name)
    ]
    if turns and absent:
        yield f"To check more, report {', '.join(absent)} in the engine's states."
    if turns and not {"moves", "rejects"} & set(features):
        yield "To check which moves the engine allows, give it the feature `moves` or `rejects`."
