"""The whole report of a run of `check`."""

from collections.abc import Iterator, Mapping, Sequence

from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.greeting import Greeting
from patchwork_ref.conformance.report import Failure, Report, advice
from patchwork_ref.conformance.report.assemble import completed, known_entries, sort_failures
from patchwork_ref.conformance.report.dump import dump_of
from patchwork_ref.conformance.report.own_ids import with_own_ids
from patchwork_ref.conformance.suite.stored import inapplicable, is_stored
from patchwork_ref.conformance.verdict.compare import WrongReply
from patchwork_ref.conformance.verdict.status import Verdict
from patchwork_ref.game.events import counted


def report_of(
    session: Session,
    greeting: Greeting,
    verdict: Verdict,
    explained: Sequence[Failure],
    samples: Mapping[str, int],
    options: Options,
) -> Report:
    dialect = session.dialect
    wrong = (
        wrong for group in verdict.unexplained.values() for wrong in group if isinstance(wrong, WrongReply)
    )
    report = Report(
        engine=session.clients[0].hello.name[:200],
        rulesets=[ruleset.name for ruleset in greeting.rulesets],
        plays=next((own.edition for own in verdict.upheld if own.edition), ""),
        games=session.games_played,
        replies=session.replies_compared,
        unexplained=len({(each.trace, each.difference.index) for each in wrong}),
        ids={ours: str(theirs) for ours, theirs in dialect.ids.items() if str(ours) != str(theirs)},
        stopped=session.stopped,
        notes=list(greeting.notes),
        is_by_case=bool(options.cases),
    )
    # Nothing can be said of games whose replies were matched to the wrong requests.
    failures = completed(explained if session.games else (), verdict, greeting)
    sort_failures(report, failures, verdict, options.rules, options.known or ())
    for failure in (*report.failures, *report.known_failures) if options.dumps else ():
        failure.exchange = dump_of(failure, dialect)
    report.failures, report.known_failures = (
        [with_own_ids(failure, dialect) for failure in group]
        for group in (report.failures, report.known_failures)
    )
    report.warnings = greeting.warnings if report.failures else []
    if options.cases:
        report.checked = not any(game.trace.breaches for game in session.games)
        return report
    seen = advice.fields_seen(session.games)
    report.notes += [*advice.missing_at_times(seen), *_notes(session, greeting)]
    report.unchecked_games = [name for ruleset in greeting.rulesets for name in inapplicable(ruleset)]
    if not session.stopped:
        report.unlocks = list(advice.unlocks(report.unchecked, +seen, session.declared))
        report.covered = "" if failures else advice.tried(verdict.coverage, samples)
        report.entries = None if options.known is None else known_entries(failures, verdict, options.rules)
    return report


def _notes(session: Session, greeting: Greeting) -> Iterator[str]:
    if session.provoked:
        yield (
            f"The engine also broke down {counted(session.provoked, 'time')} on moves that its game no longer "
            "allowed, after an earlier wrong reply. That is not held against it."
        )
    deals = [
        game.trace.start.circle for game in session.games if game.trace.start.is_dealt and game.trace.replies
    ]
    if len(set(deals)) == 1 < len(deals):
        yield f"All {len(deals)} of the engine's deals were the same circle."
    if not {"deal", "deal-only"} & session.declared:
        yield "The engine's own shuffle was not seen: it has no feature `deal`."
    if "load" not in session.declared and not all(map(is_stored, greeting.rulesets)):
        yield "Under a ruleset file, it takes the feature `load` to check every rule."
    elif not {"load", "deal-only"} & session.declared and {"moves", "rejects"} & session.declared:
        yield "Each cell of each placement is tried only with the feature `load`."
