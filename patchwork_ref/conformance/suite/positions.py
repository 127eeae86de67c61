"""Builds positions for `load`. Each is sewn from real patches, is well formed, and keeps within the proved limits."""

from collections.abc import Iterable, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from patchwork_ref.conformance.model.chance import pick, shuffled
from patchwork_ref.conformance.model.quilts import quilt_of_pieces
from patchwork_ref.conformance.model.script import Position, Request, Script, loading, script_of
from patchwork_ref.conformance.suite.stored import shipped_games
from patchwork_ref.formats.rulesets import is_builtin
from patchwork_ref.game.choices import Choices
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import Quilt
from patchwork_ref.game.ruleset import Patch, Ruleset, purchases
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.state import Player, State
from patchwork_ref.game.steps import RULES


class Side(NamedTuple):
    time: int
    buttons: int
    pieces: Sequence[Move] = ()


class Layout(NamedTuple):
    """All that has to be chosen of a position. The rest follows."""

    seat: int
    mover: Side
    other: Side
    # The first patches of the circle.
    offer: Sequence[int] = ()
    # If both quilts have a square, whether the player to move had theirs first.
    was_first: bool = False


def layout_of(position: Position) -> Layout:
    state, seat = position.state, position.state.mover
    mover, other = (
        Side(state.players[n].time, state.players[n].buttons, position.pieces[n]) for n in (seat, 1 - seat)
    )
    return Layout(seat, mover, other, state.circle, state.tile == seat)


def patches_of(pieces: Iterable[Move]) -> list[int]:
    return [move.patch for move in pieces if isinstance(move, Buy)]


def position_of(table: Ruleset, layout: Layout) -> Position | None:
    """Leather that has left the track and is on neither quilt goes to the opponent's. `None` if it cannot be."""
    seat, mover, other, offer, was_first = layout
    bought = patches_of([*mover.pieces, *other.pieces])
    on_track = tuple(space for space in table.leather if space > other.time)
    sewn = len(mover.pieces) + len(other.pieces) - len(bought)
    unsewn = len(table.leather) - len(on_track) - sewn
    room = quilt_of_pieces(other.pieces).cells(covered=False) if unsewn else []
    circle = (*offer, *(patch for patch in circle_starting(table, ()) if patch not in (*offer, *bought)))
    if (
        not 0 <= unsewn <= len(room)
        or not 0 <= mover.time <= other.time <= min(table.last_space, mover.time + _longest_time(table))
        or mover.time == table.last_space
        or min(mover.buttons, other.buttons) < 0
        or sorted([*circle, *bought]) != sorted(table.patch)
        or not (bought or circle[-1] == table.last_patch)
    ):
        return None
    sides = [mover, other._replace(pieces=(*other.pieces, *map(Leather, room[:unsewn])))]
    players = [
        Player(time, buttons, sum(table.patch[n].income for n in patches_of(pieces)), quilt_of_pieces(pieces))
        for time, buttons, pieces in sides
    ]
    earned = [
        n
        for n, player in zip((seat, 1 - seat), players, strict=True)
        if player.quilt.has_square(table.tile_side)
    ]
    tile = earned[0 if was_first else -1] if earned else None
    last_mover = seat if mover.time == other.time else 1 - seat
    state = State(table, (players[seat], players[1 - seat]), circle, on_track, tile, seat, last_mover, 0)
    return Position(state, (tuple(sides[seat].pieces), tuple(sides[1 - seat].pieces)))


def _longest_time(table: Ruleset) -> int:
    return max(1, *(patch.time for patch in table.patches))


class _Limits(NamedTuple):
    buttons: int
    income: int
    scores: range
    final_scores: range


@cache
def _limits(ruleset: Ruleset) -> _Limits | None:
    """What the games that attain an edition's proved limits reach. Nothing is proved of a ruleset file."""
    states = [state for game in shipped_games("limits") if game.ruleset == ruleset for state in game.states()]
    if not (states and is_builtin(ruleset)):
        return None
    players = [player for state in states for player in state.players]
    scores = [RULES.score(state, seat) for state in states for seat in (0, 1)]
    final = [score for state in states for score in RULES.scores(state) or ()]
    return _Limits(
        max(player.buttons for player in players),
        max(player.income for player in players),
        range(min(scores), max(scores) + 1),
        range(min(final), max(final) + 1),
    )


def is_within_limits(state: State, ruleset: Ruleset) -> bool:
    if not (limits := _limits(ruleset)):
        return True
    scores = limits.final_scores if state.is_over else limits.scores
    return bool(state.circle) and all(
        player.buttons <= limits.buttons
        and player.income <= limits.income
        and RULES.score(state, seat) in scores
        for seat, player in enumerate(state.players)
    )


class Builder:
    """`table` has the engine's own figures for the ruleset, so that it can hold what is built from them."""

    def __init__(self, ruleset: Ruleset, table: Ruleset, rng: Random) -> None:
        self.ruleset, self.table, self.rng = ruleset, table, rng

    def test(self, layout: Layout, requests: Iterable[Request], to_the_end: bool = False) -> list[Script]:
        """One script, or none if it cannot be built. Leather that the last move earns is sewn on."""
        if not (position := position_of(self.table, layout)):
            return []
        states, sent = [position.state], list(requests)
        for kind, move, _ in sent:
            if kind == "play" and move:
                if not RULES.allows(states[-1], move):
                    return []
                states.append(RULES.make(states[-1], states[-1].mover, move))
        while (state := states[-1]).leather_due or (to_the_end and not state.is_over):
            move = (
                Leather(pick(state.players[state.mover].quilt.cells(False), self.rng))
                if state.leather_due
                else ADVANCE
            )
            sent.append(Request("play", move))
            states.append(RULES.make(state, state.mover, move))
        if not all(is_within_limits(state, self.ruleset) for state in states):
            return []
        return [script_of(loading(self.ruleset, position), sent)]

    def saver(self, time: int, pieces: Sequence[Move] = ()) -> Side:
        """With the purse of a player who has only advanced, which keeps even an empty quilt's score within limits."""
        return Side(time, self.table.start_buttons + time, pieces)

    def unused(self, *taken: Iterable[Move | int]) -> list[Patch]:
        """The patches that are not among these, in any order."""
        gone = {item.patch if isinstance(item, Buy) else item for items in taken for item in items}
        return shuffled((patch for patch in self.table.patches if patch.id not in gone), self.rng)

    def purchase(self, patch: Patch, quilt: Quilt) -> Move | None:
        options = Choices((), [purchases(patch, quilt)])
        return pick(options, self.rng) if options else None

    def scattered(self, patches: Iterable[Patch], beside: Sequence[Move] = ()) -> list[Move]:
        """Those of them that fit, each anywhere."""
        pieces: list[Move] = []
        for patch in patches:
            pieces += filter(None, [self.purchase(patch, quilt_of_pieces([*beside, *pieces]))])
        return pieces

    def after_a_purchase(self, time: int, *taken: Iterable[Move | int]) -> Side:
        """An opponent with one patch. Until one is bought, the circle has to be as at setup."""
        return self.saver(time, self.scattered(self.unused(*taken)[:1]))
