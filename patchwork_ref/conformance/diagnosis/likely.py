"""Names the differences that no deviation reproduces, from what their turns have in common."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.causes import Cause, Site
from patchwork_ref.conformance.diagnosis.changes import Change
from patchwork_ref.conformance.diagnosis.fit import SAMPLE
from patchwork_ref.conformance.diagnosis.knowledge import NEEDS, SEATS, Sign, sign
from patchwork_ref.conformance.diagnosis.symptoms import (
    ANY_EXTENT,
    Agreement,
    Symptom,
    agreements,
    depending_on,
    field_of,
    hidden_by,
    roots,
    signs_of,
    symptom,
)
from patchwork_ref.conformance.diagnosis.trials import TOLERANCE
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.tags import Tag, Tags
from patchwork_ref.formats.rulebook import section_of
from patchwork_ref.game.events import counted
from patchwork_ref.game.tracing import IMPLEMENTATIONS

_PHRASES: dict[Tag, str] = {
    "setup": "it is the setup",
    "advance": "the move is an advance",
    "buy": "the move is a purchase",
    ("seat", 0): "player 0 moves",
    ("seat", 1): "player 1 moves",
    "payday": "the token reaches a payday",
    "payday-landed": "it lands on the payday",
    "payday-passed": "it passes the payday",
    "payday-left": "the token starts on a payday",
    "payday-second": "the opponent has been to that payday",
    "two-paydays": "it reaches two paydays",
    "new-income": "the patch has an income",
    "leather-taken": "the token reaches leather",
    "leather-gone": "the token enters a space whose leather is gone",
    "leather-discarded": "the quilt has no room for the leather",
    "to-shared": "the token lands on the opponent's",
    "from-shared": "the tokens start on one space",
    "keeps-turn": "the mover should move again",
    "still-behind": "the mover stays behind",
    "reaches-end": "the token reaches the last space",
    "overshoot": "the move would pass the last space",
    "opponent-home": "the opponent is on the last space",
    "game-over": "the game ends",
    "full-quilt": "the quilt is full",
    "exact-price": "the price is all that the player has",
    "wrapped": "the offer runs past the end of the list",
    "few-left": "three patches or fewer are left",
    "rotated": "the patch is turned",
    "mirrored": "the patch is flipped",
    "at-edge": "the patch touches an edge",
    "nested": "the patch reaches round another",
    "detached": "the patch touches no other",
    "crowded": "over a third of the quilt is covered",
    "whole": "no placement of the patch is allowed",
    "part": "other placements of the patch are allowed",
    "no-square": "nobody has a full square",
    "tile-won": "the tile is won",
    "tile-by-leather": "leather completes the square",
    "second-square": "the other player has a square too",
    "tied": "the scores are equal",
    "negative": "a score is below zero",
}
_NUMBERED = {"patch": "the patch is {}", "spaces": "the length of the move is {}"}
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
}


class Naming(NamedTuple):
    rule: str
    subject: str
    sign: Sign


Member = tuple[Site, Symptom]


class Unexplained:
    """The differences that are left, and the places where the engine was right."""

    def __init__(
        self, referees: Sequence[Referee], reported: Collection[str], preferred: Collection[str]
    ) -> None:
        self._referees, self._reported, self._preferred = referees, reported, preferred
        self._rows: dict[str, list[tuple[Tags, Trace, int]]] = {}
        self.fields = {field_of(r, difference) for r in referees for difference in r.differences}
        by_field: dict[str, list[Member]] = {}
        for site in (Site(r, difference) for r in referees if r.differences for difference in roots(r)):
            by_field.setdefault((found := symptom(*site)).field, []).append((site, found))
        named = [item for group in by_field.values() for item in self._grouped(group)]
        named.sort(key=lambda item: -len(item[1]))
        self._named: list[tuple[Naming, list[Member]]] = []
        knock_ons, unsettled = set[str](), set[str]()
        for place, (naming, members) in enumerate(named):
            patches = (other for other, _ in (named[:place] if naming.subject else named))
            if not (
                any(_all_with_patch(other, members) for other in patches)
                or naming.sign.field in knock_ons
                or (naming.sign.field in unsettled and all(_is_mid_turn(site) for site, _ in members))
            ):
                self._named.append((naming, members))
                # A fault in a field that is not reported shows in all that depends on that field.
                shared = Symptom(naming.sign.field, _shared(members))
                signs = (
                    s for rule, s in signs_of(shared, reported) if section_of(rule) == section_of(naming.rule)
                )
                knock_ons.update(*(depending_on(sign.unless) for sign in signs if sign.unless))
                unsettled.update(depending_on(naming.sign.field))
                knock_ons.update(hidden_by(members[0][0].referee, naming.sign.field))

    @property
    def causes(self) -> list[Cause]:
        return [self._cause(*item) for item in self._named]

    @property
    def named_fields(self) -> list[str]:
        return list(dict.fromkeys(naming.sign.field for naming, _ in self._named))

    def is_one_pattern(self, field: str) -> bool:
        """Whether the field's differences share a pattern, on whose turns the engine is hardly ever right."""
        members = [m for naming, group in self._named if naming.sign.field == field for m in group]
        return bool(members) and self._times_right(field, _shared(members)) * TOLERANCE < len(members)

    def could_account_for(self, cause: Cause, explained: Collection[tuple[Trace, int]]) -> bool:
        """A deviation may happen to give some replies of a wider fault that we do not know. It is not blamed.

        `explained` has the turns on which the engine agrees only thanks to some deviation.
        """
        if not self._named:
            return False
        sound = {(r, d) for r in {site.referee for site in cause.sites} for d in roots(r)}
        members = [(site, symptom(*site)) for site in cause.sites if site in sound]
        if not members:
            # It stands only on games that had gone wrong already, so it has to explain its fields wholly.
            sections = {section_of(naming.rule) for naming, _ in self._named}
            fields = {field_of(*site) for site in cause.sites}
            return section_of(cause.rule) in sections or not fields.isdisjoint(self.fields)
        for naming, others in self._named:
            if _all_with_patch(naming, members) and not cause.entry:
                return True
            field, tags = naming.sign.field, naming.sign.tags - ANY_EXTENT
            if _is_set_apart(others, members):
                continue
            alike = [member for member in members if member[1].field == field]
            # A wrong entry of the table shows in other ways as well.
            if len(alike) < len(members) / (1 if cause.entry else 2):
                continue
            is_kin, is_lesser = section_of(cause.rule) == section_of(naming.rule), len(alike) <= len(others)
            if is_lesser and ((is_kin and tags <= _shared(alike)) or (cause.misses and not cause.entry)):
                return True
            if is_lesser or (is_kin and not cause.misses):
                both = [*alike, *others]
                if self._times_right(field, _shared(both), explained) < len(both):
                    return True
        return False

    @cached_property
    def _agreements(self) -> list[tuple[Trace, Agreement]]:
        return [(referee.trace, row) for referee in self._referees for row in agreements(referee)]

    def _times_right(self, field: str, tags: Tags, but_for: Collection[tuple[Trace, int]] = ()) -> int:
        if field not in self._rows:
            self._rows[field] = [(row.tags, t, row.ply) for t, row in self._agreements if field in row.fields]
        return sum(tags <= row and (trace, ply) not in but_for for row, trace, ply in self._rows[field])

    def _grouped(self, group: list[Member]) -> Iterator[tuple[Naming, list[Member]]]:
        """Of the signs that all of a field's differences have, the one that is least often seen to hold names them."""
        times_right = cache(lambda naming: self._times_right(naming.sign.field, naming.sign.tags))
        while group:
            hits: dict[Naming, list[Member]] = {}
            for site, found in group:
                for naming in _namings(found, self._reported):
                    hits.setdefault(naming, []).append((site, found))
            # An entry of the table is the same every time, so it is not at fault if the engine mostly has it right.
            namings = [n for n in hits if not n.subject or times_right(n) < len(hits[n])]
            if common := [naming for naming in namings if len(hits[naming]) == len(group)]:
                sharp = {n: n._replace(sign=_with_side(n.sign, group)) for n in common}
                best = min(
                    common,
                    key=lambda n: (
                        n.rule not in self._preferred,
                        times_right(sharp[n]),
                        times_right(n),
                        n.sign.unless,
                    ),
                )
                if self._times_right(best.sign.field, _shared(group)) > len(group):
                    best = self._head_of_section(hits, len(group)) or best
            else:
                best = max(namings, key=lambda n: len(hits[n]) ** 2 / (len(hits[n]) + times_right(n)))
            # Where only the refused placements are left, a fault of some placements looks like one of all.
            named, tags = {id(site) for site, _ in hits[best]}, best.sign.tags
            if tags & ANY_EXTENT:
                named |= {id(site) for site, found in group if tags - ANY_EXTENT <= found.tags}
            yield best, sorted((i for i in group if id(i[0]) in named), key=lambda i: not tags <= i[1].tags)
            group = [item for item in group if id(item[0]) not in named]

    def _head_of_section(self, hits: Mapping[Naming, list[Member]], count: int) -> Naming | None:
        """One slip may break several rules of a section, each more often than not. That says more than a vague sign."""
        by_section: dict[str, list[Naming]] = {}
        for naming, members in hits.items():
            if not naming.subject and self._times_right(naming.sign.field, _shared(members)) < len(members):
                by_section.setdefault(section_of(naming.rule), []).append(naming)
        for namings in by_section.values():
            if len({id(site) for naming in namings for site, _ in hits[naming]}) == count:
                return max(namings, key=lambda naming: len(hits[naming]))
        return None

    def _cause(self, naming: Naming, members: Sequence[Member]) -> Cause:
        rule, subject, sign = naming
        step, sites = IMPLEMENTATIONS[rule][0].__name__.strip("_"), [site for site, _ in members]
        sentence = f"The step `{step}` gives something else in {counted(len(sites), 'place')}, by no known deviation."
        if len(members) > 1 and (phrases := [*self._in_common(sign, members), *_same_gap(sites)]):
            sentence += f" In all of them, {'; '.join(phrases)}."
        return Cause(rule, sentence, Change(), subject, False, sites=sites, sign=sign)

    def _in_common(self, sign: Sign, members: Sequence[Member]) -> list[str]:
        """What the places share, less what does not set them apart from those where the engine is right."""
        shared = _shared(members)
        # A refusal does not say how far it goes.
        shared -= ANY_EXTENT if shared >= ANY_EXTENT else set()
        phrases = _PHRASES | {tag: _NUMBERED[tag[0]].format(tag[1]) for tag in shared if tag[0] in _NUMBERED}
        told = frozenset(shared & phrases.keys())
        fewest = self._times_right(sign.field, told)
        for tag in reversed(phrases):
            if tag in told - sign.tags - ANY_EXTENT and self._times_right(sign.field, told - {tag}) == fewest:
                told -= {tag}
        return [phrase for tag, phrase in phrases.items() if tag in told]


def _shared(members: Sequence[Member]) -> Tags:
    return frozenset.intersection(*(found.tags for _, found in members))


def _with_side(sign: Sign, members: Sequence[Member]) -> Sign:
    """Differences that all lie on one side of a rule's boundary speak for that rule."""
    shared, ruleset = _shared(members), members[0][0].referee.trace.ruleset
    sides = (side for side in sign.sides(ruleset) if shared.issuperset(side) and sign.sides is not SEATS)
    return sign._replace(tags=sign.tags.union(*sides))


def _is_set_apart(rest: Sequence[Member], members: Sequence[Member]) -> bool:
    """Differences that all concern one patch say nothing of the others, and those of play nothing of the setup."""
    theirs, ours = _shared(rest), _shared(members)
    patches = {tag for tag in theirs if tag[0] == "patch"} if len(rest) >= SAMPLE else set()
    return "setup" in ours - theirs or not patches <= ours


def _is_mid_turn(site: Site) -> bool:
    """While leather is due, the rest of the position has not been compared, and may be wrong already."""
    return site.referee.states[site.difference.ply].leather_due


def _same_gap(sites: Sequence[Site]) -> list[str]:
    gaps = {difference.gap for _, difference in sites}
    if len(gaps) > 1 or not (gap := gaps.pop()) or sites[0].difference.seat is None:
        return []
    return [f"`{sites[0].difference.field}` is {abs(gap)} too {'high' if gap > 0 else 'low'}"]


def _all_with_patch(naming: Naming, members: Sequence[Member]) -> bool:
    """Whether they show only on turns with the patch that is blamed."""
    patches = {tag for tag in naming.sign.tags if tag[0] == "patch"} if naming.subject else set()
    return bool(patches) and patches <= _shared(members)


def _namings(found: Symptom, reported: Collection[str]) -> Iterator[Naming]:
    signs = [(rule, sign) for rule, sign in signs_of(found, reported) if rule != "patch.ids"]
    for rule, shown in signs:
        if not rule.startswith("patch."):
            yield Naming(rule, "", shown)
            continue
        if not any(shown in ways for ways in NEEDS[rule]):
            # A price that is wrong shows when it is paid.
            continue
        name = "owns" if "payday" in shown.tags else "patch"
        for tag in sorted((tag for tag in found.tags if tag[0] == name), key=str):
            yield Naming(rule, f"patch {tag[1]}", shown._replace(tags=shown.tags | {tag}))
    if all(rule.startswith("patch.") for rule, _ in signs):
        yield Naming(_LAST_RESORT.get(found.field, "turn.behind-moves"), "", sign(found.field))
