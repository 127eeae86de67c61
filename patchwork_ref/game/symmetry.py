"""Turning a quilt, or turning it over, changes nothing in the game."""

from collections.abc import Iterable

from patchwork_ref.game.quilt import EMPTY, SIDE, Cell, Cells, Quilt


def images(cells: Iterable[Cell]) -> list[Cells]:
    """The cells after 0 to 3 quarter turns clockwise, then the same for their mirror image, left for right."""
    figure, found = list(cells), []
    for _side in range(2):
        for _turn in range(4):
            found.append(tuple(sorted(figure)))
            figure = [Cell(column, SIDE - 1 - row) for row, column in figure]
        figure = [Cell(row, SIDE - 1 - column) for row, column in figure]
    return found


def symmetries(quilt: Quilt) -> tuple[Quilt, ...]:
    """The quilt in its eight orientations, of which some may be equal.

    The first four are it after 0 to 3 quarter turns clockwise. The rest are the same for its mirror image,
    left for right.
    """
    return tuple(map(EMPTY.covering, images(quilt.cells())))
