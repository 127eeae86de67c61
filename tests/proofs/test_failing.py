"""The proofs can fail."""

import pytest
import z3

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.suite.stages import Suite
from patchwork_ref.conformance.suite.stored import long_games, short_games
from patchwork_ref.game.ruleset import Patch
from patchwork_ref.proofs import pinning
from patchwork_ref.proofs.laws import LAWS
from patchwork_ref.proofs.model import NOBODY, Model, least
from patchwork_ref.proofs.obligations import Budget, NotProved, Obligation, Prover, by_cases
from patchwork_ref.proofs.runner import THEOREMS, Task, check, prove
from patchwork_ref.proofs.segments import Shopping
from patchwork_ref.proofs.theorem import Verdict

PROVER = Prover(Budget())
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
def test_a_broken_rule_fails_its_law_and_shows_the_step(name):
    model = type("Broken", (Model,), BROKEN[name])(load_ruleset())
    try:
        verdict = THEOREMS[name].check(model, PROVER)
    except NotProved as failure:
        verdict = Verdict("unknown", str(failure))
    assert verdict.status == "unknown"
    assert [line.split()[0] for line in verdict.detail.splitlines()[1:]] == ["before:", "move:", "after:"]


def test_contradictory_assumptions_prove_nothing():
    x = z3.Int("x")
    PROVER.prove([Obligation([x > 0], {"sound": x >= 1})])
    with pytest.raises(NotProved, match="contradict"):
        PROVER.prove([Obligation([x > 0, x < 0], {"vacuous": NEVER})])


def test_a_case_may_be_impossible_but_not_missing():
    x = z3.Int("x")
    PROVER.prove([Obligation([x > 0], by_cases({"none": x < 0, "all": x > 0}, x >= 1))])
    with pytest.raises(NotProved, match="leave nothing out"):
        PROVER.prove([Obligation([x > 0], by_cases({"most": x > 1}, x >= 2))])


def test_a_theorem_falls_with_its_lemma(monkeypatch):
    monkeypatch.setattr(Patch, "area", property(lambda patch: len(patch.shape.cells) + 1))
    lemma, result = prove(["law.patch-areas", "law.well-formed"], Budget(), jobs=0, only=load_ruleset())
    assert (lemma.verdict.status, result.verdict.status) == ("unknown", "unknown")
    assert result.verdict.detail == "it rests on law.patch-areas, which is not proved"


def test_a_lopsided_square_is_not_symmetric():
    class Lopsided(Model):
        def has_square(self, quilt):
            return z3.And(super().has_square(quilt), quilt[0] == 1)

    with pytest.raises(NotProved, match="mirroring"):
        THEOREMS["law.symmetries"].check(Lopsided(load_ruleset()), PROVER)


def test_a_row_that_real_games_break_is_noticed(monkeypatch):
    rows = Shopping.slacks
    monkeypatch.setattr(Shopping, "slacks", lambda self: [*rows(self), 0 - self.bought(9)])
    assert (
        "the rows of the certificates" in check(Task("law.payday-segments", load_ruleset(), Budget())).detail
    )


@pytest.mark.parametrize("edition", ["original", "revised", "halloween"])
def test_figures_are_pinned_only_by_games_that_a_later_edition_is_sent(edition, monkeypatch):
    ruleset, assumed = load_ruleset(edition), []
    monkeypatch.setattr(pinning, "obligations", lambda _, games: assumed.extend(games) or [])
    check(Task("suite.pins-figures", ruleset, Budget()))
    stages = Suite(features=()).whole_games(ruleset, is_first=False)
    sent = {script.record for stage in stages for script in stage.scripts if not script.needs}
    assert assumed
    assert sum(game not in sent for game in assumed) == 0


def test_a_suite_that_never_buys_a_patch_does_not_pin_it():
    ruleset = load_ruleset()
    games = [*short_games(ruleset), *long_games(ruleset)]
    rest = [game for game in games if all(getattr(move, "patch", 0) != 20 for move in game.moves)]
    with pytest.raises(NotProved, match=r"the same replies.* 20 = "):
        PROVER.prove(pinning.obligations(ruleset, rest))
