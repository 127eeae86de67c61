"""The proofs can fail."""

import json
import shutil

import pytest
import z3

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.suite.shipped import long_games, short_games
from patchwork_ref.proofs import certificates, pinning
from patchwork_ref.proofs.laws import LAWS
from patchwork_ref.proofs.limits import LIMITS
from patchwork_ref.proofs.model import NOBODY, Model, least
from patchwork_ref.proofs.obligations import PROVED, Budget, Obligation, discharge, discharge_all
from patchwork_ref.proofs.runner import THEOREMS, check, prove
from patchwork_ref.proofs.segments import Shopping

NEVER = z3.BoolVal(False)
BROKEN = {
    "law.well-formed": {"leather_kept": lambda self, taken, empty: taken},
    "law.buttons-conserved": {
        "buttons_gained": lambda self: Model.buttons_gained(self) + z3.If(self.advances, 1, 0)
    },
    "law.buttons-never-negative": {"too_dear": lambda self: NEVER},
    "law.time-moves-on": {"end": property(lambda self: self.opponent_time + 1)},
    "law.mover-never-ahead": {"next_turn": lambda self: 1 - self.seat},
    "law.always-a-move": {"leather_kept": lambda self, taken, empty: taken},
    "law.game-ends": {"end": property(lambda self: self.opponent_time)},
    "law.no-overlap": {"overlaps": lambda self: NEVER},
    "law.payday-once": {"pays_at": lambda self, day: z3.And(self.start <= day, day <= self.end)},
    "law.leather-once": {"takes_leather": lambda self, space: self.enters(space)},
    "law.tile-once": {"tile_holder": lambda self, has: z3.If(has, self.seat, self.before.tile)},
    "law.short-moves": {"end": property(lambda self: least(self.start + 20, 53))},
    "law.no-leather-at-end": {"next_turn": lambda self: self.seat},
    "law.one-winner": {
        "wins": lambda self, p, seat: z3.And(p.turn == NOBODY, self.score(p, seat) > self.score(p, 1 - seat))
    },
    "law.income-never-falls": {"figures": property(lambda self: Model.figures.func(self) | {"income": -1})},
    "law.only-buying-costs": {"buttons_gained": lambda self: Model.buttons_gained(self) - 2},
    "law.payday-segments": {"too_dear": lambda self: NEVER},
}


def test_every_law_has_a_way_to_fail():
    assert {law.id for law in LAWS} == {*BROKEN, "law.patch-areas", "law.symmetries"}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_rule_refutes_its_law(name):
    verdict = THEOREMS[name].check(type("Broken", (Model,), BROKEN[name])(load_ruleset()), Budget())
    assert verdict.status == "refuted"
    assert [line.split()[0] for line in verdict.detail.splitlines()[1:]] == ["before:", "move:", "after:"]


def test_a_wrong_shape_is_not_proved():
    class Stunted(Model):
        def masks(self, patch):
            return [z3.BitVecVal(1, 81)]

    assert THEOREMS["law.patch-areas"].check(Stunted(load_ruleset()), Budget()).status == "unknown"


@pytest.mark.parametrize(
    "limit", [limit for limit in LIMITS if limit.ruleset == "original"], ids=lambda limit: limit.id
)
def test_a_tighter_bound_is_not_proved(limit):
    """For `score.maximum`, this is the bound of 84."""
    model = Model(load_ruleset(limit.ruleset))
    data = certificates.load_certificate(limit.id, model.ruleset)
    outcome = discharge_all(limit.obligations(model, data.bound - limit.sign, data.tree), Budget())
    assert outcome.detail.endswith("does not follow")


def first_leaf(tree):
    return tree if isinstance(tree, list) else first_leaf(tree["low"])


TAMPERING = {
    "bound": (lambda data: data.update(bound=84), "refuted"),
    "bound and claim": (lambda data: data.update(bound=84, reached=84), "unknown"),
    "pruned": (lambda data: data.update(tree=data["tree"]["high"]), "unknown"),
    "no tree": (lambda data: data.update(tree=[]), "unknown"),
    "moved split": (lambda data: data["tree"].update(at_most=9), "unknown"),
    "split of a fraction": (lambda data: data["tree"].update(at_most=3.5), "unknown"),
    "unknown split": (lambda data: data["tree"].update(split="luck"), "unknown"),
    "negative weight": (lambda data: first_leaf(data["tree"]).__setitem__(0, -1), "unknown"),
    "zero weights": (
        lambda data: (leaf := first_leaf(data["tree"])).__setitem__(slice(None), [0] * len(leaf)),
        "unknown",
    ),
    "illegal witness": (lambda data: data["witness"]["moves"].insert(0, "leather a1"), "unknown"),
    "short witness": (lambda data: data["witness"]["moves"].pop(), "unknown"),
    "false scores": (lambda data: data["witness"].update(scores=[86, 0]), "unknown"),
}


@pytest.mark.parametrize(("tamper", "status"), TAMPERING.values(), ids=TAMPERING)
def test_a_tampered_certificate_is_rejected(tamper, status, tmp_path, monkeypatch):
    path = tmp_path / "score.maximum.json"
    shutil.copy(certificates.DATA / path.name, path)
    data = json.loads(path.read_text())
    tamper(data)
    path.write_text(json.dumps(data))
    monkeypatch.setattr(certificates, "DATA", tmp_path)
    assert check(("score.maximum", load_ruleset(), Budget())).status == status


def test_contradictory_assumptions_prove_nothing():
    x = z3.Int("x")
    assert discharge(Obligation("sound", [x > 0], [x >= 1]), Budget()) == PROVED
    assert "contradict" in discharge(Obligation("vacuous", [x > 0, x < 0], [NEVER]), Budget()).detail


def test_a_theorem_falls_with_its_lemma(monkeypatch):
    monkeypatch.setattr(Model, "masks", staticmethod(lambda patch: [z3.BitVecVal(1, 81)]))
    (result,) = prove(["law.game-ends"], Budget(), jobs=0)
    assert (result.verdict.status, result.verdict.detail) == (
        "unknown",
        "it rests on law.patch-areas, which is not proved",
    )


def test_a_lopsided_square_is_not_symmetric():
    class Lopsided(Model):
        def has_square(self, quilt):
            return z3.And(super().has_square(quilt), quilt[0] == 1)

    assert THEOREMS["law.symmetries"].check(Lopsided(load_ruleset()), Budget()).status != "proved"


def test_a_row_that_real_games_break_is_noticed(monkeypatch):
    rows = Shopping.slacks
    monkeypatch.setattr(Shopping, "slacks", lambda self: [*rows(self), 0 - self.bought(9)])
    assert check(("law.payday-segments", load_ruleset(), Budget())).status != "proved"


def test_a_suite_that_never_buys_a_patch_does_not_pin_it():
    ruleset = load_ruleset()
    games = [*short_games(ruleset), *long_games(ruleset)]
    rest = [game for game in games if all(getattr(move, "patch", 0) != 20 for move in game.moves)]
    outcome = discharge_all(pinning.obligations(ruleset, rest), Budget())
    assert outcome.status == "refuted"
    assert "the same replies" in outcome.detail
    assert " 20 = " in outcome.detail


def test_a_shape_test_that_allows_anything_is_noticed():
    class Shapeless(Model):
        def forms_shape(self, patch, mask):
            return z3.BoolVal(True)

    assert THEOREMS["law.patch-areas"].check(Shapeless(load_ruleset()), Budget()).status != "proved"
