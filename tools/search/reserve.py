"""Other ways into the rarest corners, for an engine whose first fault spoils the suite's way there.

A game is chosen for what it avoids: for each corner, each patch and each hazard, one game gets there
without that patch and without that hazard, if any was found that does.
"""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import TypeVar

from patchwork_ref.conformance.model.tags import Tag, turns_of
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.quilt import AREA
from patchwork_ref.game.ruleset import Ruleset
from tools.search import corners
from tools.search.plans import WAIT, sketch

T = TypeVar("T")

# Each corner, and whether only the end of the game shows it to every engine.
CORNERS: dict[Tag, bool] = {
    "leather-discarded": False,
    "second-square": True,
    "tile-by-leather": True,
    "tile-by-patch": True,
    "tied": True,
}
# Turns after which a faulty engine's game has most often parted from the true one.
HAZARDS: list[set[Tag]] = [
    {"leather-landed", "buy"},
    {"leather-landed", "advance"},
    {"leather-passed"},
    {"to-shared"},
    {"still-behind"},
    {"exact-price"},
    {"overshoot", "buy"},
    {"payday", "earning"},
]
ROUNDS = 2500


def _tie(rules: Ruleset, rng: Random) -> Record | None:
    for _ in range(200):
        few = rng.sample([patch for patch in rules.patch if patch != rules.last_patch], rng.randint(2, 6))
        first, second = (
            [s for patch in few[seat::2] for s in [WAIT] * rng.randrange(8) + [patch]] for seat in (0, 1)
        )
        game = sketch(rules, (first, second))
        if (
            len({game.buttons[seat] - rules.empty_penalty * (AREA - game.covered[seat]) for seat in (0, 1)})
            == 1
        ):
            return corners.finish(rules, game, {}, rng, None)
    return None


def _pool(rules: Ruleset, rng: Random) -> Iterator[Record | None]:
    for number in range(ROUNDS):
        yield corners.square_game(rules, rng, both=bool(number % 2))
        yield corners.full_quilt_game(rules, rng)
        if number % 10 == 0:
            yield _tie(rules, rng)


def _ways(game: Record) -> Iterator[tuple[Record, set[object]]]:
    turns = turns_of(game.moves, game.states())
    for corner, whole in CORNERS.items():
        hit = next((turn for turn in turns if corner in turn.tags | turn.result), None)
        if hit:
            way = game if whole else first_moves(game, hit.last)
            met = [turn.tags for turn in turns if turn.last <= len(way.moves)]
            safe = [None, *(n for n, hazard in enumerate(HAZARDS) if not any(hazard <= tags for tags in met))]
            unused = game.ruleset.patch.keys() - {move.patch for move in way.moves if isinstance(move, Buy)}
            seat = next(tag for tag in hit.tags if tag[0] == "seat")
            yield way, set(product([corner], [seat], safe, unused))


def build_reserve(rules: Ruleset) -> list[Record]:
    found: dict[Record, set[object]] = {}
    for game in filter(None, _pool(rules, Random(f"{rules.name} reserve"))):
        for way, goals in _ways(game):
            found.setdefault(way, set()).update(goals)
    return smallest_cover(found)


def smallest_cover(found: dict[Record, set[T]]) -> list[Record]:
    """Greedily, the games that between them reach all that any of them does."""
    goals, chosen = set[T]().union(*found.values()), []
    while goals:
        chosen.append(max(found, key=lambda record: len(found[record] & goals)))
        goals -= found[chosen[-1]]
    return chosen
