"""What an engine was asked in one game, and what it said."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from patchwork_ref.conformance.model.parts import STANDARD, Convention
from patchwork_ref.conformance.model.script import Request, Script, Start
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.quilt import Cells, Shape, in_corner


@dataclass
class Breach(Exception):
    """A reply that is wrong on its face, or that never came."""

    rule: str
    message: str
    reply: str = ""
    request: str = ""
    stderr: str = ""
    endless: bool = False


class Difference(NamedTuple):
    """A field of reply number `index` that is not the expected one.

    The fields `denied` and `allowed` concern a `move`. In a list it stands for all the wrong `moves` of its patch, and
    `extent` says whether the `whole` patch is missing, or `part` of its placements.
    """

    index: int  # type: ignore[assignment]
    field: str
    seat: int | None
    expected: object
    actual: object
    move: Move | None = None
    moves: tuple[str, ...] = ()
    extent: str = ""

    @property
    def kind(self) -> Hashable:
        return self.field, self.seat, self.move and group_of(self.move)

    @property
    def place(self) -> Hashable:
        return self.index, self.kind

    @property
    def gap(self) -> int:
        """By how much the engine's figure is above the expected one."""
        if isinstance(self.actual, int) and isinstance(self.expected, int):
            return self.actual - self.expected
        return 0

    @property
    def path(self) -> str:
        return self.field if self.seat is None else f"players[{self.seat}].{self.field}"


def group_of(move: Move) -> Hashable:
    return move.patch if isinstance(move, Buy) else type(move).__name__


@dataclass(slots=True, eq=False)
class Listed:
    """The moves that an engine listed, as text. Those that came in parts can be read by another convention."""

    texts: Sequence[str]
    reread: Callable[[Convention], Sequence[str]] | None = None
    # A list is long, and is compared under many variants that expect the same of it.
    compared: dict[Hashable, list[Difference]] = field(default_factory=dict)


# A state, a list, or the reason for a refusal.
Reply = StateView | Listed | str


@dataclass(eq=False)
class Trace:
    """If the engine broke down, the last of `requests` has no reply."""

    start: Start
    # What the engine declared: its features, and how it draws each patch.
    features: Collection[str]
    drawn: Mapping[int, Shape] = field(default_factory=dict)
    requests: list[Request] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    # Each with the number of its request.
    breaches: list[tuple[int, Breach]] = field(default_factory=list)
    # How its moves were put into parts.
    sending: Convention = STANDARD
    # The requests of the game that the same process played just before, and whether the script asked for that.
    previous: "Trace | None" = None
    follows: bool = False
    # Whether it was sent ahead, and went on after the engine's game had parted from it.
    was_cut: bool = False

    @property
    def broke_down(self) -> bool:
        return len(self.replies) < len(self.requests)

    @cached_property
    def patches(self) -> set[int]:
        """Those whose figures could matter to a reply. Ask only once the game is over."""
        found = {request.move.patch for request in self.requests if isinstance(request.move, Buy)}
        for request, reply in zip(self.requests, self.replies, strict=False):
            if isinstance(reply, Listed):
                found.update((request.circle or self.start.circle)[: self.start.ruleset.offer_size + 1])
                found.update(patch for patch, _ in filter(None, map(_orientation, reply.texts)))
        return found

    @cached_property
    def orientations(self) -> tuple[set[tuple[int, Cells]], ...]:
        """The patches and orientations that the engine allowed, and those that it refused. Ask as for `patches`."""
        allowed, refused = set[str](), set[str]()
        for request, reply in zip(self.requests, self.replies, strict=False):
            if isinstance(reply, Listed):
                allowed.update(reply.texts)
            elif request.move and request.kind != "probe":
                (refused if isinstance(reply, str) else allowed).add(str(request.move))
        return tuple(set(filter(None, map(_orientation, texts))) for texts in (allowed, refused))

    def only(self, indices: Iterable[int]) -> "Trace":
        """Some of its requests, in order, with their replies."""
        kept = sorted(indices)
        return replace(
            self,
            requests=[self.requests[index] for index in kept],
            replies=[self.replies[index] for index in kept if index < len(self.replies)],
            breaches=[(kept.index(index), breach) for index, breach in self.breaches if index in kept],
        )

    @property
    def script(self) -> Script:
        """A move that was refused, or never answered, is only tried, so that no other is played in its place."""
        made = {index for index, reply in enumerate(self.replies) if isinstance(reply, StateView)}
        requests = (
            request._replace(kind="try")
            if request.move and not (index in made and request.kind == "play")
            else request
            for index, request in enumerate(self.requests)
        )
        return Script(self.start, tuple(requests))


@lru_cache(maxsize=1 << 15)
def _orientation(text: str) -> tuple[int, Cells] | None:
    move = parse_move(text)
    return (move.patch, in_corner(move.cells)) if isinstance(move, Buy) else None
