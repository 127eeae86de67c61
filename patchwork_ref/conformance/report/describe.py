"""Puts a wrong reply or a breach into words, with the game that shows it."""

import json
from dataclasses import dataclass, replace

from patchwork_ref.conformance.catalogue.clue import last_move
from patchwork_ref.conformance.model.figures import MARKS, written
from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.conformance.model.parts import STANDARD
from patchwork_ref.conformance.model.quilts import covers_all
from patchwork_ref.conformance.model.script import Start, script_of
from patchwork_ref.conformance.model.trace import Trace
from patchwork_ref.conformance.model.variant import Hypothesis, Variant
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.verdict.compare import WrongReply, compare
from patchwork_ref.conformance.verdict.known import Incident
from patchwork_ref.conformance.verdict.status import group_name
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.records import Record, first_moves, is_legal
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Leather, Move, cells_of
from patchwork_ref.game.quilt import squares
from patchwork_ref.game.refusals import broken_rule, refusal
from patchwork_ref.game.rules import play
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.state import State


@dataclass(frozen=True)
class Played(Record):
    """A game that only the engine's other faults make legal. It is drawn as the engine had it."""

    positions: tuple[State, ...] = ()

    def states(self) -> list[State]:
        return list(self.positions[: len(self.moves) + 1])


def game_of(last: Moment, *then: Move) -> Record:
    """The game up to a move, or up to its opening request. `then` may be illegal."""
    game = last.start.record(moment.move for moment in last.played if moment.move)
    positions = [*(moment.reported for moment in last.line[:-1]), last.reported if then else last.after]
    if not (is_legal(game) and game.states()[-1][1:] == positions[-1][1:]):
        positions += [play(positions[-1], move) for move in then if not broken_rule(positions[-1], move)]
        game = Played(game.ruleset, game.circle, game.moves, game.start, tuple(positions))
    return first_moves(game, len(game.moves), *then)


def line_of(wrong: WrongReply) -> Trace:
    """The least of its game that leads to it."""
    return wrong.trace.only(moment.index for moment in wrong.moment.line if moment.request != "undo")


def at_setup(ruleset: Ruleset, rule: str, message: str, expected: object, actual: object) -> Failure:
    """A failure that needs no move to show."""
    start = Start(ruleset, circle_starting(ruleset, ()))
    return Failure(rule, message, start.record(), expected, actual, cases=[script_of(start)])


def _spaces(noun: str, spaces: list[int]) -> str:
    plural = f"{noun}s" if spaces[1:] else noun
    return f"the {plural} on {' and '.join(map(str, spaces))}" if spaces else ""


def last_turn(game: Record, verb: str = "went") -> str:
    if not game.moves:
        return "In the position that was loaded" if game.start else "At setup"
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


def describe(rule: str, wrong: WrongReply) -> Failure:
    difference, last = wrong.difference, last_move(wrong.moment, wrong.difference)
    reply = wrong.trace.replies[difference.index]
    if difference.move is None:
        game = game_of(last)
        message = f"{last_turn(game, 'should have gone' if difference.field == 'time' else 'went')}."
        expected, actual = {difference.path: difference.expected}, {difference.path: difference.actual}
        failure = Failure(rule, message, game, expected, actual)
        if difference.field == "tile" and last.before.tile is None:
            failure.message += _on_square(last.after)
        failure.reported = reply if isinstance(reply, StateView) else None
    else:
        game = game_of(last, difference.move)
        message = _of_move(game, str(difference.actual), reply if isinstance(reply, str) else "")
        failure = Failure(rule, message, game, difference.expected, difference.actual)
    if isinstance(game, Played):
        failure.message += " The game is shown as your engine plays it, with its other faults."
    failure.group, failure.traces = group_name(wrong), [line_of(wrong)]
    return failure


def _on_square(state: State) -> str:
    quilt, side = state.players[state.last_mover].quilt, state.ruleset.tile_side
    covered = [square for square in squares(side) if covers_all(quilt, square)]
    return "".join(f" The square from {square[0]} to {square[-1]} is covered." for square in covered[:1])


def _of_move(game: Record, actual: str, reason: str) -> str:
    move, error = game.moves[-1], refusal(first_moves(game, len(game.moves) - 1).states()[-1], game.moves[-1])
    named = f"Move {len(game.moves)}, `{move}`,"
    said = f", saying {json.dumps(excerpt(reason, 300), ensure_ascii=False)}" if reason else ""
    why = f": {error.reason}" if error else ""
    if any(cell.column < 0 for cell in cells_of(move)):
        why += " (`z` stands for the column left of `a`)"
    return {
        "refused": f"{named} is legal, but the engine refused it{said}.",
        "not listed": f"{named} is legal, but the engine does not list it.",
        "accepted": f"{named} is illegal{why}. The engine did not refuse it.",
        "listed": f"{named} is illegal{why}. The engine lists it.",
    }[actual]


def describe_breach(incident: Incident, variant: Variant, ruleset: Ruleset) -> Failure:
    breach, trace, index = incident
    failure = at_setup(
        ruleset, breach.rule, breach.message, "one well-formed reply", breach.reply or "no reply"
    )
    failure.request, failure.reply, failure.stderr = breach.request, breach.reply, breach.stderr
    failure.group = breach.rule
    if trace:
        sent = trace.only(range(index + 1))
        last = compare(variant, trace.only(range(index))).last
        then = filter(None, [trace.requests[index].move])
        failure.game = game_of(last, *then) if last else trace.start.record()
        failure.traces = [sent]
        if trace.broke_down and failure.split_game()[1]:
            failure.findings.append("The last move is illegal, and was sent to see it refused.")
        failure.cases = [sent.script] if not trace.start.is_dealt and trace.sending == STANDARD else []
        if breach.rule == "setup.circle":
            failure.expected = {"circle": f"each patch once, and patch {ruleset.last_patch} last"}
            failure.actual = {"circle": trace.start.circle}
    return failure


def with_hypothesis(failure: Failure, hypothesis: Hypothesis) -> Failure:
    failure = replace(failure, hint=hypothesis.sentence, subject=hypothesis.subject, hypothesis=hypothesis)
    if entry := hypothesis.entry:
        failure.entry = entry.patch, entry.name, written(entry.ours), written(entry.theirs)
    elif hypothesis.subject and (mark := hypothesis.figures[0]).name in MARKS:
        failure.mark = mark.name.removesuffix("s"), next(iter(mark.ours), None), next(iter(mark.theirs), None)
    return failure
