"""Checks what a game record claims."""

from dataclasses import dataclass

from patchwork_ref.conformance.diagnosis.failures import describe
from patchwork_ref.conformance.diagnosis.symptoms import roots, symptom
from patchwork_ref.conformance.play.evidence import Ask, Trace
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.variant import REFERENCE
from patchwork_ref.formats.records import Entry, Record, first_moves
from patchwork_ref.formats.states import StateView, mismatches
from patchwork_ref.game.refusals import IllegalMove
from patchwork_ref.game.rules import play, scores, winner
from patchwork_ref.game.setup import set_up

# One game cannot tell causes apart, so a wrong claim is filed under the plainest rule for its field and turn.
_PLAINEST = {
    "time": [("overshoot", "end.token-stops"), ("advance", "advance.past-opponent"), ("turn", "buy.time")],
    "buttons": [("payday", "income.whole-quilt"), ("advance", "advance.buttons"), ("turn", "buy.pay")],
    "income": [("turn", "patch.income")],
    "quilt": [("advance", "place.permanent"), ("turn", "place.named-cells")],
    "circle": [("advance", "advance.nothing-else"), ("turn", "buy.token-moves")],
    "other": [("turn", "turn.opponent-untouched")],
    "turn": [("to-shared", "turn.top-moves"), ("still-behind", "turn.again"), ("turn", "turn.behind-moves")],
    "over": [("turn", "end.both-home")],
    "leather": [
        ("leather-landed", "leather.landing"),
        ("leather-passed", "leather.passing"),
        ("turn", "leather.spaces"),
    ],
    "leather-list": [("turn", "leather.spaces")],
    "tile": [("no-square", "tile.complete"), ("tile-held", "tile.first-only"), ("turn", "tile.award")],
    "scores": [("game-over", "score.empty-cells"), ("turn", "score.at-end")],
    "winner": [("tied", "score.tie"), ("game-over", "score.winner"), ("turn", "score.at-end")],
}


@dataclass
class Compared:
    finished: int = 0
    states: int = 0
    results: int = 0


def verify(entry: Entry, compared: Compared | None = None) -> Failure | None:
    """The first thing wrong with a record, if any."""
    failure = _first_failure(entry, compared or Compared())
    if failure:
        failure.place = entry.place
    return failure


def _first_failure(entry: Entry, compared: Compared) -> Failure | None:
    record = entry.record
    state = set_up(record.ruleset, record.circle)
    for number, (move, claim) in enumerate(zip(record.moves, entry.states, strict=True), 1):
        try:
            state = play(state, move)
        except IllegalMove as error:
            message = f"Move {number}, `{move}`, is illegal: {error.reason}."
            return Failure(error.rule, message, first_moves(record, number), "a legal move", str(move))
        compared.states += claim is not None
        if claim and mismatches(state, (scores(state), winner(state)), claim):
            return _wrong_claim(first_moves(record, number), claim)
    claims = {key: value for key in ("scores", "winner") if (value := getattr(entry, key)) is not None}
    compared.finished += state.is_over
    compared.results += bool(claims)
    if claims and not state.is_over:
        spaces = " and ".join(str(player.time) for player in state.players)
        message = (
            f"The record claims a result, but after move {len(record.moves)} the tokens are on {spaces}."
        )
        return Failure("end.both-home", message, record, dict.fromkeys(claims), claims)
    result = StateView(**claims)
    return _wrong_claim(record, result) if mismatches(state, (scores(state), winner(state)), result) else None


def _wrong_claim(game: Record, claim: StateView) -> Failure:
    asks = [Ask("start"), *(Ask("play", move) for move in game.moves)]
    trace = Trace(game.ruleset, game.circle, asks, [*[StateView()] * len(game.moves), claim])
    referee = Referee(REFERENCE, trace, (), {}).hear_all()
    first = next(roots(referee))
    field, tags = symptom(referee, first)
    rule = next(rule for tag, rule in _PLAINEST[field] if tag in tags)
    failure = describe(rule, referee, [first, *(other for other in referee.differences if other != first)])
    failure.certainty = "likely"
    return failure
