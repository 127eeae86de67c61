"""Reads a judged game as rows of a field and some tags: where the engine differed, and where it agreed."""

from collections.abc import Collection, Container, Iterator
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec import UNSET

from patchwork_ref.conformance.diagnosis import sections  # noqa: F401 (it fills SIGNS)
from patchwork_ref.conformance.diagnosis.knowledge import SIGNS, Sign
from patchwork_ref.conformance.model.fields import FIELDS, OF_RESULT, Fields, hidden_by, read_by
from patchwork_ref.conformance.model.tags import Tags, Turn, illegal_tags, move_tags
from patchwork_ref.conformance.play.evidence import Listed, Trace
from patchwork_ref.conformance.play.referee import Difference, Referee, group_of
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Advance, Buy, Leather
from patchwork_ref.game.rules import offer

_OF_MOVES = frozenset(["denied", "allowed"])
_ALWAYS = frozenset(["reply", "time", "buttons", "other", "turn", "over", "leather", "denied"])
_EVERYTHING = _ALWAYS | OF_RESULT | {"allowed", "listed", "circle", "quilt", "income", "tile", "leather-list"}
_WHILE_DUE = frozenset(["reply", "turn", "leather", "denied"])
ANY_EXTENT: Tags = frozenset(["whole", "part"])
_SEWING = ANY_EXTENT | {"leather"}
# Signs tell apart some ways in which one field can be wrong. `other` is a figure of the player who did not move.
_SIGNS_OF = {
    **{field: (field,) for field in FIELDS},
    **{field: (field, "other") for field in ("time", "buttons", "income", "quilt")},
    "turn": ("turn", "over"),
    "leather": ("leather", "leather-list"),
    "moves": ("denied", "allowed", "listed"),
}
_FIELD_OF = {sign: field for field, signs in _SIGNS_OF.items() for sign in signs} | {"leather_due": "leather"}
# With the number of replies that had been judged.
_ROOTS = WeakKeyDictionary[Referee, tuple[int, dict[Difference, str]]]()


class Site(NamedTuple):
    referee: Referee
    difference: Difference

    @property
    def trace(self) -> Trace:
        return self.referee.trace


class Symptom(NamedTuple):
    field: str
    tags: Tags


def signs_in(fields: Collection[str]) -> frozenset[str]:
    return frozenset(sign for field in fields for sign in _SIGNS_OF[field])


def field_of(referee: Referee, difference: Difference) -> str:
    """The field that is wrong. An engine that is silent on leather shows it in others."""
    return _FIELD_OF[difference.field if difference.seat is not None else _sign_field(referee, difference)]


def plain_field(difference: Difference) -> str:
    return _FIELD_OF[difference.field]


def _sign_field(referee: Referee, difference: Difference) -> str:
    index, ply, field, seat, expected, actual, move, _ = difference
    if move and ply and _is_unlike_in_leather(referee, ply):
        state, view = referee.states[ply], referee.trace.replies[referee.plies.index(ply)]
        time = view.players[state.last_mover].time if isinstance(view, StateView) else None
        return "leather" if time == state.players[state.last_mover].time else "time"
    if seat is not None:
        return "other" if ply and seat != referee.states[ply - 1].mover else field
    if field != "turn":
        return {"leather": "leather-list", "leather_due": "leather"}.get(field, field)
    due, is_unsaid = referee.due[ply], _is_silent_on_leather(referee)
    if is_unsaid and (due.leather_due or (actual == due.last_mover and _wants_leather(referee, index))):
        return "leather"
    return "over" if None in (expected, actual) else "turn"


def _is_silent_on_leather(referee: Referee) -> bool:
    return isinstance(view := referee.trace.replies[0], StateView) and view.leather_due is UNSET


def _is_unlike_in_leather(referee: Referee, ply: int) -> bool:
    """An engine that does not say whether leather is due shows it in the moves that it takes."""
    if not _is_silent_on_leather(referee):
        return False
    wrong = {(d.field, type(d.move)) for d in referee.differences if d.ply == ply and d.extent != "part"}
    ours, theirs = (Leather, Advance) if referee.states[ply].leather_due else (Advance, Leather)
    then = referee.moves[ply : ply + 1]
    # After a refusal, an engine gets other moves to try.
    is_stuck = not then and isinstance(referee.trace.replies[len(referee.plies) - 1], str)
    takes_other = ("allowed", theirs) in wrong or (referee.is_lost and not then)
    return ("denied", ours) in wrong and (takes_other or is_stuck)


def _wants_leather(referee: Referee, index: int) -> bool:
    """Whether an engine that kept the turn then behaved as if leather were due."""
    for ask, reply in zip(referee.trace.asks[index + 1 :], referee.trace.replies[index + 1 :], strict=False):
        if isinstance(reply, Listed):
            return all(text.startswith("leather") for text in reply.texts)
        # A purchase may be refused for many reasons.
        if ask.kind == "play" and not (isinstance(reply, str) and isinstance(ask.move, Buy)):
            return isinstance(reply, str) != isinstance(ask.move, Leather)
    return referee.due[referee.plies[index]].players[0].time in referee.trace.ruleset.leather


def _turn_at(referee: Referee, ply: int) -> Turn:
    return next(turn for turn in referee.turns if turn.last >= ply)


def symptom(referee: Referee, difference: Difference) -> Symptom:
    field, state, move = _sign_field(referee, difference), referee.states[difference.ply], difference.move
    if move is None or field not in _OF_MOVES:
        turn = _turn_at(referee, difference.ply)
        return Symptom(field, turn.result if field in OF_RESULT and turn.result else turn.tags)
    if field == "allowed" or (isinstance(move, Buy) and move.patch not in state.ruleset.patch):
        return Symptom(field, frozenset(illegal_tags(state, move)))
    is_taken_elsewhere = group_of(move) in map(group_of, referee.moves[difference.ply :][:1])
    extent = [difference.extent] if difference.extent else ["part"] if is_taken_elsewhere else ANY_EXTENT
    return Symptom(field, frozenset([*move_tags(referee.states[0], state, move), *extent]))


def turn_start(referee: Referee, ply: int) -> int:
    """How many moves had been played before the last action. Leather belongs to the action that earned it."""
    while ply and isinstance(referee.moves[ply - 1], Leather):
        ply -= 1
    return max(0, ply - 1)


def roots(referee: Referee) -> dict[Difference, str]:
    """The differences that no other in the same game could have caused, with their fields. Causes come first."""
    if not referee.differences:
        return {}
    if (known := _ROOTS.get(referee)) is None or known[0] != len(referee.plies):
        known = _ROOTS[referee] = len(referee.plies), dict(_roots(referee))
    return known[1]


def _roots(referee: Referee) -> Iterator[tuple[Difference, str]]:
    fields = {difference: field_of(referee, difference) for difference in referee.differences}

    def order(difference: Difference) -> tuple[int, int, int]:
        field = fields[difference]
        turn = turn_start(referee, difference.ply) if difference.ply else -1
        return turn, difference.index if field == "moves" else 0, FIELDS.index(field)

    hidden, reported = set[str](), reported_in(referee.trace)
    for difference in sorted(referee.differences, key=order):
        if (field := fields[difference]) not in hidden:
            yield difference, field
        hidden |= hidden_by(field, reported)


def last_root(referee: Referee) -> Difference | None:
    """The difference that `--case` reports for a game."""
    return next((d for d in roots(referee) if d.index == len(referee.trace.asks) - 1), None)


def reported_in(trace: Trace) -> Fields:
    views = [reply for reply in (*trace.replies[:1], *trace.replies[-1:]) if isinstance(reply, StateView)]
    signs = frozenset().union(*map(visible, views))
    has_leather = "leather-list" in signs and any(view.leather_due is not UNSET for view in views)
    return (signs & set(FIELDS) | {"moves"}) - (set() if has_leather else {"leather"})


def visible(view: StateView) -> frozenset[str]:
    player = view.players[0]
    return _visible(
        view.circle is UNSET,
        view.leather is UNSET,
        view.tile is UNSET,
        view.scores is UNSET,
        view.winner is UNSET,
        player.income is UNSET,
        player.quilt is UNSET,
    )


@lru_cache
def _visible(*absent: bool) -> frozenset[str]:
    names = ("circle", "leather-list", "tile", "scores", "winner", "income", "quilt")
    return _ALWAYS.union(name for name, is_absent in zip(names, absent, strict=True) if not is_absent)


class Agreement(NamedTuple):
    fields: Collection[str]
    tags: Tags
    ply: int = -1


def _worthless(referee: Referee, is_wary: bool) -> list[frozenset[str]]:
    """For each ply, the signs in which agreement shows nothing."""
    by_ply: dict[int, set[str]] = {}
    for difference in referee.differences:
        by_ply.setdefault(difference.ply, set()).add(field_of(referee, difference))
    found, lasting, reported = [], frozenset[str](), reported_in(referee.trace)
    for ply in range(len(referee.states)):
        if wrong := by_ply.get(ply):
            wrong = wrong.union(*(hidden_by(field, reported) for field in wrong))
        found.append(lasting | signs_in(wrong) if wrong else lasting)
        if wrong and is_wary:
            # The referee follows the engine only in what it reports.
            lasting |= signs_in([field for field in wrong if not read_by(field, reported) <= reported])
    return found


def agreements(
    referee: Referee, wanted: Container[str] = _EVERYTHING, is_wary: bool = True
) -> Iterator[Agreement]:
    """The fields in which the engine was seen to be right, with the tags of each place.

    With `is_wary`, not those in which it may by then have had another position than the referee.
    """
    if not referee.is_straight:
        return
    trace, lost = referee.trace, _worthless(referee, is_wary)
    views: dict[int, StateView] = {}
    for ask, reply, ply in zip(trace.asks, trace.replies, referee.plies, strict=False):
        if isinstance(reply, StateView):
            views.setdefault(ply, reply)
        elif _OF_MOVES.isdisjoint(lost[ply]):
            state = referee.states[ply]
            for probe in ask.probes if "allowed" in wanted else ():
                if probe.rule in (tags := frozenset(illegal_tags(state, probe.move))):
                    yield Agreement(("allowed",), tags | {("probe", probe.kind)}, ply)
            if ply < len(referee.moves) and not lost[ply + 1]:
                yield Agreement(("question",), frozenset())
            if (
                "listed" in wanted
                and isinstance(reply, Listed)
                and state.turn is not None
                and not state.leather_due
            ):
                for number in offer(state):
                    if any(text.startswith(f"buy {number} ") for text in reply.texts[::16]):
                        yield Agreement(
                            ("listed",), frozenset([("patch", number), ("ruleset", trace.ruleset.name)])
                        )
    for first, last, tags, result in referee.turns if views else ():
        fields = _WHILE_DUE if referee.due[last].leather_in_hand else visible(views[last])
        if referee.differences:
            fields = fields.difference(*lost[first + bool(last) : last + 1])
        of_position, of_result = _split(fields)
        # That there is no score yet says nothing of how the tile, or anything else of this turn, will be scored.
        if result or first == 1:
            yield Agreement(of_result, result or tags & {"not-over"}, last)
        yield Agreement(of_position, tags | (_SEWING if last > first + 1 else ANY_EXTENT), last)
    if trace.previous and views and not lost[0]:
        yield Agreement(("restart",), frozenset())


@lru_cache
def _split(fields: frozenset[str]) -> tuple[frozenset[str], frozenset[str]]:
    return fields - OF_RESULT, fields & OF_RESULT


def signs_of(found: Symptom, reported: Collection[str]) -> list[tuple[str, Sign]]:
    """The rules that a difference could be breaking."""
    return [
        (rule, sign)
        for rule, sign in _signs_by_field(found.field)
        if sign.tags <= found.tags and sign.unless not in reported
    ]


@lru_cache
def _signs_by_field(field: str) -> list[tuple[str, Sign]]:
    return [(rule, sign) for rule, signs in SIGNS.items() for sign in signs if sign.field == field]
