"""The goals of a check, as whole games can meet them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TypeVar

from patchwork_ref.conformance.catalogue.enumerated import BY_NAME
from patchwork_ref.conformance.catalogue.goals import GOALS, Goal, Goals
from patchwork_ref.conformance.model.script import Script, chains, script_of, straight
from patchwork_ref.conformance.suite.wanted import Wanted, met_by, rightly_answered, strike
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import load_ruleset

T = TypeVar("T")


def _takes_load(goals: Goals) -> bool:
    return "load" in goals.features(next(iter(goals.of(load_ruleset()))))


_NEEDS = [
    ways
    for rule, needs in GOALS.items()
    for ways in needs
    if rule != "protocol.load" and not any(map(_takes_load, ways))
]
SORTS = list(dict.fromkeys(goals for ways in _NEEDS for goals in ways))
# The fields that only a question shows, each with the features of which it takes one.
QUESTIONS = {"allowed": {"moves", "rejects"}, "listed": {"moves"}}
# Those that a game meets by its moves alone, without the ones that come by the thousand.
OF_TURNS = [goals for goals in SORTS if goals.field not in QUESTIONS and goals.name not in BY_NAME]
# Without questions, with each sort of question alone, and with all that whole games can use.
FEATURE_SETS = ((), ("moves",), ("rejects",), ("moves", "rejects", "parts", "deal", "undo"))


def met_in(game: Record, wanted: Wanted) -> Wanted:
    return met_by(rightly_answered([straight(game)]), wanted)


def each_goal(wanted: Wanted) -> set[tuple[Goals, Goal]]:
    return {(goals, goal) for goals, left in wanted.items() for goal in left}


def as_sent(scripts: Iterable[Script], features: Collection[str]) -> list[Script]:
    return [
        script_of(script.start, (r for r in script.requests[1:] if r.suits(features)), script.follows)
        for script in scripts
        if script.needs.issubset(features)
    ]


def _needed(features: Collection[str]) -> Iterator[Goals]:
    """A rule may take any of several ways. Each field needs its own, since engines differ in what they report.

    Of the ways by asking, one that the features allow is enough.
    """
    for ways in _NEEDS:
        yield from (goals for goals in ways if goals.field not in QUESTIONS)
        yield from [goals for goals in ways if QUESTIONS.get(goals.field, set()).intersection(features)][:1]


def unmet(scripts: Iterable[Script], features: Collection[str], wanted: Wanted) -> Wanted:
    """What the scripts would leave open, of the goals that apply to a right engine with these features."""
    left = {
        goals: {goal for goal in wanted[goals] if goals.features(goal).issubset(features)}
        for goals in _needed(features)
        if goals in wanted
    }
    for chain in chains(as_sent(scripts, features)):
        strike(left, met_by(rightly_answered(chain), left))
    return {goals: still_open for goals, still_open in left.items() if still_open}


def smallest_cover(
    found: Mapping[T, Collection[object]], cost: Callable[[T], int] = lambda item: 1
) -> list[T]:
    """Greedily, the cheapest items that between them meet all that any of them does."""
    left, chosen = set[object]().union(*found.values()), []
    while left:
        chosen.append(max(found, key=lambda item: len(left.intersection(found[item])) / cost(item)))
        left.difference_update(found[chosen[-1]])
    return chosen
