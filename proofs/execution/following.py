"""Copies of the engine's functions and classes, which run its own code but see only what a proof knows.

Every name that the code reads is looked up as it really is. It then becomes a stand-in, a constant, a copy in its
turn, or `Unfollowed`, which fails the proof wherever a position could lead to its use.
"""

import builtins
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from types import CodeType, FunctionType, MemberDescriptorType
from typing import Any, NoReturn

from patchwork_ref.game.state import State

from ..obligations import NotProved
from .built_ins import BUILT_INS
from .dialect import Dialect
from .paths import CannotFollow
from .unknowns import Unknown

PACKAGE = "patchwork_ref."
FIELD_DESCRIPTORS = (type(vars(State)["turn"]), MemberDescriptorType)


class Unfollowed(Unknown):
    def __init__(self, real: object) -> None:
        self._name = getattr(real, "__qualname__", None) or f"a {type(real).__name__}"

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise CannotFollow(self._name)

    __call__ = __getattr__ = __getitem__ = __contains__ = _refuse


def fields_of(kind: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    return tuple(getattr(kind, "_fields", ()))


def require_fields(kind: type, known: Iterable[str]) -> None:
    if differing := set(known).symmetric_difference(fields_of(kind)):
        raise NotProved(f"the proof and the engine differ on the field {kind.__name__}.{min(differing)}")


def _is_engine_function(value: object) -> bool:
    """Not so the methods that Python writes for a dataclass or a named tuple, which have no file."""
    return (
        isinstance(value, FunctionType)
        and value.__globals__["__name__"].startswith(PACKAGE)
        and value.__code__.co_filename != "<string>"
    )


def members_of(kind: type) -> dict[str, object]:
    """All that the engine has put into a class, but for its fields."""
    bases = [base for base in reversed(kind.__mro__) if base.__module__.startswith(PACKAGE)]
    members = {name: member for base in bases for name, member in vars(base).items()}
    return {name: member for name, member in members.items() if not _is_pythons(name, member)}


def _is_pythons(name: str, member: object) -> bool:
    if name.startswith("__"):
        return not _is_engine_function(member)
    return name == "_abc_impl" or isinstance(member, FIELD_DESCRIPTORS)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


class Follower:
    """Calling it with something of the engine's gives what the proof runs in its place.

    It copies only the given `classes` and their instances. What is `unchanged` stands for itself.
    """

    def __init__(
        self,
        classes: Iterable[type] = (),
        stand_ins: Iterable[tuple[object, object]] = (),
        unchanged: Iterable[object] = (),
        dialect: Dialect | None = None,
    ) -> None:
        self._classes, self._dialect = tuple(classes), dialect or Dialect()
        pairs = (*BUILT_INS.items(), *((real, real) for real in unchanged), *stand_ins)
        # Each real value is kept alive, or Python would give its id to another.
        self._known = {id(real): (real, ours) for real, ours in pairs}

    def __call__(self, real: object) -> Any:
        if real is None or type(real) in (bool, int, str):
            return real
        if id(real) not in self._known:
            self._known[id(real)] = real, self._copy(real)
        return self._known[id(real)][1]

    def build(self, kind: type, parts: Mapping[str, object]) -> Any:
        """A value of the class, with a part for each field that it really has. No constructor runs."""
        require_fields(kind, parts)
        if issubclass(kind, tuple):
            return tuple.__new__(self(kind), [parts[name] for name in fields_of(kind)])
        value = object.__new__(self(kind))
        for name, part in parts.items():
            object.__setattr__(value, name, part)
        return value

    def _copy(self, real: Any) -> object:
        if type(real) is tuple:
            return tuple(map(self, real))
        if _is_engine_function(real):
            return self._function(real)
        if type(real) is property:
            return property(self(real.fget))
        if type(real) in self._classes and hasattr(real, "__dict__"):
            return self._instance(real)
        if any(real is kind for kind in self._classes):
            return type(
                real.__name__, (real,), {name: self(member) for name, member in members_of(real).items()}
            )
        return Unfollowed(real)

    def _instance(self, real: object) -> object:
        """A cached property is a table that the real value works out. It is up to the proof to check it."""
        members = members_of(type(real))
        tables = [name for name, member in members.items() if isinstance(member, cached_property)]
        copy = object.__new__(self(type(real)))
        self._known[id(real)] = real, copy
        vars(copy).update({name: self(getattr(real, name)) for name in (*vars(real), *tables)})
        return copy

    def _function(self, real: FunctionType) -> Callable[..., object]:
        """It is checked on its first call, so code that no position reaches may be anything."""

        @cache
        def checked() -> FunctionType:
            self._dialect.check(real)
            scope = vars(builtins) | real.__globals__
            names = {name: self(scope[name]) for name in _names_in(real.__code__) if name in scope}
            copy = FunctionType(real.__code__, names | {"__builtins__": {}}, argdefs=self(real.__defaults__))
            copy.__kwdefaults__ = {name: self(value) for name, value in (real.__kwdefaults__ or {}).items()}
            return copy

        return lambda *arguments, **keywords: checked()(*arguments, **keywords)
