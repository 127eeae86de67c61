"""The requests of one game, in our own ids."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from patchwork_ref.conformance.suite.probes import Probe
from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import Buy, Move, cells_of
from patchwork_ref.game.ruleset import Ruleset


class Ask(NamedTuple):
    """A `probe` is a move that is meant to be refused, and `probes` holds its description.

    For `moves`, `probes` are some moves that must not be listed.
    """

    kind: Literal["start", "deal", "play", "probe", "moves", "undo"]
    move: Move | None = None
    probes: Sequence[Probe] = ()
    # The circle as the request finds it. Moves in parts name a patch by its place there.
    circle: tuple[int, ...] = ()

    @property
    def place(self) -> int | None:
        move = self.move
        return self.circle.index(move.patch) if isinstance(move, Buy) and move.patch in self.circle else None

    def suits(self, features: Collection[str]) -> bool:
        if self.kind == "probe" and self.move:
            is_off_the_left = any(cell.column < 0 for cell in cells_of(self.move))
            return "rejects" in features and ("parts" in features or not is_off_the_left)
        return self.kind in ("start", "play") or self.kind in features


START, DEAL, UNDO = Ask("start"), Ask("deal"), Ask("undo")


@dataclass(frozen=True, eq=False)
class Script:
    """`asks` opens with `start`, or with `deal` and no circle.

    An engine is spared the lists and probes that its features do not allow, and any script with a `deal` or an
    `undo` that they do not allow.
    """

    ruleset: Ruleset
    circle: tuple[int, ...]
    asks: tuple[Ask, ...]
    # Whether it must go to the same process as the script before it, and straight after.
    follows: bool = False
    # The rules that cannot pass without it. With none, it may bear on any.
    rules: frozenset[str] = frozenset()
    # Whether it is there only for the entries that it shows, which it does only if it goes as planned.
    is_bulk: bool = False

    @cached_property
    def needs(self) -> frozenset[str]:
        return frozenset(ask.kind for ask in self.asks) & {"deal", "undo"}

    @cached_property
    def record(self) -> Record:
        """The moves that stand at the end."""
        moves: list[Move] = []
        for ask in self.asks:
            if ask.kind == "undo":
                moves.pop()
            elif ask.kind == "play" and ask.move:
                moves.append(ask.move)
        return Record(self.ruleset, self.circle, tuple(moves))
