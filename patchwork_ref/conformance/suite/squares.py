"""Shows the tile on many quilts: by one move from a built position, or else by whole games."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

from patchwork_ref.conformance.model.chance import pick, shuffled
from patchwork_ref.conformance.model.quilts import orientations, quilt_of_pieces
from patchwork_ref.conformance.model.script import Script, plays, straight
from patchwork_ref.conformance.model.variant import Match, Variant
from patchwork_ref.conformance.suite.adapt import follow
from patchwork_ref.conformance.suite.generate import shuffled_start
from patchwork_ref.conformance.suite.patterns import Pattern, any_pattern, pattern, pieces_for
from patchwork_ref.conformance.suite.positions import Builder, Layout, Side, patches_of
from patchwork_ref.conformance.suite.stored import stored_scripts
from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import CELLS, Cell, squares
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.symmetry import images

ORIENTATIONS = range(8)
TRIES = 30
# The most that a built purse holds beyond the price.
SPARE = 20
# Of the tests that leather could finish, the share that it does.
BY_LEATHER = 0.2
# A whole game has time for no denser surroundings, and for so many steps of the search for its tiling.
DENSE_IN_A_GAME, STEPS_FOR_A_GAME = 0.4, 600


def _finishing(build: Builder, pieces: Sequence[Move], last: Move | None = None) -> list[Script]:
    """One of the pieces is sewn on last, and the game ends, so that the scores show the tile too."""
    table, rng = build.table, build.rng
    may_be_leather = rng.random() < BY_LEATHER
    for move in [last] if last else shuffled(pieces, rng):
        rest = [piece for piece in pieces if piece is not move]
        if quilt_of_pieces(rest).has_square(table.tile_side):
            continue
        seat, spare = pick((0, 1), rng), pick(range(SPARE), rng)
        if isinstance(move, Buy):
            mover = Side(table.last_space - 1, table.patch[move.patch].cost + spare, rest)
            layout = Layout(seat, mover, build.saver(table.last_space), [move.patch])
            return build.test(layout, plays([move]), to_the_end=True)
        if may_be_leather:
            time = table.leather[-1] - 1
            layout = Layout(seat, Side(time, spare, rest), build.saver(time))
            return build.test(layout, plays([ADVANCE, move]), to_the_end=True)
    return []


def _turned(pieces: Sequence[Move], orientation: int) -> list[Move]:
    return [orientations(move)[orientation] for move in pieces]


def _tiled(build: Builder, wanted: Pattern, leather: int) -> list[Move]:
    return pieces_for(wanted, build.unused(), leather, build.rng)


def sampled_quilts(build: Builder) -> Iterator[Script]:
    """Endless, unless the table can cover no pattern. Each quilt comes in all its orientations."""
    failures = 0
    for number in count():
        wanted = any_pattern(build.table.tile_side, number, build.rng)
        pieces = _tiled(build, wanted, len(build.table.leather))
        tests = [test for way in ORIENTATIONS if pieces for test in _finishing(build, _turned(pieces, way))]
        failures = 0 if tests else failures + 1
        if failures > TRIES:
            return
        yield from tests


def each_mask(build: Builder) -> Iterator[Script]:
    """Each square with nothing round it, and with a hole at each cell. Then the same with leather in the hole."""
    table, done = build.table, set[object]()

    def tests(square: Sequence[Cell], hole: Cell | None) -> list[Script]:
        outside = [cell for cell in CELLS if cell not in square]
        wanted = pattern(square, [hole]) if hole else pattern(square, outside)
        pieces = _tiled(build, wanted, max(0, len(table.leather) - 1))
        if not pieces or (hole and quilt_of_pieces(pieces).has_square(table.tile_side)):
            return []
        found: list[Script] = []
        for way in ORIENTATIONS:
            turned = _turned(pieces, way)
            last = pick([move for move in turned if isinstance(move, Buy)], build.rng)
            if not (test := _finishing(build, turned, last)):
                return []
            found += test
            if hole:
                found += _finishing(build, [*turned, orientations(Leather(hole))[way]], last)
        return found

    for square in squares(table.tile_side):
        for hole in (None, *square):
            alike = list(zip(images(square), images([hole] if hole else []), strict=True))
            if done.isdisjoint(alike):
                done.update(alike)
                yield from next(filter(None, (tests(square, hole) for _ in range(TRIES))), [])


def turned_games(ruleset: Ruleset, shows_tile: bool) -> Iterator[Script]:
    """Each stored game in which the tile is won, in its other orientations. With `shows_tile`, it ends there."""
    for script in stored_scripts(ruleset, "corners", "squares"):
        game = script.record
        won = next((count for count, state in enumerate(game.states()) if state.tile is not None), 0)
        for way in ORIENTATIONS[1:] if won else ():
            yield straight(
                Record(ruleset, game.circle, tuple(_turned(game.moves[: won if shows_tile else None], way)))
            )


def shopping_list(
    table: Ruleset, wanted: Pattern, rng: Random, taken: Sequence[Move] = (), leather: int = 1
) -> list[Move]:
    """Patches that give the pattern for little time and money, earners first. Then a cell for any leather."""

    def dearness(patch: Patch) -> float:
        return (patch.time + patch.cost - 2 * patch.income) / patch.area + rng.random()

    free = sorted(
        (p for p in table.patches if p.id not in (table.last_patch, *patches_of(taken))), key=dearness
    )
    pieces = pieces_for(wanted, free[: 7 + len(wanted.covered) // 7], leather, rng, STEPS_FOR_A_GAME)
    order = {patch.id: patch.cost / 4 - patch.income + rng.random() for patch in free}
    purchases = sorted((move for move in pieces if isinstance(move, Buy)), key=lambda move: order[move.patch])
    spare = shuffled(
        (cell for cell in quilt_of_pieces(pieces).cells(covered=False) if cell not in wanted.empty), rng
    )
    return [*purchases, *pieces[len(purchases) :], *map(Leather, spare)] if pieces else []


def planned_game(ruleset: Ruleset, variant: Variant, number: int, rng: Random) -> Match:
    """Both players try to sew a pattern."""
    table, plan = variant.table(ruleset), list[list[Move]]()
    for sort in (number, pick(range(TRIES), rng)):
        wanted = any_pattern(table.tile_side, sort, rng, DENSE_IN_A_GAME)
        plan.append(shopping_list(table, wanted, rng, plan[0] if plan else (), pick((1, 2), rng)))
    return follow(shuffled(plan, rng), variant.begin(shuffled_start(ruleset, rng, variant)))
