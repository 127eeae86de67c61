"""Names the rule for differences that nothing explains: the one whose sign tells best where the engine is wrong."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.knowledge import NEEDS
from patchwork_ref.conformance.diagnosis.symptoms import (
    ANY_EXTENT,
    Agreement,
    Site,
    Symptom,
    agreements,
    signs_of,
    symptom,
    visible,
)
from patchwork_ref.conformance.model.tags import Tags
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.formats.states import StateView

# Games in which right and wrong replies are counted.
GAMES = 150
_ACTIONS: Tags = frozenset(["advance", "buy"])
# For a field that no sign accounts for.
_LAST_RESORT = {
    "time": "buy.time",
    "buttons": "buy.pay",
    "income": "patch.income",
    "quilt": "place.named-cells",
    "circle": "buy.token-moves",
    "other": "turn.opponent-untouched",
    "leather": "leather.at-once",
    "leather-list": "leather.spaces",
    "tile": "tile.award",
    "scores": "score.at-end",
    "winner": "score.winner",
    "denied": "buy.next-three",
    "allowed": "place.anywhere",
    "turn": "turn.behind-moves",
    "over": "end.both-home",
}


class Name(NamedTuple):
    rule: str
    subject: str
    sign: Symptom


class Namer:
    def __init__(self, referees: Collection[Referee]) -> None:
        self._referees = list(referees)[:: len(referees) // GAMES + 1]
        views = (reply for r in referees for reply in r.trace.replies[-1:] if isinstance(reply, StateView))
        self._reported = frozenset().union(*map(visible, views))

    def name(self, sites: Sequence[Site]) -> tuple[Name, list[Site]]:
        """With the differences that bear its sign."""
        sampled = {*self._referees}
        # A patch may be denied altogether for many reasons, but in some places only for where it lies.
        found = {site: symptom(*site) for site in sites}
        found = {site: each for site, each in found.items() if each.tags & ANY_EXTENT == {"part"}} or found
        # Where the engine is wrong only after one kind of action, the other kind says nothing for or against a rule.
        action = frozenset.intersection(*(each.tags for each in found.values())) & _ACTIONS
        hits: dict[Name, list[Site]] = {}
        for site, each in found.items():
            for name in _names(each, self._reported):
                hits.setdefault(name, []).append(site)

        def fit(name: Name) -> float:
            right = self._times_right(name.sign.field, name.sign.tags | action)
            wrong = sum(site.referee in sampled for site in hits[name]) or 1
            return len(hits[name]) * wrong / (wrong + right)

        # Long games have more of every tag, so a sign that fits only most differences may be mere company.
        best = max([name for name in hits if len(hits[name]) == len(found)] or hits, key=fit)
        return best, hits[best]

    @cached_property
    def _rows(self) -> list[Agreement]:
        return [row for referee in self._referees for row in agreements(referee, is_wary=False)]

    def _times_right(self, field: str, tags: Tags) -> int:
        return sum(tags <= row.tags and field in row.fields for row in self._rows)


def _names(found: Symptom, reported: Collection[str]) -> Iterator[Name]:
    signs = [(rule, sign) for rule, sign in signs_of(found, reported) if rule != "patch.ids"]
    for rule, sign in signs:
        if not rule.startswith("patch."):
            yield Name(rule, "", Symptom(sign.field, sign.tags))
        elif any(sign in ways for ways in NEEDS[rule]):
            kind = "owns" if "payday" in sign.tags else "patch"
            for tag in sorted((tag for tag in found.tags if tag[0] == kind), key=str):
                yield Name(rule, f"patch {tag[1]}", Symptom(sign.field, sign.tags | {tag}))
    if all(rule.startswith("patch.") for rule, _ in signs):
        yield Name(_LAST_RESORT[found.field], "", Symptom(found.field, frozenset()))
