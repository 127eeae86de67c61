"""What a run has learnt so far, and how each new batch of games adds to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from patchwork_ref.conformance.diagnosis.causes import Cause, deviation_causes, weigh
from patchwork_ref.conformance.diagnosis.changes import Change
from patchwork_ref.conformance.diagnosis.coverage import Coverage
from patchwork_ref.conformance.diagnosis.failures import Illustrator
from patchwork_ref.conformance.diagnosis.figures import figure_causes, renumbering
from patchwork_ref.conformance.diagnosis.fit import Fit
from patchwork_ref.conformance.diagnosis.history import History
from patchwork_ref.conformance.diagnosis.shapes import ShapeSearch
from patchwork_ref.conformance.diagnosis.symptoms import signs_of, symptom
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.suite.cases import Case
from patchwork_ref.conformance.suite.generate import record_of
from patchwork_ref.conformance.suite.questions import Questioner
from patchwork_ref.conformance.suite.steer import adapted, states_of
from patchwork_ref.conformance.variant import Match, Variant, carried_over
from patchwork_ref.formats.records import Record
from patchwork_ref.game.ruleset import Ruleset

# Past this many games, one is kept only if it shows something new, so that a long run's memory stays flat.
MAX_KEPT = 1200
# How often a game that went astray is played again, under what has been learnt since.
RETRIES = 4
_OWN_IDS = (
    "Most ids stand for other patches. Declare the table in the reply to hello, and the engine keeps its ids."
)


class StartAgain(Exception):
    """Something spoils the evidence, and from now on will not be provoked."""

    def __init__(self, failure: Failure | None = None) -> None:
        self.failure = failure


class Inquiry:
    def __init__(
        self,
        session: Session,
        history: History,
        rulesets: Sequence[Ruleset],
        variant: Variant,
        preferred: Sequence[str],
        is_withheld: Callable[[Change], bool],
        on_game: Callable[[Trace], None],
    ) -> None:
        self.session, self._history, self._rulesets, self._on_game = session, history, rulesets, on_game
        self.fit = Fit(session.referee, variant, preferred, is_withheld)
        self.replies = self.unexplained_in_dropped = 0
        self._questioners = {ruleset.name: Questioner() for ruleset in rulesets}
        self.forget_coverage()
        self._shapes = ShapeSearch(session)
        self._kinds_kept: set[object] = set()
        self._seats = len(session.dialect.seats)

    @property
    def variant(self) -> Variant:
        return self.fit.variant

    @property
    def coverage(self) -> Coverage:
        for referee in self.fit.referees.values():
            self._cover(referee)
        return self._coverage

    def forget_coverage(self) -> None:
        tables = [self.variant.table(ruleset) for ruleset in self._rulesets]
        self._coverage, self._covered = Coverage(tables, self.session.features), set[Trace]()

    def _cover(self, referee: Referee) -> None:
        if referee.trace not in self._covered:
            self._covered.update([referee.trace] * (referee.trace in self.fit.referees))
            self._coverage.add(referee)

    def carry_over(self, source: Ruleset, target: Ruleset) -> None:
        table = carried_over(source, self.variant.table(source), self.variant.table(target))
        if table != self.variant.table(target):
            self.fit.variant = self.variant.with_table(table)
            self.forget_coverage()

    def question(self, match: Match, ruleset: Ruleset) -> Case:
        return self._questioners[ruleset.name].case(record_of(match, ruleset), states_of(match))

    def play(self, games: Iterable[Record]) -> None:
        """Plays the games as nearly as the engine can, and again if what they taught lets it come nearer."""
        for attempt in range(RETRIES + 1):
            known, sent = self._knowledge, list[tuple[Record, Case]]()
            traces = [self.add(r) for r in self.session.play_all(self._cases(games, sent), self.variant)]
            self.learn()
            has_learnt = known != self._knowledge
            games = [
                game
                for (game, case), trace in zip(sent, traces, strict=False)
                if (has_learnt and self._went_astray(trace, case))
                or (not attempt and trace.broke_down and not trace.replies)
            ]
            if not games or self.session.stopped:
                return
            self._questioners[games[0].ruleset.name] = Questioner(attempt + 1)

    @property
    def _knowledge(self) -> object:
        return self.variant, *map(len, (self.session.avoided, self.session.untried, self.session.features))

    def _cases(
        self, games: Iterable[Record], sent: list[tuple[Record, Case]]
    ) -> Iterator[tuple[Case, Match]]:
        """One by one, so that the engine need not wait for all of them to be made."""
        for game in games:
            match = adapted(game, game.ruleset, self.variant)
            sent.append((game, self.question(match, game.ruleset)))
            yield sent[-1][1], match

    def add(self, referee: Referee) -> Trace:
        trace = referee.trace
        self._on_game(trace)
        self.replies += len(referee.plies)
        if len(self.fit.referees) < MAX_KEPT or self._is_news(referee):
            self.fit.add(referee)
        else:
            self.unexplained_in_dropped += len({difference.index for difference in referee.differences})
        # This is done while the engine works, unless a new deviation could undo it.
        if not (referee.differences or (self.fit.kept and trace in self.fit.referees)):
            self._cover(referee)
        return trace

    def learn(self) -> None:
        """Call it only between batches: it may send the engine other games."""
        if len(self.session.dialect.seats) > self._seats:
            raise StartAgain
        if not self._history.outvote(self.fit):
            raise StartAgain
        if not self.fit.differing() or self.session.stop_if_out_of_step():
            return
        if failure := self._history.chance(self.fit):
            raise StartAgain(failure)
        if not (self.fit.kept or self.session.dialect.entries):
            self._add_all(self._shapes.for_own_ids(self.fit))
            self._allow_for_own_ids()
        self._improve()
        if offered := self._add_all(self._shapes.for_slips(self.fit)):
            self._improve()
            # A shape that was taken, and that explains nothing, is no fault of its own.
            for trace in offered:
                if (judged := self.fit.referees.get(trace)) and judged.is_lost:
                    del self.fit.referees[trace]
        if failure := self._history.spoiler(self.fit):
            raise StartAgain(failure)
        for referee in self.fit.differing():
            last = referee.trace.asks[len(referee.plies) - 1]
            if (
                referee.is_lost
                and last.kind == "probe"
                and referee.differences[0].index == len(referee.plies) - 1
            ):
                self.session.avoided.add(last.probes[0].kind)

    def _improve(self) -> None:
        if self.fit.improve():
            self.forget_coverage()

    def _add_all(self, traces: Iterable[Trace]) -> list[Trace]:
        return [self.add(self.session.referee(self.variant, trace).hear_all()) for trace in traces]

    def learnt(self) -> list[Cause]:
        """What the variant says so far, before it has been weighed against all the evidence."""
        tables = ((ruleset, self.variant.table(ruleset)) for ruleset in self._rulesets)
        causes = [
            *(cause for pair in tables for cause in figure_causes(*pair, True)),
            *deviation_causes(self.fit),
        ]
        return [cause for cause in causes if cause.is_confirmed and not cause.is_knock_on]

    def adopt_misreadings(self) -> Iterator[tuple[Failure, Sequence[str]]]:
        """From now on, moves in parts are put as the engine reads them. With each failure come the rules in doubt."""
        for cause in deviation_causes(self.fit):
            if "convention" in cause.removal.steps and weigh(cause, self.fit).sites and not cause.is_refuted:
                match, dialect = self.variant.start(self._rulesets[0], ()), self.session.dialect
                failure = Illustrator(self.session, self.variant, may_ask=True).of_cause(cause)
                match.asking = "play"
                dialect.sending = match.convention(match.state)
                match.asking = "moves"
                dialect.reading = match.convention(match.state)
                yield failure, cause.also

    def _allow_for_own_ids(self) -> None:
        if not (found := renumbering(self.fit)):
            return
        change, site = found
        if not self.session.dialect.in_parts:
            self.fit.adopt(change.applied(self.variant))
            return self.forget_coverage()
        # `flip` and `turns` start from a shape that we do not know, so no move can be sent.
        self.session.stopped = "moves in parts need the engine's own table"
        cause = Cause("patch.ids", _OWN_IDS, Change(), sites=[site])
        raise StartAgain(Illustrator(self.session, self.variant, may_ask=False).of_cause(cause))

    def _went_astray(self, trace: Trace, case: Case) -> bool:
        referee = self.fit.referees.get(trace)
        return referee is not None and referee.moves != list(case.record.moves)

    def _is_news(self, referee: Referee) -> bool:
        name = referee.trace.ruleset.name
        found = (symptom(referee, difference) for difference in referee.differences)
        kinds = {(name, rule, sign.field) for each in found for rule, sign in signs_of(each, ())}
        kinds |= {(name, "", difference.field) for difference in referee.differences}
        is_news = not kinds <= self._kinds_kept
        self._kinds_kept |= kinds
        return is_news
