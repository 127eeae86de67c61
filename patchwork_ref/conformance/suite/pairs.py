"""Positions that differ in one thing, asked the same on one process. A cache with too short a key shows there."""

from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import count, cycle, islice
from random import Random

from patchwork_ref.conformance.model.chance import pick, shuffled
from patchwork_ref.conformance.model.quilts import orientations, quilt_of_pieces
from patchwork_ref.conformance.model.script import (
    MOVES,
    UNDO,
    Request,
    Script,
    Start,
    plays,
    probes,
    script_of,
)
from patchwork_ref.conformance.model.variant import Match, Variant
from patchwork_ref.conformance.suite.adapt import advance_to_the_end, follow, plainest
from patchwork_ref.conformance.suite.generate import resumed
from patchwork_ref.conformance.suite.positions import Builder, Layout, Side, position_of
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import CELLS, Cell, bits_of
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES

# Of a purse. Each is set alone, beside a purse that is nearly empty.
BITS = [1 << bit for bit in range(7)]
CELLS_FOR_A_POSITION = 10
# Games in which few things can happen, searched for pairs, and how often a player in them buys.
POOL, BUYING = 150, 0.12
# In a game with `undo`: the share of its positions in which other moves are tried, and how many are.
BRANCHING, BRANCHES = 0.25, 3


def _in_a_row(scripts: Sequence[Script]) -> list[Script]:
    return [replace(script, follows=bool(number)) for number, script in enumerate(scripts)]


# From built positions


def _twins(build: Builder, base: Layout, cells: Iterator[Cell]) -> Iterator[tuple[Layout, Layout]]:
    """One bit of a figure, one cell or one flag is another, or the position is the same seen another way."""
    seat, mover, other, circle, _ = base
    for bit in BITS:
        yield base, base._replace(mover=mover._replace(buttons=mover.buttons ^ bit))
        yield base, base._replace(mover=mover._replace(time=mover.time ^ bit))
    yield base, base._replace(other=other._replace(buttons=other.buttons ^ pick(BITS, build.rng)))
    yield base, base._replace(other=other._replace(time=other.time + 1))
    # The quilts and the circle matter to a list only if something can be paid for.
    mover = mover._replace(buttons=max(patch.cost for patch in build.table.patches))
    rich, quilt = base._replace(mover=mover), quilt_of_pieces(mover.pieces)
    for cell in islice(cells, CELLS_FOR_A_POSITION):
        if not quilt.covers(cell):
            # Leather moves over from the opponent's quilt.
            yield rich, rich._replace(mover=mover._replace(pieces=[*mover.pieces, Leather(cell)]))
    for place in [*range(build.table.offer_size), len(circle) - 2]:
        if 0 <= place < len(circle) - 1:
            swapped = [*circle[:place], circle[-1], *circle[place + 1 : -1], circle[place]]
            yield rich, rich._replace(offer=swapped)
    yield rich, rich._replace(seat=1 - seat)
    yield rich, Layout(1 - seat, other._replace(time=mover.time), mover._replace(time=other.time), circle)
    for way in shuffled(range(1, 8), build.rng)[:2]:
        turned = [orientations(move)[way] for move in mover.pieces]
        yield rich, rich._replace(mover=mover._replace(pieces=turned))


def _one_cell_each(build: Builder) -> Iterator[Script]:
    """Quilts with nothing but one leather. A hash that confuses two cells gives two of them one list."""
    table = build.table
    offer = [patch.id for patch in sorted(table.patches, key=lambda patch: patch.cost)][: table.offer_size]
    for space in table.leather[:1]:
        other = build.after_a_purchase(space, offer)
        for cell in CELLS:
            yield from build.test(Layout(0, build.saver(space, [Leather(cell)]), other, offer), [MOVES])


def _asked(build: Builder, layout: Layout, twin: Layout) -> list[Script]:
    """Its list, a move that only the twin allows, and then one that both do."""
    own, theirs = (position_of(build.table, each) for each in (layout, twin))
    if not (own and theirs):
        return []
    ours, others = RULES.legal_moves(own.state), RULES.legal_moves(theirs.state)
    if layout.other.time == build.table.last_space:
        return build.test(layout, plays([ADVANCE]))
    disputed = next((move for move in others if move not in ours), None)
    # The twin's own script plays just the move that this one is refused.
    move = next((move for move in ours if move not in others), ADVANCE)
    return build.test(layout, [MOVES, *probes(filter(None, [disputed])), *plays([move]), MOVES])


def _due_or_not(build: Builder, base: Layout) -> Iterator[Script]:
    """The same quilt, purse and offer on a leather space, once with the leather due and once with it gone."""
    for space in build.table.leather[:1]:
        mover, other = base.mover, base.other
        there = base._replace(
            mover=mover._replace(time=space, buttons=mover.buttons + 1), other=other._replace(time=space)
        )
        before = base._replace(mover=mover._replace(time=space - 1), other=other._replace(time=space - 1))
        yield from _in_a_row([*build.test(there, [MOVES]), *build.test(before, [*plays([ADVANCE]), MOVES])])


def built_pairs(build: Builder) -> Iterator[Script]:
    """Endless. In the middle of a game and at its last move in turn."""
    table, rng, cells = build.table, build.rng, [cycle(shuffled(CELLS, build.rng)) for _ in (0, 1)]
    yield from _one_cell_each(build)
    for number in count():
        is_ending = bool(number % 2)
        own = build.scattered(build.unused()[: pick(range(6, 10), rng)])
        other = build.scattered(build.unused(own)[: pick(range(6, 10), rng)])
        offer = [patch.id for patch in build.unused(own, other)]
        time = (
            table.last_space - 1
            if is_ending
            else pick(range(min(table.leather, default=0), table.last_space), rng)
        )
        mover = Side(time, pick(range(4), rng), own)
        base = Layout(number // 2 % 2, mover, Side(time + is_ending, pick(range(12), rng), other), offer)
        for one, twin in _twins(build, base, cells[is_ending]):
            yield from _in_a_row([*_asked(build, one, twin), *_asked(build, twin, one)])
        yield from _due_or_not(build, base)
        if not position_of(table, base) and number > POOL:
            return


# From whole games


def _short_keys(state: State) -> Iterator[tuple[str, Hashable]]:
    """What decides the list of moves, less one thing."""
    seat, mover = state.mover, state.players[state.mover]
    shared = seat, mover.quilt, state.circle
    yield "due", (shared, mover.buttons, mover.time)
    for bit in BITS[1:5]:
        yield f"purse {bit}", (shared, state.leather_due, mover.time, mover.buttons % bit)


def _pooled_pairs(ruleset: Ruleset, variant: Variant, rng: Random) -> Iterator[Script]:
    """Few patches, each with one place, so that many games reach the same quilt at other times."""
    table = variant.table(ruleset)
    earners = sorted(table.patches, key=lambda patch: (patch.cost - 3 * patch.income, patch.id))
    dearest = sorted(table.patches, key=lambda patch: -patch.cost)
    start = Start(ruleset, circle_starting(table, [patch.id for patch in (*earners[:3], *dearest)]))
    first: dict[Hashable, tuple[Sequence[Move], State]] = {}
    found: set[Hashable] = set()
    for _ in range(POOL):
        match = variant.begin(start)
        while move := plainest(match):
            state = match.state
            for part, key in _short_keys(state):
                moves, twin = first.setdefault((part, key), (match.moves, state))
                if (part, state.mover) not in found and len(RULES.legal_moves(twin)) != len(
                    RULES.legal_moves(state)
                ):
                    found.add((part, state.mover))
                    yield from _in_a_row(
                        [script_of(start, [*plays(way), MOVES]) for way in (moves, match.moves)]
                    )
            if rng.random() < BUYING and state.circle and state.circle[0] in start.circle[:5]:
                quilt = state.players[state.mover].quilt
                cells = next(iter(quilt.placements(table.patch[state.circle[0]].shape)), ())
                move = wish if match.can_play(wish := Buy(state.circle[0], cells)) else move
            if len(match.past) > table.last_space * 2 // 3:
                break
            match.go(move)


def related_games(ruleset: Ruleset, variant: Variant, rng: Random) -> Iterator[Script]:
    """Games that are alike but for the purse, for whether leather is due, or for where one small patch lies."""
    table = variant.table(ruleset)
    small = min(
        (patch for patch in table.patches if patch.id != table.last_patch),
        key=lambda p: (p.area, p.cost),
        default=None,
    )
    dearest = [patch.id for patch in sorted(table.patches, key=lambda patch: -patch.cost) if patch != small]
    saving = advance_to_the_end(variant.begin(Start(ruleset, circle_starting(table, dearest))))
    yield _with_lists_at(saving, range(len(saving.past) + 1))
    yield from _pooled_pairs(ruleset, variant, rng)
    covered = 0
    for cells in shuffled(small.shape.placements, rng) if small else ():
        if small and (bits_of(cells) & ~covered).bit_count() > len(cells) // 2:
            covered |= bits_of(cells)
            plan: list[list[Move]] = [[Buy(small.id, cells)], []]
            match = follow(
                shuffled(plan, rng),
                variant.begin(Start(ruleset, circle_starting(table, [small.id, *dearest]))),
            )
            yield _with_lists_at(match, {len(match.past) // 4, len(match.past) // 4 + 1})


def _with_lists_at(match: Match, counts: Container[int]) -> Script:
    requests: list[Request] = []
    for number, request in enumerate(plays(match.moves)):
        requests += [MOVES, request] if number in counts else [request]
    return script_of(match.start, [*requests, MOVES])


def searched(match: Match, rng: Random) -> Script:
    """The game as a bot would play it: here and there other moves are made, looked at and taken back."""
    requests, moves = list[Request](), match.moves
    for number, move in enumerate(moves):
        if rng.random() < BRANCHING or number >= len(moves) - BRANCHES:
            options = resumed(match.start, moves[:number], match.variant).options()
            for _ in range(BRANCHES):
                requests += [*plays([pick(options, rng)]), MOVES, UNDO]
            requests.append(MOVES)
        requests += plays([move])
    return script_of(match.start, requests)
