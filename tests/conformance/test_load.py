"""The feature `load`: what is built for it, and what it adds."""

from functools import cache, partial
from itertools import islice
from random import Random

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.model.moment import is_playable
from patchwork_ref.conformance.model.quilts import quilt_of_pieces
from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.protocol.messages import FEATURES
from patchwork_ref.conformance.protocol.server import ReferenceEngine
from patchwork_ref.conformance.protocol.transport import InProcess
from patchwork_ref.conformance.runner import check
from patchwork_ref.conformance.suite import one_move, pairs, squares
from patchwork_ref.conformance.suite.cases import decode_case, encode
from patchwork_ref.conformance.suite.positions import Builder, is_within_limits
from patchwork_ref.conformance.suite.stages import Suite
from patchwork_ref.formats.positions import why_not_playable, why_not_well_formed
from tests.conformance.short_runs import assert_cases_show_it_again, only, short_run, told
from tests.helpers import ROOT, fault, named
from tools.faults.catalogue import FAULTS
from tools.faults.engines import PROFILES, check_source, edited
from tools.faults.grading import ORIGINAL

LOADING = "every field, load"
RULESET = load_ruleset()


def builder():
    return Builder(RULESET, RULESET, Random(0))


@cache
def built():
    found = [script for stage in Suite(FEATURES).built_positions(RULESET, True) for script in stage.scripts]
    return [
        *found,
        *islice(squares.sampled_quilts(builder()), 200),
        *islice(pairs.built_pairs(builder()), 200),
    ]


def run_of(make, *edits):
    with only(make):
        return check_source(edited([*edits, *PROFILES[LOADING]]), Options(ORIGINAL))


def test_every_built_position_is_one_that_the_protocol_may_send():
    for position in (script.start.position for script in built()):
        state = position.state
        assert (why_not_playable(state), why_not_well_formed(state)) == (None, None)
        assert (state.is_over, state.leather_due, is_within_limits(state, RULESET)) == (False, False, True)
        assert [player.quilt for player in state.players] == list(map(quilt_of_pieces, position.pieces))


def test_a_case_code_holds_a_position_and_is_short():
    for script in built()[::60]:
        assert is_playable(script)
        again = decode_case(encode(script), RULESET)
        assert (again.record, again.start.position.pieces) == (script.record, script.start.position.pieces)
    assert len(encode(next(squares.sampled_quilts(builder())))) < 300


@pytest.mark.parametrize(
    "broken", [f for f in FAULTS if f.rule == "protocol.load"], ids=lambda f: f.description
)
def test_a_faulty_load_blames_no_other_rule(broken):
    report = run_of(lambda suite, ruleset: suite._replays(ruleset, True), *broken.edits)
    assert told(report) == {("protocol.load", "confirmed")}


def test_a_failure_is_shrunk_to_a_plain_position_and_one_move():
    edits = fault("Only the top left square").edits
    (failure,) = (report := short_run(*edits, profile=LOADING, goes_on=True)).failures
    assert (failure.rule, len(failure.game.moves) <= 2, failure.game.start is not None) == (
        "tile.any-square",
        True,
        True,
    )
    assert len(failure.game.start.players[1 - failure.game.start.mover].quilt.cells()) <= 5
    assert_cases_show_it_again(report, *edits, profile=LOADING)


def test_a_mask_that_lacks_one_cell_of_one_placement_is_caught():
    slip = "return (cells - {(4, 4)} if cells == {(4, 4), (4, 5), (4, 6)} else cells).isdisjoint("
    report = run_of(
        lambda suite, ruleset: islice(one_move.each_overlap(builder()), 22), "return cells.isdisjoint(", slip
    )
    assert named(report) == {"place.no-overlap"}


def test_under_a_courses_own_ruleset_no_rule_is_unchecked():
    (course,) = ROOT.glob("tests/**/ruleset-course.json")
    report = check(partial(InProcess, ReferenceEngine), Options([load_ruleset(course)], games=0))
    assert (report.verdict, report.unchecked) == ("PASS", [])
