"""Describes a moment as a set of tags. Goals and the diagnosis both speak in these."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import cast

from patchwork_ref.conformance.model.fields import OF_RESULT
from patchwork_ref.conformance.model.illegal import kind_of, near_misses
from patchwork_ref.conformance.model.moment import Moment, Tag, Tags
from patchwork_ref.conformance.model.quilts import EDGES, covers_any
from patchwork_ref.conformance.model.script import Start
from patchwork_ref.game.moves import Advance, Buy, Leather, Move
from patchwork_ref.game.quilt import AREA, SIDE, Cells, Shape, in_corner, squares
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import offer, placements, scores, winner
from patchwork_ref.game.ruleset import purchases
from patchwork_ref.game.state import State

# A move that was made shows that its `whole` patch is not denied, and that this `part` of its placements is not.
ANY_EXTENT: Tags = frozenset(["whole", "part"])
_NOT_OVER: Tags = frozenset(["not-over"])


def shown_by(moment: Moment, field: str) -> list[Tags]:
    """What a reply shows by being right in this field. A list shows several things."""
    state = moment.before
    if field == "listed":
        ruleset = "ruleset", state.ruleset.name
        return [
            frozenset([("patch", number), ruleset]) for number in offer(state) if placements(state, number)
        ]
    if field == "allowed":
        if moment.refusal_tags is None:
            tried = [moment.move] if moment.move else near_misses(state, Random(0))
            moment.refusal_tags = [illegal_tags(state, move) for move in tried]
        return moment.refusal_tags
    return [reply_tags(moment, field)]


def reply_tags(moment: Moment, field: str) -> Tags:
    """For a field of a state. That there is no score yet says nothing of how this turn will be scored."""
    if field in OF_RESULT:
        if moment.result_tags is None:
            moment.result_tags = _result_tags(moment) if moment.after.is_over else _NOT_OVER
        return moment.result_tags
    if moment.tags is None:
        moment.tags = frozenset([("ruleset", moment.after.ruleset.name), *_turn(moment)])
    return moment.tags


def _turn(moment: Moment) -> Iterator[Tag]:
    """Its action, and the leather that has been sewn on since."""
    action, after = moment.action, moment.after
    if moment.request != "play" or not action.move:
        yield "setup" if moment.request in ("start", "deal") else moment.request
        return
    before = action.before
    on_track = set(_track(before, action.move, after))
    yield from ("turn", *ANY_EXTENT, *move_tags(moment.start, before, action.move), *on_track)
    if action is not moment:
        yield "leather"
    if "payday" in on_track:
        yield from _payday(moment)
    if "leather-gone" in on_track and any(("enters", space) in on_track for space in _discarded(action)):
        yield "follows-discard"
    if before.leather != action.after.leather:
        yield from _leather_taken(before, action.after, after)
    yield from _tile(before, action.after, after)


def move_tags(start: Start, state: State, move: Move) -> Iterator[Tag]:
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
        if _wrapped(start.circle, state, patch.id):
            yield "wrapped"
    yield "after-purchase" if len(state.circle) < len(state.ruleset.patches) else "first-purchase"
    if any(player.time for player in state.players):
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


def illegal_tags(state: State, move: Move) -> Tags:
    """The rule that forbids the move, and how narrowly."""
    return frozenset(_illegal(state, move))


def _illegal(state: State, move: Move) -> Iterator[Tag]:
    rule, mover = broken_rule(state, move), state.players[state.mover]
    yield rule or "legal"
    yield "ruleset", state.ruleset.name
    yield "seat", state.mover
    yield "probe", kind_of(state, move, rule)
    if not isinstance(move, Buy) or move.patch not in state.ruleset.patch:
        yield type(move).__name__.lower()
        return
    patch = state.ruleset.patch[move.patch]
    yield "buy"
    yield "patch", patch.id
    if rule in ("buy.afford", "buy.pay-first"):
        yield "too-dear"
    if rule == "place.no-overlap" and not purchases(patch, mover.quilt)[-1]:
        yield "no-room"
    if rule == "buy.next-three":
        yield "after-purchase" if len(state.circle) < len(state.ruleset.patches) else "first-purchase"
    if state.tile == state.turn and 0 < patch.cost - mover.buttons <= state.ruleset.tile_points:
        yield "tile-would-pay"


def _wrapped(order: tuple[int, ...], state: State, patch: int) -> bool:
    """Whether the offer runs past the end of the list that it began with to reach this patch."""
    first = state.circle[0]
    return patch != first and patch in order and first in order and order.index(patch) < order.index(first)


@lru_cache(maxsize=1 << 13)
def _placement(shape: Shape, cells: Cells) -> tuple[list[Tag], Cells, Cells]:
    """The tags, the cells next to the piece, and those of its bounding box."""
    rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
    reached = (0 in rows, 0 in columns, SIDE - 1 in rows, SIDE - 1 in columns)
    tags: list[Tag] = [("edge", edge) for edge, touches in zip(EDGES, reached, strict=True) if touches]
    if tags:
        tags.append("at-edge")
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


def _payday(moment: Moment) -> Iterator[Tag]:
    """Only what was sewn on in this game counts: a loaded position is given its income."""
    table, seat = moment.after.ruleset.patch, moment.before.mover
    own = [made.move for made in moment.played if made.before.mover == seat]
    owned = [move.patch for move in own if isinstance(move, Buy)]
    yield from (("owns", number) for number in owned)
    if sum(table[number].income > 0 for number in owned) > 1:
        yield "several-earners"
    if any(isinstance(move, Leather) for move in own):
        yield "owns-leather"


def _discarded(action: Moment) -> Iterator[int]:
    for made in action.played[:-1]:
        if not made.after.leather_due:
            yield from set(made.before.leather).difference(made.after.leather)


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


def _result_tags(moment: Moment) -> Tags:
    played = moment.played
    story = _STORY.intersection(
        tag for made in played for tag in _tile(made.action.before, made.action.after, made.after)
    )
    return frozenset([("ruleset", moment.after.ruleset.name), *story, *_result(moment.after, played)])


def _result(last: State, played: list[Moment]) -> Iterator[Tag]:
    side = last.ruleset.tile_side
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
        ("tile", {victor: 1, 1 - victor: -1, None: 0}.get(last.tile)),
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
    won = next((made.after for made in played if made.after.tile == last.tile), last)
    if won.players[last.tile].quilt == quilt:
        yield "decisive"
