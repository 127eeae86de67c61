"""Faults that developers make, each as an edit to the source of the example engine."""

from dataclasses import dataclass, replace

from patchwork_ref.formats.rulebook import section_of


@dataclass(frozen=True)
class Fault:
    """`rule` is the rule to fix. `edits` alternates old and new text."""

    rule: str
    description: str
    edits: tuple[str, ...]
    subject: str = ""
    # Other rules that it breaks as well.
    also: tuple[str, ...] = ()
    # Whether it lies in the code for `parts`, `deal`, `undo` or `load`.
    needs_feature: bool = False
    # Whether it lies in how an optional field is written, so that an engine without the field does not have it.
    needs_field: bool = False

    def shows_in(self, profile: str) -> bool:
        lacks_field = self.needs_field and profile.startswith(("required fields", "bare"))
        return profile.startswith("everything") or not (self.needs_feature or lacks_field)

    @property
    def section(self) -> str:
        return section_of(self.rule)


FAULTS: list[Fault] = []


def add(
    rule: str,
    description: str,
    *edits: str,
    subject: str = "",
    also: tuple[str, ...] = (),
    needs_field: bool = False,
) -> None:
    FAULTS.append(Fault(rule, description, edits, subject, also, needs_field=needs_field))


# Lines of the example engine that several faults change.
START = 'self.game = self.rules(request["circle"], request["ruleset"])'
PASS_TURN = "if not self.due and me.time > other.time:"
ADVANCE = "end = min(other.time + 1, END)"
ADVANCE_PAY = "me.buttons += end - me.time"
OFFER = "self.circle[:3]"
AFFORD = "PATCHES[patch][0] <= me.buttons"
TOKEN = "self.circle = self.circle[place + 1 :] + self.circle[:place]"
PAY = "me.buttons -= cost"
EARN = "me.income += income"
WALK = "self.walk(me, min(me.time + time, END))"
SPACES = "for space in range(me.time + 1, end + 1):"
PAYDAY = "if space in PAYDAYS:"
INCOME = "me.buttons += me.income"
LEATHER = "if space in self.leather:"
DUE = "self.due = me.quilt != BOARD"
SEW_LEATHER = "self.sew(me, cells)\n            self.due = False"
FITS = "return cells.isdisjoint(self.players[self.turn].quilt)"
ON_BOARD = "if moved <= BOARD:"
CHECK_CELLS = "if cells not in placements(patch) or not self.fits(cells):"
AWARD = "if self.tile is None and any(square <= me.quilt for square in SQUARES):"
CORNERS = "for top in range(3) for left in range(3)"
BONUS = "7 * (self.tile == seat)"
PENALTY = "2 * (81 - len(player.quilt))"
TIE = "self.first_home if scores[0] == scores[1]"
OVER = "self.over = me.time == other.time == END"
LATE_PURCHASE = "range(me.time + 1, end + 1) if self.kind == 'advance' else range(me.time, end)"
NOTE_KIND = (
    'if self.over:\n            return "the',
    'self.kind = kind\n        if self.over:\n            return "the',
)


def _keeping(field: str) -> tuple[str, str]:
    return (
        START,
        f"old = getattr(self, 'game', None); {START}; self.game.{field} = (old or self.game).{field}",
    )


add("setup.buttons", "Players start with no buttons.", "= 0, 5, 0", "= 0, 0, 0")
add(
    "setup.buttons",
    "The second player gets a button more.",
    "self.tile: int | None = None",
    "self.tile = None; self.players[1].buttons += 1",
)
add("setup.time", "Spaces are numbered from 1.", "= 0, 5, 0", "= 1, 5, 0")
add("setup.first-player", "Player 1 starts.", "self.over = 0, False, False", "self.over = 1, False, False")
add("setup.empty-quilts", "Players start with an income of 1.", "= 0, 5, 0", "= 0, 5, 1")
add(
    "setup.circle",
    "The neutral token starts before patch 1.",
    "list(circle), list(",
    "circle[-1:] + circle[:-1], list(",
)
add("setup.circle", "The circle is read anticlockwise.", "list(circle), list(", "circle[-2::-1] + [1], list(")
add(
    "setup.fresh-start",
    "Games share one list of leather spaces.",
    "list(LEATHER[ruleset])",
    "LEATHER[ruleset]",
)
add("setup.fresh-start", "The tile is not put back.", *_keeping("tile"))
add("setup.fresh-start", "Leather that was due stays due.", *_keeping("due"))
add("setup.fresh-start", "The first to finish is remembered from the game before.", *_keeping("first_home"))

add(
    "patch.ids",
    "Patches are numbered in another order.",
    "PATCHES = {int(TABLE[i])",
    "PATCHES = {int(TABLE[i]) % 33 + 1",
    "SHAPES = {int(TABLE[i])",
    "SHAPES = {int(TABLE[i]) % 33 + 1",
    "        table = [\n",
    "        table = None and [\n",
)
add("patch.cost", "One cost is too high.", "19 10 3 2", "19 11 3 2", subject="patch 19")
add("patch.cost", "One cost is too low.", "16 5 4 2", "16 4 4 2", subject="patch 16")
add("patch.cost", "The free patch costs a button.", "21 0 3 1", "21 1 3 1", subject="patch 21")
add("patch.time", "One time is too long.", "28 7 4 2", "28 7 5 2", subject="patch 28")
add(
    "patch.time",
    "The time of patch 1, which is rarely reached, is wrong.",
    "\n1 2 1 0",
    "\n1 2 2 0",
    subject="patch 1",
)
add(
    "patch.time",
    "One patch's cost and time are swapped.",
    "27 7 2 2",
    "27 2 7 2",
    subject="patch 27",
    also=("patch.cost",),
)
add("patch.income", "One income is too low.", "30 10 5 3", "30 10 5 2", subject="patch 30")
add("patch.income", "A patch with no income has some.", "26 4 2 0", "26 4 2 1", subject="patch 26")
add(
    "patch.shape",
    "One shape has a cell in the wrong place.",
    ".#../####/..#.",
    ".#../####/...#",
    subject="patch 24",
)
add("patch.shape", "One shape lacks a cell.", ".##./####/.##.", ".##./####/.#..", subject="patch 33")

add("turn.again", "The players simply alternate.", PASS_TURN, "if not self.due:")
add(
    "turn.again",
    "A player gets two turns in a row at most.",
    PASS_TURN,
    "self.run = getattr(self, 'run', 0) + 1 if me.time <= other.time else 0\n"
    "        if not self.due and (me.time > other.time or self.run == 2):",
)
add(
    "turn.top-moves",
    "On a shared space the first to arrive moves.",
    "me.time > other.time:",
    "me.time >= other.time:",
)
add(
    "turn.top-moves",
    "On a shared space player 0 moves.",
    "me.time > other.time:",
    "(me.time, self.turn) > (other.time, 0):",
)
add(
    "turn.behind-moves",
    "A purchase keeps the turn even after overtaking.",
    "me.time > other.time:",
    "me.time > other.time + (kind == 'buy'):",
)
add(
    "turn.after-leather",
    "Sewing leather gives another turn.",
    "me.time > other.time:",
    "me.time > other.time and (kind != 'leather' or me.time == END):",
)
add(
    "turn.opponent-untouched",
    "Both players share one quilt.",
    "self.tile: int | None = None",
    "self.tile = None; self.players[1].quilt = self.players[0].quilt",
    "        return twin",
    "        twin.players[1].quilt = twin.players[0].quilt\n        return twin",
)

add(
    "advance.past-opponent",
    "An advance stops on the opponent's space.",
    ADVANCE,
    "end = min(max(other.time, me.time + 1), END)",
)
add("advance.past-opponent", "An advance is one space long.", ADVANCE, "end = me.time + 1")
add(
    "advance.past-opponent",
    "From a shared space an advance is two long.",
    ADVANCE,
    "end = min(max(other.time, me.time + 1) + 1, END)",
)
add(
    "advance.buttons",
    "The space past the opponent is not paid.",
    ADVANCE_PAY,
    "me.buttons += other.time - me.time",
)
add("advance.buttons", "An advance always pays one button.", ADVANCE_PAY, "me.buttons += 1")
add(
    "advance.buttons",
    "An advance pays six buttons at most.",
    ADVANCE_PAY,
    "me.buttons += min(6, end - me.time)",
)
add(
    "advance.always-allowed",
    "The advance is listed only when nothing can be bought.",
    '["advance", *buys]',
    'buys or ["advance"]',
)
add(
    "advance.nothing-else",
    "An advance moves the neutral token.",
    ADVANCE_PAY,
    f"{ADVANCE_PAY}; self.circle = self.circle[1:] + self.circle[:1]",
)

add("buy.next-three", "Four patches are on offer.", OFFER, "self.circle[:4]")
add("buy.next-three", "Two patches are on offer.", OFFER, "self.circle[:2]")
add(
    "buy.next-three",
    "The offer skips patches that are too dear.",
    f"{OFFER} if {AFFORD}]",
    f"self.circle if {AFFORD}][:3]",
)
add("buy.token-moves", "The neutral token stays where it is.", TOKEN, "self.circle.remove(patch)")
add(
    "buy.token-moves",
    "Patches that were jumped are thrown away.",
    TOKEN,
    "self.circle = self.circle[place + 1 :]",
)
add(
    "buy.token-moves",
    "The token goes one place too far.",
    TOKEN,
    f"{TOKEN}; self.circle = self.circle[1:] + self.circle[:1]",
)
add("buy.token-moves", "Patches that were jumped come back in reverse.", TOKEN, f"{TOKEN}[::-1]")
add(
    "buy.patch-leaves",
    "A bought patch stays in the circle.",
    "+ self.circle[:place]",
    "+ self.circle[: place + 1]",
)
add(
    "buy.wraps",
    "The offer stops at the end of the list.",
    OFFER,
    "[p for p in self.circle[:3] if self.order.index(p) >= self.order.index(self.circle[0])]",
    "self.tile: int | None = None",
    "self.tile = None; self.order = circle",
)
add(
    "buy.last-patches",
    "Nothing is on offer once two patches are left.",
    OFFER,
    "self.circle[: 3 * (len(self.circle) > 2)]",
)
add("buy.pay", "The time cost is paid in buttons.", PAY, "me.buttons -= time")
add("buy.pay", "The price goes to the opponent.", PAY, f"{PAY}; self.players[1 - self.turn].buttons += cost")
add("buy.pay", "A purchase also earns a button for each space.", PAY, "me.buttons += time - cost")
add("buy.afford", "Nothing checks the price.", AFFORD, "True")
add("buy.afford", "A player may be one button short.", AFFORD, f"{AFFORD} + 1")
add(
    "buy.afford",
    "The price is compared with the wrong purse.",
    AFFORD,
    "PATCHES[patch][0] <= self.players[1 - self.turn].buttons",
)
add("buy.exact-price", "An empty purse buys nothing, not even the free patch.", AFFORD, f"{AFFORD} > 0")
add("buy.exact-price", "The last button cannot be spent.", AFFORD, "PATCHES[patch][0] < me.buttons")
add(
    "buy.pay-first",
    "The move's own payday helps to pay.",
    AFFORD,
    f"{AFFORD} + me.income * any(me.time < s <= me.time + PATCHES[patch][1] for s in PAYDAYS)",
)
add(
    "buy.must-fit",
    "A patch with no room is bought and thrown away.",
    CHECK_CELLS,
    "if cells not in placements(patch) or (not self.fits(cells) and any(map(self.fits, placements(patch)))):",
)
add(
    "buy.time", "The token moves by the button cost.", WALK, "self.walk(me, min(me.time + max(cost, 1), END))"
)
add(
    "buy.time",
    "A purchase stops just past the opponent.",
    WALK,
    "self.walk(me, min(me.time + time, self.players[1 - self.turn].time + 1, END))",
)

add(
    "place.named-cells",
    "Rows and columns are swapped.",
    '"#" if cell in self.quilt',
    '"#" if cell[::-1] in self.quilt',
)
add(
    "place.whole-shape",
    "Only the number of cells is checked.",
    CHECK_CELLS,
    "if len(cells) != len(next(iter(placements(patch)))) or not cells <= BOARD or not self.fits(cells):",
)
add(
    "place.whole-shape",
    "A patch wraps from the right edge to the left.",
    ON_BOARD,
    "moved = frozenset(divmod(r * 9 + c, 9) for r, c in moved)\n                if moved <= BOARD:",
)
add(
    "place.rotate",
    "Patches can only be turned by half turns.",
    "cells = [(c, -r) for r, c in cells]",
    "cells = [(-r, -c) for r, c in cells]",
)
add("place.reflect", "Patches cannot be flipped.", "cells = [(r, -c) for r, c in cells]", "pass")
add(
    "place.on-quilt",
    "A patch may hang over the bottom edge.",
    ON_BOARD,
    "if all(0 <= r <= 9 and 0 <= c < 9 for r, c in moved):",
)
add(
    "place.edges",
    "The last column is never used.",
    ON_BOARD,
    "if moved <= BOARD and all(c < 8 for _, c in moved):",
)
add("place.edges", "The bottom right cell is never used.", ON_BOARD, "if moved <= BOARD - {(8, 8)}:")
add(
    "place.no-overlap",
    "Only the first cell is checked for overlap.",
    FITS,
    "return min(cells) not in self.players[self.turn].quilt",
)
add(
    "place.no-overlap",
    "Overlap is listed rightly, but not refused.",
    CHECK_CELLS,
    "if cells not in placements(patch):",
)
add(
    "place.anywhere",
    "A patch needs its whole bounding box free.",
    FITS,
    "return not any((r, c) in self.players[self.turn].quilt for r, _ in cells for _, c in cells)",
)
add(
    "place.anywhere",
    "The fit is tested on the opponent's quilt.",
    FITS,
    FITS.replace("self.turn", "1 - self.turn"),
)
add(
    "place.anywhere",
    "A patch must touch another.",
    FITS,
    "q = self.players[self.turn].quilt\n"
    "        return cells.isdisjoint(q) and "
    "(not q or any({(r, c + 1), (r, c - 1), (r + 1, c), (r - 1, c)} & q for r, c in cells))",
)
add("place.permanent", "A new patch replaces the quilt.", "me.quilt |= cells", "me.quilt = set(cells)")

add("income.paydays", "One payday is a space late.", "17, 23, 29", "17, 24, 29", subject="space 23")
add("income.paydays", "One payday is a space early.", "41, 47, 53", "41, 46, 53", subject="space 47")
add("income.paydays", "The last space does not pay.", "47, 53]", "47]", subject="space 53")
add("income.paydays", "Every payday is a space early.", PAYDAY, "if space + 1 in PAYDAYS:")
add("income.landing", "A payday pays only when it is passed.", PAYDAY, "if space in PAYDAYS and space < end:")
add(
    "income.landing",
    "A purchase counts the space that it leaves, not the one that it lands on.",
    SPACES,
    f"for space in {LATE_PURCHASE}:",
    *NOTE_KIND,
    also=("leather.landing",),
)
add(
    "income.passing",
    "A payday pays only when it is landed on.",
    PAYDAY,
    "if space in PAYDAYS and space == end:",
)
add("income.once", "A payday pays again when it is left.", SPACES, "for space in range(me.time, end + 1):")
add(
    "income.either-action",
    "An advance collects no income.",
    PAYDAY,
    "if space in PAYDAYS and self.kind == 'buy':",
    *NOTE_KIND,
)
add(
    "income.once",
    "Income is paid once more at the end.",
    OVER,
    f"{OVER}\n        for player in self.players:\n            player.buttons += self.over * player.income",
)
add(
    "income.each-player",
    "A move that takes leather misses its payday.",
    SPACES,
    f"takes = any(space <= end for space in self.leather)\n        {SPACES}",
    PAYDAY,
    "if space in PAYDAYS and not takes:",
)
add(
    "income.each-player",
    "A payday pays both players at once.",
    INCOME,
    "for player in self.players: player.buttons += player.income",
)
add(
    "income.each-player",
    "A payday pays only the first to reach it.",
    PAYDAY,
    "if space in PAYDAYS and space > self.players[1 - self.turn].time:",
)
add("income.whole-quilt", "Only the latest patch earns.", EARN, "me.income = income")
add("income.whole-quilt", "A payday pays ten buttons at most.", INCOME, "me.buttons += min(me.income, 10)")
add(
    "income.new-patch-counts",
    "The token moves before the patch's income is added.",
    f"{EARN}\n        {WALK}",
    f"{WALK}; {EARN}",
)
add(
    "income.each-payday",
    "A move pays one payday at most.",
    PAYDAY,
    "if space in PAYDAYS and space - 6 <= me.time:",
)

add("leather.spaces", "One leather is a space late.", "[20, 26, 32,", "[20, 26, 33,", subject="space 32")
add("leather.spaces", "The last leather is missing.", "44, 50], ", "44], ", subject="space 50")
add("leather.spaces", "There are six leathers.", "[20, 26, 32,", "[20, 26, 32, 38,", subject="space 38")
add("leather.spaces", "The engine plays the other ruleset.", "LEATHER[ruleset]", "LEATHER['revised']")
add(
    "leather.landing",
    "Leather is taken only when it is passed.",
    SPACES,
    "for space in range(me.time, end + 1):",
    PAYDAY,
    "if space in PAYDAYS and space > me.time:",
    LEATHER,
    "if space in self.leather and space < end:",
)
add("leather.passing", "A token that reaches the last space gets no leather.", DUE, f"{DUE} and end < END")
add(
    "leather.passing",
    "Leather is taken only when it is landed on.",
    LEATHER,
    "if space in self.leather and space == end:",
)
add(
    "leather.either-action",
    "An advance takes no leather.",
    LEATHER,
    "if space in self.leather and self.kind == 'buy':",
    *NOTE_KIND,
)
add("leather.first-only", "Both players get each leather.", "self.leather.remove(space)", "pass")
add("leather.at-once", "The turn passes before the leather is sewn.", PASS_TURN, "if me.time > other.time:")
add(
    "leather.at-once",
    "A player may move on without sewing the leather.",
    'if self.due != (kind == "leather"):',
    'if kind == "leather" and not self.due:',
)
add(
    "leather.only-when-due",
    "Leather can be sewn at any time.",
    'if self.due != (kind == "leather"):',
    'if self.due and kind != "leather":',
)
add("leather.one-cell", "Leather may go on a covered cell.", "cells <= BOARD - me.quilt", "cells <= BOARD")
add("leather.one-cell", "Leather adds 1 to the income.", SEW_LEATHER, f"{SEW_LEATHER}; me.income += 1")
add("leather.full-quilt", "Leather is owed on a full quilt.", DUE, "self.due = True")
add(
    "leather.full-quilt",
    "A full quilt leaves the leather for the opponent.",
    LEATHER,
    "if space in self.leather and me.quilt != BOARD:",
)

add("tile.award", "The tile is never awarded.", AWARD, "if False:")
add("tile.award", "The tile goes to player 0, whoever earns it.", "self.tile = self.turn", "self.tile = 0")
add(
    "tile.any-square", "Only the top left square counts.", CORNERS, "for top in range(1) for left in range(1)"
)
add(
    "tile.any-square",
    "The search for a square stops one short.",
    CORNERS,
    "for top in range(2) for left in range(2)",
)
add("tile.any-square", "The middle square is missed.", CORNERS, f"{CORNERS} if (top, left) != (1, 1)")
add(
    "tile.complete",
    "Any 49 covered cells earn the tile.",
    "any(square <= me.quilt for square in SQUARES)",
    "len(me.quilt) >= 49",
)
add(
    "tile.complete",
    "The square's last cell is not checked.",
    "square <= me.quilt",
    "square - {max(square)} <= me.quilt",
)
add(
    "tile.by-leather",
    "Nothing looks for the square after leather.",
    SEW_LEATHER,
    "me.quilt |= cells; self.due = False",
)
add("tile.first-only", "A second square takes the tile away.", "self.tile is None and any(", "any(")
add(
    "tile.not-buttons",
    "The tile's points count towards a price.",
    AFFORD,
    f"{AFFORD} + 7 * (self.tile == self.turn)",
)
add(
    "tile.not-buttons",
    "The tile pays 7 buttons at once.",
    "self.tile = self.turn",
    "self.tile = self.turn; me.buttons += 7",
    BONUS,
    "0",
)

add(
    "end.token-stops",
    "A purchase runs past the last space.",
    WALK,
    "self.walk(me, me.time + time)",
    "me.time == other.time == END",
    "min(me.time, other.time) >= END",
)
add("end.token-stops", "The track is a space too long.", "END = 53", "END = 54")
add(
    "end.advance-pay",
    "Buttons are paid for moving past the last space.",
    ADVANCE_PAY,
    "me.buttons += other.time + 1 - me.time",
)
add(
    "end.overshoot-buy",
    "A purchase may not reach the last space.",
    AFFORD,
    f"{AFFORD} and me.time + PATCHES[patch][1] < END",
)
add(
    "end.overshoot-buy",
    "A patch needs all of its time.",
    AFFORD,
    f"{AFFORD} and me.time + PATCHES[patch][1] <= END",
)
add(
    "end.both-home",
    "The game ends with the first token home.",
    OVER,
    "self.over = me.time == END and not self.due",
)
add("end.both-home", "A full quilt ends the game.", OVER, f"{OVER} or me.quilt == BOARD")
add(
    "end.no-more-moves",
    "Moves are played after the end.",
    'if self.over:\n            return "the',
    'if False:\n            return "the',
)

add("score.at-end", "Running scores are reported.", "scores if self.over else None", "scores")
add("score.buttons", "Buttons do not score.", "return player.buttons +", "return 0 +")
add(
    "score.buttons",
    "The buttons drawn on the quilt score too.",
    "return player.buttons +",
    "return player.buttons + player.income +",
)
add("score.empty-cells", "An empty cell costs 1.", PENALTY, "(81 - len(player.quilt))")
add(
    "score.empty-cells",
    "Cells under leather count as empty.",
    SEW_LEATHER,
    f"{SEW_LEATHER}; me.leather = getattr(me, 'leather', 0) + 1",
    PENALTY,
    "2 * (81 - len(player.quilt) + getattr(player, 'leather', 0))",
)
add("score.tile", "The tile's points count for one seat only.", BONUS, "7 * (self.tile == seat == 0)")
add("score.tile", "The tile is worth 5.", BONUS, "5 * (self.tile == seat)")
add(
    "score.negative",
    "A score is raised to zero.",
    "[self.score(0), self.score(1)]",
    "[max(0, self.score(0)), max(0, self.score(1))]",
)
add("score.winner", "The lower score wins.", "max(scores))", "min(scores))")
add(
    "score.winner",
    "The player with more buttons wins.",
    "scores.index(max(scores))",
    "int(self.players[1].buttons > self.players[0].buttons)",
)
add("score.tie", "A tie goes to player 0.", TIE, "0 if scores[0] == scores[1]")
add("score.tie", "A tie goes to the last to finish.", "end == END and self.first_home is None", "end == END")
add(
    "score.tie",
    "A tie is broken by adding a point.",
    '"scores": scores if',
    '"scores": [s + (scores[0] == scores[1] and n == winner) for n, s in enumerate(scores)] if',
)
add(
    "score.tie",
    "The tile breaks a tie.",
    TIE,
    "(self.first_home if self.tile is None else self.tile) if scores[0] == scores[1]",
)
add("score.tie", "A tie is a draw.", TIE, "None if scores[0] == scores[1]")

add(
    "protocol.player-numbers",
    "Players are numbered from 1.",
    "None if self.over else self.turn",
    "None if self.over else self.turn + 1",
)
add(
    "protocol.player-numbers",
    "An unclaimed tile is written as -1.",
    '"tile": self.tile',
    '"tile": -1 if self.tile is None else self.tile',
    needs_field=True,
)
add(
    "protocol.reply-fields",
    "`leather_due` is sent as a number.",
    '"leather_due": self.due',
    '"leather_due": int(self.due)',
    needs_field=True,
)
add(
    "protocol.stays-up",
    "The engine reads three patches when two are left.",
    OFFER,
    "[self.circle[i] for i in range(3)]",
)
add(
    "protocol.game-unchanged",
    "A patch is paid for before its place is checked.",
    'return "it does not fit there"',
    'me.buttons -= PATCHES[patch][0]\n                return "it does not fit there"',
)
add(
    "protocol.game-unchanged",
    "Refused leather is no longer due.",
    'return "that is not an empty cell"',
    'self.due = False\n                return "that is not an empty cell"',
)
add(
    "protocol.game-unchanged",
    "Listing the moves sorts the circle.",
    'return ["advance", *buys]',
    'self.circle.sort()\n        return ["advance", *buys]',
)
add(
    "protocol.repeatable",
    "One reply in 500 is a button off.",
    '"buttons": self.buttons',
    '"buttons": self.buttons + (random.random() < 0.001)',
)

# Faults of public engines, each standing for its kind.
add(
    "buy.must-fit",
    "A patch may be bought only if it fits unrotated.",
    AFFORD,
    f"{AFFORD} and any(not me.quilt & {{(r + y, c + x) for y, row in enumerate(SHAPES[patch]) "
    "for x, mark in enumerate(row) if mark == '#'} "
    "for r in range(10 - len(SHAPES[patch])) for c in range(10 - len(SHAPES[patch][0])))",
)
add(
    "tile.award",
    "There is no tile, and a full quilt pays 7 buttons.",
    f"{AWARD}\n            self.tile = self.turn",
    "me.buttons += 7 * (me.quilt == BOARD)",
)
add(
    "income.each-player",
    "An advance goes a space at a time, and its last payday pays whoever is then behind.",
    INCOME,
    "paid = self.players[self.turn ^ (self.kind == 'advance' and space > self.players[1 - self.turn].time)]\n"
    "                paid.buttons += paid.income",
    *NOTE_KIND,
)
add(
    "place.permanent",
    "A patch erases the cells in the gaps of its bounding box.",
    "me.quilt |= cells",
    "me.quilt -= {(r, c) for r, _ in cells for _, c in cells}; me.quilt |= cells",
)
add("income.whole-quilt", "Income is counted twice.", INCOME, "me.buttons += 2 * me.income")
add("score.buttons", "The two scores are swapped.", '"scores": scores if', '"scores": scores[::-1] if')
add(
    "tile.complete",
    "The square's column loop ends at the start row + 7.",
    "{(top + r, left + c) for r in range(7) for c in range(7)}",
    "{(top + r, c) for r in range(7) for c in range(left, top + 7)}",
)

# These need a feature to show.
_WITH_NO_FEATURE = len(FAULTS)
DEAL = "[*self.shuffler.sample(range(2, 34), 32), 1]"
UNDO = "self.game = self.earlier.pop()"


def _undo_forgets(field: str) -> tuple[str, str]:
    return UNDO, f"self.earlier[-1].{field} = self.game.{field}; {UNDO}"


add("setup.circle", "The shuffle leaves patch 1 anywhere.", DEAL, "self.shuffler.sample(range(1, 34), 33)")
add(
    "setup.circle",
    "The shuffle draws with replacement.",
    DEAL,
    "[*self.shuffler.choices(range(2, 34), k=32), 1]",
)
add(
    "place.rotate",
    "`turns` is read as anticlockwise.",
    'range(request["turns"])',
    'range(-request["turns"] % 4)',
)
add(
    "place.reflect",
    "`flip` is read as top to bottom.",
    "rows = [row[::-1] for row in rows]",
    "rows = rows[::-1]",
)
add(
    "place.named-cells",
    "`row` and `column` are read the wrong way round.",
    'top, left = request["row"], request["column"]',
    'left, top = request["row"], request["column"]',
    'kind, *words = request["move"].lower().split()',
    'if request.get("action") == "leather":\n'
    '        return "leather", 0, frozenset([(request["column"], request["row"])])\n'
    '    kind, *words = request["move"].lower().split()',
)
add("protocol.undo", "Undo does not give the tile back.", *_undo_forgets("tile"))
add("protocol.undo", "Undo does not put leather back on the track.", *_undo_forgets("leather"))
add("protocol.undo", "Undo forgets who got home first.", *_undo_forgets("first_home"))
add("protocol.undo", "Undo does not put the patch back.", *_undo_forgets("circle"))
add("protocol.undo", "A clone shares its quilts.", "player.quilt = set(player.quilt)", "pass")
add(
    "protocol.load",
    "Load leaves all the leather on the track.",
    'state["circle"], state["leather"]',
    'state["circle"], self.leather',
)
add("protocol.load", "Load forgets who is home.", "if player.time == END:", "if False:")
add("protocol.load", "Load turns the quilts over.", '["quilt"][row][column]', '["quilt"][column][row]')
add("protocol.load", "Load forgets the tile.", 'state["turn"], state["tile"]', 'state["turn"], None')
add(
    "protocol.load",
    "Load gives the turn to player 0 on a shared space.",
    'state["turn"], state["tile"]',
    'int(state["players"][1]["time"] < state["players"][0]["time"]), state["tile"]',
)
FAULTS[_WITH_NO_FEATURE:] = [replace(fault, needs_feature=True) for fault in FAULTS[_WITH_NO_FEATURE:]]
