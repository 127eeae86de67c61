"""The corners that the suite must reach, and which of them a game does. Each is for one seat."""

from collections.abc import Iterable, Iterator
from itertools import product

from patchwork_ref.conformance.model.moment import Tag, moments_of
from patchwork_ref.conformance.model.script import straight
from patchwork_ref.conformance.model.tags import reply_tags
from patchwork_ref.formats.records import Record
from patchwork_ref.game.quilt import squares
from patchwork_ref.game.rules import offer, scores, winner
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State

Goal = tuple[int, frozenset[Tag]]

EITHER_SEAT = -1

ACTIONS = ("advance", "buy")
# Code that handles one event and returns misses the other.
TOGETHER = {
    ("leather-taken",): ("reaches-end", "overshoot", "exact-price", "leather-gone", "tile-by-patch"),
    ("payday", "earning"): ("leather-taken", "tile-by-patch", "tile-by-leather", "to-shared", "payday-left"),
    ("two-paydays", "earning"): ("leather-gone", "reaches-end"),
    ("reaches-end",): ("leather-gone", "from-shared", "exact-price", "tile-by-patch", "tile-by-leather"),
    ("tile-by-patch",): ("to-shared", "still-behind"),
    ("opponent-home",): ("still-behind",),
    ("opponent-home", "reaches-end"): ("tile-by-patch",),
}


def _families(rules: Ruleset) -> dict[str, Iterable[tuple[Tag, ...]]]:
    return {
        "each place of the offer, also past the end of the list": [
            *((("offer", place),) for place in range(rules.offer_size)),
            *((("offer", place), "wrapped") for place in range(1, rules.offer_size)),
        ],
        "the exact price": [("exact-price",), ("exact-price", "payday")],
        "two paydays in a move": [("two-paydays", "earning")],
        "the tile for a square with nothing outside it": [("tile-won", "bare-square")],
        "the tile seen in the scores": [
            ("game-over", ("game", "one-short"), "no-tile"),
            ("game-over", "no-tile", "first-cell-missing"),
            ("game-over", "no-tile", "last-cell-missing"),
            ("game-over", ("game", "tile-by-leather"), "nothing-sewn-since-tile"),
        ],
        "a second square, too late": [("second-square",)],
        "a full quilt, and one that reaches leather": [
            ("full-quilt", "buy"),
            ("full-quilt", "leather-sewn"),
            *(("leather-discarded", action) for action in ACTIONS),
        ],
        "an affordable patch with no room": [("no-room",)],
        "fewer than three patches left": [("few-left",)],
        "overshooting the end by both actions": [
            (action, "overshoot", *earning) for action in ACTIONS for earning in ((), ("earning",))
        ],
        "shared spaces and turns in a row": [("to-shared",), ("still-behind",), ("from-shared", "advance")],
        "two events in one move, such as leather and the last space": (
            (*event, other) for event, others in TOGETHER.items() for other in others
        ),
        "ties, won with more and with less of all that might be taken to break them": [
            ("tied", (lead, what)) for lead in ("more", "less") for what in ("buttons", "income", "tile")
        ],
        "negative scores and a win by one point": [
            ("negative",),
            ("close",),
            ("tile-decides",),
        ],
    }


def families(rules: Ruleset) -> dict[str, set[Goal]]:
    found = {
        name: {(seat, frozenset(tags)) for tags in goals for seat in (0, 1)}
        for name, goals in _families(rules).items()
    }
    finishes = product(range(len(squares(rules.tile_side))), ("tile-by-patch", "tile-by-leather"))
    return found | {
        "each square finished by a patch and by leather, for either seat": {
            (EITHER_SEAT, frozenset[Tag]([("only-square", square), way])) for square, way in finishes
        },
    }


def _rows(record: Record) -> Iterator[tuple[int, set[Tag]]]:
    states, table = record.states(), record.ruleset.patch
    story: set[Tag] = set()
    for moment in moments_of(straight(record)):
        if not moment.move or moment.after.leather_due:
            continue
        before, after, tags = moment.action.before, moment.after, set(reply_tags(moment, "buttons"))
        yield EITHER_SEAT, set(tags)
        story |= {("game", tag) for tag in tags & {"one-short", "tile-by-leather"}}
        seat, mover = after.last_mover, before.players[after.last_mover]
        affordable = [table[number] for number in offer(before) if table[number].cost <= mover.buttons]
        if any(
            not mover.quilt.placements(patch.shape) for patch in affordable if mover.quilt.empty_cells < 30
        ):
            tags.add("no-room")
        if len(after.players[seat].quilt.cells()) == record.ruleset.tile_side**2:
            tags.add("bare-square")
        if not after.is_over:
            yield seat, tags
            continue
        # What a result shows is credited to the player whom it concerns, not to the last mover.
        yield seat, tags - {"game-over"}
        yield from _result_rows(states, {"game-over", *story})


def _result_rows(states: list[State], tags: set[Tag]) -> Iterator[tuple[int, set[Tag]]]:
    last, side = states[-1], states[-1].ruleset.tile_side
    result, victor = scores(last) or (0, 0), winner(last) or 0
    margin = abs(result[0] - result[1])
    decided = {
        "tied": not margin,
        "close": margin == 1,
        "tile-decides": last.tile == victor and 0 < margin < last.ruleset.tile_points,
    }
    yield victor, {*(tag for tag, holds in decided.items() if holds), *_leads(last, victor)}
    for seat, player in enumerate(last.players):
        gaps = player.quilt.gaps_in_squares(side)
        won = next((state for state in states if state.tile == seat), None)
        nearly = [square for square, gap in zip(squares(side), gaps, strict=True) if gap == 1]
        facts = {
            "first-cell-missing": any(not player.quilt.covers(square[0]) for square in nearly),
            "last-cell-missing": any(not player.quilt.covers(square[-1]) for square in nearly),
            "negative": result[seat] < 0,
            "no-tile": last.tile is None and 1 in gaps,
            "nothing-sewn-since-tile": won and won.players[seat].quilt == player.quilt,
        }
        yield seat, (tags - {"tied", "negative"}) | {tag for tag, holds in facts.items() if holds}


def _leads(state: State, seat: int) -> Iterator[Tag]:
    mine, theirs = state.players[seat], state.players[1 - seat]
    for what, lead in (
        ("buttons", mine.buttons - theirs.buttons),
        ("income", mine.income - theirs.income),
        ("tile", (state.tile == seat) - (state.tile == 1 - seat)),
    ):
        if lead:
            yield "more" if lead > 0 else "less", what


def reached(record: Record, goals: Iterable[Goal]) -> set[Goal]:
    rows = list(_rows(record))
    anywhere = set[Tag]().union(*(tags for _, tags in rows))
    return {
        (seat, wanted)
        for seat, wanted in goals
        if wanted <= anywhere and any(mover == seat and wanted <= tags for mover, tags in rows)
    }
