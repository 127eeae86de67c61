"""Tests of one move from a built position: each rule at both sides of each boundary, for both seats."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from patchwork_ref.conformance.catalogue.enumerated.moves import only_overlaps, overhangs
from patchwork_ref.conformance.catalogue.enumerated.track import Stride, Tokens, track
from patchwork_ref.conformance.model.chance import pick, shuffled
from patchwork_ref.conformance.model.illegal import near_misses
from patchwork_ref.conformance.model.quilts import EDGE_OF, quilt_of_pieces
from patchwork_ref.conformance.model.script import MOVES, UNDO, Request, Script, plays, probes, script_of
from patchwork_ref.conformance.suite.patterns import pattern, pieces_for
from patchwork_ref.conformance.suite.positions import Builder, Layout, Side, patches_of, position_of
from patchwork_ref.conformance.suite.tiler import find_tiling
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import AREA, CELLS, Cell, squares
from patchwork_ref.game.ruleset import Patch
from patchwork_ref.game.steps import RULES

SEATS = (0, 1)
# A position that the chance of its making has spoilt is made again, so many times at most.
TRIES = 20
# For a tiling that leaves next to no room.
PACKING_STEPS = 3000
ENDINGS = 24


def _first_of(attempts: Iterable[list[Script]]) -> list[Script]:
    return next(filter(None, attempts), [])


def questioned(build: Builder, layout: Layout, *moves: Move) -> list[Script]:
    """The list and some illegal moves, and then these."""
    position = position_of(build.table, layout)
    return (
        build.test(layout, [MOVES, *probes(near_misses(position.state, build.rng)), *plays(moves)])
        if position
        else []
    )


def _offering(build: Builder, patch: Patch, *taken: Sequence[Move]) -> list[int]:
    """The patch, in any place of the offer."""
    others = build.unused([patch.id], *taken)[: pick(range(build.table.offer_size), build.rng)]
    return [*(other.id for other in others), patch.id]


def along_the_track(build: Builder) -> Iterator[Script]:
    """Each move that the tokens can make, by a player with an income."""
    table, ways = build.table, dict[Stride, list[Tokens]]()
    for tokens, moves in sorted(track(table).items()):
        for stride, _ in moves:
            ways.setdefault(stride, []).append(tokens)

    def test(stride: Stride, seat: int) -> list[Script]:
        start, other = pick(ways[stride], build.rng)
        fitting = [p for p in table.patches if min(start + p.time, table.last_space) == stride.end]
        patch = pick(fitting, build.rng) if stride.is_purchase else pick(table.patches, build.rng)
        own = build.scattered([other for other in build.unused([patch.id]) if other.income][:1])
        move = build.purchase(patch, quilt_of_pieces(own)) if stride.is_purchase else ADVANCE
        mover = Side(start, max(patch.cost, table.start_buttons + start), own)
        layout = Layout(seat, mover, build.after_a_purchase(other, own, [patch.id]))
        return build.test(
            layout._replace(offer=_offering(build, patch, own, layout.other.pieces)), plays([move or ADVANCE])
        )

    for stride, seat in product(ways, SEATS):
        yield from _first_of(test(stride, seat) for _ in range(TRIES))


def at_each_price(build: Builder) -> Iterator[Script]:
    """Each patch with one button too few, and with just enough."""

    def test(patch: Patch, seat: int, buttons: int) -> list[Script]:
        own = build.scattered(build.unused([patch.id])[:3])
        time = pick(range(build.table.last_space), build.rng)
        layout = Layout(seat, Side(time, buttons, own), build.saver(time), _offering(build, patch, own))
        if not (move := build.purchase(patch, quilt_of_pieces(own))):
            return []
        return questioned(build, layout, move if buttons == patch.cost else ADVANCE)

    for patch, seat, spare in product(build.table.patches, SEATS, (-1, 0)):
        yield from _first_of(test(patch, seat, patch.cost + spare) for _ in range(TRIES))


def _offers(build: Builder) -> list[list[int]]:
    numbers, size = [patch.id for patch in build.table.patches], build.table.offer_size
    return [numbers[first : first + size] for first in range(0, len(numbers), size)]


def _shopping(build: Builder, seat: int, offer: Sequence[int], pieces: Sequence[Move] = ()) -> Layout:
    """The player to move can pay for all that is on offer, and all the leather that they have has left the track."""
    table = build.table
    time = min(table.leather[len(pieces) - 1], table.last_space - 1) if pieces else 0
    mover = Side(time, max(table.start_buttons, *(table.patch[number].cost for number in offer)), pieces)
    return Layout(seat, mover, build.after_a_purchase(time, offer), offer)


def each_overlap(build: Builder) -> Iterator[Script]:
    """Each cell of each placement, as the only one that is covered. Leather lies too far apart to be covered twice."""
    table = build.table
    most = sum(space < table.last_space for space in table.leather)
    for number, offer in enumerate(_offers(build) if most else ()):
        reach = max(
            max(len(shape.rows), len(shape.rows[0])) for shape in (table.patch[n].shape for n in offer)
        )
        groups: dict[object, list[Cell]] = {}
        for cell in CELLS:
            groups.setdefault((cell.row % reach, cell.column % reach), []).append(cell)
        for cells in (
            group[first : first + most] for group in groups.values() for first in range(0, len(group), most)
        ):
            layout = _shopping(build, (number + sum(cells[0])) % 2, offer, list(map(Leather, cells)))
            if position := position_of(table, layout):
                moves = (Buy(patch, cells) for patch, cells, _ in only_overlaps(position.state, None))
                yield from build.test(layout, [MOVES, *probes(moves)])


def each_placement(build: Builder) -> Iterator[Script]:
    """Each placement, and each pushed over an edge. The stored games have these for the built-in rulesets."""
    for number, offer in enumerate(_offers(build)):
        layout = _shopping(build, number % 2, offer)
        if position := position_of(build.table, layout):
            beyond = (Buy(patch, cells) for patch, cells, _ in overhangs(position.state, None))
            yield from build.test(layout, [MOVES, *probes(beyond)])
            for move in RULES.legal_moves(position.state):
                yield from build.test(layout, plays([move]))


def _before_leather(build: Builder, seat: int, pieces: Sequence[Move], other: Sequence[Move] = ()) -> Layout:
    """An advance takes the last leather."""
    time = build.table.leather[-1] - 1
    return Layout(seat, build.saver(time, pieces), build.saver(time, other))


def each_cell_for_leather(build: Builder) -> Iterator[Script]:
    for number, cell in enumerate(CELLS if build.table.leather else ()):
        covering = find_tiling(build.unused(), [cell], 0, build.rng, TRIES) or {}
        own = [Buy(patch, cells) for patch, cells in covering.items()]
        tried = [*quilt_of_pieces(own).cells(), *EDGE_OF]
        yield from build.test(
            _before_leather(build, number % 2, own), [*plays([ADVANCE]), MOVES, *probes(map(Leather, tried))]
        )
        yield from build.test(_before_leather(build, 1 - number % 2, ()), plays([ADVANCE, Leather(cell)]))


def _square(build: Builder, *taken: Sequence[Move]) -> list[Move]:
    square = pattern(pick(squares(build.table.tile_side), build.rng))
    attempts = (pieces_for(square, build.unused(*taken), 1, build.rng) for _ in range(TRIES))
    return next(filter(None, attempts), [])


def _ending(
    build: Builder, seat: int, own: Sequence[Move], other: Sequence[Move], margin: int
) -> list[Script]:
    """The player to move advances home second, and is then so many points ahead."""
    table = build.table
    layout = Layout(seat, Side(table.last_space - 1, 0, own), Side(table.last_space, 0, other))
    if not (position := position_of(table, layout)):
        return []
    end = RULES.make(position.state, seat, ADVANCE)
    lead = RULES.score(end, seat) - RULES.score(end, 1 - seat) - margin
    spare = pick(range(table.last_space), build.rng)
    mover = layout.mover._replace(buttons=spare + max(0, -lead))
    opponent = layout.other._replace(buttons=spare + max(0, lead))
    return build.test(layout._replace(mover=mover, other=opponent), plays([ADVANCE]))


def close_endings(build: Builder) -> Iterator[Script]:
    """Ties, and wins by one point. The tile is with the player who is home first, or second, or with neither."""

    def test(seat: int, margin: int, number: int) -> list[Script]:
        first = (
            _square(build) if number % 3 else build.scattered(build.unused()[: pick(range(2, 9), build.rng)])
        )
        second = build.scattered(build.unused(first)[: pick(range(5, 12), build.rng)])
        return _ending(build, seat, *((first, second) if number % 2 else (second, first)), margin)

    for number, seat, margin in product(range(ENDINGS // 2), SEATS, (0, 0, 1, -1)):
        yield from _first_of(test(seat, margin, number) for _ in range(TRIES))


def round_the_tile(build: Builder) -> Iterator[Script]:
    """A second square, a square that leather finishes, and a holder who is a little short of a price."""
    table, last = build.table, build.table.last_space

    def second(seat: int) -> list[Script]:
        own = _square(build)
        other, (move, *rest) = _square(build, own), own or [ADVANCE]
        layout = Layout(seat, build.saver(last - 1, rest), Side(last, 0, other), patches_of([move]))
        return build.test(layout, plays([move])) if own and other else []

    def first(seat: int, by_leather: bool) -> list[Script]:
        *rest, move = _square(build) or [ADVANCE]
        if isinstance(move, Leather) and by_leather:
            return build.test(_before_leather(build, seat, rest), plays([ADVANCE, move]), to_the_end=True)
        move, *rest = [*rest, move]
        layout = Layout(seat, build.saver(last - 1, rest), build.saver(last - 1), patches_of([move]))
        return [] if by_leather else build.test(layout, plays([move]), to_the_end=True)

    def short(seat: int) -> list[Script]:
        own = _square(build)
        patch = next(
            (p for p in build.unused(own) if p.cost and build.purchase(p, quilt_of_pieces(own))), None
        )
        if not (own and patch):
            return []
        return questioned(
            build,
            Layout(seat, Side(last - 1, patch.cost - 1, own), build.saver(last - 1), [patch.id]),
            ADVANCE,
        )

    for seat in SEATS:
        yield from _first_of(second(seat) for _ in range(TRIES))
        yield from _first_of(short(seat) for _ in range(TRIES))
        for by_leather in (False, True) if table.leather else (False,):
            yield from _first_of(first(seat, by_leather) for _ in range(TRIES))


def on_a_full_quilt(build: Builder) -> Iterator[Script]:
    """No patch has room and leather is discarded, after an advance or after the purchase that fills it."""
    spare = len(build.table.leather) - 1
    for seat in SEATS if build.table.leather else ():
        attempts = (
            pieces_for(pattern(CELLS), build.unused(), spare, build.rng, PACKING_STEPS) for _ in range(TRIES)
        )
        for move, *rest in filter(None, attempts):
            full, filling = (_before_leather(build, seat, pieces) for pieces in ([move, *rest], rest))
            both = (
                questioned(build, full, ADVANCE),
                build.test(filling._replace(offer=patches_of([move])), plays([move]), True),
            )
            if all(both):
                yield from (*both[0], *both[1])
                break


def with_few_patches_left(build: Builder) -> Iterator[Script]:
    """Each patch of an offer that is all that is left. The two quilts must hold all the others."""
    table = build.table

    def test(seat: int, left: int, place: int) -> list[Script]:
        ranked = sorted(build.unused(), key=lambda patch: -patch.area)
        kept, halves = ranked[: left - 1], (ranked[left - 1 :: 2], ranked[left::2])
        tilings = [
            find_tiling(half, CELLS, AREA - area, build.rng, PACKING_STEPS)
            if (area := sum(p.area for p in half)) <= AREA
            else None
            for half in halves
        ]
        own, other = ([Buy(*piece) for piece in (tiling or {}).items()] for tiling in tilings)
        if len(own) + len(other) + len(kept) < len(ranked) or not own:
            return []
        move, *rest = shuffled(own, build.rng)
        offer = [patch.id for patch in kept]
        offer.insert(place, move.patch)
        mover = Side(0, max(table.start_buttons, table.patch[move.patch].cost), rest)
        return questioned(build, Layout(seat, mover, build.saver(0, other), offer), move)

    for left in range(1, table.offer_size + 1):
        for place in range(left):
            yield from _first_of(test((left + place) % 2, left, place) for _ in range(2))


def taken_back(script: Script) -> Script:
    """Each move is made, taken back and made again."""
    requests: list[Request] = []
    for request in script.requests[1:]:
        requests += [request, UNDO, request] if request.kind == "play" else [request]
    return script_of(script.start, requests)
