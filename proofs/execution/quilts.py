"""`model.quilt-is-cells`: the engine's bit tricks, run on a quilt whose every bit is unknown."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, product
from typing import Any, NamedTuple

import z3

from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game import quilt as engine
from patchwork_ref.game.lanes import Finder
from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.quilt import AREA, CELLS, SIDE, SINGLE_CELL, Cell, Cells, Quilt, Shape, squares
from patchwork_ref.game.ruleset import Patch, purchases
from patchwork_ref.game.steps import LEATHER_MOVES

from ..model import Model, Term, total
from ..obligations import NotProved, Obligation
from ..theorem import QUILT_IS_CELLS, Theorem, by
from .dialect import Dialect
from .following import Follower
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
        self.places, self._is_any_set, self._count = bits, is_any_set, count

    def _with(self, bits: dict[int, Bit]) -> "Bits":
        return Bits(bits, self._is_any_set, self._count)

    def __and__(self, other: "Bits | int") -> "Bits":
        theirs = other.places if isinstance(other, Bits) else dict.fromkeys(_places(other), ONE)
        return self._with(
            {place: self.places[place] | bit for place, bit in theirs.items() if place in self.places}
        )

    __rand__ = __and__

    def __or__(self, mask: int) -> "Bits":
        return self._with(self.places | dict.fromkeys(_places(mask), ONE))

    def __xor__(self, mask: int) -> "Bits":
        flipped = dict(self.places)
        for place in _places(mask):
            if len(self.places.get(place, ONE)) != 1:
                raise CannotFollow("the opposite of a bit that is not one cell's")
            ((cell, covered),) = self.places[place]
            flipped[place] = _all([cell], not covered)
        return self._with(flipped)

    def __mul__(self, factor: int) -> "Bits":
        copies = {place + shift: bit for shift in _places(factor) for place, bit in self.places.items()}
        if len(copies) != len(self.places) * factor.bit_count():
            raise CannotFollow("a product that may carry")
        return self._with(copies)

    def __bool__(self) -> bool:
        return self._is_any_set(frozenset(self.places.values()))

    def __eq__(self, mask: Any) -> bool:
        ones = set(_places(mask))
        if not ones <= self.places.keys():
            return False
        others = frozenset(bit for place, bit in self.places.items() if place not in ones)
        wanted = ONE.union(*(self.places[place] for place in ones))
        return not (others and self._is_any_set(others)) and (
            not ones or self._is_any_set(frozenset([wanted]))
        )

    def bit_count(self) -> object:
        return self._count(list(self.places.values()))


ANY_QUILT = {place: _all([cell], covered=True) for place, cell in enumerate(CELLS)}


# Cells that are none of a shape's placements. Nothing else can be learnt of them.
OTHER_CELLS = Unknown()


class Masks(Unknown):
    """A shape's own table, which can also be asked for `OTHER_CELLS`."""

    def __init__(self, real: dict[Cells, int]) -> None:
        self._real = real

    def get(self, cells: Any, default: object = None) -> object:
        return default if cells is OTHER_CELLS else self._real.get(cells, default)


class AnyShape(Unknown):
    def __init__(self, real: Shape) -> None:
        self._masks = Masks(real._masks)


class Remembered(Unknown):
    """The bits that a finder was last asked about. They can only be compared with those of one quilt."""

    def __init__(self, bits: object, is_same: bool) -> None:
        self._bits, self._is_same = bits, is_same

    def __eq__(self, other: object) -> bool:
        if other is not self._bits:
            raise CannotFollow("this use of what a finder remembers")
        return self._is_same


def _follower() -> Follower:
    return Follower(
        classes=(Quilt, Patch, Finder),
        # Two tables, which take no unknown, and two halves of a constructor. What each gives is checked.
        unchanged=(engine.bits_of, engine._square_masks, engine._new, engine._store_bits),
        dialect=Dialect(
            private=("_masks", "_purchases", "_spreaders", "_everywhere", "_memo"), stored_by="on"
        ),
    )


def _supposing(follow: Follower, cells: Iterable[Cell], any_covered: bool) -> Any:
    """A quilt that will tell only whether any of these cells is covered."""
    asked = {_all([cell], covered=True) for cell in cells}

    def oracle(bits: frozenset[Bit]) -> bool:
        if bits != asked:
            raise CannotFollow("a question about other cells")
        return any_covered

    return follow.build(Quilt, {"bits": Bits(ANY_QUILT, oracle, list)})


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


class Piece(NamedTuple):
    """A patch or the leather. `search` is the engine's way to its free placements, through the finder."""

    shape: Shape
    finder: Finder[Move]
    search: Callable[[Any], Any]
    # From the definition, each move that sews it, with the cells.
    moves: dict[Move, Cells]


def _pieces(follow: Follower, model: Model) -> Iterator[tuple[str, Piece]]:
    moves: dict[Move, Cells] = {Leather(cell): (cell,) for cell in CELLS}
    yield "leather", Piece(SINGLE_CELL, LEATHER_MOVES, follow(LEATHER_MOVES).on, moves)
    for patch in model.ruleset.patches:
        moves = {Buy(patch.id, cells): cells for cells in _plain_placements(patch.shape.rows)}
        search = partial(follow(purchases), follow(patch))
        yield f"patch {patch.id}", Piece(patch.shape, patch._purchases, search, moves)


def _wrong_fits(follow: Follower, piece: Piece) -> Iterator[str]:
    placements, masks, shape = sorted(piece.moves.values()), piece.shape._masks, AnyShape(piece.shape)
    if sorted(piece.shape.placements) != placements or type(masks) is not dict or sorted(masks) != placements:
        yield "the list of placements"
    if _supposing(follow, (), False).fits(shape, OTHER_CELLS):
        yield "the refusal of other cells"
    for cells in placements:
        free, taken = _supposing(follow, cells, False), _supposing(follow, cells, True)
        if not free.fits(shape, cells) or taken.fits(shape, cells):
            yield "a fit"
        sewn, added = free.covering(cells), dict.fromkeys((row * SIDE + column for row, column in cells), ONE)
        is_new = type(sewn) is type(free) and free.bits.places == ANY_QUILT
        if not is_new or sewn.bits.places != ANY_QUILT | added:
            yield "the sewing"


def _wrong_searches(follow: Follower, piece: Piece) -> Iterator[str]:
    """A finder remembers its last answer. That is right at first, and stays so, whether or not it serves again."""
    finder, quilt, last_answer = follow(piece.finder), _supposing(follow, (), False), Unknown()
    finder._memo = memo = Remembered(quilt.bits, is_same=True), last_answer
    if piece.search(quilt) is not last_answer or finder._memo is not memo:
        yield "the answer that is remembered"
    finder._memo = Remembered(quilt.bits, is_same=False), last_answer
    owner, found, counted = answer = piece.search(quilt)
    if finder._memo[0] is not quilt.bits or finder._memo[1] is not answer:
        yield "the answer that is remembered"
    listed = {piece.finder.labels[place]: bit for place, bit in found.places.items()}
    is_right = listed == {move: _all(cells, covered=False) for move, cells in piece.moves.items()}
    is_counted = len(found.places) == len(piece.moves) and counted == found.bit_count()
    if not (is_right and is_counted and owner is finder):
        yield "the search for free placements"
    new = Finder(piece.shape, tuple)
    if not (_remembers_rightly(piece.finder, piece.moves.__getitem__) and _remembers_rightly(new, tuple)):
        yield "the answer that is remembered at first"


def _remembers_rightly(finder: Finder[Any], cells_of: Callable[[Any], Cells]) -> bool:
    asked, answer = finder._memo
    covered = {CELLS[place] for place in _places(asked)}
    free = [place for place, label in finder.labels.items() if covered.isdisjoint(cells_of(label))]
    return answer == (finder, sum(1 << place for place in free), len(free))


def _check_pieces(follow: Follower, model: Model) -> None:
    for name, piece in _pieces(follow, model):
        if part := next(chain(_wrong_fits(follow, piece), _wrong_searches(follow, piece)), None):
            raise NotProved(f"{name}: {part} is not what plain sets of cells give")
    side = model.ruleset.tile_side
    if sorted(squares(side)) != _plain_placements(["#" * side] * side):
        raise NotProved("the squares are not what plain sets of cells give")
    if Quilt().bits != 0:
        raise NotProved("a new quilt is not empty")


def obligations(model: Model) -> Iterator[Obligation]:
    follow = _follower()
    try:
        _check_pieces(follow, model)
    except (CannotFollow, TypeError, AttributeError, LookupError, ValueError) as error:
        raise NotProved(f"cannot follow the quilt's code: {error}") from None
    explorer, cells = Explorer(), dict(zip(CELLS, model.before.quilt[0], strict=True))

    def is_set(bit: Bit) -> Term:
        return z3.And([cells[cell] == int(covered) for cell, covered in sorted(bit)])

    def value_of(bit: Bit) -> Term:
        return next(
            (cells[cell] for cell in cells if bit == _all([cell], covered=True)), z3.If(is_set(bit), 1, 0)
        )

    any_bits = Bits(
        ANY_QUILT,
        lambda bits: explorer.decide(z3.Or([is_set(bit) for bit in sorted(bits, key=sorted)])),
        lambda bits: Number(explorer, total(map(value_of, bits))),
    )
    quilt = follow.build(Quilt, {"bits": any_bits})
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
