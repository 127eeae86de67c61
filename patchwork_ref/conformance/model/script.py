"""The requests of one game, in our own ids."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import Buy, Move, cells_of
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.state import State

OPENINGS = ("start", "deal", "load")


class Request(NamedTuple):
    """A move is sent in one of three ways.

    `play` is meant to be accepted, and gives way to another move if it cannot be. `probe` is meant to be refused, and
    is left out where it is legal. `try` is sent as it is.
    """

    kind: Literal["start", "deal", "load", "play", "probe", "try", "moves", "undo"]
    move: Move | None = None
    # The circle as the request finds it. Moves in parts name a patch by its place there.
    circle: tuple[int, ...] = ()

    @property
    def place(self) -> int | None:
        move = self.move
        return self.circle.index(move.patch) if isinstance(move, Buy) and move.patch in self.circle else None

    def suits(self, features: Collection[str]) -> bool:
        if self.kind in ("probe", "try") and self.move:
            # Only parts can say that a cell is off the left.
            can_say = "parts" in features or all(cell.column >= 0 for cell in cells_of(self.move))
            return "rejects" in features and can_say
        return self.kind in ("start", "play") or self.kind in features


START, DEAL, LOAD, UNDO = Request("start"), Request("deal"), Request("load"), Request("undo")


class Position(NamedTuple):
    """What `load` sends: a state, and for each seat the moves that sewed its quilt."""

    state: State
    pieces: tuple[tuple[Move, ...], tuple[Move, ...]]
    # If it was taken from a game, that game up to here.
    origin: Record | None = None


class Start(NamedTuple):
    """How a game begins: from a circle, from the engine's own deal, or from a position."""

    ruleset: Ruleset
    # Of a deal, it is empty until the engine has answered.
    circle: tuple[int, ...]
    position: Position | None = None
    is_dealt: bool = False

    @property
    def request(self) -> Request:
        return LOAD if self.position else DEAL if self.is_dealt else START

    def with_circle(self, circle: tuple[int, ...]) -> "Start":
        position = self.position and Position(
            self.position.state._replace(circle=circle), self.position.pieces
        )
        return self._replace(circle=circle, position=position)

    def for_table(self, table: Ruleset) -> "Start":
        """Without the patches that the table lacks, and with its extra ones just before the last."""
        if self.position or self.is_dealt or table.patch.keys() == set(self.circle):
            return self
        kept = [patch for patch in self.circle if patch in table.patch]
        extra = sorted(table.patch.keys() - set(kept))
        return self._replace(circle=(*kept[:-1], *extra, *kept[-1:]))

    def record(self, moves: Iterable[Move] = ()) -> Record:
        """Under the true figures, whatever the engine's are."""
        rules = self.ruleset
        if self.position:
            return Record(rules, self.circle, tuple(moves), self.position.state._replace(ruleset=rules))
        return Record(
            rules, circle_starting(rules, filter(rules.patch.__contains__, self.circle)), tuple(moves)
        )


def dealt(ruleset: Ruleset) -> Start:
    return Start(ruleset, (), is_dealt=True)


def loading(ruleset: Ruleset, position: Position) -> Start:
    return Start(ruleset, position.state.circle, position)


@dataclass(frozen=True, eq=False)
class Script:
    """An engine is spared the lists and probes that its features do not allow, and any script that `needs` more."""

    start: Start
    # The first is the start's.
    requests: tuple[Request, ...]
    # Whether it must go to the same process as the script before it, and straight after.
    follows: bool = False
    # For a game from the engine's own deal: makes the rest of it, once the circle is known.
    after_deal: "Callable[[Start], Script] | None" = None

    @cached_property
    def needs(self) -> frozenset[str]:
        return frozenset(request.kind for request in self.requests) & {"deal", "load", "undo"}

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Those that stand at the end."""
        moves: list[Move] = []
        for request in self.requests:
            if request.kind == "undo":
                moves.pop()
            elif request.kind == "play" and request.move:
                moves.append(request.move)
        return tuple(moves)

    @property
    def record(self) -> Record:
        return self.start.record(self.moves)


def script_of(start: Start, requests: Iterable[Request] = (), follows: bool = False) -> Script:
    """It works out the circle that each request finds, if all goes by the rules."""
    circles, found = [start.circle], [start.request]
    for kind, move, _ in requests:
        circle = circles[-1]
        found.append(Request(kind, move, circle))
        if kind == "undo":
            circles.pop()
        elif kind == "play":
            if isinstance(move, Buy) and move.patch in circle:
                place = circle.index(move.patch)
                circle = circle[place + 1 :] + circle[:place]
            circles.append(circle)
    return Script(start, tuple(found), follows)


def plays(moves: Iterable[Move]) -> list[Request]:
    return [Request("play", move) for move in moves]


def probes(moves: Iterable[Move]) -> list[Request]:
    return [Request("probe", move) for move in moves]


MOVES = Request("moves")


def straight(game: Record, *then: Request) -> Script:
    return script_of(Start(game.ruleset, game.circle), [*plays(game.moves), *then])


def chains(scripts: Iterable[Script]) -> Iterator[list[Script]]:
    """Each script, with those that have to follow it on the same process."""
    chain: list[Script] = []
    for script in scripts:
        if chain and not script.follows:
            yield chain
            chain = []
        chain.append(script)
    if chain:
        yield chain
