"""The main job: play games against an engine, learn how it deviates, and say which rules it breaks."""

import gc
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from time import monotonic

from patchwork_ref.conformance import stages
from patchwork_ref.conformance.diagnosis.changes import Change
from patchwork_ref.conformance.diagnosis.history import REPEATABLE, History
from patchwork_ref.conformance.findings import Findings
from patchwork_ref.conformance.inquiry import Inquiry, StartAgain
from patchwork_ref.conformance.known import Known, apply_known
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.client import Client
from patchwork_ref.conformance.protocol.greeting import greet
from patchwork_ref.conformance.protocol.transport import Transport
from patchwork_ref.conformance.report import Report
from patchwork_ref.conformance.suite.cases import decode_case
from patchwork_ref.conformance.suite.shipped import inapplicable
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.ruleset import Ruleset

DEFAULT_TIMEOUT = 5.0
# A run keeps a great many small values and makes few cycles, so frequent collections only cost time.
COLLECTION_THRESHOLD = 1_000_000
INTERRUPTED = "it was interrupted"
FAILED_FAST = "--fail-fast, after the first games that showed a failure"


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
    known: Sequence[Known] = ()
    strict: bool = False
    fail_fast: bool = False
    progress: Callable[[int, int], None] = lambda done, total: None
    # Takes a line on each deviation, as soon as it gives all the replies so far.
    on_learnt: Callable[[str], object] = lambda line: None
    # Takes the number of the process, ">" or "<", and the line.
    log: Callable[[int, str, str], object] | None = None
    is_withheld: Callable[[Change], bool] = lambda change: False


def check(launch: Callable[[], Transport], options: Options) -> Report:
    """Raises `CannotRun` if the engine does not start or does not answer `hello`."""
    began = monotonic()
    with ExitStack() as stack:
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(COLLECTION_THRESHOLD)
        clients = []
        for number in range(1 if options.cases else options.jobs):
            clients.append(Client(launch, options.timeout, options.log and partial(options.log, number)))
            stack.callback(clients[-1].stop)
        report = _run(clients, options)
    apply_known(report, options.known, options.rules)
    report.strict, report.seconds = options.strict, monotonic() - began
    return report


def _run(clients: list[Client], options: Options) -> Report:
    greeting = greet(clients, options.rulesets or [load_ruleset()] * bool(options.cases))
    session, rulesets = Session(clients, greeting.dialect), greeting.rulesets
    cases = [decode_case(code, rulesets[0]) for code in options.cases]
    findings = Findings(session, greeting, options.rules, is_by_case=bool(cases))
    history, total = History(session), len(cases) or stages.expected_games(session, rulesets, options.games)

    def on_game(trace: Trace) -> None:
        findings.note(trace)
        options.progress(findings.games, max(total, findings.games))

    preferred = options.rules if cases else ()
    new_inquiry = partial(
        Inquiry, session, history, rulesets, greeting.variant, preferred, options.is_withheld, on_game
    )
    inquiry = new_inquiry()
    try:
        if greeting.is_sound and not cases and (broken := session.try_batches(rulesets[0])):
            on_game(broken)
        while greeting.is_sound:
            try:
                for _ in (
                    stages.given(inquiry, findings, cases)
                    if cases
                    else stages.whole(inquiry, findings, rulesets, options.seed, options.games)
                ):
                    for line in findings.newly_learnt(inquiry):
                        options.on_learnt(line)
                    if options.fail_fast and findings.has_news(inquiry, options.known):
                        session.stopped = session.stopped or FAILED_FAST
                    if session.stopped:
                        break
                break
            except StartAgain as spoilt:
                findings.direct += filter(None, [spoilt.failure])
                inquiry = new_inquiry()
                if (
                    cases
                    or session.stopped
                    or (options.fail_fast and findings.has_news(inquiry, options.known))
                ):
                    session.stopped = session.stopped or FAILED_FAST * (not cases)
                    break
    except KeyboardInterrupt:
        session.stopped = INTERRUPTED
        for client in clients:
            client.stop()
        inquiry.fit.improve()
    if history.was_no_chance and not session.stopped:
        findings.retract(REPEATABLE)
    report = findings.report(inquiry)
    report.engine, report.rulesets = excerpt(clients[0].hello.name), [ruleset.name for ruleset in rulesets]
    report.unchecked_games = [] if cases else [name for ruleset in rulesets for name in inapplicable(ruleset)]
    return report
