"""Those of Python's own functions that the engine may call, made to take unknowns too."""

import operator
from collections.abc import Callable, Iterable, KeysView
from typing import Any

import z3

from ..model import Term
from .paths import CannotFollow
from .unknowns import Number, Row, Unknown, term_of


def has_just(row: Row, members: Iterable[int]) -> Term:
    """The row holds each of the members, and nothing else.

    It is left open, and only named after the row and the members. Spelt out, it sets Z3 pigeonhole problems.
    """
    entry = row.at(z3.Int("each place")).sexpr()
    return z3.Bool(f"the first {row.length.sexpr()} of {entry} are just {sorted(members)}".replace("|", "'"))


class Entries(Unknown):
    """The set of a row's entries."""

    def __init__(self, row: Row) -> None:
        self._row = row

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, KeysView):
            raise CannotFollow("this comparison of a set")
        return self._row.explorer.decide(has_just(self._row, other))


class OnePass(Unknown):
    """An iterator over a row. All that can be done with it is to take the whole row, once."""

    def __init__(self, row: Row) -> None:
        self._rows = [row]

    def _take(self) -> Row:
        if not self._rows:
            raise CannotFollow("a second pass over an iterator")
        return self._rows.pop()


def entries_of(values: Any) -> Any:
    """What `tuple` gives."""
    if isinstance(values, OnePass):
        return values._take()
    return values if isinstance(values, Row) else tuple(values)


def _isinstance(value: object, kinds: Any) -> bool:
    if isinstance(value, Number):
        return issubclass(int, kinds)
    if isinstance(value, Unknown):
        raise CannotFollow("a question about the type of an unknown")
    return isinstance(value, kinds)


def _map(function: Callable[[object], object], values: Any) -> object:
    if not isinstance(values, Row | OnePass):
        return map(function, values)
    row, entry = entries_of(values), z3.Int("any entry")
    first, *others = row.explorer.paths(lambda: function(Number(row.explorer, entry)))
    # The search for paths is not trusted, so the one that it found must be taken for certain.
    if others or not isinstance(first.result, Number) or first.condition.num_args():
        raise CannotFollow("a `map` that does not treat all entries alike")
    image = term_of(first.result)

    def at(place: Term) -> Term:
        return z3.substitute(image, (entry, row.at(place)))

    return OnePass(Row(row.explorer, row.length, at, row.longest))


# They ask of an unknown only what it can answer or refuse. A stand-in raises `ValueError` just where Python does.
_UNCHANGED = (abs, all, any, bool, enumerate, max, min, range, sorted, sum, zip, ValueError)

BUILT_INS: dict[object, object] = {
    **{function: function for function in _UNCHANGED},
    isinstance: _isinstance,
    map: _map,
    len: lambda value: Number(value.explorer, value.length) if isinstance(value, Row) else len(value),
    tuple: entries_of,
    set: lambda values: Entries(values) if isinstance(values, Row) else set(values),
    operator.index: lambda value: value if isinstance(value, Number) else operator.index(value),
}
