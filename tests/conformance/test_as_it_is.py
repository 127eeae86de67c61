"""An engine's own ids, table, shuffle and undo, and the examples that the guide points to."""

import shutil
import string
import sys
from dataclasses import replace
from functools import partial

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.protocol.pairing import Entry, pair
from patchwork_ref.conformance.protocol.server import ReferenceEngine
from patchwork_ref.conformance.protocol.transport import InProcess
from patchwork_ref.conformance.runner import check
from patchwork_ref.game.quilt import shape_of
from tests.conformance.short_runs import first_games_only, only, short_run
from tests.helpers import ROOT, fault, named, need
from tools.faults.engines import PROFILES, check_source, edited, with_features
from tools.faults.grading import ORIGINAL


def checked(*edits, **options):
    return check_source(edited(edits), Options(ORIGINAL, games=0, **options))


def checked_briefly(*edits):
    return short_run(*edits, profile="everything")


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
    with only(lambda suite, ruleset: [*suite.generated(ruleset, range(2)), *suite._replays(ruleset, False)]):
        report = checked(*OWN_IDS)
    assert (report.failures, "protocol.load" in report.passed) == ([], True)


def test_twins_are_told_apart_by_their_figures():
    report = checked_briefly(*OWN_IDS, "11 7 6 3", "11 7 5 3", "2 1 3 0", "2 1 4 0")
    assert {(f.rule, f.subject) for f in report.failures} == {
        ("patch.time", "patch 11"),
        ("patch.time", "patch 2"),
    }
    assert report.ids[11] == "122"


def test_where_the_figures_fit_either_twin_the_ids_decide():
    report = checked_briefly("2 1 3 0 ", "2 1 1 0 #./../", "4 3 1 0", "4 3 3 0")
    assert {(f.rule, f.subject) for f in report.failures} == {
        ("patch.time", "patch 2"),
        ("patch.shape", "patch 2"),
        ("patch.time", "patch 4"),
    }


def test_an_entry_that_is_exactly_a_patch_is_paired_with_it():
    """Swapping the two would leave fewer wrong figures."""
    ours = load_ruleset().patch
    entries = [Entry("a", 3, 1, 0, ours[4].shape), Entry("b", 3, 1, 1, ours[4].shape)]
    assert pair([ours[4], replace(ours[2], cost=3, time=2)], entries)[4].id == "a"


def renamed(name):
    def engine():
        inner, names = ReferenceEngine(), {number: name(number) for number in load_ruleset().patch}
        numbers = {text: number for number, text in names.items()}

        def translated(move, ids):
            kind, patch, *cells = [*move.split(), ""]
            return " ".join([kind, str(ids[patch]), *cells]) if kind == "buy" else move

        def handle(request):
            if "circle" in request:
                request["circle"] = [numbers[text] for text in request["circle"]]
            if "move" in request:
                request = {"cmd": "play", "move": translated(request["move"], numbers)}
            reply = inner(request)
            for entry in reply.get("patches", ()):
                entry["id"] = names[entry["id"]]
            if "state" in reply:
                reply["state"]["circle"] = [names[number] for number in reply["state"]["circle"]]
            if "moves" in reply:
                reply["moves"] = [
                    translated(m, {str(n): t for n, t in names.items()}) for m in reply["moves"]
                ]
            return reply

        return handle

    return partial(InProcess, engine)


def test_ids_may_differ_only_in_case():
    with first_games_only():
        report = check(renamed(lambda number: string.ascii_letters[number - 1]), Options(ORIGINAL))
    assert (report.failures, "buy.time" in report.passed) == ([], True)


@pytest.mark.parametrize("shape", [["##", "##", "#."], ["#"]], ids=["another shape", "one cell"])
@pytest.mark.parametrize("is_declared", [False, True], ids=["after the original", "as the first ruleset"])
def test_a_ruleset_file_may_change_a_shape_of_a_declared_table(shape, is_declared):
    original = load_ruleset()
    patches = (replace(p, shape=shape_of(tuple(shape))) if p.id == 3 else p for p in original.patches)
    mine = replace(original, name="mine", patches=tuple(patches))
    edits = [*after_the_table(f"LEATHER['mine'] = LEATHER['original']; MINE = {shape}")]
    if is_declared:
        edits += [
            "list(LEATHER)}",
            "['mine']}",
            "        table = [\n",
            "        SHAPES[3] = MINE\n        table = [\n",
        ]
    else:
        edits += [
            '        if "circle" in request:',
            '        if "circle" in request:\n            SHAPES[3] = MINE',
        ]
    report = short_run(*edits, profile="everything", rulesets=[mine])
    assert (report.failures, "buy.time" in report.passed) == ([], True)


def test_words_in_hello_that_we_do_not_know_get_a_note():
    report = checked_briefly(
        "FEATURES, ", "['moves', 'reject'], ", "list(LEATHER)}", "['original', 'deluxe']}"
    )
    assert [word for word in ("reject.", "deluxe") if any(word in note for note in report.notes)] == [
        "reject.",
        "deluxe",
    ]


def test_a_table_that_play_contradicts_is_caught():
    report = checked_briefly('"cost": cost,', '"cost": cost - (patch == 9),', "9 4 6 2", "9 5 6 2")
    assert [(failure.rule, failure.subject) for failure in report.failures] == [("patch.cost", "patch 9")]


@pytest.mark.parametrize(
    "code", ["del PATCHES[20]", "PATCHES[34], SHAPES[34] = (1, 1, 1), ['###', '###', '###']"]
)
def test_a_missing_or_extra_patch_does_not_stop_the_rest(code):
    no_deal = "FEATURES, ", "['moves', 'rejects'], "
    report = checked_briefly(*after_the_table(code), *no_deal, *fault("An advance always pays one").edits)
    assert named(report) == {"patch.ids", "advance.buttons"}
    assert "turn.top-moves" in report.passed


def test_a_malformed_entry_is_named():
    (failure,) = checked('"cost": cost,', '"cost": "six" if patch == 10 else cost,').failures
    assert failure.rule == "protocol.reply-fields"
    assert "Entry 10 of `patches`, with the id 10" in failure.message


def test_an_engine_that_only_deals_is_led_into_the_corners():
    dealing = (
        *with_features("moves", "rejects", "deal-only"),
        'if request["cmd"] == "deal":',
        'assert request["cmd"] != "start"\n        if request["cmd"] == "deal":',
    )
    correct = checked(*dealing)
    assert correct.failures == []
    assert {"tile.award", "patch.cost", "setup.circle"} <= set(correct.passed)


def test_it_says_what_would_unlock_the_rest():
    report = checked(*PROFILES["bare"])
    gains = [len(rules) for _, rules in report.unlocks]
    assert gains == sorted(gains, reverse=True)
    assert len(gains) > 3
    assert any("shuffle was not seen" in note for note in report.notes)


def test_fail_fast_stops_early():
    report = checked(*fault("An advance always pays one").edits, fail_fast=True)
    assert (named(report), report.verdict) == ({"advance.buttons"}, "FAIL")
    assert (report.games < 150, report.passed, report.failures[0].certainty) == (True, [], "likely")


@pytest.mark.parametrize(
    ("recipe", "broken"),
    [("stepwise", []), ("blocking", []), ("cloning", []), ("badly-cloning", ["protocol.undo"])],
)
def test_recipes(cli, recipe, broken):
    command = [sys.executable, ROOT / "examples" / "recipes.py", recipe]
    done = cli("check", "--ruleset", "original", "--games", 0, "--json", "report.json", "--", *command)
    assert [failure["rule"] for failure in done.report["failures"]] == broken
    assert done.returncode == len(broken)


def test_the_javascript_engine_passes_strictly_in_every_edition(cli):
    need(shutil.which("node"), "Node.js is not installed")
    done = cli(
        "check",
        "--strict",
        "--games",
        0,
        "--json",
        "report.json",
        "--",
        "node",
        ROOT / "examples/javascript/adapter.mjs",
    )
    assert (done.returncode, sorted(done.report["rulesets"])) == (0, ["halloween", "original", "revised"])
