"""Describes a turn as a set of tags. Coverage, steering and diagnosis all speak in these."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from patchwork_ref.conformance.model.quilts import (
    covers_any,
)
from patchwork_ref.game.moves import Advance, Buy, Leather, Move
from patchwork_ref.game.quilt import AREA, SIDE, Cells, Shape, in_corner, squares
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import offer, scores, winner
from patchwork_ref.game.state import State

Tag = str | tuple[str, object]
Tags = frozenset[Tag]

EDGES = ("top", "left", "bottom", "right")


class Turn(NamedTuple):
    """An action and the leather that it earned, from state `first` to state `last` of its game.

    The last turn of a game has `result` too: the tags of what the scores can show.
    """

    first: int
    last: int
    tags: Tags
    result: Tags = frozenset()


def turns_of(moves: Sequence[Move], states: Sequence[State], due: Sequence[State] = ()) -> list[Turn]:
    """The setup, then each turn. `states` holds one more item than `moves`.

    Where `states` follow an engine, `due` holds what each move should have led to.
    """
    due = due or states
    ruleset: Tag = ("ruleset", states[0].ruleset.name)
    turns = [Turn(0, 0, frozenset(["setup", "not-over", ruleset]))]
    starts = [index for index, move in enumerate(moves) if not (index and isinstance(move, Leather))]
    owned: tuple[list[int], list[int]] = ([], [])
    story: set[Tag] = set()
    discarded: set[int] = set()
    for first, last in zip(starts, [*starts[1:], len(moves)], strict=False):
        before, action, after = states[first], moves[first], due[last]
        seat = before.mover
        tags = {"turn", ruleset, *move_tags(states[0], before, action), *_track(before, action, after)}
        if isinstance(action, Buy):
            owned[seat].append(action.patch)
        if "payday" in tags:
            tags.update(_payday(after, seat, owned[seat]))
        if any(("enters", space) in tags for space in discarded):
            tags.add("follows-discard")
        if before.leather != due[first + 1].leather:
            tags.update(_leather_taken(before, due[first + 1], after))
        if "leather-discarded" in tags:
            discarded.update(set(before.leather).difference(after.leather))
        tile_tags = set(_tile(before, due[first + 1], after))
        story |= tile_tags & _STORY
        tags |= tile_tags
        result = frozenset([ruleset, *story, *_result(due[: last + 1])] if after.is_over else ())
        turns.append(Turn(first, last, frozenset(tags), result))
    return turns


def move_tags(setup: State, state: State, move: Move) -> Iterator[Tag]:
    """What could make an engine doubt that this move is legal."""
    seat = state.mover
    mover = state.players[seat]
    yield "seat", seat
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
    yield "after-purchase" if len(state.circle) < len(setup.circle) else "first-purchase"
    if state.players != setup.players:
        yield "after-move"
    if len(state.circle) <= state.ruleset.offer_size:
        yield "few-left"
        yield "left", len(state.circle)
    if mover.buttons == patch.cost:
        yield "exact-price"
    if not mover.buttons:
        yield "empty-purse"
    if state.players[1 - seat].time >= state.ruleset.last_space:
        yield "opponent-home"
    if state.players[1 - seat].buttons < patch.cost:
        yield "opponent-short"
    if mover.time + patch.time >= state.ruleset.last_space:
        yield "reaches-end"
    if mover.time + patch.time > state.ruleset.last_space:
        yield "overshoot"
    if patch.income:
        yield "new-income"
    tags, neighbours, hollows = _placement(patch.shape, move.cells)
    yield from tags
    if covers_any(state.players[1 - seat].quilt, move.cells):
        yield "opponent-covers"
    if mover.quilt.empty_cells < AREA:
        yield "sewn-before"
        yield "touching" if covers_any(mover.quilt, neighbours) else "detached"
        if covers_any(mover.quilt, hollows):
            yield "nested"
    if mover.quilt.empty_cells < AREA * 2 // 3:
        yield "crowded"


def illegal_tags(state: State, move: Move) -> Iterator[Tag]:
    """The rule that forbids the move, and how narrowly."""
    rule, mover = broken_rule(state, move), state.players[state.mover]
    yield rule or "legal"
    yield "ruleset", state.ruleset.name
    yield "seat", state.last_mover if state.turn is None else state.turn
    if not isinstance(move, Buy) or move.patch not in state.ruleset.patch:
        yield "advance" if isinstance(move, Advance) else "leather"
        return
    patch = state.ruleset.patch[move.patch]
    yield "buy"
    yield "patch", patch.id
    if rule in ("buy.afford", "buy.pay-first"):
        yield "too-dear"
    if rule == "place.no-overlap" and not mover.quilt.placements(patch.shape):
        yield "no-room"
    if rule == "buy.next-three":
        yield "after-purchase" if len(state.circle) < len(state.ruleset.patches) else "first-purchase"
    if state.tile == state.turn and 0 < patch.cost - mover.buttons <= state.ruleset.tile_points:
        yield "tile-would-pay"


def _wrapped(setup: State, state: State, patch: int) -> bool:
    """Whether the offer runs past the end of the setup's list to reach this patch."""
    order, first = setup.circle, state.circle[0]
    return patch != first and patch in order and first in order and order.index(patch) < order.index(first)


@lru_cache(maxsize=1 << 13)
def _placement(shape: Shape, cells: Cells) -> tuple[list[Tag], Cells, Cells]:
    """The tags, the cells next to the piece, and those of its bounding box."""
    rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
    reached = (0 in rows, 0 in columns, SIDE - 1 in rows, SIDE - 1 in columns)
    tags: list[Tag] = [("edge", edge) for edge, touches in zip(EDGES, reached, strict=True) if touches]
    tags += ["at-edge"] * bool(tags)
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
    box = [(row, column) for row in rows for column in columns]
    near = [near for r, c in cells for near in ((r, c + 1), (r + 1, c), (r, c - 1), (r - 1, c))]
    # Plain pairs stand for cells here, since these are only looked up.
    return tags, cast(Cells, tuple(near)), cast(Cells, tuple(box))


def _track(before: State, action: Move, after: State) -> Iterator[Tag]:
    rules, seat = before.ruleset, before.mover
    mover = after.players[seat]
    start, end, other = before.players[seat].time, mover.time, before.players[1 - seat].time
    yield "from", start
    yield "to", end
    yield "spaces", end - start
    yield "game-over" if after.is_over else "not-over"
    paydays = 0
    for space in range(max(start, -1) + 1, min(end, 2 * rules.last_space) + 1):
        yield "enters", space
        if space > other:
            yield "first-to", space
        if space in rules.paydays:
            paydays += 1
            yield "payday"
            yield "payday-landed" if space == end else "payday-passed"
            if space <= other:
                yield "payday-second"
        if space in before.leather:
            yield "leather-landed" if space == end else "leather-passed"
        elif space in rules.leather:
            yield "leather-gone"
    yield "overtakes" if end > other else "still-behind" if end < other else "level"
    if end <= other and not after.is_over:
        yield "keeps-turn"
    if end == other and not after.is_over:
        yield "to-shared"
    if start == other:
        yield "from-shared"
    if end >= rules.last_space:
        yield "reaches-end"
    if other >= rules.last_space:
        yield "opponent-home"
        if isinstance(action, Advance):
            yield "overshoot"
    if mover.income:
        yield "earning"
    if start in rules.paydays:
        yield "payday-left"
    if paydays > 1:
        yield "two-paydays"
    if not mover.quilt.empty_cells:
        yield "full-quilt"


def _payday(after: State, seat: int, owned: list[int]) -> Iterator[Tag]:
    table = after.ruleset.patch
    yield from (("owns", number) for number in owned)
    if sum(table[number].income > 0 for number in owned) > 1:
        yield "several-earners"
    if AREA - after.players[seat].quilt.empty_cells > sum(table[number].area for number in owned):
        yield "owns-leather"


def _leather_taken(before: State, after_action: State, after: State) -> Iterator[Tag]:
    yield "leather-taken"
    if after_action.leather_in_hand < len(before.leather) - len(after_action.leather):
        yield "leather-discarded"
    if after_action.leather_due and not after.leather_due:
        yield "leather-sewn"


# What happened to the tile during a game, and so could be why its scores are wrong.
_STORY: set[Tag] = {"no-square", "tile-won", "tile-by-leather", "tile-by-patch", "second-square"}


def _tile(before: State, after_action: State, after: State) -> Iterator[Tag]:
    """`decisive` says that an engine which got this turn wrong has to show it."""
    seat, side = before.mover, after.ruleset.tile_side
    old, new = before.players[seat].quilt, after.players[seat].quilt
    if before.tile is not None:
        yield "tile-held"
    elif after.tile is None:
        yield "no-square"
    if AREA - new.empty_cells < side * side - 1 or new == old:
        return
    gaps = new.gaps_in_squares(side)
    yield "decisive"
    if after.tile is None:
        yield from _near_misses(after, seat, gaps)
    elif before.tile is None:
        yield "tile-won"
        yield "tile-holder", seat
        yield "tile-by-leather" if after_action.tile is None else "tile-by-patch"
        if gaps.count(0) == 1:
            yield "only-square", gaps.index(0)
    elif after.tile != seat and 0 in gaps:
        yield "second-square"


def _near_misses(state: State, seat: int, gaps: list[int]) -> Iterator[Tag]:
    quilt, side = state.players[seat].quilt, state.ruleset.tile_side
    if AREA - quilt.empty_cells >= side * side:
        yield "enough-cells"
    for number, square in enumerate(squares(side)):
        if gaps[number] == 1:
            yield "one-short"
            yield "one-short", number
            if not quilt.covers(square[0]):
                yield "first-cell-missing"
            if not quilt.covers(square[-1]):
                yield "last-cell-missing"


def _result(states: Sequence[State]) -> Iterator[Tag]:
    last, side = states[-1], states[-1].ruleset.tile_side
    (first, second), victor = scores(last) or (0, 0), winner(last) or 0
    yield "game-over"
    yield "winner", victor
    yield "tied" if first == second else "not-tied"
    if abs(first - second) == 1:
        yield "close"
    if min(first, second) < 0:
        yield "negative"
    mine, theirs = last.players[victor], last.players[1 - victor]
    for what, lead in (
        ("buttons", mine.buttons - theirs.buttons),
        ("income", mine.income - theirs.income),
        ("tile", (last.tile == victor) - (last.tile == 1 - victor)),
    ):
        if lead:
            yield "more" if lead > 0 else "less", what
    if last.tile is None:
        for seat, player in enumerate(last.players):
            yield from _near_misses(last, seat, player.quilt.gaps_in_squares(side))
        return
    quilt = last.players[last.tile].quilt
    gaps = quilt.gaps_in_squares(side)
    yield "tile-holder", last.tile
    if gaps.count(0) == 1:
        yield "only-square", gaps.index(0)
    if last.tile == victor and 0 < abs(first - second) < last.ruleset.tile_points:
        yield "tile-decides"
    if next(state for state in states if state.tile == last.tile).players[last.tile].quilt == quilt:
        yield "decisive"
