"""What a run keeps of its games. `make bench` measures the megabytes."""

from unittest.mock import patch

from patchwork_ref.conformance import stages
from patchwork_ref.conformance.runner import Options
from patchwork_ref.conformance.suite.stored import game_count
from patchwork_ref.formats.states import StateView
from tools.faults.engines import check_faults
from tools.faults.grading import ORIGINAL

DEFAULT = game_count(ORIGINAL[0], None)


def kept_of_generated(count):
    kept = []

    def generated_only(inquiry, sight, rulesets, seed, games):
        yield from stages._generated(inquiry, sight, rulesets[0], seed, games)
        kept.extend(inquiry.dossier.referees)

    with patch.object(stages, "whole", generated_only):
        assert check_faults([], "everything", Options(ORIGINAL, games=count)).games == count
    return kept


def test_more_games_with_nothing_wrong_are_not_kept():
    with patch.object(stages, "BATCH", DEFAULT):
        assert len(kept_of_generated(2 * DEFAULT + 1)) == DEFAULT


def test_equal_rows_of_quilts_are_kept_once():
    views = [
        reply for trace in kept_of_generated(2) for reply in trace.replies if isinstance(reply, StateView)
    ]
    rows = [row for view in views for player in view.players for row in player.quilt]
    assert len(set(map(id, rows))) == len(set(rows)) > 1
