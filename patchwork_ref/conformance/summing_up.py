"""Makes the report of a run: what is broken, what passed, and what was not seen."""

from collections.abc import Sequence

from patchwork_ref.conformance.diagnosis.history import REPEATABLE, UNDO
from patchwork_ref.conformance.findings import Findings
from patchwork_ref.conformance.inquiry import Inquiry
from patchwork_ref.conformance.protocol.greeting import Greeting
from patchwork_ref.conformance.report import Report
from patchwork_ref.conformance.sight import Sight
from patchwork_ref.conformance.suite.shipped import inapplicable
from patchwork_ref.conformance.verdict import Seen, sort_rules
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.events import counted


def counts(rule: str, selected: Sequence[str]) -> bool:
    # A broken protocol hides whatever was selected, so it always counts.
    return not selected or rule in selected or rule.startswith("protocol.")


def report_of(
    inquiry: Inquiry,
    sight: Sight,
    greeting: Greeting,
    findings: Findings,
    selected: Sequence[str],
    is_by_case: bool,
) -> Report:
    session, referees = inquiry.session, inquiry.dossier.referees.values()
    report = Report(
        engine=excerpt(session.clients[0].hello.name),
        rulesets=[ruleset.name for ruleset in greeting.rulesets],
        plays=findings.plays,
        games=inquiry.games,
        replies=inquiry.replies,
        unexplained=sum(
            len({difference.index for difference in referee.differences}) for referee in referees
        ),
        ids={ours: str(theirs) for ours, theirs in session.dialect.ids.items() if ours != theirs},
        stopped=session.stopped,
        notes=[*greeting.notes, *inquiry.deals.notes],
    )
    for failure in findings.failures:
        if is_by_case or counts(failure.rule, selected):
            report.failures.append(failure)
        else:
            report.unselected += failure.is_deviation
            report.notes.append(f"Outside the selection, {failure.rule} is broken.")
    if report.failures:
        report.warnings = greeting.warnings
    if provoked := session.health.provoked:
        report.notes.append(
            f"The engine also broke down {counted(provoked, 'time')} on moves that were sent ahead, "
            "and that its game no longer allowed. That is not held against it."
        )
    _sort_rules(report, inquiry, sight, findings, selected, is_whole=not (is_by_case or session.stopped))
    if is_by_case:
        report.checked = inquiry.games > 0 and not session.health.incidents
        return report
    report.unchecked_games = [name for ruleset in greeting.rulesets for name in inapplicable(ruleset)]
    if not {"deal", "deal-only"} & session.declared:
        report.notes.append("The engine's own shuffle was not seen: it has no feature `deal`.")
    return report


def _sort_rules(
    report: Report,
    inquiry: Inquiry,
    sight: Sight,
    findings: Findings,
    selected: Sequence[str],
    is_whole: bool,
) -> None:
    """Any game may break any rule, so a run that was cut short passes none."""
    session, unseen = inquiry.session, set(rules())
    apart = {UNDO} if "undo" not in session.declared else set()
    apart |= {REPEATABLE} if "deal-only" in session.declared else set()
    if coverage := is_whole and sight.coverage():
        if session.clients[0].seen_to_exit:
            coverage.saw("exit")
        if any(not (r.is_straight or r.differences) for r in inquiry.dossier.referees.values()):
            coverage.saw("undo")
        if coverage.reached >= set(report.rulesets):
            unseen = coverage.unseen
    seen = Seen({failure.rule for failure in findings.failures}, unseen, findings.doubted)
    report.passed, report.unchecked = sort_rules(
        [rule for rule in selected or rules() if rule not in apart], seen
    )
    report.checked = bool(report.passed)
    if coverage and coverage.reached:
        report.unlocks = list(coverage.unlocks(report.unchecked, session.declared))
        report.covered = "" if findings.failures else coverage.summary()
