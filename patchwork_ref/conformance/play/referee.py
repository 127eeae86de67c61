"""Compares an engine's replies with those of a variant.

After a difference it carries on from what the engine reported, so one slip is one difference. It stops when the
engine accepts a move that the rules forbid in the engine's own position, since nothing says what follows that.
It also stops at any difference in a game with `undo`, so that `states` always lead to each difference.
"""

from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from msgspec import UNSET

from patchwork_ref.conformance.model.fields import OF_RESULT, RESULT
from patchwork_ref.conformance.model.parts import STANDARD
from patchwork_ref.conformance.model.tags import Turn, turns_of
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.play.evidence import Listed, Reply, Trace
from patchwork_ref.conformance.suite.scripts import Ask
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.states import Mismatch, StateView, mismatches
from patchwork_ref.game.choices import parts_of
from patchwork_ref.game.moves import Buy, Leather, Move, text_of
from patchwork_ref.game.quilt import Shape, quilt_of
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import Player, State, build
from patchwork_ref.game.steps import RULES

# Of a list, so many moves are looked at in a glance.
GLANCE = 12


class Difference(NamedTuple):
    """In reply number `index`, after `ply` moves. The field is one of a state's, or `denied` or `allowed`.

    Those two concern a `move`. For a list, `extent` says whether all placements of its patch are missing.
    """

    index: int  # type: ignore[assignment]
    ply: int
    field: str
    seat: int | None
    expected: object
    actual: object
    move: Move | None = None
    extent: str = ""

    @property
    def site(self) -> Hashable:
        return self.index, self.kind

    @property
    def kind(self) -> Hashable:
        return self.field, self.seat, self.move and group_of(self.move)

    @property
    def gap(self) -> int:
        """By how much the engine's figure is above the expected one."""
        return (
            self.actual - self.expected
            if isinstance(self.actual, int) and isinstance(self.expected, int)
            else 0
        )

    @property
    def path(self) -> str:
        return self.field if self.seat is None else f"players[{self.seat}].{self.field}"


def is_playable(circle: tuple[int, ...], table: Ruleset) -> bool:
    return len(set(circle)) == len(circle) and table.patch.keys() >= set(circle) > set()


def group_of(move: Move) -> Hashable:
    return move.patch if isinstance(move, Buy) else type(move).__name__


class Referee:
    """`states` follow the engine, and `due` holds what each of the `moves` should have led to."""

    def __init__(
        self, variant: Variant, trace: Trace, features: Collection[str], drawn: dict[int, Shape]
    ) -> None:
        self.trace, self.features = trace, features
        self.match = variant.start(trace.ruleset, trace.circle, trace.is_dealt)
        self.match.drawn, self._steps = drawn, variant.steps
        self._always_scores = not RESULT.isdisjoint(variant.steps)
        self.moves: list[Move] = []
        self.states, self.due = [self.match.state], [self.match.state]
        self.differences: list[Difference] = []
        # For each reply that was judged, how many moves had been played by then.
        self.plies: list[int] = []
        # The number of the reply after which nothing can be judged.
        self.lost_at: int | None = None
        self._has_undone = False
        self._may_misread = "convention" in variant.steps or trace.sending != STANDARD
        if trace.is_dealt and not is_playable(trace.circle, self.match.state.ruleset):
            self.lost_at = 0

    def hear_all(self, stop: int | None = None) -> "Referee":
        first, trace = len(self.plies), self.trace
        for ask, reply in zip(trace.asks[first:stop], trace.replies[first:stop], strict=False):
            if self.lost_at is not None:
                break
            self.hear(ask, reply)
        return self

    def glance(self, index: int, moves: Sequence[Move]) -> None:
        """Judges one reply quickly. It skips earlier questions, and judges a list by these moves and a few more."""
        while len(self.plies) <= index and not self.is_lost:
            ask, reply = self.trace.asks[len(self.plies)], self.trace.replies[len(self.plies)]
            if len(self.plies) < index and not isinstance(reply, StateView):
                self.plies.append(len(self.moves))
            elif isinstance(reply, Listed) and not self._may_misread:
                some = reply.texts[:: len(reply.texts) // GLANCE + 1]
                for move in (*moves, *map(parse_move, some)):
                    if (is_listed := str(move) in reply.texts) != self.match.accepts(move, "moves"):
                        self._differ("allowed" if is_listed else "denied", not is_listed, is_listed, move)
                self.plies.append(len(self.moves))
            else:
                self.hear(ask, reply)

    def skip(self, other: "Referee", ply: int) -> None:
        """Takes another referee's word for the first moves of a game with no `undo`."""
        self.moves, self.states, self.due = other.moves[:ply], other.states[: ply + 1], other.due[: ply + 1]
        self.match.past = other.match.past[:ply]
        self.match.state = self.states[-1] = self.states[-1]._replace(ruleset=self.match.state.ruleset)
        self.plies = other.plies[: other.plies.index(ply) + 1]

    def hear(self, ask: Ask, reply: Reply) -> None:
        if ask.move is not None:
            move = self._understood(ask.move) if self._may_misread else ask.move
            # An engine without `rejects` need not check anything.
            checks = ask.kind == "probe" or self.rejects
            self._hear_move(move, reply, checks)
            if not checks and self.is_lost:
                return
        elif isinstance(reply, Listed):
            self._hear_list(ask, reply)
        elif ask.kind == "undo" and (self.differences or not self.moves):
            self.lost_at = len(self.plies)
            return
        elif isinstance(reply, StateView):
            if ask.kind == "undo":
                self._take_back()
            self._hear_state(reply)
        if self._has_undone and self.differences:
            self.lost_at = len(self.plies)
        self.plies.append(len(self.moves))

    def _take_back(self) -> None:
        del self.moves[-1], self.states[-1], self.due[-1], self.match.past[-1]
        self.match.state, self._has_undone = self.states[-1], True

    @property
    def is_straight(self) -> bool:
        return not self._has_undone

    @property
    def is_lost(self) -> bool:
        return self.lost_at is not None

    @property
    def rejects(self) -> bool:
        return "rejects" in self.features

    @cached_property
    def turns(self) -> list[Turn]:
        return turns_of(self.moves, self.states, self.due)

    def _differ(self, field: str, expected: object, actual: object, move: Move, extent: str = "") -> None:
        self.differences.append(
            Difference(len(self.plies), len(self.moves), field, None, expected, actual, move, extent)
        )

    def _understood(self, move: Move) -> Move:
        self.match.asking, self.match.playing = "play", move
        way, table = self.match.convention(self.match.state), self.match.state.ruleset.patch
        if isinstance(move, Leather):
            return Leather(way.corner(*self.trace.sending.corner(*move.cell)))
        if isinstance(move, Buy) and move.patch in table:
            shape = self.match.drawn.get(move.patch) or self.trace.ruleset.patch[move.patch].shape
            if parts := self.trace.sending.parts(shape, move.cells):
                return Buy(move.patch, way.cells(shape, parts))
        return move

    def _hear_move(self, move: Move, reply: Reply, checks: bool) -> None:
        match = self.match
        legal = RULES.allows(match.state, move)
        allowed = match.accepts(move) if match.variant.limits_moves else legal
        if not isinstance(reply, StateView):
            if allowed:
                self._differ("denied", "accepted", "refused", move)
            return
        if not allowed and (legal or checks):
            self._differ("allowed", "refused", "accepted", move)
        if not legal and (checks or not _is_only_too_dear(match.state, move)):
            self.lost_at = len(self.plies)
            return
        state = match.go(move)
        self.moves.append(move)
        self.states.append(state)
        self.due.append(state)
        self._hear_state(reply)

    def _hear_state(self, view: StateView) -> None:
        if not (wrong := self._mismatches(view)):
            return
        if in_position := [item for item in wrong if item.field not in OF_RESULT]:
            self.states[-1] = self.match.state = _as_reported(self.match.state, in_position, view)
            if view.circle not in (UNSET, self.match.state.circle) and not self.match.state.leather_due:
                # It has an id that we do not know, so no purchase could be named by its place.
                self.lost_at = len(self.plies)
            if len(in_position) < len(wrong) or self.match.state.turn is None:
                # The result is that of the engine's own position.
                wrong = in_position + [item for item in self._mismatches(view) if item.field in OF_RESULT]
        self.differences += [Difference(len(self.plies), len(self.moves), *item) for item in wrong]

    def _mismatches(self, view: StateView) -> list[Mismatch]:
        match = self.match
        state = match.reports(match.state) if "reports" in self._steps else match.state
        result = match.result() if state.turn is None or self._always_scores else (None, None)
        wrong = mismatches(state, result, view)
        if wrong and state.leather_in_hand and view.leather_due is not True:
            # The engine has finished its turn, so the token can be compared. It may be why no leather is due.
            seat, time = state.last_mover, view.players[state.last_mover].time
            if time not in (state.players[seat].time, UNSET):
                wrong.append(Mismatch("time", seat, state.players[seat].time, time))
        return wrong

    def _hear_list(self, ask: Ask, listed: Listed) -> None:
        match = self.match
        match.asking, match.playing = "moves", None
        choices, way = match.listed(), match.convention(match.state)
        fitting = match.variant.replacing("fit", "fit_leather")
        if (key := (parts_of(choices), way, fitting)) not in listed.compared:
            ours = set(map(text_of, choices))
            theirs = set(listed.reread(way) if listed.reread and way != STANDARD else listed.texts)
            listed.compared[key] = [] if ours == theirs else list(self._unlike(ours, theirs, bool(fitting)))
        found = listed.compared[key]
        # Moves that form no placement are too many to list, so the probes stand for them.
        for probe in ask.probes if fitting else ():
            is_new = all(group_of(move) != group_of(probe.move) for _, move, _ in found)
            if is_new and match.accepts(probe.move, "moves") and str(probe.move) not in listed.texts:
                found = [*found, ("denied", probe.move, "part")]
        for field, move, extent in found:
            expected, actual = ("listed", "not listed") if field == "denied" else ("not listed", "listed")
            self._differ(field, expected, actual, move, extent)

    def _unlike(self, ours: set[str], theirs: set[str], is_open: bool) -> Iterator[tuple[str, Move, str]]:
        """One move stands for each patch: the others would be a hundred times the work, and say little more.

        With `is_open`, the variant may allow moves that form no placement, which are not among `ours`.
        """
        for kind, texts in _by_kind(ours - theirs):
            extent = "part" if any(text.startswith(kind) for text in theirs) else "whole"
            yield "denied", parse_move(texts[(len(texts) * 3 + len(theirs)) // 7 % len(texts)]), extent
        for _, texts in _by_kind(theirs - ours):
            moves = map(parse_move, texts)
            if move := next(
                (move for move in moves if not (is_open and self.match.accepts(move, "moves"))), None
            ):
                yield "allowed", move, ""


def _is_only_too_dear(state: State, move: Move) -> bool:
    """An engine that checks nothing plays such a move, and what it then pays is evidence of the price."""
    if not isinstance(move, Buy) or state.turn is None or move.patch not in state.circle:
        return False
    players = tuple(p._replace(buttons=state.ruleset.patch[move.patch].cost) for p in state.players)
    return RULES.allows(state._replace(players=(players[0], players[1])), move)


def _by_kind(texts: set[str]) -> Iterator[tuple[str, list[str]]]:
    groups = groupby(
        sorted(texts), lambda text: text[: text.index(" ", 4) + 1] if text[0] == "b" else text[0]
    )
    return ((kind, list(members)) for kind, members in groups)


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
