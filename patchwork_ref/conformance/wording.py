"""Puts findings and faults into words."""

import json

from patchwork_ref.conformance.cases import Case
from patchwork_ref.conformance.diagnosis import Cause
from patchwork_ref.conformance.messages import Fault
from patchwork_ref.conformance.probes import Probe
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.traces import Finding
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.legality import IllegalMove
from patchwork_ref.game.moves import Leather, Move
from patchwork_ref.game.state import State
from patchwork_ref.game.turns import play


def case_of(finding: Finding) -> Case:
    """The least that has to be played and asked to meet the finding again."""
    before = first_moves(finding.record, finding.index)
    if finding.kind in ("unlisted", "listed"):
        return Case(before, frozenset([finding.index]))
    if finding.kind == "accepted" and finding.move:
        error = _objection(before.states()[-1], finding.move)
        return Case(before, probes={finding.index: [Probe("", finding.move, error.rule if error else "")]})
    return Case(finding.game)


def _objection(state: State, move: Move) -> IllegalMove | None:
    try:
        play(state, move)
    except IllegalMove as error:
        return error
    return None


def _spaces(noun: str, spaces: list[int]) -> str:
    return f"the {noun}{'s' * (len(spaces) > 1)} on {' and '.join(map(str, spaces))}" if spaces else ""


def last_turn(game: Record) -> str:
    if not game.moves:
        return "At setup"
    states, count = game.states(), len(game.moves)
    first = max(index for index, move in enumerate(game.moves) if not isinstance(move, Leather))
    seat, before = states[-1].last_mover, states[first]
    start, end = before.players[seat].time, states[-1].players[seat].time
    paydays = _spaces("payday", [space for space in game.ruleset.paydays if start < space <= end])
    leather = _spaces("leather", [space for space in before.leather if space <= end])
    reached = f", reaching {' and '.join(filter(None, (paydays, leather)))}" if paydays or leather else ""
    moves = " then ".join(f"`{move}`" for move in game.moves[first:])
    over = ", and the game ended" if states[-1].is_over else ""
    return f"After move {count}, {moves}, player {seat} went from space {start} to {end}{reached}{over}"


def describe(finding: Finding, rule: str) -> Failure:
    game, cases = finding.game, [case_of(finding)]
    late = (
        " The engine had gone wrong earlier in this game, so its own buttons were carried on."
        if finding.late
        else ""
    )
    if finding.move is None:
        expected = {difference.path: difference.expected for difference in finding.differences}
        actual = {difference.path: difference.actual for difference in finding.differences}
        return Failure(rule, f"{last_turn(game)}.{late}", game, expected, actual, cases=cases)
    move = f"Move {finding.index + 1}, `{finding.move}`,"
    error = _objection(first_moves(game, finding.index).states()[-1], finding.move)
    said = f", saying {json.dumps(finding.reason, ensure_ascii=False)}" if finding.reason else ""
    why = f": {error.reason}" if error else ""
    message, right, wrong = {
        "refused": (f"{move} is legal, but the engine refused it{said}.", "accepted", "refused"),
        "unlisted": (f"{move} is legal, but the engine does not list it.", "listed", "not listed"),
        "accepted": (f"{move} is illegal{why}. The engine played it.", "refused", "accepted"),
        "listed": (f"{move} is illegal{why}. The engine lists it.", "not listed", "listed"),
    }[finding.kind]
    if finding.about_last_turn:
        message = f"{last_turn(first_moves(game, finding.index))}. {message}"
    return Failure(rule, message + late, game, right, wrong, cases=cases)


def describe_cause(cause: Cause, finding: Finding) -> Failure:
    suspect = cause.suspect
    failure = describe(finding, suspect.rule)
    failure.hint, failure.subject = suspect.hint, suspect.subject
    expected, actual = finding.differences[0][2:] if finding.differences else (None, None)
    if suspect.rule == "leather.spaces" and isinstance(expected, tuple) and isinstance(actual, tuple):
        missing, extra = sorted({*expected} - {*actual}), sorted({*actual} - {*expected})
        if suspect.mark == "leather-list" and (missing or extra):
            failure.subject = f"space {[*missing, *extra][0]}"
            parts = (("no leather", missing), ("leather", extra))
            has = ", and ".join(f"{what} on space {' or '.join(map(str, at))}" for what, at in parts if at)
            failure.hint = f"The engine has {has}."
    return failure


def describe_fault(fault: Fault, case: Case) -> Failure:
    illegal = [probe.move for probes in case.probes.values() for probe in probes]
    game = first_moves(case.record, len(case.record.moves), *illegal)
    failure = Failure(fault.rule, fault.message, game, "one well-formed reply", fault.reply or "no reply")
    failure.cases, failure.request, failure.reply, failure.stderr = (
        [case],
        fault.request,
        fault.reply,
        fault.stderr,
    )
    return failure
