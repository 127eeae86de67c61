"""Runs of `check` on the first games alone, in process. All else is as in a whole run."""

from contextlib import contextmanager
from itertools import islice
from unittest.mock import patch

from patchwork_ref.conformance import runner
from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.suite.cases import encode
from patchwork_ref.conformance.suite.stages import Stage, Suite
from patchwork_ref.conformance.verdict.status import incidents_of
from tools.faults.engines import PROFILES, check_source, edited
from tools.faults.grading import ORIGINAL

SHORT_STAGES = 2


@contextmanager
def first_games_only(goes_on=False, is_known=True):
    """With `goes_on`, a run plays one stage after another until a reply differs.

    For a fault that we do not know, it goes on until a reply is left unexplained.
    """
    runs, every, run = [], Suite.stages, runner._Runner.run

    def has_differed():
        diagnosis, session = runs[-1]._diagnosis, runs[-1]._session
        is_learnt = is_known and diagnosis.variant != runs[-1]._greeting.variant
        return is_learnt or diagnosis.has_unexplained or any(incidents_of(session.games))

    def stages(suite, rulesets):
        remaining = every(suite, rulesets[:1])
        yield from islice(remaining, SHORT_STAGES)
        while goes_on and not has_differed() and (stage := next(remaining, None)):
            yield stage

    with (
        patch.object(Suite, "stages", stages),
        patch.object(runner._Runner, "run", lambda r: runs.append(r) or run(r)),
    ):
        yield


def only(make):
    """Plays just the scripts that `make` gives for the run's suite and ruleset."""
    return patch.object(Suite, "stages", lambda suite, rulesets: [Stage(make(suite, rulesets[0]))])


def short_run(
    *edits, profile="every field", goes_on=False, is_known=True, rulesets=ORIGINAL, log=None, **options
):
    with first_games_only(goes_on, is_known):
        return check_source(
            edited([*edits, *PROFILES[profile]]), Options(rulesets, **options), runner.Watchers(log=log)
        )


def stored_run(*edits, profile="every field", games=0, **options):
    """A whole run under one ruleset, by default less the samples."""
    return check_source(edited([*edits, *PROFILES[profile]]), Options(ORIGINAL, games=games, **options))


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
