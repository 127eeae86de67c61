"""The words in which a class of faults is stated."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from patchwork_ref.game.moves import Move
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State


class Moment(NamedTuple):
    """One request that was answered rightly: `start`, `deal`, `play`, `probe`, `moves` or `undo`."""

    request: str
    move: Move | None
    before: State
    after: State


# Requests that one process got in a row. They may span several games.
Passage = Sequence[Moment]
# Names one entry among those of its kind. It holds each figure that the entry depends on, so an entry that two
# editions share is equal in both.
Entry = Hashable

OPENINGS = ("start", "deal")


def needing(*features: str) -> Callable[[Entry], frozenset[str]]:
    needed = frozenset(features)
    return lambda entry: needed


_NO_FEATURE = needing()


@dataclass(frozen=True, eq=False)
class Kind:
    """Entries of one sort. An engine that has one of them wrong gives a wrong reply in any passage that shows it."""

    name: str
    # These cannot pass until every entry was seen.
    rules: tuple[str, ...]
    entries: Callable[[Ruleset], Iterable[Entry]]
    shown: Callable[[Passage], Iterable[Entry]]
    # An entry applies only to an engine with all its features, and with one of the fields if any are named.
    features: Callable[[Any], frozenset[str]] = _NO_FEATURE
    fields: tuple[str, ...] = ()
    # Where entries are shown by refusals: each move that would show one in a position.
    probes: Callable[[State], Iterable[tuple[Entry, Move]]] | None = None

    def __repr__(self) -> str:
        return f"<{self.name}>"
