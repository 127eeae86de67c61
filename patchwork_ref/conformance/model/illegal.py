"""Illegal moves to try in a position, each as near to a legal one as it can be."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from patchwork_ref.conformance.model.chance import pick
from patchwork_ref.conformance.model.quilts import EDGE_OF, shifted
from patchwork_ref.game.choices import Choices
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move, cells_of
from patchwork_ref.game.quilt import SIDE, Cell, Cells, Quilt, on_quilt
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import offer
from patchwork_ref.game.ruleset import Patch, purchases
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES

TRIES = 12


def kind_of(state: State, move: Move, rule: str | None = None) -> str:
    """How an illegal move misses being a legal one. The `rule` that it breaks is slow to work out."""
    rule, cells = rule or broken_rule(state, move), cells_of(move)
    if edges := [EDGE_OF.get(cell, "quilt") for cell in cells if not on_quilt(cell)]:
        return f"{'leather ' if isinstance(move, Leather) else ''}off the {edges[0]}"
    if not isinstance(move, Buy) or move.patch not in state.circle:
        return f"{type(move).__name__.lower()}: {rule}"
    patch, place = state.ruleset.patch[move.patch], state.circle.index(move.patch)
    if rule == "buy.next-three":
        places = {len(state.circle) - 1: "behind the token", state.ruleset.offer_size: "the fourth patch"}
        return places.get(place, "far round the circle")
    if rule in ("buy.afford", "buy.pay-first"):
        return "one button short" if patch.cost == state.players[state.mover].buttons + 1 else "too dear"
    if rule == "place.whole-shape":
        if len(cells) != patch.area:
            return "a cell missing" if len(cells) < patch.area else "a cell added"
        return (
            "wrapped round the edge" if {0, SIDE - 1} <= {cell.column for cell in cells} else "a cell moved"
        )
    return f"buy: {rule}"


def near_misses(state: State, rng: Random) -> list[Move]:
    return [move for move in _candidates(state, rng) if not RULES.allows(state, move)]


def _fitting(quilt: Quilt, patch: Patch, rng: Random) -> Move | None:
    moves = Choices((), [purchases(patch, quilt)])
    return pick(moves, rng) if moves else None


def _candidates(state: State, rng: Random) -> Iterator[Move]:
    table, mover = state.ruleset.patch, state.players[state.mover]
    quilt, empty = mover.quilt, mover.quilt.cells(covered=False)
    affordable = [table[number] for number in offer(state) if table[number].cost <= mover.buttons]
    if empty and not state.leather_due:
        yield Leather(pick(empty, rng))
    if state.is_over or state.leather_due:
        yield ADVANCE
        if affordable and (move := _fitting(quilt, pick(affordable, rng), rng)):
            yield move
        if state.leather_due and empty:
            row, column = pick(empty, rng)
            yield from map(Leather, (Cell(row, SIDE), Cell(SIDE, column), Cell(-1, column)))
            yield Leather(pick(quilt.cells() or empty, rng))
        return
    yield from filter(
        None, (_fitting(quilt, patch, rng) for patch in _unavailable(state, mover.buttons, rng))
    )
    for patch in affordable:
        if not _fitting(quilt, patch, rng):
            yield Buy(patch.id, pick(patch.shape.placements, rng))
    if affordable:
        patch = pick(affordable, rng)
        yield from (Buy(patch.id, cells) for cells in _misplaced(state, quilt, patch, empty, rng))


def _unavailable(state: State, buttons: int, rng: Random) -> Iterator[Patch]:
    """Those on offer that are too dear. Then one just past the offer, behind the token, far off, and bought."""
    table, size, circle = state.ruleset.patch, state.ruleset.offer_size, state.circle
    yield from (table[number] for number in offer(state) if table[number].cost > buttons)
    bought = sorted(table.keys() - set(circle))
    for numbers in (circle[size : size + 1], circle[size + 1 :][-1:], circle[size + 1 : -1], bought):
        if cheap := [table[number] for number in numbers if table[number].cost <= buttons]:
            yield pick(cheap, rng)


def _misplaced(state: State, quilt: Quilt, patch: Patch, empty: list[Cell], rng: Random) -> Iterator[Cells]:
    """Over another piece, over an edge, in another patch's shape, and with a cell missing, added or moved."""
    samples = [pick(patch.shape.placements, rng) for _ in range(TRIES)]
    covered = set(quilt.cells())
    if clashing := [cells for cells in samples if not covered.isdisjoint(cells)]:
        yield min(clashing, key=lambda cells: len(covered.intersection(cells)))
    for candidates in _over_edges(samples):
        yield from islice((c for c in candidates if covered.isdisjoint(c) and any(map(on_quilt, c))), 1)
    twins = [other for other in state.ruleset.patches if other.area == patch.area]
    if isinstance(twin := _fitting(quilt, pick(twins, rng), rng), Buy):
        yield twin.cells
    if isinstance(legal := _fitting(quilt, patch, rng), Buy):
        if patch.area > 1:
            yield legal.cells[:-1]
        if spare := sorted(set(empty).difference(legal.cells)):
            yield (*legal.cells, pick(spare, rng))
            yield (*legal.cells[1:], pick(spare, rng))


def _over_edges(samples: list[Cells]) -> Iterator[Iterator[Cells]]:
    def over_right(cells: Cells) -> Cells:
        return shifted(cells, 0, SIDE - max(cell.column for cell in cells))

    def wrapped(cells: Cells) -> Cells:
        return tuple(Cell(row + column // SIDE, column % SIDE) for row, column in over_right(cells))

    yield map(over_right, samples)
    yield (shifted(cells, SIDE - cells[-1].row, 0) for cells in samples)
    yield (shifted(cells, -1 - cells[0].row, 0) for cells in samples)
    yield map(wrapped, samples)
