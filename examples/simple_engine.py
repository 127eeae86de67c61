"""A small, correct Patchwork engine. It shares nothing with the reference, not even its figures."""

import copy
import json
import random
import sys
from functools import cache
from typing import Any

Cell = tuple[int, int]

FEATURES = ["moves", "rejects", "parts", "deal", "undo", "load"]

# id, cost, time, income, shape
TABLE = """
1 2 1 0 ##                    2 1 3 0 ##/#.                 3 2 2 0 ###
4 3 1 0 ##/#.                 5 2 2 0 ###/.#.               6 3 2 1 ##./.##
7 3 3 1 ####                  8 4 2 1 ###/#..               9 4 6 2 ###/#..
10 6 5 2 ##/##                11 7 6 3 ##./.##              12 1 2 0 ###/#.#
13 2 2 0 ###/##.              14 2 3 1 ###./..##            15 3 4 1 ####/.#..
16 5 4 2 .#./###/.#.          17 5 5 2 ###/.#./.#.          18 7 1 1 #####
19 10 3 2 ####/#...           20 10 4 3 ##./.##/..#         21 0 3 1 .#../####/.#..
22 1 2 0 #.../####/...#       23 1 5 1 ####/#..#            24 2 1 0 .#../####/..#.
25 3 6 2 ##./.##/##.          26 4 2 0 ###./.###            27 7 2 2 #.../####/#...
28 7 4 2 ####/.##.            29 8 6 3 ##./###/..#          30 10 5 3 ####/##..
31 1 4 1 ..#../#####/..#..    32 2 3 0 ###/.#./###          33 5 3 1 .##./####/.##.
""".split()  # noqa: SIM905
PATCHES = {int(TABLE[i]): (*map(int, TABLE[i + 1 : i + 4]),) for i in range(0, len(TABLE), 5)}
SHAPES = {int(TABLE[i]): TABLE[i + 4].split("/") for i in range(0, len(TABLE), 5)}
PAYDAYS = [5, 11, 17, 23, 29, 35, 41, 47, 53]
LEATHER = {"original": [20, 26, 32, 44, 50], "revised": [26, 32, 38, 44, 50]}
END = 53
CELLS = [(row, column) for row in range(9) for column in range(9)]
BOARD = frozenset(CELLS)
SQUARES = [{(top + r, left + c) for r in range(7) for c in range(7)} for top in range(3) for left in range(3)]


def name(cell: Cell) -> str:
    return f"{chr(97 + cell[1])}{cell[0] + 1}"


@cache
def placements(patch: int) -> dict[frozenset[Cell], str]:
    cells = [(r, c) for r, row in enumerate(SHAPES[patch]) for c, mark in enumerate(row) if mark == "#"]
    found = {}
    for _flip in range(2):
        cells = [(r, -c) for r, c in cells]
        for _turn in range(4):
            cells = [(c, -r) for r, c in cells]
            for row, column in CELLS:
                moved = frozenset((r - cells[0][0] + row, c - cells[0][1] + column) for r, c in cells)
                if moved <= BOARD:
                    found[moved] = f"buy {patch} {' '.join(map(name, sorted(moved)))}"
    return found


class Player:
    def __init__(self) -> None:
        self.time, self.buttons, self.income = 0, 5, 0
        self.quilt: set[Cell] = set()

    def view(self) -> dict[str, object]:
        marks = "".join(["#" if cell in self.quilt else "." for cell in CELLS])
        rows = [marks[start : start + 9] for start in range(0, 81, 9)]
        return {"time": self.time, "buttons": self.buttons, "income": self.income, "quilt": rows}


class Game:
    def __init__(self, circle: list[int], ruleset: str) -> None:
        self.circle, self.leather = list(circle), list(LEATHER[ruleset])
        self.players = [Player(), Player()]
        self.turn, self.due, self.over = 0, False, False
        self.tile: int | None = None
        self.first_home: int | None = None

    def buyable(self) -> list[int]:
        me = self.players[self.turn]
        return [patch for patch in self.circle[:3] if PATCHES[patch][0] <= me.buttons]

    def fits(self, cells: frozenset[Cell]) -> bool:
        return cells.isdisjoint(self.players[self.turn].quilt)

    def moves(self) -> list[str]:
        if self.over:
            return []
        if self.due:
            return [f"leather {name(cell)}" for cell in BOARD - self.players[self.turn].quilt]
        buys = [
            text for patch in self.buyable() for cells, text in placements(patch).items() if self.fits(cells)
        ]
        return ["advance", *buys]

    def clone(self) -> "Game":
        twin = copy.copy(self)
        twin.circle, twin.leather = self.circle[:], self.leather[:]
        twin.players = [copy.copy(player) for player in self.players]
        for player in twin.players:
            player.quilt = set(player.quilt)
        return twin

    def load(self, state: dict[str, Any]) -> None:
        """For the feature `load`, which an engine may leave out."""
        self.circle, self.leather = state["circle"], state["leather"]
        self.turn, self.tile = state["turn"], state["tile"]
        for seat, (player, given) in enumerate(zip(self.players, state["players"], strict=True)):
            player.time, player.buttons, player.income = given["time"], given["buttons"], given["income"]
            player.quilt = {(row, column) for row, column in CELLS if given["quilt"][row][column] != "."}
            if player.time == END:
                self.first_home = seat

    def play(self, kind: str, patch: int, cells: frozenset[Cell]) -> str | None:
        """Returns why the move is illegal, or else plays it."""
        me, other = self.players[self.turn], self.players[1 - self.turn]
        if self.over:
            return "the game is over"
        if self.due != (kind == "leather"):
            return "leather is due" if self.due else "no leather is due"
        if kind == "leather":
            if not cells <= BOARD - me.quilt:
                return "that is not an empty cell"
            self.sew(me, cells)
            self.due = False
        elif kind == "advance":
            end = min(other.time + 1, END)
            me.buttons += end - me.time
            self.walk(me, end)
        else:
            if patch not in self.buyable():
                return "that patch cannot be bought"
            if cells not in placements(patch) or not self.fits(cells):
                return "it does not fit there"
            self.buy(me, patch, cells)
        if not self.due and me.time > other.time:
            self.turn = 1 - self.turn
        self.over = me.time == other.time == END
        return None

    def buy(self, me: Player, patch: int, cells: frozenset[Cell]) -> None:
        cost, time, income = PATCHES[patch]
        place = self.circle.index(patch)
        self.circle = self.circle[place + 1 :] + self.circle[:place]
        me.buttons -= cost
        self.sew(me, cells)
        me.income += income
        self.walk(me, min(me.time + time, END))

    def sew(self, me: Player, cells: frozenset[Cell]) -> None:
        me.quilt |= cells
        if self.tile is None and any(square <= me.quilt for square in SQUARES):
            self.tile = self.turn

    def walk(self, me: Player, end: int) -> None:
        for space in range(me.time + 1, end + 1):
            if space in PAYDAYS:
                me.buttons += me.income
            if space in self.leather:
                self.leather.remove(space)
                self.due = me.quilt != BOARD
        me.time = end
        if end == END and self.first_home is None:
            self.first_home = self.turn

    def score(self, seat: int) -> int:
        player = self.players[seat]
        return player.buttons + 7 * (self.tile == seat) - 2 * (81 - len(player.quilt))

    def state(self) -> dict[str, object]:
        scores = [self.score(0), self.score(1)]
        winner = self.first_home if scores[0] == scores[1] else scores.index(max(scores))
        return {
            "turn": None if self.over else self.turn,
            "leather_due": self.due,
            "circle": self.circle,
            "leather": self.leather,
            "tile": self.tile,
            "players": [player.view() for player in self.players],
            "scores": scores if self.over else None,
            "winner": winner if self.over else None,
        }


def read_move(request: dict[str, Any]) -> tuple[str, int, frozenset[Cell]]:
    """From its parts if the runner gives them, and else from its text."""
    if "turns" in request:
        rows = SHAPES[request["patch"]]
        if request["flip"]:
            rows = [row[::-1] for row in rows]
        for _ in range(request["turns"]):
            rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
        top, left = request["row"], request["column"]
        marks = (
            (top + r, left + c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"
        )
        return "buy", request["patch"], frozenset(marks)
    kind, *words = request["move"].lower().split()
    patch = int(words.pop(0)) if kind == "buy" else 0
    return kind, patch, frozenset((int(word[1:]) - 1, ord(word[0]) - 97) for word in words)


class Engine:
    """Turns each request into its reply."""

    name, rules = "simple engine", Game
    game: Game

    def __init__(self) -> None:
        self.earlier: list[Game] = []
        self.shuffler = random.Random(0)

    def hello(self) -> dict[str, object]:
        about = {"name": self.name, "features": FEATURES, "rulesets": list(LEATHER)}
        table = [
            {"id": patch, "cost": cost, "time": time, "income": income, "shape": SHAPES[patch]}
            for patch, (cost, time, income) in PATCHES.items()
        ]
        return {"protocol": 1, **about, "patches": table}

    def __call__(self, request: dict[str, Any]) -> dict[str, object]:
        if request["cmd"] == "hello":
            return self.hello()
        if request["cmd"] == "moves":
            return {"moves": self.game.moves()}
        if request["cmd"] == "deal":
            request["circle"] = [*self.shuffler.sample(range(2, 34), 32), 1]
        if "circle" in request:
            self.game = self.rules(request["circle"], request["ruleset"])
            self.earlier.clear()
        elif request["cmd"] == "load":
            self.game, self.earlier = self.rules(request["state"]["circle"], request["ruleset"]), []
            self.game.load(request["state"])
        elif request["cmd"] == "undo":
            self.game = self.earlier.pop()
        else:
            before = self.game.clone()
            if why := self.game.play(*read_move(request)):
                return {"illegal": why}
            self.earlier.append(before)
        return {"state": self.game.state()}

    def serve(self) -> None:
        for line in sys.stdin:
            print(json.dumps(self(json.loads(line))), flush=True)


if __name__ == "__main__":
    Engine().serve()
