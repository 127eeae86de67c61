"""Which rules a run has seen from every side, and what it still lacks."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.knowledge import NEEDS, Sign
from patchwork_ref.conformance.diagnosis.sides import sides_of
from patchwork_ref.conformance.diagnosis.symptoms import ANY_EXTENT, Symptom, agreements, visible
from patchwork_ref.conformance.diagnosis.tally import Tally, as_stored
from patchwork_ref.conformance.model.fields import OF_RESULT
from patchwork_ref.conformance.model.tags import Tags, Turn
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.ruleset import Ruleset

# These are seen by asking in a position, not by getting there, so no game is steered towards them.
UNSTEERED = frozenset(["allowed", "listed", "question", "restart", "exit", "undo"])
_OF_FEATURE = {"moves": ("allowed", "listed", "question"), "rejects": ("allowed", "question")}
_UNLOCKING = {
    **{f"The feature `{name}`": fields for name, fields in _OF_FEATURE.items()},
    **{f"The field `{name}`": (name,) for name in ("scores", "tile", "winner", "quilt", "circle", "income")},
}


class _Way(NamedTuple):
    sign: Sign
    # Its sides that are not yet seen, by name.
    goals: dict[str, Tags]


class Coverage:
    """A rule is seen once each side of its boundaries is, and each of its entries in the classes of faults.

    A side that names no ruleset is needed once, under whichever ruleset shows it.
    """

    def __init__(self, rulesets: Sequence[Ruleset], features: Collection[str]) -> None:
        self._of_features = {"restart", *_shown_by(features)}
        self.reported = set(self._of_features)
        self.reached: set[str] = set()
        self._features, self._tally = features, Tally(rulesets, features)
        self._open = [
            (rule, [_Way(sign, sides_of(sign, rulesets)) for sign in ways])
            for rule in NEEDS
            for ways in NEEDS[rule]
        ]

    def add(self, referee: Referee) -> None:
        trace, fields = referee.trace, set(self._of_features)
        for reply in (trace.replies[:1] + trace.replies[-1:]) if referee.plies else ():
            fields.update(visible(reply) if isinstance(reply, StateView) else ())
        self.reported |= fields
        if referee.moves:
            self.reached.add(trace.ruleset.name)
        self._tally.add(referee)
        ways = [
            way
            for _, ways in self._open
            for way in ways
            if way.sign.field in fields and self._is_usable(way.sign)
        ]
        if (script := as_stored(referee)) and not referee.differences:
            listed = {
                side for feature in ("", *self._features) for side in script.cover.sides.get(feature, ())
            }
            for way in ways:
                for side in way.goals.keys() & listed:
                    del way.goals[side]
            if trace.previous and any(way.sign.field == "restart" for way in ways):
                self.saw("restart")
        else:
            _strike_agreed(referee, ways)
        self._close()

    def saw(self, field: str) -> None:
        """For what no game shows: an exit, or undoing."""
        for _, ways in self._open:
            for way in ways:
                if way.sign.field == field:
                    way.goals.clear()
        self._close()

    @property
    def unseen(self) -> set[str]:
        return self._tally.lacking(self.reported, self._with_open_sides)

    def summary(self) -> str:
        return self._tally.summary(self.reported)

    @property
    def _with_open_sides(self) -> set[str]:
        return {rule for rule, _ in self._open}

    def to_steer_for(self, ruleset: str, is_first: bool, settled: Collection[str]) -> list[Symptom]:
        return [
            Symptom(way.sign.field, goal)
            for rule, ways in self._open
            for way in ways
            if rule not in settled and self._is_usable(way.sign) and way.sign.field not in UNSTEERED
            for _, goal in sorted(way.goals.items())
            if _ruleset_of(goal) == ruleset or (is_first and not _ruleset_of(goal))
        ]

    def unlocks(self, unchecked: Sequence[str], declared: Collection[str]) -> Iterator[tuple[str, list[str]]]:
        """Each rule under the first thing that would unlock it, with the largest gain first."""
        # A feature that a failure has put out of use comes back with the fix.
        gained = _shown_by(declared) - self.reported
        hidden, at_hand = self._unlocked_by(gained), self.reported | gained
        left = [rule for rule in unchecked if rule not in hidden]
        missing = {what: new for what, fields in _UNLOCKING.items() if (new := {*fields} - at_hand)}
        while missing:
            gains = {
                what: self._unlocked_by({*gained, *missing[what]}).intersection(left) for what in missing
            }
            best = max(gains, key=lambda what: len(gains[what]))
            if not gains[best]:
                return
            yield best, [rule for rule in left if rule in gains[best]]
            left = [rule for rule in left if rule not in gains[best]]
            gained.update(missing.pop(best))

    def _unlocked_by(self, fields: Collection[str]) -> set[str]:
        """The unseen rules that lack nothing but signs in these fields."""
        blocked = {rule for rule, ways in self._open if not any(way.sign.field in fields for way in ways)}
        return self._with_open_sides - blocked

    def _is_usable(self, sign: Sign) -> bool:
        return sign.field in self.reported and sign.unless not in self.reported

    def _close(self) -> None:
        self._open = [(rule, ways) for rule, ways in self._open if all(way.goals for way in ways)]


def _shown_by(features: Iterable[str]) -> set[str]:
    return {field for name in features for field in _OF_FEATURE.get(name, ())}


def _strike_agreed(referee: Referee, ways: Sequence[_Way]) -> None:
    editions = ("", referee.trace.ruleset.name)
    wanted = [
        (way, side) for way in ways for side, goal in way.goals.items() if _ruleset_of(goal) in editions
    ]
    rows = list(agreements(referee, {way.sign.field for way, _ in wanted})) if wanted else []
    tags = [row.tags for row in rows]
    anywhere = frozenset().union(*tags)
    for way, side in wanted:
        goal = way.goals[side]
        if goal <= anywhere and any(
            way.sign.field in row.fields for row in compress(rows, map(goal.issubset, tags))
        ):
            del way.goals[side]


@cache
def _ruleset_of(goal: Tags) -> str:
    return next((str(tag[1]) for tag in goal if tag[0] == "ruleset"), "")


def reached_by(turns: Sequence[Turn], goals: Iterable[Symptom]) -> list[Symptom]:
    """The goals that an engine would be seen to meet, if it played these turns rightly."""
    rows = [turn.tags | ANY_EXTENT for turn in turns]
    anywhere, result = frozenset().union(*rows), turns[-1].result
    return [
        goal
        for goal in goals
        if (
            goal.tags <= result
            if goal.field in OF_RESULT
            else goal.tags <= anywhere and any(goal.tags <= row for row in rows)
        )
    ]
