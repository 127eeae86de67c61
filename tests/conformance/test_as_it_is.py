"""An engine's own ids, table, shuffle and undo, and the examples that the guide points to."""

import shutil
import sys

import pytest

from patchwork_ref.conformance.runner import Options
from tests.helpers import ROOT, fault, named, need
from tools.faults.engines import PROFILES, check_source, edited, with_features
from tools.faults.grading import ORIGINAL


def checked(*edits, **options):
    return check_source(edited(edits), Options(ORIGINAL, **options))


def after_the_table(code):
    return "\nCELLS = [", f"\n{code}\nCELLS = ["


OWN_IDS = (
    *after_the_table(
        "PATCHES, SHAPES = ({133 - k: v for k, v in table.items()} for table in (PATCHES, SHAPES))"
    ),
    "[*self.shuffler.sample(range(2, 34), 32), 1]",
    "[*self.shuffler.sample(range(100, 132), 32), 132]",
)


def test_own_ids_pass():
    report = checked(*OWN_IDS, strict=True)
    assert (report.failures, report.unchecked) == ([], [])


def test_twins_are_told_apart_by_their_figures():
    report = checked(*OWN_IDS, "11 7 6 3", "11 7 5 3", "2 1 3 0", "2 1 4 0")
    assert {(f.rule, f.subject) for f in report.failures} == {
        ("patch.time", "patch 11"),
        ("patch.time", "patch 2"),
    }
    assert report.ids[11] == "122"


def test_where_the_figures_fit_either_twin_the_ids_decide():
    report = checked("2 1 3 0 ", "2 1 1 0 #./../", "4 3 1 0", "4 3 3 0", games=0)
    assert {(f.rule, f.subject) for f in report.failures} == {
        ("patch.time", "patch 2"),
        ("patch.shape", "patch 2"),
        ("patch.time", "patch 4"),
    }


def test_a_table_that_play_contradicts_is_caught():
    report = checked('"cost": cost,', '"cost": cost - (patch == 9),', "9 4 6 2", "9 5 6 2")
    assert [(failure.rule, failure.subject) for failure in report.failures] == [("patch.cost", "patch 9")]


@pytest.mark.parametrize(
    "code", ["del PATCHES[20]", "PATCHES[34], SHAPES[34] = (1, 1, 1), ['###', '###', '###']"]
)
def test_a_missing_or_extra_patch_does_not_stop_the_rest(code):
    no_deal = with_features("moves", "rejects")
    report = checked(*after_the_table(code), *no_deal, *fault("An advance always pays one").edits)
    assert named(report) == {"patch.ids", "advance.buttons"}
    assert "turn.top-moves" in report.passed


def test_a_malformed_entry_is_named():
    (failure,) = checked('"cost": cost,', '"cost": "six" if patch == 10 else cost,').failures
    assert failure.rule == "protocol.reply-fields"
    assert "Entry 10 of `patches`, with the id 10" in failure.message


def test_an_engine_that_only_deals_is_steered_into_the_corners():
    only = (
        *with_features("moves", "rejects", "deal-only"),
        'if request["cmd"] == "deal":',
        'assert request["cmd"] != "start"\n        if request["cmd"] == "deal":',
    )
    correct = checked(*only)
    assert correct.failures == []
    assert {"tile.award", "patch.cost", "setup.circle"} <= set(correct.passed)
    assert named(checked(*only, *fault("Only the top left square").edits)) == {"tile.any-square"}


def test_it_says_what_would_unlock_the_rest():
    report = checked(*PROFILES["bare"])
    gains = [len(rules) for _, rules in report.unlocks]
    assert gains == sorted(gains, reverse=True)
    assert len(gains) > 3
    assert any("shuffle was not seen" in note for note in report.notes)


def test_fail_fast_stops_early():
    report = checked(*fault("An advance always pays one").edits, fail_fast=True)
    assert (named(report), report.verdict) == ({"advance.buttons"}, "FAIL")
    assert report.games < 150


@pytest.mark.parametrize(
    ("recipe", "broken"),
    [("stepwise", []), ("blocking", []), ("cloning", []), ("badly-cloning", ["protocol.undo"])],
)
def test_recipes(cli, recipe, broken):
    command = [sys.executable, ROOT / "examples" / "recipes.py", recipe]
    done = cli("check", "--ruleset", "original", "--json", "report.json", "--", *command)
    assert [failure["rule"] for failure in done.report["failures"]] == broken
    assert done.returncode == len(broken)


def test_the_javascript_engine_passes_strictly_in_every_edition(cli):
    need(shutil.which("node"), "Node.js is not installed")
    done = cli(
        "check", "--strict", "--json", "report.json", "--", "node", ROOT / "examples/javascript/adapter.mjs"
    )
    assert (done.returncode, sorted(done.report["rulesets"])) == (0, ["halloween", "original", "revised"])
