"""Puts a difference or a breach into words, with the game that shows it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.referee import Difference, Referee
from patchwork_ref.conformance.protocol.messages import Breach
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.suite.scripts import START, Ask, Script
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.records import Record, first_moves, is_legal
from patchwork_ref.game.moves import Leather, Move
from patchwork_ref.game.refusals import broken_rule, refusal
from patchwork_ref.game.rules import play
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.state import State


@dataclass(frozen=True)
class Played(Record):
    """A game that only the engine's other deviations make legal. It is drawn as the engine had it."""

    positions: tuple[State, ...] = ()

    def states(self) -> list[State]:
        return list(self.positions[: len(self.moves) + 1])


def game_of(referee: Referee, ply: int, *then: Move) -> Record:
    ruleset, circle = referee.trace.ruleset, referee.trace.circle
    game = Record(
        ruleset,
        circle_starting(ruleset, (p for p in circle if p in ruleset.patch)),
        tuple(referee.moves[:ply]),
    )
    positions = (*referee.states[:ply], referee.states[ply] if then else referee.due[ply])
    if not (is_legal(game) and game.states()[-1][1:] == positions[-1][1:]):
        after = [play(positions[-1], move) for move in then if not broken_rule(positions[-1], move)]
        game = Played(ruleset, game.circle, game.moves, positions=(*positions, *after))
    return first_moves(game, ply, *then)


def script_of(trace: Trace) -> Script:
    """A move that was refused is only tried, so that no other is played in its place."""
    refused = {index for index, reply in enumerate(trace.replies) if isinstance(reply, str)}
    asks = (Ask("probe", ask.move) if index in refused else ask for index, ask in enumerate(trace.asks))
    return Script(trace.ruleset, trace.circle, tuple(asks))


def at_setup(ruleset: Ruleset, rule: str, message: str, expected: object, actual: object) -> Failure:
    """A failure that needs no move to show."""
    game = Record(ruleset, circle_starting(ruleset, ()))
    return Failure(rule, message, game, expected, actual, cases=[Script(ruleset, game.circle, (START,))])


def _spaces(noun: str, spaces: list[int]) -> str:
    return f"the {noun}{'s' * (len(spaces) > 1)} on {' and '.join(map(str, spaces))}" if spaces else ""


def last_turn(game: Record, verb: str = "went") -> str:
    if not game.moves:
        return "At setup"
    states, count = game.states(), len(game.moves)
    first = max((index for index, move in enumerate(game.moves) if not isinstance(move, Leather)), default=0)
    seat, before = states[first].mover, states[first]
    start, end = before.players[seat].time, states[-1].players[seat].time
    paydays = _spaces("payday", [space for space in before.ruleset.paydays if start < space <= end])
    leather = _spaces("leather", [space for space in before.leather if start < space <= end])
    reached = f", reaching {' and '.join(filter(None, (paydays, leather)))}" if paydays or leather else ""
    moves = " then ".join(f"`{move}`" for move in game.moves[first:])
    over = ", and the game ended" if states[-1].is_over else ""
    return f"After move {count}, {moves}, player {seat} {verb} from space {start} to {end}{reached}{over}"


def describe(rule: str, referee: Referee, differences: Sequence[Difference]) -> Failure:
    """The differences are those of one reply, and the first is the one that matters."""
    first, trace = differences[0], referee.trace
    if first.move is None:
        game = game_of(referee, first.ply)
        expected = {difference.path: difference.expected for difference in differences}
        actual = {difference.path: difference.actual for difference in differences}
        verb = "should have gone" if first.field == "time" else "went"
        return Failure(rule, f"{last_turn(game, verb)}.", game, expected, actual)
    move, reply = f"Move {first.ply + 1}, `{first.move}`,", trace.replies[first.index]
    said = (
        f", saying {json.dumps(excerpt(reply, 300), ensure_ascii=False)}"
        if reply and isinstance(reply, str)
        else ""
    )
    game = game_of(referee, first.ply, first.move)
    error = refusal(first_moves(game, first.ply).states()[-1], first.move)
    why = f": {error.reason}" if error else ""
    message = {
        "refused": f"{move} is legal, but the engine refused it{said}.",
        "not listed": f"{move} is legal, but the engine does not list it.",
        "accepted": f"{move} is illegal{why}. The engine played it.",
        "listed": f"{move} is illegal{why}. The engine lists it.",
    }[str(first.actual)]
    return Failure(rule, message, game, first.expected, first.actual)


def with_exchange(failure: Failure, breach: Breach) -> Failure:
    failure.expected, failure.actual = "one well-formed reply", breach.reply or "no reply"
    failure.request, failure.reply, failure.stderr = breach.request, breach.reply, breach.stderr
    return failure
