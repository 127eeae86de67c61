"""Ties each rule id to the code that implements it, for the tests and the site."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

IMPLEMENTATIONS: dict[str, list[Callable[..., object]]] = {}


def implements(*rules: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    def register(function: Callable[P, R]) -> Callable[P, R]:
        for rule in rules:
            IMPLEMENTATIONS.setdefault(rule, []).append(function)
        return function

    return register
