"""One wrong entry in a table that says which moves are legal.

An engine may keep one table for `play` and another for its list, so each entry is shown in both ways.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from patchwork_ref.conformance.entries.kinds import Entry, Kind, Passage, needing
from patchwork_ref.game.moves import Buy, Leather, Move, cells_of
from patchwork_ref.game.quilt import (
    CELLS,
    SIDE,
    Cell,
    Cells,
    Quilt,
    bits_of,
    in_corner,
    on_quilt,
)
from patchwork_ref.game.rules import legal_moves, offer
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.state import State

# The cells just beyond each edge.
BEYOND = {
    "top": tuple(Cell(-1, column) for column in range(SIDE)),
    "left": tuple(Cell(row, -1) for row in range(SIDE)),
    "bottom": tuple(Cell(SIDE, column) for column in range(SIDE)),
    "right": tuple(Cell(row, SIDE) for row in range(SIDE)),
}
EDGE_OF = {cell: edge for edge, cells in BEYOND.items() for cell in cells}


class Table(NamedTuple):
    name: str
    rule: str
    entries: Callable[[Ruleset], Iterable[Entry]]
    # The moves whose legality hangs on one entry alone, in a position.
    moves: Callable[[State], Iterable[Move]]
    # That entry, for one of those moves.
    entry: Callable[[State, Any], Entry]

    def cases(self, state: State) -> Iterator[tuple[Entry, Move]]:
        return ((self.entry(state, move), move) for move in self.moves(state))

    def listed(self, passage: Passage) -> Iterator[Entry]:
        for request, _, state, _ in passage:
            if request == "moves":
                yield from (entry for entry, _ in self.cases(state))

    def refused(self, passage: Passage) -> Iterator[Entry]:
        for request, move, state, _ in passage:
            if request == "probe" and move in _among(self.moves, state):
                yield self.entry(state, move)


@lru_cache(maxsize=16)
def _among(moves: Callable[[State], Iterable[Move]], state: State) -> frozenset[Move]:
    return frozenset(moves(state))


def _allowed(table: Table, counts: Callable[[State, Move], bool]) -> list[Kind]:
    """`counts` says whether a legal move is one of the table's, and is quicker than listing them."""

    def played(passage: Passage) -> Iterator[Entry]:
        for request, move, state, _ in passage:
            if request == "play" and move and counts(state, move):
                yield table.entry(state, move)

    return [
        Kind(f"{table.name}: played", (table.rule,), table.entries, played),
        Kind(f"{table.name}: listed", (table.rule,), table.entries, table.listed, needing("moves")),
    ]


def _forbidden(table: Table, edge: Callable[[Any], str] = lambda entry: "") -> list[Kind]:
    plain, in_parts = frozenset(["rejects"]), frozenset(["rejects", "parts"])

    def features(entry: Entry) -> frozenset[str]:
        # Only parts can say that a cell is off the left.
        return in_parts if edge(entry) == "left" else plain

    rules = (table.rule,)
    return [
        Kind(f"{table.name}: refused", rules, table.entries, table.refused, features, probes=table.cases),
        Kind(f"{table.name}: not listed", rules, table.entries, table.listed, needing("moves")),
    ]


def _quilt(state: State) -> Quilt:
    return state.players[state.mover].quilt


def _offered(state: State) -> Iterator[tuple[Patch, int]]:
    """Each patch on offer, with the buttons that buying it would leave."""
    if not (state.is_over or state.leather_due):
        for patch in map(state.ruleset.patch.__getitem__, offer(state)):
            yield patch, state.players[state.mover].buttons - patch.cost


def _affordable(state: State) -> Iterator[Patch]:
    return (patch for patch, spare in _offered(state) if spare >= 0)


# Placements and prices


def _placements(ruleset: Ruleset) -> Iterator[Entry]:
    return ((patch.id, cells) for patch in ruleset.patches for cells in patch.shape.placements)


def _purchases(state: State) -> Iterator[Move]:
    return (move for move in legal_moves(state) if isinstance(move, Buy))


def _leaving(spare: int) -> Callable[[State], Iterator[Move]]:
    def moves(state: State) -> Iterator[Move]:
        for patch, left in _offered(state):
            if left == spare:
                yield from (Buy(patch.id, cells) for cells in _quilt(state).placements(patch.shape))

    return moves


def _price(state: State, move: Buy) -> Entry:
    return move.patch, state.ruleset.patch[move.patch].cost


def _is_exact(state: State, move: Move) -> bool:
    return isinstance(move, Buy) and _price(state, move) == (move.patch, state.players[state.mover].buttons)


# Overlaps


@lru_cache(maxsize=256)
def _masked(patch: Patch) -> list[tuple[int, Buy]]:
    return [(bits_of(cells), Buy(patch.id, cells)) for cells in patch.shape.placements]


def _overlapping_once(state: State) -> Iterator[Move]:
    covered = _quilt(state).bits
    for patch in _affordable(state):
        yield from (move for mask, move in _masked(patch) if (mask & covered).bit_count() == 1)


def _overlap(state: State, move: Buy) -> Cell:
    return next(filter(_quilt(state).covers, move.cells))


def _figures(ruleset: Ruleset) -> Iterator[tuple[int, Cells]]:
    return ((patch.id, figure) for patch in ruleset.patches for figure in patch.shape.orientations)


def _cells_of_figures(ruleset: Ruleset) -> Iterator[Entry]:
    return ((patch, figure, index) for patch, figure in _figures(ruleset) for index in range(len(figure)))


def _cell_of_figure(state: State, move: Buy) -> Entry:
    return move.patch, _figure(move.cells), move.cells.index(_overlap(state, move))


_figure = lru_cache(maxsize=1 << 14)(in_corner)


# Edges


def _footprint(cells: Cells) -> int:
    """The cells, with those that an index beyond an edge could wrap round to. All must be empty, or the engine
    could refuse the move for an overlap."""
    in_line = (Cell(row % SIDE, column % SIDE) for row, column in cells)
    in_reading_order = (CELLS[(row * SIDE + column) % len(CELLS)] for row, column in cells)
    by_columns = (CELLS[(column * SIDE + row) % len(CELLS)] for row, column in cells)
    return bits_of((*in_line, *in_reading_order, *(Cell(column, row) for row, column in by_columns)))


@lru_cache(maxsize=256)
def _overhangs(patch: Patch) -> list[tuple[int, Buy]]:
    """Each placement along an edge, pushed one step over it."""
    pushed = (
        tuple(Cell(row + down, column + right) for row, column in cells)
        for cells, (down, right) in product(patch.shape.placements, ((-1, 0), (0, -1), (1, 0), (0, 1)))
    )
    return [(_footprint(cells), Buy(patch.id, cells)) for cells in pushed if not all(map(on_quilt, cells))]


def _overhanging(state: State) -> Iterator[Move]:
    covered = _quilt(state).bits
    for patch in _affordable(state):
        yield from (move for mask, move in _overhangs(patch) if not mask & covered)


def outside(move: Move) -> list[Cell]:
    return [cell for cell in cells_of(move) if cell in EDGE_OF]


def _overhanging_once(state: State) -> Iterator[Move]:
    return (move for move in _overhanging(state) if len(outside(move)) == 1)


def _edges_of_figures(ruleset: Ruleset) -> Iterator[Entry]:
    return ((*figure, edge) for figure in _figures(ruleset) for edge in BEYOND)


def _edge_of_figure(state: State, move: Buy) -> Entry:
    return move.patch, _figure(move.cells), EDGE_OF[outside(move)[0]]


# Leather


def _leather_on(covered: bool) -> Callable[[State], Iterable[Move]]:
    return lambda state: map(Leather, _quilt(state).cells(covered) if state.leather_due else ())


def _leather_beyond(state: State) -> Iterator[Move]:
    cells = EDGE_OF if state.leather_due else ()
    return (Leather(cell) for cell in cells if not _footprint((cell,)) & _quilt(state).bits)


def _cell(state: State, move: Leather) -> Cell:
    return move.cell


def _every(entries: Iterable[Entry]) -> Callable[[Ruleset], Iterable[Entry]]:
    return lambda ruleset: entries


def _prices(least: int) -> Callable[[Ruleset], Iterable[Entry]]:
    return lambda ruleset: ((patch.id, patch.cost) for patch in ruleset.patches if patch.cost >= least)


PLACEMENTS = _allowed(
    Table("a placement", "place.anywhere", _placements, _purchases, lambda _, move: (move.patch, move.cells)),
    lambda _, move: isinstance(move, Buy),
)
LEATHER_CELLS = _allowed(
    Table("leather on a cell", "leather.one-cell", _every(CELLS), _leather_on(covered=False), _cell),
    lambda _, move: isinstance(move, Leather),
)
EXACT_PRICES = _allowed(
    Table("a patch at its exact price", "buy.exact-price", _prices(0), _leaving(0), _price), _is_exact
)
# Nobody is short of a patch that is free, since buttons are never negative.
SHORT_PRICES = _forbidden(Table("a patch, one button short", "buy.afford", _prices(1), _leaving(-1), _price))
KINDS = [
    *PLACEMENTS,
    *LEATHER_CELLS,
    *EXACT_PRICES,
    *SHORT_PRICES,
    *_forbidden(
        Table(
            "a cell of an orientation as the only overlap",
            "place.no-overlap",
            _cells_of_figures,
            _overlapping_once,
            _cell_of_figure,
        )
    ),
    *_forbidden(
        Table(
            "a cell of the quilt as the only overlap",
            "place.no-overlap",
            _every(CELLS),
            _overlapping_once,
            _overlap,
        )
    ),
    *_forbidden(
        Table(
            "an orientation one step over an edge",
            "place.on-quilt",
            _edges_of_figures,
            _overhanging,
            _edge_of_figure,
        ),
        edge=lambda entry: entry[-1],
    ),
    *_forbidden(
        Table(
            "one cell of a patch beyond an edge",
            "place.on-quilt",
            _every(EDGE_OF),
            _overhanging_once,
            lambda _, move: outside(move)[0],
        ),
        edge=EDGE_OF.__getitem__,
    ),
    *_forbidden(
        Table(
            "leather on a covered cell", "leather.one-cell", _every(CELLS), _leather_on(covered=True), _cell
        )
    ),
    *_forbidden(
        Table("leather beyond an edge", "leather.one-cell", _every(EDGE_OF), _leather_beyond, _cell),
        edge=EDGE_OF.__getitem__,
    ),
]
