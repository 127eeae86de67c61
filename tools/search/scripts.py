"""Chooses every request of an edition's suite, and notes what each script shows.

After a change to what the rules need, `python -m tools.search.scripts` renews the notes alone.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from random import Random
from typing import get_args

import msgspec

from patchwork_ref.conformance.entries import Entries, every_entry, numbered, own_entries, strike
from patchwork_ref.conformance.entries.kinds import Kind
from patchwork_ref.conformance.entries.moves import EXACT_PRICES, SHORT_PRICES
from patchwork_ref.conformance.suite.generate import pick
from patchwork_ref.conformance.suite.passages import chains
from patchwork_ref.conformance.suite.probes import Probe, probes
from patchwork_ref.conformance.suite.questions import Questioner, questions, with_probes_in_lists
from patchwork_ref.conformance.suite.scripts import Script
from patchwork_ref.conformance.suite.shipped import opening, shipped_games
from patchwork_ref.conformance.suite.stored import Cover, Line, Stage, path_of, read_lines, script_of, written
from patchwork_ref.formats.examples import Example
from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.records import Record, is_legal
from patchwork_ref.formats.rulebook import rules as rulebook
from patchwork_ref.formats.rulesets import builtin_rulesets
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
from tools.search.sides import Side, every_side, sides_shown

# The longest game among the first moves, and among the short games.
FIRST_MOVES, SHORT = 5, 25
# So many scripts list each thing that they show, so that losing one game need not leave it unseen.
WITNESSES = 2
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


# An entry with its kind, or a side with the feature that shows it.
Thing = tuple[Kind | str, Hashable]


@dataclass(eq=False)
class _Link:
    """A chain, with all that it shows and what it is to be stored with."""

    stage: Stage
    chain: Chain
    things: set[Thing]
    always: bool = False
    listed: set[Thing] = field(default_factory=set)
    rules: set[str] = field(default_factory=set)

    @property
    def requests(self) -> int:
        return sum(len(script.asks) for script in self.chain)


def _things(entries: Entries, sides: Iterable[Side]) -> set[Thing]:
    return {*((kind, entry) for kind in entries for entry in entries[kind]), *sides}


def _mark_always(links: Sequence[_Link], own: set[Thing]) -> None:
    """Greedily, the fewest requests that show what an edition has of its own."""
    left = {link: link.things & own for link in links if link.things & own}
    while left:
        best = max(left, key=lambda link: len(left[link]) / link.requests)
        best.always, seen = True, left[best]
        left = {link: things - seen for link, things in left.items() if not things <= seen}


def _credit(links: Iterable[_Link], needed: set[Thing], rules_of: dict[Side, set[str]]) -> None:
    witnesses = Counter[Thing]()
    for link in links:
        for thing in link.things & needed:
            witnesses[thing] += 1
            if witnesses[thing] <= WITNESSES:
                link.listed.add(thing)
            if witnesses[thing] == 1:
                link.rules.update(thing[0].rules if isinstance(thing[0], Kind) else rules_of[thing])  # type: ignore[index]


def _cover(things: Iterable[Thing], numbers: dict[Thing, int]) -> Cover:
    entries: dict[str, list[int]] = {}
    sides: dict[str, list[str]] = {}
    for thing in things:
        if isinstance(thing[0], Kind):
            entries.setdefault(thing[0].name, []).append(numbers[thing])
        else:
            sides.setdefault(thing[0], []).append(str(thing[1]))
    return Cover(
        {k: sorted(v) for k, v in sorted(entries.items())}, {k: sorted(v) for k, v in sorted(sides.items())}
    )


def annotated(rules: Ruleset, staged: Iterable[tuple[Stage, Chain]]) -> Iterator[Line]:
    everything, rules_of = every_entry(rules), every_side(rules)
    links = []
    for stage, chain in sorted(staged, key=lambda item: get_args(Stage).index(item[0])):
        chain = [replace(script, asks=with_probes_in_lists(list(script.asks))) for script in chain]
        sides = sides_shown(chain[0]) if len(chain) == 1 and not chain[0].needs else ()
        links.append(_Link(stage, chain, _things(credited(chain, everything), sides)))
    if missing := rules_of.keys() - set().union(*(link.things for link in links)):
        raise SystemExit(f"{rules.name}: no script shows {missing}")
    # With the tile's points, these pin every figure of the edition.
    own_sides = (side for side in rules_of if rules.name in side[1] or "score.tile" in rules_of[side])
    own = _things(own_entries(rules, builtin_rulesets().values()), own_sides)
    _mark_always(links, own)
    _credit(links, _things(everything, rules_of), rules_of)
    _credit((link for link in links if link.always), own, rules_of)
    numbers: dict[Thing, int] = {
        (kind, entry): n for kind in everything for n, entry in enumerate(numbered(kind, rules))
    }
    for link in links:
        is_short = link.stage in ("first moves", "short games")
        for script in link.chain:
            yield Line(
                stage=link.stage,
                always=link.always,
                follows=script.follows,
                rules=[] if is_short else sorted(link.rules or ["protocol.undo"] * ("undo" in script.needs)),
                circle=script.circle,
                asks=[written(ask) for ask in script.asks[1:]],
                # A chain has shown what it does only once its last script has been answered.
                shows=_cover(link.listed if script is link.chain[-1] else (), numbers),
            )


def save(rules: Ruleset, staged: Iterable[tuple[Stage, Chain]]) -> None:
    lines = list(annotated(rules, staged))
    write_text(path_of(rules.name), "".join(msgspec.json.encode(line).decode() + "\n" for line in lines))
    print(
        f"{rules.name}: {len(lines)} scripts, {sum(len(line.asks) + 1 for line in lines)} requests",
        flush=True,
    )


def _as_stored(rules: Ruleset) -> Iterator[tuple[Stage, Chain]]:
    for stage, lines in groupby(read_lines(rules.name), lambda line: line.stage):
        yield from ((stage, chain) for chain in chains(script_of(line, rules) for line in lines))


def renew_notes(editions: Iterable[str]) -> None:
    for rules in map(builtin_rulesets().__getitem__, editions):
        save(rules, list(_as_stored(rules)))


if __name__ == "__main__":
    renew_notes(builtin_rulesets())
