"""The games that no engine changes: the rules' examples, an opening for each patch, and `spec/suite`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby, product
from random import Random

from patchwork_ref.conformance.suite.generate import generated_game, pick
from patchwork_ref.conformance.suite.passages import is_playable
from patchwork_ref.conformance.suite.questions import Questioner
from patchwork_ref.conformance.suite.scripts import Script
from patchwork_ref.conformance.suite.stored import path_of, read_lines, script_of
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.records import Record, first_moves, is_legal, read_records
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import DEFAULT, is_builtin, load_ruleset
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.setup import circle_starting

BATCH = 50
DEFAULT_GAMES = 10
# Few shipped games may be legal under a ruleset file, so generated ones have to do their work.
DEFAULT_GAMES_FOR_FILE = 150


@cache
def shipped_games(name: str) -> tuple[Record, ...]:
    """A built-in ruleset whose suite has not been made yet has none, and steering does the work."""
    path = SPEC / "suite" / f"{name}.jsonl"
    return tuple(read_records(path)) if path.exists() else ()


def source_of(ruleset: Ruleset) -> str:
    return ruleset.name if is_builtin(ruleset) else DEFAULT


def opening(ruleset: Ruleset, patch: Patch, seat: int) -> Record | None:
    """Buys one patch, and goes on to a payday. Player 0 buys at once; player 1 can afford even a wrong price."""
    spare = max(other.cost for other in ruleset.patches) + 2 if seat else 0
    start = Record(ruleset, circle_starting(ruleset, [patch.id]))
    # Each space advanced brings a button, so by then both seats have had a turn with the price in hand.
    waiting = advance_until(start, max(patch.cost, spare) + 4)
    purchase = Buy(patch.id, pick(patch.shape.placements, Random(patch.id * 2 + seat)))
    for count, state in enumerate(waiting.states()):
        if state.turn == seat and state.players[seat].buttons >= spare and not broken_rule(state, purchase):
            paid = state.players[seat].time + patch.time
            payday = min((space for space in ruleset.paydays if space > paid), default=paid)
            return advance_until(first_moves(waiting, count, purchase), payday + 1)
    return None


@lru_cache(maxsize=4)
def _examples(ruleset: Ruleset) -> dict[Record, str]:
    return {
        replace(example.record, ruleset=ruleset): f"example of {rule.id}"
        for rule in rules().values()
        for example in rule.examples
        if example.record.ruleset.name == source_of(ruleset)
    }


@lru_cache(maxsize=4)
def short_games(ruleset: Ruleset) -> list[Record]:
    """They come first: each shows one thing, before any other fault can interfere."""
    openings = (opening(ruleset, patch, seat) for patch in ruleset.patches for seat in (0, 1))
    games = [*filter(is_legal, _examples(ruleset)), *filter(None, openings)]
    return sorted(games, key=lambda game: len(game.moves))


@lru_cache(maxsize=4)
def long_games(ruleset: Ruleset) -> list[Record]:
    """Those that reach the most corners come first."""
    # The games that reach the proved limits show a field that is too narrow.
    limits = (game for game in shipped_games("limits") if game.ruleset.name == source_of(ruleset))
    games = [replace(game, ruleset=ruleset) for game in (*shipped_games(source_of(ruleset)), *limits)]
    return games if is_builtin(ruleset) else list(filter(is_legal, games))


def inapplicable(ruleset: Ruleset) -> list[str]:
    """The names of the shipped games that are not legal under a ruleset file."""
    if is_builtin(ruleset):
        return []
    games = (replace(game, ruleset=ruleset) for game in shipped_games(DEFAULT))
    named = _examples(ruleset) | {game: f"{DEFAULT} suite, game {n}" for n, game in enumerate(games, 1)}
    return [name for game, name in named.items() if not is_legal(game)]


def game_count(ruleset: Ruleset, games: int | None) -> int:
    return games if games is not None else DEFAULT_GAMES if is_builtin(ruleset) else DEFAULT_GAMES_FOR_FILE


def seeded(ruleset: Ruleset, seed: int, number: int) -> Random:
    return Random(f"{seed}/{ruleset.name}/{number}")


def batches(ruleset: Ruleset, is_first: bool) -> Iterator[list[Script]]:
    """The stored suite, read as it is needed. An edition that is not the first gets only what it has of its own.

    Under a ruleset file, these are the default edition's scripts, legal or not, with openings for its own patches.
    """
    is_stored = _is_stored(ruleset)
    lines = read_lines(ruleset.name if is_stored else DEFAULT)
    wanted = (line for line in lines if is_first or line.always or not is_stored)
    for stage, group in groupby(wanted, lambda line: line.stage):
        scripts: Iterator[Script] = (script_of(line, ruleset) for line in group)
        if not is_stored:
            scripts = (Script(ruleset, s.circle, s.asks, s.follows, s.rules, s.is_bulk) for s in scripts)
        if stage == "short games":
            yield [*scripts, *(() if is_stored else _own_openings(ruleset))]
        else:
            yield from _in_batches(scripts)


def every_script(ruleset: Ruleset) -> list[Script]:
    """What an engine with every feature is asked. Under a ruleset file, scripts that are not legal are left out."""
    stored = [script for batch in batches(ruleset, is_first=True) for script in batch]
    games = (
        generated_game(ruleset, seeded(ruleset, 0, number)) for number in range(game_count(ruleset, None))
    )
    questioner = Questioner()
    playable = stored if _is_stored(ruleset) else filter(is_playable, stored)
    return [*playable, *(questioner.script(game, game.states()) for game in games)]


def _is_stored(ruleset: Ruleset) -> bool:
    return is_builtin(ruleset) and path_of(ruleset.name).exists()


def _own_openings(ruleset: Ruleset) -> Iterator[Script]:
    questioner, usual = Questioner(), load_ruleset(DEFAULT).patches
    for patch, seat in product(ruleset.patches, (0, 1)):
        if patch not in usual and (game := opening(ruleset, patch, seat)):
            yield questioner.script(game, game.states())


def _in_batches(scripts: Iterable[Script]) -> Iterator[list[Script]]:
    batch: list[Script] = []
    for script in scripts:
        if len(batch) >= BATCH and not script.follows:
            yield batch
            batch = []
        batch.append(script)
    yield batch
