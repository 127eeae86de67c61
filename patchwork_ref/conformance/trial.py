"""Plays one case against an engine."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from random import Random

from msgspec import UNSET

from patchwork_ref.conformance import symptoms
from patchwork_ref.conformance.cases import Case
from patchwork_ref.conformance.client import Client
from patchwork_ref.conformance.generate import pick
from patchwork_ref.conformance.messages import (
    MOVES,
    Fault,
    Listing,
    decode,
    decode_outcome,
    play_request,
)
from patchwork_ref.conformance.probes import Probe, broken_rule
from patchwork_ref.conformance.traces import Finding, Kind, Trace
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.records import first_moves
from patchwork_ref.formats.states import Difference, StateView, differences
from patchwork_ref.game.legality import offer
from patchwork_ref.game.listing import legal_moves
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import Cells, in_corner
from patchwork_ref.game.turns import play

read_start = partial(decode_outcome, may_refuse=False)
_read_play = partial(decode_outcome, may_refuse=True)


class _Over(Exception):
    """Nothing more can be learnt from this game."""


def _patch_or_kind(move: Move) -> object:
    return move.patch if isinstance(move, Buy) else type(move)


def _alike(move: Move, others: Iterable[Move]) -> Iterator[Move]:
    return (other for other in others if _patch_or_kind(other) == _patch_or_kind(move))


class Trial:
    """With `ahead`, the `script` has been sent already, and the game ends at its first finding."""

    def __init__(self, client: Client, case: Case, features: Collection[str], ahead: bool = False) -> None:
        self._client, self._case, self._ahead = client, case, ahead
        self._lists, self._rejects = "moves" in features, "rejects" in features
        self._trace = Trace(case)
        self._index = 0
        self._state = self._turn_start = case.states[0]
        self._action: Move | None = None
        self._spoilt: set[str] = set()
        self._accepted: set[str] = set()
        self._late = self._doubtful = self._reports_due = False
        self._last_move: Move | None = None

    def run(self) -> Trace:
        try:
            self._play_game()
        except _Over:
            self._client.catch_up()
        except Fault as fault:
            # The fault is kept for the report, but the frames behind it may hold a huge reply.
            fault.__traceback__ = fault.__context__ = None
            # An engine whose state was already wrong is excused for what follows from that.
            if not self._late or fault.rule == "protocol.player-numbers":
                self._trace.fault, self._trace.fault_case = fault, self._fault_case(fault)
            self._trace.broke = fault.rule
        return self._trace

    def script(self) -> Iterator[str]:
        case = self._case
        yield case.start
        for index, move in enumerate((*case.record.moves, None)):
            if self._lists and index in case.listed:
                yield MOVES
            if self._rejects:
                yield from (play_request(probe.move) for probe in case.probes.get(index, ()))
            if move:
                yield play_request(move)

    def _fault_case(self, fault: Fault) -> Case:
        record, index = self._case.record, self._index
        if fault.request == MOVES:
            return Case(first_moves(record, index), frozenset([index]))
        if self._last_move is None:
            return Case(first_moves(record, index))
        if rule := broken_rule(self._case.states[index], self._last_move):
            return Case(first_moves(record, index), probes={index: [Probe("", self._last_move, rule)]})
        return Case(first_moves(record, index, self._last_move))

    def _play_game(self) -> None:
        self._observe(self._start())
        for move in self._case.record.moves:
            self._question()
            if self._late and broken_rule(self._state, move):
                return
            reply = self._send(move)
            if self._doubtful and (isinstance(reply, str) or differences(play(self._state, move), reply)):
                return
            if isinstance(reply, str):
                self._refused(move, reply)
                raise _Over
            if not isinstance(move, Leather):
                self._turn_start, self._action = self._state, move
            self._index += 1
            self._last_move = None
            self._state = play(self._state, move) if self._late else self._case.states[self._index]
            self._observe(reply)
        self._question()

    def _start(self) -> StateView:
        view = self._client.ask(self._case.start, read_start)
        assert isinstance(view, StateView)
        return view

    def _send(self, move: Move) -> StateView | str:
        self._last_move = move
        return self._client.ask(play_request(move), _read_play)

    def _find(
        self,
        kind: Kind,
        marks: Collection[str],
        move: Move | None = None,
        reason: str = "",
        wrong: tuple[Difference, ...] = (),
    ) -> None:
        where = (self._case.record, self._index, kind, frozenset(marks))
        self._trace.findings.append(Finding(*where, move, wrong, excerpt(reason, 300), self._late))
        if self._ahead:
            raise _Over

    def _observe(self, view: StateView) -> None:
        reading = symptoms.read(self._turn_start, self._action, self._state, view, self._spoilt)
        self._reports_due = view.leather_due is not UNSET
        self._trace.states.append(self._state)
        self._trace.visible.append(reading.visible)
        for symptom in reading.symptoms:
            self._find("state", symptom.marks, wrong=symptom.differences)
            self._spoilt |= symptoms.SPOILS.get(symptom.name, set())
        self._late |= bool(reading.symptoms)
        # An engine that only forgets whose leather it is may still take the move, and then the game goes on.
        self._doubtful = (
            reading.fatal and self._state.leather_due and not self._reports_due and bool(reading.symptoms)
        )
        if reading.fatal and not self._doubtful:
            if self._action is None and view.turn == 1:
                # One more move tells a wrong first player from players numbered 1 and 2.
                self._send(ADVANCE)
            raise _Over
        if self._late and not self._state.leather_due:
            self._state = self._trace.states[-1] = symptoms.with_engine_figures(self._state, view)

    def _question(self) -> None:
        probes = self._case.probes.get(self._index, ())
        listed = self._lists and self._index in self._case.listed
        if not (probes or listed) or self._doubtful or (self._late and not self._same_choices()):
            return
        if listed:
            self._compare_lists(probes)
        for probe in probes if self._rejects else ():
            if probe.rule not in self._accepted and (not self._late or broken_rule(self._state, probe.move)):
                self._try_illegal(probe)

    def _same_choices(self) -> bool:
        """Whether the engine's earlier errors leave the legal moves as they truly are."""
        true = self._case.states[self._index]
        return "legality" not in self._spoilt and len(legal_moves(self._state)) == len(legal_moves(true))

    def _compare_lists(self, probes: Collection[Probe]) -> None:
        legal = legal_moves(self._state)
        theirs = self._client.ask(MOVES, partial(_read_moves, set(map(str, legal))))
        if theirs is None:
            self._trace.listings[self._index] = frozenset()
            self._trace.probes_passed += probes
            return
        missing = [move for move in legal if move not in theirs]
        extra = sorted(theirs.difference(legal), key=str)
        sews_only = bool(theirs) and all(isinstance(move, Leather) for move in theirs)
        if (
            not self._reports_due
            and self._action
            and len(missing) == len(legal) > 0
            and (self._state.leather_due or sews_only or not theirs)
        ):
            if "leather" not in self._spoilt:
                self._find("unlisted", {"leather"}, missing[0])
            raise _Over
        self._trace.listings[self._index] = frozenset(missing)
        self._trace.probes_passed += [probe for probe in probes if probe.move not in theirs]
        offered, rng = set(map(_patch_or_kind, theirs.intersection(legal))), Random(len(missing))
        for group in dict.fromkeys(map(_patch_or_kind, missing)):
            marks = {"unlisted"} if group in offered else {"unlisted", "unlisted-patch"}
            self._find("unlisted", marks, pick([m for m in missing if _patch_or_kind(m) == group], rng))
        faults = {(_patch_or_kind(move), broken_rule(self._state, move)): move for move in reversed(extra)}
        for (_, rule), move in faults.items():
            self._allowed("listed", move, rule or "")

    def _allowed(self, kind: Kind, move: Move, rule: str) -> None:
        marks = {f"allowed:{rule}"}
        if rule == "place.whole-shape" and symptoms.is_another_shape(self._state, move):
            marks.add("another-shape")
        if rule == "place.no-overlap" and not any(_alike(move, legal_moves(self._state))):
            marks.add("no-room")
        self._find(kind, marks, move)

    def _try_illegal(self, probe: Probe) -> None:
        if isinstance(self._send(probe.move), str):
            self._trace.probes_passed.append(probe)
            return
        self._allowed("accepted", probe.move, probe.rule)
        self._accepted.add(probe.rule)
        # The engine has played it, so bring the game back to where it was.
        late, self._late = self._late, True
        self._start()
        if any(isinstance(self._send(move), str) for move in self._case.record.moves[: self._index]):
            raise _Over
        self._late = late

    def _refused(self, move: Move, reason: str) -> None:
        """Other legal moves show how far the refusal goes: this placement, this patch, or everything."""
        if "legality" in self._spoilt:
            return
        marks = {"refused"}
        late, self._late = self._late, True
        try:
            if not self._ahead:
                marks = self._extent_of_refusal(move)
        finally:
            self._late = late
            if self._spoilt.isdisjoint(marks):
                self._find("refused", marks, move, reason)
            self._late = True

    def _extent_of_refusal(self, move: Move) -> set[str]:
        legal = list(legal_moves(self._state))
        alike = [other for other in _alike(move, legal) if other != move]
        if self._takes_any(_spread(alike)):
            return {"refused"}
        if isinstance(move, Buy) and self._takes_another_shape(move):
            return {"refused", "refused-patch", "another-shape"}
        others = {
            _patch_or_kind(other): other for other in legal if _patch_or_kind(other) != _patch_or_kind(move)
        }
        if self._reports_due or self._action is None or self._takes_any(others.values()):
            return {"refused", "refused-patch"} | (
                set() if self._lists or self._rejects else {"shape-untried"}
            )
        return {"leather"} if others or self._state.leather_due else {"leather", "refused"}

    def _takes_any(self, moves: Collection[Move]) -> bool:
        return any(not isinstance(self._send(move), str) for move in moves)

    def _takes_another_shape(self, move: Buy) -> bool:
        """On an empty quilt only, where every shape would fit."""
        state = self._state
        if (
            not self._rejects
            or len(state.circle) < len(state.ruleset.patches)
            or move.patch not in offer(state)
        ):
            return False
        return self._takes_any([Buy(move.patch, patch.shape.cells) for patch in state.ruleset.patches])


def _spread(moves: list[Move]) -> list[Move]:
    """A move from the middle of each orientation's range."""
    groups: dict[Cells, list[Move]] = {}
    for move in moves:
        groups.setdefault(in_corner(move.cells) if isinstance(move, Buy) else (), []).append(move)
    return [group[len(group) * 3 // 7] for group in groups.values()]


def _read_moves(expected: set[str], line: bytes) -> set[Move] | None:
    """The engine's moves, or `None` if they are the expected ones."""
    texts = set(decode(line, Listing).moves)
    if texts == expected:
        return None
    try:
        moves = set(map(parse_move, sorted(texts)))
    except InputError as error:
        raise Fault("protocol.reply-fields", f"In the list of moves, {error}.") from None
    return None if set(map(str, moves)) == expected else moves
