"""Whole games that reach the corners where no stored game can: under a ruleset file, or from an engine's own deal."""

from collections.abc import Iterator
from itertools import product
from random import Random

from patchwork_ref.conformance.catalogue.enumerated import BY_NAME
from patchwork_ref.conformance.catalogue.enumerated.moves import EXACT_PRICES
from patchwork_ref.conformance.catalogue.goals import GOALS
from patchwork_ref.conformance.model.chance import pick, shuffled
from patchwork_ref.conformance.model.script import Start, plays, script_of
from patchwork_ref.conformance.model.variant import Match, Variant
from patchwork_ref.conformance.suite.adapt import as_far_as_legal, bring_to_offer, follow, plainest
from patchwork_ref.conformance.suite.generate import (
    any_style,
    longest_game,
    packing,
    play_on,
    resumed,
    shuffled_start,
    uniform,
)
from patchwork_ref.conformance.suite.patterns import pattern
from patchwork_ref.conformance.suite.squares import planned_game, shopping_list
from patchwork_ref.conformance.suite.wanted import met_by, rightly_answered, strike, wanted_of
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.quilt import CELLS
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.steps import RULES

# Games that are thought through: for a ruleset file, and for each deal.
CANDIDATES, CANDIDATES_FOR_A_DEAL = 400, 4
# A game that ends this close has its last moves played again, so many times, in the hope of a tie.
CLOSE, OTHER_ENDINGS, ENDING = 8, 12, 8
# These are seen by asking in a position, not by getting there.
_BY_ASKING = ("allowed", "listed")


def opening(ruleset: Ruleset, patch: Patch, seat: int) -> Record | None:
    """Buys one patch, and goes on to a payday. Player 0 buys at once; player 1 can afford even a wrong price."""
    spare = max(other.cost for other in ruleset.patches) + 2 if seat else 0
    start = Record(ruleset, circle_starting(ruleset, [patch.id]))
    # Each space advanced brings a button, so by then both seats have had a turn with the price in hand.
    waiting = advance_until(start, max(patch.cost, spare) + 4)
    purchase = Buy(patch.id, pick(patch.shape.placements, Random(patch.id * 2 + seat)))
    for number, state in enumerate(waiting.states()):
        if state.turn == seat and state.players[seat].buttons >= spare and not broken_rule(state, purchase):
            paid = state.players[seat].time + patch.time
            payday = min((space for space in ruleset.paydays if space > paid), default=paid)
            return advance_until(first_moves(waiting, number, purchase), payday + 1)
    return None


def openings(ruleset: Ruleset, variant: Variant) -> Iterator[Match]:
    for patch, seat in product(ruleset.patches, (0, 1)):
        if game := opening(ruleset, patch, seat):
            yield as_far_as_legal(Start(ruleset, game.circle), game.moves, variant)


class Corners:
    """Makes games of several sorts, and keeps those that meet a goal which no earlier one did."""

    def __init__(self, ruleset: Ruleset, rng: Random) -> None:
        self._ruleset, self._rng = ruleset, rng
        sorts = {
            goals for needs in GOALS.values() for ways in needs for goals in ways if goals.name not in BY_NAME
        }
        self._wanted = wanted_of(ruleset, [*(g for g in sorts if g.field not in _BY_ASKING), EXACT_PRICES[0]])

    def from_any_circle(self, variant: Variant) -> Iterator[Match]:
        makers = (self._planned, self._at_exact_prices, self._packed, self._planned, self._filling)
        for number in range(CANDIDATES):
            match = makers[number % len(makers)](variant, number // len(makers))
            yield from filter(self._is_new, self._with_other_endings(match))
            if not any(self._wanted.values()):
                return

    def from_deal(self, start: Start, variant: Variant) -> Match:
        table, rng = variant.table(start.ruleset), self._rng
        for number in range(CANDIDATES_FOR_A_DEAL):
            styles = [(packing if number % 2 else any_style)(table, rng) for _ in (0, 1)]
            match = play_on(variant.begin(start), styles, rng)
            if found := next(filter(self._is_new, self._with_other_endings(match)), None):
                return found
        return match

    def _is_new(self, match: Match) -> bool:
        start = match.start._replace(is_dealt=False)
        met = met_by(rightly_answered([script_of(start, plays(match.moves))]), self._wanted)
        strike(self._wanted, met)
        return bool(met)

    def _with_other_endings(self, match: Match) -> Iterator[Match]:
        yield match
        for _ in range(OTHER_ENDINGS if _margin(match) <= CLOSE else 0):
            kept = match.moves[: -pick(range(2, ENDING), self._rng)]
            other = play_on(resumed(match.start, kept, match.variant), (uniform, uniform), self._rng)
            if _margin(other) <= 1:
                yield other

    def _begun(self, variant: Variant) -> Match:
        return variant.begin(shuffled_start(self._ruleset, self._rng, variant))

    def _planned(self, variant: Variant, number: int) -> Match:
        return planned_game(self._ruleset, variant, number, self._rng)

    def _packed(self, variant: Variant, number: int) -> Match:
        return play_on(
            self._begun(variant), [packing(variant.table(self._ruleset), self._rng)] * 2, self._rng
        )

    def _filling(self, variant: Variant, number: int) -> Match:
        table = variant.table(self._ruleset)
        leather = pick(range(max(1, len(table.leather))), self._rng)
        plan = [shopping_list(table, pattern(CELLS), self._rng, leather=leather), []]
        return follow(shuffled(plan, self._rng), self._begun(variant))

    def _at_exact_prices(self, variant: Variant, number: int) -> Match:
        """A player who has just the price of some patch buys it."""
        match, wanted = self._begun(variant), self._wanted[EXACT_PRICES[0]]
        while len(match.past) < longest_game(match.state.ruleset) and (move := plainest(match)):
            state = match.state
            mover = state.players[state.mover]
            exact = [p for p in map(state.ruleset.patch.__getitem__, state.circle) if p.cost == mover.buttons]
            if exact:
                patch = max(shuffled(exact, self._rng), key=lambda p: (p.id, p.cost) in wanted)
                bring_to_offer(match, patch.id)
                move = next((m for m in match.options() if isinstance(m, Buy) and m.patch == patch.id), move)
            elif self._rng.random() < 0.5:
                move = pick(match.options(), self._rng)
            match.go(move)
        return as_far_as_legal(match.start, match.moves, variant)


def _margin(match: Match) -> int:
    return abs(RULES.score(match.state, 0) - RULES.score(match.state, 1))
