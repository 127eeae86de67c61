"""Faults that no hypothesis was written for. They show what is said of a fault of a new kind.

Add no hypothesis for one of these without putting a new fault in its place.
"""

from tools.faults import catalogue as line
from tools.faults.catalogue import Fault

UNLISTED: list[Fault] = []
OTHER = "self.players[1 - self.turn]"


def add(rule: str, description: str, *edits: str) -> None:
    UNLISTED.append(Fault(rule, description, edits))


add(
    "setup.first-player",
    "The first patch of the circle decides who starts.",
    "self.over = 0, False, False",
    "self.over = circle[0] % 2, False, False",
)
add(
    "setup.circle",
    "The second and third patches change places.",
    "list(circle), list(",
    "[circle[0], circle[2], circle[1], *circle[3:]], list(",
)
add(
    "turn.again",
    "A free patch ends the turn.",
    line.PASS_TURN,
    "if not self.due and (me.time > other.time or patch == 21):",
)
add(
    "turn.top-moves",
    "On a shared space the richer player moves.",
    "me.time > other.time:",
    "(me.time, -me.buttons) > (other.time, -other.buttons):",
)
add(
    "turn.behind-moves",
    "An advance from a payday keeps the turn.",
    line.ADVANCE,
    f"self.stays = me.time in PAYDAYS and other.time < END - 1; {line.ADVANCE}",
    line.PASS_TURN,
    "if not self.due and me.time > other.time and not (kind == 'advance' and self.stays):",
)
add(
    "advance.past-opponent",
    "An advance is four spaces at most.",
    line.ADVANCE,
    "end = min(other.time + 1, END, me.time + 4)",
)
add(
    "advance.past-opponent",
    "An advance goes on to the next even space.",
    line.ADVANCE,
    "end = min(other.time + 2 - other.time % 2, END)",
)
add(
    "advance.buttons",
    "An advance pays for half its spaces.",
    line.ADVANCE_PAY,
    "me.buttons += (end - me.time + 1) // 2",
)
add(
    "advance.buttons",
    "An advance pays the number of the space reached.",
    line.ADVANCE_PAY,
    "me.buttons += end",
)
add(
    "advance.buttons",
    "An advance's pay replaces the purse.",
    line.ADVANCE_PAY,
    "me.buttons = 5 + end - me.time",
)
add(
    "advance.always-allowed",
    "Nobody may advance from the first space.",
    'elif kind == "advance":',
    'elif kind == "advance" and not me.time and self.buyable():\n            return "buy first"\n'
    '        elif kind == "advance":',
)
add("buy.next-three", "The offer is every other patch.", line.OFFER, "self.circle[:6:2]")
add(
    "buy.next-three",
    "The patch behind the token is on offer too.",
    line.OFFER,
    "self.circle[:3] + self.circle[3:][-1:]",
)
add(
    "buy.token-moves",
    "Patches that were jumped go to the middle of the circle.",
    line.TOKEN,
    "rest = self.circle[place + 1 :]; self.circle = rest[:5] + self.circle[:place] + rest[5:]",
)
add(
    "buy.patch-leaves",
    "The first patch of the offer leaves, whichever is bought.",
    line.TOKEN,
    "self.circle = self.circle[place + 1 :] + self.circle[1 : place + 1]",
)
add(
    "buy.pay",
    "The price of the first patch on offer is paid.",
    "        place = self.circle.index(patch)",
    "        place = self.circle.index(patch); cost = min(me.buttons, PATCHES[self.circle[0]][0])",
)
add("buy.pay", "A patch costs a button for each cell.", line.PAY, "me.buttons -= min(me.buttons, len(cells))")
add("buy.afford", "Income counts towards a price.", line.AFFORD, f"{line.AFFORD} + me.income")
add(
    "buy.afford",
    "Only the price's last digit is compared.",
    line.AFFORD,
    "PATCHES[patch][0] % 10 <= me.buttons",
)
add(
    "buy.time",
    "A purchase moves on from the opponent's space.",
    line.WALK,
    f"self.walk(me, min({OTHER}.time + time, END))",
)
add(
    "buy.time",
    "A purchase moves five spaces at most.",
    line.WALK,
    "self.walk(me, min(me.time + min(time, 5), END))",
)
add(
    "place.edges",
    "No patch may lie in a corner.",
    line.ON_BOARD,
    "if moved <= BOARD - {(0, 0), (0, 8), (8, 0), (8, 8)}:",
)
add("place.anywhere", "The middle cell is never used.", line.ON_BOARD, "if moved <= BOARD - {(4, 4)}:")
add(
    "place.no-overlap",
    "One cell of overlap is let through.",
    line.FITS,
    "return len(cells & self.players[self.turn].quilt) < 2",
)
add(
    "place.no-overlap",
    "Overlap in the last row is not seen.",
    line.FITS,
    "return all(r == 8 for r, _ in cells & self.players[self.turn].quilt)",
)
add(
    "place.named-cells",
    "A patch's last cell is not sewn.",
    f"{line.PAY}\n        self.sew(me, cells)",
    f"{line.PAY}\n        self.sew(me, cells - {{max(cells)}})",
)
add(
    "income.whole-quilt",
    "A payday pays for each patch, not each button.",
    line.EARN,
    "me.income += income > 0",
)
add("income.whole-quilt", "A payday pays half.", line.INCOME, "me.buttons += me.income // 2")
add("income.whole-quilt", "A payday uses up the income.", line.INCOME, f"{line.INCOME}; me.income = 0")
add(
    "income.passing",
    "Only a payday next to the landing space pays.",
    line.PAYDAY,
    "if space in PAYDAYS and end - space < 2:",
)
add(
    "income.each-player",
    "A payday under the opponent's token does not pay.",
    line.PAYDAY,
    f"if space in PAYDAYS and space != {OTHER}.time:",
)
add(
    "income.once",
    "A payday that is landed on pays twice.",
    line.INCOME,
    "me.buttons += me.income * (1 + (space == end))",
)
add(
    "leather.passing",
    "Leather is missed by a move of over four spaces.",
    line.LEATHER,
    "if space in self.leather and end - me.time < 5:",
)
add(
    "leather.first-only",
    "Taking leather clears the next from the track too.",
    "self.leather.remove(space)",
    "self.leather = [s for s in self.leather if s > space][1:]",
)
add(
    "leather.one-cell",
    "Leather may not go in the last row.",
    "cells <= BOARD - me.quilt",
    "cells <= BOARD - me.quilt or max(cells)[0] == 8",
)
add(
    "leather.one-cell", "Leather costs two buttons.", line.SEW_LEATHER, f"{line.SEW_LEATHER}; me.buttons -= 2"
)
add(
    "tile.award",
    "The tile needs a square and an income of 12.",
    line.AWARD,
    line.AWARD.replace("None and", "None and me.income > 11 and"),
)
add(
    "tile.any-square",
    "Only the squares of the top row count.",
    line.CORNERS,
    "for top in range(1) for left in range(3)",
)
add("tile.complete", "A square may have one hole.", "square <= me.quilt", "len(square - me.quilt) < 2")
add(
    "tile.first-only",
    "A second square leaves the tile with nobody.",
    f"{line.AWARD}\n            self.tile = self.turn",
    "if self.tile != self.turn and any(square <= me.quilt for square in SQUARES):\n"
    "            self.tile = self.turn if self.tile is None else None",
)
add(
    "end.token-stops",
    "A purchase that would overshoot stops a space short.",
    line.WALK,
    "self.walk(me, me.time + time if me.time + time <= END else max(END - 1, me.time + 1))",
)
add(
    "end.advance-pay",
    "An advance to the last space pays nothing.",
    line.ADVANCE_PAY,
    "me.buttons += (end - me.time) * (end < END)",
)
add(
    "end.overshoot-buy",
    "Nothing may be bought once the opponent is home.",
    line.AFFORD,
    f"{line.AFFORD} and {OTHER}.time < END",
)
add(
    "end.both-home",
    "The game ends when player 1 is home.",
    line.OVER,
    "self.over = self.players[1].time == END and not self.due",
)
add("score.buttons", "Buttons score double.", "return player.buttons +", "return 2 * player.buttons +")
add(
    "score.empty-cells",
    "An empty row costs, not an empty cell.",
    line.PENALTY,
    "2 * (9 - len({r for r, _ in player.quilt}))",
)
add("score.tile", "Both players score the tile.", line.BONUS, "7 * (self.tile is not None)")
add(
    "score.negative",
    "A score is an unsigned byte.",
    "[self.score(0), self.score(1)]",
    "[self.score(0) % 256, self.score(1) % 256]",
)
add(
    "score.winner",
    "The winner is judged without the empty cells.",
    "scores.index(max(scores))",
    "int(scores[1] - 2 * len(self.players[1].quilt) > scores[0] - 2 * len(self.players[0].quilt))",
)
add(
    "score.tie",
    "A tie goes to the player with fewer buttons.",
    line.TIE,
    "int(self.players[1].buttons < self.players[0].buttons) if scores[0] == scores[1]",
)
