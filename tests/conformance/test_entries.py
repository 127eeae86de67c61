"""The stored suite is complete for each class of faults, and says truly what it shows."""

from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.catalogue.enumerated import KINDS, every_entry, numbered, own_entries, shown
from patchwork_ref.conformance.catalogue.enumerated.moves import PLACEMENTS
from patchwork_ref.conformance.catalogue.enumerated.orders import REQUESTS, RUNS
from patchwork_ref.conformance.catalogue.enumerated.squares import HOLES
from patchwork_ref.conformance.catalogue.enumerated.track import STRIDES
from patchwork_ref.conformance.suite.generate import generated_game
from patchwork_ref.conformance.suite.passages import chains, is_playable, passage
from patchwork_ref.conformance.suite.stored import batches
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.moves import ADVANCE, Buy
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import play
from patchwork_ref.game.setup import circle_starting, set_up
from tools.search.shopping import played
from tools.search.sides import every_side

EVERYTHING = "moves rejects parts deal undo"
editions = pytest.mark.parametrize("name", builtin_rulesets())


@cache
def scripts(name, is_first=True):
    return [script for batch in batches(load_ruleset(name), is_first) for script in batch]


def unseen(name, features, stored, wanted):
    """Replays what such an engine is sent, and believes a script's cover only as far as that bears it out."""
    left = {kind: {e for e in entries if kind.features(e) <= features} for kind, entries in wanted.items()}
    applying = {kind: set(entries) for kind, entries in left.items()}
    for chain in chains(stored):
        if any(not script.needs <= features for script in chain):
            continue
        sent = [replace(s, asks=tuple(ask for ask in s.asks if ask.suits(features))) for s in chain]
        moments = passage(sent)
        for title, numbers in chain[-1].cover.entries.items():
            kind, entries = KINDS[title], numbered(KINDS[title], load_ruleset(name))
            if claimed := applying[kind].intersection(entries[number] for number in numbers):
                assert claimed <= set(kind.shown(moments)), kind
                left[kind] -= claimed
    return {kind: entries for kind, entries in left.items() if entries}


@pytest.mark.parametrize(
    ("name", "features"),
    [
        *product(["original"], ["", "moves", "rejects", "moves undo", "rejects deal"]),
        *product(builtin_rulesets(), [EVERYTHING]),
    ],
)
def test_every_entry_is_shown(name, features):
    assert unseen(name, set(features.split()), scripts(name), every_entry(load_ruleset(name))) == {}


@editions
def test_a_later_edition_is_shown_what_it_has_of_its_own(name):
    own = own_entries(load_ruleset(name), builtin_rulesets().values())
    assert own[STRIDES]
    assert unseen(name, {"moves", "rejects"}, scripts(name, False), own) == {}
    assert sum(len(s.asks) for s in scripts(name, False)) < sum(len(s.asks) for s in scripts(name)) / 6


def test_losing_a_script_would_show():
    ruleset = load_ruleset()
    last = [script for script in scripts("original") if HOLES.name in script.cover.entries][-1]
    fewer = [script for script in scripts("original") if script is not last]
    wanted = {kind: entries if kind is HOLES else set() for kind, entries in every_entry(ruleset).items()}
    assert HOLES in unseen("original", set(), fewer, wanted)


@editions
def test_every_side_of_every_rule_is_listed(name):
    """If this fails after a change to `sections/`, run `python -m tools.search.notes`."""

    def listed(stored):
        return {(feature, side) for s in stored for feature, sides in s.cover.sides.items() for side in sides}

    needed = set(every_side(load_ruleset(name)))
    assert listed(scripts(name)) == needed
    assert listed(scripts(name, False)) >= {side for side in needed if name in side[1]}


@editions
def test_each_script_is_legal_and_knows_its_circle(name):
    for script in scripts(name):
        assert is_playable(script)
        for ask, moment in zip(script.asks, passage([script]), strict=True):
            if script.circle and ask.kind in ("play", "probe", "moves"):
                assert ask.circle == moment.before.circle
            for probe in ask.probes if script.circle else ():
                assert probe.rule == broken_rule(moment.before, probe.move)


@pytest.mark.parametrize("is_first", [True, False])
def test_no_batch_opens_with_a_script_that_follows(is_first):
    assert not any(batch[0].follows for batch in batches(load_ruleset(), is_first))


def test_the_classes_have_the_sizes_that_counting_gives():
    sizes = {kind: len(entries) for kind, entries in every_entry(load_ruleset()).items()}
    assert [sizes[kind] for kind in (*PLACEMENTS, HOLES)] == [7349, 7349, 9 * 49]
    # An `undo` cannot come straight after `start` or `deal`, nor after one of them and a list or a refusal.
    assert sum(sizes[kind] for kind in RUNS) == len(REQUESTS) ** 3 - 2 * 2 * len(REQUESTS) - 2 * 2


# What is left out of a class cannot happen.


@editions
def test_real_games_make_no_other_move_along_the_track(name):
    ruleset = load_ruleset(name)
    possible = {stride._replace(earns=False) for stride in numbered(STRIDES, ruleset)}
    for seed in range(20):
        made = STRIDES.shown(played(generated_game(ruleset, Random(seed))))
        assert {stride._replace(earns=False) for stride in made} <= possible


@editions
def test_no_opening_has_an_income_sooner(name):
    """Tries every way to play the first spaces, with any patch on offer."""
    ruleset = load_ruleset(name)
    bare = {stride._replace(earns=True) for stride in numbered(STRIDES, ruleset) if not stride.earns}
    latest = max(stride.start for stride in bare)
    waiting, made = [set_up(ruleset, circle_starting(ruleset, ()))], set()
    while waiting:
        state = waiting.pop()
        mover = state.players[state.mover]
        if mover.time > latest:
            continue
        options = [(state, ADVANCE)]
        for patch in (patch for patch in ruleset.patches if patch.cost <= mover.buttons):
            purchase = Buy(patch.id, mover.quilt.placements(patch.shape)[0])
            options.append((state._replace(circle=(patch.id,)), purchase))
        for before, move in options:
            waiting.append(play(before, move))
            made.update(STRIDES.shown([("play", move, before, waiting[-1])]))
    assert made.isdisjoint(bare)
    assert {stride._replace(earns=True) for stride in made} >= bare


def test_what_is_no_part_of_a_key_follows_from_the_parts():
    ruleset = load_ruleset()
    for _, _, _, state in passage(scripts("original")):
        times = [player.time for player in state.players]
        assert state.leather == tuple(space for space in ruleset.leather if space > max(times))
        assert state.leather_due == (not state.is_over and times[state.mover] > times[1 - state.mover])
        bought = ruleset.patch.keys() - set(state.circle)
        assert sum(player.income for player in state.players) == sum(ruleset.patch[n].income for n in bought)


def test_a_game_cut_short_shows_no_hole():
    script = next(script for script in scripts("original") if HOLES.name in script.cover.entries)
    wanted = {HOLES: set(numbered(HOLES, script.ruleset))}
    moments = [moment for moment in passage([script]) if moment.request == "play"]
    assert shown(moments, wanted)
    assert not shown(moments[:-1], wanted)
