"""`model.moves-are-listed`: whatever placements were found, `Choices` is the list of them.

Here a move is any whole number, and the bits that were found are any bits.
"""

from collections.abc import Hashable, Iterator
from functools import partial, reduce
from itertools import chain, product
from operator import add
from typing import Any

import z3

from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game import lanes
from patchwork_ref.game.choices import Choices
from patchwork_ref.game.quilt import EMPTY
from patchwork_ref.game.ruleset import purchases
from patchwork_ref.game.steps import LEATHER_MOVES

from ..model import Model, Term
from ..obligations import NotProved, Obligation
from ..theorem import MOVES_ARE_LISTED, Theorem, by
from . import nth_bit
from .built_ins import OnePass, entries_of
from .dialect import Dialect
from .following import Follower, members_of
from .paths import CannotFollow, Claims, Explorer, goals_of
from .unknowns import Number, Row, Unknown, row_of, term_of

PROVED = ("__init__", "__len__", "__iter__", "__getitem__", "__contains__")
# They treat the list as a value, and hand out no move.
OTHERS = ("__eq__", "__hash__", "__reduce__", "__repr__")
ANY = z3.Int("any index or move")


def most_pieces(model: Model) -> int:
    return min(model.ruleset.offer_size, len(model.ruleset.patches))


def _function(name: str) -> Term:
    return z3.Function(name, z3.IntSort(), z3.IntSort())


class Table(Unknown):
    """Any dictionary from numbers to numbers."""

    def __init__(self, explorer: Explorer, name: str) -> None:
        self.explorer, self._value, self._has = explorer, _function(name), _function(f"keys of {name}")

    def __contains__(self, key: object) -> bool:
        return self.explorer.decide(self._has(term_of(key)) == 1)

    def __getitem__(self, key: object) -> Number:
        return Number(self.explorer, self._value(term_of(key)))


class Found(Unknown):
    """The placements of one piece: as a finder, and as the integer whose set bits lie at `places`."""

    def __init__(self, explorer: Explorer, name: str) -> None:
        self.explorer, self._bit = explorer, _function(f"bit of {name}")
        self.labels, self.bit_of = Table(explorer, f"labels of {name}"), Table(explorer, f"places of {name}")
        self.places = Row(explorer, z3.Int(f"count of {name}"), _function(f"nth set in {name}"), 0)

    def __rshift__(self, place: object) -> "Shifted":
        return Shifted(Number(self.explorer, self._bit(term_of(place))))

    def _moves(self) -> Row:
        return Row(self.explorer, self.places.length, lambda n: self.labels._value(self.places.at(n)), 0)

    def _has(self, move: Term) -> Term:
        return z3.And(self.bit_of._has(move) == 1, self._bit(self.bit_of._value(move)) != 0)


class Shifted(Unknown):
    def __init__(self, lowest_bit: Number) -> None:
        self._lowest_bit = lowest_bit

    def __and__(self, mask: object) -> Number:
        if type(mask) is not int or mask != 1:
            raise CannotFollow("a mask of anything but the lowest bit")
        return self._lowest_bit


class _Comparison:
    """`Choices` beside the plain list of the same moves."""

    def __init__(
        self, explorer: Explorer, follow: Follower, fixed: tuple[Number, ...], found: list[Found]
    ) -> None:
        parts = tuple((piece, piece, Number(explorer, piece.places.length)) for piece in found)
        self._choices = partial(follow(Choices), fixed, parts)
        self._fixed, self._found, self._any = row_of(explorer, fixed), found, Number(explorer, ANY)
        self._listed = reduce(add, (piece._moves() for piece in found), self._fixed)

    def go_through(self) -> Claims:
        choices, listed = self._choices(), self._listed
        row = choices.__iter__()._take()
        is_same = z3.Implies(z3.And(ANY >= 0, row.length > ANY), row.at(ANY) == listed.at(ANY))
        return {
            "length": term_of(choices.__len__()) == listed.length,
            "iteration": z3.And(row.length == listed.length, is_same),
        }

    def look_up(self) -> Claims:
        listed = self._listed
        is_within = z3.And(-listed.length <= ANY, listed.length > ANY)
        try:
            move = term_of(self._choices()[self._any])
        except IndexError:
            return {"index": z3.Not(is_within)}
        return {"index": z3.And(is_within, move == listed.at(listed._place(self._any)))}

    def search(self) -> Claims:
        is_there = z3.Or(*self._fixed._matches(self._any), *(piece._has(ANY) for piece in self._found))
        choices = self._choices()
        return {
            "search": is_there == (self._any in choices),
            "search for no move": z3.BoolVal([] not in choices),
        }


def _choices(most: int) -> Iterator[Obligation]:
    if unknown := members_of(Choices).keys() - {*PROVED, *OTHERS}:
        raise NotProved(f"the proof does not know Choices.{min(unknown)}")
    explorer = Explorer()
    pieces = [Found(explorer, f"piece {number}") for number in range(most)]
    known = [piece.places.length >= 0 for piece in pieces]
    explorer.hint(known)
    follow = Follower(
        classes=[Choices],
        stand_ins=[
            (lanes.set_bits, lambda bits: OnePass(bits.places)),
            (lanes.nth_set_bit, _nth_within),
            (
                chain,
                lambda *parts: OnePass(reduce(add, (row_of(explorer, entries_of(part)) for part in parts))),
            ),
            (tuple, lambda choices: choices.__iter__()._take()),
        ],
        unchanged=(Hashable, slice, IndexError),
        dialect=Dialect(private=["__getitem__", *Choices.__slots__], stored_by="__init__"),
    )
    advance = Number(explorer, z3.Int("the advance"))
    for fixed, count in product([(), (advance,)], range(most + 1)):
        comparison = _Comparison(explorer, follow, fixed, pieces[:count])
        when = f"with {count} pieces and {'the' if fixed else 'no'} advance"
        for use in (comparison.go_through, comparison.look_up, comparison.search):
            yield Obligation(known, goals_of(when, explorer.paths(use)))


def _nth_within(bits: Found, index: Any) -> Number:
    if not 0 <= index < Number(bits.explorer, bits.places.length):
        raise CannotFollow("a search for a set bit that is not there")
    return Number(bits.explorer, bits.places.at(term_of(index)))


def obligations(model: Model) -> Iterator[Obligation]:
    finders = [LEATHER_MOVES, *(purchases(patch, EMPTY)[0] for patch in model.ruleset.patches)]
    for finder in finders:
        inverse = {move: place for place, move in finder.labels.items()}
        is_plain = type(finder.labels) is dict and type(finder.bit_of) is dict
        if not is_plain or finder.bit_of != inverse or len(inverse) != len(finder.labels):
            raise NotProved("the moves of a piece and their bits are not paired one to one")
        if list(lanes.set_bits(sum(1 << place for place in finder.labels))) != sorted(finder.labels):
            raise NotProved("the moves of a piece on an empty quilt are not its set bits")
    yield from _choices(most_pieces(model))
    yield nth_bit.obligation(max(max(finder.labels) for finder in finders) + 1)


LISTS_ARE_MOVES = Theorem(
    MOVES_ARE_LISTED,
    "Whatever placements were found, the list of legal moves has just those: by its length, by iteration, by any "
    "index, and by `in`.",
    ("buy.must-fit", "advance.always-allowed"),
    "The list's own code runs on unknown bits and an unknown index, and Z3 checks every path. Its tables are "
    "checked entry by entry.",
    "`set_bits` is taken to give the places of a number's set bits. It is checked only on those of ten bits, and on "
    "each piece's placements on an empty quilt.",
    by(obligations),
    tuple(builtin_rulesets()),
    (),
)
