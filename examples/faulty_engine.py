"""The simple engine with one planted fault: it moves the token before it adds the new patch's income."""

from simple_engine import PATCHES, Cell, Engine, Game, Player


class FaultyGame(Game):
    def buy(self, me: Player, patch: int, cells: frozenset[Cell]) -> None:
        income = PATCHES[patch][2]
        me.income -= income
        super().buy(me, patch, cells)
        me.income += income


class FaultyEngine(Engine):
    name, rules = "faulty engine", FaultyGame


if __name__ == "__main__":
    FaultyEngine().serve()
