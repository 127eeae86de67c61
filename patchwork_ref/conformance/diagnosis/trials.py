"""A wrong reply as a game that can be changed, and played again."""

from dataclasses import dataclass
from typing import Literal

from patchwork_ref.conformance.diagnosis.causes import last_of
from patchwork_ref.conformance.model.fields import Fields
from patchwork_ref.conformance.model.script import MOVES, Request, Script, Start, plays, script_of
from patchwork_ref.conformance.model.variant import Match, Variant
from patchwork_ref.conformance.verdict.compare import WrongReply
from patchwork_ref.game.moves import Leather, Move
from patchwork_ref.game.quilt import CELLS
from patchwork_ref.game.state import Player


@dataclass(frozen=True)
class Trial:
    """After `lead`, the `move` is played with its `leather`, or tried, or looked for in the list."""

    start: Start
    lead: tuple[Move, ...]
    move: Move | None
    kind: Literal["play", "try", "moves"] = "play"
    leather: tuple[Move, ...] = ()

    @property
    def script(self) -> Script:
        if self.kind != "play":
            return script_of(
                self.start, [*plays(self.lead), Request("try", self.move) if self.kind == "try" else MOVES]
            )
        # Leather that is not due is skipped, and that which has no room goes elsewhere.
        turn = (self.move, *(self.leather or [Leather(CELLS[0])])) if self.move else ()
        return script_of(self.start, plays((*self.lead, *turn)))

    def before(self, variant: Variant) -> Match | None:
        """`None` if the variant cannot play the lead."""
        match = variant.begin(self.start)
        for move in self.lead:
            if not match.can_play(move):
                return None
            match.go(move)
        return match

    def after(self, variant: Variant) -> Match | None:
        """`None` if the variant cannot play the lead, or a move that is to be played."""
        match = self.before(variant)
        if not (match and self.move and self.kind == "play"):
            return match
        if not match.can_play(self.move):
            return None
        for move in filter(match.can_play, (self.move, *self.leather)):
            match.go(move)
        return match

    def forecast(self, variant: Variant, reported: Fields) -> object:
        """What an engine that played the variant would show of its last move."""
        if not (match := self.after(variant)):
            return None
        if self.move and self.kind != "play":
            return match.accepts(self.move, "moves" if self.kind == "moves" else "play")
        state, (scores, winner) = match.reports(match.state), match.result()
        values = {"scores": scores, "winner": winner, **state._asdict()}
        values |= {name: [getattr(player, name) for player in state.players] for name in Player._fields}
        return state.leather_due, [values.get(field) for field in sorted(reported)]


def trial_of(wrong: WrongReply) -> Trial:
    moves = tuple(moment.move for moment in last_of(wrong).played if moment.move)
    if move := wrong.difference.move:
        return Trial(wrong.trace.start, moves, move, "moves" if wrong.moment.request == "moves" else "try")
    return ending_with(wrong.trace.start, moves)


def ending_with(start: Start, moves: tuple[Move, ...]) -> Trial:
    first = max((index for index, move in enumerate(moves) if not isinstance(move, Leather)), default=0)
    return Trial(start, moves[:first], moves[first] if moves else None, leather=moves[first + 1 :])
