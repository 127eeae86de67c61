"""An exhaustive search for tilings: exact cover, always branching where there is least choice.

It uses no chance but a seeded order, and no clock but the deadline, so a question always gets the same answer.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, islice
from random import Random
from time import monotonic

from patchwork_ref.game.quilt import Cells, Quilt, Shape
from patchwork_ref.game.ruleset import Patch
from patchwork_ref.game.symmetry import images

from .cover_kernel import Option, Search

Tiling = dict[int, Cells]

# The nodes of one spell. The clock is read between spells.
SPELL = 3000
# One bad early choice can hold a search up for long, so every few spells it yields to a try in a new order.
FRESH_TRIES = range(4, 400, 4)
# How far such a try may reorder the patches, in units of their outlines.
SHUFFLE = 4


class OutOfTime(Exception):
    pass


def find_cover(
    quilt: Quilt, groups: Sequence[Sequence[Patch]], leather: int, targets: Sequence[Cells], deadline: float
) -> tuple[Tiling, Cells] | None:
    """Covers any one target with at most one patch of each group, and returns the tiling and that target.

    `None` means that there is no such tiling. Raises `OutOfTime`.
    """
    distinct: dict[Cells, Cells] = {}
    for target in targets:
        distinct.setdefault(_first_image(target, _symmetries_of(tuple(quilt.cells()))), target)
    searches = {target: _spells(quilt, groups, leather, target) for target in distinct.values()}
    while searches:
        for target, spells in list(searches.items()):
            if monotonic() > deadline:
                raise OutOfTime
            try:
                placed = next(spells)
            except StopIteration:
                del searches[target]
                continue
            if placed is not None:
                return {option.patch.id: option.cells for option in placed}, target
    return None


def _spells(
    quilt: Quilt, groups: Sequence[Sequence[Patch]], leather: int, target: Cells
) -> Iterator[list[Option] | None]:
    """Yields `None` after each spell, or a tiling. It ends once there can be none."""
    bare = tuple(cell for cell in target if not quilt.covers(cell))
    options = Search(list(_options(quilt, groups, bare)), bare, leather).hopeful_options()

    def search(seed: int) -> Iterator[list[Option] | None]:
        rng = Random(seed)
        shift = [SHUFFLE * rng.random() if seed else 0 for _ in groups]
        # Awkward patches go first, while there is still room for them.
        order = sorted(options, key=lambda o: _outline(o.patch.shape) + shift[o.group] + rng.random() / 2)
        return Search(order, bare, leather).steps()

    whole = search(0)
    for spell in count(1):
        steps = list(islice(search(spell) if spell in FRESH_TRIES else whole, SPELL))
        if steps:
            yield steps[-1]
        if len(steps) < SPELL:
            return


def _options(quilt: Quilt, groups: Sequence[Sequence[Patch]], bare: Cells) -> Iterator[Option]:
    """A symmetry of the question maps tilings to tilings, so one patch needs only the first of each image."""
    symmetries, inside = _symmetries_of(tuple(quilt.cells())) & _symmetries_of(bare), set(bare)
    alone = [group[0] for group in groups if len(group) == 1]
    anchor = max(alone, key=lambda patch: (patch.area, _outline(patch.shape)), default=None)
    for number, group in enumerate(groups):
        for patch in group:
            for cells in quilt.placements(patch.shape):
                is_first = patch is not anchor or cells == _first_image(cells, symmetries)
                if is_first and not inside.isdisjoint(cells):
                    yield Option(number, patch, cells)


def _symmetries_of(cells: Cells) -> set[int]:
    """The places in `images` of those that leave the cells as they are."""
    same, *_ = found = images(cells)
    return {place for place, image in enumerate(found) if image == same}


def _first_image(cells: Cells, symmetries: set[int]) -> Cells:
    return min(image for place, image in enumerate(images(cells)) if place in symmetries)


@cache
def _outline(shape: Shape) -> int:
    cells = set(shape.cells)
    return 4 * len(cells) - 2 * sum(((r + 1, c) in cells) + ((r, c + 1) in cells) for r, c in cells)
