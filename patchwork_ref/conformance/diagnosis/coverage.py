"""Which rules a run has seen from every side, and what it still lacks."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.knowledge import NEEDS, Sign
from patchwork_ref.conformance.diagnosis.symptoms import ANY_EXTENT, Symptom, agreements, visible
from patchwork_ref.conformance.play.referee import OF_RESULT, Referee
from patchwork_ref.conformance.tags import Tags, Turn
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.ruleset import Ruleset

# These are seen by asking in a position, not by getting there, so no game is steered towards them.
UNSTEERED = frozenset(["allowed", "listed", "question", "restart", "exit", "undo"])
_UNLOCKING = {
    "The feature `moves`": ("allowed", "listed", "question"),
    "The feature `rejects`": ("allowed", "question"),
    **{f"The field `{name}`": (name,) for name in ("scores", "tile", "winner", "quilt", "circle", "income")},
}


class _Way(NamedTuple):
    sign: Sign
    # Those not yet seen.
    goals: set[Tags]


class Coverage:
    """A side that names no ruleset is needed once, under whichever ruleset shows it."""

    def __init__(self, rulesets: Sequence[Ruleset], features: Collection[str]) -> None:
        self.reported: set[str] = {"restart"}
        self.reported.update(["allowed", "question"] if {"moves", "rejects"} & set(features) else ())
        self.reported.update(["listed"] if "moves" in features else ())
        self.reached: set[str] = set()
        self._open = [
            (rule, [_way(sign, rulesets) for sign in ways]) for rule in NEEDS for ways in NEEDS[rule]
        ]
        self._wanted: dict[str, list[tuple[_Way, Tags]]] = {}

    def add(self, referee: Referee) -> None:
        name, known = referee.trace.ruleset.name, len(self.reported)
        for reply in (referee.trace.replies[:1] + referee.trace.replies[-1:]) if referee.plies else ():
            self.reported.update(visible(reply) if isinstance(reply, StateView) else ())
        if referee.moves:
            self.reached.add(name)
        if len(self.reported) > known:
            self._wanted.clear()
        if not (wanted := self._wanted_under(name)):
            return
        rows = list(agreements(referee, {way.sign.field for way, _ in wanted}))
        tags = [row.tags for row in rows]
        anywhere, progress = frozenset().union(*tags), False
        for way, goal in [item for item in wanted if item[1] <= anywhere]:
            if any(way.sign.field in row.fields for row in compress(rows, map(goal.issubset, tags))):
                way.goals.discard(goal)
                progress = True
        if progress:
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
        return {rule for rule, _ in self._open}

    def to_steer_for(self, ruleset: str, is_first: bool, settled: Collection[str]) -> list[Symptom]:
        return [
            Symptom(way.sign.field, goal)
            for rule, ways in self._open
            for way in ways
            if rule not in settled and self._is_usable(way.sign) and way.sign.field not in UNSTEERED
            for goal in sorted(way.goals, key=lambda goal: sorted(map(str, goal)))
            if _ruleset_of(goal) == ruleset or (is_first and not _ruleset_of(goal))
        ]

    def unlocks(self, unchecked: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
        """Each rule under the first thing that would unlock it, with the largest gain first."""
        left, gained = list(unchecked), set[str]()
        missing = {
            what: fields for what, fields in _UNLOCKING.items() if not self.reported.issuperset(fields)
        }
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
        return self.unseen - blocked

    def _is_usable(self, sign: Sign) -> bool:
        return sign.field in self.reported and sign.unless not in self.reported

    def _wanted_under(self, ruleset: str) -> list[tuple[_Way, Tags]]:
        if ruleset not in self._wanted:
            usable = (way for _, ways in self._open for way in ways if self._is_usable(way.sign))
            self._wanted[ruleset] = [
                (w, goal) for w in usable for goal in w.goals if _ruleset_of(goal) in ("", ruleset)
            ]
        return self._wanted[ruleset]

    def _close(self) -> None:
        still_open = [(rule, ways) for rule, ways in self._open if all(way.goals for way in ways)]
        if len(still_open) < len(self._open):
            self._wanted.clear()
        self._open = still_open
        self._wanted = {
            name: [(w, goal) for w, goal in items if goal in w.goals] for name, items in self._wanted.items()
        }


def _way(sign: Sign, rulesets: Sequence[Ruleset]) -> _Way:
    goals = {sign.tags.union(side) for ruleset in rulesets for side in sign.sides(ruleset)}
    return _Way(sign, goals or {sign.tags})


_RULESET_OF: dict[Tags, str] = {}


def _ruleset_of(goal: Tags) -> str:
    if goal not in _RULESET_OF:
        _RULESET_OF[goal] = next((str(tag[1]) for tag in goal if tag[0] == "ruleset"), "")
    return _RULESET_OF[goal]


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
