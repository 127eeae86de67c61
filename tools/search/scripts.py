"""Chooses every request of an edition's suite."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from random import Random

from patchwork_ref.conformance.catalogue.enumerated.moves import EXACT_PRICES, SHORT_PRICES
from patchwork_ref.conformance.catalogue.enumerated.squares import HOLES, WINS
from patchwork_ref.conformance.model.chance import pick
from patchwork_ref.conformance.model.illegal import near_misses
from patchwork_ref.conformance.model.script import Script, Start, straight
from patchwork_ref.conformance.suite.corners import opening
from patchwork_ref.conformance.suite.generate import resumed
from patchwork_ref.conformance.suite.stored import Part, shipped_games
from patchwork_ref.conformance.suite.wanted import strike, wanted_of
from patchwork_ref.formats.examples import Example
from patchwork_ref.formats.records import Record, is_legal
from patchwork_ref.formats.rulebook import rules as rulebook
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.ruleset import Ruleset
from tools.search import corners
from tools.search.asking import Asker
from tools.search.chains import inserted
from tools.search.goals import SORTS, met_in
from tools.search.holes import square_games
from tools.search.pairs import pair_chains
from tools.search.rare import fewest_meeting, rare_goals
from tools.search.shopping import BY_SHOPPING, shopping_games
from tools.search.undo import undo_chains

# The longest game among the first moves, and among the short games.
FIRST_MOVES, SHORT = 5, 25
# So many games are tried, at most, for the pairs in which both players complete a square.
RACES = 20_000


def _examples(rules: Ruleset) -> dict[Record, list[Move]]:
    """Those that this edition can play, each with the moves that are refused at its end."""
    found: dict[Record, list[Move]] = {}
    examples: Iterable[Example] = (example for rule in rulebook().values() for example in rule.examples)
    for example in sorted(examples, key=lambda example: len(example.record.moves)):
        if is_legal(game := replace(example.record, ruleset=rules)):
            found.setdefault(game, []).extend(move for move, _ in example.refusals)
    return found


def _with_refusals(script: Script, moves: Sequence[Move], asker: Asker) -> Script:
    state = script.record.states()[-1]
    tried = [move for move in dict.fromkeys(moves) if broken_rule(state, move)]
    has_list = next(r for r in reversed(script.requests) if r.kind != "probe").kind == "moves"
    asked = asker.asking(script.start, state, tried, is_listed=bool(tried) and not has_list)
    return inserted(script, len(script.requests), *asked)


def _with_shape_tried(game: Record, asker: Asker, rng: Random) -> Script:
    """On the empty quilt, one list has all the patch's placements, and one probe shows that its shape matters."""
    count, purchase = next((n, move) for n, move in enumerate(game.moves) if isinstance(move, Buy))
    script, state, tried = straight(game), game.states()[count], list[Move]()
    while not tried:
        misshapen = (m for m in near_misses(state, rng) if broken_rule(state, m) == "place.whole-shape")
        tried = [move for move in misshapen if isinstance(move, Buy) and move.patch == purchase.patch]
    return inserted(script, count + 1, *asker.asking(script.start, state, [pick(tried, rng)], is_listed=True))


def _corner_games(rules: Ruleset, rare: Iterable[Record], examples: Iterable[Record]) -> list[Record]:
    # The games that reach the proved limits show a field that is too narrow.
    fixed = [*examples, *(game for game in shipped_games("limits") if game.ruleset == rules)]
    wanted = rare_goals(rules)
    for game in fixed:
        strike(wanted, met_in(game, wanted))
    return [*fewest_meeting(rare, wanted), *fixed]


def chosen(rules: Ruleset, rare: Sequence[Record]) -> Iterator[tuple[Part, Script]]:
    """Each step gets what those before it left wanted."""
    wanted, rng = wanted_of(rules, [*BY_SHOPPING, HOLES, WINS]), Random(rules.name)
    examples, asker = _examples(rules), Asker(rules)

    def kept(script: Script) -> Script:
        strike(wanted, met_in(script.record, wanted))
        return script

    def asked(game: Record) -> Script:
        script = asker.script(resumed(Start(rules, game.circle), game.moves))
        return kept(_with_refusals(script, examples.get(game, ()), asker))

    yield from (("first moves", asked(game)) for game in examples if len(game.moves) <= FIRST_MOVES)
    for patch in rules.patches:
        if game := opening(rules, patch, 0):
            yield "short games", kept(straight(game))
        if game := opening(rules, patch, 1):
            yield "short games", kept(_with_shape_tried(game, asker, rng))
    for game, refused in examples.items():
        if FIRST_MOVES < len(game.moves) <= SHORT:
            yield "short games", kept(_with_refusals(straight(game), refused, asker))

    # Prices differ between editions, so their questions go with the few games that every edition sends.
    asker.aims = [*EXACT_PRICES, *SHORT_PRICES]
    long_games = _corner_games(rules, rare, (game for game in examples if len(game.moves) > SHORT))
    yield from (("corners", asked(game)) for game in long_games)

    # An engine that accepts a probe loses the rest of its game, so the others go with the plainest games first.
    asker.aims = set(SORTS)
    squares = list(square_games(rules, wanted, rng))
    for game in shopping_games(rules, wanted, rng):
        yield "placements", asked(corners.reordered(game, rng) or game)
    yield from (("squares", asked(game)) for game in squares)

    races = filter(None, (corners.square_game(rules, rng, both=True) for _ in range(RACES)))
    pairs = pair_chains(rules, chain(squares, rare, races))
    for scripts in chain(undo_chains(rules, [*long_games, *rare], rng), pairs):
        yield from (("undo" if script.needs else "pairs", script) for script in scripts)
