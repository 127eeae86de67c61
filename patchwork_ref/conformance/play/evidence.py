"""What an engine was asked, and what it said. Nothing here is judged."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from patchwork_ref.conformance.parts import Convention
from patchwork_ref.conformance.protocol.messages import Breach
from patchwork_ref.conformance.suite.probes import Probe
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.quilt import Cells, in_corner
from patchwork_ref.game.ruleset import Ruleset


class Ask(NamedTuple):
    """A `probe` is a move that is meant to be refused. For `moves`, `probes` are some that must not be listed."""

    kind: Literal["start", "deal", "play", "probe", "moves", "undo"]
    move: Move | None = None
    probes: Sequence[Probe] = ()
    # For a purchase, the patch's place in the circle. For `moves`, the circle.
    place: int | None = None
    circle: tuple[int, ...] = ()


@dataclass(slots=True)
class Listed:
    """The moves that an engine listed, as text. Those that came in parts can be read by another convention."""

    texts: Sequence[str]
    reread: Callable[[Convention], Sequence[str]] | None = None
    # The referee's answers, by what it compared the list with.
    compared: dict[Hashable, list[tuple[str, Move, str]]] = field(default_factory=dict)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Listed) and set(self.texts) == set(other.texts)


# A state, a list, or the reason for a refusal.
Reply = StateView | Listed | str


@dataclass(eq=False)
class Trace:
    """One game. If the engine broke down, the last of `asks` has no reply."""

    ruleset: Ruleset
    circle: tuple[int, ...]
    asks: list[Ask] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    # Each with the number of its ask.
    breaches: list[tuple[int, Breach]] = field(default_factory=list)
    # What the same process played just before.
    previous: "Trace | None" = None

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
                found.update(ask.circle[: self.ruleset.offer_size + 1])
                found.update(int(text.split()[1]) for text in reply.texts[::24] if text[0] == "b")
        return found

    @cached_property
    def figures(self) -> tuple[set[tuple[int, Cells]], ...]:
        """The patches and orientations that the engine allowed, and those that it refused. Ask as for `patches`."""
        allowed, refused = set[str](), set[str]()
        for ask, reply in zip(self.asks, self.replies, strict=False):
            if isinstance(reply, Listed):
                allowed.update(reply.texts)
            elif ask.kind == "play":
                (refused if isinstance(reply, str) else allowed).add(str(ask.move))
        return tuple(set(filter(None, map(_figure, texts))) for texts in (allowed, refused))

    def steps_before(self, stop: int) -> list[int]:
        """The numbers of the setup, and of the moves that were played and not taken back."""
        steps: list[int] = []
        for index, (ask, reply) in enumerate(zip(self.asks[:stop], self.replies, strict=False)):
            if ask.kind == "undo":
                steps.pop()
            elif isinstance(reply, StateView):
                steps.append(index)
        return steps

    def end_at_first_refusal(self) -> None:
        end = next(
            (n for n, reply in enumerate(self.replies, 1) if isinstance(reply, str)), len(self.replies)
        )
        del self.asks[end:], self.replies[end:]

    def line_to(self, index: int) -> list[Ask]:
        """The least that leads to one ask."""
        return [self.asks[step] for step in (*self.steps_before(index), index)]


@lru_cache(maxsize=1 << 15)
def _figure(text: str) -> tuple[int, Cells] | None:
    move = parse_move(text)
    return (move.patch, in_corner(move.cells)) if isinstance(move, Buy) else None
