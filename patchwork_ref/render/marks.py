"""What a picture of the whole table points at: all that the last move did, or a move that is refused."""

from dataclasses import dataclass

from patchwork_ref.game.moves import Move, cells_of
from patchwork_ref.game.quilt import Cells, Quilt, squares
from patchwork_ref.game.state import State


@dataclass(frozen=True)
class Marks:
    """The cells are on the quilt of `seat`, who made the move or tried to."""

    seat: int = 0
    piece: Cells = ()
    square: Cells = ()
    refused: Move | None = None
    journey: range = range(0)
    spaces: tuple[int, ...] = ()
    gain: int = 0


def marks_of(before: State, move: Move, after: State) -> Marks:
    seat, ruleset = before.mover, after.ruleset
    old, new = before.players[seat], after.players[seat]
    entered = range(old.time + 1, new.time + 1)
    return Marks(
        seat,
        piece=cells_of(move),
        square=fullest_square(new.quilt, ruleset.tile_side) if before.tile != after.tile else (),
        journey=entered,
        spaces=tuple(space for space in (*ruleset.paydays, *before.leather) if space in entered),
        gain=new.buttons - old.buttons,
    )


def fullest_square(quilt: Quilt, side: int) -> Cells:
    return max(squares(side), key=lambda square: sum(map(quilt.covers, square)))
