"""Adapters for engines that do not take a whole move in one call: `python recipes.py NAME`.

Each wraps the simple engine in the awkward interface first, and then shows the way round it.
"""

import sys
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import Any

from simple_engine import BOARD, Cell, Engine, Game, Player, read_move

Request = dict[str, Any]


class Adapter(Engine):
    features: tuple[str, ...] = ("parts", "rejects", "moves")

    def hello(self) -> Request:
        return super().hello() | {"features": self.features}


class StepwiseGame(Game):
    """Stands for an engine made for a screen: choose a patch, place it, then confirm or cancel."""

    chosen = 0
    placed: frozenset[Cell] = frozenset()

    def choose(self, offer: int) -> None:
        self.chosen = self.circle[offer]

    def place(self, cells: frozenset[Cell]) -> None:
        self.placed = cells

    def confirm(self) -> bool:
        return not self.play("buy", self.chosen, self.placed)

    def cancel(self) -> None:
        self.chosen, self.placed = 0, frozenset()


# recipe: stepwise
class Stepwise(Adapter):
    rules = StepwiseGame

    def __call__(self, request: Request) -> Request:
        if request.get("action") != "buy" or not isinstance(self.game, StepwiseGame):
            return super().__call__(request)
        if "offer" not in request:
            return {"illegal": "that patch is not in the circle"}
        self.game.choose(request["offer"])
        self.game.place(frozenset(map(tuple, request["cells"])))
        if self.game.confirm():
            return {"state": self.game.state()}
        self.game.cancel()  # A refusal must leave the game as it was.
        return {"illegal": "the engine would not confirm it"}


# end of recipe


def main_loop(game: Game, ask: Callable[[str], Request]) -> None:
    """Stands for an engine that runs its own loop, and blocks on its player for each move."""
    complaint = ""
    while not game.over:
        complaint = game.play(*read_move(ask(complaint))) or ""


# recipe: blocking
class Blocking(Adapter):
    """The loop runs in a thread. Each time that it asks for input, the last move has been dealt with."""

    inputs: "SimpleQueue[Request | None]" = SimpleQueue()

    def __call__(self, request: Request) -> Request:
        if request["cmd"] == "start":
            self.inputs.put(None)  # Ends the loop of the game before.
            self.game = Game(request["circle"], request["ruleset"])
            self.inputs, self.prompts = SimpleQueue(), SimpleQueue[str]()
            Thread(target=self.run, args=(self.game, self.inputs, self.prompts), daemon=True).start()
        elif request["cmd"] != "play":
            return super().__call__(request)
        elif self.game.over:
            return {"illegal": "the game is over"}
        else:
            self.inputs.put(request)
        complaint = self.prompts.get()
        return {"illegal": complaint} if complaint else {"state": self.game.state()}

    @staticmethod
    def run(game: Game, inputs: "SimpleQueue[Request | None]", prompts: "SimpleQueue[str]") -> None:
        def ask(complaint: str) -> Request:
            prompts.put(complaint)
            return inputs.get() or sys.exit()

        main_loop(game, ask)
        prompts.put("")


# end of recipe


# recipe: cloning
class Cloning(Adapter):
    """Each move is played on a clone, so `undo` shows whatever a clone shares with its original."""

    features = (*Adapter.features, "undo")
    clone: Callable[[Game], Game] = staticmethod(Game.clone)

    def __call__(self, request: Request) -> Request:
        if request["cmd"] != "play":
            return super().__call__(request)  # For `undo`, it pops `self.earlier`.
        trial = self.clone(self.game)
        if why := trial.play(*read_move(request)):
            return {"illegal": why}
        self.earlier.append(self.game)
        self.game = trial
        return {"state": trial.state()}


# end of recipe


class SelfSewingGame(Game):
    """Stands for an engine that picks a cell for leather by itself, in the middle of the move that takes it."""

    def pick_cell(self, me: Player) -> Cell:
        return min(BOARD - me.quilt)

    def walk(self, me: Player, end: int) -> None:
        super().walk(me, end)
        if self.due:
            self.sew(me, frozenset([self.pick_cell(me)]))
            self.due = False


# recipe: self-sewing
class CellNeeded(Exception):
    pass


class SelfSewing(Adapter):
    """A move that needs a cell is given up, and played again from a clone once the runner has named one."""

    features = (
        "parts",
    )  # The adapter would be the judge of illegal leather, so no `rejects` and no `moves`.
    rules = SelfSewingGame

    def __call__(self, request: Request) -> Request:
        if request["cmd"] != "play":
            return super().__call__(request)
        cells: list[Cell] = []
        if request["action"] == "leather":
            cells.append((request["row"], request["column"]))
        else:
            self.action = request

        def pick_cell(me: Player) -> Cell:
            if not cells:
                raise CellNeeded
            return cells.pop()

        trial: Any = self.game.clone()
        trial.pick_cell = pick_cell
        try:
            if why := trial.play(*read_move(self.action)):
                return {"illegal": why}
        except CellNeeded:
            # While leather is due, only `turn` and `leather_due` are compared.
            return {"state": self.game.state() | {"leather_due": True}}
        self.game = trial
        return {"state": trial.state()}


# end of recipe


def clone_sharing_leather(game: Game) -> Game:
    twin = game.clone()
    twin.leather = game.leather
    return twin


class BadlyCloning(Cloning):
    clone = staticmethod(clone_sharing_leather)


if __name__ == "__main__":
    recipes = {
        "stepwise": Stepwise,
        "blocking": Blocking,
        "cloning": Cloning,
        "self-sewing": SelfSewing,
        "badly-cloning": BadlyCloning,
    }
    recipes[sys.argv[1]]().serve()
