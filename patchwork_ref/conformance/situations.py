"""Describes a turn as a set of tags. Diagnosis, coverage and rule selection all speak in these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from patchwork_ref.game.legality import offer
from patchwork_ref.game.moves import Advance, Buy, Leather, Move, cells_of
from patchwork_ref.game.quilt import AREA, SIDE, Cell, Cells, Shape, in_corner
from patchwork_ref.game.scoring import scores
from patchwork_ref.game.state import State

Tag = str | tuple[str, object]

EDGES = ("top", "left", "bottom", "right")


@dataclass(frozen=True)
class Turn:
    """An action and the leather that it earned, from state `first` to state `last` of its game."""

    first: int
    last: int
    tags: frozenset[Tag]


def turns_of(moves: Sequence[Move], states: Sequence[State]) -> list[Turn]:
    """The setup, then each turn. `states` holds one more item than `moves`."""
    ruleset: Tag = ("ruleset", states[0].ruleset.name)
    turns = [Turn(0, 0, frozenset(["setup", ruleset]))]
    starts = [index for index, move in enumerate(moves) if not isinstance(move, Leather)]
    owned: tuple[list[int], list[int]] = ([], [])
    tile_story: set[Tag] = set()
    discarded: set[int] = set()
    for first, last in zip(starts, [*starts[1:], len(moves)], strict=False):
        before, action, after = states[first], moves[first], states[last]
        seat = after.last_mover
        tags = {"turn", ruleset, *move_tags(states[0], before, action), *_track(before, action, after)}
        if isinstance(action, Buy):
            owned[seat].append(action.patch)
        if "payday" in tags:
            tags.update(_payday(after, owned[seat]))
        if any(("enters", space) in tags for space in discarded):
            tags.add("follows-discard")
        if before.leather != after.leather:
            tags.update(_leather_taken(before, states[first + 1], after))
        if "leather-discarded" in tags:
            discarded.update(set(before.leather).difference(after.leather))
        tile_tags = set(_tile(before, states[first + 1], after))
        tile_story |= {("game", tag) for tag in tile_tags}
        tags |= tile_tags
        if after.is_over:
            tags.update(_result(after), tile_story)
        turns.append(Turn(first, last, frozenset(tags)))
    return turns


def move_tags(setup: State, state: State, move: Move) -> Iterator[Tag]:
    """What could make an engine doubt that this move is legal."""
    seat = state.turn or 0
    mover = state.players[seat]
    yield "seat", seat
    if any(map(state.players[1 - seat].quilt.covers, cells_of(move))):
        yield "opponent-covers"
    if not isinstance(move, Buy):
        yield "advance" if isinstance(move, Advance) else "leather"
        return
    patch, on_offer = state.ruleset.patch[move.patch], offer(state)
    yield "buy"
    yield "patch", patch.id
    if patch.id in on_offer:
        yield "offer", on_offer.index(patch.id)
        if _wrapped(setup, state, patch.id):
            yield "wrapped"
    if len(state.circle) < len(setup.circle):
        yield "after-purchase"
    if state.players != setup.players:
        yield "after-move"
    if len(state.circle) < state.ruleset.offer_size:
        yield "few-left"
    if mover.buttons == patch.cost:
        yield "exact-price"
    if state.players[1 - seat].buttons < patch.cost:
        yield "opponent-short"
    if state.tile == seat:
        yield "holds-tile"
    if mover.time + patch.time >= state.ruleset.last_space:
        yield "reaches-end"
    if mover.time + patch.time > state.ruleset.last_space:
        yield "overshoot"
    if patch.income:
        yield "new-income"
    tags, neighbours, hollows = _placement(patch.shape, move.cells)
    yield from tags
    if mover.quilt.empty_cells < AREA:
        yield "touching" if any(map(mover.quilt.covers, neighbours)) else "detached"
        if any(map(mover.quilt.covers, hollows)):
            yield "nested"


def _wrapped(setup: State, state: State, patch: int) -> bool:
    """Whether the offer runs past the end of the setup's list to reach this patch."""
    return setup.circle.index(patch) < setup.circle.index(state.circle[0])


@lru_cache(maxsize=1 << 13)
def _placement(shape: Shape, cells: Cells) -> tuple[list[Tag], set[Cell], set[Cell]]:
    """The tags, the cells next to the piece, and those that it leaves free in its bounding box."""
    rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
    reached = (0 in rows, 0 in columns, SIDE - 1 in rows, SIDE - 1 in columns)
    tags: list[Tag] = [("edge", edge) for edge, touches in zip(EDGES, reached, strict=True) if touches]
    figure = in_corner(cells)
    if figure in shape.orientations:
        tags.append(("orientation", shape.orientations.index(figure)))
        if figure not in shape.rotations:
            tags.append("mirrored")
        elif figure != shape.cells:
            tags.append("rotated")
    if len(shape.rotations) > 1:
        tags.append("turnable")
    if len(shape.orientations) > len(shape.rotations):
        tags.append("chiral")
    steps = ((0, 1), (1, 0), (0, -1), (-1, 0))
    neighbours = {Cell(row + down, column + right) for row, column in cells for down, right in steps}
    return tags, neighbours, {Cell(row, column) for row in rows for column in columns}.difference(cells)


def _track(before: State, action: Move, after: State) -> Iterator[Tag]:
    rules, seat = before.ruleset, after.last_mover
    start, end, other = before.players[seat].time, after.players[seat].time, before.players[1 - seat].time
    yield "from", start
    yield "to", end
    yield "spaces", end - start
    for space in range(start + 1, end + 1):
        yield "enters", space
        if space > other:
            yield "first-to", space
        if space in rules.paydays:
            yield "payday"
            yield "payday-landed" if space == end else "payday-passed"
            if space <= other:
                yield "payday-second"
        if space in before.leather:
            yield "leather-landed" if space == end else "leather-passed"
        elif space in rules.leather:
            yield "leather-gone"
    facts = {
        "from-shared": start == other,
        "to-shared": end == other and not after.is_over,
        "still-behind": end < other,
        "overtakes": end > other,
        "reaches-end": end == rules.last_space,
        "opponent-home": other == rules.last_space,
        "overshoot": other == rules.last_space and isinstance(action, Advance),
        "earning": after.players[seat].income > 0,
        "opponent-earning": after.players[1 - seat].income > 0,
        "payday-left": start in rules.paydays,
        "leather-left": start in rules.leather,
        "two-paydays": rules.paydays_reached[end] - rules.paydays_reached[start] > 1,
        "sewn-before": before.players[seat].quilt.empty_cells < AREA,
        "full-quilt": not after.players[seat].quilt.empty_cells,
    }
    yield from (tag for tag, holds in facts.items() if holds)


def _payday(after: State, owned: list[int]) -> Iterator[Tag]:
    mover, patches = after.players[after.last_mover], [after.ruleset.patch[number] for number in owned]
    yield "income", mover.income
    yield from (("owns", number) for number in owned)
    if sum(patch.income > 0 for patch in patches) > 1:
        yield "several-earners"
    if AREA - mover.quilt.empty_cells > sum(patch.area for patch in patches):
        yield "owns-leather"


def _leather_taken(before: State, after_action: State, after: State) -> Iterator[Tag]:
    yield "leather-taken"
    if after_action.leather_in_hand < len(before.leather) - len(after.leather):
        yield "leather-discarded"
    if after_action.leather_due and not after.leather_due:
        yield "leather-sewn"


def _tile(before: State, after_action: State, after: State) -> Iterator[Tag]:
    seat, side = after.last_mover, after.ruleset.tile_side
    old, new = before.players[seat].quilt, after.players[seat].quilt
    covered = AREA - new.empty_cells
    if before.tile is not None:
        yield "tile-held"
    if new == old or covered < side * side - 1:
        return
    gaps = new.gaps_in_squares(side)
    if after.tile is None:
        yield "no-square"
        yield from (("one-short", square) for square, gap in enumerate(gaps) if gap == 1)
        if 1 in gaps:
            yield "one-short"
    elif before.tile is None:
        yield "tile-won"
        yield "tile-by-leather" if after_action.tile is None else "tile-by-patch"
        yield from (("square", square) for square, gap in enumerate(gaps) if not gap)
        if gaps.count(0) == 1:
            yield "only-square", gaps.index(0)
    elif after.tile != seat and 0 in gaps:
        yield "second-square"


def _result(state: State) -> Iterator[Tag]:
    first, second = scores(state) or (0, 0)
    yield "game-over"
    if first == second:
        yield "tied"
    if min(first, second) < 0:
        yield "negative"
    if state.tile is not None:
        yield "tile-holder", state.tile
