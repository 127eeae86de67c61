"""Which goals a run has met. A goal is met only by a reply that has its field, and agrees with the rules in it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import zip_longest

from patchwork_ref.conformance.catalogue.goals import GOALS, Goal, Goals
from patchwork_ref.conformance.model.fields import OF_RESULT, WAYS, Fields, read_by
from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply
from patchwork_ref.conformance.verdict.reported import compared_in, reported_throughout
from patchwork_ref.game.ruleset import Ruleset

# A moment with the fields that its reply had right. It has `reply` too if all of its game so far was right.
Right = tuple[Moment, Fields]


def right_fields(game: Comparison) -> Iterator[Right]:
    wrong_at: dict[int, list[WrongReply]] = {}
    for wrong in game.wrong:
        wrong_at.setdefault(wrong.difference.index, []).append(wrong)
    reported = reported_throughout(game.trace) if wrong_at else frozenset()
    is_flawless, in_turn = True, set[str]()
    for moment, reply in zip(game.moments, game.trace.replies, strict=False):
        fields = compared_in(moment, reply)
        if (wrong_here := wrong_at.get(moment.index)) is None and is_flawless:
            yield moment, _with_reply(fields)
            continue
        if any(not read_by(wrong.field, reported) <= reported for wrong in wrong_here or ()):
            # The cause may lie in a field that is not reported, and then we no longer know the engine's position.
            return
        is_flawless = False
        in_turn.update(way for wrong in wrong_here or () for way in (wrong.way, *WAYS[wrong.field]))
        # The result is compared with that of the engine's own position, which the moment does not describe.
        yield moment, fields - in_turn - (OF_RESULT if in_turn - OF_RESULT else set())
        if not moment.reported.leather_due:
            in_turn.clear()


@cache
def _with_reply(fields: Fields) -> Fields:
    return fields | {"reply"}


def chains_of(games: Iterable[Comparison]) -> Iterator[list[Right]]:
    """Games that one process played in a row, as their scripts asked, count as one while all goes right."""
    chain: list[Right] = []
    is_unbroken = False
    for game in games:
        if chain and not (is_unbroken and game.trace.follows):
            yield chain
            chain = []
        chain += right_fields(game)
        is_whole = len(game.moments) == len(game.trace.requests) and not game.trace.was_cut
        is_unbroken = is_whole and not game.differences
    yield chain


def _in_turns(chains: Iterable[list[Right]]) -> list[list[Right]]:
    """Only for speed: the first games of each ruleset meet most of its goals."""
    by_ruleset: dict[Ruleset, list[list[Right]]] = {}
    for chain in filter(None, chains):
        by_ruleset.setdefault(chain[0][0].start.ruleset, []).append(chain)
    return [chain for turn in zip_longest(*by_ruleset.values()) for chain in turn if chain]


class Coverage:
    """It looks at no more replies than it has to, and at none until it is asked."""

    def __init__(
        self, chains: Iterable[list[Right]], rulesets: Sequence[Ruleset], features: Collection[str]
    ) -> None:
        self._chains, self._rulesets, self._features = _in_turns(chains), rulesets, frozenset(features)
        self._moments: dict[str, list[list[Moment]]] = {}
        self._counts: dict[Goals, tuple[int, int]] = {}

    def lacking(self, rule: str) -> Iterator[tuple[Goals, ...]]:
        """What the rule still needs. Any one member of a tuple would do."""
        return (ways for ways in GOALS[rule] if all(self.count(goals)[0] for goals in ways))

    def is_exercised(self, rule: str) -> bool:
        """Whether some reply met one of its goals."""
        return any(
            next(self._met(goals, self.wanted(goals)), False) for ways in GOALS[rule] for goals in ways
        )

    def wanted(self, goals: Goals) -> set[Goal]:
        every = (goal for ruleset in self._rulesets for goal in goals.of(ruleset))
        return {goal for goal in every if goals.features(goal) <= self._features}

    def count(self, goals: Goals) -> tuple[int, int]:
        """How many are not met, and how many apply."""
        if goals not in self._counts:
            left = self.wanted(goals)
            total = len(left)
            for met in self._met(goals, left):
                left -= met
                if not left:
                    break
            self._counts[goals] = len(left), total
        return self._counts[goals]

    def _met(self, goals: Goals, left: set[Goal]) -> Iterator[set[Goal]]:
        for moments in self._right_in(goals.field) if left else ():
            if met := left.intersection(goals.met(moments, left)):
                yield met

    def _right_in(self, field: str) -> list[list[Moment]]:
        if field not in self._moments:
            chains = ([moment for moment, fields in chain if field in fields] for chain in self._chains)
            self._moments[field] = list(filter(None, chains))
        return self._moments[field]
