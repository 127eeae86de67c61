"""Slips in loops and caches, which no list of cases foresees. What is said of them must be true."""

from itertools import islice
from random import Random

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.suite import pairs, squares
from patchwork_ref.conformance.suite.positions import Builder
from patchwork_ref.formats.rulebook import section_of
from tests.conformance.short_runs import only, stored_run, told
from tools.faults import catalogue as line
from tools.faults.engines import PROFILES, check_source, edited
from tools.faults.grading import ORIGINAL

RULESET = load_ruleset()
# After a row whose run lies elsewhere, the count of rows starts again at 0, and should at 1.
ROW_SCAN = (
    "any(square <= me.quilt for square in SQUARES)",
    "scan(me.quilt)",
    "class Player:",
    """def scan(quilt):
    rows, shared = 0, {0, 1, 2}
    for row in range(9):
        lefts = {left for left in range(3) if all((row, left + c) in quilt for c in range(7))}
        rows, shared = (rows + 1, shared & lefts) if shared & lefts else (0, lefts or {0, 1, 2})
        if rows == 7:
            return True


class Player:""",
)


def cached(old, key, answer):
    return old, old.replace(answer, f"KEPT.setdefault({key}, {answer})"), "END = 53", "END, KEPT = 53, {}"


MOVER = "(me := self.game.players[self.game.turn])"
QUILT = f"self.game.over, frozenset({MOVER}.quilt), *self.game.circle[:3]"
LIST = '{"moves": self.game.moves()}'
CACHES = {
    "a list, without whether leather is due": cached(LIST, f"({QUILT}, me.buttons)", "self.game.moves()"),
    "a list, by four bits of the purse": cached(
        LIST, f"({QUILT}, self.game.due, me.buttons % 16)", "self.game.moves()"
    ),
    "the empty cells, by 64 bits of the quilt": cached(
        "(81 - len(player.quilt))", "frozenset(c for c in player.quilt if c < (7, 1))", "len(player.quilt)"
    ),
}


def builder():
    return Builder(RULESET, RULESET, Random(0))


def run_of(make, profile, edits):
    with only(make):
        return check_source(edited([*edits, *PROFILES[profile]]), Options(ORIGINAL))


@pytest.mark.parametrize(
    ("make", "profile"),
    [
        (lambda suite, ruleset: islice(squares.sampled_quilts(builder()), 800), "every field, load"),
        (lambda suite, ruleset: squares.turned_games(ruleset, True), "every field"),
    ],
    ids=["with load", "without"],
)
def test_a_row_scan_that_miscounts_is_caught_and_nothing_false_is_confirmed(make, profile):
    found = told(run_of(make, profile, ROW_SCAN))
    assert {(section_of(rule), certainty) for rule, certainty in found} == {("tile", "likely")}


@pytest.mark.parametrize("edits", CACHES.values(), ids=CACHES)
@pytest.mark.parametrize(
    ("make", "profile"),
    [
        (lambda suite, ruleset: islice(pairs.built_pairs(builder()), 300), "every field, load"),
        (lambda suite, ruleset: pairs.related_games(ruleset, suite.variant(), Random(0)), "every field"),
    ],
    ids=["with load", "without"],
)
def test_a_cache_with_too_short_a_key_is_caught(make, profile, edits):
    assert run_of(make, profile, edits).failures


def test_one_square_is_not_blamed_when_another_fault_keeps_the_run_from_its_samples():
    """Its purses are wrong at the end, so only the few games before that is noticed show it missing a square."""
    edits = "for square in SQUARES)", "for square in SQUARES if square is not SQUARES[1])"
    edits += line.OVER, f"{line.OVER}\n        me.buttons -= self.over * len(me.quilt)"
    report = stored_run(*edits, games=1)
    assert ("tile.any-square", "confirmed") not in told(report)
    assert ("tile.any-square" in report.passed, report.verdict) == (False, "FAIL")
