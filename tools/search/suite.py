"""`make suite`: finds the rare games that `spec/suite` and `spec/games` lack, then chooses each edition's scripts.

The rare games that are there are kept. Delete a file to have it anew.
"""

import json
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from time import monotonic

from patchwork_ref.conformance.model.tags import Tag, turns_of
from patchwork_ref.conformance.suite.generate import generated_game
from patchwork_ref.conformance.suite.stored import shipped_games
from patchwork_ref.formats.files import SPEC, write_text
from patchwork_ref.formats.records import Record, first_moves, with_result
from patchwork_ref.formats.rulesets import DEFAULT, builtin_rulesets
from patchwork_ref.game.rules import legal_moves, offer, winner
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from tools.search import corners
from tools.search.coverage import Goal, families, reached
from tools.search.notes import renew_notes, save
from tools.search.reserve import build_reserve, smallest_cover
from tools.search.scripts import chosen

SECONDS = 1800


def _no_room(state: State) -> bool:
    mover = state.players[state.mover]
    affordable = any(state.ruleset.patch[patch].cost <= mover.buttons for patch in offer(state))
    return affordable and not state.leather_due and len(legal_moves(state)) == 1


# The games that examples name: each stops after the first turn with these tags and such a state.
NAMED: dict[str, tuple[set[Tag], Callable[[State], bool]]] = {
    "wrap": ({"wrapped", ("offer", 1)}, lambda state: state.circle[-1] == state.ruleset.last_patch),
    "last-patches": ({("left", 2), ("offer", 1)}, lambda state: not state.leather_due),
    "no-room": ({"turn"}, _no_room),
    "full-quilt": ({"leather-discarded", ("seat", 0)}, lambda state: not state.leather),
    "tile-by-patch": ({"tile-by-patch", ("only-square", 0), ("seat", 0)}, bool),
    "tile-bottom-right": ({"tile-by-patch", ("only-square", 8), ("seat", 1)}, bool),
    "tile-one-short": ({"one-short", ("seat", 0)}, bool),
    "tile-by-leather": ({"tile-by-leather", ("seat", 0)}, bool),
    "tile-second": ({"second-square", ("seat", 1)}, bool),
    "tie": ({"tied"}, lambda state: winner(state) == 1),
}


def _maker(
    rules: Ruleset, wanted: set[Goal], games: list[Record], rng: Random
) -> tuple[Callable[[], Record | None], int]:
    """A way of making games that suits one of the goals still open, and how often it is worth trying."""
    words = str(rng.choice(sorted(sorted(map(str, tags)) for _, tags in wanted)))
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


def build(rules: Ruleset) -> list[Record]:
    """Keeps the games that are there, and adds what they lack."""
    goals, rng = set[Goal]().union(*families(rules).values()), Random(rules.name)
    found = {game: reached(game, goals) for game in shipped_games(rules.name)}
    wanted, deadline = goals.difference(*found.values()), monotonic() + SECONDS
    while wanted:
        if monotonic() > deadline:
            raise SystemExit(f"{rules.name}: out of time, with these goals left: {wanted}")
        make, tries = _maker(rules, wanted, list(found), rng)
        for record in filter(None, (make() for _ in range(tries))):
            if reached(record, wanted):
                found[record] = reached(record, goals)
                wanted -= found[record]
                break
    return smallest_cover(found)


def _stretches(games: list[Record], tags: set[Tag], fits: Callable[[State], bool]) -> Iterator[Record]:
    for game in games:
        states = game.states()
        for turn in turns_of(game.moves, states):
            if tags <= turn.tags | turn.result and fits(states[turn.last]):
                yield first_moves(game, turn.last)


def _save(name: str, games: list[Record]) -> None:
    write_text(
        SPEC / "suite" / f"{name}.jsonl", "".join(json.dumps(with_result(game)) + "\n" for game in games)
    )
    print(f"{name}: {len(games)} games", flush=True)


def make(name: str) -> None:
    rules = builtin_rulesets()[name]
    games = build(rules)
    _save(name, games)
    for label, (tags, fits) in NAMED.items() if name == DEFAULT else ():
        if not (path := SPEC / "games" / f"{label}.json").exists():
            shortest = min(_stretches(games, tags, fits), key=lambda game: len(game.moves))
            write_text(path, json.dumps(with_result(shortest)) + "\n")
    if not shipped_games(f"{name}-reserve"):
        _save(f"{name}-reserve", build_reserve(rules))
    shipped_games.cache_clear()
    save(rules, chosen(rules))


if __name__ == "__main__":
    names = sys.argv[1:] or list(builtin_rulesets())
    with ProcessPoolExecutor() as pool:
        list(pool.map(make, names))
    # A new edition changes what each of the others has of its own.
    renew_notes(name for name in builtin_rulesets() if name not in names)
