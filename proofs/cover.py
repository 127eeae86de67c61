"""An exhaustive search for tilings: exact cover, always branching where there is least choice.

It uses no chance but a seeded order, and no clock but the deadline, so a question always gets the same answer.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from random import Random
from time import monotonic

import numpy as np

from patchwork_ref.game.quilt import SIDE, Cell, Cells, Quilt
from patchwork_ref.game.ruleset import Patch

Tiling = dict[int, Cells]

# Positions to visit between two looks at the clock, and in each short try.
SPELL = 20_000

_SYMMETRIES: list[Callable[[int, int], tuple[int, int]]] = [
    lambda r, c: (r, c),
    lambda r, c: (c, r),
    lambda r, c: (r, SIDE - 1 - c),
    lambda r, c: (SIDE - 1 - r, c),
    lambda r, c: (c, SIDE - 1 - r),
    lambda r, c: (SIDE - 1 - c, r),
    lambda r, c: (SIDE - 1 - r, SIDE - 1 - c),
    lambda r, c: (SIDE - 1 - c, SIDE - 1 - r),
]


class OutOfTime(Exception):
    pass


def _image(symmetry: Callable[[int, int], tuple[int, int]], cells: Sequence[Cell]) -> Cells:
    return tuple(sorted(Cell(*symmetry(*cell)) for cell in cells))


def _placements(
    quilt: Quilt, groups: Sequence[Sequence[Patch]], bare: Cells
) -> Iterator[tuple[int, Patch, Cells]]:
    """A symmetry of the question maps tilings to tilings, so one piece needs only the first of each image."""
    covered, inside = tuple(quilt.cells()), set(bare)
    symmetries = [s for s in _SYMMETRIES if _image(s, covered) == covered and _image(s, bare) == bare]
    alone = [group[0] for group in groups if len(group) == 1]
    anchor = max(alone, key=lambda patch: (patch.area, _outline(patch)), default=None)
    for number, group in enumerate(groups):
        for patch in group:
            for cells in quilt.placements(patch.shape):
                is_first = patch is not anchor or cells == min(_image(s, cells) for s in symmetries)
                if is_first and not inside.isdisjoint(cells):
                    yield number, patch, cells


def _outline(patch: Patch) -> int:
    cells = set(patch.shape.cells)
    return 4 * len(cells) - 2 * sum(((r + 1, c) in cells) + ((r, c + 1) in cells) for r, c in cells)


class _Question:
    def __init__(self, quilt: Quilt, groups: Sequence[Sequence[Patch]], leather: int, target: Cells) -> None:
        bare = tuple(cell for cell in target if not quilt.covers(cell))
        self.target, self._leather, self._bare = target, leather, len(bare)
        self._options = list(_placements(quilt, groups, bare))
        self._areas = np.array([max(patch.area for patch in group) for group in groups], np.int64)
        # The target's cells come first, then the other cells, then the groups.
        others = sorted({cell for *_, cells in self._options for cell in cells}.difference(bare))
        column = {cell: number for number, cell in enumerate((*bare, *others))}
        self._table = np.zeros((len(self._options), len(column) + len(groups)), np.bool_)
        for row, (group, _, cells) in enumerate(self._options):
            self._table[row, [*map(column.__getitem__, cells), len(column) + group]] = True
        self._is_exact = not others and all(len({patch.area for patch in group}) == 1 for group in groups)
        self._outlines = np.array([_outline(patch) for _, patch, _ in self._options])

    def search(self, seed: int) -> Iterator[Tiling | None]:
        """Yields `None` after each spell, and a tiling if it finds one. It ends once there can be none."""
        from .cover_kernel import FOUND, NONE, Walk

        rng = Random(seed)
        # Awkward pieces go first, while there is still room for them.
        jitter = [rng.random() * min(seed, 4) for _ in self._areas]
        keys = [jitter[group] + rng.random() / 2 for group, *_ in self._options]
        order = np.argsort(-(self._outlines + keys), kind="stable")
        walk = Walk(self._table[order], self._bare, self._areas, self._is_exact, self._leather)
        while (status := walk.go_on(SPELL)) != NONE:
            placed = (self._options[order[row]] for row in walk.rows())
            yield {patch.id: cells for _, patch, cells in placed} if status == FOUND else None


def find_cover(
    quilt: Quilt, groups: Sequence[Sequence[Patch]], leather: int, targets: Sequence[Cells], deadline: float
) -> tuple[Tiling, Cells] | None:
    """Covers any one target with at most one patch of each group, and returns the tiling and that target.

    `None` means that there is no such tiling. Raises `OutOfTime`.
    """
    covered = tuple(quilt.cells())
    symmetries = [symmetry for symmetry in _SYMMETRIES if _image(symmetry, covered) == covered]
    distinct = {
        min(_image(symmetry, target) for symmetry in symmetries): target for target in reversed(targets)
    }
    questions = [_Question(quilt, groups, leather, target) for target in reversed(distinct.values())]
    searches = {question: question.search(0) for question in questions}
    for spell in count(1):
        for question, search in list(searches.items()):
            # One bad early choice can hold a search up for long, so short fresh tries run beside it.
            is_fresh = spell % 4 == 0 and spell < 400
            if monotonic() > deadline:
                raise OutOfTime
            if (tiling := next(question.search(spell) if is_fresh else search, False)) is False:
                del searches[question]
            elif isinstance(tiling, dict):
                return tiling, question.target
        if not searches:
            break
    return None
