"""Games in which nearly every move meets a goal that is still wanted: a placement, a stride or a price."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple, cast

from patchwork_ref.conformance.catalogue.enumerated.moves import EXACT_PRICES, LEATHER_CELLS, PLACEMENTS
from patchwork_ref.conformance.catalogue.enumerated.track import STRIDES, Tokens, stride, track
from patchwork_ref.conformance.model.chance import pick
from patchwork_ref.conformance.model.quilts import looseness
from patchwork_ref.conformance.model.script import straight
from patchwork_ref.conformance.suite.wanted import Wanted, met_by, rightly_answered, strike
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import Cells, Quilt, bits_of
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.setup import circle_starting, set_up
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES
from patchwork_ref.proofs.search.sewing import circle_for
from tools.search.goals import each_goal, met_in
from tools.search.plans import Layout

PLACED, LEATHER_SEWN, PAID_EXACTLY = PLACEMENTS[0], LEATHER_CELLS[0], EXACT_PRICES[0]
BY_SHOPPING = (PLACED, LEATHER_SEWN, PAID_EXACTLY, STRIDES)
# Of so many games, the one that meets most for its length is kept.
TRIES = 8
# What the most urgent patch is worth beyond any other, and how much less for each button that must first be saved.
URGENCY, SAVING = 4, 0.15
# Of so many placements that fit, the snuggest is played.
SAMPLE = 3
# What a stride is worth beside a placement, and how that fades with each move that it lies ahead.
STRIDE_WORTH, FADING = 2.5, 0.7


class Quilter(NamedTuple):
    """A player who buys a layout in order, sews leather on its `gaps`, and leaves the `holes` empty."""

    seat: int
    layout: Layout
    gaps: Cells
    holes: Cells


class Shopper:
    """Plays without a circle, which is put in order afterwards."""

    def __init__(self, rules: Ruleset, wanted: Wanted, rng: Random) -> None:
        self._rules, self._wanted, self._rng = rules, wanted, rng
        self._placements: dict[int, list[tuple[int, Cells]]] = {patch: [] for patch in rules.patch}
        for patch, cells in sorted(cast(set[tuple[int, Cells]], wanted[PLACED])):
            self._placements[patch].append((bits_of(cells), cells))
        self._most = max(1, *map(len, self._placements.values()))
        self._outlook: dict[Tokens, float] = {}
        for tokens, moves in sorted(track(rules).items(), key=lambda item: -sum(item[0])):
            worth = ((move in wanted[STRIDES]) + self._outlook[after] for move, after in moves)
            self._outlook[tokens] = FADING * max(worth, default=0)

    def game(self, quilter: Quilter | None = None) -> Record:
        rules, moves = self._rules, list[Move]()
        state = set_up(rules, circle_starting(rules, ()))
        while state.turn is not None:
            is_quilter = quilter and state.turn == quilter.seat
            if state.leather_due:
                moves.append(self._leather(state, quilter if is_quilter else None))
            elif quilter and is_quilter:
                moves.append(_next_of(quilter.layout, state))
            else:
                moves.append(self._action(state, quilter.layout if quilter else {}))
            state = RULES.make(state, state.turn, moves[-1])
        order = [move.patch for move in moves if isinstance(move, Buy)]
        return Record(rules, circle_for(rules, order), tuple(moves))

    def _leather(self, state: State, quilter: Quilter | None) -> Move:
        cells = state.players[state.mover].quilt.cells(covered=False)
        if quilter:
            spare = set(cells).difference(quilter.holes, *quilter.layout.values())
            cells = sorted(spare.intersection(quilter.gaps) or spare or cells)
        return Leather(
            pick([cell for cell in cells if cell in self._wanted[LEATHER_SEWN]] or cells, self._rng)
        )

    def _action(self, state: State, reserved: Layout) -> Move:
        rules, mover = self._rules, state.players[state.mover]
        # The last patch of the circle is out of reach until the token has been round.
        has_lapped = (len(rules.patches) - len(state.circle) + 1) * rules.offer_size >= len(rules.patches)
        options: list[tuple[float, Patch | None]] = [(self._worth(state, None), None)]
        for patch in map(rules.patch.__getitem__, state.circle):
            if patch.id not in reserved and (has_lapped or patch.id != rules.last_patch):
                options.append((self._worth(state, patch), patch))
        options.sort(key=lambda option: -option[0])
        for _, choice in options:
            if not choice:
                break
            if cells := self._placement(choice, mover.quilt):
                return Buy(choice.id, cells) if choice.cost <= mover.buttons else ADVANCE
        return ADVANCE

    def _worth(self, state: State, patch: Patch | None) -> float:
        """A game buys a patch only once, so those with the most placements left are the most urgent."""
        mover, other = state.players[state.mover], state.players[1 - state.mover].time
        end = min(mover.time + patch.time if patch else other + 1, self._rules.last_space)
        earns = bool(mover.income or (patch and patch.income))
        is_wanted = stride(self._rules, (mover.time, other), end, bool(patch), earns) in self._wanted[STRIDES]
        worth = STRIDE_WORTH * (is_wanted + self._outlook[min(end, other), max(end, other)])
        if patch and (left := len(self._placements[patch.id])):
            worth += 1 + URGENCY * left / self._most - SAVING * max(0, patch.cost - mover.buttons)
        elif patch and patch.cost > mover.buttons:
            return 0
        if patch and patch.cost == mover.buttons and (patch.id, patch.cost) in self._wanted[PAID_EXACTLY]:
            worth += STRIDE_WORTH
        return worth + self._rng.random() / 2

    def _placement(self, patch: Patch, quilt: Quilt) -> Cells | None:
        if wanted := self._placements[patch.id]:
            fitting = [cells for mask, cells in wanted if not mask & quilt.bits]
        else:
            fitting = quilt.placements(patch.shape)
        sample = [pick(fitting, self._rng) for _ in range(SAMPLE)] if fitting else []
        return min(zip(looseness(quilt, sample), sample, strict=True), default=(0, None))[1]


def _next_of(layout: Layout, state: State) -> Move:
    mover = state.players[state.mover]
    for patch, cells in layout.items():
        is_free = patch in state.circle and not bits_of(cells) & mover.quilt.bits
        if is_free and state.ruleset.patch[patch].cost <= mover.buttons:
            return Buy(patch, cells)
    return ADVANCE


def _trimmed(game: Record, wanted: Wanted) -> tuple[float, Record]:
    """The game up to the last turn that meets a goal, with the number of goals for each request."""
    answered = rightly_answered([straight(game)])
    total = length = turn_begins = 0
    for moment, _ in answered:
        if not moment.after.leather_due:
            if gain := len(each_goal(met_by(answered[turn_begins : moment.index + 1], wanted))):
                total, length = total + gain, moment.index
            turn_begins = moment.index + 1
    return total / (length + 1), first_moves(game, length)


def shopping_games(rules: Ruleset, wanted: Wanted, rng: Random) -> Iterator[Record]:
    """Strikes what they meet from `wanted`."""
    while any(wanted[goals] for goals in BY_SHOPPING):
        shopper = Shopper(rules, wanted, rng)
        worth, game = max((_trimmed(shopper.game(), wanted) for _ in range(TRIES)), key=lambda item: item[0])
        if worth:
            strike(wanted, met_in(game, wanted))
            yield game
