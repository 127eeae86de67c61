"""What the proof of the steps takes for granted: the patch table, the making of a move, and `step`."""

from collections.abc import Iterator
from dataclasses import fields
from functools import partial
from types import MappingProxyType, SimpleNamespace
from typing import Any

import z3

import patchwork_ref
from patchwork_ref import Buy, Leather, Patch, Ruleset, Step
from patchwork_ref.game.events import events_of

from ..obligations import NotProved, Obligation
from .dialect import Dialect
from .following import Follower, members_of, require_fields
from .paths import CannotFollow, Claims, Explorer, goals_of
from .unknowns import Number, Unknown, term_of

FIGURES = ("start_buttons", "last_space", "offer_size", "tile_side", "tile_points", "empty_penalty")
# Any other special method could give the engine and the model other figures than were loaded.
HARMLESS = ("__hash__", "__reduce__", "__repr__")


def check_ruleset(ruleset: Ruleset) -> None:
    require_fields(Ruleset, ("name", "paydays", "leather", "patches", *FIGURES))
    require_fields(Patch, ("id", "cost", "time", "income", "shape"))
    for kind in (Ruleset, Patch):
        for name in members_of(kind):
            if name.startswith("__") and name not in HARMLESS:
                raise NotProved(f"the proof does not know {kind.__name__}.{name}")
    table = ruleset.patch
    is_whole = type(table) is MappingProxyType and len(table) == len(ruleset.patches)
    if not is_whole or any(table.get(patch.id) is not patch for patch in ruleset.patches):
        raise NotProved("`Ruleset.patch` is not the ruleset's patches, by their ids")


class _Cells(Unknown):
    """Any cells, of which nothing can be learnt."""


def _making_moves(explorer: Explorer) -> Claims:
    given, in_order, number = _Cells(), _Cells(), z3.Int("any number")

    def sort(cells: object) -> object:
        if cells is not given:
            raise CannotFollow("sorting anything but the move's cells")
        return in_order

    follow = Follower(
        classes=(Buy, Leather),
        stand_ins=[
            (sorted, sort),
            (tuple, lambda cells: cells),
            (object, SimpleNamespace(__setattr__=object.__setattr__)),
        ],
        dialect=Dialect(private=["__setattr__"]),
    )
    buy, leather = follow(Buy)(Number(explorer, number), given), follow(Leather)(given)
    is_compared_whole = all(field.compare for kind in (Buy, Leather) for field in fields(kind))
    return {
        "patch": term_of(buy.patch) == number,
        "cells": z3.BoolVal(buy.cells is in_order and leather.cell is given and is_compared_whole),
    }


def _stepping() -> Claims:
    state, move, after = Unknown(), Unknown(), Unknown()
    played: list[Any] = []

    def play(*arguments: object) -> object:
        played.extend(arguments)
        return after

    follow = Follower([Step], [(patchwork_ref.play, play), (events_of, lambda *arguments: Unknown())])
    result = follow(patchwork_ref.step)(state, move)
    is_played = list(map(id, played)) == [id(state), id(move)]
    return {"position": z3.BoolVal(is_played and result.state is after)}


def obligations() -> Iterator[Obligation]:
    explorer = Explorer()
    yield Obligation([], goals_of("in a move that is made", explorer.paths(partial(_making_moves, explorer))))
    yield Obligation([], goals_of("that `step` gives", explorer.paths(_stepping)))
