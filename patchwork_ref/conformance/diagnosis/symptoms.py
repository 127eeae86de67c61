"""Reads a judged game as rows of a field and some tags: where the engine differed, and where it agreed."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import UNSET

from patchwork_ref.conformance.diagnosis import sections  # noqa: F401 (it fills SIGNS)
from patchwork_ref.conformance.diagnosis.knowledge import SIGNS, Sign
from patchwork_ref.conformance.play.evidence import Listed
from patchwork_ref.conformance.play.referee import Difference, Referee
from patchwork_ref.conformance.tags import Tag, Tags, Turn, illegal_tags, move_tags
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Buy, Leather
from patchwork_ref.game.rules import offer

OF_RESULT = frozenset(["scores", "winner"])
_OF_MOVES = frozenset(["denied", "allowed"])
_ALWAYS = frozenset(["reply", "time", "buttons", "other", "turn", "over", "leather", "denied"])
_EVERYTHING = _ALWAYS | OF_RESULT | {"allowed", "listed", "circle", "quilt", "income", "tile", "leather-list"}
ANY_EXTENT: Tags = frozenset(["whole", "part"])

# A difference in one field makes these others worthless: in the same reply, and for the rest of the game.
# They stand in the order of cause and effect.
_SPOILS: dict[str, tuple[Collection[str], Collection[str]]] = {
    "time": (_EVERYTHING, {"leather", "leather-list"}),
    "over": (_EVERYTHING, _EVERYTHING),
    "leather": (_EVERYTHING, _EVERYTHING - {"time", "circle", "income"}),
    "circle": ((), _OF_MOVES),
    "income": ({"buttons", *OF_RESULT}, {"buttons", *OF_RESULT}),
    "other": (_EVERYTHING, {"buttons", "quilt", "tile", *_OF_MOVES, *OF_RESULT}),
    "quilt": ({"tile", *OF_RESULT}, {"quilt", "tile", "leather", *_OF_MOVES, *OF_RESULT}),
    "buttons": (OF_RESULT, OF_RESULT),
    "tile": (OF_RESULT, {"tile", *OF_RESULT}),
    "leather-list": ((), {"leather", "leather-list", "turn"}),
    "turn": ((), {"leather", "other", "quilt", *_OF_MOVES}),
    "scores": ({"winner"}, ()),
    "winner": ((), ()),
    "allowed": ((), ()),
    "denied": ((), ()),
}
_ORDER = {field: place for place, field in enumerate(_SPOILS)}


class Symptom(NamedTuple):
    field: str
    tags: Tags


def field_of(referee: Referee, difference: Difference) -> str:
    index, ply, field, seat, expected, actual, *_ = difference
    if seat is not None:
        return "other" if ply and seat != (referee.states[ply - 1].turn or 0) else field
    if field != "turn":
        return {"leather": "leather-list", "leather_due": "leather"}.get(field, field)
    view = referee.trace.replies[index]
    due, is_unsaid = referee.due[ply], isinstance(view, StateView) and view.leather_due is UNSET
    if is_unsaid and (due.leather_due or (actual == due.last_mover and _wants_leather(referee, index))):
        return "leather"
    return "over" if None in (expected, actual) else "turn"


def _wants_leather(referee: Referee, index: int) -> bool:
    """Whether an engine that kept the turn then behaved as if leather were due."""
    for ask, reply in zip(referee.trace.asks[index + 1 :], referee.trace.replies[index + 1 :], strict=False):
        if isinstance(reply, Listed):
            return all(text.startswith("leather") for text in reply.texts)
        if ask.kind == "play":
            return isinstance(reply, str) != isinstance(ask.move, Leather)
    return referee.due[referee.plies[index]].players[0].time in referee.trace.ruleset.leather


def _turn_at(referee: Referee, ply: int) -> Turn:
    return next(turn for turn in referee.turns if turn.last >= ply)


def symptom(referee: Referee, difference: Difference) -> Symptom:
    field, state, move = field_of(referee, difference), referee.states[difference.ply], difference.move
    if move is None:
        turn = _turn_at(referee, difference.ply)
        return Symptom(field, turn.result if field in OF_RESULT and turn.result else turn.tags)
    if field == "allowed" or (isinstance(move, Buy) and move.patch not in state.ruleset.patch):
        return Symptom(field, frozenset(illegal_tags(state, move)))
    extent = [difference.extent] if difference.extent else ANY_EXTENT
    return Symptom(field, frozenset([*move_tags(referee.states[0], state, move), *extent]))


def roots(referee: Referee) -> Iterator[Difference]:
    """The differences that no other in the same game could have caused."""
    spoilt, spoilt_now, index = set[str](), set[str](), -1
    fields = [(field_of(referee, difference), difference) for difference in referee.differences]
    for field, difference in sorted(fields, key=lambda item: (item[1].index, _ORDER[item[0]])):
        if difference.index != index:
            index, spoilt_now = difference.index, set(spoilt)
        if field not in spoilt_now:
            yield difference
        now, later = _SPOILS[field]
        spoilt_now.update(now)
        spoilt.update(later)


def visible(view: StateView) -> frozenset[str]:
    player = view.players[0]
    values = (view.circle, view.leather, view.tile, view.scores, view.winner, player.income, player.quilt)
    return _visible(tuple([value is not UNSET for value in values]))


@lru_cache
def _visible(present: tuple[bool, ...]) -> frozenset[str]:
    names = ("circle", "leather-list", "tile", "scores", "winner", "income", "quilt")
    return _ALWAYS.union(name for name, there in zip(names, present, strict=True) if there)


def agreements(referee: Referee) -> Iterator[tuple[Collection[str], Tags]]:
    """The fields in which the engine was seen to be right, with the tags of each place."""
    trace, lost = referee.trace, dict[int, set[str]]()
    for difference in referee.differences:
        field = field_of(referee, difference)
        lost.setdefault(difference.ply, set()).update({field, *_SPOILS[field][0]})
        for ply in range(difference.ply + 1, len(referee.states)):
            lost.setdefault(ply, set()).update(_SPOILS[field][1])
    views: dict[int, StateView] = {}
    for ask, reply, ply in zip(trace.asks, trace.replies, referee.plies, strict=False):
        state = referee.states[ply]
        if isinstance(reply, StateView):
            views.setdefault(ply, reply)
        elif _OF_MOVES.isdisjoint(lost.get(ply, ())):
            for probe in ask.probes:
                if probe.rule in (tags := frozenset(illegal_tags(state, probe.move))):
                    yield ("allowed",), tags | {("probe", probe.kind)}
            if ply < len(referee.moves) and not lost.get(ply + 1):
                yield ("question",), frozenset()
            if isinstance(reply, Listed) and state.turn is not None and not state.leather_due:
                for number in offer(state):
                    if any(text.startswith(f"buy {number} ") for text in reply.texts[::16]):
                        yield ("listed",), frozenset([("patch", number), ("ruleset", trace.ruleset.name)])
    for turn in referee.turns if views else ():
        is_due = referee.due[turn.last].leather_due
        fields = frozenset(["reply", "turn", "leather", "denied"]) if is_due else visible(views[turn.last])
        if lost:
            fields = fields.difference(
                *(lost.get(ply, ()) for ply in range(turn.first + bool(turn.last), turn.last + 1))
            )
        if turn.result:
            yield fields & OF_RESULT, turn.result
            fields -= OF_RESULT
        extra: list[Tag] = ["leather"] * (turn.last > turn.first + 1)
        yield fields, turn.tags.union(ANY_EXTENT, extra)
    if trace.previous and views and not lost.get(0):
        yield ("restart",), frozenset()


def signs_of(found: Symptom, reported: Collection[str]) -> list[tuple[str, Sign]]:
    """The rules that a difference could be breaking."""
    return [
        (rule, sign)
        for rule, sign in _signs_in(found.field)
        if sign.tags <= found.tags and sign.unless not in reported
    ]


@lru_cache
def _signs_in(field: str) -> list[tuple[str, Sign]]:
    return [(rule, sign) for rule, signs in SIGNS.items() for sign in signs if sign.field == field]
