"""Nothing that the protocol leaves free is blamed, and nothing unseen is passed."""

import json
from functools import partial

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.protocol.server import ReferenceEngine
from patchwork_ref.conformance.protocol.transport import InProcess
from patchwork_ref.conformance.runner import check
from patchwork_ref.formats.rulebook import rules
from tests.conformance.short_runs import short_run, stored_run
from tools.faults.engines import check_source, edited, with_features
from tools.faults.grading import ORIGINAL

FREEDOMS = {
    "lists in its own way": (
        '{"moves": self.game.moves()}',
        '{"moves": [" ".join(m.split()[:2] + m.split()[:1:-1]).upper() '
        "for m in self.game.moves()[::-1]] + self.game.moves()[:3]}",
    ),
    "draws quilts in its own way": ('"#" if cell', '"█x7 "[sum(cell) % 4] if cell'),
    "lists leather backwards": ('"leather": self.leather', '"leather": self.leather[::-1], "mood": None'),
    "omits what is null": (
        '{"state": self.game.state()}',
        '{"state": {k: v for k, v in self.game.state().items() if v is not None or k == "turn"}}',
    ),
    "finishes a move after its leather": (
        '{"state": self.game.state()}',
        '{"state": self.game.state() | '
        '({"players": [Player().view()] * 2, "circle": [], "leather": [], "tile": 1} if self.game.due else {})}',
    ),
}


@pytest.mark.parametrize("edits", FREEDOMS.values(), ids=FREEDOMS)
def test_a_correct_engine_passes(edits):
    report = short_run(*edits, profile="everything")
    assert report.failures == []
    assert {"leather.landing", "place.named-cells", "buy.pay"} <= set(report.passed)


def test_what_cannot_be_seen_is_unchecked():
    report = stored_run(profile="bare")
    assert report.failures == []
    hidden = {rule.id for rule in rules().values() if rule.section in ("tile", "score")}
    assert hidden | {"patch.shape", "place.no-overlap", "buy.afford", "buy.next-three"} <= set(
        report.unchecked
    )
    assert "setup.fresh-start" in report.unchecked
    assert {"patch.income", "leather.spaces", "turn.top-moves", "income.each-payday"} <= set(report.passed)


def test_an_engine_with_no_features_gets_only_legal_moves():
    traps = ('return {"illegal": why}', "raise SystemExit", '{"moves": self.game.moves()}', "1 / 0")
    assert check_source(edited(with_features() + traps), Options(ORIGINAL, games=2)).failures == []


@pytest.mark.parametrize(
    "figures",
    [
        {"leather": [10, 12, 53]},
        {"last_space": 20, "paydays": [], "leather": [], "offer_size": 5, "tile_side": 2},
        {"patches": [{"id": n, "cost": n, "time": 9, "income": n, "shape": ["#" * n]} for n in (2, 4, 9)]},
    ],
    ids=["leather", "short", "patches"],
)
def test_a_ruleset_file(figures, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(figures))
    options = Options([load_ruleset(tmp_path / "mine.json")], games=1)
    report = check(partial(InProcess, ReferenceEngine), options)
    assert report.failures == []
    assert report.unchecked_games
    assert "patch.cost" in report.passed
    ignoring = short_run("LEATHER[ruleset]", "LEATHER['original']", rulesets=options.rulesets, goes_on=True)
    assert ignoring.failures
    if "last_space" in figures:
        assert (ignoring.plays, ["`rules`" in f.hint for f in ignoring.failures]) == ("original", [True])


def test_scores_that_are_missing_at_the_end_pass_no_rule_of_scoring():
    early = (
        "{k: v for k, v in self.game.state().items() if not (self.game.over and k in ('scores', 'winner'))}"
    )
    report = stored_run("self.game.state()}", f"{early}}}", strict=True)
    assert (report.verdict, report.failures) == ("FAIL", [])
    assert {"score.buttons", "score.winner", "score.tie"} <= set(report.unchecked)
    assert any("`scores` was missing from" in note for note in report.notes)
