"""Is there a game in which player 0 ends like this? The search proposes; the engine or Z3 decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from time import monotonic
from typing import Literal

import msgspec
import z3
from msgspec import UNSET, Struct, UnsetType

from patchwork_ref.formats.records import Record, RecordJson, with_result
from patchwork_ref.game.ruleset import Ruleset

from .certificates import rule_out
from .conditions import Condition, figures_of
from .cover import OutOfTime
from .obligations import Budget, NotProved, Prover
from .runner import prove
from .search.games import games
from .search.itineraries import itineraries
from .search.trees import branch_and_bound, conflict
from .segments import Shopping, obstacle
from .soundness import SEGMENTS

# The search's memory grows with the square of this. The original game has 297.
MAX_CHOICES = 1500

Status = Literal["possible", "impossible", "unknown"]


class FoundJson(Struct, kw_only=True):
    format: Literal[1]
    status: Status
    method: str
    game: RecordJson | None
    stopped: str | UnsetType = UNSET


@dataclass(frozen=True)
class Answer:
    status: Status
    method: str
    game: Record | None = None

    def to_json(self) -> object:
        game = msgspec.convert(with_result(self.game), RecordJson) if self.game else None
        return msgspec.to_builtins(FoundJson(format=1, status=self.status, method=self.method, game=game))


def stopped_json(why: str) -> object:
    return msgspec.to_builtins(FoundJson(format=1, status="unknown", method="", game=None, stopped=why))


def find(rules: Ruleset, conditions: Sequence[Condition], seconds: float) -> Answer:
    if clash := _contradiction(conditions):
        return Answer("impossible", f"no number meets both {clash[0]} and {clash[1]}")
    if reason := obstacle(rules):
        return Answer("unknown", reason)
    if len(rules.patches) * len(rules.paydays) > MAX_CHOICES:
        return Answer(
            "unknown", f"the ruleset is too large: its patches times its paydays exceed {MAX_CHOICES:,}"
        )
    deadline = monotonic() + seconds
    plans = itineraries(rules, conditions, deadline)
    try:
        if (first := next(plans, None)) is None:
            return _impossible(rules, conditions, deadline)
        for game in games(rules, conditions, chain([first], plans), deadline):
            if meets(game, conditions):
                return Answer("possible", "found by search, and replayed by the engine", game)
    except (OutOfTime, TimeoutError):
        return Answer("unknown", f"no answer within {seconds:g} s")
    except NotProved as failure:
        return Answer("unknown", f"no game was found, and no proof: {failure}")
    return Answer("unknown", "time and buttons allow it, but none of the games that were tried does")


def _contradiction(conditions: Sequence[Condition]) -> tuple[Condition, Condition] | None:
    """Two conditions on one figure that leave it no value. That needs no proof about the game."""
    for first, second in combinations(conditions, 2):
        # Two ranges that meet at all do so at an end of one of them.
        ends = ({first.figure: first.value}, {first.figure: second.value})
        if first.figure == second.figure and not any(first.holds(end) and second.holds(end) for end in ends):
            return first, second
    return None


def meets(game: Record, conditions: Sequence[Condition]) -> bool:
    figures = figures_of(game, 0)
    return game.states()[-1].is_over and all(condition.holds(figures) for condition in conditions)


def _impossible(rules: Ruleset, conditions: Sequence[Condition], deadline: float) -> Answer:
    """Z3 is given the conditions as they were asked, so it also checks that the conflict is among them."""
    if not (sides := conflict(rules, conditions, deadline)):
        return Answer("unknown", "player 1 would have to take the tile first, which the search does not try")
    tree = branch_and_bound(rules, sides, deadline)
    shopping, budget = Shopping(rules, z3.Int), Budget(seconds=deadline - monotonic())
    claim = z3.And([condition.holds(shopping.figures) for condition in conditions])
    Prover(budget).prove(rule_out(shopping, claim, [side.slack(shopping.figures) for side in sides], tree))
    (lemma,) = prove([SEGMENTS], budget, only=rules, deadline=deadline)
    if lemma.verdict.status != "proved":
        raise NotProved(f"{SEGMENTS} is not proved: {lemma.verdict.detail}")
    return Answer(
        "impossible", f"Z3 has checked a proof that no game ends with {' and '.join(map(str, sides))}"
    )
