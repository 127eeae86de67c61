"""Seeded legal games. Random play never earns the tile, so some styles pack tightly."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from patchwork_ref.conformance.model.chance import pick
from patchwork_ref.conformance.model.quilts import (
    looseness,
    without,
)
from patchwork_ref.conformance.model.script import Start
from patchwork_ref.conformance.model.variant import REFERENCE, Match, Variant
from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import Advance, Move, cells_of
from patchwork_ref.game.quilt import CELLS, EMPTY, Cells, squares
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import shuffled_circle
from patchwork_ref.game.state import State

Style = Callable[[State, Sequence[Move], Random], Move]


def uniform(state: State, moves: Sequence[Move], rng: Random) -> Move:
    return pick(moves, rng)


def thrifty(state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Often advances, and so comes to afford the dear patches."""
    return moves[0] if rng.random() < 0.4 and isinstance(moves[0], Advance) else pick(moves, rng)


def packing_into(target: Cells) -> Style:
    """Keeps the edge of the target's empty part short, which leaves few holes."""
    outside = without(EMPTY.covering(CELLS), target)

    def style(state: State, moves: Sequence[Move], rng: Random) -> Move:
        taken = state.players[state.mover].quilt.covering(tuple(outside.cells()))
        placings = [(cells, move) for move in moves if (cells := cells_of(move))]
        if not placings:
            return moves[0]
        costs = looseness(taken, [cells for cells, _ in placings])
        least = min(costs)
        return pick([move for cost, (_, move) in zip(costs, placings, strict=True) if cost == least], rng)

    return style


def packing(ruleset: Ruleset, rng: Random) -> Style:
    return packing_into(pick([CELLS, *squares(ruleset.tile_side)], rng))


def any_style(ruleset: Ruleset, rng: Random) -> Style:
    return pick((uniform, thrifty, packing(ruleset, rng)), rng)


def longest_game(ruleset: Ruleset) -> int:
    """No true game is longer. One under a variant may never end."""
    return 2 * ruleset.last_space + len(ruleset.leather) + len(ruleset.patches)


def play_on(match: Match, styles: Sequence[Style], rng: Random) -> Match:
    """Plays to the end, each seat in its own style."""
    while len(match.past) < longest_game(match.state.ruleset) and (moves := match.options()):
        match.go(styles[match.state.mover](match.state, moves, rng))
    return match


def resumed(start: Start, moves: Iterable[Move], variant: Variant = REFERENCE) -> Match:
    match = variant.begin(start)
    for move in moves:
        match.go(move)
    return match


def record_of(match: Match) -> Record:
    return Record(match.start.ruleset, match.start.circle, tuple(match.moves))


def play_out(game: Record, styles: Sequence[Style], rng: Random) -> Record:
    return record_of(play_on(resumed(Start(game.ruleset, game.circle), game.moves), styles, rng))


def shuffled_start(ruleset: Ruleset, rng: Random, variant: Variant) -> Start:
    return Start(ruleset, shuffled_circle(variant.table(ruleset), rng))


def generated_match(ruleset: Ruleset, rng: Random, variant: Variant) -> Match:
    match = variant.begin(shuffled_start(ruleset, rng, variant))
    return play_on(match, (any_style(ruleset, rng), any_style(ruleset, rng)), rng)


def generated_game(ruleset: Ruleset, rng: Random) -> Record:
    return record_of(generated_match(ruleset, rng, REFERENCE))


def seeded(ruleset: Ruleset, seed: int, name: object) -> Random:
    return Random(f"{seed}/{ruleset.name}/{name}")
