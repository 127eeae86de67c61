"""Patchwork as some engine plays it: the true steps and figures, with some of them replaced."""

from collections import namedtuple
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from inspect import signature
from typing import Any, Literal

from patchwork_ref.conformance.model.fields import FIGURES, LEGALITY, STEPS, Flow, joined
from patchwork_ref.conformance.model.figures import Figure
from patchwork_ref.conformance.model.narrowing import on_empty_quilt, selection_of, shared, within
from patchwork_ref.conformance.model.parts import STANDARD, Convention
from patchwork_ref.conformance.model.script import Start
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

    def __init__(self, variant: "Variant", start: Start) -> None:
        self.variant, self.start = variant, start
        self.past: list[tuple[State, Move]] = []
        self.playing: Move | None = None
        # The shapes as the engine declared them.
        self.drawn: Mapping[int, Shape] = {}
        self.asking: Asking = "deal" if start.is_dealt else "start"
        table = variant.table(start.ruleset)
        if start.position:
            self.state = start.position.state._replace(ruleset=table)
        else:
            self.state = self.set_up(table, start.circle)
        if start.is_dealt:
            self.state = self.state._replace(circle=start.circle)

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

    @property
    def states(self) -> list[State]:
        return [*(state for state, _ in self.past), self.state]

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
        # Most such hypotheses allow more, not less. A move that a sample misses gives way when it is played.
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
class Hypothesis:
    """One way in which an engine may differ from the rules: replaced steps or figures, with the rule that it breaks."""

    rule: str
    sentence: str
    steps: Mapping[str, Replacement] = field(default_factory=dict, compare=False)
    figures: tuple[Figure, ...] = ()
    # The patch or the space that it concerns.
    subject: str = ""
    # Other rules that it breaks too.
    also: tuple[str, ...] = ()
    # Tells apart those that are fitted to one sentence.
    detail: Hashable = None
    # It matters only where another hypothesis, or a ruleset file, has led.
    is_knock_on: bool = False
    # Whether it holds only for one seat, action or ruleset, and the name of that ruleset.
    is_narrowed: bool = False
    ruleset: str = ""
    # The ruleset that the engine plays, if the hypothesis is that it plays another.
    edition: str = ""

    def __hash__(self) -> int:
        return hash(self.sentence)

    @cached_property
    def flow(self) -> Flow:
        return joined([*map(STEPS.__getitem__, self.steps), *(FIGURES[own.name] for own in self.figures)])

    @property
    def entry(self) -> Figure | None:
        """The figure, if it is one of one patch."""
        return self.figures[0] if self.subject.startswith("patch") else None

    def only(self, where: str, applies: Callable[[At], bool]) -> "Hypothesis":
        def narrowed(usual: Replacement) -> Replacement:
            return lambda at: usual(at) if applies(at) else at.usual

        steps = {name: narrowed(step) for name, step in self.steps.items()}
        return replace(
            self, sentence=f"{self.sentence} That is so only {where}.", steps=steps, is_narrowed=True
        )


@dataclass(frozen=True)
class Variant:
    hypotheses: tuple[Hypothesis, ...] = ()

    @cached_property
    def steps(self) -> frozenset[str]:
        return frozenset(name for hypothesis in self.hypotheses for name in hypothesis.steps)

    def replacing(self, *steps: str) -> tuple[Hypothesis, ...]:
        if self.steps.isdisjoint(steps):
            return ()
        return tuple(own for own in self.hypotheses if not own.steps.keys().isdisjoint(steps))

    @cached_property
    def limits_moves(self) -> bool:
        return not self.steps.isdisjoint(LEGALITY)

    @cached_property
    def _kind(self) -> type[Match]:
        return _match_class(tuple(own for own in self.hypotheses if own.steps))

    @cached_property
    def _of_figures(self) -> tuple[Hypothesis, ...]:
        return tuple(own for own in self.hypotheses if own.figures)

    def table(self, ruleset: Ruleset) -> Ruleset:
        """The engine's own figures for a ruleset."""
        return _table(ruleset, self._of_figures) if self._of_figures else ruleset

    def begin(self, start: Start) -> Match:
        return self._kind(self, start)

    def adding(self, *hypotheses: Hypothesis) -> "Variant":
        return Variant((*self.hypotheses, *hypotheses))

    def without(self, *hypotheses: Hypothesis) -> "Variant":
        gone = set(hypotheses)
        return Variant(tuple(own for own in self.hypotheses if own not in gone))


REFERENCE = Variant()


@lru_cache(maxsize=1 << 12)
def _table(ruleset: Ruleset, hypotheses: tuple[Hypothesis, ...]) -> Ruleset:
    table = ruleset
    for hypothesis in hypotheses:
        for figure in hypothesis.figures if hypothesis.ruleset in ("", ruleset.name) else ():
            table = figure.applied(table)
    return table


@cache
def _arguments(step: str) -> type:
    return namedtuple("Arguments", ["match", *list(signature(getattr(Match, step)).parameters)[1:]])


def _replacing(name: str, usual: Callable[..., object], new: Replacement) -> Callable[..., object]:
    call = type("At", (_arguments(name), At), {"__slots__": (), "_step": staticmethod(usual)})
    return lambda *values: new(build(call, values))


@lru_cache(maxsize=1 << 11)
def _match_class(hypotheses: tuple[Hypothesis, ...]) -> type[Match]:
    if not hypotheses:
        return Match
    base = _match_class(hypotheses[:-1])
    steps = {name: _replacing(name, getattr(base, name), new) for name, new in hypotheses[-1].steps.items()}
    return type("Replaced", (base,), steps)
