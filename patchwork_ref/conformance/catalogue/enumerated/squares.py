"""One wrong cell in the masks of the squares that win the tile.

Only the last position of a finished game counts, since an engine may show the tile in its scores alone.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from patchwork_ref.conformance.catalogue.goals import Goal, Goals, needed
from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.game.quilt import CELLS, squares
from patchwork_ref.game.ruleset import Ruleset


def _only_holes(ending: Moment) -> Iterator[Goal]:
    """A mask that lacks the cell would have given the tile, which nobody has."""
    state = ending.after
    side, sewn_by = state.ruleset.tile_side, {m.before.mover for m in ending.played if _sews(m)}
    for quilt in (state.players[seat].quilt for seat in sewn_by if state.tile is None):
        for number, gap in enumerate(quilt.gaps_in_squares(side)):
            if gap == 1:
                yield number, next(cell for cell in squares(side)[number] if not quilt.covers(cell))


def _sews(moment: Moment) -> bool:
    seat = moment.before.mover
    return moment.before.players[seat].quilt != moment.after.players[seat].quilt


def _lone_wins(ending: Moment) -> Iterator[Goal]:
    """A mask that is missing, or has one of the empty cells too, would have kept the tile from its holder."""
    state = ending.after
    if state.tile is not None and ending.line[0].after.tile is None:
        quilt = state.players[state.tile].quilt
        gaps = quilt.gaps_in_squares(state.ruleset.tile_side)
        if gaps.count(0) == 1:
            yield from ((gaps.index(0), cell) for cell in quilt.cells(covered=False))


def _masks(name: str, rule: str, inside: bool, meets: Callable[[Moment], Iterable[Goal]]) -> Goals:
    def of(ruleset: Ruleset) -> Iterator[Goal]:
        for number, square in enumerate(squares(ruleset.tile_side)):
            yield from ((number, cell) for cell in CELLS if (cell in square) == inside)

    def met(moments: Sequence[Moment], wanted: Collection[Goal]) -> Iterator[Goal]:
        for moment in moments:
            if moment.request == "play" and moment.after.is_over:
                yield from meets(moment)

    by_tile, by_scores = (Goals(name, field, of, met) for field in ("tile", "scores"))
    needed(rule, by_tile, by_scores)
    return by_tile


HOLES = _masks("a square one short, at each of its cells", "tile.complete", True, _only_holes)
WINS = _masks("a square that wins alone, with each other cell empty", "tile.any-square", False, _lone_wins)
ALL = [HOLES, WINS]
