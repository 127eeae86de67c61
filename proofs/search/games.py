"""From conditions to games that may meet them: an itinerary, then the turns, then the two quilts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from time import monotonic

from patchwork_ref.formats.records import Record
from patchwork_ref.game.quilt import CELLS, EMPTY, SIDE, Cell, squares
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State

from ..conditions import Condition
from ..cover import OutOfTime
from .itineraries import Itinerary
from .sewing import place_all, place_round_square, real_game
from .timing import Schedule, schedule_for

# Every square that is more than half as wide as the quilt has this cell.
CENTRE = Cell(SIDE // 2, SIDE // 2)
# A hard tiling gets this share of the time before other patches are tried.
PATIENCE = 1 / 12


def games(
    rules: Ruleset, conditions: Sequence[Condition], plans: Iterator[Itinerary], deadline: float
) -> Iterator[Record]:
    """Raises `OutOfTime`."""
    patience, postponed = PATIENCE * (deadline - monotonic()), []
    for plan in plans:
        if schedule := schedule_for(rules, conditions, plan):
            try:
                yield from _sewn(rules, plan, schedule, min(monotonic() + patience, deadline))
            except OutOfTime:
                postponed.append((plan, schedule))
    for done, (plan, schedule) in enumerate(postponed):
        with suppress(OutOfTime):
            share = (deadline - monotonic()) / (len(postponed) - done)
            yield from _sewn(rules, plan, schedule, monotonic() + share)


def _sewn(rules: Ruleset, plan: Itinerary, schedule: Schedule, deadline: float) -> Iterator[Record]:
    own, rivals = list(plan.segment), [rules.patch[patch] for patch in sorted(schedule.rival.owned)]
    if plan.tile:
        layout = place_round_square(own, rules.tile_side, schedule.hero.leather, deadline)
    else:
        layout = place_all(own, EMPTY.covering((CENTRE,)), deadline)
    if layout is None or (other := place_all(rivals, EMPTY.covering((CENTRE,)), deadline)) is None:
        return
    bare = set(CELLS).difference(*layout.values())
    square = min(squares(rules.tile_side), key=lambda cells: len(bare.intersection(cells)))

    def leather_cell(state: State, spare: list[Cell]) -> Cell:
        if plan.tile and state.mover == 0:
            return min(spare, key=lambda cell: cell not in square)
        return min(spare, key=lambda cell: cell == CENTRE)

    yield real_game(rules, schedule.turns, (layout, other), leather_cell)
