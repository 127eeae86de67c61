"""The verdict, the fit and the shrinker, each alone."""

from functools import partial
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchwork_ref import Buy, load_ruleset
from patchwork_ref.conformance.diagnosis.shrink import shrink
from patchwork_ref.conformance.diagnosis.trials import ending_with
from patchwork_ref.conformance.model.variant import REFERENCE
from patchwork_ref.conformance.protocol.transport import InProcess
from patchwork_ref.conformance.runner import Options, check
from patchwork_ref.conformance.suite.cases import encode
from patchwork_ref.conformance.suite.stored import every_script, shipped_games
from patchwork_ref.conformance.verdict import Seen, sort_rules, verdict
from tools.faults.engines import NO_TABLE, edited, load

RULES = list("abcdef")
SOME = st.sets(st.sampled_from(RULES))


@given(SOME, SOME, SOME)
def test_only_what_was_seen_and_is_beyond_doubt_passes(broken, unseen, doubted):
    passed, unchecked = sort_rules(RULES, Seen(broken, unseen, doubted))
    assert set(passed) == set(RULES) - broken - unseen - doubted
    assert sorted([*passed, *unchecked, *broken]) == RULES


def test_few_runs_are_a_pass():
    names = ("failed", "stopped", "checked", "unchecked", "strict")
    passing = {
        " ".join(name for name, on in zip(names, flags, strict=True) if on)
        for flags in product((False, True), repeat=5)
        if verdict(**dict(zip(names, flags, strict=True))) == "PASS"
    }
    assert passing == {"checked", "checked unchecked", "checked strict"}


def shrunk(fails, trials=100):
    game, asked = shipped_games("original")[0], []

    def still_fails(trial):
        asked.append(trial)
        return (trial, trial) if fails(trial) else None

    whole = ending_with(game.ruleset, game.circle, game.moves)
    return shrink(whole, REFERENCE, lambda trial: True, still_fails, trials), asked


def test_shrinking_keeps_only_what_the_failure_needs():
    trial, _ = shrunk(lambda trial: any(isinstance(move, Buy) for move in trial.lead))
    assert [type(move) for move in trial.lead] == [Buy]
    assert trial.before(REFERENCE)


def test_shrinking_stops_at_its_budget_and_invents_nothing():
    record, asked = shrunk(lambda record: False, trials=5)
    assert (record, len(asked)) == (None, 5)


@pytest.mark.parametrize(
    ("edits", "found"),
    [
        ((), []),
        (("9 4 6 2", "9 4 3 2"), ["Patch 9 has the time 3"]),
        (("9 4 6 2", "9 4 6 5"), ["Patch 9 has the income 5"]),
    ],
)
def test_figures_are_fitted_from_two_games(edits, found):
    buying = [
        c
        for c in every_script(load_ruleset())
        if {getattr(m, "patch", 9) for m in c.record.moves} == {9} and c.circle[:1] == (9,) and not c.needs
    ]
    engine = partial(InProcess, partial(load, edited([*edits, *NO_TABLE])))
    report = check(engine, Options([load_ruleset()], cases=list(map(encode, buying[-2:]))))
    assert [failure.certainty for failure in report.failures] == ["likely"] * len(found)
    assert all(words in failure.hint for words, failure in zip(found, report.failures, strict=True))
