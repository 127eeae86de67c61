"""One wrong entry in a table that says which moves are legal.

An engine may keep one table for `play` and another for its list, so each entry is a goal in both ways.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from patchwork_ref.conformance.catalogue.goals import Goal, Goals, needed, needing
from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.conformance.model.quilts import EDGE_OF, EDGES, shifted
from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.quilt import CELLS, SIDE, Cell, Cells, bits_of, in_corner, on_quilt
from patchwork_ref.game.rules import offer
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.state import State

# The goals that one move meets in a position, or with `None` those that a whole list does.
Meets = Callable[[State, Move | None], Iterable[Goal]]
ALL: list[Goals] = []


def _table(
    name: str,
    rule: str,
    of: Callable[[Ruleset], Iterable[Goal]],
    meets: Meets,
    is_legal: bool,
    features: tuple[str, ...] = (),
    edge: Callable[[Any], str] = lambda goal: "",
) -> list[Goals]:
    def met_in(request: str) -> Callable[[Sequence[Moment], Collection[Goal]], Iterator[Goal]]:
        def met(moments: Sequence[Moment], wanted: Collection[Goal]) -> Iterator[Goal]:
            for moment in moments:
                if moment.request == request:
                    yield from meets(moment.before, moment.move)

        return met

    plain, in_parts = frozenset(["rejects", *features]), frozenset(["rejects", "parts", *features])

    def to_refuse(goal: Goal) -> frozenset[str]:
        # Only parts can say that a cell is off the left.
        return in_parts if edge(goal) == "left" else plain

    to_list = needing("moves", *features)
    if is_legal:
        both = [
            Goals(f"{name}: played", "denied", of, met_in("play"), needing(*features)),
            Goals(f"{name}: listed", "listed", of, met_in("moves"), to_list),
        ]
    else:
        both = [
            Goals(f"{name}: refused", "allowed", of, met_in("probe"), to_refuse),
            Goals(f"{name}: not listed", "listed", of, met_in("moves"), to_list),
        ]
    for goals in both:
        needed(rule, goals)
    ALL.extend(both)
    return both


def _covered(state: State) -> int:
    return state.players[state.mover].quilt.bits


def _offered(state: State, move: Move | None) -> Iterator[tuple[Patch, int]]:
    """The patch of the move, or each patch on offer, with the buttons that buying it would leave."""
    for number in () if state.is_over or state.leather_due else offer(state):
        if move is None or (isinstance(move, Buy) and move.patch == number):
            patch = state.ruleset.patch[number]
            yield patch, state.players[state.mover].buttons - patch.cost


def _among(table: dict[Cells, int], move: Move | None) -> Iterable[tuple[Cells, int]]:
    if not isinstance(move, Buy):
        return table.items()
    mask = table.get(move.cells)
    return () if mask is None else [(move.cells, mask)]


@lru_cache(maxsize=256)
def masks(patch: Patch) -> dict[Cells, int]:
    return {cells: bits_of(cells) for cells in patch.shape.placements}


def _every(goals: Iterable[Goal]) -> Callable[[Ruleset], Iterable[Goal]]:
    return lambda ruleset: goals


# Placements and prices


def _every_placement(ruleset: Ruleset) -> Iterator[tuple[int, Cells]]:
    return ((patch.id, cells) for patch in ruleset.patches for cells in patch.shape.placements)


def _placements(state: State, move: Move | None) -> list[Goal]:
    if move:
        # It was played, so it is legal.
        return [(move.patch, move.cells)] if isinstance(move, Buy) else []
    covered, affordable = _covered(state), (patch for patch, spare in _offered(state, None) if spare >= 0)
    return [(p.id, cells) for p in affordable for cells, mask in masks(p).items() if not mask & covered]


def _prices(least: int) -> Callable[[Ruleset], Iterable[Goal]]:
    return lambda ruleset: ((patch.id, patch.cost) for patch in ruleset.patches if patch.cost >= least)


def _leaving(wanted: int) -> Meets:
    return lambda state, move: (
        (patch.id, patch.cost)
        for patch, spare in _offered(state, move)
        if spare == wanted and any(not mask & _covered(state) for _, mask in _among(masks(patch), move))
    )


PLACEMENTS = _table("a placement", "place.anywhere", _every_placement, _placements, is_legal=True)
EXACT_PRICES = _table("a patch at its exact price", "buy.exact-price", _prices(0), _leaving(0), is_legal=True)
# Nobody is short of a patch that is free, since buttons are never negative.
SHORT_PRICES = _table("a patch, one button short", "buy.afford", _prices(1), _leaving(-1), is_legal=False)


# Overlaps

_figure = lru_cache(maxsize=1 << 14)(in_corner)


def only_overlaps(state: State, move: Move | None) -> Iterator[tuple[int, Cells, Cell]]:
    """The purchases that nothing forbids but one covered cell, each with that cell."""
    covered = _covered(state)
    for patch, spare in _offered(state, move):
        for cells, mask in _among(masks(patch), move) if spare >= 0 else ():
            if (overlap := mask & covered).bit_count() == 1:
                yield patch.id, cells, CELLS[overlap.bit_length() - 1]


def _every_figure(ruleset: Ruleset) -> Iterator[tuple[int, Cells]]:
    return ((patch.id, figure) for patch in ruleset.patches for figure in patch.shape.orientations)


_table(
    "a cell of an orientation as the only overlap",
    "place.no-overlap",
    lambda ruleset: ((patch, cells, n) for patch, cells in _every_figure(ruleset) for n in range(len(cells))),
    lambda state, move: (
        (p, _figure(cells), cells.index(cell)) for p, cells, cell in only_overlaps(state, move)
    ),
    is_legal=False,
)
_table(
    "a cell of the quilt as the only overlap",
    "place.no-overlap",
    _every(CELLS),
    lambda state, move: (cell for _, _, cell in only_overlaps(state, move)),
    is_legal=False,
)
# It takes leather to cover any one cell alone.
_table(
    "a cell of a placement as the only overlap",
    "place.no-overlap",
    lambda ruleset: (
        (patch, cells, cell)
        for patch, cells in _every_placement(ruleset)
        for cell in cells
        if ruleset.leather
    ),
    only_overlaps,
    is_legal=False,
    features=("load",),
)


# Edges


def _footprint(cells: Cells) -> int:
    """The cells, with those that an index beyond an edge could wrap round to.

    All must be empty, or the engine could refuse the move for an overlap.
    """
    in_line = (Cell(row % SIDE, column % SIDE) for row, column in cells)
    in_reading_order = (CELLS[(row * SIDE + column) % len(CELLS)] for row, column in cells)
    by_columns = (CELLS[(column * SIDE + row) % len(CELLS)] for row, column in cells)
    return bits_of((*in_line, *in_reading_order, *(Cell(column, row) for row, column in by_columns)))


@lru_cache(maxsize=256)
def _pushed_over(patch: Patch) -> dict[Cells, int]:
    """Each placement along an edge, pushed one step over it."""
    steps = ((-1, 0), (0, -1), (1, 0), (0, 1))
    pushed = (shifted(cells, *step) for cells, step in product(patch.shape.placements, steps))
    return {cells: _footprint(cells) for cells in pushed if not all(map(on_quilt, cells))}


@lru_cache(maxsize=1 << 14)
def _beyond(cells: Cells) -> list[Cell]:
    return [cell for cell in cells if cell in EDGE_OF]


def overhangs(state: State, move: Move | None) -> Iterator[tuple[int, Cells, list[Cell]]]:
    """The purchases that nothing forbids but one edge, each with its cells beyond that."""
    covered = _covered(state)
    for patch, spare in _offered(state, move):
        for cells, mask in _among(_pushed_over(patch), move) if spare >= 0 else ():
            if not mask & covered:
                yield patch.id, cells, _beyond(cells)


_table(
    "an orientation one step over an edge",
    "place.on-quilt",
    lambda ruleset: ((*figure, edge) for figure in _every_figure(ruleset) for edge in EDGES),
    lambda state, move: (
        (p, _figure(cells), EDGE_OF[beyond[0]]) for p, cells, beyond in overhangs(state, move)
    ),
    is_legal=False,
    edge=lambda goal: goal[-1],
)
_table(
    "one cell of a patch beyond an edge",
    "place.on-quilt",
    _every(EDGE_OF),
    lambda state, move: (beyond[0] for _, _, beyond in overhangs(state, move) if len(beyond) == 1),
    is_legal=False,
    edge=EDGE_OF.__getitem__,
)


# Leather


def _leather_on(cells: Collection[Cell], counts: Callable[[int, Cell], object]) -> Meets:
    def meets(state: State, move: Move | None) -> Iterable[Goal]:
        tried = cells if move is None else [move.cell] if isinstance(move, Leather) else []
        return (cell for cell in tried if counts(_covered(state), cell)) if state.leather_due else ()

    return meets


LEATHER_CELLS = _table(
    "leather on a cell",
    "leather.one-cell",
    _every(CELLS),
    _leather_on(CELLS, lambda covered, cell: not covered & bits_of((cell,))),
    is_legal=True,
)
_table(
    "leather on a covered cell",
    "leather.one-cell",
    _every(CELLS),
    _leather_on(CELLS, lambda covered, cell: covered & bits_of((cell,))),
    is_legal=False,
)
_table(
    "leather beyond an edge",
    "leather.one-cell",
    _every(EDGE_OF),
    _leather_on(EDGE_OF, lambda covered, cell: cell in EDGE_OF and not covered & _footprint((cell,))),
    is_legal=False,
    edge=EDGE_OF.__getitem__,
)
