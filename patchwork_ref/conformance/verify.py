"""Checks what a game record claims."""

from dataclasses import dataclass

from patchwork_ref.conformance.report import Failure
from patchwork_ref.formats.records import Entry, Record, first_moves, first_state
from patchwork_ref.formats.states import Mismatch, StateView, mismatches
from patchwork_ref.game.moves import Advance, Buy, Leather, Move
from patchwork_ref.game.refusals import IllegalMove
from patchwork_ref.game.rules import play, scores, winner
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES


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
    state = first_state(record)
    for number, (move, claim) in enumerate(zip(record.moves, entry.states, strict=True), 1):
        try:
            state = play(state, move)
        except IllegalMove as error:
            message = f"Move {number}, `{move}`, is illegal: {error.reason}."
            return Failure(error.rule, message, first_moves(record, number), "a legal move", str(move))
        compared.states += claim is not None
        if claim and (wrong := _mismatches(state, claim)):
            return _wrong_claim(first_moves(record, number), wrong)
    claims = {key: value for key in ("scores", "winner") if (value := getattr(entry, key)) is not None}
    compared.finished += state.is_over
    compared.results += bool(claims)
    if claims and not state.is_over:
        spaces = " and ".join(str(player.time) for player in state.players)
        message = (
            f"The record claims a result, but after move {len(record.moves)} the tokens are on {spaces}."
        )
        return Failure("end.both-home", message, record, dict.fromkeys(claims), claims)
    wrong = _mismatches(state, StateView(**claims))
    return _wrong_claim(record, wrong) if wrong else None


def _mismatches(state: State, claim: StateView) -> list[Mismatch]:
    return mismatches(state, (scores(state), winner(state)), claim)


def _wrong_claim(game: Record, wrong: list[Mismatch]) -> Failure:
    states = game.states()
    # The turn began with its action. Only leather can have followed.
    first = max(index for index, move in enumerate(game.moves) if not isinstance(move, Leather))
    before, after = states[first], states[-1]
    rules = _plainest_rules(before, game.moves[first], after)
    topics = {_topic(mismatch, after) for mismatch in wrong}
    rule = next(rule for topic, rule in rules.items() if topic in topics)
    moves = " then ".join(f"`{move}`" for move in game.moves[first:])
    start, end = (state.players[before.mover].time for state in (before, after))
    message = (
        f"After move {len(game.moves)}, {moves}, player {before.mover} went from space {start} to {end}."
    )
    by_path = {m.field if m.seat is None else f"players[{m.seat}].{m.field}": m for m in wrong}
    expected = {path: mismatch.expected for path, mismatch in by_path.items()}
    actual = {path: mismatch.actual for path, mismatch in by_path.items()}
    return Failure(rule, message, game, expected, actual, certainty="likely")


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
    rules = {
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
        rules["time"] = "end.token-stops"
    if taken := RULES.leather(before, start, end):
        rules["leather_due"] = "leather.landing" if end in taken else "leather.passing"
    if RULES.paydays(before, start, end):
        rules["buttons"] = "income.whole-quilt"
    if before.tile is not None:
        rules["tile"] = "tile.first-only"
    if end == other:
        rules["turn"] = "turn.top-moves"
    if after.is_over and RULES.score(after, 0) == RULES.score(after, 1):
        rules["winner"] = "score.tie"
    return rules
