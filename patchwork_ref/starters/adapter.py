"""A starter adapter for patchwork-ref. Check it with: patchwork-ref check -- python adapter.py"""

import json
import sys
from typing import Any

# ---- FILL THIS IN. As it stands, it only knows how to advance. ----

FEATURES = [
    "parts",  # `play` gets each move taken apart. Keep this one.
    # "moves",  # Game.moves lists every legal move: checks what the engine allows.
    # "rejects",  # Game.play refuses every illegal move: checks what it forbids.
    # "deal",  # Game(None) shuffles by itself: checks the shuffle. Use "deal-only" if it takes no circle.
    # "undo",  # Game.undo takes a move back: checks make and unmake, or clone.
    # "load",  # Game.load starts from any position: shorter failures, and one fault hides fewer rules.
]
# Your own table and ids, such as [{"id": 0, "cost": 2, "time": 1, "income": 0, "shape": ["##"]}, ...].
# Every id below is then yours, and `flip` and `turns` start from your shapes. With None, they are ours.
PATCHES: list[dict[str, Any]] | None = None


class Illegal(Exception):
    """Raise this before changing anything."""


class Game:
    def __init__(self, circle: list[Any] | None) -> None:
        """The first three patches of the circle are on offer."""
        self.turn: int | None = 0
        self.time, self.buttons = [0, 0], [5, 5]

    def play(self, move: dict[str, Any]) -> None:
        """`action` is advance, buy or leather. Use whichever of the other parts your engine takes:

        patch or offer (its place in the circle), and cells or row, column, flip and turns. All count from 0.
        Mirror left to right if `flip`, then turn clockwise; row and column are the top left of the box round it.
        An illegal move may lack a part, such as `turns` for cells of another shape: refuse that one.
        """
        if move["action"] != "advance":
            raise Illegal("connect Game.play to your engine")
        me = self.turn or 0
        end = min(self.time[1 - me] + 1, 53)
        self.buttons[me] += end - self.time[me]
        self.time[me] = end
        self.turn = None if self.time == [53, 53] else 1 - me

    def moves(self) -> list[Any]:
        """Each is a dict of parts, such as {"action": "buy", "offer": 0, "cells": [[0, 0], [0, 1]]}."""
        return [{"action": "advance"}]

    def undo(self) -> None:
        raise NotImplementedError

    @classmethod
    def load(cls, position: dict[str, Any]) -> "Game":
        """Only for "load". `position` has turn, circle, leather, tile and players, as in `state` below.

        Take each player's `quilt` and `income`, or else sew their `pieces`, which are moves as in `play`.
        No leather is due. On a shared space the player to move is on top, and one on space 53 got there first.
        """
        game = cls(position["circle"])
        game.turn = position["turn"]
        game.time = [player["time"] for player in position["players"]]
        game.buttons = [player["buttons"] for player in position["players"]]
        return game

    def state(self) -> dict[str, Any]:
        return {
            "turn": self.turn,  # Required: 0, 1, or None once the game is over.
            "players": [
                {
                    "time": self.time[seat],  # Required.
                    "buttons": self.buttons[seat],  # Required.
                    # "income": 0,  # Names a wrong income at once, not at the next payday.
                    # "quilt": ["........."] * 9,  # Checks sewing. "." is empty.
                }
                for seat in (0, 1)
            ],
            # "scores": None, "winner": None,  # Check scoring and ties. None until the end.
            # "tile": None,  # Checks the 7×7 tile: its holder.
            # "circle": [],  # Checks the neutral token: the patches left, from just after it. `deal` needs it.
            # "leather": [], "leather_due": False,  # Name leather faults exactly: the spaces left; sew one now.
        }


# ---- The loop. It needs no change. ----


def main() -> None:
    # Standard output is for replies alone, so whatever the engine prints goes to standard error.
    replies, sys.stdout = sys.stdout, sys.stderr
    reply: dict[str, Any]
    for line in sys.stdin:
        request = json.loads(line)
        command = request["cmd"]
        try:
            if command in ("start", "deal"):
                game = Game(request.get("circle"))
            elif command == "load":
                game = Game.load(request["state"])
            elif command == "play":
                game.play(request)
            elif command == "undo":
                game.undo()
            if command == "hello":
                reply = {"protocol": 1, "name": "my engine", "features": FEATURES, "patches": PATCHES}
            else:
                reply = {"moves": game.moves()} if command == "moves" else {"state": game.state()}
        except Illegal as why:
            reply = {"illegal": str(why)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
