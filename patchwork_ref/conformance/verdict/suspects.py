"""The rules that a wrong reply could be breaking."""

from collections.abc import Collection, Iterator
from functools import cache

from patchwork_ref.conformance.catalogue.goals import GOALS, SIGNS, Sign
from patchwork_ref.conformance.model.fields import FIELD_OF, Fields, read_by
from patchwork_ref.conformance.model.script import Start
from patchwork_ref.conformance.model.tags import ANY_EXTENT, move_tags
from patchwork_ref.conformance.verdict.compare import WrongReply
from patchwork_ref.game.moves import Move
from patchwork_ref.game.state import State

FRESH_START, GAME_UNCHANGED = "setup.fresh-start", "protocol.game-unchanged"
LOAD, REPEATABLE, UNDO = "protocol.load", "protocol.repeatable", "protocol.undo"


def rules_of_the_game(wrong: WrongReply, reported: Fields) -> set[str]:
    """Those that its move exercised and that write its field, and those upstream through unreported fields."""
    if wrong.is_of_load:
        return {LOAD}
    way, tags = wrong.way, wrong.tags
    exercised = {rule for rule, sign in _signs_in(way) if sign.fits(way, tags, reported)}
    return (exercised or {rule for rule, _ in _signs_in(way)}) | _upstream(wrong.field, reported)


def rules_allowing(start: Start, state: State, move: Move) -> set[str]:
    tags = ANY_EXTENT.union(move_tags(start, state, move))
    return {rule for rule, sign in _signs_in("denied") if sign.tags <= tags and not sign.unless}


def rules_of_history(wrong: WrongReply) -> Iterator[str]:
    """Those by which a reply depends on more than the moves of its game."""
    trace, moment = wrong.trace, wrong.moment
    yield REPEATABLE
    if trace.previous:
        yield FRESH_START
    if trace.start.position:
        yield LOAD
    if moment.undos:
        yield UNDO
    if len(moment.line) <= moment.index:
        yield GAME_UNCHANGED


def seen_in(fields: Collection[str]) -> set[str]:
    """The rules that have a goal or a sign in one of these fields."""
    needs = ((rule, goals.field) for rule in GOALS for ways in GOALS[rule] for goals in ways[:1])
    signs = ((rule, sign.field) for rule in SIGNS for sign in SIGNS[rule] if not sign.unless)
    return {rule for rule, way in (*needs, *signs) if FIELD_OF.get(way) in fields}


@cache
def _signs_in(way: str) -> list[tuple[str, Sign]]:
    return [(rule, sign) for rule, signs in SIGNS.items() for sign in signs if sign.field == way]


@cache
def _upstream(field: str, reported: Fields) -> set[str]:
    unreported = read_by(field, reported) - reported
    return {
        rule for rule, signs in SIGNS.items() if any(FIELD_OF[sign.field] in unreported for sign in signs)
    }
