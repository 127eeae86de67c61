"""Shorter lists of moves, made without writing the longer ones out."""

from collections.abc import Callable

from patchwork_ref.game.choices import Choices, parts_of
from patchwork_ref.game.lanes import Finder
from patchwork_ref.game.moves import Move
from patchwork_ref.game.quilt import EMPTY


def selection_of(finder: Finder[Move], is_wanted: Callable[[Move], object]) -> int:
    """Some of a finder's placements, in the form that `within` takes."""
    return sum(1 << bit for bit, move in finder.labels.items() if is_wanted(move))


def within(moves: Choices[Move], selection: Callable[[Finder[Move]], int]) -> Choices[Move]:
    fixed, found = parts_of(moves)
    kept = [(finder, bits & selection(finder)) for finder, bits, _ in found]
    return Choices(fixed, [(finder, bits, bits.bit_count()) for finder, bits in kept])


def on_empty_quilt(moves: Choices[Move]) -> Choices[Move]:
    fixed, found = parts_of(moves)
    return Choices(fixed, [finder.on(EMPTY) for finder, _, _ in found])


def shared(moves: Choices[Move], others: Choices[Move]) -> Choices[Move]:
    (fixed, found), (other_fixed, other_found) = parts_of(moves), parts_of(others)
    theirs = {finder: bits for finder, bits, _ in other_found}
    both_fixed = tuple(move for move in fixed if move in other_fixed)
    return within(Choices(both_fixed, found), lambda finder: theirs.get(finder, 0))
