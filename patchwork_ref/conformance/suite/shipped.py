"""The games that no engine changes: the stored suite, and the rare games that it was chosen from."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby, product
from random import Random

from patchwork_ref.conformance.suite.generate import generated_game, pick
from patchwork_ref.conformance.suite.passages import is_playable
from patchwork_ref.conformance.suite.questions import Questioner
from patchwork_ref.conformance.suite.scripts import Script
from patchwork_ref.conformance.suite.stored import Stage, path_of, read_lines, script_of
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


def batches(ruleset: Ruleset, is_first: bool) -> Iterator[list[Script]]:
    """The stored suite, read as it is needed. An edition that is not the first gets only what it has of its own.

    Under a ruleset file, these are the default edition's scripts, legal or not, with openings for its own patches.
    """
    is_stored = _is_stored(ruleset)
    lines = read_lines(_edition_for(ruleset))
    wanted = (line for line in lines if is_first or line.always or not is_stored)
    for stage, group in groupby(wanted, lambda line: line.stage):
        scripts: Iterator[Script] = (script_of(line, ruleset) for line in group)
        if not is_stored:
            scripts = (Script(ruleset, s.circle, s.asks, s.follows, s.rules, s.is_bulk) for s in scripts)
        if stage == "short games":
            yield [*scripts, *(() if is_stored else _own_openings(ruleset))]
        else:
            yield from _in_batches(scripts)


def _is_stored(ruleset: Ruleset) -> bool:
    return is_builtin(ruleset) and path_of(ruleset.name).exists()


def _edition_for(ruleset: Ruleset) -> str:
    return ruleset.name if _is_stored(ruleset) else DEFAULT


def _own_openings(ruleset: Ruleset) -> Iterator[Script]:
    questioner, usual = Questioner(), load_ruleset(DEFAULT).patches
    for patch, seat in product(ruleset.patches, (0, 1)):
        if patch not in usual and (game := opening(ruleset, patch, seat)):
            yield questioner.script(game, game.states())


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


def _in_batches(scripts: Iterable[Script]) -> Iterator[list[Script]]:
    batch: list[Script] = []
    for script in scripts:
        if len(batch) >= BATCH and not script.follows:
            yield batch
            batch = []
        batch.append(script)
    yield batch


def every_script(ruleset: Ruleset) -> list[Script]:
    """What an engine with every feature is asked. Under a ruleset file, scripts that are not legal are left out."""
    stored = [script for batch in batches(ruleset, is_first=True) for script in batch]
    games = (
        generated_game(ruleset, seeded(ruleset, 0, number)) for number in range(game_count(ruleset, None))
    )
    questioner = Questioner()
    playable = stored if _is_stored(ruleset) else filter(is_playable, stored)
    return [*playable, *(questioner.script(game, game.states()) for game in games)]


def short_games(ruleset: Ruleset) -> list[Record]:
    """The examples and the openings. Each shows one thing, before any other fault can interfere."""
    return _games_of(ruleset, "first moves", "short games")


def long_games(ruleset: Ruleset) -> list[Record]:
    """Those that reach the rare corners and the proved limits."""
    return _games_of(ruleset, "corners")


@lru_cache(maxsize=8)
def _games_of(ruleset: Ruleset, *stages: Stage) -> list[Record]:
    lines = (line for line in read_lines(_edition_for(ruleset)) if line.stage in stages)
    return list(filter(is_legal, (script_of(line, ruleset).record for line in lines)))


def games_always_sent(ruleset: Ruleset) -> list[Record]:
    """What every engine that takes a circle plays in an edition, whatever its features and its other editions."""
    return [
        script.record for batch in batches(ruleset, is_first=False) for script in batch if not script.needs
    ]


@cache
def shipped_games(name: str) -> tuple[Record, ...]:
    """The rare games of `spec/suite`. An edition whose suite has not been made yet has none."""
    path = SPEC / "suite" / f"{name}.jsonl"
    return tuple(read_records(path)) if path.exists() else ()


def source_of(ruleset: Ruleset) -> str:
    return ruleset.name if is_builtin(ruleset) else DEFAULT


def inapplicable(ruleset: Ruleset) -> list[str]:
    """The names of the examples and the rare games that are not legal under a ruleset file."""
    if is_builtin(ruleset):
        return []
    named = {
        example.record: f"example of {rule.id}" for rule in rules().values() for example in rule.examples
    }
    named |= {
        game: f"{DEFAULT} suite, game {number}" for number, game in enumerate(shipped_games(DEFAULT), 1)
    }
    return [
        name
        for game, name in named.items()
        if game.ruleset.name == DEFAULT and not is_legal(replace(game, ruleset=ruleset))
    ]


def game_count(ruleset: Ruleset, games: int | None) -> int:
    return games if games is not None else DEFAULT_GAMES if is_builtin(ruleset) else DEFAULT_GAMES_FOR_FILE


def seeded(ruleset: Ruleset, seed: int, number: int) -> Random:
    return Random(f"{seed}/{ruleset.name}/{number}")
