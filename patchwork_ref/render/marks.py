"""What a picture points at: all that the last move did, or only what one rule is about."""

from dataclasses import dataclass
from enum import Flag, auto

from patchwork_ref.formats.rulebook import section_of
from patchwork_ref.game.moves import Move, cells_of
from patchwork_ref.game.quilt import Cells, squares
from patchwork_ref.game.state import State


class Topic(Flag):
    PIECE = auto()
    JOURNEY = auto()
    PAYDAY = auto()
    LEATHER = auto()
    SQUARE = auto()
    HOLES = auto()
    BUTTONS = auto()
    OFFER = auto()
    TOKENS = auto()
    EVERY_PAYDAY = auto()
    EVERY_LEATHER = auto()


_MOVE = Topic.PIECE | Topic.JOURNEY | Topic.PAYDAY | Topic.LEATHER
# A rule that is not listed has its section's topic.
TOPICS = {
    "setup": Topic.OFFER,
    "setup.buttons": Topic.BUTTONS,
    "setup.time": Topic.TOKENS,
    "setup.empty-quilts": Topic(0),
    "setup.first-player": Topic.JOURNEY,
    "setup.fresh-start": Topic.EVERY_LEATHER,
    "patch": Topic.PIECE,
    "patch.cost": Topic.PIECE | Topic.BUTTONS,
    "patch.time": Topic.PIECE | Topic.JOURNEY,
    "turn": Topic.JOURNEY | Topic.TOKENS,
    "advance": Topic.JOURNEY,
    "advance.buttons": Topic.JOURNEY | Topic.BUTTONS,
    "advance.nothing-else": Topic.OFFER,
    "buy": Topic.PIECE | Topic.OFFER,
    "buy.pay": Topic.PIECE | Topic.BUTTONS,
    "buy.afford": Topic.BUTTONS,
    "buy.exact-price": Topic.PIECE | Topic.BUTTONS,
    "buy.pay-first": Topic.BUTTONS,
    "buy.time": Topic.PIECE | Topic.JOURNEY,
    "place": Topic.PIECE,
    "income": Topic.JOURNEY | Topic.PAYDAY | Topic.BUTTONS,
    "income.paydays": Topic.EVERY_PAYDAY,
    "income.new-patch-counts": _MOVE | Topic.BUTTONS,
    "leather": Topic.JOURNEY | Topic.LEATHER,
    "leather.spaces": Topic.EVERY_LEATHER,
    "leather.at-once": Topic.TOKENS,
    "leather.one-cell": Topic.PIECE,
    "tile": Topic.SQUARE,
    "tile.by-leather": Topic.SQUARE | Topic.PIECE,
    "tile.not-buttons": Topic.SQUARE | Topic.BUTTONS,
    "end": Topic.JOURNEY | Topic.TOKENS,
    "end.advance-pay": Topic.JOURNEY | Topic.BUTTONS,
    "score": Topic.TOKENS,
    "score.buttons": Topic.BUTTONS,
    "score.empty-cells": Topic.HOLES,
    "score.negative": Topic.HOLES,
    "score.tile": Topic.SQUARE,
    "score.winner": Topic.HOLES | Topic.BUTTONS,
    "protocol": _MOVE,
}


@dataclass(frozen=True)
class Marks:
    """The cells are on the quilt of `seat`, who made the move or tried to."""

    seat: int = 0
    topic: Topic = Topic(0)  # noqa: RUF009 (a flag is immutable)
    piece: Cells = ()
    refused: Move | None = None
    journey: range = range(0)
    spaces: tuple[int, ...] = ()
    gain: int = 0
    # A patch on offer that is about to be bought.
    chosen: int | None = None


def marks_of(before: State, move: Move | None, after: State, rule: str = "") -> Marks:
    """With no move, `before` is `after`."""
    seat, ruleset = before.mover, after.ruleset
    if rule:
        topic = TOPICS.get(rule, TOPICS[section_of(rule)])
    else:
        topic = _MOVE if before.tile == after.tile else _MOVE | Topic.SQUARE
    old, new = before.players[seat], after.players[seat]
    entered = range(old.time + 1, new.time + 1)
    # A rule about paydays may be about the one that the token leaves.
    touched = range(old.time, new.time + 1) if rule else entered
    candidates = {
        Topic.PAYDAY: [space for space in ruleset.paydays if space in touched],
        Topic.LEATHER: [space for space in (ruleset if rule else before).leather if space in entered],
        Topic.TOKENS: [player.time for player in after.players],
        Topic.EVERY_PAYDAY: list(ruleset.paydays),
        Topic.EVERY_LEATHER: list(ruleset.leather),
    }
    return Marks(
        seat,
        topic,
        piece=cells_of(move) if move and Topic.PIECE in topic else (),
        journey=entered if Topic.JOURNEY in topic else range(0),
        spaces=tuple(space for kind, spaces in candidates.items() if kind in topic for space in spaces),
        gain=new.buttons - old.buttons if Topic.BUTTONS in topic or not rule else 0,
    )


def marks_between(state: State, other: State) -> Marks:
    """Where two accounts of one position differ. Of the players' holdings, it marks the first that do."""
    seat = int(state.players[0] == other.players[0])
    ours, theirs = state.players[seat], other.players[seat]
    topic = Topic.OFFER if state.circle != other.circle else Topic(0)
    if ours.buttons != theirs.buttons:
        topic |= Topic.BUTTONS
    tokens = {
        own.time for own, told in zip(state.players, other.players, strict=True) if own.time != told.time
    }
    spaces = (tokens | set(state.leather) ^ set(other.leather)) & set(range(state.ruleset.last_space + 1))
    cells = set(ours.quilt.cells()) ^ set(theirs.quilt.cells())
    return Marks(seat, topic, piece=tuple(sorted(cells)), spaces=tuple(sorted(spaces)))


def nearest_square(state: State) -> tuple[int, Cells]:
    """The seat and the square with the fewest holes. Of two whole squares, the one just made is the news."""
    side, seats = state.ruleset.tile_side, (state.last_mover, 1 - state.last_mover)
    every = [(seat, square) for seat in seats for square in squares(side)]
    return max(every, key=lambda pair: sum(map(state.players[pair[0]].quilt.covers, pair[1])))
