"""One request, in the position that it finds."""

from collections.abc import Iterator
from dataclasses import dataclass

from patchwork_ref.conformance.model.script import Script, Start
from patchwork_ref.game.moves import Leather, Move
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES

Tag = str | tuple[str, object]
Tags = frozenset[Tag]


@dataclass(slots=True, eq=False)
class Moment:
    """Request number `index` of its game. A move is a `play` if it was made, and else a `probe`."""

    index: int
    request: str
    move: Move | None
    before: State
    # What the rules give, and that with the engine's own figures where it reported others.
    after: State
    reported: State
    # The last move before it that still stands, or else the opening request.
    previous: "Moment | None"
    start: Start
    # How many moves have been taken back in this game.
    undos: int = 0
    # Kept here by `tags.py`.
    tags: Tags | None = None
    result_tags: Tags | None = None
    refusal_tags: list[Tags] | None = None

    @property
    def action(self) -> "Moment":
        """Where its turn began. Leather belongs to the action that earned it."""
        moment = self
        while isinstance(moment.move, Leather) and moment.previous and moment.previous.move:
            moment = moment.previous
        return moment

    @property
    def line(self) -> list["Moment"]:
        """The least that leads to it: the opening request, the moves that stand, and itself."""
        line = [self]
        while previous := line[-1].previous:
            line.append(previous)
        return line[::-1]

    @property
    def played(self) -> list["Moment"]:
        """The moves that stand once it is answered."""
        return [moment for moment in self.line if moment.request == "play"]


def moments_of(script: Script) -> Iterator[Moment]:
    """Under the true rules, up to a move that is not legal. Any circle stands in for that of a deal."""
    start = script.start
    if start.position:
        state = start.position.state
    else:
        state = RULES.set_up(start.ruleset, start.circle or circle_starting(start.ruleset, ()))
    last, undos = Moment(0, start.request.kind, None, state, state, state, None, start), 0
    yield last
    for index, (kind, move, _) in enumerate(script.requests[1:], 1):
        before = after = last.after
        if move and RULES.allows(before, move):
            kind, after = "play", RULES.make(before, before.mover, move)
        elif kind == "play":
            return
        elif move:
            kind = "probe"
        elif kind == "undo" and last.previous:
            last, undos = last.previous, undos + 1
            after = last.after
        moment = Moment(index, kind, move, before, after, after, last, start, undos)
        if kind == "play":
            last = moment
        yield moment


def is_playable(script: Script) -> bool:
    """Whether its moves are legal, and its probes are not."""
    return [moment.request for moment in moments_of(script)] == [kind for kind, _, _ in script.requests]
