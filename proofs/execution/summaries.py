"""Executes each step apart, and joins its paths into one result. So the paths of the steps add up, not multiply."""

from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any

import z3

from ..model import Term
from .paths import CannotFollow, Explorer, Path
from .unknowns import Number, Row, Unknown, first_of, is_number, is_row, row_of, term_of


def _identity(value: object) -> Hashable:
    """Values with the same identity are the same. That holds only while they are kept alive."""
    if isinstance(value, Number):
        return Number, value.term.get_id()
    if isinstance(value, tuple):
        return type(value), *map(_identity, value)
    if type(value) is int:
        return int, value
    return id(value)


def _form(value: object) -> Hashable:
    """Values of one form can be joined."""
    if is_number(value):
        return Number
    if is_row(value):
        return Row
    if isinstance(value, tuple):
        return type(value), *map(_form, value)
    if isinstance(value, Exception):
        return repr(value)
    return id(value)


def _joined(explorer: Explorer, conditions: list[Term], values: list[Any]) -> object:
    first = values[0]
    if len(set(map(_identity, values))) == 1 or isinstance(first, Exception):
        return first
    if is_number(first):
        return Number(explorer, first_of(conditions, list(map(term_of, values))))
    if is_row(first):
        rows = [row_of(explorer, value) for value in values]
        return Row(
            explorer,
            first_of(conditions, [row.length for row in rows]),
            lambda place: first_of(conditions, [row.at(place) for row in rows]),
            max(row.longest for row in rows),
        )
    fields = zip(*values, strict=True)
    return tuple.__new__(type(first), [_joined(explorer, conditions, list(field)) for field in fields])


def _outcomes(explorer: Explorer, paths: list[Path]) -> list[Path]:
    by_form: dict[Hashable, list[Path]] = {}
    for path in paths:
        by_form.setdefault(_form(path.result), []).append(path)
    outcomes = []
    for alike in by_form.values():
        conditions = [path.condition for path in alike]
        outcomes.append(
            Path(z3.Or(conditions), _joined(explorer, conditions, [path.result for path in alike]))
        )
    return outcomes


def _check_frozen(value: object) -> None:
    """An outcome is used on many paths, so nothing that goes in or comes out may change."""
    if isinstance(value, tuple):
        for item in value:
            _check_frozen(item)
    elif not (isinstance(value, Unknown | int | str | type | None) or is_dataclass(value)):
        raise CannotFollow(f"a {type(value).__name__} that is passed between steps")


def summarised(explorer: Explorer, step: Callable[..., object]) -> Callable[..., object]:
    known: dict[Hashable, tuple[object, list[Path]]] = {}

    def run(*arguments: object) -> object:
        _check_frozen(arguments)
        _check_frozen(result := step(*arguments))
        return result

    def call(*arguments: object) -> object:
        if (key := _identity(arguments)) not in known:
            known[key] = arguments, _outcomes(explorer, explorer.paths(lambda: run(*arguments)))
        _, outcomes = known[key]
        result = outcomes[explorer.choose([outcome.condition for outcome in outcomes])].result
        if isinstance(result, Exception):
            raise result
        return result

    return call
