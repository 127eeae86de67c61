"""Puts the verdict and the diagnosis's failures into one report. Where they disagree, the verdict holds."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from patchwork_ref.conformance.model.figures import written
from patchwork_ref.conformance.model.variant import Hypothesis
from patchwork_ref.conformance.protocol.greeting import Greeting
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.report.describe import (
    at_setup,
    describe,
    describe_breach,
    line_of,
    with_hypothesis,
)
from patchwork_ref.conformance.table import table_failures
from patchwork_ref.conformance.verdict.compare import WrongReply
from patchwork_ref.conformance.verdict.known import Incident, entry_for, fingerprint, is_listed
from patchwork_ref.conformance.verdict.reported import reported_throughout
from patchwork_ref.conformance.verdict.status import Verdict
from patchwork_ref.conformance.verdict.suspects import rules_of_the_game
from patchwork_ref.formats.known import Known
from patchwork_ref.formats.rulebook import rules, section_of
from patchwork_ref.game.events import counted
from patchwork_ref.game.ruleset import Ruleset

# A fault in one of these can look like one in any that comes later.
_FIXING_ORDER = "protocol setup patch turn advance buy end leather income place tile score".split()  # noqa: SIM905
_CANNOT_TELL = (
    "The known-failures file lists this rule, but the run cannot tell that these are the same wrong replies. "
    "If they are, as after a change of --seed, refresh the file with --write-known-failures."
)


def earliest_incidents(incidents: Iterable[Incident]) -> list[Incident]:
    """For each rule, the breach that came earliest in its game."""
    first: dict[str, Incident] = {}
    for incident in sorted(incidents, key=lambda incident: incident.index):
        first.setdefault(incident.breach.rule, incident)
    return list(first.values())


def completed(failures: Sequence[Failure], verdict: Verdict, greeting: Greeting) -> list[Failure]:
    """Without those that a reply contradicts, and with all that was seen directly."""
    found = [
        failure for failure in failures if not failure.hypothesis or failure.hypothesis in verdict.upheld
    ]
    told = {failure.hypothesis for failure in found}
    found += (_declared(own, greeting) for own in greeting.variant.hypotheses if own not in told)
    for swap in _of_table(greeting, greeting.rulesets[0], subject=""):
        # Two swapped columns are one mistake, and not dozens.
        if own := [each for each in greeting.variant.hypotheses if each.rule == swap.rule and each.entry]:
            found = [failure for failure in found if failure.hypothesis not in own]
            found.append(replace(swap, hypothesis=min(own, key=verdict.excused.__contains__)))
    for name, group in verdict.unexplained.items():
        if incidents := [wrong for wrong in group if isinstance(wrong, Incident)]:
            if not (told_of := [failure for failure in found if failure.group == name and failure.request]):
                told_of = [
                    describe_breach(earliest_incidents(incidents)[0], greeting.variant, greeting.rulesets[0])
                ]
                found += told_of
            if len(incidents) > 1:
                told_of[0].findings.append(f"It happened {counted(len(incidents), 'time')}.")
    return found


def _of_table(greeting: Greeting, ruleset: Ruleset, subject: str) -> list[Failure]:
    entries = greeting.dialect.entries
    return [each for each in table_failures(ruleset, entries) if each.subject == subject] if entries else []


def _declared(hypothesis: Hypothesis, greeting: Greeting) -> Failure:
    ruleset = next((r for r in greeting.rulesets if r.name == hypothesis.ruleset), greeting.rulesets[0])
    for failure in _of_table(greeting, ruleset, hypothesis.subject):
        if failure.rule == hypothesis.rule == "patch.ids":
            return replace(failure, hypothesis=hypothesis)
    entry = hypothesis.entry
    figures = (written(entry.ours), written(entry.theirs)) if entry else (ruleset.name, hypothesis.edition)
    failure = at_setup(ruleset, hypothesis.rule, "Its declared table says so.", *figures)
    return with_hypothesis(failure, hypothesis)


def _undiagnosed(group: Sequence[WrongReply | Incident], selected: Collection[str]) -> Iterator[Failure]:
    """The plain facts of a wrong reply, under the first rule that it could be breaking."""
    for wrong in [wrong for wrong in group if isinstance(wrong, WrongReply)][:1]:
        suspects = rules_of_the_game(wrong, reported_throughout(wrong.trace))
        rule = min(
            suspects,
            key=lambda rule: (rule not in selected, section_of(rule) == "patch", list(rules()).index(rule)),
        )
        failure = describe(rule, wrong)
        failure.certainty, failure.hint = "likely", f"It gives the wrong `{wrong.field}`."
        failure.cases = [] if wrong.trace.start.is_dealt else [line_of(wrong).script]
        yield failure


def sort_failures(
    report: Report,
    failures: Sequence[Failure],
    verdict: Verdict,
    selected: Collection[str],
    known: Sequence[Known],
) -> None:
    """Each failure is new, known or outside the selection. A run that fails has one that is new."""
    for failure in failures:
        hypothesis = failure.hypothesis
        fails = hypothesis not in verdict.excused if hypothesis else failure.group in verdict.failing
        # A broken protocol hides whatever was selected, so it always counts.
        is_selected = not selected or failure.rule in selected or section_of(failure.rule) == "protocol"
        if not (fails or is_selected):
            report.notes.append(f"Outside the selection, {failure.rule} is broken.")
        elif is_listed(hypothesis, known) if hypothesis else failure.group in verdict.covered:
            report.known_failures.append(failure)
        else:
            report.failures.append(failure)
            if not is_selected:
                failure.findings.append("It is outside the selection, but could be breaking a rule in it.")
            if any(entry.names(failure.rule, failure.subject) for entry in known):
                failure.findings.append(_CANNOT_TELL)
    if not report.failures:
        report.failures = [
            failure for group in verdict.failing.values() for failure in _undiagnosed(group, selected)
        ]
        for failure in report.failures if known else ():
            failure.findings.append(_CANNOT_TELL.replace("lists this rule, but", "does not cover this:"))
    report.failures, report.known_failures = _in_order(report.failures), _in_order(report.known_failures)
    named = {failure.rule for failure in report.failures}
    report.passed, report.unchecked, report.hidden, report.partly_checked = (
        [rule for rule in group if rule not in named]
        for group in (verdict.passed, verdict.unchecked, verdict.hidden, verdict.partly_checked)
    )
    report.has_wrong_replies = verdict.has_failed
    # A known crash shows nothing of the rules that it hides.
    seen = (
        f.rule
        for f in report.known_failures
        if f.rule in selected or (not selected and section_of(f.rule) != "protocol")
    )
    report.checked = bool(report.passed) or any(seen)
    report.fixed = list(dict.fromkeys(entry.name for entry in known if _is_fixed(entry, failures, report)))


def _is_fixed(entry: Known, failures: Sequence[Failure], report: Report) -> bool:
    """Only if its rule was seen to hold, or is broken for other patches or spaces alone."""
    others = [failure for failure in failures if failure.rule == entry.rule]
    has_moved_on = all(
        failure.subject and not entry.names(failure.rule, failure.subject) for failure in others
    )
    return entry.rule in report.passed or bool(
        others and has_moved_on and not (report.stopped or report.unexplained)
    )


def _in_order(failures: Sequence[Failure]) -> list[Failure]:
    """One for each rule and subject. What else was found of it is said there."""
    distinct: dict[tuple[str, str], Failure] = {}
    # What only another fault brings about goes away with that fault.
    for failure in [failure for failure in failures if not failure.is_knock_on] or failures:
        first = distinct.setdefault((failure.rule, failure.subject), failure)
        if failure.hint not in ("", first.hint):
            first.findings.append(f"Also, {failure.certainty}: {failure.hint}")
    return sorted(
        distinct.values(), key=lambda f: (not f.is_edition, _FIXING_ORDER.index(section_of(f.rule)))
    )


def known_entries(failures: Sequence[Failure], verdict: Verdict, selected: Collection[str]) -> list[Known]:
    """What a known-failures file needs to cover this run and no more, whatever was selected."""
    entries = list(map(entry_for, verdict.upheld))
    named = [
        failure for failure in failures if not failure.hypothesis and failure.group in verdict.unexplained
    ]
    named = named or [
        failure for group in verdict.unexplained.values() for failure in _undiagnosed(group, selected)
    ]
    # The wrong replies of a field that has no failure of its own follow from another's.
    rest = [name for name in verdict.unexplained if all(failure.group != name for failure in named)]
    for failure in named:
        prints = (fingerprint(verdict.unexplained[name]) for name in [failure.group, *rest])
        entries.append(Known(failure.rule, failure.subject, replies=tuple(prints)))
        rest = []
    return entries
