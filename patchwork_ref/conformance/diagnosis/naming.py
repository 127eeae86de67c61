"""Names the rule for differences that nothing explains: of those that their moves exercised, the one that fits best."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from patchwork_ref.conformance.catalogue.goals import NAMING_SIGNS
from patchwork_ref.conformance.diagnosis.causes import field_of, last_of
from patchwork_ref.conformance.diagnosis.games import Games
from patchwork_ref.conformance.model.fields import Fields
from patchwork_ref.conformance.model.moment import Tags
from patchwork_ref.conformance.model.tags import ANY_EXTENT, reply_tags, shown_by
from patchwork_ref.conformance.model.trace import group_of
from patchwork_ref.conformance.verdict.compare import WrongReply
from patchwork_ref.conformance.verdict.coverage import Right, right_fields
from patchwork_ref.conformance.verdict.suspects import LOAD
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.quilt import in_corner

# Right and wrong replies are counted in so many games, and a name is chosen by so many wrong ones.
GAMES, WRONG_REPLIES = 150, 600
# So few moves are single entries of a table, and follow no pattern.
FEW = 3
_ACTIONS: Tags = frozenset(["advance", "buy"])


class Name(NamedTuple):
    rule: str
    subject: str
    # Where it shows.
    way: str
    tags: Tags

    def fits(self, wrong: WrongReply) -> bool:
        way, tags = sign_of(wrong)
        return way == self.way and self.tags <= tags


def sign_of(wrong: WrongReply) -> tuple[str, Tags]:
    if (field := field_of(wrong)) != wrong.field:
        return field, reply_tags(last_of(wrong), field)
    move, later = wrong.difference.move, wrong.game.moments[wrong.difference.index :]
    made = next((moment.move for moment in later if moment.request == "play"), None) if move else None
    # A patch that was refused, and then taken in another place, is denied only in part.
    if move and made and wrong.difference.actual == "refused" and group_of(made) == group_of(move):
        return wrong.way, wrong.tags - {"whole"}
    return wrong.way, wrong.tags


def wrong_moves(wrongs: Sequence[WrongReply]) -> list[str]:
    return sorted(
        {text for wrong in wrongs for text in wrong.difference.moves or [str(wrong.difference.move)]}
    )


class Namer:
    def __init__(self, games: Games) -> None:
        self._games, every = games, list(games.compared.values())
        self._sample = every[:: len(every) // GAMES + 1]

    def name(self, wrongs: Sequence[WrongReply], rule: str = "") -> tuple[Name, list[WrongReply]]:
        """With the differences that bear its sign. The name is that of the `rule`, if some move exercised it."""
        found = {wrong: sign_of(wrong) for wrong in wrongs[:: len(wrongs) // WRONG_REPLIES + 1]}
        if self._lacks_placements(wrongs):
            return Name("place.anywhere", "", "denied", frozenset(["buy"])), list(found)
        # A patch may be denied altogether for many reasons, but in some places only for where it lies.
        found = {wrong: sign for wrong, sign in found.items() if sign[1] & ANY_EXTENT == {"part"}} or found
        hits: dict[Name, list[WrongReply]] = {}
        for wrong, (way, tags) in found.items():
            for name in _names(way, tags, self._games.reported):
                hits.setdefault(name, []).append(wrong)
        # Where the engine is wrong only after one kind of action, the other kind says nothing for or against a rule.
        action = frozenset.intersection(*(tags for _, tags in found.values())) & _ACTIONS
        sampled = set(self._sample)

        def preference(name: Name) -> tuple[float, bool]:
            """Of two that fit as well, the rule that forbids the move."""
            wrong = sum(each.game in sampled for each in hits[name]) or 1
            precision = wrong / (wrong + self._times_right(name.way, name.tags | action))
            return len(hits[name]) * precision, name.rule in name.tags

        # One patch's entry is no name for what is mostly wrong with others.
        hits = {
            name: hit for name, hit in hits.items() if not name.subject or 2 * len(hit) > len(found)
        } or hits
        # Long games have more of every tag, so a sign that fits only most differences may be mere company.
        fitting = [name for name in hits if len(hits[name]) == len(found)]
        if not fitting and all(way == "allowed" for way, _ in found.values()):
            # Each such move breaks its rule outright, however often the engine refuses others like it.
            fitting = [name for name in hits if len(hits[name]) == max(map(len, hits.values()))]
        best = max([name for name in hits if name.rule == rule] or fitting or hits, key=preference)
        return best, hits[best]

    def _lacks_placements(self, wrongs: Sequence[WrongReply]) -> bool:
        """Whether it only denies a few purchases, of patches that it allows elsewhere the same way up."""
        extents = {sign_of(wrong)[1] & ANY_EXTENT for wrong in wrongs[:WRONG_REPLIES]}
        is_in_part = {"part"} in extents and {"whole"} not in extents
        if (
            not (is_in_part and all(wrong.way == "denied" for wrong in wrongs))
            or len(texts := wrong_moves(wrongs)) > FEW
        ):
            return False
        allowed = set().union(*(trace.orientations[0] for trace in self._games.compared))
        return all(
            isinstance(m, Buy) and (m.patch, in_corner(m.cells)) in allowed for m in map(parse_move, texts)
        )

    @cached_property
    def _right(self) -> list[Right]:
        return [right for game in self._sample for right in right_fields(game)]

    def _times_right(self, way: str, tags: Tags) -> int:
        # A list would count for every kind of illegal move at once.
        moments = (moment for moment, fields in self._right if way in fields and moment.request != "moves")
        return sum(tags <= shown for moment in moments for shown in shown_by(moment, way))


def _names(way: str, tags: Tags, reported: Fields) -> Iterator[Name]:
    signs = [
        (rule, sign) for rule, own in NAMING_SIGNS.items() for sign in own if sign.fits(way, tags, reported)
    ]
    for rule, sign in signs:
        if not rule.startswith("patch."):
            yield Name(rule, "", way, sign.tags)
        elif rule != "patch.ids":
            kind = "owns" if "payday" in sign.tags else "patch"
            for tag in sorted((tag for tag in tags if tag[0] == kind), key=str):
                yield Name(rule, f"patch {tag[1]}", way, sign.tags | {tag})
    if "load" in tags:
        yield Name(LOAD, "", way, frozenset(["load"]))
    elif all(rule.startswith("patch.") for rule, _ in signs):
        # No rule's sign fits, so it is the first that shows in this field at all.
        first = next(
            r
            for r, own in NAMING_SIGNS.items()
            if r[:6] not in ("setup.", "patch.") and any(s.field == way for s in own)
        )
        yield Name(first, "", way, frozenset())
