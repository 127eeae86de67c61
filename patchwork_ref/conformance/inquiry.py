"""Plays each batch of games as nearly as the engine can, and learns from it."""

from collections.abc import Callable, Iterable, Sequence

from patchwork_ref.conformance.diagnosis.claims import Claim
from patchwork_ref.conformance.diagnosis.conclusion import credible
from patchwork_ref.conformance.diagnosis.deals import Deals
from patchwork_ref.conformance.diagnosis.dossier import Dossier
from patchwork_ref.conformance.diagnosis.history import History
from patchwork_ref.conformance.diagnosis.numbering import own_numbering
from patchwork_ref.conformance.diagnosis.support import (
    CHALLENGES,
    PREDICTIONS,
    Support,
    challenges,
    does_as_well,
    rivals_of,
    support_of,
)
from patchwork_ref.conformance.diagnosis.symptoms import Site, field_of
from patchwork_ref.conformance.model.variant import REFERENCE, carried_over
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.suite.generate import record_of
from patchwork_ref.conformance.suite.passages import is_playable
from patchwork_ref.conformance.suite.questions import Questioner
from patchwork_ref.conformance.suite.scripts import Script
from patchwork_ref.conformance.suite.steer import adapted, states_of
from patchwork_ref.formats.rulesets import is_builtin
from patchwork_ref.game.ruleset import Ruleset

# How often a batch may be played: games that went astray go again, under what has been learnt since.
ATTEMPTS = 4
# How often claims are challenged. One that falls may give way to another.
ROUNDS = 3
# Of a field that is closed, so many differences are asked for again.
RECHECKED = 3


class Inquiry:
    def __init__(self, session: Session, dossier: Dossier, on_game: Callable[[Referee], None]) -> None:
        self.session, self.dossier, self._on_game = session, dossier, on_game
        self.history, self.deals = History(session, dossier.declared), Deals()
        self.questioner = Questioner()
        self.numbering: Failure | None = None
        self.games = self.replies = 0
        self._rechecked: set[Claim | str] = set()

    @property
    def seen_directly(self) -> list[Failure]:
        return [*self.history.failures.values(), *filter(None, [self.deals.failure, self.numbering])]

    def carry_over(self, source: Ruleset, target: Ruleset) -> None:
        variant = self.dossier.variant
        if (table := carried_over(source, variant.table(source), variant.table(target))) != variant.table(
            target
        ):
            self.dossier.adopt(variant.with_table(table))

    def play(self, scripts: Sequence[Script], adapts: bool = True) -> list[Referee]:
        played: list[Referee] = []
        for attempt in range(ATTEMPTS):
            before, known = self.dossier.variant, self._knowledge
            sent = [self._adapted(script) if adapts else script for script in scripts if self._suits(script)]
            referees = self.take(self.session.play_all(sent, before))
            if referees is None and not self.session.stopped:
                continue
            if referees is None:
                break
            played += referees
            pairs = zip(filter(self._suits, scripts), sent, referees, strict=False)
            has_learnt = known != self._knowledge
            scripts = [
                script
                for script, adapted, referee in pairs
                if _went_astray(adapted, referee) and (has_learnt or (referee.trace.was_cut and not attempt))
            ]
            if not scripts or self.session.stopped:
                break
        else:
            if referees is None:
                self.session.stopped = self.session.stopped or "its replies depend on more than the game"
        return played

    def take(self, games: Iterable[Referee]) -> list[Referee] | None:
        """Learns from a batch. `None` if something spoilt it, and it has to be played again."""
        dossier, search = self.dossier, self.dossier.search
        variant, closed, seats = dossier.variant, search.closed, repr(self.session.dialect.seats)
        known, referees = set(dossier.referees), list(map(self.add, games))
        if self.history.is_unsteady:
            self._steady(referees)
        if seats == repr(self.session.dialect.seats) and self._learn():
            return referees
        dossier.forget(dossier.referees.keys() - known)
        dossier.adopt(variant)
        search.closed = closed
        return None

    def add(self, referee: Referee) -> Referee:
        trace = referee.trace
        self.games += 1
        self.replies += len(referee.plies)
        if trace.is_dealt and trace.replies:
            self.deals.check(trace, self.dossier.variant.table(trace.ruleset))
        self.dossier.add(referee)
        self._on_game(referee)
        return referee

    def challenge(self) -> None:
        """Gives each claim that could be confirmed the games that are most likely to refute it."""
        dossier, met = self.dossier, set[Claim]()
        for _ in range(ROUNDS):
            scripts: list[Script] = []
            for claim in credible(dossier) if "deal-only" not in self.session.declared else ():
                support = (
                    support_of(claim, dossier, dossier.search.games) if claim not in met else Support(claim)
                )
                met.add(claim)
                if support.sites and dossier.search.closed.isdisjoint(
                    support.concerns(dossier.search.reported)
                ):
                    scripts += challenges(support, rivals_of(support, dossier), dossier)
            if not scripts or self.session.stopped:
                return
            dossier.search.games |= {
                r.trace: r for r in self.play(scripts, adapts=False) if r.trace in dossier.referees
            }

    def supports(self) -> list[Support]:
        """For each claim. A run that stopped early has not tested them, so they get no credit for predictions."""
        dossier, claims, found = self.dossier, credible(self.dossier), []
        games, closed, reported = dossier.search.games, dossier.search.closed, dossier.search.reported
        sees_quilt = {"quilt", "scores"} & reported or {"moves", "rejects"} & self.session.features
        for claim in dossier.learnt():
            support = support_of(claim, dossier, games) if claim in claims else Support(claim)
            found.append(support)
            is_blind = "quilt" in claim.flow.reads and not sees_quilt
            if self.session.stopped or is_blind or not closed.isdisjoint(support.concerns(reported)):
                support.predicted = 0
            elif support.sites:
                if support.predicted < PREDICTIONS:
                    newer = (t for t in dossier.referees if t not in games and dossier.is_newer(t, claim))
                    support.predicted += support_of(claim, dossier, newer, CHALLENGES).predicted
                support.rivals = list(self._other_accounts(support))
        return found

    def _other_accounts(self, support: Support) -> Iterable[Claim]:
        dossier, claim = self.dossier, support.claim
        held = dossier.claims()
        for variant in (c.applied(claim.without(dossier.variant)) for c in rivals_of(support, dossier)):
            for rival in (other for other in dossier.claims(variant) if other not in held):
                is_another = rival.rule != claim.rule or not (rival.steps or claim.steps)
                if (
                    is_another
                    and rival.price <= claim.price
                    and does_as_well(variant, support, dossier, dossier.referees)
                ):
                    yield rival

    @property
    def _knowledge(self) -> object:
        session = self.session
        return self.dossier.variant, *map(len, (session.avoided, session.health.untried, session.features))

    def _suits(self, script: Script) -> bool:
        """A game with `undo` is adapted move by move, which cannot mend its circle."""
        has_our_patches = (
            not (script.needs and script.circle) or set(script.circle) == script.ruleset.patch.keys()
        )
        return script.needs <= self.session.features and has_our_patches

    def _adapted(self, script: Script) -> Script:
        variant, is_legal = self.dossier.variant, is_builtin(script.ruleset) or is_playable(script)
        if script.needs or (is_legal and variant == REFERENCE):
            return script
        match = adapted(script.record, script.ruleset, variant)
        if (game := record_of(match, script.ruleset)) == script.record and is_legal:
            return script
        return self.questioner.script(game, states_of(match))

    def _steady(self, referees: Sequence[Referee]) -> None:
        closed = self.dossier.search.closed
        for referee in referees:
            if any(field_of(referee, difference) not in closed for difference in referee.differences):
                self.dossier.forget([referee.trace])
                if steady := self.history.steadied(referee):
                    self.dossier.add(steady)

    def _learn(self) -> bool:
        """False if a difference proves to depend on more than its game."""
        dossier = self.dossier
        if not dossier.sites() or self.session.stop_if_out_of_step():
            return True
        if self._has_other_ids():
            return False
        dossier.learn()
        if self._has_other_ids():
            return False
        sites = dossier.sites()
        for site in sites.get("moves", ()):
            self.session.avoided.update(
                p.kind
                for p in site.trace.asks[site.difference.index].probes
                if site.difference.actual == "accepted"
            )
        subjects: list[Claim | str] = [*dossier.learnt(), *sites]
        for subject in subjects:
            # A table may have dozens of wrong entries, and one of each kind stands for them.
            key = subject.rule if isinstance(subject, Claim) and subject.entry else subject
            if key not in self._rechecked:
                if any(
                    self.history.spoils(site, dossier.referees.values())
                    for site in self._witnesses(subject, sites)
                ):
                    return False
                self._rechecked.add(key)
        return True

    def _has_other_ids(self) -> bool:
        if failure := own_numbering(self.dossier):
            self.numbering, self.session.stopped = failure, "its patches cannot be named without its table"
            self.dossier.forget(list(self.dossier.referees))
        return bool(failure)

    def _witnesses(self, subject: Claim | str, sites: dict[str, list[Site]]) -> list[Site]:
        if isinstance(subject, Claim):
            return support_of(subject, self.dossier, self.dossier.search.games, enough=1).sites[:1]
        return sites[subject][:: len(sites[subject]) // RECHECKED + 1]


def _went_astray(script: Script, referee: Referee) -> bool:
    return referee.trace.was_cut or tuple(referee.moves) != script.record.moves
