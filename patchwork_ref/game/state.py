"""A position. These are named tuples because Python builds no other frozen value as fast."""

from typing import NamedTuple

from patchwork_ref.game.quilt import SIDE, Quilt
from patchwork_ref.game.ruleset import Ruleset

# Makes a named tuple from all its fields, in half the time of its own constructor.
build = tuple.__new__


class Player(NamedTuple):
    """One player's time token, buttons, income and quilt."""

    time: int
    buttons: int
    income: int
    quilt: Quilt


class State(NamedTuple):
    """A position: frozen, hashable and picklable. Make one with `new_game` and `play`.

    `turn` is `None` once the game is over. `circle` starts just ahead of the neutral token, `leather`
    lists the spaces that still hold leather, and `tile` is the holder of the 7×7 tile.
    """

    ruleset: Ruleset
    players: tuple[Player, Player]
    circle: tuple[int, ...]
    leather: tuple[int, ...]
    tile: int | None
    turn: int | None
    last_mover: int
    # A count, since a ruleset file may put two leather spaces within one move.
    leather_in_hand: int

    @property
    def mover(self) -> int:
        """The player to move, or the last who did once the game is over. Unlike `turn`, it is never `None`."""
        return self.last_mover if self.turn is None else self.turn

    @property
    def leather_due(self) -> bool:
        """Whether the player to move must sew on leather now."""
        return self.leather_in_hand > 0

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.turn is None

    def __str__(self) -> str:
        columns = [_describe(seat, player, self.tile == seat) for seat, player in enumerate(self.players)]
        lines = [f"{left:<30}{right}".rstrip() for left, right in zip(*columns, strict=True)]
        duty = "sew on leather" if self.leather_due else "move"
        return "\n".join(
            [
                "game over" if self.is_over else f"player {self.turn} to {duty}",
                *lines,
                f"circle: {' '.join(map(str, self.circle))}",
                f"leather on: {' '.join(map(str, self.leather)) or 'no space'}",
            ]
        )


def _describe(seat: int, player: Player, has_tile: bool) -> list[str]:
    return [
        f"player {seat}, space {player.time}{', tile' if has_tile else ''}",
        f"buttons {player.buttons}, income {player.income}",
        "  " + " ".join(chr(ord("a") + column) for column in range(SIDE)),
        *(f"{number} {' '.join(row)}" for number, row in enumerate(player.quilt.rows, 1)),
    ]
