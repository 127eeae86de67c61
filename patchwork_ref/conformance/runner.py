"""The main job: play games against an engine, learn how it deviates, and say which rules it breaks."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from time import monotonic

from patchwork_ref.conformance import stages
from patchwork_ref.conformance.diagnosis.dossier import Dossier
from patchwork_ref.conformance.diagnosis.failures import describe
from patchwork_ref.conformance.diagnosis.naming import Namer
from patchwork_ref.conformance.diagnosis.symptoms import roots
from patchwork_ref.conformance.findings import findings_of
from patchwork_ref.conformance.inquiry import Inquiry
from patchwork_ref.conformance.known import Known, apply_known
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.client import Client
from patchwork_ref.conformance.protocol.greeting import greet
from patchwork_ref.conformance.protocol.transport import CannotRun, Transport
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.sight import Sight
from patchwork_ref.conformance.suite.cases import decode_case
from patchwork_ref.conformance.summing_up import counts, report_of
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
    # Takes the number of games so far, after each.
    progress: Callable[[int], None] = lambda games: None
    # Takes the first reply that is not the reference's, before anything is known of its cause.
    on_difference: Callable[[Failure], object] = lambda failure: None
    # Takes the number of the process, ">" or "<", and the line.
    log: Callable[[int, str, str], object] | None = None


def check(launch: Callable[[], Transport], options: Options) -> Report:
    """Raises `CannotRun` if the engine does not start or does not answer `hello`.

    A `KeyboardInterrupt` ends the run with what it has found. Its argument, if it has one, says why.
    """
    began = monotonic()
    with ExitStack() as stack:
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(COLLECTION_THRESHOLD)
        clients = []
        for number in range(1 if options.cases else options.jobs):
            clients.append(Client(launch, options.timeout, options.log and partial(options.log, number)))
            stack.callback(clients[-1].stop)
        try:
            report = _run(clients, options)
        except KeyboardInterrupt as interrupt:
            # It came before the engine's `hello`, or for the second time.
            report = Report(stopped=str(interrupt) or INTERRUPTED)
    apply_known(report, options.known, options.rules)
    report.strict, report.seed, report.seconds = options.strict, options.seed, monotonic() - began
    return report


def _run(clients: list[Client], options: Options) -> Report:
    greeting = greet(clients, options.rulesets or ([load_ruleset()] if options.cases else []))
    session = Session(clients, greeting.dialect)
    dossier = Dossier(session, greeting.rulesets, greeting.variant)
    inquiry = Inquiry(session, dossier, _Reporter(options))
    sight, given_rule = Sight(session, dossier), _given_rule(options)
    try:
        if not greeting.is_sound:
            session.stopped = "the reply to hello was malformed"
        elif options.cases:
            _play_given(inquiry, options.cases, given_rule)
        else:
            _play_suite(inquiry, sight, options)
            inquiry.challenge()
        findings = findings_of(inquiry, given_rule)
        return report_of(inquiry, sight, greeting, findings, options.rules, bool(options.cases))
    except KeyboardInterrupt as interrupt:
        session.stop(str(interrupt) or INTERRUPTED)
        findings = findings_of(inquiry, given_rule)
        return report_of(inquiry, sight, greeting, findings, options.rules, bool(options.cases))


def _given_rule(options: Options) -> str | None:
    if not options.cases:
        return None
    return options.rules[0] if len(options.rules) == 1 else ""


def _play_given(inquiry: Inquiry, codes: Sequence[str], rule: str | None) -> None:
    scripts = [decode_case(code, inquiry.dossier.rulesets[0]) for code in codes]
    if "deal-only" in inquiry.session.declared:
        raise CannotRun("--case gives the engine a circle, and one with the feature deal-only takes none")
    for script in scripts:
        inquiry.add(inquiry.session.play(script, inquiry.dossier.variant))
    if not rule:
        inquiry.dossier.learn()


def _play_suite(inquiry: Inquiry, sight: Sight, options: Options) -> None:
    session, rulesets = inquiry.session, inquiry.dossier.rulesets
    session.try_batches(rulesets[0])
    for _ in stages.whole(inquiry, sight, rulesets, options.seed, options.games):
        if options.fail_fast and any(_is_news(*name, options) for name in _names_so_far(inquiry)):
            session.stopped = session.stopped or FAILED_FAST
        if session.stopped:
            return


def _names_so_far(inquiry: Inquiry) -> Iterator[tuple[str, str]]:
    dossier = inquiry.dossier
    yield from ((rule, "") for rule in inquiry.session.health.incidents)
    yield from ((failure.rule, "") for failure in inquiry.seen_directly)
    yield from ((claim.rule, claim.subject) for claim in dossier.claims())
    for sites in dossier.sites().values():
        name, _ = Namer(dossier.referees.values()).name(sites)
        yield name.rule, name.subject


def _is_news(rule: str, subject: str, options: Options) -> bool:
    return counts(rule, options.rules) and not any(entry.covers(rule, subject) for entry in options.known)


class _Reporter:
    def __init__(self, options: Options) -> None:
        self._options, self._games, self._has_differed = options, 0, False

    def __call__(self, referee: Referee) -> None:
        self._games += 1
        self._options.progress(self._games)
        if referee.differences and not self._has_differed:
            self._has_differed = True
            self._options.on_difference(describe("", referee, [next(iter(roots(referee)))]))
