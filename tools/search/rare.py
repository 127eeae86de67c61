"""Games with rare turns and results. The corners here guide the search, and a pass does not claim them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from random import Random
from time import monotonic

from patchwork_ref.conformance.catalogue.goals import Goals
from patchwork_ref.conformance.model.moment import Moment, Tag, Tags
from patchwork_ref.conformance.model.tags import reply_tags
from patchwork_ref.conformance.suite.generate import generated_game
from patchwork_ref.conformance.suite.wanted import Wanted, strike, wanted_of
from patchwork_ref.formats.records import Record
from patchwork_ref.game.quilt import squares
from patchwork_ref.game.rules import offer
from patchwork_ref.game.ruleset import Ruleset
from tools.search import corners
from tools.search.goals import OF_TURNS, each_goal, met_in, smallest_cover

SECONDS = 1800
SEATS, ACTIONS = (0, 1), ("advance", "buy")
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


def _turns(rules: Ruleset) -> Iterator[Tags]:
    by_each_seat: list[Iterable[Tag]] = [
        *([("offer", place)] for place in range(rules.offer_size)),
        *((("offer", place), "wrapped") for place in range(1, rules.offer_size)),
        *(["leather-discarded", action] for action in ACTIONS),
        *(["overshoot", "earning", action] for action in ACTIONS),
        *([*event, other] for event, others in TOGETHER.items() for other in others),
        ["exact-price", "payday"],
        ["from-shared", "advance"],
        ["tile-won", "bare-square"],
        ["full-quilt", "buy"],
        ["full-quilt", "leather-sewn"],
        ["second-square"],
        ["no-room"],
        ["few-left"],
    ]
    for tags, seat in product(by_each_seat, SEATS):
        yield frozenset([*tags, ("seat", seat)])
    for square, way in product(range(len(squares(rules.tile_side))), ("tile-by-patch", "tile-by-leather")):
        yield frozenset([("only-square", square), way])


def _results(rules: Ruleset) -> Iterator[Tags]:
    for seat in SEATS:
        yield frozenset(["close", ("winner", seat)])
        yield frozenset(["tile-decides", ("winner", seat)])
        yield frozenset(["tile-by-leather", "decisive", ("tile-holder", seat)])
        # Won with more and with less of all that might be taken to break a tie.
        for lead in product(("more", "less"), ("buttons", "income", "tile")):
            yield frozenset(["tied", lead, ("winner", seat)])


def _turn_tags(moment: Moment) -> Tags:
    """With two that no goal of a check uses."""
    tags, before = reply_tags(moment, "buttons"), moment.action.before
    mover, table = before.players[before.mover], before.ruleset.patch
    affordable = (table[number] for number in offer(before) if table[number].cost <= mover.buttons)
    if any(not mover.quilt.placements(patch.shape) for patch in affordable):
        tags |= {"no-room"}
    if len(moment.after.players[before.mover].quilt.cells()) == before.ruleset.tile_side**2:
        tags |= {"bare-square"}
    return tags


def _tagged(
    tags_of: Callable[[Moment], Tags], moments: Sequence[Moment], wanted: Collection[Tags]
) -> Iterator[Tags]:
    for tags in map(tags_of, moments):
        yield from filter(tags.issuperset, wanted)


CORNERS = [
    Goals("rare turns", "buttons", _turns, partial(_tagged, _turn_tags)),
    Goals("rare results", "scores", _results, partial(_tagged, partial(reply_tags, field="scores"))),
]


def rare_goals(rules: Ruleset) -> Wanted:
    return wanted_of(rules, [*OF_TURNS, *CORNERS])


def _maker(
    rules: Ruleset, wanted: Wanted, games: list[Record], rng: Random
) -> tuple[Callable[[], Record | None], int]:
    """A way of making games that suits one of the goals still open, and how often it is worth trying."""
    tags = (goal for _, goal in each_goal(wanted) if isinstance(goal, frozenset))
    words = str(rng.choice(sorted(sorted(map(str, goal)) for goal in tags)))
    # Planned games finish their square early. Those that just pack tightly finish it late, in closer games.
    late = "reaches-end" in words or "tied" in words
    if not late and any(word in words for word in ("square", "tile", "one-short")):
        return partial(corners.square_game, rules, rng), 100
    if "full-quilt" in words or "discarded" in words:
        return partial(corners.full_quilt_game, rules, rng), 30
    if "few-left" in words:
        emptied = [game for game in games if len(game.states()[-1].circle) == 1]
        if emptied and "offer" in words:
            return partial(corners.reordered, rng.choice(emptied), rng), 30
        return partial(corners.long_shopping_game, rules, rng), 1
    return partial(generated_game, rules, rng), 200


def fewest_meeting(games: Iterable[Record], wanted: Wanted) -> list[Record]:
    return smallest_cover({game: each_goal(met_in(game, wanted)) for game in games})


def rare_games(rules: Ruleset, known: Iterable[Record]) -> list[Record]:
    """It searches only for what the `known` games lack."""
    games, wanted, rng = list(known), rare_goals(rules), Random(rules.name)
    for game in games:
        strike(wanted, met_in(game, wanted))
    deadline = monotonic() + SECONDS
    while any(wanted.values()):
        if monotonic() > deadline:
            raise SystemExit(f"{rules.name}: out of time, with these goals left: {each_goal(wanted)}")
        make, tries = _maker(rules, wanted, games, rng)
        for game in filter(None, (make() for _ in range(tries))):
            if met := met_in(game, wanted):
                games.append(game)
                strike(wanted, met)
                break
    return fewest_meeting(games, rare_goals(rules))
