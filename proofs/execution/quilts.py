"""`model.quilt-is-cells`: the engine's bit tricks, run on a quilt whose every bit is unknown."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import partial
from itertools import product
from typing import Any

import z3

from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.lanes import Finder
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.quilt import AREA, CELLS, EMPTY, SIDE, SINGLE_CELL, Cell, Cells, Quilt, Shape, squares
from patchwork_ref.game.ruleset import purchases

from ..model import Model, Term, total
from ..obligations import NotProved, Obligation
from ..theorem import QUILT_IS_CELLS, Theorem, by
from .paths import CannotFollow, Claims, Explorer, goals_of
from .unknowns import Number, Unknown, term_of

# A bit is set if all its tests hold. A test names a cell, and whether it must be covered or empty.
Bit = frozenset[tuple[Cell, bool]]
ONE: Bit = frozenset()
# Says whether any of some bits is set.
Oracle = Callable[[frozenset[Bit]], bool]


def _all(cells: Iterable[Cell], covered: bool) -> Bit:
    return frozenset((cell, covered) for cell in cells)


def _places(number: int) -> Iterator[int]:
    if number < 0:
        raise CannotFollow("a negative mask")
    while number:
        yield (place := number.bit_length() - 1)
        number ^= 1 << place


class Bits(Unknown):
    """An integer, by the bits that may be set. Only operations that keep each a `Bit` are followed."""

    def __init__(
        self, bits: dict[int, Bit], is_any_set: Oracle, count: Callable[[list[Bit]], object]
    ) -> None:
        self.bits, self._is_any_set, self._count = bits, is_any_set, count

    def _with(self, bits: dict[int, Bit]) -> "Bits":
        return Bits(bits, self._is_any_set, self._count)

    def __and__(self, other: "Bits | int") -> "Bits":
        theirs = other.bits if isinstance(other, Bits) else dict.fromkeys(_places(other), ONE)
        return self._with(
            {place: self.bits[place] | bit for place, bit in theirs.items() if place in self.bits}
        )

    __rand__ = __and__

    def __or__(self, mask: int) -> "Bits":
        return self._with(self.bits | dict.fromkeys(_places(mask), ONE))

    def __xor__(self, mask: int) -> "Bits":
        flipped = dict(self.bits)
        for place in _places(mask):
            if len(self.bits.get(place, ONE)) != 1:
                raise CannotFollow("the opposite of a bit that is not one cell's")
            ((cell, covered),) = self.bits[place]
            flipped[place] = _all([cell], not covered)
        return self._with(flipped)

    def __mul__(self, factor: int) -> "Bits":
        copies = {place + shift: bit for shift in _places(factor) for place, bit in self.bits.items()}
        if len(copies) != len(self.bits) * factor.bit_count():
            raise CannotFollow("a product that may carry")
        return self._with(copies)

    def __bool__(self) -> bool:
        return self._is_any_set(frozenset(self.bits.values()))

    def __eq__(self, mask: Any) -> bool:
        ones = set(_places(mask))
        if not ones <= self.bits.keys():
            return False
        others = frozenset(bit for place, bit in self.bits.items() if place not in ones)
        wanted = ONE.union(*(self.bits[place] for place in ones))
        return not (others and self._is_any_set(others)) and (
            not ones or self._is_any_set(frozenset([wanted]))
        )

    def bit_count(self) -> object:
        return self._count(list(self.bits.values()))


ANY_QUILT = {place: _all([cell], covered=True) for place, cell in enumerate(CELLS)}


def _quilt(is_any_set: Oracle, count: Callable[[list[Bit]], object] = list) -> Any:
    bits: Any = Bits(ANY_QUILT, is_any_set, count)
    return Quilt(bits)


def _supposing(cells: Iterable[Cell], any_covered: bool) -> Any:
    """A quilt that will tell only whether any of these cells is covered."""

    def oracle(bits: frozenset[Bit]) -> bool:
        if bits != {_all([cell], covered=True) for cell in cells}:
            raise CannotFollow("a question about other cells")
        return any_covered

    return _quilt(oracle)


def _plain_placements(rows: Iterable[str]) -> list[Cells]:
    """From the definition: turn or flip the shape, put it anywhere, and keep what lies on the quilt."""
    drawn = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"]
    found, quilt = set(), set(CELLS)
    for figure, down, right in product((drawn, [(c, r) for r, c in drawn]), (1, -1), (1, -1)):
        (first_row, first_column), *_ = figure
        for row, column in CELLS:
            cells = [
                Cell(row + down * (r - first_row), column + right * (c - first_column)) for r, c in figure
            ]
            if quilt.issuperset(cells):
                found.add(tuple(sorted(cells)))
    return sorted(found)


def _wrong_parts(shape: Shape, finder: Finder[Any], label: Callable[[Cells], object]) -> Iterator[str]:
    placements = _plain_placements(shape.rows)
    if sorted(shape.placements) != placements or sorted(shape._masks) != placements:
        yield "the placements"
    if _supposing((), False).fits(shape, object()):
        yield "the refusal of other cells"
    for cells in placements:
        if not _supposing(cells, False).fits(shape, cells) or _supposing(cells, True).fits(shape, cells):
            yield "a fit"
        sewn = dict.fromkeys((row * SIDE + column for row, column in cells), ONE)
        if _supposing(cells, False).covering(cells).bits.bits != ANY_QUILT | sewn:
            yield "the sewing"
    # A finder remembers its last answer. Here that is for the empty quilt, which then needs a check of its own.
    _, everywhere, how_many = finder.on(EMPTY)
    found: Any
    _, found, counted = copy(finder).on(_supposing(CELLS, any_covered=True))
    listed = {finder.labels[place]: bit for place, bit in found.bits.items()}
    is_right = listed == {label(cells): _all(cells, covered=False) for cells in placements}
    if not is_right or len(found.bits) != len(placements) or counted != found.bit_count():
        yield "the search for free placements"
    if set(_places(everywhere)) != found.bits.keys() or how_many != len(placements):
        yield "the search on an empty quilt"


def _check_shapes(model: Model) -> None:
    pieces: dict[str, tuple[Shape, Finder[Any], Callable[[Cells], object]]] = {
        f"patch {patch.id}": (patch.shape, purchases(patch, EMPTY)[0], partial(Buy, patch.id))
        for patch in model.ruleset.patches
    }
    pieces["leather"] = SINGLE_CELL, Finder(SINGLE_CELL, tuple), tuple
    for name, piece in pieces.items():
        if part := next(_wrong_parts(*piece), None):
            raise NotProved(f"{name}: {part} is not what plain sets of cells give")
    side = model.ruleset.tile_side
    if sorted(squares(side)) != _plain_placements(["#" * side] * side):
        raise NotProved("the squares are not what plain sets of cells give")


def obligations(model: Model) -> Iterator[Obligation]:
    try:
        _check_shapes(model)
    except (CannotFollow, TypeError, AttributeError, LookupError) as error:
        raise NotProved(f"cannot follow the quilt's code: {error}") from None
    explorer, cells = Explorer(), dict(zip(CELLS, model.before.quilt[0], strict=True))

    def is_set(bit: Bit) -> Term:
        return z3.And([cells[cell] == int(covered) for cell, covered in sorted(bit)])

    def value_of(bit: Bit) -> Term:
        return next(
            (cells[cell] for cell in cells if bit == _all([cell], covered=True)), z3.If(is_set(bit), 1, 0)
        )

    quilt = _quilt(
        lambda bits: explorer.decide(z3.Or([is_set(bit) for bit in sorted(bits, key=sorted)])),
        lambda bits: Number(explorer, total(map(value_of, bits))),
    )
    has_square, empty = model.has_square(list(cells.values())), AREA - model.before.covered[0]

    def claims() -> Claims:
        square = has_square if quilt.has_square(model.ruleset.tile_side) else z3.Not(has_square)
        return {"test for a square": square, "count of empty cells": term_of(quilt.empty_cells) == empty}

    known = [z3.And(cell >= 0, cell <= 1) for cell in cells.values()]
    yield Obligation(known, goals_of("on any quilt", explorer.paths(claims)))


QUILTS_ARE_CELLS = Theorem(
    QUILT_IS_CELLS,
    "On every quilt, the engine's bit tricks give what plain sets of cells give: where a piece fits, what sewing it "
    "covers, how many cells are empty, and whether a square is full.",
    (
        "place.on-quilt",
        "place.whole-shape",
        "place.no-overlap",
        "place.named-cells",
        "tile.any-square",
        "tile.complete",
    ),
    "The quilt's own code runs with every bit unknown. Each placement of each piece is compared in turn, and Z3 "
    "checks the count and the squares.",
    "Nothing.",
    by(obligations),
    tuple(builtin_rulesets()),
    (),
)
