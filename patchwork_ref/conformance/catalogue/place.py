"""Placing, and the geometry of moves in parts."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import product

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.goals import (
    each,
    either,
    hinted,
    once,
    shown,
    sign,
)
from patchwork_ref.conformance.catalogue.hypotheses import (
    Guess,
    deviates,
    fitted,
)
from patchwork_ref.conformance.model.parts import Convention
from patchwork_ref.conformance.model.quilts import (
    EDGES,
    covers_any,
    without,
)
from patchwork_ref.conformance.model.variant import At, Hypothesis
from patchwork_ref.game.quilt import AREA, CELLS, EMPTY, SIDE, Cell, Cells, Quilt, in_corner, on_quilt
from patchwork_ref.game.ruleset import Patch
from patchwork_ref.game.state import State

_OFF = [("probe", f"off the {side}") for side in ("right", "bottom", "top")]
_MISSHAPEN = [
    ("probe", kind) for kind in ("a cell missing", "a cell added", "a cell moved", "wrapped round the edge")
]

shown("place.named-cells", sign("quilt", "buy"), sign("allowed", "place.no-overlap", unless="quilt"))
hinted("place.named-cells", sign("denied", "sewn-before", "part", unless="quilt"))
hinted("place.named-cells", sign("quilt", "turn"))
shown("place.whole-shape", sign("allowed", "place.whole-shape", cases=each(*_MISSHAPEN)))
shown("place.rotate", sign("denied", "turnable", "part", cases=either("orientation", 0, 1, 2, 3)))
hinted("place.rotate", sign("denied", "rotated", "part"))
shown("place.reflect", sign("denied", "chiral", "part", cases=either("orientation", *range(8))))
hinted("place.reflect", sign("denied", "mirrored", "part"))
shown("place.on-quilt", sign("allowed", "place.on-quilt", cases=each(*_OFF)))
shown("place.edges", sign("denied", "at-edge", "part", cases=either("edge", *EDGES)))
shown("place.no-overlap", sign("allowed", "place.no-overlap", cases=once))
shown("place.anywhere", sign("denied", "sewn-before", "part", cases=each("detached", "touching", "nested")))
hinted("place.anywhere", *(sign("denied", tag, "part") for tag in ("buy", "detached", "touching", "nested")))
shown(
    "place.permanent",
    sign("quilt", "sewn-before", cases=each("nested", "detached")),
    sign("allowed", "place.no-overlap", unless="quilt"),
)


@cache
def _box(cells: Cells) -> Cells:
    rows, columns = ([cell[axis] for cell in cells] for axis in (0, 1))
    return tuple(
        Cell(r, c) for r in range(min(rows), max(rows) + 1) for c in range(min(columns), max(columns) + 1)
    )


@cache
def _around(cells: Cells) -> Cells:
    return tuple(
        Cell(r + down, c + right) for r, c in cells for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))
    )


def _mapped(quilt: Quilt, image: Callable[[int, int], tuple[int, int]]) -> Quilt:
    return EMPTY.covering(tuple(Cell(*image(*cell)) for cell in quilt.cells()))


def _showing(image: Callable[[int, int], tuple[int, int]]) -> Callable[[At], object]:
    def reports(at: At) -> State:
        state: State = at.usual
        first, second = (player._replace(quilt=_seen(player.quilt)) for player in state.players)
        return state._replace(players=(first, second))

    _seen = lru_cache(maxsize=1 << 12)(partial(_mapped, image=image))
    return reports


def _wraps(at: At) -> bool:
    offsets = [row * SIDE + column for row, column in at.cells]
    steps = [offset - offsets[0] for offset in offsets]
    ways = (
        [(r - way[0].row) * SIDE + c - way[0].column for r, c in way] for way in at.patch.shape.orientations
    )
    return steps in ways and all(map(on_quilt, at.cells)) and not covers_any(at.quilt, at.cells)


def _overhanging(may_lie: Callable[[Cell], bool]) -> Callable[[At], object]:
    def fit(at: At) -> object:
        if at.usual or all(map(on_quilt, at.cells)):
            return at.usual
        shaped = in_corner(at.cells) in at.patch.shape.orientations
        return (
            shaped and not covers_any(at.quilt, at.cells) and all(on_quilt(c) or may_lie(c) for c in at.cells)
        )

    return fit


def _avoiding(cells: Cells) -> Callable[[At], object]:
    barred = EMPTY.covering(cells)
    return lambda at: not covers_any(barred, at.cells) and at.usual


for _sentence, _image in {
    "Rows and columns are swapped: the letter is the column.": lambda row, column: (column, row),
    "The quilt is reported upside down: row 1 is the top.": lambda row, column: (SIDE - 1 - row, column),
    "The quilt is reported mirrored: column a is on the left.": lambda row, column: (row, SIDE - 1 - column),
}.items():
    deviates("place.named-cells", _sentence, reports=_showing(_image))
deviates(
    "place.named-cells",
    "A patch covers the whole box round it.",
    sew=lambda at: at.again(cells=_box(at.cells)),
)
deviates(
    "place.whole-shape",
    "Any empty cells will do, as long as there are as many as the patch has.",
    fit=lambda at: (
        at.usual
        or (
            len(at.cells) == at.patch.area
            and all(map(on_quilt, at.cells))
            and not covers_any(at.quilt, at.cells)
        )
    ),
)
deviates(
    "place.whole-shape",
    "Any empty cells will do, whatever their shape and number.",
    fit=lambda at: all(map(on_quilt, at.cells)) and not covers_any(at.quilt, at.cells),
)
deviates(
    "place.whole-shape",
    "A patch may wrap from one edge to the other.",
    ("place.on-quilt",),
    fit=lambda at: at.usual or _wraps(at),
)
for _where, _may_lie in {
    "the bottom edge": lambda cell: cell.row >= SIDE > cell.column,
    "the right edge": lambda cell: cell.column >= SIDE > cell.row >= 0,
    "the top edge": lambda cell: cell.row < 0,
    "the right and bottom edges": lambda cell: cell.row >= 0,
    "any edge": lambda cell: True,
}.items():
    deviates("place.on-quilt", f"A patch may hang over {_where}.", fit=_overhanging(_may_lie))
for _where, _barred in {
    "column i": lambda cell: cell.column == SIDE - 1,
    "row 9": lambda cell: cell.row == SIDE - 1,
    "column i or row 9": lambda cell: SIDE - 1 in cell,
    "column a": lambda cell: cell.column == 0,
    "row 1": lambda cell: cell.row == 0,
    "column a or row 1": lambda cell: 0 in cell,
    "the last cell, i9": lambda cell: cell == CELLS[-1],
    "the first cell, a1": lambda cell: cell == CELLS[0],
}.items():
    deviates(
        "place.edges", f"No patch may lie on {_where}.", may_lie=_avoiding(tuple(filter(_barred, CELLS)))
    )
_NO_ROOM = ("buy.must-fit",)
deviates(
    "place.no-overlap",
    "A patch may cover cells that are covered.",
    _NO_ROOM,
    fit=lambda at: at.again(quilt=EMPTY),
)
for _which, _free in {
    "only the first cell": slice(1, None),
    "every cell but the last": slice(-1, None),
    "every cell but the first": slice(1),
}.items():
    deviates(
        "place.no-overlap",
        f"The test for overlap looks at {_which} of a patch.",
        _NO_ROOM,
        fit=partial(lambda free, at: at.again(quilt=without(at.quilt, at.cells[free])), _free),
    )
deviates(
    "place.no-overlap",
    "A patch may cover leather.",
    _NO_ROOM,
    fit=lambda at: at.usual or at.again(quilt=without(at.quilt, at.match.leather_of(at.turn))),
)
deviates(
    "place.anywhere",
    "A patch needs the whole box round it to be empty.",
    fit=lambda at: not covers_any(at.quilt, _box(at.cells)) and at.usual,
)
deviates(
    "place.anywhere",
    "The fit is tested on the opponent's quilt.",
    ("place.no-overlap", *_NO_ROOM),
    fit=lambda at: at.again(quilt=at.opponent.quilt),
)
deviates(
    "place.anywhere",
    "A patch must touch another.",
    fit=lambda at: (at.quilt.empty_cells == AREA or covers_any(at.quilt, _around(at.cells))) and at.usual,
)
deviates(
    "place.permanent", "A new piece replaces all that was on the quilt.", sew=lambda at: at.again(quilt=EMPTY)
)
deviates(
    "place.permanent",
    "Sewing a patch erases what lies in the gaps of the box round it.",
    sew=lambda at: at.again(quilt=without(at.quilt, _box(at.cells))),
)

_MISREADINGS = (
    ("place.rotate", "counts `turns` anticlockwise"),
    ("place.reflect", "flips top to bottom, not left to right"),
    ("place.reflect", "flips after turning, not before"),
    ("place.named-cells", "swaps `row` and `column`"),
)
for _flags in sorted(product((False, True), repeat=4), key=sum)[1:]:
    _slips = [slip for slip, flag in zip(_MISREADINGS, _flags, strict=True) if flag]
    deviates(
        _slips[0][0],
        f"In moves in parts, the engine {' and '.join(words for _, words in _slips)}.",
        tuple(rule for rule, _ in _slips),
        convention=partial(lambda reading, at: reading, Convention(*_flags)),
    )


def _turned(outline: Cells, turns: int) -> Cells:
    return _turned(in_corner(Cell(column, -row) for row, column in outline), turns - 1) if turns else outline


@cache
def _orbit(outline: Cells, turns: tuple[int, ...], flips: bool) -> frozenset[Cells]:
    mirrored = in_corner(Cell(row, -column) for row, column in outline)
    sides = [outline, mirrored] if flips else [outline]
    return frozenset(_turned(side, count) for side in sides for count in turns)


_outline = lru_cache(maxsize=1 << 14)(in_corner)


@fitted
def orientations(clue: Clue) -> Iterator[Guess]:
    """Which way up the engine keeps each patch is its own affair, so that is read off what it allows."""
    if clue.field != "denied" or not clue.patch or clue.difference.extent == "whole":
        return
    allowed, refused = (
        frozenset().union(*side) for side in zip(*(t.orientations for t in clue.traces), strict=True)
    )

    def likeliest(patch: Patch, turns: tuple[int, ...], flips: bool) -> frozenset[Cells]:
        orbits = (_orbit(outline, turns, flips) for outline in patch.shape.orientations)
        yes, no = ({outline for n, outline in seen if n == patch.id} for seen in (allowed, refused))
        return max(orbits, key=lambda orbit: (len(orbit & yes), -len(orbit & no)))

    for rule, sentence, turns, flips in (
        ("place.reflect", "Patches cannot be flipped.", (0, 1, 2, 3), False),
        ("place.rotate", "Patches can be turned only by half turns.", (0, 2), True),
        ("place.rotate", "Patches can be flipped, but not turned.", (0,), True),
        ("place.rotate", "Patches can be turned only by half turns, and not flipped.", (0, 2), False),
        ("place.rotate", "Patches can be neither turned nor flipped.", (0,), False),
        ("place.rotate", "Patches can be turned only three of the four ways.", (0, 1, 2), True),
    ):
        barred = {
            p.id: frozenset(p.shape.orientations) - likeliest(p, turns, flips) for p in clue.rules.patches
        }
        may_lie = partial(
            lambda no, at: _outline(at.cells) not in no.get(at.patch.id, ()) and at.usual, barred
        )
        yield Hypothesis(rule, sentence, {"may_lie": may_lie}, detail=frozenset(barred.items()))
