"""The suite reaches the corners, and a rule passes only on what was seen."""

from copy import copy
from dataclasses import replace
from functools import cache
from itertools import pairwise, product

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.catalogue.enumerated.squares import HOLES
from patchwork_ref.conformance.diagnosis import coverage as covering
from patchwork_ref.conformance.diagnosis import tally
from patchwork_ref.conformance.suite.cases import decode_case, encode
from patchwork_ref.conformance.suite.passages import passage
from patchwork_ref.conformance.suite.stored import batches, long_games
from patchwork_ref.conformance.verdict.compare import Difference
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import builtin_rulesets
from tools.search.coverage import families, reached
from tools.search.sides import rightly_answered

ILLEGAL = (
    "the fourth patch",
    "behind the token",
    "far round the circle",
    "bought already",
    "one button short",
    "too dear",
    "no room",
    "overlap",
    "off the right",
    "off the bottom",
    "off the top",
    "wrapped round the edge",
    "another patch's shape",
    "a cell missing",
    "a cell added",
    "a cell moved",
    "leather not due",
    "leather off the right",
    "leather off the bottom",
    "leather off the top",
    "leather on a covered cell",
    "advance with leather due",
    "buy with leather due",
    "advance after the end",
    "buy after the end",
    "leather after the end",
)
editions = pytest.mark.parametrize("name", builtin_rulesets())
FEATURES = ("rejects",)
# No game shows these.
OF_A_RUN = {"protocol.exits", "protocol.undo"}


@cache
def stored(name):
    return [script for batch in batches(load_ruleset(name), True) for script in batch]


@editions
def test_the_long_games_reach_every_corner(name):
    left = set().union(*families(load_ruleset(name)).values())
    for game in long_games(load_ruleset(name)):
        left -= reached(game, left)
    assert left == set()


@editions
def test_every_kind_of_illegal_move_is_tried_for_both_seats(name):
    tried = {
        (moment.before.mover, label)
        for script in stored(name)
        for ask, moment in zip(script.asks, passage([script]), strict=True)
        if ask.kind == "probe"
        for label in (ask.probes[0].kind, ask.probes[0].rule)
    }
    assert set(product((0, 1), (*ILLEGAL, "buy.pay-first"))) - tried == set()


def test_every_example_of_the_specification_is_sent():
    """If this fails after a change to an example, run `make suite`."""
    for example in (example for rule in rules().values() for example in rule.examples):
        game, refused = example.record, {move for move, _ in example.refusals}
        same = (script for script in stored(game.ruleset.name) if script.record == game)
        assert any(refused <= {ask.move for ask in script.asks if ask.kind == "probe"} for script in same)


@editions
def test_case_codes_round_trip(name):
    for script in stored(name)[::40]:
        again = decode_case(encode(script), script.ruleset)
        assert "deal" in script.needs or [ask[:2] for ask in again.asks] == [ask[:2] for ask in script.asks]


@cache
def referees():
    found = [rightly_answered(script, FEATURES) for script in stored("original") if not script.needs]
    for earlier, later in pairwise(found):
        later.trace.previous = earlier.trace
    return found


def covered(games):
    coverage = covering.Coverage([load_ruleset()], FEATURES)
    for referee in games:
        coverage.add(referee)
    return coverage


def changed(referee, **fields):
    twin = copy(referee)
    twin.trace = replace(referee.trace, **fields)
    return twin


def test_a_right_engine_is_covered_with_no_game_replayed(monkeypatch):
    monkeypatch.delattr(covering, "agreements")
    monkeypatch.delattr(tally, "moments")
    coverage = covered(referees())
    assert coverage.unseen == OF_A_RUN
    assert coverage.summary().startswith("Covered all 10,3")


def test_games_that_were_not_stored_are_replayed_to_the_same_end():
    unstored = (changed(referee, script=None) for referee in referees())
    # Only a script can say that one game had to follow another.
    assert covered(unstored).unseen == OF_A_RUN | {"setup.fresh-start", "protocol.game-unchanged"}


def test_one_unseen_entry_keeps_its_rule_from_passing():
    last = [referee for referee in referees() if HOLES.name in referee.trace.script.cover.entries][-1]
    coverage = covered(referee for referee in referees() if referee is not last)
    assert "tile.complete" in coverage.unseen
    assert "would go unseen" in coverage.summary()


def test_a_pair_counts_only_on_one_process():
    apart = (changed(r, previous=None) if r.trace.script.follows else r for r in referees())
    assert "setup.fresh-start" in covered(apart).unseen


def test_a_wrong_score_hides_the_squares_but_not_the_placements():
    def with_wrong_scores(referee):
        twin = copy(referee)
        if twin.states[-1].is_over:
            index = twin.plies.index(len(twin.moves))
            twin.differences = [Difference(index, len(twin.moves), "scores", None, (0, 0), (1, 1))]
        return twin

    unseen = covered(map(with_wrong_scores, referees())).unseen
    assert ("tile.complete" in unseen, "place.anywhere" in unseen) == (True, False)
