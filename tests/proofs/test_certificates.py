"""No forged certificate proves a false bound. `make mutants` also judges the framing of the limits by these."""

import json
from dataclasses import replace
from functools import cache

import pytest
import z3

from patchwork_ref import Advance, Buy, load_ruleset
from patchwork_ref.conformance.suite.stored import long_games
from patchwork_ref.formats.examples import advance_until
from patchwork_ref.formats.records import first_moves, with_result
from patchwork_ref.proofs import certificates, limits
from patchwork_ref.proofs.certificates import Branch, load_certificate, rule_out
from patchwork_ref.proofs.limits import LIMITS
from patchwork_ref.proofs.model import Model
from patchwork_ref.proofs.obligations import Budget, NotProved, Prover
from patchwork_ref.proofs.runner import Task, check
from patchwork_ref.proofs.segments import Shopping, Totals
from tests.helpers import game

BY_ID = {limit.id: limit for limit in LIMITS}
RULES = load_ruleset()
PROVER = Prover(Budget())
model = cache(lambda: Model(RULES))


def certificate(name):
    return json.loads((certificates.DATA / f"{name}.json").read_text())


def first_leaf(tree):
    return tree if isinstance(tree, list) else first_leaf(tree["low"])


def only_advances():
    return with_result(advance_until(game([])))


TAMPERING = {
    "pruned": (lambda data: data.update(tree=data["tree"]["high"]), "weights"),
    "moved split": (lambda data: data["tree"].update(at_most=99), "could not prove"),
    "split of a fraction": (lambda data: data["tree"].update(at_most=3.5), "at_most"),
    "unknown split": (lambda data: data["tree"].update(split="luck"), "luck"),
    "zero weights": (
        lambda data: (w := first_leaf(data["tree"])).__setitem__(slice(None), [0] * len(w)),
        "could not prove",
    ),
    "illegal witness": (lambda data: data["witness"]["moves"].insert(0, "leather a1"), "not a legal game"),
    "short witness": (lambda data: data.update(witness=with_result(game([], "advance"))), "does not end"),
    "false scores": (lambda data: data["witness"].update(scores=[86, 0]), "does not end"),
    "another edition": (lambda data: data.update(certificate("score.maximum-revised")), "ruleset"),
    "false claim": (lambda data: data.update(reached=84), "reaches 85, not 84"),
}


@pytest.fixture
def forged(tmp_path, monkeypatch):
    def verdict(name, tamper):
        tamper(data := certificate(name))
        (tmp_path / f"{name}.json").write_text(json.dumps(data))
        monkeypatch.setattr(certificates, "DATA", tmp_path)
        return check(Task(name, RULES, Budget()))

    return verdict


@pytest.mark.parametrize(("tamper", "reason"), TAMPERING.values(), ids=TAMPERING)
def test_a_tampered_certificate_is_rejected(tamper, reason, forged):
    verdict = forged("score.maximum", tamper)
    assert verdict.status == "unknown"
    assert reason in verdict.detail


@pytest.mark.parametrize(("name", "bound"), [("score.maximum", 84), ("score.minimum", -105)])
def test_a_bound_that_its_witness_passes_is_refuted(name, bound, forged):
    verdict = forged(name, lambda data: data.update(bound=bound))
    assert (verdict.status, abs(verdict.reached - bound)) == ("refuted", 1)
    assert verdict.reached in with_result(verdict.witness)["scores"]


def test_a_weaker_witness_does_not_hide_the_shipped_games(forged):
    verdict = forged("income.maximum", lambda data: data.update(bound=9, reached=0, witness=only_advances()))
    assert (verdict.status, verdict.reached > 9) == ("refuted", True)


class Line(Shopping):
    """A model with one unknown, `x`, and one row: `x ≤ 5`."""

    def __init__(self):
        self.unknowns = {"x": z3.Int("x")}
        self.splits = {"x": lambda: z3.Int("x")}

    def slacks(self):
        return [5 - z3.Int("x")]


def rules_out(claim, slacks, tree):
    try:
        PROVER.prove(rule_out(Line(), claim, slacks, tree))
    except NotProved:
        return False
    return True


def test_only_what_has_no_solution_is_ruled_out():
    x = z3.Int("x")
    assert rules_out(x >= 6, [x - 6], [1, 1])
    assert rules_out(2 * x == 5, [2 * x - 5, 5 - 2 * x], Branch("x", 2, [0, 1, 0, 2], [0, 0, 1, 2]))
    assert not rules_out(x >= 5, [x - 5], [1, 1]), "the sum is 0, which is no contradiction"
    assert not rules_out(x >= 5, [x - 6], [1, 1]), "the slack says more than the claim"
    assert not rules_out(x <= 4, [4 - x], [-1, 1]), "a weight is negative"
    assert not rules_out(x <= 0, [0 - x], [0, 1]), "0 is a solution"


def test_a_gap_between_two_branches_is_noticed(monkeypatch):
    """With `term - edge - 2` for the high branch, this tree would show that no whole number is 3."""
    x, leaves = z3.Int("x"), certificates._leaves

    def with_gap(shopping, tree, slacks, name):
        return leaves(shopping, tree, [*slacks[:-1], slacks[-1] - (">" in name)], name)

    monkeypatch.setattr(certificates, "_leaves", with_gap)
    with pytest.raises(NotProved, match="the branches leave nothing out"):
        PROVER.prove(rule_out(Line(), x == 3, [x - 3, 3 - x], Branch("x", 2, [0, 1, 0, 1], [0, 0, 1, 1])))


def test_a_score_without_the_tile_is_noticed(monkeypatch):
    figures = Totals.figures
    monkeypatch.setattr(
        Totals, "figures", lambda self: figures(self) | {"score": figures(self)["score"] - 7 * self.tile}
    )
    assert "the score at the end" in check(Task("law.payday-segments", RULES, Budget())).detail
    assert "the engine's figures" in check(Task("score.maximum", RULES, Budget())).detail


def test_a_bound_on_another_figure_is_noticed():
    assert (
        "bounds the income" in replace(BY_ID["buttons.maximum"], proof="income").check(model(), PROVER).detail
    )


def test_a_row_that_the_witness_breaks_is_noticed(monkeypatch):
    rows = Shopping.slacks
    monkeypatch.setattr(Shopping, "slacks", lambda self: [*rows(self), -self.totals.tile])
    assert "breaks a row" in check(Task("score.maximum", RULES, Budget())).detail


def test_a_quilt_with_a_gap_is_not_full(forged):
    assert (
        forged("fill.fewest-for-quilt", lambda data: data.update(witness=only_advances())).status == "unknown"
    )
    assert check(Task("fill.full-quilt", RULES, Budget())).status == "unknown"


def test_the_patches_of_a_square_are_counted_for_player_1_too():
    def first_square(record):
        states = record.states()
        ply = next((ply for ply, state in enumerate(states) if state.tile == 1), 0)
        own = [move for state, move in zip(states, record.moves[:ply], strict=False) if state.turn == 1]
        return first_moves(record, ply), [move for move in own if move != Advance()]

    record, pieces = next(
        (record, pieces)
        for record, pieces in map(first_square, long_games(RULES))
        if pieces and all(isinstance(piece, Buy) for piece in pieces)
    )
    assert BY_ID["fill.fewest-for-square-no-leather"].reached_in(record) == len(pieces)


def test_only_the_full_quilt_with_leather_cites_leather():
    citing = [theorem.id for theorem in limits.LIMIT_THEOREMS if "leather.full-quilt" in theorem.rules]
    assert citing == ["fill.full-quilt"]


def test_each_limit_says_what_it_proves():
    said = {
        theorem.id: f"{theorem.statement} {theorem.method} {theorem.abstraction}"
        for theorem in limits.LIMIT_THEOREMS
    }
    for name, text in said.items():
        if name.startswith("score."):
            assert ("ever exceeds" in text) == ("maximum" in name)
        if name.startswith("fill."):
            assert ("without" in text) == name.endswith("no-leather")
            assert ("7×7" in text) == ("square" in name)
    assert [name for name, text in said.items() if "exhaustive search" in text] == [
        "fill.fewest-for-quilt-no-leather"
    ]
    on_shapes = [name for name, text in said.items() if "shapes are the real ones" in text]
    assert on_shapes == ["moves.maximum", "fill.fewest-for-quilt-no-leather"]


@pytest.mark.parametrize("name", [name for name, limit in BY_ID.items() if limit.ruleset == "original"])
def test_a_tighter_bound_is_not_proved(name):
    limit, data = BY_ID[name], load_certificate(name, RULES)
    with pytest.raises(NotProved, match="could not prove"):
        PROVER.prove(limit.obligations(model(), data.bound - limit.sign, data.tree))
