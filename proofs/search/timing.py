"""The turns of both players, so that player 0 can follow an itinerary. Shapes and the circle come later.

Player 0 is the hero. The rival is there only to help.
Where it stops decides how far player 0 advances, and who gets each leather.
"""

import math
from bisect import bisect
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from patchwork_ref.game.quilt import AREA
from patchwork_ref.game.ruleset import Patch, Ruleset

from ..conditions import Condition
from .itineraries import Itinerary

# The rival keeps to this much cloth, so that sewing it is never the hard part.
RIVAL_CELLS = 3 * AREA // 4
# Positions to visit for one itinerary, after which another is the better bet.
EFFORT = 30_000


class Side(NamedTuple):
    time: int
    buttons: int
    income: int = 0
    covered: int = 0
    leather: int = 0
    owned: frozenset[int] = frozenset()


class Schedule(NamedTuple):
    """Each turn is the id of a patch, or `None` for an advance. The two sides are as they end."""

    turns: list[int | None]
    hero: Side
    rival: Side


def lap(rules: Ruleset) -> int:
    """The purchases that it takes to bring the last patch of the circle on offer."""
    return math.ceil(len(rules.patches) / rules.offer_size) - 1


def _moved(rules: Ruleset, side: Side, other: Side, patch: Patch | None) -> Side:
    start, buttons, income, covered, leather, owned = side
    end = min(start + patch.time if patch else other.time + 1, rules.last_space)
    if patch:
        buttons -= patch.cost
        income += patch.income
        covered += patch.area
        owned |= {patch.id}
    else:
        buttons += end - start
    buttons += income * (bisect(rules.paydays, end) - bisect(rules.paydays, start))
    taken = bisect(rules.leather, max(end, other.time)) - bisect(rules.leather, other.time)
    sewn = min(taken, AREA - covered)
    return Side(end, buttons, income, covered + sewn, leather + sewn, owned)


def schedule_for(rules: Ruleset, conditions: Sequence[Condition], plan: Itinerary) -> Schedule | None:
    start, effort = Side(0, rules.start_buttons), EFFORT
    for leeway in range(len(rules.paydays)):
        search = _Search(rules, conditions, plan, leeway, effort)
        if found := search.onward(start, start, heros_turn=True):
            return found
        effort -= len(search.seen)
    return None


class _Search:
    """Depth first. Each purchase may stray from its segment of the itinerary by `leeway` paydays."""

    def __init__(
        self, rules: Ruleset, conditions: Sequence[Condition], plan: Itinerary, leeway: int, effort: int
    ) -> None:
        self._rules, self._plan, self._leeway, self._effort = rules, plan, leeway, effort
        self._wanted = list(plan.segment)
        self._wants_last_patch = rules.patch[rules.last_patch] in plan.segment
        self._spare = sorted(
            set(rules.patches) - set(self._wanted), key=lambda patch: (patch.cost + patch.area, patch.id)
        )
        self._area = sum(patch.area for patch in self._wanted)
        # The itinerary has settled the other figures.
        open_figures = ("score", "buttons", "empty", "leather")
        self._sides = [side for c in conditions for side in c.sides() if side.figure in open_figures]
        most_empty = AREA - rules.tile_side**2
        self._sides.append(Condition("empty", "<=", most_empty) if plan.tile else Condition("empty", ">=", 1))
        self.seen: set[Hashable] = set()

    def onward(self, hero: Side, rival: Side, heros_turn: bool) -> Schedule | None:
        rules = self._rules
        to_lap = max(0, lap(rules) - len(hero.owned) - len(rival.owned))
        # The rival's purse and quilt are left out: one way to get it somewhere is taken to be as good as another.
        key = hero, rival.time, heros_turn, to_lap if self._wants_last_patch else None
        if key in self.seen or len(self.seen) >= self._effort:
            return None
        self.seen.add(key)
        if not self._is_hopeful(hero, rival):
            return None
        if hero.time == rival.time == rules.last_space:
            return Schedule([], hero, rival)
        for patch in self._heros_turns(hero) if heros_turn else self._rivals_turns(rival):
            if patch and patch.id == rules.last_patch and to_lap:
                continue
            if heros_turn:
                moved = _moved(rules, hero, rival, patch)
                rest = self.onward(moved, rival, moved.time <= rival.time)
            else:
                moved = _moved(rules, rival, hero, patch)
                rest = self.onward(hero, moved, moved.time > hero.time)
            if rest:
                return rest._replace(turns=[patch.id if patch else None, *rest.turns])
        return None

    def _heros_turns(self, hero: Side) -> Iterator[Patch | None]:
        now = bisect(self._rules.paydays, hero.time)
        for patch in self._wanted:
            is_due = self._plan.segment[patch] - self._leeway <= now
            if is_due and patch.id not in hero.owned and patch.cost <= hero.buttons:
                yield patch
        yield None

    def _rivals_turns(self, rival: Side) -> Iterator[Patch | None]:
        """Only its time matters, so of the patches of each time it considers the cheapest and smallest."""
        yield None
        times = set()
        for patch in self._spare:
            fits = patch.cost <= rival.buttons and rival.covered + patch.area <= RIVAL_CELLS
            if fits and patch.time not in times and patch.id not in rival.owned:
                times.add(patch.time)
                yield patch

    def _is_hopeful(self, hero: Side, rival: Side) -> bool:
        """Whether each condition lies within what the figures can still become. At the end, that is exact."""
        rules, now = self._rules, bisect(self._rules.paydays, hero.time)
        left = [patch for patch in self._wanted if patch.id not in hero.owned]
        spaces, paydays = rules.last_space - hero.time, len(rules.paydays)
        # The last purchase needs only one space to start from.
        spare = spaces - sum(patch.time for patch in left)
        overshoot = max((patch.time - 1 for patch in left), default=0)
        room = AREA - self._area - hero.leather
        if spare + overshoot < 0 or room < 0:
            return False
        fewest = most = hero.buttons + hero.income * (paydays - now)
        for patch in left:
            first, last = self._plan.segment[patch] - self._leeway, self._plan.segment[patch] + self._leeway
            if last < now:
                return False
            most += patch.income * (paydays - max(first, now)) - patch.cost
            fewest += patch.income * max(1, paydays - last) - patch.cost
        on_track = len(rules.leather) - bisect(rules.leather, max(hero.time, rival.time))
        worst = self._figures(fewest + max(0, spare), hero.leather)
        best = self._figures(most + spare + overshoot, hero.leather + min(on_track, room))
        return all(side.holds(worst) or side.holds(best) for side in self._sides)

    def _figures(self, buttons: int, leather: int) -> dict[str, int]:
        rules, empty = self._rules, AREA - self._area - leather
        score = buttons + rules.tile_points * self._plan.tile - rules.empty_penalty * empty
        return {"score": score, "buttons": buttons, "empty": empty, "leather": leather}
