"""Checks what a game record claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from msgspec import UNSET

from patchwork_ref.conformance.model.parts import STANDARD
from patchwork_ref.conformance.model.trace import Breach
from patchwork_ref.conformance.protocol.dialect import Dialect
from patchwork_ref.conformance.protocol.messages import PROTOCOL, Hello, MoveParts
from patchwork_ref.conformance.report import Failure
from patchwork_ref.formats.claims import AnnotatedRequest, Claims, IllegalJson
from patchwork_ref.formats.errors import InputError, excerpt, within
from patchwork_ref.formats.jsonstream import convert
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.positions import PositionJson, why_not_well_formed, why_pieces_differ
from patchwork_ref.formats.records import Entry, Record, first_state
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.states import Mismatch, StateView, mismatches
from patchwork_ref.game.events import counted
from patchwork_ref.game.moves import Advance, Buy, Leather, Move
from patchwork_ref.game.quilt import SIDE, in_corner
from patchwork_ref.game.refusals import IllegalMove, refusal
from patchwork_ref.game.rules import legal_moves, placements, play, scores, winner
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES
from patchwork_ref.solver.clock import Clock, OutOfTime
from patchwork_ref.solver.counting import count_sequences
from patchwork_ref.solver.solving import solve

TIMEOUT = 60.0
# How many moves of a wrong list are named.
SHOWN = 5


@dataclass
class Compared:
    finished: int = 0
    states: int = 0
    results: int = 0
    positions: int = 0
    move_lists: int = 0
    move_counts: int = 0
    refusals: int = 0
    margins: int = 0


def verify(entry: Entry, compared: Compared | None = None, timeout: float = TIMEOUT) -> Failure | None:
    """The first thing wrong with a record, if any.

    Raises `InputError` for a claim that cannot be read, or not be checked within the time limit.
    """
    with within(entry.place):
        failure = next(_Replay(entry, compared or Compared(), timeout).failures(), None)
    if failure:
        failure.place = entry.place
    return failure


def illegal_move(game: Record, error: IllegalMove) -> Failure:
    """For a game whose last move is the first illegal one."""
    message = f"Move {len(game.moves)}, `{game.moves[-1]}`, is illegal: {error.reason}."
    return Failure(error.rule, message, game, "a legal move", str(game.moves[-1]))


class _Replay:
    """Plays through one record. Only its first failure is asked for, so no check need go on after one."""

    def __init__(self, entry: Entry, compared: Compared, timeout: float) -> None:
        self._entry, self._compared, self._timeout = entry, compared, timeout
        self._states = [first_state(entry.record)]
        self._moves: list[Move] = []

    def failures(self) -> Iterator[Failure]:
        document = self._entry.document
        setup, *after_moves = self._entry.claims
        yield from self._start()
        yield from self._position(setup)
        for move, claims in zip(self._entry.record.moves, after_moves, strict=True):
            yield from self._play(move)
            yield from self._position(claims)
        yield from self._result()
        if document.margin is not UNSET:
            yield from self._margin(document.margin)
        for depth, count in sorted((int(depth), count) for depth, count in (document.perft or {}).items()):
            yield from self._perft(depth, count)
        self._take_back(len(self._moves))
        for number, request in enumerate(document.requests or (), 1):
            with within(f"request {number}"):
                for failure in self._request(request):
                    yield replace(failure, message=f"Request {number}: {failure.message}")

    @property
    def _state(self) -> State:
        return self._states[-1]

    @property
    def _when(self) -> str:
        return f"After move {len(self._moves)}" if self._moves else "In the first position"

    def _game(self, *then: Move) -> Record:
        return replace(self._entry.record, moves=(*self._moves, *then))

    def _play(self, move: Move) -> Iterator[Failure]:
        try:
            self._states.append(play(self._state, move))
            self._moves.append(move)
        except IllegalMove as error:
            yield illegal_move(self._game(move), error)

    def _take_back(self, count: int) -> None:
        kept = len(self._moves) - count
        del self._moves[kept:], self._states[kept + 1 :]

    def _start(self) -> Iterator[Failure]:
        if (given := self._entry.document.start) is UNSET:
            return
        self._compared.positions += 1
        broken = why_not_well_formed(self._state)
        if not broken and isinstance(given, PositionJson):
            broken = why_pieces_differ(self._state, given)
        if broken:
            message = f"The position is not well formed, as {broken}."
            yield Failure(broken.rule, message, self._game(), broken.expected, broken.actual)

    def _position(self, claims: Claims) -> Iterator[Failure]:
        if claims.state is not None:
            self._compared.states += 1
            if wrong := _mismatches(self._state, claims.state):
                yield _wrong_claim(self._game(), wrong)
        if claims.legal is not UNSET:
            with within(f"{self._when.lower()}, `legal`"):
                listed = _listed(self._state, claims.legal)
            yield from self._list(listed)
        if claims.legal_moves is not UNSET:
            yield from self._count("`legal_moves`", len(legal_moves(self._state)), claims.legal_moves)
        for item in claims.illegal or ():
            with within(f"{self._when.lower()}, `illegal`"):
                yield from self._refusal(IllegalJson(item) if isinstance(item, str) else item)

    def _list(self, listed: list[Move]) -> Iterator[Failure]:
        self._compared.move_lists += 1
        state, legal, claimed = self._state, legal_moves(self._state), set(listed)
        for move in listed:
            if move not in legal and (error := refusal(state, move)):
                message = f"{self._when}, `legal` has `{move}`, which is illegal: {error.reason}."
                yield Failure(error.rule, message, self._game(move), "not listed", "listed")
        if missing := [move for move in legal if move not in claimed]:
            some = ", ".join(f"`{move}`" for move in missing[:SHOWN]) + (", …" if missing[SHOWN:] else ".")
            message = f"{self._when}, `legal` lacks {counted(len(missing), 'legal move')}: {some}"
            expected, actual = (counted(len(moves), "move") for moves in (legal, claimed))
            yield Failure(
                _rule_allowing(state, missing), message, self._game(), expected, actual, certainty="likely"
            )

    def _count(self, what: str, expected: int, actual: int) -> Iterator[Failure]:
        """A count cannot say which moves are wrong, so it is filed under the plainest rule for its position."""
        self._compared.move_counts += 1
        if actual != expected:
            rule = "leather.one-cell" if self._state.leather_due else "place.anywhere"
            rule = "end.no-more-moves" if self._state.is_over else rule
            yield Failure(
                rule, f"{self._when}, {what} is wrong.", self._game(), expected, actual, certainty="likely"
            )

    def _refusal(self, claim: IllegalJson) -> Iterator[Failure]:
        self._compared.refusals += 1
        move = parse_move(claim.move)
        if not (error := refusal(self._state, move)):
            rule = claim.rule if claim.rule and claim.rule in rules() else _rule_allowing(self._state, [move])
            message = f"{self._when}, `{move}` is said to be illegal, but it is legal."
            yield Failure(rule, message, self._game(move), "legal", "illegal", certainty="likely")
        elif claim.rule is not UNSET and claim.rule not in (error.rule, *error.also):
            message = f"{self._when}, `{move}` is illegal under another rule than is said: {error.reason}."
            yield Failure(error.rule, message, self._game(move), error.rule, excerpt(claim.rule))

    def _result(self) -> Iterator[Failure]:
        document, state = self._entry.document, self._state
        given = {"scores": document.scores, "winner": document.winner}
        claims: dict[str, Any] = {key: value for key, value in given.items() if value not in (None, UNSET)}
        self._compared.finished += state.is_over
        self._compared.results += bool(claims)
        if claims and not state.is_over:
            spaces = " and ".join(str(player.time) for player in state.players)
            message = f"The record claims a result, but {self._when.lower()} the tokens are on {spaces}."
            yield Failure("end.both-home", message, self._game(), dict.fromkeys(claims), claims)
        if wrong := _mismatches(state, StateView(**claims)):
            yield _wrong_claim(self._game(), wrong)

    def _margin(self, claimed: int) -> Iterator[Failure]:
        """The result of best play from the first position. A finished game has to end with that result."""
        if not (best := solve(self._states[0], self._timeout)):
            raise self._too_slow("`margin`")
        self._compared.margins += 1
        if claimed != best.margin:
            message = "`margin` is not the result of best play."
            yield Failure(
                "score.winner", message, replace(self._game(), moves=best.moves), best.margin, claimed
            )
        if result := scores(self._state):
            expected = {"margin": best.margin, "winner": best.winner}
            actual = {"margin": result[0] - result[1], "winner": winner(self._state)}
            if actual != expected:
                yield Failure(
                    "score.winner", "The moves are not a best line.", self._game(), expected, actual
                )

    def _perft(self, depth: int, claimed: int) -> Iterator[Failure]:
        what = f"`perft` at depth {depth}"
        try:
            count = count_sequences(self._state, depth, Clock(self._timeout))
        except OutOfTime:
            raise self._too_slow(what) from None
        yield from self._count(what, count, claimed)

    def _too_slow(self, what: str) -> InputError:
        return InputError(f"{what} could not be checked in {self._timeout:g} s; --timeout allows more")

    def _request(self, request: AnnotatedRequest) -> Iterator[Failure]:
        if request.cmd == "play":
            if request.move is UNSET:
                raise InputError("`play` needs a `move`")
            if request.rule is UNSET:
                yield from self._play(parse_move(request.move))
            else:
                yield from self._refusal(IllegalJson(request.move, request.rule))
        elif request.move is not UNSET or request.rule is not UNSET:
            raise InputError("only `play` can have a `move` or a `rule`")
        elif request.cmd == "undo":
            if not self._moves:
                raise InputError("`undo` has no move to take back")
            self._take_back(1)
        elif request.cmd != "moves":
            self._take_back(len(self._moves))
        yield from self._position(request)


def _listed(state: State, items: Sequence[str | dict[str, Any]]) -> list[Move]:
    """As in a reply to `moves`, each is text or parts."""
    dialect = Dialect(Hello(PROTOCOL), state.ruleset)

    def text_of(parts: dict[str, Any]) -> str:
        try:
            return dialect.assembled(convert(parts, MoveParts), state.ruleset, state.circle, STANDARD)
        except Breach as breach:
            raise InputError(breach.message) from None

    return [parse_move(item if isinstance(item, str) else text_of(item)) for item in items]


def _rule_allowing(state: State, missing: Sequence[Move]) -> str:
    """The plainest rule that allows the first of these legal moves, and the others with its patch."""
    first = missing[0]
    if not isinstance(first, Buy):
        return "advance.always-allowed" if isinstance(first, Advance) else "leather.one-cell"
    patch = state.ruleset.patch[first.patch]
    lacking = {move.cells for move in missing if isinstance(move, Buy) and move.patch == patch.id}
    present = {move.cells for move in placements(state, patch.id)} - lacking
    if not present:
        return "buy.exact-price" if patch.cost == state.players[state.mover].buttons else "buy.next-three"
    lacking_figures, present_figures = (set(map(in_corner, cells)) for cells in (lacking, present))
    for face in (set(patch.shape.rotations), set(patch.shape.orientations) - set(patch.shape.rotations)):
        if present_figures <= face and lacking_figures.isdisjoint(face):
            return "place.reflect"
    if lacking_figures.isdisjoint(present_figures):
        return "place.rotate"
    if all(any(0 in cell or SIDE - 1 in cell for cell in cells) for cells in lacking):
        return "place.edges"
    return "place.anywhere"


def _mismatches(state: State, claim: StateView) -> list[Mismatch]:
    return mismatches(state, (scores(state), winner(state)), claim)


def _wrong_claim(game: Record, wrong: list[Mismatch]) -> Failure:
    by_path = {m.field if m.seat is None else f"players[{m.seat}].{m.field}": m for m in wrong}
    expected = {path: mismatch.expected for path, mismatch in by_path.items()}
    actual = {path: mismatch.actual for path, mismatch in by_path.items()}
    if not game.moves:
        message = "What is said of the first position is wrong."
        return Failure(_OF_THE_SETUP[wrong[0].field], message, game, expected, actual, certainty="likely")
    states = game.states()
    # The turn began with its action, unless the record began later. Only leather can have followed.
    first = max((index for index, move in enumerate(game.moves) if not isinstance(move, Leather)), default=0)
    before, after = states[first], states[-1]
    plainest = _plainest_rules(before, game.moves[first], after)
    topics = {_topic(mismatch, after) for mismatch in wrong}
    rule = next(rule for topic, rule in plainest.items() if topic in topics)
    moves = " then ".join(f"`{move}`" for move in game.moves[first:])
    start, end = (state.players[before.mover].time for state in (before, after))
    message = (
        f"After move {len(game.moves)}, {moves}, player {before.mover} went from space {start} to {end}."
    )
    return Failure(rule, message, game, expected, actual, certainty="likely")


_OF_THE_SETUP = {
    "turn": "setup.first-player",
    "time": "setup.time",
    "buttons": "setup.buttons",
    "circle": "setup.circle",
    **dict.fromkeys(("income", "quilt", "tile"), "setup.empty-quilts"),
    **dict.fromkeys(("leather", "leather_due"), "leather.spaces"),
    **dict.fromkeys(("scores", "winner"), "score.at-end"),
}


def _topic(mismatch: Mismatch, after: State) -> str:
    if mismatch.seat not in (None, after.last_mover):
        return "opponent"
    if mismatch.field == "turn" and None in (mismatch.expected, mismatch.actual):
        return "end"
    return "leather_due" if mismatch.field == "turn" and after.leather_due else mismatch.field


def _plainest_rules(before: State, action: Move, after: State) -> dict[str, str]:
    """One game cannot tell causes apart, so a wrong claim is filed under the plainest rule for its turn.

    The topics stand in the order of cause and effect, and the first that is wrong counts.
    """
    seat, is_advance = before.mover, isinstance(action, Advance)
    start, end, other = before.players[seat].time, after.players[seat].time, after.players[1 - seat].time
    plainest = {
        "time": "advance.past-opponent" if is_advance else "buy.time",
        "end": "end.both-home",
        "leather_due": "leather.spaces",
        "circle": "advance.nothing-else" if is_advance else "buy.token-moves",
        "income": "patch.income",
        "opponent": "turn.opponent-untouched",
        "quilt": "place.permanent" if is_advance else "place.named-cells",
        "buttons": "advance.buttons" if is_advance else "buy.pay",
        "tile": "tile.complete" if after.tile is None else "tile.award",
        "leather": "leather.spaces",
        "turn": "turn.again" if end < other else "turn.behind-moves",
        "scores": "score.empty-cells" if after.is_over else "score.at-end",
        "winner": "score.winner" if after.is_over else "score.at-end",
    }
    aim = start + before.ruleset.patch[action.patch].time if isinstance(action, Buy) else other + 1
    if end < aim:
        plainest["time"] = "end.token-stops"
    if taken := RULES.leather(before, start, end):
        plainest["leather_due"] = "leather.landing" if end in taken else "leather.passing"
    if RULES.paydays(before, start, end):
        plainest["buttons"] = "income.whole-quilt"
    if before.tile is not None:
        plainest["tile"] = "tile.first-only"
    if end == other:
        plainest["turn"] = "turn.top-moves"
    if after.is_over and RULES.score(after, 0) == RULES.score(after, 1):
        plainest["winner"] = "score.tie"
    return plainest
