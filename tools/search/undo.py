"""Games in which moves are taken back."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from patchwork_ref.conformance.catalogue.enumerated.orders import EVENTS, TAKEN_BACK
from patchwork_ref.conformance.model.moment import Moment, moments_of
from patchwork_ref.conformance.model.script import (
    MOVES,
    UNDO,
    Request,
    Script,
    Start,
    plays,
    script_of,
    straight,
)
from patchwork_ref.conformance.suite.generate import play_out, thrifty
from patchwork_ref.conformance.suite.wanted import Wanted, wanted_of
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.rules import scores
from patchwork_ref.game.ruleset import Ruleset
from tools.search.chains import Chain, across_undo, useful

OTHER_ENDINGS = 40
# On the way back from the end of a game, there is a list after so many moves.
BETWEEN_LISTS = 6


def _other_ending(game: Record, cut: int, rng: Random) -> Record | None:
    """One in which the tile or the first token home is not as it became after the cut."""
    first, last = game.states()[cut], game.states()[-1]
    for _ in range(OTHER_ENDINGS):
        other = play_out(first_moves(game, cut), (thrifty, thrifty), rng)
        end = other.states()[-1]
        if last.is_over and end.last_mover == last.last_mover:
            continue
        if last.tile == first.tile or end.tile != last.tile:
            return other
    return None


def _eventful(game: Record, wanted: Wanted) -> Iterator[Moment]:
    """The moves with an event that has not been taken back yet."""
    _, *moments = moments_of(straight(game))
    for moment in moments:
        if any(
            EVENTS[event](moment) and (event, moment.before.mover) in wanted[TAKEN_BACK] for event in EVENTS
        ):
            yield moment


def _detours(game: Record, wanted: Wanted, rng: Random) -> Iterator[Chain]:
    """What an undo forgets may show only on another way, as with a tile that stays."""
    for moment in _eventful(game, wanted):
        so_far = first_moves(game, moment.index)
        if not moment.after.is_over and (other := _other_ending(so_far, moment.index - 1, rng)):
            yield across_undo(straight(so_far), straight(other))


def _played_again(game: Record, wanted: Wanted) -> Iterator[Chain]:
    """For a move that has no other way, as on a full quilt."""
    for moment in _eventful(game, wanted):
        so_far = first_moves(game, moment.index)
        yield [straight(so_far, UNDO, *plays(so_far.moves[-1:]))]


def _tie_detours(games: Iterable[Record], rng: Random) -> Iterator[Chain]:
    """Who got home first shows only in a tie. For each seat, one follows an ending in which the other did."""
    seats = {0, 1}
    for game in games:
        last = game.states()[-1]
        is_tie = (result := scores(last)) and result[0] == result[1]
        if is_tie and last.last_mover in seats and (other := _other_ending(game, len(game.moves) - 8, rng)):
            seats.remove(last.last_mover)
            yield across_undo(straight(other), straight(game))


def _all_the_way_back(game: Record) -> Script:
    """Each move is taken back at once and played again. Then all are, with a list now and then."""
    forward = plays(game.moves)
    singly = [request for move in forward for request in (move, UNDO, move)]
    back: list[Request] = []
    for number in range(len(forward)):
        back += [UNDO] if number % BETWEEN_LISTS else [UNDO, MOVES]
    return script_of(Start(game.ruleset, game.circle), [*singly, *back, *forward])


def undo_chains(rules: Ruleset, games: Sequence[Record], rng: Random) -> Iterator[Chain]:
    wanted = wanted_of(rules, [TAKEN_BACK])
    for chain in _tie_detours(games, rng):
        yield next(useful([chain], wanted), chain)
    for game in games:
        yield from useful(_detours(game, wanted, rng), wanted)
    for game in games:
        yield from useful(_played_again(game, wanted), wanted)
    # The longest game goes round the circle and all but empties it.
    yield [_all_the_way_back(max(games, key=lambda game: len(game.moves)))]
