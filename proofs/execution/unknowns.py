"""Stand-ins for integers and tuples of integers. Each does just what Python's own does, or raises."""

import operator
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NoReturn

import z3

from ..model import Term, least, most
from .paths import CannotFollow, Explorer

# An unknown that must become a real integer, as an index does, is tried at the values below this.
MAX_INDEX = 256


class Unknown:
    """Refuses all that Python would otherwise answer for it by default, and wrongly."""

    def _refuse(self, *arguments: object) -> NoReturn:
        raise CannotFollow(f"this use of {type(self).__name__}")

    __eq__: Any = _refuse
    __hash__: Any = _refuse
    __bool__: Any = _refuse
    __iter__: Any = _refuse
    __repr__: Any = _refuse


def is_number(value: object) -> bool:
    return type(value) in (int, Number)


def term_of(value: object) -> Term:
    if isinstance(value, Number):
        return value.term
    if isinstance(value, int):
        return z3.IntVal(int(value))
    raise CannotFollow(f"{type(value).__name__} in place of a whole number")


def _arithmetic(operation: Callable[[Term, Term], Term]) -> Callable[["Number", object], "Number"]:
    return lambda self, other: Number(self.explorer, operation(self.term, term_of(other)))


def _comparison(operation: Callable[[Term, Term], Term]) -> Callable[["Number", object], bool]:
    return lambda self, other: self.explorer.decide(operation(self.term, term_of(other)))


def _constant(term: Term, at_least: float = -float("inf")) -> Term:
    if not z3.is_int_value(term) or term.as_long() < at_least:
        raise CannotFollow("a product of unknowns, or a division by anything but a positive constant")
    return term


class Number(Unknown):
    def __init__(self, explorer: Explorer, term: Term) -> None:
        self.explorer, self.term = explorer, term

    __add__ = __radd__ = _arithmetic(operator.add)
    __sub__ = _arithmetic(operator.sub)
    __rsub__ = _arithmetic(lambda own, other: other - own)
    __mul__ = __rmul__ = _arithmetic(lambda own, other: own * _constant(other))
    # With a positive divisor, Z3 rounds as Python does.
    __floordiv__ = _arithmetic(lambda own, other: own / _constant(other, at_least=1))
    __mod__ = _arithmetic(lambda own, other: own % _constant(other, at_least=1))
    __lt__, __le__, __gt__, __ge__ = map(_comparison, (operator.lt, operator.le, operator.gt, operator.ge))

    def __neg__(self) -> "Number":
        return Number(self.explorer, -self.term)

    def __eq__(self, other: object) -> bool:
        return other is not None and self.explorer.decide(self.term == term_of(other))

    def __bool__(self) -> bool:
        return self != 0

    def __index__(self) -> int:
        for value in range(MAX_INDEX):
            if self == value:
                return value
        raise CannotFollow(f"an index that is negative or above {MAX_INDEX}")


class Row(Unknown):
    """A tuple of integers. `at` gives the one at any place from 0 to below `length`.

    It can be searched or gone through only where it has at most `longest` of them.
    """

    def __init__(self, explorer: Explorer, length: Term, at: Callable[[Term], Term], longest: int) -> None:
        self.explorer, self.length, self.at, self.longest = explorer, length, cache(at), longest

    def __len__(self) -> int:
        return operator.index(Number(self.explorer, self.length))

    def __bool__(self) -> bool:
        return self.explorer.decide(self.length > 0)

    def _require_bounded(self) -> None:
        if self.explorer.decide(self.length > self.longest):
            raise CannotFollow(f"a search through more than {self.longest} numbers")

    def __iter__(self) -> Iterator[Number]:
        self._require_bounded()
        for place in range(self.longest):
            if not self.explorer.decide(place < self.length):
                return
            yield Number(self.explorer, self.at(z3.IntVal(place)))

    def __eq__(self, other: object) -> bool:
        return tuple(self) == other

    def _matches(self, value: object) -> list[Term]:
        self._require_bounded()
        places = map(z3.IntVal, range(self.longest))
        return [z3.And(place < self.length, self.at(place) == term_of(value)) for place in places]

    def __contains__(self, value: object) -> bool:
        return self.explorer.decide(z3.Or(self._matches(value)))

    def index(self, value: object) -> Number:
        if value not in self:
            raise ValueError("it is not in the tuple")
        return Number(
            self.explorer, first_of(self._matches(value), list(map(z3.IntVal, range(self.longest))))
        )

    def _place(self, index: object) -> Term:
        term = term_of(index)
        return z3.If(term < 0, term + self.length, term)

    def __getitem__(self, index: object) -> "Number | Row":
        if isinstance(index, slice):
            return self._slice(index)
        place = self._place(index)
        if not self.explorer.decide(z3.And(place >= 0, place < self.length)):
            raise IndexError("tuple index out of range")
        return Number(self.explorer, self.at(place))

    def _slice(self, part: slice) -> "Row":
        if part.step is not None:
            raise CannotFollow("a slice with a step")
        start = z3.IntVal(0) if part.start is None else most(self._place(part.start), 0)
        stop = self.length if part.stop is None else least(self._place(part.stop), self.length)
        return Row(self.explorer, most(stop - start, 0), lambda place: self.at(start + place), self.longest)

    def __add__(self, other: object) -> "Row":
        tail = row_of(self.explorer, other)

        def at(place: Term) -> Term:
            return z3.If(place < self.length, self.at(place), tail.at(place - self.length))

        return Row(self.explorer, self.length + tail.length, at, self.longest + tail.longest)

    def __radd__(self, other: object) -> "Row":
        return row_of(self.explorer, other) + self


def first_of(conditions: list[Term], terms: list[Term]) -> Term:
    """The term of the first condition that holds. If none does, it is of no account."""
    result = terms[-1] if terms else z3.IntVal(0)
    for condition, term in zip(reversed(conditions[:-1]), reversed(terms[:-1]), strict=True):
        result = term if term.eq(result) else z3.If(condition, term, result)
    return result


def is_row(value: Any) -> bool:
    return isinstance(value, Row) or (type(value) is tuple and all(map(is_number, value)))


def row_of(explorer: Explorer, value: Any) -> Row:
    if isinstance(value, Row):
        return value
    if not is_row(value):
        raise CannotFollow(f"{type(value).__name__} in place of a tuple of whole numbers")
    terms = list(map(term_of, value))

    def at(place: Term) -> Term:
        return first_of([place == number for number in range(len(terms))], terms)

    return Row(explorer, z3.IntVal(len(terms)), at, len(terms))
