"""What a run keeps of its games. `make bench` measures the megabytes."""

from unittest.mock import patch

from patchwork_ref.conformance import runner
from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.suite.stages import Suite
from patchwork_ref.formats.states import StateView
from tools.faults.engines import check_faults
from tools.faults.grading import ORIGINAL


def kept_of_generated(count):
    def stages(suite, rulesets):
        return (stage for stage in suite._samples(rulesets[0], is_first=False))

    with patch.object(Suite, "stages", stages), patch.object(runner, "judge", wraps=runner.judge) as judge:
        assert check_faults([], "every field", Options(ORIGINAL, games=count)).games == count
    return [game.trace for game in judge.call_args.args[0].games]


def test_more_games_with_nothing_wrong_are_not_kept():
    assert len(kept_of_generated(25)) == 10


def test_equal_rows_of_quilts_are_kept_once():
    views = [
        reply for trace in kept_of_generated(2) for reply in trace.replies if isinstance(reply, StateView)
    ]
    rows = [row for view in views for player in view.players for row in player.quilt]
    assert len(set(map(id, rows))) == len(set(rows)) > 1
