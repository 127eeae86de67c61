"""A starter adapter for patchwork-ref. Check it with: patchwork-ref check -- python3 adapter.py"""

import json
import sys

# Add "moves" once `Game.moves` lists every legal move, and "rejects" once `Game` refuses every illegal one.
FEATURES: list[str] = []


class Illegal(Exception):
    """Raise this before changing anything."""


class Game:
    """CONNECT YOUR ENGINE HERE. As it stands, this only knows how to advance.

    A cell is (row, column), both from 0 at the top left.
    """

    def __init__(self, circle: list[int]) -> None:
        self.circle = circle
        self.turn: int | None = 0
        self.time = [0, 0]
        self.buttons = [5, 5]

    def advance(self) -> None:
        me = self.turn or 0
        end = min(self.time[1 - me] + 1, 53)
        self.buttons[me] += end - self.time[me]
        self.time[me] = end
        self.turn = None if self.time == [53, 53] else 1 - me

    def buy(self, patch: int, cells: list[tuple[int, int]]) -> None:
        raise Illegal("connect Game.buy to your engine")

    def leather(self, cell: tuple[int, int]) -> None:
        raise Illegal("connect Game.leather to your engine")

    def moves(self) -> list[str]:
        return ["advance"]

    def state(self) -> dict[str, object]:
        """These fields are required. Add leather_due, circle, leather, tile, scores and winner, and each
        player's income and quilt, to have more rules checked."""
        players = [{"time": self.time[seat], "buttons": self.buttons[seat]} for seat in (0, 1)]
        return {"turn": self.turn, "players": players}


def play(game: Game, move: str) -> dict[str, object]:
    kind, *words = move.split()
    cells = [(int(word[1:]) - 1, ord(word[0]) - ord("a")) for word in words if word[0].isalpha()]
    try:
        if kind == "advance":
            game.advance()
        elif kind == "buy":
            game.buy(int(words[0]), cells)
        else:
            game.leather(cells[0])
    except Illegal as why:
        return {"illegal": str(why)}
    return {"state": game.state()}


def main() -> None:
    reply: dict[str, object]
    for line in sys.stdin:
        request = json.loads(line)
        if request["cmd"] == "hello":
            reply = {"protocol": 1, "name": "my engine", "features": FEATURES}
        elif request["cmd"] == "start":
            game = Game(request["circle"])
            reply = {"state": game.state()}
        elif request["cmd"] == "play":
            reply = play(game, request["move"])
        else:
            reply = {"moves": game.moves()}
        # Standard output is for replies alone. Debug with print(..., file=sys.stderr).
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
