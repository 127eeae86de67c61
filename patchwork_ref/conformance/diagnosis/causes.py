"""Tells the differences of a game that could be causes from those that may only follow from them."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from msgspec import UNSET

from patchwork_ref.conformance.catalogue.clue import Clue, last_move
from patchwork_ref.conformance.model.fields import FIELDS, hidden_by
from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.conformance.model.trace import Listed, Trace
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply
from patchwork_ref.conformance.verdict.reported import reported_throughout
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Advance, Buy, Leather

# A wrong reply must not be kept here, or it would keep its game alive.
_CAUSES = WeakKeyDictionary[Comparison, list[tuple[int, str]]]()


def clue_of(wrong: WrongReply, *traces: Trace) -> Clue:
    return Clue(
        wrong.difference, wrong.moment, wrong.trace.replies[wrong.difference.index], wrong.game.match, traces
    )


def last_of(wrong: WrongReply) -> Moment:
    return last_move(wrong.moment, wrong.difference)


def earliness(wrong: WrongReply) -> tuple[bool, bool, int]:
    """A game from setup is the best example, and one from the engine's own deal cannot be played again."""
    start = wrong.trace.start
    return start.is_dealt, bool(start.position), len(last_of(wrong).line)


def field_of(wrong: WrongReply) -> str:
    """The field that is wrong. An engine that does not say whether leather is due shows that in others."""
    difference, last = wrong.difference, last_of(wrong)
    view = wrong.trace.replies[last.index]
    if not (isinstance(view, StateView) and view.leather_due is UNSET and last.move):
        return wrong.field
    seat = last.before.mover
    if difference.move and _is_unlike_in_leather(wrong.game, last):
        return "leather" if view.players[seat].time == last.reported.players[seat].time else "time"
    if difference.field == "turn" and (
        last.after.leather_due or (difference.actual == seat and _wants_leather(wrong))
    ):
        return "leather"
    return wrong.field


def _is_unlike_in_leather(game: Comparison, last: Moment) -> bool:
    here = (
        wrong.difference for wrong in game.wrong if wrong.difference.move and wrong.moment.previous is last
    )
    seen = {(difference.field, type(difference.move)) for difference in here if difference.extent != "part"}
    ours, theirs = (Leather, Advance) if last.reported.leather_due else (Advance, Leather)
    # After a refusal, an engine gets other moves to try.
    is_stuck = game.last is last and (
        game.is_lost or isinstance(game.trace.replies[len(game.moments) - 1], str)
    )
    return ("denied", ours) in seen and (("allowed", theirs) in seen or is_stuck)


def _wants_leather(wrong: WrongReply) -> bool:
    """Whether an engine that kept the turn then behaved as if leather were due."""
    trace, later = wrong.trace, slice(wrong.difference.index + 1, None)
    for request, reply in zip(trace.requests[later], trace.replies[later], strict=False):
        if isinstance(reply, Listed):
            return all(text.startswith("leather") for text in reply.texts)
        # A purchase may be refused for many reasons.
        if request.kind == "play" and not (isinstance(reply, str) and isinstance(request.move, Buy)):
            return isinstance(reply, str) != isinstance(request.move, Leather)
    state = wrong.moment.after
    return state.players[state.last_mover].time in state.ruleset.leather


def causes(game: Comparison) -> list[tuple[WrongReply, str]]:
    """The differences that no other in the same finished game could have caused, each with its field, in order."""
    if not game.differences:
        return []
    if game not in _CAUSES:
        _CAUSES[game] = list(_causes(game))
    return [(WrongReply(game, game.differences[number]), field) for number, field in _CAUSES[game]]


def _causes(game: Comparison) -> Iterator[tuple[int, str]]:
    def order(item: tuple[int, WrongReply, str]) -> tuple[int, int, int]:
        _, wrong, field = item
        return (
            last_of(wrong).action.index,
            wrong.difference.index if field == "moves" else 0,
            FIELDS.index(field),
        )

    hidden, reported = set[str](), reported_throughout(game.trace)
    for number, _, field in sorted(
        ((n, wrong, field_of(wrong)) for n, wrong in enumerate(game.wrong)), key=order
    ):
        if field not in hidden:
            yield number, field
        hidden |= hidden_by(field, reported)


def last_cause(game: Comparison) -> WrongReply | None:
    """The difference that `--case` reports for a game."""
    return next(
        (wrong for wrong, _ in causes(game) if wrong.difference.index == len(game.trace.requests) - 1), None
    )
