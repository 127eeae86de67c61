"""Compares an engine's replies with those of a variant.

After a difference it carries on from what the engine reported, so one slip is one difference. It stops where the
rules do not say what follows: after a move that they forbid, a wrong `load`, or a difference in a game with `undo`.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from msgspec import UNSET

from patchwork_ref.conformance.model.fields import FIELD_OF, OF_RESULT, RESULT
from patchwork_ref.conformance.model.moment import Moment, Tags
from patchwork_ref.conformance.model.parts import STANDARD
from patchwork_ref.conformance.model.script import Request
from patchwork_ref.conformance.model.tags import ANY_EXTENT, illegal_tags, move_tags, reply_tags
from patchwork_ref.conformance.model.trace import Difference, Listed, Reply, Trace
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.states import Mismatch, StateView, mismatches
from patchwork_ref.game.choices import parts_of
from patchwork_ref.game.moves import Advance, Buy, Leather, Move, text_of
from patchwork_ref.game.quilt import quilt_of
from patchwork_ref.game.state import Player, State, build
from patchwork_ref.game.steps import RULES


class Comparison:
    """`moments` has one for each reply that has been compared, and `match` follows the engine."""

    def __init__(self, variant: Variant, trace: Trace) -> None:
        self.variant, self.trace = variant, trace
        self.match = variant.begin(trace.start)
        self.match.drawn = trace.drawn
        self.moments: list[Moment] = []
        self.differences: list[Difference] = []
        circle = trace.start.circle
        self.is_lost = len(set(circle)) < len(circle) or not self.match.state.ruleset.patch.keys() >= set(
            circle
        )
        # The last move that stands, or else the opening request.
        self.last: Moment | None = None
        self._undos = 0
        self._always_scores = not RESULT.isdisjoint(variant.steps)
        self._may_misread = "convention" in variant.steps or trace.sending != STANDARD

    def catch_up(self, stop: int | None = None) -> "Comparison":
        """Compares the replies that have come since it last did."""
        first, trace = len(self.moments), self.trace
        for request, reply in zip(trace.requests[first:stop], trace.replies[first:stop], strict=False):
            if self.is_lost:
                break
            self._compare(request, reply)
        return self

    def under(self, variant: Variant) -> "Comparison":
        return self if variant == self.variant else compare(variant, self.trace)

    @property
    def wrong(self) -> list["WrongReply"]:
        return [WrongReply(self, difference) for difference in self.differences]

    def _compare(self, request: Request, reply: Reply) -> None:
        before = self.match.state
        if request.move is not None:
            self._move(request, self._understood(request.move) if self._may_misread else request.move, reply)
        elif isinstance(reply, Listed):
            index = self._note("moves", None, before).index
            self.differences += (difference._replace(index=index) for difference in self._list(reply))
        elif isinstance(reply, StateView) and request.kind != "undo":
            self.last = self._state(request.kind, None, before, reply)
            self.is_lost |= request.kind == "load" and any(d.field not in OF_RESULT for d in self.differences)
        elif isinstance(reply, StateView) and self.last and self.last.previous and not self.differences:
            self.match.state, _ = self.match.past.pop()
            self.last, self._undos = self.last.previous, self._undos + 1
            self._state("undo", None, before, reply)
        else:
            self.is_lost = True
        if self._undos and self.differences:
            self.is_lost = True

    def _note(self, request: str, move: Move | None, before: State) -> Moment:
        after, index = self.match.state, len(self.moments)
        moment = Moment(index, request, move, before, after, after, self.last, self.trace.start, self._undos)
        self.moments.append(moment)
        return moment

    def _understood(self, move: Move) -> Move:
        """What the variant makes of the parts that were sent."""
        self.match.asking, self.match.playing = "play", move
        way, sending = self.match.convention(self.match.state), self.trace.sending
        if isinstance(move, Leather):
            return Leather(way.corner(*sending.corner(*move.cell)))
        if isinstance(move, Buy) and move.patch in self.match.state.ruleset.patch:
            shape = self.trace.drawn.get(move.patch) or self.trace.start.ruleset.patch[move.patch].shape
            if parts := sending.parts(shape, move.cells):
                return Buy(move.patch, way.cells(shape, parts))
        return move

    def _move(self, request: Request, move: Move, reply: Reply) -> None:
        match, index = self.match, len(self.moments)
        before = match.state
        is_legal = RULES.allows(before, move)
        is_allowed = match.accepts(move) if self.variant.limits_moves else is_legal
        if not isinstance(reply, StateView):
            self._note("probe", move, before)
            if is_allowed:
                self.differences.append(Difference(index, "denied", None, "accepted", "refused", move))
            return
        # An engine without `rejects` need not check anything.
        checks = request.kind != "play" or "rejects" in self.trace.features
        if not is_allowed and (is_legal or checks):
            self.differences.append(Difference(index, "allowed", None, "refused", "accepted", move))
        if not is_legal and (checks or not _is_only_too_dear(before, move)):
            self.is_lost = True
            if checks:
                self._note("probe", move, before)
            return
        match.go(move)
        # Only a wrong `turn` lets the player ahead advance, and the rules do not say where to.
        is_undefined = isinstance(move, Advance) and _is_ahead(before)
        if is_undefined and self._mismatches(reply):
            self.differences, self.is_lost = [each for each in self.differences if each.index < index], True
            return
        self.last = self._state("play", move, before, reply)

    def _state(self, request: str, move: Move | None, before: State, view: StateView) -> Moment:
        moment, match = self._note(request, move, before), self.match
        if not (wrong := self._mismatches(view)):
            return moment
        if in_position := [item for item in wrong if item.field not in OF_RESULT]:
            moment.reported = match.state = _as_reported(match.state, in_position, view)
            # With an id that we do not know in its circle, no purchase could be named by its place.
            self.is_lost |= view.circle not in (UNSET, match.state.circle) and not match.state.leather_due
            # The result is that of the engine's own position.
            wrong = in_position + [item for item in self._mismatches(view) if item.field in OF_RESULT]
        self.differences += (Difference(moment.index, *item) for item in wrong)
        return moment

    def _mismatches(self, view: StateView) -> list[Mismatch]:
        match = self.match
        state = match.reports(match.state) if "reports" in self.variant.steps else match.state
        result = match.result() if state.turn is None or self._always_scores else (None, None)
        wrong = mismatches(state, result, view)
        if wrong and state.leather_in_hand and view.leather_due is not True:
            # The engine has finished its turn, so the token can be compared. It may be why no leather is due.
            seat, time = state.last_mover, view.players[state.last_mover].time
            if time != state.players[seat].time:
                wrong.append(Mismatch("time", seat, state.players[seat].time, time))
        return wrong

    def _list(self, listed: Listed) -> list[Difference]:
        match = self.match
        match.asking, match.playing = "moves", None
        choices, way = match.listed(), match.convention(match.state)
        fitting = self.variant.replacing("fit", "fit_leather")
        if (key := (parts_of(choices), way, fitting)) not in listed.compared:
            ours = set(map(text_of, choices))
            theirs = set(listed.reread(way) if listed.reread and way != STANDARD else listed.texts)
            # Such a variant may allow moves that form no placement, which are too many to list.
            extra = {
                text for text in theirs - ours if not (fitting and match.accepts(parse_move(text), "moves"))
            }
            listed.compared[key] = list(_unlike(ours - theirs, extra, theirs))
        return listed.compared[key]


def compare(variant: Variant, trace: Trace) -> Comparison:
    return Comparison(variant, trace).catch_up()


class WrongReply(NamedTuple):
    game: Comparison
    difference: Difference

    @property
    def trace(self) -> Trace:
        return self.game.trace

    @property
    def moment(self) -> Moment:
        return self.game.moments[self.difference.index]

    @property
    def way(self) -> str:
        """How its field is wrong: one of `WAYS` in `model/fields.py`."""
        difference, moment = self.difference, self.moment
        if difference.seat is not None and moment.move and difference.seat != moment.before.mover:
            return "other"
        if difference.field == "turn" and None in (difference.expected, difference.actual):
            return "over"
        return {"leather": "leather-list", "leather_due": "leather"}.get(difference.field, difference.field)

    @property
    def field(self) -> str:
        return FIELD_OF[self.difference.field]

    @property
    def is_of_load(self) -> bool:
        return self.moment.request == "load" and self.field not in OF_RESULT

    @property
    def tags(self) -> Tags:
        moment, move, extent = self.moment, self.difference.move, self.difference.extent
        state = moment.before
        if move is None:
            return reply_tags(moment, self.field)
        if self.difference.field == "allowed" or (
            isinstance(move, Buy) and move.patch not in state.ruleset.patch
        ):
            return illegal_tags(state, move)
        return frozenset([*move_tags(moment.start, state, move), *([extent] if extent else ANY_EXTENT)])


def _unlike(missing: set[str], extra: set[str], listed: set[str]) -> Iterator[Difference]:
    """One difference for each patch that is wrong in a list. The middle one of its moves stands for them."""
    for field, texts, expected, actual in (
        ("denied", missing, "listed", "not listed"),
        ("allowed", extra, "not listed", "listed"),
    ):
        for prefix, group in groupby(sorted(texts), _prefix):
            moves = tuple(group)
            extent = "part" if any(text.startswith(prefix) for text in listed) else "whole"
            yield Difference(
                0, field, None, expected, actual, parse_move(moves[len(moves) // 2]), moves, extent
            )


def _prefix(text: str) -> str:
    return text[: text.index(" ", len("buy ")) + 1] if text.startswith("buy") else text[0]


def _is_ahead(state: State) -> bool:
    return state.players[state.mover].time > state.players[1 - state.mover].time


def _is_only_too_dear(state: State, move: Move) -> bool:
    """An engine that checks nothing plays such a move, and what it then pays shows the price."""
    if not isinstance(move, Buy) or state.turn is None or move.patch not in state.circle:
        return False
    first, second = (
        player._replace(buttons=state.ruleset.patch[move.patch].cost) for player in state.players
    )
    return RULES.allows(state._replace(players=(first, second)), move)


def _as_reported(state: State, wrong: Sequence[Mismatch], view: StateView) -> State:
    players, shared = [list[object](player) for player in state.players], dict[str, Any]()
    for field, seat, _, actual in wrong:
        if seat is not None:
            players[seat][Player._fields.index(field)] = (
                quilt_of(actual) if isinstance(actual, tuple) else actual
            )
        elif field == "leather_due":
            shared["leather_in_hand"] = int(actual is True)
        elif field == "turn" and view.leather_due is UNSET:
            shared |= {"turn": actual, "leather_in_hand": 0}
        elif field != "circle" or (isinstance(actual, tuple) and state.ruleset.patch.keys() >= set(actual)):
            shared[field] = actual
    shared["players"] = build(Player, players[0]), build(Player, players[1])
    return build(State, map(shared.get, State._fields, state))
