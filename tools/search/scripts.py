"""Chooses every request of an edition's suite."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from patchwork_ref.conformance.catalogue.enumerated import every_entry, strike
from patchwork_ref.conformance.catalogue.enumerated.moves import EXACT_PRICES, SHORT_PRICES
from patchwork_ref.conformance.model.illegal import Probe, probes
from patchwork_ref.conformance.model.script import Script
from patchwork_ref.conformance.suite.generate import pick
from patchwork_ref.conformance.suite.questions import Questioner, questions
from patchwork_ref.conformance.suite.stored import Stage, opening, shipped_games
from patchwork_ref.formats.examples import Example
from patchwork_ref.formats.records import Record, is_legal
from patchwork_ref.formats.rulebook import rules as rulebook
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.ruleset import Ruleset
from tools.search import corners
from tools.search.coverage import Goal, families, reached
from tools.search.holes import square_games
from tools.search.lines import Chain, credited, straight
from tools.search.orders import order_chains, undo_chains
from tools.search.pairs import pair_chains
from tools.search.reserve import smallest_cover
from tools.search.shopping import shopping_games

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


def _with_refusals(script: Script, moves: Sequence[Move]) -> Script:
    state = script.record.states()[-1]
    tried = [
        Probe("example", move, rule) for move in dict.fromkeys(moves) if (rule := broken_rule(state, move))
    ]
    has_list = next(ask for ask in reversed(script.asks) if ask.kind != "probe").kind == "moves"
    return replace(script, asks=(*script.asks, *questions(state, tried, bool(tried) and not has_list)))


def _opening(game: Record, is_questioned: bool, rng: Random) -> Script:
    """On the empty quilt, one list has all the patch's placements, and one probe shows that its shape matters."""
    script = straight(game)
    count, purchase = next((n, move) for n, move in enumerate(game.moves) if isinstance(move, Buy))
    state, tried = game.states()[count], list[Probe]()
    while is_questioned and not tried:
        misshapen = (probe for probe in probes(state, rng) if probe.rule == "place.whole-shape")
        tried = [p for p in misshapen if isinstance(p.move, Buy) and p.move.patch == purchase.patch]
    asked = questions(state, [pick(tried, rng)], is_listed=True) if tried else []
    return replace(script, asks=(*script.asks[: count + 1], *asked, *script.asks[count + 1 :]))


def _races(rules: Ruleset, rng: Random) -> Iterator[Record]:
    """Games in which both players may complete a square."""
    yield from shipped_games(f"{rules.name}-reserve")
    yield from filter(None, (corners.square_game(rules, rng, both=True) for _ in range(RACES)))


def chosen(rules: Ruleset) -> Iterator[tuple[Stage, Chain]]:
    """Each step gets what those before it left wanted."""
    wanted, rng = every_entry(rules), Random(rules.name)
    examples = _examples(rules)
    # An engine that accepts a probe loses the rest of its game, so those for entries wait for the plainest games.
    questioner = Questioner(wanted={})

    def kept(script: Script) -> Chain:
        strike(wanted, credited([script], wanted))
        return [script]

    def asked(game: Record) -> Chain:
        return kept(_with_refusals(questioner.script(game, game.states()), examples.get(game, ())))

    yield from (("first moves", asked(game)) for game in examples if len(game.moves) <= FIRST_MOVES)
    for patch in rules.patches:
        for seat in (0, 1):
            if game := opening(rules, patch, seat):
                yield "short games", kept(_opening(game, bool(seat), rng))
    for game in examples:
        if FIRST_MOVES < len(game.moves) <= SHORT:
            yield "short games", kept(_with_refusals(straight(game), examples[game]))
    # Prices differ between editions, so their questions go with the few games that every edition sends.
    questioner.wanted = {kind: wanted[kind] for kind in (*EXACT_PRICES, *SHORT_PRICES)}
    # The games that reach the proved limits show a field that is too narrow.
    limits = [game for game in shipped_games("limits") if game.ruleset == rules]
    fixed = [*(game for game in examples if len(game.moves) > SHORT), *limits]
    goals = set[Goal]().union(*families(rules).values())
    left = goals.difference(*(reached(game, goals) for game in fixed))
    rare = [*smallest_cover({game: reached(game, left) for game in shipped_games(rules.name)}), *fixed]
    yield from (("corners", asked(game)) for game in rare)
    squares = list(square_games(rules, wanted, rng))
    questioner.wanted = wanted
    for game in shopping_games(rules, wanted, rng):
        yield "placements", asked(corners.reordered(game, rng) or game)
    yield from (("squares", asked(game)) for game in squares)
    pool = (game for games in (squares, _races(rules, rng)) for game in games)
    for chain in (
        *undo_chains([*rare, *shipped_games(f"{rules.name}-reserve")], wanted, rng),
        *pair_chains(rules, wanted, pool),
        *order_chains(rules, wanted, rng),
    ):
        needs = set[str]().union(*(script.needs for script in chain))
        yield "deal" if "deal" in needs else "undo" if needs else "pairs and orders", chain
    if missing := {kind: entries for kind, entries in wanted.items() if entries}:
        raise SystemExit(f"{rules.name}: no script was found for {missing}")
