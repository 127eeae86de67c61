"""The tie between the model and the engine fails when either is edited, however rare the position."""

import inspect
from functools import cache

import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st

from patchwork_ref import load_ruleset
from patchwork_ref.formats.rulesets import ruleset_from_json, ruleset_to_json
from patchwork_ref.game import lanes, quilt, steps
from patchwork_ref.proofs.execution import quilts
from patchwork_ref.proofs.execution.paths import CannotFollow, Explorer
from patchwork_ref.proofs.execution.steps import obligations
from patchwork_ref.proofs.execution.unknowns import Number, Row, row_of
from patchwork_ref.proofs.model import Model, of_seat
from patchwork_ref.proofs.obligations import Budget, NotProved, Prover

SOURCE = inspect.getsource(steps)
# The executor treats every ruleset alike, and a small one is quick.
SMALL = ruleset_from_json(
    {
        "name": "small",
        "last_space": 12,
        "paydays": [5, 12],
        "leather": [8],
        "offer_size": 2,
        "tile_side": 9,
        "patches": ruleset_to_json(load_ruleset())["patches"][5:9],
    }
)
small_model = cache(lambda: Model(SMALL))


def prove_edited(old, new, model=None):
    assert SOURCE.count(old) == 1
    Prover(Budget()).prove(obligations(model or small_model(), SOURCE.replace(old, new)))


def test_an_edit_that_changes_no_game_passes():
    prove_edited("return aim if aim < last else last", "return min(aim, last)")


AFFORD = "return patch.cost <= buyer.buttons"
EDITS = {
    "a purse of 64": (AFFORD, f"{AFFORD} != 64", "list of moves"),
    "setup": ("turn=0, last_mover=0", "turn=1, last_mover=0", "at setup"),
    "a rare wage": ("return end - start", "return end - start + (state.players[1].income == 99)", "buttons"),
    "the order of the circle": (
        "circle[place + 1 :] + circle[:place]",
        "circle[:place] + circle[place + 1 :]",
        "circle",
    ),
    "a tie": ("return 1 - state.last_mover", "return state.last_mover", "winner"),
    "a rare score": ("return player.buttons + bonus", "return min(player.buttons, 127) + bonus", "scores"),
    "a rare crash": (
        "return end - start",
        "return (end - start,)[state.players[0].income == 99]",
        "IndexError",
    ),
}


@pytest.mark.parametrize(("old", "new", "part"), EDITS.values(), ids=EDITS)
def test_an_edit_that_changes_a_game_fails(old, new, part):
    with pytest.raises(NotProved, match=part):
        prove_edited(old, new)


class Capped(Model):
    def too_dear(self):
        return z3.Or(super().too_dear(), z3.And(self.buys, of_seat(self.seat, self.before.buttons) == 64))


class Blinkered(Model):
    @property
    def well_written(self):
        return z3.And(Model.well_written.func(self), self.before.buttons[0] != 64)


@pytest.mark.parametrize("model", [Capped, Blinkered])
def test_a_model_that_leaves_out_a_purse_of_64_fails(model):
    with pytest.raises(NotProved, match=r"(?s)could not prove.*buttons \[64, "):
        prove_edited(AFFORD, AFFORD, model(SMALL))


SCORE = "player = state.players[seat]\n"


@pytest.mark.parametrize(
    "line",
    [
        "if player.buttons is True: return 0",
        "if isinstance(player.buttons, bool): return 0",
        "if type(player.buttons): return 0",
        "if f'{player.buttons}' == '64': return 0",
        "if '%s' % player.buttons == '64': return 0",
        "if player.quilt == state.players[0].quilt: pass",
        "if player.quilt.bits == 64: return 0",
        "if player.buttons * player.income == 64: return 0",
        "if state.circle.length == 3: return 0",
        "self.calls = 1",
        "try: pass\n        except Exception: pass",
        "from random import random",
    ],
)
def test_what_cannot_be_followed_is_not_proved(line):
    with pytest.raises(NotProved):
        prove_edited(SCORE, f"{SCORE}        {line}\n")


@pytest.mark.parametrize("line", ["SEEN = []", "SEEN = zip(())", "from random import random"])
def test_nothing_may_keep_state(line):
    with pytest.raises(NotProved, match="cannot follow"):
        prove_edited("RULES = Steps()", f"{line}\nRULES = Steps()")


def test_paths_that_are_wrongly_skipped_are_missed(monkeypatch):
    hint = Explorer.hint
    monkeypatch.setattr(Explorer, "hint", lambda self, facts: hint(self, [*facts, z3.Int("tile") == -1]))
    with pytest.raises(NotProved, match="no path is missing"):
        prove_edited(AFFORD, AFFORD)


USES = [
    lambda row, a, b: (a + b, 3 - a, -a, a * 3, a // 4, a % 4, a < b, a <= 2, a != b, bool(a), max(a, b)),
    lambda row, a, b: (row[a:b], row[:a], row[b:], row[:1] + row, len(row), a in row, row == (a, b)),
    lambda row, a, b: row[a],
    lambda row, a, b: row.index(b),
]


@given(st.lists(st.integers(-2, 2), max_size=3).map(tuple), st.integers(-4, 4), st.integers(-4, 4))
def test_stand_ins_do_what_python_does(row, a, b):
    explorer = Explorer()

    def plain(value):
        if isinstance(value, Row):
            return tuple(
                plain(Number(explorer, value.at(z3.IntVal(n))))
                for n in range(z3.simplify(value.length).as_long())
            )
        if isinstance(value, Number):
            return z3.simplify(value.term).as_long()
        return tuple(map(plain, value)) if isinstance(value, tuple) else value

    unknowns = row_of(explorer, row), Number(explorer, z3.IntVal(a)), Number(explorer, z3.IntVal(b))
    for use in USES:
        (real,) = explorer.paths(lambda use=use: use(row, a, b))
        (ours,) = explorer.paths(lambda use=use: use(*unknowns))
        if isinstance(real.result, Exception):
            assert type(ours.result) is type(real.result)
        else:
            assert plain(ours.result) == real.result


def test_a_product_that_could_carry_is_not_followed():
    with pytest.raises(CannotFollow):
        quilts.Bits(quilts.ANY_QUILT, bool, list) * 3


def shapeless_fit(self, shape, cells):
    return not shape._masks.get(cells, 0) & self.bits


def lenient_fit(self, shape, cells):
    return cells in shape._masks and not shape._masks[cells] & self.bits & (quilt.ALL_BITS >> 1)


def forgetful_finder(self, on, real=lanes.Finder.on):
    finder, bits, count = real(self, on)
    return finder, bits & (self._everywhere & self._everywhere - 1), count


BROKEN_QUILTS = {
    "refusal": (quilt.Quilt, "fits", shapeless_fit),
    "fit": (quilt.Quilt, "fits", lenient_fit),
    "sewing": (
        quilt.Quilt,
        "covering",
        lambda self, cells: quilt.Quilt(self.bits | quilt.bits_of(cells) | 1),
    ),
    "free placements": (lanes.Finder, "on", forgetful_finder),
    "count": (quilt.Quilt, "empty_cells", property(lambda self: max(1, 81 - self.bits.bit_count()))),
    "square": (quilt.Quilt, "has_square", lambda self, side: self.bits.bit_count() >= 80),
}


@pytest.mark.parametrize("part", BROKEN_QUILTS)
def test_a_wrong_bit_trick_fails(part, monkeypatch):
    monkeypatch.setattr(*BROKEN_QUILTS[part])
    with pytest.raises(NotProved, match="other cells" if part == "fit" else part):
        Prover(Budget()).prove(quilts.obligations(small_model()))
