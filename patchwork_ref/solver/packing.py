"""Whether some pieces can all be laid on a quilt. A set of cells is an integer, as in `Quilt.bits`."""

from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.quilt import bits_of, squares
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.solver.clock import Clock

# For each patch, the cells of each place where it could still lie.
Options = list[list[int]]


class Unsewn(NamedTuple):
    """The covered cells of a quilt, and the pieces that have yet to be laid on it."""

    covered: int
    patches: tuple[int, ...] = ()
    leather: int = 0

    def with_piece_of(self, move: Move) -> "Unsewn":
        if isinstance(move, Buy):
            return Unsewn(self.covered, tuple(sorted((*self.patches, move.patch))), self.leather)
        return Unsewn(self.covered, self.patches, self.leather + 1)


class Packer:
    """Each answer is exact. The latest are remembered, since a search asks the same questions many times."""

    def __init__(self, ruleset: Ruleset, clock: Clock) -> None:
        self._ruleset, self._clock = ruleset, clock
        self.squares = [bits_of(square) for square in squares(ruleset.tile_side)]
        self.places = lru_cache(1 << 14)(self._places)
        self.can_fit = lru_cache(1 << 16)(self._can_fit)
        self.can_fill_a_square = lru_cache(1 << 16)(self._can_fill_a_square)

    def _places(self, covered: int, patch: int) -> list[int]:
        if not covered:
            return [bits_of(cells) for cells in self._ruleset.patch[patch].shape.placements]
        return [place for place in self.places(0, patch) if not place & covered]

    def _can_fit(self, covered: int, patches: tuple[int, ...]) -> bool:
        options = [self.places(covered, patch) for patch in patches]
        return all(options) and self._pack(options)

    def _can_fill_a_square(self, unsewn: Unsewn) -> bool:
        """For patches that can fit: whether they can do so with some square for the tile wholly covered."""
        covered, patches, leather = unsewn
        area = leather + sum(self._ruleset.patch[patch].area for patch in patches)
        near = [gaps for square in self.squares if (gaps := square & ~covered).bit_count() <= area]
        if 0 in near:
            return True
        options = [self.places(covered, patch) for patch in patches] if near else []
        return any(self._fill(gaps, options, leather) for gaps in near)

    def _pack(self, options: Options) -> bool:
        """Lays the patch with the fewest places first."""
        if len(options) < 2:
            return True
        self._clock.check()
        if reach(options).bit_count() < _area(options):
            return False
        first, *others = sorted(options, key=len)
        for place in first:
            rest = _beside(place, others)
            if rest is not None and self._pack(rest):
                return True
        return False

    def _fill(self, gaps: int, options: Options, leather: int) -> bool:
        """Covers the first gap in every way. When none is left, the other patches may lie anywhere."""
        if not gaps:
            return self._pack(options)
        self._clock.check()
        only_for_leather = gaps & ~reach(options)
        if only_for_leather.bit_count() > leather or gaps.bit_count() > leather + _area(options):
            return False
        if only_for_leather:
            return self._fill(gaps ^ only_for_leather, options, leather - only_for_leather.bit_count())
        gap = gaps & -gaps
        for index, places in enumerate(options):
            others = options[:index] + options[index + 1 :]
            for place in places:
                rest = _beside(place, others) if place & gap else None
                if rest is not None and self._fill(gaps & ~place, rest, leather):
                    return True
        rest = _beside(gap, options) if leather else None
        return rest is not None and self._fill(gaps ^ gap, rest, leather - 1)


def reach(options: Options) -> int:
    """The cells that some patch could cover."""
    cells = 0
    for places in options:
        cells = reduce(or_, places, cells)
    return cells


def _area(options: Options) -> int:
    return sum([places[0].bit_count() for places in options])


def _beside(taken: int, options: Options) -> Options | None:
    """What is left once these cells are covered, unless that leaves a patch with no place."""
    rest = []
    for places in options:
        if not (left := [place for place in places if not place & taken]):
            return None
        rest.append(left)
    return rest
