"""What a move did, and under which rule. It is read off the two states, so `play` pays nothing for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from patchwork_ref.game.moves import Buy, Leather, Move
from patchwork_ref.game.scoring import scores, winner
from patchwork_ref.game.state import State
from patchwork_ref.game.turns import play

Kind = Literal["paid", "sewed", "moved", "earned", "payday", "leather", "tile", "turn", "end"]


@dataclass(frozen=True)
class Event:
    """One thing that happened to `player`. `amount` counts buttons, cells, spaces or points."""

    kind: Kind
    rule: str
    player: int
    amount: int
    text: str


@dataclass(frozen=True)
class Step:
    """The state after a move, and the events that led to it, in order."""

    state: State
    events: tuple[Event, ...]


def step(state: State, move: Move) -> Step:
    """Like `play`, and also says what happened."""
    after = play(state, move)
    return Step(after, (*_action(state, move, after), *_on_track(state, after), _outcome(move, after)))


def counted(amount: int, noun: str) -> str:
    return f"{amount} {noun}{'' if amount == 1 else 's'}"


def _event(kind: Kind, rule: str, seat: int, amount: int, deed: str) -> Event:
    return Event(kind, rule, seat, amount, f"Player {seat} {deed}.")


def _action(before: State, move: Move, after: State) -> Iterator[Event]:
    seat, rules = after.last_mover, after.ruleset
    start, end = before.players[seat].time, after.players[seat].time
    went = f"moves from space {start} to {end}"
    if isinstance(move, Leather):
        yield _event("sewed", "leather.one-cell", seat, 1, f"sews leather on {move.cell}")
    elif isinstance(move, Buy):
        patch = rules.patch[move.patch]
        price = f"pays {counted(patch.cost, 'button')} for patch {patch.id}"
        yield _event("paid", "buy.pay", seat, patch.cost, price)
        sewn = f"sews it on {' '.join(map(str, move.cells))}"
        yield _event("sewed", "place.named-cells", seat, patch.area, sewn)
        rule = "buy.time" if end - start == patch.time else "end.token-stops"
        yield _event("moved", rule, seat, end - start, went)
    else:
        past = end > before.players[1 - seat].time
        yield _event("moved", "advance.past-opponent" if past else "end.token-stops", seat, end - start, went)
        takes = f"takes {counted(end - start, 'button')} for the spaces moved"
        yield _event("earned", "advance.buttons" if past else "end.advance-pay", seat, end - start, takes)
    if after.tile != before.tile:
        rule = "tile.by-leather" if isinstance(move, Leather) else "tile.award"
        square = f"covers a {rules.tile_side}×{rules.tile_side} square and takes the tile"
        yield _event("tile", rule, seat, rules.tile_points, square)


def _on_track(before: State, after: State) -> Iterator[Event]:
    seat = after.last_mover
    mover = after.players[seat]
    for space in range(before.players[seat].time + 1, mover.time + 1):
        landed = space == mover.time
        if space in after.ruleset.paydays:
            pay = f"collects {counted(mover.income, 'button')} at the payday on {space}"
            yield _event("payday", "income.landing" if landed else "income.passing", seat, mover.income, pay)
        if space in before.leather and before.leather.index(space) < after.leather_in_hand:
            rule = "leather.landing" if landed else "leather.passing"
            yield _event("leather", rule, seat, 1, f"takes the leather on {space}")
        elif space in before.leather:
            discards = f"has no room for the leather on {space} and discards it"
            yield _event("leather", "leather.full-quilt", seat, 0, discards)


def _outcome(move: Move, after: State) -> Event:
    result, victor = scores(after), winner(after)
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
