"""Illegal moves to try in a position, each as near to a legal one as it can be."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from patchwork_ref.conformance.entries.moves import EDGE_OF, outside
from patchwork_ref.conformance.suite.generate import pick
from patchwork_ref.game.choices import Choices
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import CELLS, SIDE, Cell, Cells, Quilt, on_quilt
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import offer
from patchwork_ref.game.ruleset import Patch, purchases
from patchwork_ref.game.state import State

TRIES = 12


class Probe(NamedTuple):
    kind: str
    move: Move
    rule: str


def probes(state: State, rng: Random) -> list[Probe]:
    return [
        Probe(kind, move, rule)
        for kind, move in near_misses(state, rng)
        if (rule := broken_rule(state, move))
    ]


def described(state: State, move: Move) -> Probe:
    """For an illegal move that shows an entry."""
    rule = broken_rule(state, move) or ""
    if beyond := outside(move):
        kind = f"off the {EDGE_OF[beyond[0]]}"
    elif isinstance(move, Leather):
        kind = "on a covered cell"
    else:
        kind = "overlap" if rule == "place.no-overlap" else "one button short"
    return Probe(f"leather {kind}" if isinstance(move, Leather) else kind, move, rule)


def _fitting(quilt: Quilt, patch: Patch, rng: Random) -> Move | None:
    moves = Choices((), [purchases(patch, quilt)])
    return pick(moves, rng) if moves else None


def near_misses(state: State, rng: Random) -> Iterator[tuple[str, Move]]:
    table = state.ruleset.patch
    if not table.keys() >= set(state.circle):
        return
    mover = state.players[state.last_mover if state.turn is None else state.turn]
    quilt, on_offer = mover.quilt, offer(state)
    affordable = [table[number] for number in on_offer if table[number].cost <= mover.buttons]
    empty = quilt.cells(covered=False)
    if state.is_over or state.leather_due:
        when = "after the end" if state.is_over else "with leather due"
        yield f"advance {when}", ADVANCE
        if affordable and (move := _fitting(quilt, pick(affordable, rng), rng)):
            yield f"buy {when}", move
    if state.leather_due and empty:
        yield "leather off the right", Leather(Cell(pick(empty, rng).row, SIDE))
        yield "leather off the bottom", Leather(Cell(SIDE, pick(empty, rng).column))
        yield "leather off the top", Leather(Cell(-1, pick(empty, rng).column))
        if len(empty) < len(CELLS):
            yield "leather on a covered cell", Leather(pick(quilt.cells(), rng))
    if state.leather_due:
        return
    if empty:
        yield "leather after the end" if state.is_over else "leather not due", Leather(pick(empty, rng))
    if state.is_over:
        return
    for kind, patch in _unavailable(state, mover.buttons, rng):
        if move := _fitting(quilt, patch, rng):
            yield kind, move
    for patch in affordable:
        if not _fitting(quilt, patch, rng):
            yield "no room", Buy(patch.id, pick(patch.shape.placements, rng))
    if affordable:
        patch = pick(affordable, rng)
        for kind, cells in _misplaced(state, quilt, patch, empty, rng):
            yield kind, Buy(patch.id, cells)


def _unavailable(state: State, buttons: int, rng: Random) -> Iterator[tuple[str, Patch]]:
    table, size = state.ruleset.patch, state.ruleset.offer_size
    for patch in map(table.__getitem__, offer(state)):
        if patch.cost > buttons:
            yield "one button short" if patch.cost == buttons + 1 else "too dear", patch
    for kind, numbers in (
        ("the fourth patch", state.circle[size : size + 1]),
        ("behind the token", state.circle[size + 1 :][-1:]),
        ("far round the circle", state.circle[size + 1 : -1]),
        ("bought already", sorted(table.keys() - set(state.circle))),
    ):
        if cheap := [table[number] for number in numbers if table[number].cost <= buttons]:
            yield kind, pick(cheap, rng)


def _misplaced(
    state: State, quilt: Quilt, patch: Patch, empty: list[Cell], rng: Random
) -> Iterator[tuple[str, Cells]]:
    samples = [pick(patch.shape.placements, rng) for _ in range(TRIES)]
    covered = set(quilt.cells())
    if clashing := [cells for cells in samples if not covered.isdisjoint(cells)]:
        yield "overlap", min(clashing, key=lambda cells: len(covered.intersection(cells)))
    for kind, candidates in _over_edges(samples):
        for cells in candidates:
            if covered.isdisjoint(cells) and any(map(on_quilt, cells)):
                yield kind, cells
                break
    twins = [other for other in state.ruleset.patches if other.area == patch.area]
    if isinstance(twin := _fitting(quilt, pick(twins, rng), rng), Buy):
        yield "another patch's shape", twin.cells
    if isinstance(legal := _fitting(quilt, patch, rng), Buy):
        if patch.area > 1:
            yield "a cell missing", legal.cells[:-1]
        if spare := sorted(set(empty).difference(legal.cells)):
            yield "a cell added", (*legal.cells, pick(spare, rng))
            yield "a cell moved", (*legal.cells[1:], pick(spare, rng))


def _over_edges(samples: list[Cells]) -> Iterator[tuple[str, Iterator[Cells]]]:
    def shifted(cells: Cells, down: int, right: int) -> Cells:
        return tuple(Cell(row + down, column + right) for row, column in cells)

    def over_right(cells: Cells) -> Cells:
        return shifted(cells, 0, SIDE - max(cell.column for cell in cells))

    def wrapped(cells: Cells) -> Cells:
        return tuple(Cell(row + column // SIDE, column % SIDE) for row, column in over_right(cells))

    yield "off the right", map(over_right, samples)
    yield "off the bottom", (shifted(cells, SIDE - cells[-1].row, 0) for cells in samples)
    yield "off the top", (shifted(cells, -1 - cells[0].row, 0) for cells in samples)
    yield "wrapped round the edge", map(wrapped, samples)
