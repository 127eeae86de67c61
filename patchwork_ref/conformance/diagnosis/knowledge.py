"""The words in which a file of `sections/` says what shows each rule, and how engines deviate from it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from patchwork_ref.conformance.model.tags import Tag, Tags
from patchwork_ref.conformance.model.variant import Deviation, Key, Replacement
from patchwork_ref.conformance.play.evidence import Reply, Trace
from patchwork_ref.conformance.play.referee import Difference, Referee
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.state import State

Sides = Callable[[Ruleset], Iterable[Sequence[Tag]]]


def either(name: str, *values: object) -> Sides:
    return lambda ruleset: [[(name, value)] for value in values]


def each(*tags: Tag) -> Sides:
    return lambda ruleset: [[tag] for tag in tags]


def each_patch(name: str) -> Sides:
    return lambda ruleset: [[(name, patch), ("ruleset", ruleset.name)] for patch in ruleset.patch]


def each_mark(marks: Callable[[Ruleset], Iterable[int]], *names: str) -> Sides:
    """Each mark of the track is landed on and stopped short of, which pins it from both sides."""
    return lambda ruleset: [
        [*((name, space) for name in names), ("ruleset", ruleset.name)]
        for mark in marks(ruleset)
        for space in (mark - 1, mark)
        if 0 < space <= ruleset.last_space
    ]


def once(ruleset: Ruleset) -> Iterable[Sequence[Tag]]:
    return [[]]


SEATS = either("seat", 0, 1)


class Sign(NamedTuple):
    """Breaking the rule would show in this field, on a turn with these tags.

    Each of the `sides` has to be seen. If the engine reports the field `unless`, that one is the better sign.
    """

    field: str
    tags: Tags
    sides: Sides
    unless: str


def sign(field: str, *tags: Tag, sides: Sides = SEATS, unless: str = "") -> Sign:
    return Sign(field, frozenset(tags), sides, unless)


# For each rule, what a run must see. Each inner list offers several ways to see one thing.
NEEDS: dict[str, list[Sequence[Sign]]] = {}
SIGNS: dict[str, list[Sign]] = {}
DEVIATIONS: list[Deviation] = []
# The rule that each figure belongs to.
RULE_OF_FIGURE: dict[str, str] = {}


def shown(rule: str, *ways: Sign) -> None:
    needed(rule, *ways)
    hinted(rule, *ways)


def needed(rule: str, *ways: Sign) -> None:
    """Agreement here is needed to clear the rule, but a difference here is another rule's."""
    NEEDS.setdefault(rule, []).append(ways)


def hinted(rule: str, *signs: Sign) -> None:
    """A difference here may be the rule's, but agreement here does not clear it."""
    SIGNS.setdefault(rule, []).extend(signs)


def way(rule: str, sentence: str, also: tuple[str, ...] = (), **steps: Replacement) -> Deviation:
    return Deviation(rule, sentence, steps, also=also)


def deviates(rule: str, sentence: str, also: tuple[str, ...] = (), **steps: Replacement) -> None:
    DEVIATIONS.append(way(rule, sentence, also, **steps))


def follows(rule: str, sentence: str, **steps: Replacement) -> None:
    """A way to treat a position that no built-in ruleset reaches, and that another deviation brings about."""
    DEVIATIONS.append(Deviation(rule, sentence, steps, is_knock_on=True))


def giving(state: State, seat: int, **amounts: int) -> State:
    player = state.players[seat]
    return setting(state, seat, **{name: getattr(player, name) + amount for name, amount in amounts.items()})


def setting(state: State, seat: int, **values: object) -> State:
    player = state.players[seat]._replace(**values)  # type: ignore[arg-type]
    return state._replace(players=(state.players[0], player) if seat else (player, state.players[1]))


def more(amount: int, noun: str = "button") -> str:
    return f"{abs(amount)} {noun}{'s' * (abs(amount) != 1)} too {'many' if amount > 0 else 'few'}"


@dataclass
class Clue:
    """One difference, with what is needed to read a figure off it."""

    referee: Referee
    difference: Difference
    evidence: Iterable[Trace]

    @property
    def field(self) -> str:
        return self.difference.field

    @property
    def reply(self) -> Reply:
        return self.referee.trace.replies[self.difference.index]

    @property
    def view(self) -> StateView:
        return self.reply if isinstance(self.reply, StateView) else StateView()

    @property
    def rules(self) -> Ruleset:
        return self.before.ruleset

    @cached_property
    def first(self) -> int:
        """Where the last turn began."""
        moves = self.referee.moves[: self.difference.ply]
        return max((index for index, move in enumerate(moves) if not isinstance(move, Leather)), default=0)

    @property
    def before(self) -> State:
        return self.referee.states[self.first]

    @property
    def after(self) -> State:
        return self.referee.due[self.difference.ply]

    @property
    def reported(self) -> State:
        return self.referee.states[self.difference.ply]

    @property
    def action(self) -> Move | None:
        return self.referee.moves[self.first] if self.difference.ply else None

    @property
    def seat(self) -> int:
        return self.before.mover

    @property
    def patch(self) -> Patch | None:
        """The patch of the move in question, or else of the last turn."""
        move = self.difference.move or self.action
        return self.rules.patch.get(move.patch) if isinstance(move, Buy) else None

    @property
    def span(self) -> tuple[int, int]:
        return self.before.players[self.seat].time, self.after.players[self.seat].time

    @property
    def paydays(self) -> int:
        return sum(self.span[0] < space <= self.span[1] for space in self.rules.paydays)

    def gap(self, field: str) -> int:
        return self.difference.gap if field == self.field else 0


# A deviation whose figure is read off the evidence, a new value for a figure, or a whole entry of the table.
Guess = Deviation | tuple[Key, object] | Patch
Fitter = TypeVar("Fitter", bound=Callable[[Clue], Iterator[Guess]])
FITTERS: list[Callable[[Clue], Iterator[Guess]]] = []


def fitted(fitter: Fitter) -> Fitter:
    FITTERS.append(fitter)
    return fitter


def track_edits(spaces: tuple[int, ...], clue: Clue) -> Iterator[tuple[int, ...]]:
    """The marks of the track with one added, removed or moved near a move, or with all of them shifted."""
    start, end = clue.span
    near = range(max(start + 1, 1), min(end, start + 12) + 1)
    for space in near:
        yield tuple(sorted({*spaces} ^ {space}))
    for old in spaces:
        for new in range(max(1, old - 3), min(old + 3, clue.rules.last_space) + 1):
            if new not in spaces and (old in near) != (new in near):
                yield tuple(sorted({*spaces} - {old} | {new}))
    for shift in (-1, 1):
        yield tuple(space + shift for space in spaces)
