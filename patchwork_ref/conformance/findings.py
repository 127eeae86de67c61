"""Gathers what a run found, from all its sources, into a report."""

from collections import Counter
from collections.abc import Iterator, Sequence

from patchwork_ref.conformance.diagnosis.causes import deviation_causes, weigh
from patchwork_ref.conformance.diagnosis.conclusion import conclude
from patchwork_ref.conformance.diagnosis.coverage import Coverage
from patchwork_ref.conformance.diagnosis.failures import Illustrator
from patchwork_ref.conformance.diagnosis.figures import figure_causes, shown
from patchwork_ref.conformance.diagnosis.history import FRESH_START, GAME_UNCHANGED, REPEATABLE
from patchwork_ref.conformance.diagnosis.likely import Unexplained
from patchwork_ref.conformance.diagnosis.undoing import UNDO
from patchwork_ref.conformance.inquiry import Inquiry, StartAgain
from patchwork_ref.conformance.known import Known
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.protocol.dialect import UNKNOWN
from patchwork_ref.conformance.protocol.greeting import Greeting
from patchwork_ref.conformance.protocol.messages import Breach
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.suite.cases import Case
from patchwork_ref.conformance.variant import REFERENCE
from patchwork_ref.conformance.verdict import Seen, sort_rules
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_problem, circle_starting

# Of each kind of breach, so many games are kept, to find one that nothing excuses.
BREACHES_KEPT = 40
_UNLOCKING = {
    "The feature `moves`": ("allowed", "listed", "question"),
    "The feature `rejects`": ("allowed", "question"),
    **{f"The field `{name}`": (name,) for name in ("scores", "tile", "winner", "quilt", "circle", "income")},
}


def _setup(ruleset: Ruleset) -> Record:
    return Record(ruleset, circle_starting(ruleset, ()))


class Findings:
    def __init__(
        self, session: Session, greeting: Greeting, selected: Sequence[str], is_by_case: bool
    ) -> None:
        self._session, self._greeting, self._selected, self._is_by_case = (
            session,
            greeting,
            selected,
            is_by_case,
        )
        # Failures that were seen as they are, and needed no fitting.
        self.direct: list[Failure] = []
        self.games = self.undone = 0
        self._breaches: dict[str, list[tuple[Trace, int, Breach]]] = {}
        self._deals: Counter[tuple[int, ...]] = Counter()
        self._told: set[str] = set()
        self._doubted: set[str] = set()

    def note(self, trace: Trace) -> None:
        self.games += 1
        for index, breach in trace.breaches:
            if len(kept := self._breaches.setdefault(breach.rule, [])) < BREACHES_KEPT:
                kept.append((trace, index, breach))

    def retract(self, rule: str) -> None:
        self.direct = [failure for failure in self.direct if failure.rule != rule]
        self._doubted.add(rule)

    def check_deal(self, trace: Trace, table: Ruleset) -> bool:
        """Whether a game can be played from the deal."""
        if trace.broke_down:
            return False
        circle, last, problem = trace.circle, trace.ruleset.last_patch, ""
        self._deals[circle] += 1
        if is_whole := sorted(circle) == sorted(table.patch):
            problem = (
                f"patch {circle[-1]} is last, and patch {last} is number {circle.index(last) + 1}"
                if last in circle[:-1]
                else ""
            )
        else:
            problem = (
                "it has an id that the engine's table lacks"
                if UNKNOWN in circle
                else circle_problem(table, circle)
            )
        if problem:
            message = f"In deal {self._deals.total()} of the engine's own, {problem}."
            game = Record(
                trace.ruleset, circle_starting(trace.ruleset, (p for p in circle if p in trace.ruleset.patch))
            )
            expected, actual = {"circle": f"each patch once, and patch {last} last"}, {"circle": circle}
            self.direct.append(Failure("setup.circle", message, game, expected, actual))
        return is_whole or (len(set(circle)) == len(circle) and table.patch.keys() >= set(circle) > set())

    def allow_for_misreading(self, inquiry: Inquiry) -> None:
        """An engine that misreads the parts of a move is told so once, and from then on gets them its own way."""
        for cause in deviation_causes(inquiry.fit):
            if (
                cause.removal.dropped
                and "convention" in cause.removal.dropped.steps
                and weigh(cause, inquiry.fit).sites
                and cause.misses * 3 <= len(cause.sites)
            ):
                match = inquiry.variant.start(self._greeting.rulesets[0], ())
                failure = Illustrator(self._session, inquiry.variant, may_ask=True).of_cause(cause)
                match.asking = "play"
                self._session.dialect.sending = match.convention(match.state)
                match.asking = "moves"
                self._session.dialect.reading = match.convention(match.state)
                self._doubted.update(cause.also)
                if all(other.hint != failure.hint for other in self.direct) and len(self.direct) < 8:
                    raise StartAgain(failure)

    def _learnt(self, inquiry: Inquiry) -> list[tuple[str, str, str]]:
        causes = [
            c for r in self._greeting.rulesets for c in figure_causes(r, inquiry.variant.table(r), True)
        ]
        return [
            (c.rule, c.subject, c.sentence)
            for c in (
                *causes,
                *(
                    c
                    for c in deviation_causes(inquiry.fit)
                    if c.removal.dropped and not c.removal.dropped.is_knock_on
                ),
            )
            if c.is_confirmed
        ]

    def newly_learnt(self, inquiry: Inquiry) -> Iterator[str]:
        if inquiry.variant != REFERENCE and not inquiry.fit.differing():
            for rule, _, sentence in self._learnt(inquiry):
                if sentence not in self._told and (rule in self._selected or not self._selected):
                    self._told.add(sentence)
                    yield f"{rule}: {sentence}"

    def has_news(self, inquiry: Inquiry, known: Sequence[Known]) -> bool:
        """Whether a failure has shown that is selected, and not known."""
        found = [(failure.rule, failure.subject) for failure in self.direct] + [
            (rule, "") for rule in self._breaches
        ]
        found += [(rule, subject) for rule, subject, _ in self._learnt(inquiry)]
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
        failures = [pictures.of_cause(cause) for cause in conclusion.causes]
        failures += self._of_declared_table(failures, declared) + list(self._of_breaches(inquiry, pictures))
        for client in session.clients:
            client.finish()
        coverage, breaches = (
            inquiry.coverage,
            [b for client in session.clients for b in client.breaches.values()],
        )
        failures = self.direct + failures
        if any(client.out_of_step for client in session.clients):
            # Replies were matched to the wrong requests, so nothing that they showed can be trusted.
            failures, coverage = [], Coverage(greeting.rulesets, ())
        failures += [self._outside_games(breach) for breach in breaches]
        report = Report(
            games=self.games, replies=inquiry.replies, stopped=session.stopped, plays=conclusion.plays
        )
        report.unexplained = conclusion.unexplained + inquiry.unexplained_in_dropped
        report.ids = {ours: str(theirs) for ours, theirs in session.dialect.ids.items() if ours != theirs}
        self._sort(report, failures, coverage, conclusion.doubted)
        return report

    def _sort(self, report: Report, failures: list[Failure], coverage: Coverage, doubted: set[str]) -> None:
        session, declared = self._session, self._session.clients[0].hello.features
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
            doubted=doubted | self._doubted,
            every_ruleset_was_reached=coverage.reached
            >= {ruleset.name for ruleset in self._greeting.rulesets},
        )
        report.passed, report.unchecked = sort_rules(selected, seen)
        report.checked = bool(report.passed) or (self._is_by_case and self.games > 0 and not self._breaches)
        report.unlocks = (
            list(_unlocks(coverage, report.unchecked)) if coverage.reached and not self._is_by_case else []
        )
        if report.failures:
            report.warnings = [
                f"The engine did not declare the ruleset {name}; "
                f"it declared {excerpt(', '.join(session.clients[0].hello.rulesets)) or 'none'}. "
                "What follows may show only that it does not play that ruleset."
                for name in self._greeting.undeclared
            ]
        if not {"deal", "deal-only"}.intersection(declared):
            report.notes += ["The engine's own shuffle was not seen: it has no feature `deal`."] * (
                not self._is_by_case
            )
        elif len(self._deals) == 1 < self._deals.total():
            report.notes.append(f"All {self._deals.total()} of the engine's deals were the same circle.")

    def _of_breaches(self, inquiry: Inquiry, pictures: Illustrator) -> Iterator[Failure]:
        def is_excused(rule: str, trace: Trace, index: int) -> bool:
            """An engine that had gone wrong unaccountably, or was sent what it need not take, may break."""
            line, move = pictures.straight(trace, index), trace.asks[index].move
            is_illegal = move and not self._session.rejects and broken_rule(line.states[-1], move)
            if line.differences and not (line.is_lost or is_illegal):
                self._doubted.add(rule)
            return bool(line.is_lost or is_illegal or line.differences)

        for rule, found in list(self._breaches.items()):
            found.sort(key=lambda item: item[1])
            real = [
                item for item in found if item[1] < len(item[0].replies) or not is_excused(rule, *item[:2])
            ]
            if real or self._session.stopped:
                yield pictures.of_breach(*(real or found)[0])

    def _outside_games(self, breach: Breach) -> Failure:
        game = _setup(self._greeting.rulesets[0])
        failure = Failure(
            breach.rule, breach.message, game, "one well-formed reply", breach.reply or "no reply"
        )
        failure.request, failure.reply, failure.stderr = breach.request, breach.reply, breach.stderr
        failure.cases = [Case(game)]
        return failure

    def _of_declared_table(self, played: list[Failure], declared: dict[str, Ruleset]) -> list[Failure]:
        """What is wrong with the table itself, beyond what play has shown."""
        found, entries = [], self._session.dialect.entries
        for ruleset in (ruleset for ruleset in self._greeting.rulesets if declared):
            table, game = declared[ruleset.name], _setup(ruleset)
            for number in sorted(ruleset.patch.keys() ^ table.patch.keys()):
                is_ours = number in ruleset.patch
                patch = (ruleset if is_ours else table).patch[number]
                figures = (
                    f"cost {patch.cost}, time {patch.time}, income {patch.income}, shape {shown(patch.shape)}"
                )
                what = (
                    f"no entry for patch {number}"
                    if is_ours
                    else f"an entry that is no patch of the game, {entries[number].id}"
                )
                sides = (figures, "nothing") if is_ours else ("nothing", figures)
                failure = Failure(
                    "patch.ids",
                    f"The declared table has {what}: {figures}.",
                    game,
                    *sides,
                    cases=[Case(game)],
                )
                failure.subject, failure.entry = f"patch {number}", (number, "patch", *sides)
                found.append(failure)
            claims = {(c.rule, c.subject): c for c in figure_causes(ruleset, table, True) if c.entry}
            for failure in played:
                claim = claims.pop((failure.rule, failure.subject), None)
                if failure.entry and failure.game.ruleset == ruleset:
                    said = claim.entry[3] if claim and claim.entry else failure.entry[2]
                    failure.hint += f" The engine's table says {said}, but it does not play that." * (
                        said != failure.entry[3]
                    )
            for claim in claims.values():
                assert claim.entry
                message = f"The declared table says so, but no reply bears it out. {claim.sentence}"
                found.append(
                    Failure(
                        claim.rule,
                        message,
                        game,
                        *claim.entry[2:],
                        "",
                        claim.subject,
                        "likely",
                        entry=claim.entry,
                        cases=[Case(game)],
                    )
                )
        return found


def _unlocks(coverage: Coverage, unchecked: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each rule under the first thing that would unlock it, with the largest gain first."""
    left, gained = list(unchecked), set[str]()
    missing = {
        what: fields for what, fields in _UNLOCKING.items() if not coverage.reported.issuperset(fields)
    }
    while missing:
        gains = {
            what: coverage.unlocked_by({*gained, *fields}).intersection(left)
            for what, fields in missing.items()
        }
        best = max(gains, key=lambda what: len(gains[what]))
        if not gains[best]:
            return
        yield best, [rule for rule in left if rule in gains[best]]
        left = [rule for rule in left if rule not in gains[best]]
        gained.update(missing.pop(best))
