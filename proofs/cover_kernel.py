"""The inner loop of `cover.py`: exact cover with some cells to spare, on Python's integers.

An option is one placement of one patch. A set of options is an integer, with a bit for each. The ways of a cell,
or of a group of patches, are the options that use it. A bare cell that has no way left must take leather.

Invariant: a node's `alive` holds every option that a tiling below it can use. A tiling is below just one child.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from patchwork_ref.game.lanes import set_bits
from patchwork_ref.game.quilt import Cells
from patchwork_ref.game.ruleset import Patch

# Leather is one more choice for a cell, and as costly as this many others: it leaves every patch to be placed.
LEATHER_WEIGHT = 10


class Option(NamedTuple):
    group: int
    patch: Patch
    cells: Cells


class _Node(NamedTuple):
    alive: int
    # How many cells of the target no patch covers yet, and the ways of those that have any.
    bare: int
    cells: list[int]
    # The area and the ways of each group that can still be placed.
    groups: list[tuple[int, int]]
    # The leather that is still free, and the most cloth that may stay unused.
    leather: int
    spare: int


class Search:
    """Covers all but `leather` cells of the target, with at most one option a group. Later ones go first."""

    def __init__(self, options: Sequence[Option], target: Cells, leather: int) -> None:
        ways, areas, inside = defaultdict[Hashable, int](int), defaultdict[int, int](int), set(target)
        for number, (group, patch, cells) in enumerate(options):
            areas[group] = max(areas[group], patch.area)
            for used in (group, *cells):
                ways[used] |= 1 << number
        everything = (1 << len(options)) - 1
        self._options, self._leather = options, leather
        self._agreeing = [
            everything ^ reduce(or_, map(ways.__getitem__, o.cells), ways[o.group]) for o in options
        ]
        self._gains = [len(inside.intersection(option.cells)) for option in options]
        self._wastes_nothing = all(
            areas[o.group] == gain for o, gain in zip(options, self._gains, strict=True)
        )
        groups = [(area, ways[group]) for group, area in areas.items()]
        self._root = self._node(everything, len(target), [ways[cell] for cell in target], groups)

    def hopeful_options(self) -> list[Option]:
        """Leaves out those that are hopeless as the only patch on the quilt, such as one that walls in a corner."""
        root = self._root
        return [self._options[n] for n in set_bits(root.alive) if self._after(root, n)] if root else []

    def steps(self) -> Iterator[list[Option] | None]:
        """Yields `None` for each node visited, and ends after a tiling or once there can be none."""
        stack: list[Iterator[tuple[int | None, _Node | None]]] = [iter([(None, self._root)])]
        path: list[int | None] = []
        while stack:
            for number, node in stack[-1]:
                if node:
                    path[len(stack) - 1 :] = [number]
                    if node.bare <= self._leather:
                        yield [self._options[number] for number in path if number is not None]
                        return
                    yield None
                    stack.append(self._children(node))
                    break
            else:
                stack.pop()

    def _children(self, node: _Node) -> Iterator[tuple[int | None, _Node | None]]:
        """Branches where there is least choice: on a cell, or on a group too large to be left out."""
        ways, may_take_leather = min(node.cells, key=int.bit_count), node.leather > 0
        fewest = ways.bit_count() + LEATHER_WEIGHT * node.leather
        for area, group in node.groups:
            if area > node.spare and (count := (group & node.alive).bit_count()) < fewest:
                ways, fewest, may_take_leather = group & node.alive, count, False
        others = node.alive ^ ways
        while ways:
            number = ways.bit_length() - 1
            ways ^= 1 << number
            yield number, self._after(node, number)
        if may_take_leather:
            yield None, self._node(others, node.bare, node.cells, node.groups)

    def _after(self, node: _Node, number: int) -> _Node | None:
        return self._node(
            node.alive & self._agreeing[number], node.bare - self._gains[number], node.cells, node.groups
        )

    def _node(self, alive: int, bare: int, cells: list[int], groups: list[tuple[int, int]]) -> _Node | None:
        """`None` if there is too little cloth, or too little leather for the cells that no patch can reach."""
        placeable, spare = [], self._leather - bare
        for group in groups:
            if group[1] & alive:
                placeable.append(group)
                spare += group[0]
        if spare < 0:
            return None
        cells = [ways for cell in cells if (ways := cell & alive)]
        leather = self._leather - (bare - len(cells))
        if self._wastes_nothing and leather >= 0:
            # Only whole patches can stay unused. What they cannot make up of the spare cloth is unused leather.
            unused = _largest_sum(placeable, spare)
            leather, spare = leather - (spare - unused), unused
        return _Node(alive, bare, cells, placeable, leather, spare) if leather >= 0 else None


def _largest_sum(groups: list[tuple[int, int]], limit: int) -> int:
    """The most area that some of the groups have together, up to the limit."""
    sums = 1
    for area, _ in groups:
        sums |= sums << area
    return (sums & ((2 << limit) - 1)).bit_length() - 1
