"""Scripts with every run of three requests, and with each event taken back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import cast

from patchwork_ref.conformance.catalogue.enumerated import Entries
from patchwork_ref.conformance.catalogue.enumerated.kinds import OPENINGS
from patchwork_ref.conformance.catalogue.enumerated.orders import (
    EVENTS,
    RUNS,
    TAKEN_BACK,
    Run,
    features_of,
    runs_in,
)
from patchwork_ref.conformance.model.illegal import probes
from patchwork_ref.conformance.model.script import DEAL, START, UNDO, Ask, Script
from patchwork_ref.conformance.suite.generate import pick, play_out, thrifty
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.moves import ADVANCE
from patchwork_ref.game.rules import legal_moves, play, scores
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import set_up, shuffled_circle
from tools.search.lines import Chain, across_undo, straight, useful
from tools.search.shopping import played

# An engine finds these out last, when it may have begun to make the move.
LATE_RULES = ("place.no-overlap", "place.on-quilt")
# A walk starts a new game before it has played so many moves, and so never comes to the end of one.
LONGEST_WALK = 12
OTHER_ENDINGS = 40


def _walk(runs: Iterable[Run]) -> list[str]:
    """Requests that hold each of the runs."""
    walk = ["start"]
    for run in runs:
        if run not in runs_in(walk):
            if _standing(walk) >= LONGEST_WALK:
                walk.append("start")
            while _standing(walk) < run.count("undo"):
                walk.append("play")
            walk += [*run[walk[-1] == run[0] :], "play"]
    return walk


def _standing(walk: Sequence[str]) -> int:
    game = walk[max(index for index, request in enumerate(walk) if request in OPENINGS) :]
    return game.count("play") - game.count("undo")


def _scripts(rules: Ruleset, walk: Sequence[str], rng: Random) -> Iterator[Script]:
    """Each game has its own circle and buys what it can, so that no two of its lists are alike."""
    openings = [index for index, request in enumerate(walk) if request in OPENINGS]
    for first, last in zip(openings, [*openings[1:], len(walk)], strict=True):
        is_dealt, states = walk[first] == "deal", [set_up(rules, shuffled_circle(rules, rng))]
        asks = [DEAL if is_dealt else START]
        for request in walk[first + 1 : last]:
            state = states[-1]
            circle = () if is_dealt else state.circle
            if request == "play":
                move = ADVANCE if is_dealt else pick(legal_moves(state), rng)
                asks.append(Ask("play", move, (), circle))
                states.append(play(state, move))
            elif request == "probe":
                tried = probes(state, rng)
                fitting = (
                    p for p in tried if (p.kind == "leather not due" if is_dealt else p.rule in LATE_RULES)
                )
                probe = next(fitting, tried[0])
                asks.append(Ask("probe", probe.move, (probe,), circle))
            elif request == "undo":
                asks.append(UNDO)
                states.pop()
            else:
                asks.append(Ask("moves", circle=circle))
        yield Script(rules, () if is_dealt else states[0].circle, tuple(asks), follows=bool(first))


def order_chains(rules: Ruleset, wanted: Entries, rng: Random) -> Iterator[Chain]:
    """One for each set of features that scripts can need."""
    runs = sorted(cast(set[Run], set().union(*(wanted[kind] for kind in RUNS))))
    for needs in (set(), {"undo"}, {"deal"}, {"deal", "undo"}):
        walk = _walk(run for run in runs if features_of(run) & {"deal", "undo"} == needs)
        yield from useful([list(_scripts(rules, walk, rng))], wanted)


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


def _detours(game: Record, wanted: Entries, rng: Random) -> Iterator[Chain]:
    """What an undo forgets may show only on another way, as with a tile that stays."""
    for count, moment in enumerate(played(game), 1):
        events = {(event, moment.before.mover) for event, holds in EVENTS.items() if holds(moment)}
        if not (events & wanted[TAKEN_BACK]) or moment.after.is_over:
            continue
        if other := _other_ending(first_moves(game, count), count - 1, rng):
            yield across_undo(straight(first_moves(game, count)), straight(other))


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
    script = straight(game)
    plays = script.asks[1:]
    singly = [ask for move in plays for ask in (move, UNDO, move)]
    back: list[Ask] = []
    for number, move in enumerate(reversed(plays)):
        back += [UNDO, Ask("moves", circle=move.circle)] if number % 6 == 0 else [UNDO]
    return replace(script, asks=(START, *singly, *back, *plays))


def undo_chains(games: Sequence[Record], wanted: Entries, rng: Random) -> Iterator[Chain]:
    for chain in _tie_detours(games, rng):
        yield next(useful([chain], wanted), chain)
    for game in games:
        yield from useful(_detours(game, wanted, rng), wanted)
    # The longest game goes round the circle and all but empties it.
    yield [_all_the_way_back(max(games, key=lambda game: len(game.moves)))]
