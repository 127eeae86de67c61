"""Scoring."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from operator import sub

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.goals import (
    each,
    either,
    hinted,
    once,
    shown,
    sign,
)
from patchwork_ref.conformance.catalogue.hypotheses import (
    Guess,
    deviates,
    fitted,
    more,
    setting,
    way,
)
from patchwork_ref.conformance.model.variant import At
from patchwork_ref.game.quilt import AREA, CELLS, SIDE
from patchwork_ref.game.state import Player

_WINNERS = either("winner", 0, 1)

shown("score.at-end", *(sign(field, "not-over", cases=once) for field in ("scores", "winner")))
hinted("score.at-end", sign("buttons", "game-over"), sign("other", "game-over"))
shown("score.buttons", sign("scores", "game-over", cases=_WINNERS))
shown("score.empty-cells", sign("scores", "game-over", cases=_WINNERS))
shown("score.tile", sign("scores", "tile-won", cases=either("tile-holder", 0, 1)))
hinted("score.tile", sign("winner", "tile-decides", unless="scores"))
shown("score.negative", sign("scores", "negative", cases=once))
shown(
    "score.winner", sign("winner", "not-tied", cases=each(("winner", 0), ("winner", 1), "close", "negative"))
)
hinted("score.winner", sign("winner", "game-over"))
shown("score.tie", sign("winner", "tied", cases=_WINNERS))
shown(
    "score.tie",
    sign(
        "winner",
        "tied",
        cases=each(*((lead, what) for lead in ("more", "less") for what in ("buttons", "tile"))),
    ),
)
hinted("score.tie", sign("scores", "tied"))


def _plus(points: Callable[[At, Player], int]) -> Callable[[At], object]:
    return lambda at: at.usual + points(at, at.state.players[at.seat])


def _ahead_in(figure: Callable[[Player], int], otherwise: Callable[[At], object]) -> Callable[[At], object]:
    def leader(at: At) -> object:
        first, second = map(figure, at.state.players)
        return None if not at.state.is_over else otherwise(at) if first == second else int(second > first)

    return leader


def _a_point_for_the_tie(at: At) -> object:
    result = at.usual
    if not result or result[0] != result[1] or not at.state.is_over:
        return result
    return tuple(score + 1 if seat == at.match.tie(at.state) else score for seat, score in enumerate(result))


def _lower_wins(at: At) -> object:
    result = at.match.scores(at.state)
    return at.usual if at.usual is None or not result or result[0] == result[1] else 1 - at.usual


deviates(
    "score.at-end",
    "Running scores are reported.",
    scores=lambda at: (at.match.score(at.state, 0), at.match.score(at.state, 1)),
)
deviates("score.at-end", "Scores of 0 are reported before the end.", scores=lambda at: at.usual or (0, 0))
deviates(
    "score.at-end",
    "The leader is reported as the winner before the end.",
    winner=lambda at: at.again(state=at.state._replace(turn=None)),
)
deviates("score.buttons", "Buttons do not score.", score=_plus(lambda at, player: -player.buttons))
deviates(
    "score.buttons",
    "The buttons drawn on the quilt score too.",
    score=_plus(lambda at, player: player.income),
)
deviates("score.buttons", "The two scores are swapped.", scores=lambda at: at.usual and at.usual[::-1])
deviates(
    "score.empty-cells",
    "Cells under leather count as empty.",
    score=_plus(lambda at, _: -at.rules.empty_penalty * len(at.match.leather_of(at.seat))),
)
deviates(
    "score.empty-cells",
    "The covered cells cost points, not the empty ones.",
    score=_plus(lambda at, player: at.rules.empty_penalty * (2 * player.quilt.empty_cells - AREA)),
)
deviates(
    "score.empty-cells",
    "The empty cells of the opponent's quilt are counted.",
    score=lambda at: at.again(state=setting(at.state, at.seat, quilt=at.state.players[1 - at.seat].quilt)),
)
for _where, _skipped in {
    "row 9": lambda cell: cell.row == SIDE - 1,
    "column i": lambda cell: cell.column == SIDE - 1,
    "row 9 and column i": lambda cell: SIDE - 1 in cell,
    "i9": lambda cell: cell == CELLS[-1],
}.items():
    deviates(
        "score.empty-cells",
        f"Empty cells in {_where} are not counted.",
        score=partial(
            lambda cells, at: at.again(
                state=setting(at.state, at.seat, quilt=at.state.players[at.seat].quilt.covering(cells))
            ),
            tuple(filter(_skipped, CELLS)),
        ),
    )
for _seat in (0, 1):
    deviates(
        "score.tile",
        f"The tile scores nothing for player {_seat}.",
        score=_plus(
            partial(
                lambda seat, at, _: -at.rules.tile_points if at.state.tile == at.seat == seat else 0, _seat
            )
        ),
    )
deviates("score.negative", "A score below zero is raised to zero.", score=lambda at: max(0, at.usual))
deviates("score.negative", "A score below zero loses its sign.", score=lambda at: abs(at.usual))
deviates("score.winner", "The lower score wins.", winner=_lower_wins)
deviates(
    "score.winner",
    "The player with more buttons wins.",
    winner=_ahead_in(lambda player: player.buttons, lambda at: 0),
)
deviates(
    "score.winner",
    "The player with more buttons wins, unless the scores are equal.",
    winner=lambda at: (
        at.usual
        if len(set(at.match.scores(at.state) or ())) < 2
        else int(at.state.players[1].buttons > at.state.players[0].buttons)
    ),
)
for _seat in (0, 1):
    deviates("score.tie", f"A tie goes to player {_seat}.", tie=partial(lambda seat, at: seat, _seat))
deviates("score.tie", "A tie goes to the player who finished last.", tie=lambda at: at.state.last_mover)
deviates("score.tie", "A tie is broken by adding a point to the winner's score.", scores=_a_point_for_the_tie)
deviates(
    "score.tie", "The tile breaks a tie.", tie=lambda at: at.usual if at.state.tile is None else at.state.tile
)
for _what, _figure in {
    "more buttons": lambda player: player.buttons,
    "more income": lambda player: player.income,
    "fewer empty cells": lambda player: -player.quilt.empty_cells,
}.items():
    deviates(
        "score.tie", f"A tie goes to the player with {_what}.", tie=_ahead_in(_figure, lambda at: at.usual)
    )


@fitted
def points(clue: Clue) -> Iterator[Guess]:
    expected, actual = clue.difference.expected, clue.difference.actual
    if clue.field == "winner" and actual not in (0, 1):
        yield way("score.tie", "A tie is a draw.", tie=lambda at: actual)
    if clue.field == "winner":
        yield ("tile_points", 0), 0
    if not (clue.field == "scores" and isinstance(expected, tuple) and isinstance(actual, tuple)):
        return
    # Each gap is tried against each quilt, in case the scores are swapped as well.
    for gap, (seat, player) in product(map(sub, actual, expected), enumerate(clue.reported.players)):
        empty = player.quilt.empty_cells
        if gap and clue.reported.tile == seat:
            yield ("tile_points", 0), clue.rules.tile_points + gap
        if gap and empty and not gap % empty:
            yield ("empty_penalty", 0), clue.rules.empty_penalty - gap // empty
    if (extra := actual[0] - expected[0]) == actual[1] - expected[1]:
        yield way(
            "score.buttons", f"Each score has {more(extra, 'point')}.", score=lambda at: at.usual + extra
        )
