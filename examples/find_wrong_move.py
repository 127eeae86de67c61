"""Follows a wrong perft count down to the position in which the engine's list of moves is wrong."""

import json
import subprocess

from simple_engine import PATCHES, Game, read_move


class MyGame(Game):
    """Stands for your engine. Its fault: it will not spend its last button."""

    def buyable(self) -> list[int]:
        return [patch for patch in super().buyable() if PATCHES[patch][0] < self.players[self.turn].buttons]


def after(game: Game, move: str) -> Game:
    child = game.clone()
    child.play(*read_move({"move": move}))
    return child


def perft(game: Game, depth: int) -> int:
    return len(game.moves()) if depth == 1 else sum(perft(after(game, m), depth - 1) for m in game.moves())


def reference(played: list[str], *command: str) -> list[str]:
    record = json.dumps({"circle": CIRCLE, "moves": played})
    return subprocess.check_output(["patchwork-ref", *command, "-"], input=record, text=True).splitlines()


CIRCLE = [2, 3, 4, *range(16, 34), *range(5, 16), 1]
game: Game = MyGame(CIRCLE, "original")
played: list[str] = []
for depth in range(2, 0, -1):
    if wrong := set(reference(played, "moves")) ^ set(game.moves()):
        print(f"After {played}, {len(wrong)} moves are missing or extra, such as {min(wrong)}")
        break
    *lines, _ = reference(played, "perft", "--depth", str(depth), "--divide")
    counts = dict(line.split(": ") for line in lines)
    move = next(m for m in counts if perft(after(game, m), depth - 1) != int(counts[m]))
    game, played = after(game, move), [*played, move]
