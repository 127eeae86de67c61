"""One wrong cell in the masks of the squares that win the tile.

Only the last position of a finished game counts, since an engine may show the tile in its scores alone.
"""

from collections.abc import Iterator

from patchwork_ref.conformance.entries.kinds import Entry, Kind, Passage
from patchwork_ref.game.quilt import CELLS, squares
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State


def _cells(ruleset: Ruleset, inside: bool) -> Iterator[Entry]:
    for number, square in enumerate(squares(ruleset.tile_side)):
        yield from ((number, cell) for cell in CELLS if (cell in square) == inside)


def _endings(passage: Passage) -> Iterator[State]:
    return (after for request, _, _, after in passage if request == "play" and after.is_over)


def _only_holes(passage: Passage) -> Iterator[Entry]:
    """A mask that lacks the cell would have given the tile, which nobody has."""
    for state in _endings(passage):
        side = state.ruleset.tile_side
        for player in state.players if state.tile is None else ():
            for number, gap in enumerate(player.quilt.gaps_in_squares(side)):
                if gap == 1:
                    yield number, next(c for c in squares(side)[number] if not player.quilt.covers(c))


def _lone_wins(passage: Passage) -> Iterator[Entry]:
    """A mask that is missing, or has one of the empty cells too, would have kept the tile from its holder."""
    for state in _endings(passage):
        if state.tile is not None:
            quilt = state.players[state.tile].quilt
            gaps = quilt.gaps_in_squares(state.ruleset.tile_side)
            if gaps.count(0) == 1:
                yield from ((gaps.index(0), cell) for cell in quilt.cells(covered=False))


HOLES = Kind(
    "a square one short, at each of its cells",
    ("tile.complete",),
    lambda ruleset: _cells(ruleset, inside=True),
    _only_holes,
    fields=("tile", "scores"),
)
WINS = Kind(
    "a square that wins alone, with each other cell empty",
    ("tile.any-square",),
    lambda ruleset: _cells(ruleset, inside=False),
    _lone_wins,
    fields=("tile", "scores"),
)
KINDS = [HOLES, WINS]
