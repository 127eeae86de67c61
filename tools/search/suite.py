"""`make suite`: finds the rare games that `spec/suite` and `spec/games` lack, then chooses each edition's scripts.

The rare games that are there are kept. Delete a file to have it anew.
"""

import json
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor

from patchwork_ref.conformance.model.moment import Tag, moments_of
from patchwork_ref.conformance.model.script import straight
from patchwork_ref.conformance.model.tags import reply_tags
from patchwork_ref.conformance.suite.stored import shipped_games, stored_scripts
from patchwork_ref.formats.files import SPEC, write_text
from patchwork_ref.formats.records import Record, first_moves, with_result
from patchwork_ref.formats.rulesets import DEFAULT, builtin_rulesets
from patchwork_ref.game.rules import legal_moves, offer, winner
from patchwork_ref.game.state import State
from tools.search.rare import rare_games
from tools.search.scripts import chosen
from tools.search.store import PARTS, store


def _no_room(state: State) -> bool:
    mover = state.players[state.mover]
    affordable = any(state.ruleset.patch[patch].cost <= mover.buttons for patch in offer(state))
    return affordable and len(legal_moves(state)) == 1


# The games that examples name: each stops after the first turn with these tags and such a state.
NAMED: dict[str, tuple[set[Tag], Callable[[State], bool]]] = {
    "wrap": ({"wrapped", ("offer", 1)}, lambda state: state.circle[-1] == state.ruleset.last_patch),
    "last-patches": ({("left", 2), ("offer", 1)}, bool),
    "no-room": ({"turn"}, _no_room),
    "full-quilt": ({"leather-discarded", ("seat", 0)}, lambda state: not state.leather),
    "tile-by-patch": ({"tile-by-patch", ("only-square", 0), ("seat", 0)}, bool),
    "tile-bottom-right": ({"tile-by-patch", ("only-square", 8), ("seat", 1)}, bool),
    "tile-one-short": ({"one-short", ("seat", 0)}, bool),
    "tile-by-leather": ({"tile-by-leather", ("seat", 0)}, bool),
    "tile-second": ({"second-square", ("seat", 1)}, bool),
    "tie": ({"tied"}, lambda state: winner(state) == 1),
}


def _stretches(games: list[Record], tags: set[Tag], fits: Callable[[State], bool]) -> Iterator[Record]:
    for game in games:
        for moment in moments_of(straight(game)):
            has_tags = tags <= reply_tags(moment, "buttons") | reply_tags(moment, "scores")
            if has_tags and not moment.after.leather_due and fits(moment.after):
                yield first_moves(game, moment.index)


def _line(game: Record) -> str:
    return json.dumps(with_result(game)) + "\n"


def make(name: str) -> None:
    rules = builtin_rulesets()[name]
    games = rare_games(rules, shipped_games(name))
    write_text(SPEC / "suite" / f"{name}.jsonl", "".join(map(_line, games)))
    print(f"{name}: {len(games)} rare games", flush=True)
    for label, (tags, fits) in NAMED.items() if name == DEFAULT else ():
        if not (path := SPEC / "games" / f"{label}.json").exists():
            write_text(path, _line(min(_stretches(games, tags, fits), key=lambda game: len(game.moves))))
    store(rules, chosen(rules, games))


def main(names: list[str]) -> None:
    with ProcessPoolExecutor() as pool:
        list(pool.map(make, names))
    # A new edition changes what each of the others has of its own.
    for name, rules in builtin_rulesets().items():
        if name not in names:
            store(rules, [(part, script) for part in PARTS for script in stored_scripts(rules, part)])


if __name__ == "__main__":
    main(sys.argv[1:] or list(builtin_rulesets()))
