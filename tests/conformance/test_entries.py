"""The stored suite meets every goal of an engine without `load`, and the enumerated goals leave nothing out."""

from functools import cache
from itertools import product
from random import Random

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.catalogue.enumerated.moves import PLACEMENTS
from patchwork_ref.conformance.catalogue.enumerated.orders import EVERY_RUN, REQUESTS
from patchwork_ref.conformance.catalogue.enumerated.squares import HOLES, WINS
from patchwork_ref.conformance.catalogue.enumerated.track import STRIDES
from patchwork_ref.conformance.model.moment import Moment, is_playable, moments_of
from patchwork_ref.conformance.model.script import straight
from patchwork_ref.conformance.suite.generate import generated_game
from patchwork_ref.conformance.suite.stages import Suite, batches
from patchwork_ref.conformance.suite.stored import long_games, stored_scripts
from patchwork_ref.conformance.suite.wanted import strike, wanted_of
from patchwork_ref.formats.records import first_moves
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.moves import ADVANCE, Buy
from patchwork_ref.game.rules import play
from patchwork_ref.game.setup import circle_starting, set_up
from tools.search.goals import FEATURE_SETS, SORTS, as_sent, each_goal, met_in, unmet
from tools.search.rare import rare_goals
from tools.search.store import own_goals

editions = pytest.mark.parametrize("name", builtin_rulesets())


@cache
def scripts(name, features=(), is_first=True):
    stages = Suite(features).whole_games(load_ruleset(name), is_first)
    return [script for stage in stages for script in stage.scripts]


@pytest.mark.parametrize(
    ("name", "features"),
    [*product(builtin_rulesets(), [("moves",), ("rejects", "parts", "deal", "undo")])],
)
def test_every_goal_is_met(name, features):
    """If this fails after a change to the goals, run `make suite`."""
    assert unmet(scripts(name, features), features, wanted_of(load_ruleset(name), SORTS)) == {}


@editions
def test_a_later_edition_meets_the_goals_that_it_has_of_its_own(name):
    for features in (("moves",), ("rejects",)):
        sent = scripts(name, features, is_first=False)
        assert unmet(sent, features, own_goals(load_ruleset(name))) == {}
        assert sum(len(s.requests) for s in sent) < sum(len(s.requests) for s in scripts(name)) / 5


def test_losing_scripts_would_show():
    *fewer, _ = stored_scripts(load_ruleset(), "squares")
    assert unmet(fewer, (), wanted_of(load_ruleset(), [WINS])).keys() == {WINS}


@editions
def test_the_long_games_reach_every_corner(name):
    wanted = rare_goals(load_ruleset(name))
    for game in long_games(load_ruleset(name)):
        strike(wanted, met_in(game, wanted))
    assert each_goal(wanted) == set()


@editions
def test_each_script_is_legal_and_knows_its_circle(name):
    for script in stored_scripts(load_ruleset(name)):
        assert is_playable(script)
        for request, moment in list(zip(script.requests, moments_of(script), strict=True))[1:]:
            assert request.circle == moment.before.circle


def test_no_batch_opens_with_a_script_that_follows():
    features = FEATURE_SETS[-1]
    sent = as_sent(scripts("original", features), features)
    assert any(script.follows for script in sent)
    assert not any(batch[0].follows for batch in batches(sent))


def test_the_classes_have_the_sizes_that_counting_gives():
    sizes = [len(every) for every in wanted_of(load_ruleset(), [*PLACEMENTS, HOLES]).values()]
    assert sizes == [7349, 7349, 9 * 49]
    # An `undo` cannot come straight after `start` or `deal`, nor after one of them and a list or a refusal.
    assert len(EVERY_RUN) == len(REQUESTS) ** 3 - 2 * 2 * len(REQUESTS) - 2 * 2


# What is left out of a class cannot happen.


@editions
def test_real_games_make_no_other_move_along_the_track(name):
    ruleset = load_ruleset(name)
    possible = {stride._replace(earns=False) for stride in STRIDES.of(ruleset)}
    for seed in range(20):
        made = STRIDES.met(list(moments_of(straight(generated_game(ruleset, Random(seed))))), possible)
        assert {stride._replace(earns=False) for stride in made} <= possible


@editions
def test_no_opening_has_an_income_sooner(name):
    """Tries every way to play the first spaces, with any patch on offer."""
    ruleset = load_ruleset(name)
    bare = {stride._replace(earns=True) for stride in STRIDES.of(ruleset) if not stride.earns}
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
            waiting.append(after := play(before, move))
            made.update(STRIDES.met([Moment(1, "play", move, before, after, after, None, None)], bare))
    assert made.isdisjoint(bare)
    assert {stride._replace(earns=True) for stride in made} >= bare


def test_what_is_no_part_of_a_key_follows_from_the_parts():
    ruleset = load_ruleset()
    for state in (moment.after for script in scripts("original") for moment in moments_of(script)):
        times = [player.time for player in state.players]
        assert state.leather == tuple(space for space in ruleset.leather if space > max(times))
        assert state.leather_due == (not state.is_over and times[state.mover] > times[1 - state.mover])
        bought = ruleset.patch.keys() - set(state.circle)
        assert sum(player.income for player in state.players) == sum(ruleset.patch[n].income for n in bought)


def test_a_game_cut_short_shows_no_hole():
    game, wanted = next(stored_scripts(load_ruleset(), "squares")).record, wanted_of(load_ruleset(), [HOLES])
    assert met_in(game, wanted)
    assert not met_in(first_moves(game, len(game.moves) - 1), wanted)
