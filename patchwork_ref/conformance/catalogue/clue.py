"""One difference, with what is needed to read a figure off it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.conformance.model.trace import Difference, Reply, Trace
from patchwork_ref.conformance.model.variant import Match
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.state import State

# A mark of the track that is this near to where it should be has been moved.
NEAR = 3
# No move is looked at for more spaces than this, whatever the engine reports.
_LONGEST_MOVE = 12


def last_move(moment: Moment, difference: Difference) -> Moment:
    """Or else the opening request. A difference about a move comes before that move is made."""
    is_after = moment.request == "play" and not difference.move
    return moment if is_after else moment.previous or moment


@dataclass
class Clue:
    difference: Difference
    moment: Moment
    reply: Reply
    match: Match
    # Other games, for what one reply cannot tell.
    traces: Iterable[Trace] = ()

    @property
    def field(self) -> str:
        return self.difference.field

    @property
    def view(self) -> StateView:
        return self.reply if isinstance(self.reply, StateView) else StateView()

    @property
    def rules(self) -> Ruleset:
        return self.moment.before.ruleset

    @property
    def last(self) -> Moment:
        return last_move(self.moment, self.difference)

    @property
    def before(self) -> State:
        """As the last turn began."""
        return self.last.action.before

    @property
    def after(self) -> State:
        return self.last.after

    @property
    def reported(self) -> State:
        return self.last.reported

    @property
    def action(self) -> Move | None:
        return self.last.action.move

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

    def track_edits(self, spaces: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """The marks of the track with one added, removed or moved near the move, or with all of them shifted."""
        start, end = self.span
        entered = range(max(start + 1, 1), min(end, start + _LONGEST_MOVE) + 1)
        for space in entered:
            yield tuple(sorted({*spaces} ^ {space}))
        for old in spaces:
            for new in range(max(1, old - NEAR), min(old + NEAR, self.rules.last_space) + 1):
                if new not in spaces and (old in entered) != (new in entered):
                    yield tuple(sorted({*spaces} - {old} | {new}))
        for shift in (-1, 1):
            yield tuple(space + shift for space in spaces)
