"""A quick, untrusted search for tilings. Whoever uses its answer checks it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from random import Random

from patchwork_ref.game.quilt import CELLS, EMPTY, SIDE, Cell, Cells, Quilt
from patchwork_ref.game.ruleset import Patch

_BIT = {cell: 1 << index for index, cell in enumerate(CELLS)}
_NOT_LAST = sum(bit for cell, bit in _BIT.items() if cell.column < SIDE - 1)

Tiling = dict[int, Cells]


@cache
def _mask(cells: Cells) -> int:
    return sum(_BIT[cell] for cell in cells)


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
    needed = sum(_BIT[cell] for cell in target if not quilt.covers(cell))
    room = sum(_BIT[cell] for cell in CELLS if not quilt.covers(cell))
    smallest = min((patch.area for patch in patches), default=0)
    # Awkward patches go first, while there is still room for them.
    order = sorted(patches, key=lambda patch: -patch.area - 3 * rng.random())
    by_first_cell: dict[int, list[tuple[int, list[tuple[int, Cells]]]]] = {}
    for index, patch in enumerate(order):
        groups: dict[int, list[tuple[int, Cells]]] = {}
        for cells in sorted(quilt.placements(patch.shape), key=lambda _: rng.random()):
            if (inside := _mask(cells) & needed) and allowed(patch, cells):
                groups.setdefault(inside & -inside, []).append((_mask(cells), cells))
        for first, options in groups.items():
            by_first_cell.setdefault(first, []).append((index, options))

    def search(taken: int, used: int, holes: int, area_left: int) -> Tiling | None:
        nonlocal steps
        bare = needed & ~taken
        if bare.bit_count() <= holes:
            return {}
        steps -= 1
        if steps < 0 or bare.bit_count() > area_left + holes:
            return None
        free = room & ~taken
        beside_free = free << SIDE | free >> SIDE | (free & _NOT_LAST) << 1 | free >> 1 & _NOT_LAST
        if smallest > 1 and (bare & ~beside_free).bit_count() > holes:
            return None
        first = bare & -bare
        for index, options in by_first_cell.get(first, ()):
            if not used >> index & 1:
                for mask, cells in options:
                    if not mask & taken:
                        rest = search(taken | mask, used | 1 << index, holes, area_left - len(cells))
                        if rest is not None:
                            return {order[index].id: cells, **rest}
        return search(taken | first, used, holes - 1, area_left) if holes else None

    return search(0, 0, holes, sum(patch.area for patch in patches))
