"""Gathers what a run found, from all its sources, into a report."""

from collections.abc import Iterator, Sequence

from patchwork_ref.conformance.diagnosis.breaches import Breaches
from patchwork_ref.conformance.diagnosis.conclusion import conclude
from patchwork_ref.conformance.diagnosis.coverage import Coverage
from patchwork_ref.conformance.diagnosis.deals import Deals, is_playable
from patchwork_ref.conformance.diagnosis.declared import unpaired, unplayed
from patchwork_ref.conformance.diagnosis.failures import Illustrator
from patchwork_ref.conformance.diagnosis.history import FRESH_START, GAME_UNCHANGED, REPEATABLE
from patchwork_ref.conformance.diagnosis.likely import Unexplained
from patchwork_ref.conformance.diagnosis.undoing import UNDO
from patchwork_ref.conformance.inquiry import Inquiry, StartAgain
from patchwork_ref.conformance.known import Known
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.greeting import Greeting
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.variant import REFERENCE
from patchwork_ref.conformance.verdict import Seen, sort_rules
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.ruleset import Ruleset

# A misreading is allowed for by starting the run again, at most so often.
MAX_RESTARTS = 8


class Findings:
    def __init__(
        self, session: Session, greeting: Greeting, selected: Sequence[str], is_by_case: bool
    ) -> None:
        self._session, self._greeting = session, greeting
        self._selected, self._is_by_case = selected, is_by_case
        # Failures that were seen as they are, and needed no fitting.
        self.direct: list[Failure] = []
        self.games = self.undone = 0
        self._breaches, self._deals = Breaches(session), Deals()
        self._told: set[str] = set()
        self._doubted: set[str] = set()

    def note(self, trace: Trace) -> None:
        self.games += 1
        self._breaches.note(trace)

    def retract(self, rule: str) -> None:
        self.direct = [failure for failure in self.direct if failure.rule != rule]
        self._doubted.add(rule)

    def check_deal(self, trace: Trace, table: Ruleset) -> bool:
        """Whether a game can be played from the deal."""
        if trace.broke_down:
            return False
        self.direct += filter(None, [self._deals.check(trace, table)])
        return is_playable(trace.circle, table)

    def allow_for_misreading(self, inquiry: Inquiry) -> None:
        """An engine that misreads the parts of a move is told so once, and from then on gets them its own way."""
        for failure, rules_in_doubt in inquiry.adopt_misreadings():
            self._doubted.update(rules_in_doubt)
            if all(other.hint != failure.hint for other in self.direct) and len(self.direct) < MAX_RESTARTS:
                raise StartAgain(failure)

    def newly_learnt(self, inquiry: Inquiry) -> Iterator[str]:
        if inquiry.variant != REFERENCE and not inquiry.fit.differing():
            for cause in inquiry.learnt():
                if cause.sentence not in self._told and (cause.rule in self._selected or not self._selected):
                    self._told.add(cause.sentence)
                    yield f"{cause.rule}: {cause.sentence}"

    def has_news(self, inquiry: Inquiry, known: Sequence[Known]) -> bool:
        """Whether a failure has shown that is selected, and not known."""
        found = [(failure.rule, failure.subject) for failure in self.direct]
        found += [(rule, "") for rule in self._breaches.rules]
        found += [(cause.rule, cause.subject) for cause in inquiry.learnt()]
        if inquiry.fit.differing():
            causes = Unexplained(list(inquiry.fit.referees.values()), inquiry.coverage.reported, ()).causes
            found += [(cause.rule, cause.subject) for cause in causes]
        return any(
            self._counts(rule) and not any(entry.covers(rule, subject) for entry in known)
            for rule, subject in found
        )

    def _counts(self, rule: str) -> bool:
        # A broken protocol hides whatever was selected, so it always counts.
        return (
            not self._selected or rule in self._selected or rule.startswith("protocol.") or self._is_by_case
        )

    def report(self, inquiry: Inquiry) -> Report:
        session, greeting, fit = self._session, self._greeting, inquiry.fit
        # A figure is tried only on the games that it seemed to touch.
        fit.adopt(fit.variant)
        declared = {r.name: greeting.variant.table(r) for r in greeting.rulesets if session.dialect.entries}
        preferred, variant = self._selected if self._is_by_case else (), fit.variant
        conclusion = conclude(fit, greeting.rulesets, declared, inquiry.coverage.reported, preferred)
        if fit.variant != variant:
            inquiry.forget_coverage()
        pictures = Illustrator(session, fit.variant, may_ask=not self._is_by_case)
        failures, claimed = [pictures.of_cause(cause) for cause in conclusion.causes], list[Failure]()
        for ruleset in greeting.rulesets if declared else ():
            table = declared[ruleset.name]
            claimed += [
                *unpaired(ruleset, table, session.dialect.entries),
                *unplayed(ruleset, table, failures),
            ]
        failures += [*claimed, *self._breaches.in_games(pictures)]
        for client in session.clients:
            client.finish()
        coverage = inquiry.coverage
        failures = self.direct + failures
        if any(client.out_of_step for client in session.clients):
            # Replies were matched to the wrong requests, so nothing that they showed can be trusted.
            failures, coverage = [], Coverage(greeting.rulesets, ())
        failures += self._breaches.outside_games(greeting.rulesets[0])
        report = Report(
            games=self.games, replies=inquiry.replies, stopped=session.stopped, plays=conclusion.plays
        )
        report.unexplained = conclusion.unexplained + inquiry.unexplained_in_dropped
        report.ids = {ours: str(theirs) for ours, theirs in session.dialect.ids.items() if ours != theirs}
        self._sort(report, failures, coverage, conclusion.doubted)
        return report

    def _sort(self, report: Report, failures: list[Failure], coverage: Coverage, doubted: set[str]) -> None:
        session, declared = self._session, self._session.declared
        distinct = {(failure.rule, failure.subject): failure for failure in reversed(failures)}
        for failure in sorted(
            (f for f in failures if distinct[f.rule, f.subject] is f), key=lambda f: not f.is_edition
        ):
            if self._counts(failure.rule):
                report.failures.append(failure)
            else:
                report.unselected += failure.is_deviation
                report.notes.append(f"Outside the selection, {failure.rule} is broken.")
        for field, was_seen in (
            ("exit", session.clients[0].seen_to_exit),
            ("undo", self.undone > 2 and "undo" in session.features),
        ):
            if was_seen and coverage.reached:
                coverage.saw(field)
        inapplicable = {UNDO} if "undo" not in declared else set()
        inapplicable |= {REPEATABLE} if "deal-only" in declared else set()
        selected = [rule for rule in self._selected or rules() if rule not in inapplicable]
        # Once a fault has cost the run a feature, what that feature would have shown is not known.
        lost = {GAME_UNCHANGED} if {"moves", "rejects"}.intersection(declared) - session.features else set()
        # Replies that change may do so by something left over, in a way that was not found.
        lost |= {FRESH_START} if any(failure.rule == REPEATABLE for failure in failures) else set()
        seen = Seen(
            broken={failure.rule for failure in failures},
            unseen=coverage.unseen | session.untried | lost,
            doubted=doubted | self._doubted | self._breaches.doubted,
            every_ruleset_was_reached=coverage.reached
            >= {ruleset.name for ruleset in self._greeting.rulesets},
        )
        report.passed, report.unchecked = sort_rules(selected, seen)
        report.checked = bool(report.passed) or (
            self._is_by_case and self.games > 0 and not self._breaches.rules
        )
        if coverage.reached and not self._is_by_case:
            report.unlocks = list(coverage.unlocks(report.unchecked))
        if report.failures:
            report.warnings = [
                f"The engine did not declare the ruleset {name}; "
                f"it declared {excerpt(', '.join(session.clients[0].hello.rulesets)) or 'none'}. "
                "What follows may show only that it does not play that ruleset."
                for name in self._greeting.undeclared
            ]
        if not ({"deal", "deal-only"} & declared or self._is_by_case):
            report.notes.append("The engine's own shuffle was not seen: it has no feature `deal`.")
        report.notes += self._deals.notes
