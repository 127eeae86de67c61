"""What a run must compare before a rule passes, and where breaking the rule would show."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from patchwork_ref.conformance.model.moment import Moment, Tag, Tags
from patchwork_ref.conformance.model.tags import shown_by
from patchwork_ref.game.ruleset import Ruleset

# It holds each figure that it depends on, so a goal that two editions share is equal in both.
Goal = Hashable
_NO_FEATURES = frozenset[str]()


@dataclass(frozen=True, eq=False)
class Goals:
    """Goals of one sort. An engine that is wrong about one gives a wrong `field` in any reply that would meet it."""

    name: str
    field: str
    of: Callable[[Ruleset], Iterable[Goal]]
    # Takes the moments of a game in which the field was compared and right, and the goals that are still open.
    met: Callable[[Sequence[Moment], Collection[Any]], Iterable[Goal]]
    # A goal applies only to an engine with all these features.
    features: Callable[[Any], frozenset[str]] = lambda goal: _NO_FEATURES

    def __repr__(self) -> str:
        return f"<{self.name}>"


def needing(*features: str) -> Callable[[Goal], frozenset[str]]:
    needed = frozenset(features)
    return lambda goal: needed


Cases = Callable[[Ruleset], Iterable[Sequence[Tag]]]


def either(name: str, *values: object) -> Cases:
    return lambda ruleset: [[(name, value)] for value in values]


def each(*tags: Tag) -> Cases:
    return lambda ruleset: [[tag] for tag in tags]


def each_patch(name: str) -> Cases:
    return lambda ruleset: [[(name, patch), ("ruleset", ruleset.name)] for patch in ruleset.patch]


def each_mark(marks: Callable[[Ruleset], Iterable[int]], *names: str) -> Cases:
    """Each mark of the track is landed on and stopped short of, which pins it from both sides."""
    return lambda ruleset: [
        [*((name, space) for name in names), ("ruleset", ruleset.name)]
        for mark in marks(ruleset)
        for space in (mark - 1, mark)
        if 0 < space <= ruleset.last_space
    ]


def once(ruleset: Ruleset) -> Iterable[Sequence[Tag]]:
    return [[]]


SEATS = either("seat", 0, 1)


class Sign(NamedTuple):
    """Breaking the rule would show in this field, in a reply with these tags.

    As a goal, it has to be seen right in each of the `cases`. If the engine reports the field `unless`, the fault
    would show there instead.
    """

    field: str
    tags: Tags
    cases: Cases
    unless: str

    def fits(self, field: str, tags: Tags, reported: Collection[str]) -> bool:
        return self.field == field and self.tags <= tags and self.unless not in reported


def sign(field: str, *tags: Tag, cases: Cases = SEATS, unless: str = "") -> Sign:
    return Sign(field, frozenset(tags), cases, unless)


# For each rule, what a run must see. Any one member of a tuple will do.
GOALS: dict[str, list[tuple[Goals, ...]]] = {}
# Where a rule could be broken, and of those the signs by which a failure may be named after it.
SIGNS: dict[str, list[Sign]] = {}
NAMING_SIGNS: dict[str, list[Sign]] = {}


def shown(rule: str, *ways: Sign) -> None:
    needed(rule, *ways)
    hinted(rule, *ways)


def needed(rule: str, *ways: Sign | Goals) -> None:
    """A right reply here is needed to pass the rule, but a wrong one is another rule's."""
    GOALS.setdefault(rule, []).append(tuple(_goals_of(way) if isinstance(way, Sign) else way for way in ways))


def hinted(rule: str, *signs: Sign) -> None:
    """A wrong reply here may be the rule's, but a right one does not pass it."""
    suspected(rule, *signs)
    NAMING_SIGNS.setdefault(rule, []).extend(signs)


def suspected(rule: str, *signs: Sign) -> None:
    """A wrong reply here could be the rule's, though the move seems to have nothing to do with it."""
    SIGNS.setdefault(rule, []).extend(signs)


def _goals_of(sign: Sign) -> Goals:
    def of(ruleset: Ruleset) -> set[Tags]:
        return {sign.tags.union(case) for case in sign.cases(ruleset)} or {sign.tags}

    def met(moments: Sequence[Moment], wanted: Collection[Tags]) -> Iterator[Tags]:
        for moment in moments:
            for tags in shown_by(moment, sign.field):
                if sign.tags <= tags:
                    yield from filter(tags.issuperset, wanted)

    return Goals(" ".join([f"{sign.field}:", *sorted(map(str, sign.tags))]), sign.field, of, met)
