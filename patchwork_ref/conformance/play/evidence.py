"""What an engine was asked, and what it said. Nothing here is judged."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from patchwork_ref.conformance.model.parts import STANDARD, Convention
from patchwork_ref.conformance.suite.scripts import Ask, Script
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.quilt import Cells, in_corner
from patchwork_ref.game.ruleset import Ruleset

# Each patch has at least so many placements in a row in a list, unless it is nearly out of room.
_LIST_STRIDE = 24


@dataclass(slots=True, eq=False)
class Listed:
    """The moves that an engine listed, as text. Those that came in parts can be read by another convention."""

    texts: Sequence[str]
    reread: Callable[[Convention], Sequence[str]] | None = None
    # The referee's answers, by what it compared the list with.
    compared: dict[Hashable, list[tuple[str, Move, str]]] = field(default_factory=dict)


# A state, a list, or the reason for a refusal.
Reply = StateView | Listed | str


@dataclass(eq=False)
class Trace:
    """One game. If the engine broke down, the last of `asks` has no reply."""

    ruleset: Ruleset
    circle: tuple[int, ...]
    asks: list[Ask] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    # How its moves were put into parts.
    sending: Convention = STANDARD
    # What the same process played just before.
    previous: "Trace | None" = None
    # The script, if it was sent just as it stands.
    script: Script | None = None
    # Whether it was sent ahead, and went on after the engine's game had parted from it.
    was_cut: bool = False

    @property
    def is_dealt(self) -> bool:
        return self.asks[0].kind == "deal"

    @property
    def broke_down(self) -> bool:
        return len(self.replies) < len(self.asks)

    @cached_property
    def patches(self) -> set[int]:
        """Those whose figures could matter to a reply. Ask only once the game is over."""
        found = {ask.move.patch for ask in self.asks if isinstance(ask.move, Buy)}
        for ask, reply in zip(self.asks, self.replies, strict=False):
            if isinstance(reply, Listed):
                found.update((ask.circle or self.circle)[: self.ruleset.offer_size + 1])
                found.update(int(text.split()[1]) for text in reply.texts[::_LIST_STRIDE] if text[0] == "b")
        return found

    @cached_property
    def orientations(self) -> tuple[set[tuple[int, Cells]], ...]:
        """The patches and orientations that the engine allowed, and those that it refused. Ask as for `patches`."""
        allowed, refused = set[str](), set[str]()
        for ask, reply in zip(self.asks, self.replies, strict=False):
            if isinstance(reply, Listed):
                allowed.update(reply.texts)
            elif ask.move and not ask.probes:
                (refused if isinstance(reply, str) else allowed).add(str(ask.move))
        return tuple(set(filter(None, map(_orientation, texts))) for texts in (allowed, refused))

    def steps_before(self, stop: int) -> list[int]:
        """The numbers of the setup, and of the moves that were played and not taken back."""
        steps: list[int] = []
        for index, (ask, reply) in enumerate(zip(self.asks[:stop], self.replies, strict=False)):
            if ask.kind == "undo":
                steps.pop()
            elif isinstance(reply, StateView):
                steps.append(index)
        return steps

    def line_to(self, index: int) -> list[int]:
        """The least that leads to one reply."""
        if self.asks[index].kind == "undo":
            return self.steps_before(index + 1)
        return [*self.steps_before(index), index]

    def only(self, indices: Sequence[int]) -> "Trace":
        replies = [self.replies[index] for index in indices if index < len(self.replies)]
        return replace(self, asks=[self.asks[index] for index in indices], replies=replies, script=None)


@lru_cache(maxsize=1 << 15)
def _orientation(text: str) -> tuple[int, Cells] | None:
    move = parse_move(text)
    return (move.patch, in_corner(move.cells)) if isinstance(move, Buy) else None
