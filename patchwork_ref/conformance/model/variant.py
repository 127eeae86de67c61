"""Patchwork as some engine plays it: the true steps and figures, with some of them replaced."""

from collections import namedtuple
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from inspect import signature
from typing import Any, Literal

from patchwork_ref.conformance.model.fields import LEGALITY
from patchwork_ref.conformance.model.narrowing import on_empty_quilt, selection_of, shared, within
from patchwork_ref.conformance.model.parts import STANDARD, Convention
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.choices import Choices
from patchwork_ref.game.lanes import Finder
from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.quilt import Cell, Cells, Quilt, Shape, squares
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.state import Player, State, build
from patchwork_ref.game.steps import RULES, Steps

Asking = Literal["start", "deal", "play", "moves", "scores", "winner"]

_SAMPLE = 24
_SELECTIONS: dict[Hashable, int] = {}


def _selection(key: Hashable, finder: Finder[Move], is_wanted: Callable[[Move], bool]) -> int:
    if (found := _SELECTIONS.get(key)) is None:
        if len(_SELECTIONS) > 1 << 16:
            _SELECTIONS.clear()
        found = _SELECTIONS[key] = selection_of(finder, is_wanted)
    return found


class Match(Steps):
    """One game in progress. A replaced step may look at its past, and at what is being asked."""

    def __init__(self, variant: "Variant", ruleset: Ruleset, circle: tuple[int, ...], dealt: bool) -> None:
        self.variant, self.circle = variant, circle
        self.past: list[tuple[State, Move]] = []
        self.playing: Move | None = None
        # The shapes as the engine declared them.
        self.drawn: Mapping[int, Shape] = {}
        self.asking: Asking = "deal" if dealt else "start"
        self.state = self.set_up(ruleset, circle)
        if dealt:
            self.state = self.state._replace(circle=circle)

    def convention(self, state: State) -> Convention:
        """A step of the adapter: how it reads a move in parts."""
        return STANDARD

    def reports(self, state: State) -> State:
        """A step of the adapter: what it reports of a position."""
        return state

    def may_lie(self, state: State, patch: Patch, cells: Cells) -> bool:
        """The part of `fit` that does not depend on the quilt. It is apart so that lists of moves stay fast."""
        return True

    def looks_at(self, state: State, cell: Cell) -> bool:
        """A part of `square`, where that is replaced: whether the square from this cell is tested."""
        return True

    def region(self, state: State, cell: Cell) -> Cells:
        """The other part: the cells that are tested."""
        return next(square for square in squares(state.ruleset.tile_side) if square[0] == cell)

    def allows(self, state: State, move: Move) -> bool:
        if not super().allows(state, move):
            return False
        return not isinstance(move, Buy) or self.may_lie(state, state.ruleset.patch[move.patch], move.cells)

    def legal_moves(self, state: State) -> Choices[Move]:
        moves = super().legal_moves(state)
        return self._lying(state, moves) if "may_lie" in self.variant.steps else moves

    def _lying(self, state: State, moves: Choices[Move]) -> Choices[Move]:
        table, key = state.ruleset.patch, (self.variant.replacing("may_lie"), self.asking, state.turn)

        def lies(move: Move) -> bool:
            return not isinstance(move, Buy) or self.may_lie(state, table[move.patch], move.cells)

        return within(moves, lambda finder: _selection((key, finder), finder, lies))

    @property
    def moves(self) -> list[Move]:
        return [move for _, move in self.past]

    def leather_of(self, seat: int) -> Cells:
        return tuple(
            move.cell for state, move in self.past if isinstance(move, Leather) and state.turn == seat
        )

    def accepts(self, move: Move, asking: Asking = "play") -> bool:
        self.asking, self.playing = asking, move
        return self.allows(self.state, move)

    def can_play(self, move: Move) -> bool:
        """Games use only moves that both the engine and the rules allow, from the engine's own position."""
        return RULES.allows(self.state, move) and (not self.variant.limits_moves or self.accepts(move))

    def options(self) -> Sequence[Move]:
        self.asking, moves = "play", RULES.legal_moves(self.state)
        if self.variant.limits_moves:
            moves = shared(moves, self.legal_moves(self.state))
        if not self.variant.replacing("fit", "fit_leather"):
            return moves
        # Most such deviations allow more, not less. A move that a sample misses gives way when it is played.
        sample = map(moves.__getitem__, range(0, len(moves), len(moves) // _SAMPLE + 1))
        return moves if all(map(self.accepts, sample)) else shared(moves, self.listed())

    def go(self, move: Move) -> State:
        self.asking, self.playing = "play", move
        before = self.state
        self.state = self.make(before, before.mover, move)
        self.past.append((before, move))
        return self.state

    def result(self) -> tuple[tuple[int, int] | None, int | None]:
        self.asking = "scores"
        scores = self.scores(self.state)
        self.asking = "winner"
        return scores, self.winner(self.state)

    def listed(self) -> Choices[Move]:
        """The list of moves. Where `fit` or `fit_leather` is replaced, the finders cannot tell what is free."""
        state, limits = self.state, self.variant.replacing("fit", "fit_leather")
        moves = self.legal_moves(state)
        if not limits:
            return moves
        seat = state.mover
        table, quilt = state.ruleset.patch, state.players[seat].quilt
        quilts, leather = tuple(player.quilt for player in state.players), self.leather_of(seat)

        def fits(move: Move) -> bool:
            if isinstance(move, Buy):
                return self.fit(state, quilt, table[move.patch], move.cells)
            return isinstance(move, Leather) and self.fit_leather(state, quilt, move.cell)

        def selection(finder: Finder[Move]) -> int:
            key = limits, finder, self.asking, seat, quilts, leather
            return _selection(key, finder, fits)

        return within(self._lying(state, on_empty_quilt(moves)), selection)


class At(tuple[object, ...]):
    """One call of a replaced step. It has the step's arguments by name; `usual` is what it would have given."""

    __slots__ = ()
    _step: Callable[..., Any]
    _fields: tuple[str, ...]

    match: Match
    state: State
    ruleset: Ruleset
    circle: tuple[int, ...]
    move: Move
    patch: Patch
    buyer: Player
    quilt: Quilt
    cell: Cell
    cells: Cells
    taken: Sequence[int]
    seat: int
    aim: int
    start: int
    end: int
    own: int
    other: int
    payday: int
    income: int
    in_hand: int

    @property
    def usual(self) -> Any:
        return self._step(*self)

    def again(self, **changes: object) -> Any:
        """What the step usually gives for other arguments."""
        return self._step(*map(changes.get, self._fields, self))

    @property
    def rules(self) -> Ruleset:
        return self.state.ruleset

    @property
    def turn(self) -> int:
        return self.state.mover

    @property
    def mover(self) -> Player:
        return self.state.players[self.turn]

    @property
    def opponent(self) -> Player:
        return self.state.players[1 - self.turn]

    @property
    def bought(self) -> Patch | None:
        move = self.match.playing
        return self.rules.patch.get(move.patch) if isinstance(move, Buy) else None


Replacement = Callable[[At], object]


@dataclass(frozen=True)
class Deviation:
    """A way to play other than by the rules. `detail` tells apart those that are fitted to one sentence."""

    rule: str
    sentence: str
    steps: Mapping[str, Replacement] = field(compare=False)
    # Rules of other sections that it may break too, or keep out of sight.
    also: tuple[str, ...] = ()
    detail: Hashable = None
    # It matters only where another deviation, or a ruleset file, has led.
    is_knock_on: bool = False
    is_narrowed: bool = False

    def only(self, where: str, applies: Callable[[At], bool]) -> "Deviation":
        def narrowed(usual: Replacement) -> Replacement:
            return lambda at: usual(at) if applies(at) else at.usual

        steps = {name: narrowed(step) for name, step in self.steps.items()}
        return replace(
            self, sentence=f"{self.sentence} That is so only {where}.", steps=steps, is_narrowed=True
        )


# A figure of a ruleset, or of one of its patches: ("last_space", 0), ("cost", 7).
Key = tuple[str, int]
PATCH_FIGURES = ("cost", "time", "income", "shape")


@dataclass(frozen=True)
class Variant:
    """`figures` holds the engine's own figures for each ruleset, by its name, where they are not the true ones."""

    deviations: tuple[Deviation, ...] = ()
    figures: tuple[Ruleset, ...] = ()

    @cached_property
    def steps(self) -> frozenset[str]:
        return frozenset(name for deviation in self.deviations for name in deviation.steps)

    def replacing(self, *steps: str) -> tuple[Deviation, ...]:
        if self.steps.isdisjoint(steps):
            return ()
        return tuple(own for own in self.deviations if not own.steps.keys().isdisjoint(steps))

    @cached_property
    def limits_moves(self) -> bool:
        return not self.steps.isdisjoint(LEGALITY)

    @cached_property
    def _kind(self) -> type[Match]:
        return _match_class(self.deviations)

    def table(self, ruleset: Ruleset) -> Ruleset:
        return next((own for own in self.figures if own.name == ruleset.name), ruleset)

    def start(self, ruleset: Ruleset, circle: tuple[int, ...], dealt: bool = False) -> Match:
        return self._kind(self, self.table(ruleset), circle, dealt)

    def with_table(self, table: Ruleset) -> "Variant":
        others = (own for own in self.figures if own.name != table.name)
        tables = [*others] if builtin_rulesets().get(table.name) == table else [*others, table]
        return Variant(self.deviations, tuple(sorted(tables, key=lambda own: own.name)))

    def with_figure(self, ruleset: Ruleset, key: Key, value: object) -> "Variant":
        return self.with_table(with_figure(self.table(ruleset), key, value))

    def adding(self, deviation: Deviation) -> "Variant":
        return Variant((*self.deviations, deviation), self.figures)

    def without(self, *deviations: Deviation) -> "Variant":
        return Variant(tuple(own for own in self.deviations if own not in deviations), self.figures)


REFERENCE = Variant()


def figure(ruleset: Ruleset, key: Key) -> Any:
    name, patch = key
    return getattr(ruleset.patch[patch] if patch else ruleset, name)


def with_figure(ruleset: Ruleset, key: Key, value: Any) -> Ruleset:
    name, number = key
    if not number:
        return replace(ruleset, **{name: value})
    patches = (_changed(patch, name, value) if patch.id == number else patch for patch in ruleset.patches)
    return replace(ruleset, patches=tuple(patches))


@lru_cache(maxsize=1 << 12)
def _changed(patch: Patch, name: str, value: Any) -> Patch:
    return replace(patch, **{name: value})


def same_figure(one: object, other: object) -> bool:
    if isinstance(one, Shape) and isinstance(other, Shape):
        return one.cells in other.orientations
    return one == other


def changed_keys(ours: Ruleset, theirs: Ruleset) -> list[Key]:
    names = ("start_buttons", "last_space", "paydays", "leather", "offer_size")
    keys = [(name, 0) for name in (*names, "tile_side", "tile_points", "empty_penalty")]
    keys += [
        (name, patch.id)
        for patch in ours.patches
        if theirs.patch.get(patch.id, patch) is not patch
        for name in PATCH_FIGURES
    ]
    return [key for key in keys if not same_figure(figure(ours, key), figure(theirs, key))]


def carried_over(ours: Ruleset, theirs: Ruleset, other: Ruleset) -> Ruleset:
    """An engine's figures for another ruleset: it most likely has the same slips wherever the true figures agree."""
    table = other
    if ours.patch.keys() == other.patch.keys() != theirs.patch.keys():
        patches = tuple(other.patch.get(patch.id, patch) for patch in theirs.patches)
        table = with_figure(other, ("patches", 0), patches)
    for key in changed_keys(ours, theirs):
        if key[1] in (0, *table.patch) and figure(ours, key) == figure(table, key):
            table = with_figure(table, key, figure(theirs, key))
    return table


@cache
def _arguments(step: str) -> type:
    return namedtuple("Arguments", ["match", *list(signature(getattr(Match, step)).parameters)[1:]])


def _replacing(name: str, usual: Callable[..., object], new: Replacement) -> Callable[..., object]:
    call = type("At", (_arguments(name), At), {"__slots__": (), "_step": staticmethod(usual)})
    return lambda *values: new(build(call, values))


@lru_cache(maxsize=1 << 11)
def _match_class(deviations: tuple[Deviation, ...]) -> type[Match]:
    if not deviations:
        return Match
    base = _match_class(deviations[:-1])
    steps = {name: _replacing(name, getattr(base, name), new) for name, new in deviations[-1].steps.items()}
    return type("Deviant", (base,), steps)
