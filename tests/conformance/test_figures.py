"""What a table of wrong figures is taken to be, and what follows from a wrong field."""

from dataclasses import replace

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.catalogue.hypotheses import HYPOTHESES
from patchwork_ref.conformance.diagnosis.formulas import by_formula
from patchwork_ref.conformance.model.fields import FIELDS, STEPS, hidden_by
from patchwork_ref.game.steps import Steps

RULES = load_ruleset()


@pytest.mark.parametrize(
    ("time", "count"),
    [
        (lambda patch: patch.time + (patch.id in (3, 9, 11, 20)), 0),
        (lambda patch: patch.time + 1 + patch.id % 3, 0),
        (lambda patch: min(patch.time, 5), 4),
        (lambda patch: patch.time + patch.income, sum(patch.income > 0 for patch in RULES.patches)),
    ],
    ids=["a few slips", "many slips", "a cap", "a sum"],
)
def test_a_formula_is_told_from_slips(time, count):
    table = replace(RULES, patches=tuple(replace(patch, time=time(patch)) for patch in RULES.patches))
    assert len(by_formula(RULES, table)) == count


def test_every_step_says_what_it_reads_and_writes():
    steps = {name for name in vars(Steps) if not name.startswith("_")} - {"allows", "legal_moves"}
    assert steps.union(*(hypothesis.steps for hypothesis in HYPOTHESES)) <= STEPS.keys()


def test_a_field_that_is_not_reported_passes_a_fault_on():
    every = frozenset(FIELDS)
    assert "scores" in hidden_by("tile", every)
    assert "scores" not in hidden_by("moves", every)
    assert "scores" in hidden_by("moves", every - {"quilt"})
