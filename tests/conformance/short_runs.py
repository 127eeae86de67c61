"""Runs of `check` on the first games alone, in process. All else is as in a whole run."""

from functools import partial
from unittest.mock import patch

from patchwork_ref.conformance import stages
from patchwork_ref.conformance.runner import Options
from patchwork_ref.conformance.suite.cases import encode
from patchwork_ref.conformance.suite.stored import batches
from patchwork_ref.formats.rulebook import section_of
from tools.faults.engines import PROFILES, check_source, edited
from tools.faults.grading import ORIGINAL

SHORT_BATCHES = 2


def _first_games(sections, is_known, inquiry, sight, rulesets, seed, games):
    def has_differed():
        dossier = inquiry.dossier
        return (
            (is_known and dossier.learnt())
            or dossier.sites()
            or inquiry.history.failures
            or inquiry.session.health.incidents
        )

    for number, batch in enumerate(batches(rulesets[0], True)):
        if number >= SHORT_BATCHES and (not sections or has_differed()):
            return
        inquiry.play(
            [s for s in batch if not s.rules or not {*map(section_of, s.rules)}.isdisjoint(sections)]
        )
        yield


def first_games_only(sections=(), is_known=True):
    """With `sections`, a run goes on to their long games until a reply differs.

    For a fault that we do not know, it goes on until a reply is left unexplained.
    """
    return patch.object(stages, "whole", partial(_first_games, sections, is_known))


def short_run(*edits, profile="every field", sections=(), is_known=True, rulesets=ORIGINAL, **options):
    with first_games_only(sections, is_known):
        return check_source(edited([*edits, *PROFILES[profile]]), Options(rulesets, **options))


def edits_of(*faults):
    return [text for fault in faults for text in fault.edits]


def told(report):
    return {(f"{failure.rule} {failure.subject}".strip(), failure.certainty) for failure in report.failures}


def assert_cases_show_it_again(report, *edits, profile="every field"):
    source = edited([*edits, *PROFILES[profile]])
    for failure in (failure for failure in report.failures if failure.cases):
        options = Options([failure.game.ruleset], [failure.rule], [*map(encode, failure.cases)])
        again = [(f.rule, f.expected, f.actual) for f in check_source(source, options).failures]
        assert (failure.rule, failure.expected, failure.actual) in again
