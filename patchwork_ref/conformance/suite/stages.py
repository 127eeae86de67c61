"""The stages of a run, in order. Short games come first: each shows one thing, before another fault can interfere."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from random import Random
from typing import NamedTuple

from patchwork_ref.conformance.catalogue.enumerated.orders import TAKEN_BACK
from patchwork_ref.conformance.model.fields import OF_POSITION, Fields
from patchwork_ref.conformance.model.moment import is_playable
from patchwork_ref.conformance.model.script import DEAL, Script, Start, chains, dealt, plays, script_of
from patchwork_ref.conformance.model.variant import REFERENCE, Variant
from patchwork_ref.conformance.suite import one_move, pairs, squares
from patchwork_ref.conformance.suite.adapt import adapted, as_far_as_legal
from patchwork_ref.conformance.suite.corners import Corners, openings
from patchwork_ref.conformance.suite.generate import any_style, generated_match, play_on, seeded
from patchwork_ref.conformance.suite.orders import order_scripts
from patchwork_ref.conformance.suite.positions import Builder
from patchwork_ref.conformance.suite.questions import Questioner
from patchwork_ref.conformance.suite.replays import replays
from patchwork_ref.conformance.suite.stored import Part, is_stored, stored_scripts
from patchwork_ref.conformance.suite.wanted import meeting, wanted_of
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import DEFAULT, load_ruleset
from patchwork_ref.game.ruleset import Ruleset

BATCH, BATCH_OF_POSITIONS = 50, 200
DEFAULT_GAMES = 10
# Few stored games may be legal under a ruleset file, so generated ones have to do their work.
DEFAULT_GAMES_FOR_FILE = 150
# Deals whose circle is checked, and those that are played on from: by any engine, and by one that takes no circle.
DEALS, DEALS_PLAYED, DEALS_ONLY = 200, 6, 120

# A long game is no use once one of these is wrong for no known reason, since it would part from its plan.
_OF_LONG_GAMES = OF_POSITION - {"tile"}
_RANDOM = "random games"


class Stage(NamedTuple):
    scripts: Iterable[Script]
    # It is only worth playing while these fields are right, or wrong for a known reason.
    relies_on: Fields = frozenset()
    # If it is a sample and not an enumeration, what of.
    sample: str = ""
    # Whether it is beyond a default run. Its games are then not kept unless something is wrong in them.
    is_extra: bool = False
    # If it is left out, no rule passes in these fields, and nothing is confirmed of them.
    vouches_for: Fields = frozenset()


class Size(NamedTuple):
    """Of a sample: in a default run, and for each generated game beyond it."""

    usual: int
    more: int


QUILTS, PAIRS, PLANNED = Size(2400, 16), Size(800, 8), Size(40, 1)


@dataclass
class Suite:
    """The scripts for one engine. `variant` gives what is known of it, and `reports` whether it has a field."""

    features: Collection[str]
    variant: Callable[[], Variant] = lambda: REFERENCE
    reports: Callable[[str], bool] = lambda field: False
    seed: int = 0
    games: int | None = None
    # Whether a game that is there only for its placements is adapted, if the engine cannot play it, or left out.
    adapts_all: bool = False

    def __post_init__(self) -> None:
        self._questioner = Questioner()

    def stages(self, rulesets: Sequence[Ruleset]) -> Iterator[Stage]:
        for ruleset in rulesets:
            is_first = ruleset == rulesets[0]
            if "deal-only" in self.features:
                yield self._from_deals(
                    ruleset, DEALS_ONLY + (self.games or 0), Corners(ruleset, Random(self.seed))
                )
                continue
            yield from self.whole_games(ruleset, is_first)
            if "load" in self.features:
                yield Stage(self._replays(ruleset, is_first))
                yield from self.built_positions(ruleset, is_first)
            if "deal" in self.features:
                yield Stage([Script(dealt(ruleset), (DEAL,))] * (DEALS // len(rulesets)))
            yield from self._samples(ruleset, is_first)
            if "deal" in self.features:
                yield self._from_deals(ruleset, DEALS_PLAYED // len(rulesets), None)

    def whole_games(self, ruleset: Ruleset, is_first: bool) -> Iterator[Stage]:
        def stored(part: Part, is_bulk: bool = False) -> Iterator[Script]:
            scripts = stored_scripts(ruleset, part, is_first=is_first)
            return filter(None, (self.suited(script, is_bulk) for script in scripts))

        yield Stage(stored("first moves"))
        yield Stage(stored("short games"))
        if not is_stored(ruleset):
            yield Stage(map(self._questioner.script, openings(ruleset, self.variant())))
        yield Stage(stored("corners"))
        if not is_stored(ruleset) and "load" not in self.features:
            matches = Corners(ruleset, Random(self.seed)).from_any_circle(self.variant())
            yield Stage(map(self._questioner.script, matches), _OF_LONG_GAMES)
        if is_first:
            yield Stage(order_scripts(ruleset, self.variant(), frozenset(self.features)))
        for part in ("pairs", "squares", "placements"):
            yield Stage(stored(part, is_bulk=True), _OF_LONG_GAMES)
        yield Stage(stored("undo"))

    def _replays(self, ruleset: Ruleset, is_first: bool) -> Iterator[Script]:
        """`load` itself is tested before any built position, so that a fault in it is not taken for another."""
        rng, variant = Random(ruleset.name), self.variant()
        games = (
            [s.record for s in stored_scripts(ruleset, "corners", is_first=is_first)]
            if is_stored(ruleset)
            else []
        )
        matches = [as_far_as_legal(Start(ruleset, game.circle), game.moves, variant) for game in games]
        matches += (
            squares.planned_game(ruleset, variant, n, rng) for n in range(0 if games else PLANNED.usual)
        )
        return replays(matches, rng)

    def built_positions(self, ruleset: Ruleset, is_first: bool) -> Iterator[Stage]:
        build = Builder(ruleset, self.variant().table(ruleset), Random(ruleset.name))
        yield Stage(one_move.at_each_price(build))
        if not is_first:
            return
        corners = (
            one_move.along_the_track,
            one_move.close_endings,
            one_move.round_the_tile,
            one_move.on_a_full_quilt,
        )
        tests = [test for make in corners for test in make(build)]
        yield Stage(tests)
        if not is_stored(ruleset):
            yield Stage(meeting(map(one_move.taken_back, reversed(tests)), wanted_of(ruleset, [TAKEN_BACK])))
            yield Stage(one_move.with_few_patches_left(build))
            yield Stage(chain(one_move.each_placement(build), one_move.each_cell_for_leather(build)))
        yield self._for_the_tile(squares.each_mask(build), "")
        if {"moves", "rejects"}.intersection(self.features):
            yield Stage(one_move.each_overlap(build), frozenset(["moves"]))

    def generated(self, ruleset: Ruleset, numbers: range) -> Iterator[Script]:
        """Some have a list in every position, and some have moves taken back, as a bot's search would."""
        listing = Questioner(listed_share=1)
        for number in numbers:
            rng = seeded(ruleset, self.seed, number)
            match = generated_match(ruleset, rng, self.variant())
            yield (listing if number % DEFAULT_GAMES < 2 else self._questioner).script(match)
            if number % DEFAULT_GAMES < 2 and "undo" in self.features:
                yield pairs.searched(match, rng)

    def _samples(self, ruleset: Ruleset, is_first: bool) -> Iterator[Stage]:
        usual = DEFAULT_GAMES if is_stored(ruleset) or "load" in self.features else DEFAULT_GAMES_FOR_FILE
        games, rng = usual if self.games is None else self.games, seeded(ruleset, self.seed, "samples")

        def sampled(size: Size, stage: Stage) -> Iterator[Stage]:
            """Fewer games than usual take their share of it, and each game more adds to it."""
            yield stage._replace(scripts=islice(stage.scripts, size.usual * min(games, usual) // usual))
            yield stage._replace(
                scripts=islice(stage.scripts, size.more * max(0, games - usual)), is_extra=True
            )

        yield Stage(self.generated(ruleset, range(min(games, usual))), _OF_LONG_GAMES, _RANDOM)
        yield Stage(self.generated(ruleset, range(usual, games)), _OF_LONG_GAMES, _RANDOM, is_extra=True)
        if not (is_first and games):
            return
        yield Stage(pairs.related_games(ruleset, self.variant(), rng), _OF_LONG_GAMES, "games for caches")
        if "load" in self.features:
            build = Builder(ruleset, self.variant().table(ruleset), rng)
            yield from sampled(
                QUILTS, self._for_the_tile(squares.sampled_quilts(build), "quilts for the tile")
            )
            yield from sampled(
                PAIRS, Stage(pairs.built_pairs(build), frozenset(["moves"]), "positions for caches")
            )
        elif any(map(self.reports, ("tile", "scores", "winner"))):
            turned = squares.turned_games(ruleset, self.reports("tile")) if is_stored(ruleset) else ()
            suited = filter(None, (self.suited(script, is_bulk=True) for script in turned))
            yield self._for_the_tile(suited, "games for the tile", _OF_LONG_GAMES)
            matches = (squares.planned_game(ruleset, self.variant(), number, rng) for number in count())
            planned = (script_of(match.start, plays(match.moves)) for match in matches)
            yield from sampled(PLANNED, self._for_the_tile(planned, "games for the tile", _OF_LONG_GAMES))

    def _for_the_tile(self, scripts: Iterable[Script], sample: str, relies_on: Fields = frozenset()) -> Stage:
        shown_in = "tile" if self.reports("tile") else "scores"
        return Stage(scripts, relies_on | {shown_in}, sample, vouches_for=frozenset(["tile"]))

    def _from_deals(self, ruleset: Ruleset, deals: int, corners: Corners | None) -> Stage:
        rng = seeded(ruleset, self.seed, "deals")

        def after_deal(start: Start) -> Script:
            if corners:
                return self._questioner.script(corners.from_deal(start, self.variant()))
            styles = [any_style(ruleset, rng) for _ in (0, 1)]
            return self._questioner.script(play_on(self.variant().begin(start), styles, rng))

        scripts = [Script(dealt(ruleset), (DEAL,), after_deal=after_deal) for _ in range(deals)]
        return Stage(scripts, frozenset() if corners else _OF_LONG_GAMES, _RANDOM)

    def suited(self, script: Script, is_bulk: bool = False) -> Script | None:
        """A script that was made for the true rules, as nearly as the engine can play it."""
        variant, ruleset = self.variant(), script.start.ruleset
        is_as_made = is_stored(ruleset) or is_playable(script)
        if script.needs or (is_as_made and variant == REFERENCE):
            return script if is_as_made else None
        if is_bulk and is_stored(ruleset) and not self.adapts_all:
            return (
                script
                if as_far_as_legal(script.start, script.moves, variant).moves == [*script.moves]
                else None
            )
        source = ruleset if is_as_made else load_ruleset(DEFAULT)
        match = adapted(Record(source, script.start.circle, script.moves), ruleset, variant)
        return script if is_as_made and match.moves == [*script.moves] else self._questioner.script(match)


def batches(scripts: Iterable[Script]) -> Iterator[list[Script]]:
    """The diagnosis learns between two batches. None opens with a script that has to follow another."""
    batch: list[Script] = []
    for scripts_in_a_row in chains(scripts):
        batch += scripts_in_a_row
        if len(batch) >= (BATCH_OF_POSITIONS if batch[0].start.position else BATCH):
            yield batch
            batch = []
    if batch:
        yield batch
