"""Names the differences that no deviation reproduces, from what their turns have in common."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from patchwork_ref.conformance.diagnosis.causes import Cause, Site
from patchwork_ref.conformance.diagnosis.fit import Change
from patchwork_ref.conformance.diagnosis.knowledge import Sign
from patchwork_ref.conformance.diagnosis.symptoms import (
    ANY_EXTENT,
    Symptom,
    agreements,
    roots,
    signs_of,
    symptom,
)
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.tags import Tag, Tags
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
    "still-behind": "the mover stays behind",
    "reaches-end": "the token reaches the last space",
    "overshoot": "the move would pass the last space",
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

# A rule, its subject, and the sign.
Naming = tuple[str, str, Sign]


def likely_causes(
    referees: Sequence[Referee], reported: Collection[str], preferred: Collection[str]
) -> list[Cause]:
    """Of the signs that all of a field's differences have, the one that is least often seen to hold names them."""
    by_field: dict[str, list[tuple[Site, Symptom]]] = {}
    for referee in referees:
        for difference in roots(referee) if referee.differences else ():
            found = symptom(referee, difference)
            by_field.setdefault(found.field, []).append((Site(referee, difference), found))
    rows = [row for referee in referees for row in agreements(referee)] if by_field else []

    @cache
    def times_right(sign: Sign) -> int:
        return sum(sign.tags <= tags and sign.field in fields for fields, tags in rows)

    causes = []
    for group in by_field.values():
        while group:
            hits: dict[Naming, list[tuple[Site, Symptom]]] = {}
            for site, found in group:
                for naming in _namings(found, reported):
                    hits.setdefault(naming, []).append((site, found))
            common = [naming for naming in hits if len(hits[naming]) == len(group)]
            if common:
                best = min(common, key=lambda n: (n[0] not in preferred, times_right(n[2])))
            else:
                best = max(hits, key=lambda n: len(hits[n]) ** 2 / (len(hits[n]) + times_right(n[2])))
            # Where only the refused placements are left, a fault of some placements looks like one of all.
            named, tags = {id(site) for site, _ in hits[best]}, best[2].tags
            if tags & ANY_EXTENT:
                named |= {id(site) for site, found in group if tags - ANY_EXTENT <= found.tags}
            members = sorted(
                (item for item in group if id(item[0]) in named), key=lambda i: not tags <= i[1].tags
            )
            causes.append(_cause(best, members))
            group = [item for item in group if id(item[0]) not in named]
    causes.sort(key=lambda cause: -len(cause.sites))
    return [
        cause for n, cause in enumerate(causes) if not any(_follows(cause, other) for other in causes[:n])
    ]


def _follows(cause: Cause, other: Cause) -> bool:
    """Whether it shows only on turns with a patch that is blamed already."""
    patches = {tag for tag in other.sign.tags if tag[0] == "patch"} if other.subject and other.sign else set()
    return bool(patches) and all(patches <= symptom(*site).tags for site in cause.sites)


def _namings(found: Symptom, reported: Collection[str]) -> Iterator[Naming]:
    signs = [(rule, sign) for rule, sign in signs_of(found, reported) if rule != "patch.ids"]
    for rule, sign in signs:
        if not rule.startswith("patch."):
            yield rule, "", sign
            continue
        name = "owns" if "payday" in sign.tags else "patch"
        for tag in sorted(found.tags, key=str):
            if tag[0] == name:
                yield rule, f"patch {tag[1]}", sign._replace(tags=sign.tags | {tag})
    if all(rule.startswith("patch.") for rule, _ in signs):
        yield _LAST_RESORT.get(found.field, "turn.behind-moves"), "", Sign(found.field, frozenset(), list, "")  # type: ignore[arg-type]


def _cause(naming: Naming, members: Sequence[tuple[Site, Symptom]]) -> Cause:
    rule, subject, sign = naming
    shared: Tags = frozenset.intersection(*(found.tags for _, found in members))
    # A refusal does not say how far it goes.
    shared -= ANY_EXTENT if shared >= ANY_EXTENT else set()
    phrases = [phrase for tag, phrase in _PHRASES.items() if tag in shared]
    phrases += [f"the patch is {tag[1]}" for tag in shared if tag[0] == "patch"]
    step = IMPLEMENTATIONS[rule][0].__name__.strip("_")
    sentence = (
        f"The step `{step}` gives something else in {counted(len(members), 'place')}, by no known deviation."
    )
    if phrases and len(members) > 1:
        sentence += f" In all of them, {'; '.join(phrases)}."
    return Cause(rule, sentence, Change(), subject, False, sites=[site for site, _ in members], sign=sign)
