"""Two things that must be true of what any report says. Neither is worked out the way that the diagnosis does it."""

import re
from collections.abc import Iterator, Sequence

from patchwork_ref.conformance.model.trace import Trace
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.verdict.compare import WrongReply, compare
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.rulebook import section_of
from patchwork_ref.game.moves import Advance, Buy, Leather, Move, cells_of
from patchwork_ref.game.quilt import Cell
from patchwork_ref.game.state import State

_SHARED = re.compile(r"Every wrong reply has the same (patch|place on the quilt|player): (.+?)\. ")


def contradicted(failures: Sequence[Failure], traces: Sequence[Trace]) -> Iterator[str]:
    """Sentences that a patch, a place or a player matters, in a run that has a wrong reply with another."""
    variant = Variant(tuple(failure.hypothesis for failure in failures if failure.hypothesis))
    for failure in failures:
        for found in filter(None, map(_SHARED.match, failure.findings)):
            wrongs = (
                w for trace in traces for w in compare(variant, trace).wrong if w.field == failure.group
            )
            if {value for wrong in wrongs for value in _values(found[1], wrong)} != {found[2]}:
                yield f"{failure.rule}: {found[0]}"


def _values(trait: str, wrong: WrongReply) -> Iterator[str]:
    moment, difference = wrong.moment, wrong.difference
    moves: list[Move | None] = [*map(parse_move, difference.moves)] or [difference.move or moment.action.move]
    for move in moves:
        cells = cells_of(move) if move else ()
        if trait == "player":
            yield f"player {moment.before.mover}"
        elif trait == "patch":
            yield f"patch {getattr(move, 'patch', None)}"
        else:
            yield str(Cell(*map(min, zip(*cells, strict=True)))) if cells else ""


def is_exercised(failure: Failure, has_every_field: bool) -> bool:
    """By the last turn of its game. A field that is not reported may have gone wrong in any earlier one."""
    game, refused = failure.split_game()
    states = game.states()
    turns = list(zip(states, game.moves, states[1:], strict=False))
    if refused or not isinstance(failure.expected, dict):
        # Whether a move is allowed depends on the offer, the purse and the leather, which earlier moves have made.
        return True
    actions = [number for number, move in enumerate(game.moves) if not isinstance(move, Leather)]
    counted = turns[actions[-1] :] if has_every_field and actions else turns
    return not turns or any(_exercises(failure, *turn) for turn in counted)


def _exercises(failure: Failure, before: State, move: Move, after: State) -> bool:
    rules, seat = before.ruleset, before.mover
    start, end = before.players[seat].time, after.players[seat].time
    touched = range(start if failure.rule == "income.once" else start + 1, end + 1)
    match section_of(failure.rule):
        case "income":
            return any(space in touched for space in rules.paydays) or "income" in str(failure.expected)
        case "leather":
            return any(space in touched for space in rules.leather) or "leather" in str(failure.expected)
        case "advance":
            return isinstance(move, Advance)
        case "buy":
            return isinstance(move, Buy)
        case "place":
            return not isinstance(move, Advance)
        case _:
            return True
