"""Whose turn it is."""

from functools import partial

from patchwork_ref.conformance.catalogue.goals import (
    each,
    hinted,
    shown,
    sign,
)
from patchwork_ref.conformance.catalogue.hypotheses import (
    deviates,
    setting,
)
from patchwork_ref.conformance.model.variant import At
from patchwork_ref.game.state import State

shown("turn.behind-moves", sign("turn", "overtakes", "buy"))
shown("turn.behind-moves", sign("turn", "overtakes", "advance"))
hinted("turn.behind-moves", sign("turn", "overtakes"), sign("turn", "turn"))
shown("turn.again", sign("turn", "still-behind"))
shown("turn.top-moves", sign("turn", "to-shared"))
shown("turn.after-leather", sign("turn", "leather-sewn"))
shown(
    "turn.opponent-untouched", sign("other", "turn", cases=each("buy", "advance", "payday", "leather-sewn"))
)
# Most engines report no quilts, but one that shares a quilt refuses to sew where the opponent has.
hinted("turn.opponent-untouched", sign("denied", "opponent-covers", "part", unless="quilt"))


def _level(at: At) -> bool:
    return at.end == at.opponent.time and not at.in_hand


def _moved_last(at: At) -> bool:
    return bool(at.match.past) and at.state.last_mover == at.seat


def _on_both_quilts(at: At) -> State:
    after: State = at.usual
    return setting(after, 1 - at.seat, quilt=after.players[at.seat].quilt)


deviates(
    "turn.again",
    "The players simply alternate.",
    whose_turn=lambda at: at.usual if at.in_hand else 1 - at.seat,
)
deviates(
    "turn.again",
    "A player who is still behind does not move again.",
    whose_turn=lambda at: 1 - at.seat if at.end < at.opponent.time else at.usual,
)
deviates(
    "turn.again",
    "A player gets two turns running at most.",
    whose_turn=lambda at: 1 - at.seat if _moved_last(at) and not at.in_hand else at.usual,
)
deviates(
    "turn.top-moves",
    "On a shared space, the player who arrived first moves.",
    whose_turn=lambda at: 1 - at.seat if _level(at) else at.usual,
)
for _seat in (0, 1):
    deviates(
        "turn.top-moves",
        f"On a shared space, player {_seat} moves.",
        whose_turn=partial(lambda seat, at: seat if _level(at) else at.usual, _seat),
    )
deviates(
    "turn.behind-moves",
    "A player keeps the turn while only one space ahead.",
    whose_turn=lambda at: at.again(end=at.end - 1),
)
deviates(
    "turn.behind-moves",
    "The player who is ahead moves.",
    whose_turn=lambda at: at.seat if at.in_hand or at.end >= at.opponent.time else 1 - at.seat,
)
deviates(
    "turn.after-leather",
    "Sewing on leather gives another turn.",
    whose_turn=lambda at: at.seat if at.state.leather_due and at.end < at.rules.last_space else at.usual,
)
deviates(
    "turn.opponent-untouched", "Both players sew on one quilt.", ("place.named-cells",), make=_on_both_quilts
)
