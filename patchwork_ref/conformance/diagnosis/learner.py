"""The diagnosis, as the runner sees it: it learns from each batch, asks for more games, and at last explains."""

from collections.abc import Iterator, Sequence

from patchwork_ref.conformance.diagnosis.causes import field_of, last_cause
from patchwork_ref.conformance.diagnosis.examples import Examples
from patchwork_ref.conformance.diagnosis.explain import Explainer, of_support
from patchwork_ref.conformance.diagnosis.games import Games, by_field
from patchwork_ref.conformance.diagnosis.history import History
from patchwork_ref.conformance.diagnosis.numbering import own_numbering
from patchwork_ref.conformance.diagnosis.search import Search
from patchwork_ref.conformance.diagnosis.support import (
    CHALLENGES,
    EXAMPLES,
    PREDICTIONS,
    Support,
    challenges,
    credible,
    rivals_of,
    stand_ins,
    support_of,
)
from patchwork_ref.conformance.model.fields import Fields, with_effects
from patchwork_ref.conformance.model.illegal import kind_of
from patchwork_ref.conformance.model.script import Script
from patchwork_ref.conformance.model.variant import Hypothesis, Variant
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply
from patchwork_ref.conformance.verdict.known import Incident
from patchwork_ref.game.ruleset import Ruleset

# How often hypotheses are challenged. One that falls may give way to another.
ROUNDS = 3
# Of a field that is unexplained, so many differences are asked for again.
RECHECKED = 3


class Learner:
    def __init__(self, session: Session, rulesets: Sequence[Ruleset], declared: Variant) -> None:
        self._session, self._games = session, Games(rulesets, declared)
        self._search, self._history = Search(self._games), History(session, declared)
        self._numbering: Failure | None = None
        self._rechecked: set[Hypothesis | str] = set()
        # The fields in which a game from setup has been wrong.
        self._wrong_from_setup: set[str] = set()

    @property
    def variant(self) -> Variant:
        """The best guess at the engine so far. After `explain`, it has only what is confirmed."""
        return self._games.variant

    @property
    def unexplained(self) -> Fields:
        return self._search.unexplained

    @property
    def has_unexplained(self) -> bool:
        return bool(self.unexplained or self._history.failures)

    def forget(self, games: Sequence[Comparison]) -> None:
        self._games.forget(game.trace for game in games if game.trace not in self._games.sample)

    def learn(self, batch: Sequence[Comparison]) -> bool:
        """False if a difference proved to depend on more than its game. The batch then has to be played again."""
        games, search = self._games, self._search
        variant, unexplained = games.variant, search.unexplained
        added = list(map(games.add, self._steady(batch)))
        if self._session.has_mended_seats() or not self._learn(added):
            games.forget(game.trace for game in added)
            games.adopt(variant)
            search.unexplained = unexplained
            return False
        if "reports" in games.variant.steps:
            # It describes a position in its own way, so nobody can say how it reads one.
            self._session.features.discard("load")
        return True

    def challenges(self) -> Iterator[list[Script]]:
        """For each hypothesis that could be confirmed, the games that are most likely to refute it."""
        games, search, met = self._games, self._search, set[Hypothesis]()
        for _ in range(ROUNDS if "deal-only" not in self._session.declared else 0):
            scripts, known = list[Script](), set(games.compared)
            for hypothesis in (own for own in credible(games) if own not in met):
                met.add(hypothesis)
                support = support_of(hypothesis, games, games.sample)
                if support.explained and search.unexplained.isdisjoint(support.concerns(games.reported)):
                    scripts += challenges(support, stand_ins(support, games, search), games)
            if not scripts:
                return
            yield scripts
            games.sample |= {trace: game for trace, game in games.compared.items() if trace not in known}

    def explain(
        self, incidents: Sequence[Incident], may_ask: bool, left_out: Fields = frozenset()
    ) -> list[Failure]:
        """Without `may_ask`, no more games are played. The samples of the fields `left_out` were not played."""
        session, games, history = self._session, self._games, self._history
        examples = Examples(
            session, games, may_ask and not (history.is_unsteady or "deal-only" in session.declared)
        )
        failures = [*history.failures.values(), *filter(None, [self._numbering])]
        failures += Explainer(games, examples, self._supports(left_out)).failures()
        for failure in failures:
            if failure.group in history.varying and not failure.hypothesis:
                failure.findings.append("The same `start` gets different replies.")
                failure.cases = []
        for declared in (own for own in games.declared.hypotheses if own.rule != "patch.ids"):
            if explained := support_of(declared, games, list(games.compared), EXAMPLES).explained:
                failures.append(of_support(Support(declared, explained), examples))
        return [*failures, *map(examples.of_breach, incidents)]

    def as_given(self, rule: str, game: Comparison) -> list[Failure]:
        """One game cannot tell causes apart, so the difference at its end keeps the name that the whole run gave it."""
        if not (wrong := last_cause(game)):
            return []
        failure = Examples(self._session, self._games, may_ask=False).failure(rule, wrong)
        failure.certainty, failure.hint = "likely", "It gives another reply than the rules do in this game."
        return [failure]

    def fit(self, games: Sequence[Comparison]) -> None:
        """Learns what it can from these games alone, with nothing asked again."""
        for game in games:
            self._games.add(game)
        self._search.run()

    def _steady(self, batch: Sequence[Comparison]) -> Iterator[Comparison]:
        for game in batch:
            is_doubtful = self._history.is_unsteady and any(
                field_of(w) not in self.unexplained for w in game.wrong
            )
            yield from filter(None, [self._history.steadied(game) if is_doubtful else game])

    def _learn(self, batch: Sequence[Comparison]) -> bool:
        games, search, session = self._games, self._search, self._session
        if not (new := by_field(batch)):
            return True
        if session.stop_if_out_of_step():
            return True
        if self._has_faulty_load(new) or self._has_other_ids(new):
            return False
        if not search.unexplained.issuperset(new):
            search.run()
            new = by_field(games.compared[game.trace] for game in batch)
            if self._has_other_ids(new):
                return False
        for wrong in new.get("moves", ()):
            if wrong.difference.actual == "accepted" and wrong.difference.move:
                session.avoided.add(kind_of(wrong.moment.before, wrong.difference.move))
        subjects: list[Hypothesis | str] = [*games.learnt(), *new]
        return not any(self._depends_on_history(subject, new) for subject in subjects)

    def _has_faulty_load(self, new: dict[str, list[WrongReply]]) -> bool:
        """Only in a field that whole games have right, since a fault of the rules may show otherwise after a load."""
        reported = self._games.reported
        self._wrong_from_setup |= {
            f for f, wrongs in new.items() if any(not w.trace.start.position for w in wrongs)
        }
        suspect = with_effects(frozenset(self._wrong_from_setup), reported) | self.unexplained
        for field, wrongs in new.items():
            is_suspect = field in suspect and not all(wrong.is_of_load for wrong in wrongs)
            if not is_suspect and field not in self.unexplained and self._history.is_of_load(wrongs[0]):
                return True
        return False

    def _has_other_ids(self, new: dict[str, list[WrongReply]]) -> bool:
        if "moves" in new and not self._session.dialect.entries and "moves" not in self._rechecked:
            self._numbering = own_numbering(self._games, new["moves"][0], "moves" in self.unexplained)
        if self._numbering:
            self._session.stopped = "its patches cannot be named without its table"
            self._games.forget(list(self._games.compared))
        return bool(self._numbering)

    def _depends_on_history(self, subject: Hypothesis | str, new: dict[str, list[WrongReply]]) -> bool:
        # A table may have dozens of wrong entries, and one of each kind stands for them.
        key = subject.rule if isinstance(subject, Hypothesis) and subject.entry else subject
        if key in self._rechecked:
            return False
        if isinstance(subject, Hypothesis):
            wrongs = support_of(subject, self._games, self._games.sample, enough=1).explained[:1]
        else:
            wrongs = new[subject][:: len(new[subject]) // RECHECKED + 1]
        if any(map(self._history.spoils, wrongs)):
            return True
        self._rechecked.add(key)
        return False

    def _supports(self, left_out: Fields) -> list[Support]:
        """A run that stopped early has not tested its hypotheses, so they get no credit for predictions."""
        games, search, found = self._games, self._search, []
        sees_quilt = {"quilt", "scores"} & games.reported or {"moves", "rejects"} & self._session.features
        believed = credible(games)
        for hypothesis in games.learnt():
            support = (
                support_of(hypothesis, games, games.sample) if hypothesis in believed else Support(hypothesis)
            )
            found.append(support)
            is_blind = "quilt" in hypothesis.flow.reads and not sees_quilt
            is_untested = self._session.stopped or left_out & hypothesis.flow.writes
            if is_untested or is_blind or self.unexplained & support.concerns(games.reported):
                support.predicted = 0
            elif support.explained:
                if support.predicted < PREDICTIONS:
                    newer = (
                        t for t in games.compared if t not in games.sample and games.is_newer(t, hypothesis)
                    )
                    support.predicted += support_of(hypothesis, games, newer, CHALLENGES).predicted
                support.rivals = list(rivals_of(support, games, search))
        return found
