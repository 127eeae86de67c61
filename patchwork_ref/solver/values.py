"""The result of a game as one number, and bounds on it.

A value is twice the margin, plus 1 if player 0 got home first. So player 0 wants it high and player 1 low, and
getting home first counts only between equal margins.
"""

from functools import cache

from patchwork_ref.game.ruleset import Patch
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES


def final_value(state: State) -> int:
    margin = RULES.score(state, 0) - RULES.score(state, 1)
    return 2 * margin + 1 if RULES.tie(state) == 0 else 2 * margin


def margin_of(value: int) -> int:
    return value // 2


class Prospects:
    """What the players can still gain, in any position that follows `first`.

    A player who only advances takes a button for each space and the income at each payday, whatever the
    opponent does. That is the least that best play scores. The most adds all the leather that is left, the tile
    if nobody has it, and the best patches that there is time for, as if each were on offer and all fitted together.
    """

    def __init__(self, first: State) -> None:
        self._rules = rules = first.ruleset
        self._paydays_after = [
            len(RULES.paydays(first, t, rules.last_space)) for t in range(rules.last_space + 1)
        ]
        circle = [rules.patch[number] for number in first.circle]
        self._fitting = [[p for p in circle if player.quilt.placements(p.shape)] for player in first.players]
        self._from_patches = cache(self._most_from_patches)

    def bounds(self, state: State) -> tuple[int, int]:
        """The value of best play is at least the first, and at most the second."""
        (least0, most0), (least1, most1) = self._score_range(state, 0), self._score_range(state, 1)
        return 2 * (least0 - most1), 2 * (most0 - least1) + 1

    def worth(self, patch: Patch, time: int) -> int:
        """What a patch adds to the final score if bought on this space, but for the spaces that it uses up."""
        return self._rules.empty_penalty * patch.area - patch.cost + patch.income * self._paydays_after[time]

    def _score_range(self, state: State, seat: int) -> tuple[int, int]:
        rules, player = self._rules, state.players[seat]
        spaces = rules.last_space - player.time
        least = RULES.score(state, seat) + spaces + self._paydays_after[player.time] * player.income
        if not spaces and state.turn != seat:
            return least, least
        leather = rules.empty_penalty * (len(state.leather) + state.leather_in_hand)
        tile = rules.tile_points if state.tile is None else 0
        return least, least + leather + tile + self._from_patches(seat, player.time)

    def _most_from_patches(self, seat: int, time: int) -> int:
        """A knapsack. The last patch needs only one space, and the others share the rest."""
        spaces = self._rules.last_space - time
        if not spaces:
            return 0
        within, last = [0] * spaces, 0
        for patch in self._fitting[seat]:
            worth = self.worth(patch, time)
            last = max(last, worth - 1)
            for used in range(spaces - 1, patch.time - 1, -1):
                within[used] = max(within[used], within[used - patch.time] + worth - patch.time)
        return within[-1] + last
