"""The yardstick: a plain mutable engine that filters a precomputed list of placement masks."""

from random import Random

from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.quilt import AREA, SIDE, Cells, squares

RULES = load_ruleset()
ADVANCE, LEATHER = 0, -1


def _mask(cells: Cells) -> int:
    return sum(1 << row * SIDE + column for row, column in cells)


MASKS = {patch.id: [_mask(cells) for cells in patch.shape.placements] for patch in RULES.patches}
CELLS = [1 << index for index in range(AREA)]
SQUARES = [_mask(cells) for cells in squares(RULES.tile_side)]
FULL = sum(CELLS)


class Game:
    def __init__(self, circle: list[int]) -> None:
        self.circle, self.leather = circle, list(RULES.leather)
        self.time, self.buttons = [0, 0], [RULES.start_buttons] * 2
        self.income, self.quilt = [0, 0], [0, 0]
        self.turn, self.due, self.over, self.tile = 0, False, False, -1

    def copy(self) -> "Game":
        other = Game.__new__(Game)
        other.circle, other.leather = self.circle[:], self.leather[:]
        other.time, other.buttons = self.time[:], self.buttons[:]
        other.income, other.quilt = self.income[:], self.quilt[:]
        other.turn, other.due, other.over, other.tile = self.turn, self.due, self.over, self.tile
        return other

    def moves(self) -> list[tuple[int, int]]:
        if self.over:
            return []
        quilt = self.quilt[self.turn]
        if self.due:
            return [(LEATHER, cell) for cell in CELLS if not cell & quilt]
        moves = [(ADVANCE, 0)]
        for patch in self.circle[: RULES.offer_size]:
            if RULES.patch[patch].cost <= self.buttons[self.turn]:
                moves += [(patch, mask) for mask in MASKS[patch] if not mask & quilt]
        return moves

    def play(self, move: tuple[int, int]) -> None:
        what, mask = move
        me, start = self.turn, self.time[self.turn]
        end = start
        self.quilt[me] |= mask
        self.due = False
        if what == ADVANCE:
            end = min(self.time[1 - me] + 1, RULES.last_space)
            self.buttons[me] += end - start
        elif what != LEATHER:
            patch, place = RULES.patch[what], self.circle.index(what)
            self.circle = self.circle[place + 1 :] + self.circle[:place]
            self.buttons[me] -= patch.cost
            self.income[me] += patch.income
            end = min(start + patch.time, RULES.last_space)
        self.time[me] = end
        for payday in RULES.paydays:
            if start < payday <= end:
                self.buttons[me] += self.income[me]
        if mask and self.tile < 0 and any(self.quilt[me] & square == square for square in SQUARES):
            self.tile = me
        if self.leather and self.leather[0] <= end:
            self.leather.pop(0)
            self.due = self.quilt[me] != FULL
        if not self.due and end > self.time[1 - me]:
            self.turn = 1 - me
        self.over = min(self.time) == RULES.last_space


def random_game(circle: list[int], rng: Random) -> Game:
    game = Game(circle)
    while moves := game.moves():
        game.play(rng.choice(moves))
    return game


def perft(game: Game, depth: int) -> int:
    if depth == 1:
        return len(game.moves())
    total = 0
    for move in game.moves():
        child = game.copy()
        child.play(move)
        total += perft(child, depth - 1)
    return total
