"""What a move did, and under which rule. The steps are watched as they run, so `play` pays nothing for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from patchwork_ref.game.citations import rules_at_work
from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.quilt import Cells, Quilt
from patchwork_ref.game.rules import play
from patchwork_ref.game.ruleset import Patch
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES, Steps

Kind = Literal["paid", "sewed", "moved", "earned", "payday", "leather", "tile", "turn", "end"]


@dataclass(frozen=True)
class Event:
    """One thing that happened to `player`. `amount` counts buttons, cells, spaces or points.

    `also` has the ids of the other rules that were at work in it.
    """

    kind: Kind
    rule: str
    player: int
    amount: int
    text: str
    also: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Step:
    """The state after a move, and the events that led to it, in order."""

    state: State
    events: tuple[Event, ...]


def step(state: State, move: Move) -> Step:
    """Like `play`, and also says what happened."""
    after = play(state, move)
    return Step(after, events_of(state, move, after))


def events_of(state: State, move: Move, after: State) -> tuple[Event, ...]:
    narrator = _Narrator(state.mover, move)
    narrator.make(state, state.mover, move)
    told = sorted(narrator.told, key=lambda entry: entry[0])
    events = (*(event for _, event in told), _outcome(move, after))
    return tuple(replace(e, also=rules_at_work(e.kind, state, move, after)) for e in events)


def counted(amount: int, noun: str) -> str:
    return f"{amount} {noun}{'' if amount == 1 else 's'}"


def _event(kind: Kind, rule: str, seat: int, amount: int, deed: str) -> Event:
    return Event(kind, rule, seat, amount, f"Player {seat} {deed}.")


class _Narrator(Steps):
    """Tells the action first, then the tile, then what lay on the track, space by space."""

    def __init__(self, seat: int, move: Move) -> None:
        self._seat, self._move = seat, move
        self._end, self._cut_short = 0, False
        self.told: list[tuple[int, Event]] = []

    def _tell(self, kind: Kind, rule: str, amount: int, deed: str, order: int = -1) -> None:
        self.told.append((order, _event(kind, rule, self._seat, amount, deed)))

    def pay(self, state: State, patch: Patch) -> int:
        price = super().pay(state, patch)
        self._tell("paid", "buy.pay", price, f"pays {counted(price, 'button')} for patch {patch.id}")
        return price

    def sew(self, state: State, quilt: Quilt, cells: Cells) -> Quilt:
        rule, what = (
            ("place.named-cells", "it") if isinstance(self._move, Buy) else ("leather.one-cell", "leather")
        )
        self._tell("sewed", rule, len(cells), f"sews {what} on {' '.join(map(str, cells))}")
        return super().sew(state, quilt, cells)

    def tile(self, state: State, seat: int, quilt: Quilt) -> int | None:
        holder, side = super().tile(state, seat, quilt), state.ruleset.tile_side
        if holder != state.tile:
            rule = "tile.by-leather" if isinstance(self._move, Leather) else "tile.award"
            deed = f"covers a {side}×{side} square and takes the tile"
            self._tell("tile", rule, state.ruleset.tile_points, deed, order=0)
        return holder

    def move(self, state: State, aim: int) -> int:
        start, self._end = state.players[self._seat].time, super().move(state, aim)
        self._cut_short = self._end < aim
        rule = "buy.time" if isinstance(self._move, Buy) else "advance.past-opponent"
        deed = f"moves from space {start} to {self._end}"
        self._tell("moved", "end.token-stops" if self._cut_short else rule, self._end - start, deed)
        return self._end

    def wages(self, state: State, start: int, end: int) -> int:
        amount = super().wages(state, start, end)
        rule = "end.advance-pay" if self._cut_short else "advance.buttons"
        self._tell("earned", rule, amount, f"takes {counted(amount, 'button')} for the spaces moved")
        return amount

    def collect(self, state: State, payday: int, income: int) -> int:
        amount = super().collect(state, payday, income)
        rule = "income.landing" if payday == self._end else "income.passing"
        self._tell(
            "payday", rule, amount, f"collects {counted(amount, 'button')} at the payday on {payday}", payday
        )
        return amount

    def pick_up(self, state: State, taken: Sequence[int], quilt: Quilt) -> tuple[tuple[int, ...], int]:
        left, kept = super().pick_up(state, taken, quilt)
        for space in taken[:kept]:
            rule = "leather.landing" if space == self._end else "leather.passing"
            self._tell("leather", rule, 1, f"takes the leather on {space}", space)
        for space in taken[kept:]:
            deed = f"has no room for the leather on {space} and discards it"
            self._tell("leather", "leather.full-quilt", 0, deed, space)
        return left, kept


def _outcome(move: Move, after: State) -> Event:
    result, victor = RULES.scores(after), RULES.winner(after)
    if result is not None and victor is not None:
        own, other = result[victor], result[1 - victor]
        if own == other:
            return _event("end", "score.tie", victor, own, f"finished first and wins the tie at {own}")
        return _event("end", "score.winner", victor, own, f"wins, {own} to {other}")
    seat = after.last_mover
    if after.leather_due:
        return _event("turn", "leather.at-once", seat, 0, "must sew on the leather now")
    if after.turn != seat:
        rule = "turn.after-leather" if isinstance(move, Leather) else "turn.behind-moves"
        return _event("turn", rule, 1 - seat, 0, "is behind and moves next")
    if after.players[0].time == after.players[1].time:
        return _event("turn", "turn.top-moves", seat, 0, "is on top and moves again")
    return _event("turn", "turn.again", seat, 0, "is still behind and moves again")
