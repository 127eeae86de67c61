"""Checks what a game record claims."""

from msgspec.structs import replace

from patchwork_ref.conformance import symptoms
from patchwork_ref.conformance.cases import Case
from patchwork_ref.conformance.diagnosis import diagnose
from patchwork_ref.conformance.evidence import Evidence
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.traces import Finding, Trace
from patchwork_ref.conformance.wording import describe
from patchwork_ref.formats.records import Entry, Record, first_moves
from patchwork_ref.formats.states import StateView, differences
from patchwork_ref.game.legality import IllegalMove
from patchwork_ref.game.moves import Leather
from patchwork_ref.game.setup import set_up
from patchwork_ref.game.turns import play


def verify(entry: Entry) -> Failure | None:
    """The first thing wrong with a record, if any."""
    failure = _first_failure(entry)
    if failure:
        failure.place = entry.place
    return failure


def _first_failure(entry: Entry) -> Failure | None:
    record = entry.record
    state = set_up(record.ruleset, record.circle)
    for number, (move, claim) in enumerate(zip(record.moves, entry.states, strict=True), 1):
        try:
            state = play(state, move)
        except IllegalMove as error:
            message = f"Move {number}, `{move}`, is illegal: {error.reason}."
            return Failure(error.rule, message, first_moves(record, number), "a legal move", str(move))
        if claim and differences(state, claim):
            return _wrong_claim(first_moves(record, number), claim)
    claims = {key: value for key in ("scores", "winner") if (value := getattr(entry, key)) is not None}
    if claims and not state.is_over:
        spaces = " and ".join(str(player.time) for player in state.players)
        message = (
            f"The record claims a result, but after move {len(record.moves)} the tokens are on {spaces}."
        )
        return Failure("end.both-home", message, record, dict.fromkeys(claims), claims)
    result = replace(StateView(), **claims)
    return _wrong_claim(record, result) if differences(state, result) else None


def _wrong_claim(game: Record, claim: StateView) -> Failure:
    case = Case(game)
    first = max(index for index, move in enumerate(game.moves) if not isinstance(move, Leather))
    reading = symptoms.read(case.states[first], game.moves[first], case.states[-1], claim, set())
    findings = [
        Finding(
            game, len(game.moves), "state", symptom.marks - {"tile-points"}, differences=symptom.differences
        )
        for symptom in reading.symptoms
    ]
    (cause,) = diagnose(Evidence([Trace.of_finding(case, findings[0])]), plain_only=True)
    return describe(findings[0], cause.suspect.rule)
