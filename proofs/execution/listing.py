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


def _set_below(place: int) -> Term:
    """How many of the bits below that place are set, in the integer that `Stretch` is a part of."""
    return z3.Int(f"set below {place}") if place else z3.IntVal(0)


# The place of that integer's set bit which has `ANY` others below it.
WANTED = z3.Int("the set bit that is wanted")


class Stretch(Unknown):
    """The bits of an unknown integer from `start` to below `stop`, shifted down to the lowest place."""

    def __init__(self, explorer: Explorer, start: int, stop: int) -> None:
        self.explorer, self._start, self._stop = explorer, min(start, stop), stop

    def __and__(self, mask: int) -> "Stretch":
        if type(mask) is not int or mask < 0 or mask & (mask + 1):
            raise CannotFollow("a mask of anything but the lowest bits")
        return Stretch(self.explorer, self._start, min(self._stop, self._start + mask.bit_length()))

    def __rshift__(self, places: int) -> "Stretch":
        if type(places) is not int or places < 0:
            raise CannotFollow("a shift by anything but a constant")
        return Stretch(self.explorer, self._start + places, self._stop)

    def bit_count(self) -> Number:
        return Number(self.explorer, _set_below(self._stop) - _set_below(self._start))


class SetBitsTable(Unknown):
    """The places of the set bits of every number with up to `width` bits."""

    def __init__(self, real: list[tuple[int, ...]]) -> None:
        if type(real) is not list or real != list(map(_places_set, range(len(real)))):
            raise NotProved("the table of set bits is wrong")
        self._width = len(real).bit_length() - 1

    def __getitem__(self, bits: Stretch) -> "SetBits":
        if bits._stop - bits._start > self._width:
            raise CannotFollow("a number that may lie beyond the table of set bits")
        return SetBits(bits)


class SetBits(Unknown):
    """The places of a stretch's set bits. Only that of the wanted one may be looked up."""

    def __init__(self, bits: Stretch) -> None:
        self._bits = bits

    def __getitem__(self, index: Number) -> Number:
        bits = self._bits
        is_wanted = bits.explorer.decide(_set_below(bits._start) + term_of(index) == ANY)
        if not (is_wanted and 0 <= index < bits.bit_count()):
            raise CannotFollow("a look at another set bit than the nth")
        return Number(bits.explorer, WANTED - bits._start)


def _places_set(number: int) -> tuple[int, ...]:
    return tuple(place for place in range(number.bit_length()) if number >> place & 1)


def _nth_set_bit(longest: int) -> Obligation:
    explorer, table = Explorer(), lanes._SET_BITS_OF_TEN
    bits = Stretch(explorer, 0, longest)
    known = [ANY >= 0, bits.bit_count().term > ANY]
    explorer.hint(known)
    nth_set_bit = Follower(stand_ins=[(table, SetBitsTable(table))])(lanes.nth_set_bit)

    def claims() -> Claims:
        return {"nth set bit": term_of(nth_set_bit(bits, Number(explorer, ANY))) == WANTED}

    return Obligation(known, goals_of("of any number", explorer.paths(claims)))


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
        parts = [(piece, piece, Number(explorer, piece.places.length)) for piece in found]
        self._choices = partial(follow(Choices), fixed, parts)
        self._fixed, self._found, self._any = row_of(explorer, fixed), found, Number(explorer, ANY)
        self._listed = reduce(add, (piece._moves() for piece in found), self._fixed)

    def go_through(self) -> Claims:
        choices, listed = self._choices(), self._listed
        row = choices.__iter__()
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
            (lanes.set_bits, lambda bits: bits.places),
            (lanes.nth_set_bit, _nth_within),
            (chain, lambda *rows: reduce(add, (row_of(explorer, row) for row in rows))),
            (tuple, lambda choices: choices.__iter__()),
        ],
        unchanged=(Hashable, slice, IndexError),
        dialect=Dialect(private=["__getitem__"], stored=Choices.__slots__),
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
    yield _nth_set_bit(max(max(finder.labels) for finder in finders) + 1)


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
