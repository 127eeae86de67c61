"""Which rules a run has seen, and which it can still learn about.

A rule is seen only in replies that the true rules give. Under a deviation that pays no income, an engine would
agree with any track.
"""

from dataclasses import replace

from patchwork_ref.conformance.diagnosis.coverage import Coverage
from patchwork_ref.conformance.diagnosis.dossier import Dossier
from patchwork_ref.conformance.diagnosis.doubts import behind_fields
from patchwork_ref.conformance.diagnosis.symptoms import Symptom
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.game.ruleset import Ruleset


class Sight:
    def __init__(self, session: Session, dossier: Dossier) -> None:
        self._session, self._dossier = session, dossier
        self._latest: tuple[Variant, Coverage, set[Trace]] | None = None

    def settled(self) -> set[str]:
        """The rules that no more games can pass or explain: broken already, or behind a closed field."""
        search = self._dossier.search
        broken = {
            rule
            for claim in self._dossier.claims()
            if not claim.subject
            for rule in (claim.rule, *claim.also)
        }
        return broken | behind_fields(search.closed, search.reported)

    def wanted(self, ruleset: Ruleset) -> list[Symptom]:
        is_first = ruleset == self._dossier.rulesets[0]
        return list(dict.fromkeys(self.coverage().to_steer_for(ruleset.name, is_first, self.settled())))

    def coverage(self) -> Coverage:
        dossier, plain = self._dossier, self._plain()
        if not self._latest or self._latest[0] != plain:
            self._latest = (
                plain,
                Coverage(list(map(plain.table, dossier.rulesets)), self._session.features),
                set(),
            )
        _, coverage, counted = self._latest
        for trace, referee in dossier.referees.items():
            if trace not in counted:
                counted.add(trace)
                coverage.add(referee if plain == dossier.variant else dossier.judge(plain, trace))
        return coverage

    def _plain(self) -> Variant:
        """The true steps, with the engine's own table and track, and its way of reading a move."""
        variant = self._dossier.variant
        plain = Variant(variant.replacing("convention"))
        for ruleset in self._dossier.rulesets:
            own = variant.table(ruleset)
            if (
                table := replace(ruleset, patches=own.patches, paydays=own.paydays, leather=own.leather)
            ) != ruleset:
                plain = plain.with_table(table)
        return plain
