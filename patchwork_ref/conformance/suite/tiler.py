"""A quick, untrusted search for tilings. Whoever uses its answer checks it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, islice
from random import Random

from patchwork_ref.conformance.model.chance import shuffled
from patchwork_ref.game.quilt import ALL_BITS, CELLS, EMPTY, SIDE, Cell, Cells, Quilt, Shape, bits_of
from patchwork_ref.game.ruleset import Patch

_BIT = {cell: 1 << index for index, cell in enumerate(CELLS)}
_NOT_LAST = sum(bit for cell, bit in _BIT.items() if cell.column < SIDE - 1)
# How far chance may move a patch from its place in the order of size, in cells.
_JITTER = 3

Tiling = dict[int, Cells]


@cache
def _through(shape: Shape) -> dict[int, list[tuple[int, Cells]]]:
    """For the bit of each cell, the placements that cover it, in no order."""
    found: dict[int, list[tuple[int, Cells]]] = {bit: [] for bit in _BIT.values()}
    for cells in shuffled(shape.placements, Random(0)):
        placement = bits_of(cells), cells
        for cell in cells:
            found[_BIT[cell]].append(placement)
    return found


def find_tiling(
    patches: Sequence[Patch],
    target: Iterable[Cell],
    holes: int,
    rng: Random,
    steps: int,
    quilt: Quilt = EMPTY,
    allowed: Callable[[Patch, Cells], bool] = lambda patch, cells: True,
) -> Tiling | None:
    """Cover all but `holes` empty cells of the target with some of the patches, within `steps` tries."""
    needed = sum(_BIT[cell] for cell in target) & ~quilt.bits
    smallest = min((patch.area for patch in patches), default=0)
    # Awkward patches go first, while there is still room for them.
    order = sorted(patches, key=lambda patch: -patch.area - _JITTER * rng.random())
    choices = [(1 << index, patch, _through(patch.shape), rng.random()) for index, patch in enumerate(order)]

    def search(taken: int, used: int, holes: int, area_left: int) -> Tiling | None:
        nonlocal steps
        bare = needed & ~taken
        if bare.bit_count() <= holes:
            return {}
        steps -= 1
        if steps < 0 or bare.bit_count() > area_left + holes:
            return None
        free = ALL_BITS & ~taken
        beside_free = free << SIDE | free >> SIDE | (free & _NOT_LAST) << 1 | free >> 1 & _NOT_LAST
        if smallest > 1 and (bare & ~beside_free).bit_count() > holes:
            return None
        first = bare & -bare
        for bit, patch, through, share in choices:
            if used & bit or not (fitting := [option for option in through[first] if not option[0] & taken]):
                continue
            skipped = int(share * len(fitting))
            for mask, cells in chain(fitting[skipped:], islice(fitting, skipped)):
                if steps >= 0 and allowed(patch, cells):
                    rest = search(taken | mask, used | bit, holes, area_left - len(cells))
                    if rest is not None:
                        return {patch.id: cells, **rest}
        return search(taken | first, used, holes - 1, area_left) if holes else None

    return search(quilt.bits, 0, holes, sum(patch.area for patch in patches))
