"""The rules of the game, as named steps. Start reading at `make`.

Each step is a small pure function of the position before the move. A variant of the game is a subclass that
replaces a few of them. Its list of moves follows from `actions`, `offer` and `afford`, but not from `fit` or
`fit_leather`: for speed, `legal_moves` finds the placements without calling those two.
"""

from bisect import bisect
from collections.abc import Sequence

from patchwork_ref.game.choices import Choices
from patchwork_ref.game.lanes import Finder
from patchwork_ref.game.moves import ADVANCE, Advance, Buy, Leather, Move
from patchwork_ref.game.quilt import SINGLE_CELL, Cell, Cells, Quilt
from patchwork_ref.game.ruleset import Patch, Ruleset, purchases
from patchwork_ref.game.state import Player, State, build
from patchwork_ref.game.tracing import implements

LEATHER_MOVES: Finder[Move] = Finder(SINGLE_CELL, lambda cells: Leather(*cells))
_ONLY_ADVANCE, _ACTIONS, _SEWING = (ADVANCE,), (Buy, Advance), (Leather,)


class Steps:
    @implements(
        "setup.buttons",
        "setup.time",
        "setup.empty-quilts",
        "setup.first-player",
        "setup.fresh-start",
        "leather.spaces",
    )
    def set_up(self, ruleset: Ruleset, circle: tuple[int, ...]) -> State:
        player = Player(time=0, buttons=ruleset.start_buttons, income=0, quilt=Quilt())
        players = (player, player)
        return State(ruleset, players, circle, ruleset.leather, None, turn=0, last_mover=0, leather_in_hand=0)

    @implements("advance.nothing-else", "income.new-patch-counts", "turn.opponent-untouched")
    def make(self, state: State, seat: int, move: Move) -> State:
        """The position after a move that `allows` accepts."""
        ruleset, players, circle, leather, tile, _, _, in_hand = state
        mover, opponent = players[seat], players[1 - seat]
        start, buttons, income, quilt = mover
        end, other = start, opponent.time
        if isinstance(move, Leather):
            quilt = self.sew(state, quilt, (move.cell,))
            tile = self.tile(state, seat, quilt)
            in_hand -= 1
        else:
            if isinstance(move, Buy):
                patch = ruleset.patch[move.patch]
                circle = self.take(state, patch)
                buttons -= self.pay(state, patch)
                quilt = self.sew(state, quilt, move.cells)
                income += patch.income
                tile = self.tile(state, seat, quilt)
                end = self.move(state, start + patch.time)
            else:
                end = self.move(state, other + 1)
                buttons += self.wages(state, start, end)
            for payday in self.paydays(state, start, end):
                buttons += self.collect(state, payday, income)
            if taken := self.leather(state, start, end):
                leather, in_hand = self.pick_up(state, taken, quilt)
        over = self.end(state, end, other) and not in_hand
        turn = None if over else self.whose_turn(state, seat, end, in_hand)
        mover = build(Player, (end, buttons, income, quilt))
        players = (opponent, mover) if seat else (mover, opponent)
        return build(State, (ruleset, players, circle, leather, tile, turn, seat, in_hand))

    # What is allowed

    @implements("end.no-more-moves", "leather.at-once", "leather.only-when-due")
    def actions(self, state: State) -> tuple[type[Move], ...]:
        if state.turn is None:
            return ()
        return _SEWING if state.leather_in_hand else _ACTIONS

    @implements("buy.next-three", "buy.last-patches")
    def offer(self, state: State) -> tuple[int, ...]:
        return state.circle[: state.ruleset.offer_size]

    @implements("buy.afford", "buy.exact-price", "buy.pay-first", "tile.not-buttons")
    def afford(self, state: State, buyer: Player, patch: Patch) -> bool:
        return patch.cost <= buyer.buttons

    @implements("place.on-quilt", "place.whole-shape", "place.no-overlap")
    def fit(self, state: State, quilt: Quilt, patch: Patch, cells: Cells) -> bool:
        return quilt.fits(patch.shape, cells)

    @implements("leather.one-cell")
    def fit_leather(self, state: State, quilt: Quilt, cell: Cell) -> bool:
        return quilt.fits(SINGLE_CELL, (cell,))

    @implements("advance.always-allowed")
    def allows(self, state: State, move: Move) -> bool:
        if not isinstance(move, self.actions(state)):
            return False
        mover = state.players[state.mover]
        if isinstance(move, Buy):
            if move.patch not in self.offer(state):
                return False
            patch = state.ruleset.patch[move.patch]
            return self.afford(state, mover, patch) and self.fit(state, mover.quilt, patch, move.cells)
        return isinstance(move, Advance) or self.fit_leather(state, mover.quilt, move.cell)

    @implements("buy.must-fit")
    def legal_moves(self, state: State) -> Choices[Move]:
        """The placements that are found are just those that `fit` and `fit_leather` accept."""
        mover, actions = state.players[state.mover], self.actions(state)
        found = [LEATHER_MOVES.on(mover.quilt)] if Leather in actions else []
        if Buy in actions:
            table = state.ruleset.patch
            for number in self.offer(state):
                if self.afford(state, mover, patch := table[number]):
                    found.append(purchases(patch, mover.quilt))
        return Choices(_ONLY_ADVANCE if Advance in actions else (), found)

    # What a move does

    @implements("buy.token-moves", "buy.patch-leaves", "buy.wraps")
    def take(self, state: State, patch: Patch) -> tuple[int, ...]:
        circle = state.circle
        place = circle.index(patch.id)
        return circle[place + 1 :] + circle[:place]

    @implements("buy.pay", "patch.cost")
    def pay(self, state: State, patch: Patch) -> int:
        return patch.cost

    @implements("place.named-cells", "place.permanent")
    def sew(self, state: State, quilt: Quilt, cells: Cells) -> Quilt:
        return quilt.covering(cells)

    @implements("tile.award", "tile.first-only", "tile.by-leather")
    def tile(self, state: State, seat: int, quilt: Quilt) -> int | None:
        return seat if state.tile is None and self.square(state, quilt) else state.tile

    @implements("tile.any-square", "tile.complete")
    def square(self, state: State, quilt: Quilt) -> bool:
        return quilt.has_square(state.ruleset.tile_side)

    @implements("advance.past-opponent", "buy.time", "patch.time", "end.token-stops", "end.overshoot-buy")
    def move(self, state: State, aim: int) -> int:
        last = state.ruleset.last_space
        return aim if aim < last else last

    @implements("advance.buttons", "end.advance-pay")
    def wages(self, state: State, start: int, end: int) -> int:
        return end - start

    @implements(
        "income.paydays",
        "income.landing",
        "income.passing",
        "income.once",
        "income.each-payday",
        "income.each-player",
        "income.either-action",
    )
    def paydays(self, state: State, start: int, end: int) -> Sequence[int]:
        """A move enters the spaces after `start`, up to and including `end`."""
        spaces = state.ruleset.paydays
        return spaces[bisect(spaces, start) : bisect(spaces, end)]

    @implements("income.whole-quilt", "patch.income")
    def collect(self, state: State, payday: int, income: int) -> int:
        return income

    @implements("leather.landing", "leather.passing", "leather.either-action")
    def leather(self, state: State, start: int, end: int) -> Sequence[int]:
        spaces = state.leather
        return spaces[bisect(spaces, start) : bisect(spaces, end)]

    @implements("leather.first-only", "leather.full-quilt")
    def pick_up(self, state: State, taken: Sequence[int], quilt: Quilt) -> tuple[tuple[int, ...], int]:
        """What stays on the track, and how many pieces are kept to be sewn on."""
        left = tuple(space for space in state.leather if space not in taken)
        return left, min(len(taken), quilt.empty_cells)

    @implements("end.both-home")
    def end(self, state: State, own: int, other: int) -> bool:
        return own == other == state.ruleset.last_space

    @implements("turn.behind-moves", "turn.again", "turn.top-moves", "turn.after-leather")
    def whose_turn(self, state: State, seat: int, end: int, in_hand: int) -> int:
        # On a shared space, the one who has just moved is on top.
        return seat if in_hand or end <= state.players[1 - seat].time else 1 - seat

    # The result. Here `state` is the position that is judged.

    @implements("score.buttons", "score.tile", "score.empty-cells", "score.negative")
    def score(self, state: State, seat: int) -> int:
        player = state.players[seat]
        bonus = state.ruleset.tile_points if state.tile == seat else 0
        return player.buttons + bonus - state.ruleset.empty_penalty * player.quilt.empty_cells

    @implements("score.at-end")
    def scores(self, state: State) -> tuple[int, int] | None:
        return (self.score(state, 0), self.score(state, 1)) if state.turn is None else None

    @implements("score.winner")
    def winner(self, state: State) -> int | None:
        result = self.scores(state)
        if result is None or state.turn is not None:
            return None
        return self.tie(state) if result[0] == result[1] else result.index(max(result))

    @implements("score.tie")
    def tie(self, state: State) -> int | None:
        # The last move of a game brings the second token home.
        return 1 - state.last_mover


RULES = Steps()
