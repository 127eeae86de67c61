"""The end of the track and of the game."""

from collections.abc import Callable, Iterator
from functools import partial

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.goals import (
    each,
    hinted,
    shown,
    sign,
)
from patchwork_ref.conformance.catalogue.hypotheses import (
    Guess,
    deviates,
    fitted,
    follows,
)
from patchwork_ref.conformance.model.variant import At
from patchwork_ref.game.moves import Advance, Buy
from patchwork_ref.game.state import State

shown("end.token-stops", sign("time", "overshoot", cases=each("advance", "buy")))
hinted("end.token-stops", sign("time", "reaches-end"))
shown("end.advance-pay", sign("buttons", "advance", "overshoot"))
hinted("end.advance-pay", sign("buttons", "advance", "reaches-end"))
shown("end.overshoot-buy", sign("denied", "buy", "overshoot", "whole"))
hinted("end.overshoot-buy", sign("denied", "reaches-end", "whole"), sign("buttons", "buy", "overshoot"))
hinted("end.overshoot-buy", sign("denied", "buy", "opponent-home", "whole"))
shown("end.both-home", sign("over", "turn", cases=each("game-over", "opponent-home", "full-quilt")))
shown("end.both-home", sign("over", "reaches-end", "not-over"))
shown("end.no-more-moves", sign("allowed", "end.no-more-moves", cases=each("advance", "buy", "leather")))


def _ending(ends: Callable[[At, State], object]) -> Callable[[At], object]:
    def make(at: At) -> State:
        after: State = at.usual
        return after._replace(turn=None) if ends(at, after) else after

    return make


def _first_on_last_space(at: At) -> int | None:
    states = (*(state for state, _ in at.match.past), at.state)
    return next((s.last_mover for s in states if s.players[s.last_mover].time == at.rules.last_space), None)


def _both_past(at: At) -> bool:
    return at.usual or min(at.own, at.other) >= at.rules.last_space


deviates(
    "end.token-stops",
    "A purchase runs past the last space.",
    move=lambda at: at.aim if at.bought else at.usual,
    end=_both_past,
)
deviates(
    "end.token-stops",
    "Tokens run past the last space.",
    ("end.advance-pay",),
    move=lambda at: at.aim,
    end=_both_past,
)
deviates(
    "end.token-stops",
    "An advance runs past the last space.",
    ("end.advance-pay",),
    move=lambda at: at.usual if at.bought else at.aim,
    end=_both_past,
)
deviates(
    "end.advance-pay",
    "An advance is paid for the space past the last one.",
    wages=lambda at: (
        at.usual + at.opponent.time + 1 - at.end if at.opponent.time >= at.rules.last_space else at.usual
    ),
)
deviates(
    "end.advance-pay",
    "An advance is paid up to the space past the opponent, wherever it stops.",
    wages=lambda at: at.opponent.time + 1 - at.start,
)
deviates(
    "end.overshoot-buy",
    "A purchase may not reach the last space.",
    afford=lambda at: at.buyer.time + at.patch.time < at.rules.last_space and at.usual,
)
deviates(
    "end.overshoot-buy",
    "A patch may be bought only with all of its time left.",
    afford=lambda at: at.buyer.time + at.patch.time <= at.rules.last_space and at.usual,
)
deviates(
    "end.both-home",
    "The game ends when the first token is home.",
    ("score.tie",),
    end=lambda at: at.own >= at.rules.last_space,
    tie=lambda at: at.state.last_mover,
)
deviates("end.both-home", "The game does not end.", end=lambda at: False)
deviates(
    "end.both-home",
    "A full quilt ends the game.",
    make=_ending(lambda at, after: not after.players[at.seat].quilt.empty_cells),
)
deviates(
    "end.both-home",
    "The game ends when fewer than three patches are left.",
    ("buy.last-patches",),
    make=_ending(lambda at, after: len(after.circle) < at.rules.offer_size),
)
for _what, _kinds in {"advance or buy": (Advance, Buy), "advance": (Advance,), "buy": (Buy,)}.items():
    deviates(
        "end.no-more-moves",
        f"A player may {_what} after the end.",
        actions=partial(lambda kinds, at: kinds if at.state.is_over else at.usual, _kinds),
    )
follows(
    "end.both-home",
    "The game ends while leather is still due.",
    make=_ending(lambda at, after: at.match.end(at.state, after.players[at.seat].time, at.opponent.time)),
)
follows(
    "score.tie", "A tie goes to the first token to stop exactly on the last space.", tie=_first_on_last_space
)


@fitted
def length(clue: Clue) -> Iterator[Guess]:
    last, reported = clue.rules.last_space, clue.view.players[clue.seat].time
    if clue.field not in ("time", "turn") or not clue.action or not isinstance(reported, int):
        return
    if last * 3 // 4 < reported < 2 * last:
        yield from ((("last_space", 0), space) for space in dict.fromkeys((reported, last + 1)))
