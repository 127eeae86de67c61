"""The tie between the model and the engine fails when either is edited, however rare the position."""

import inspect
from dataclasses import replace
from functools import cache
from textwrap import dedent
from types import CodeType, MappingProxyType

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from patchwork_ref import Buy, Player, Quilt, State, load_ruleset, offer, placements, play, step, winner
from patchwork_ref.formats.rulesets import ruleset_from_json, ruleset_to_json
from patchwork_ref.game import lanes, setup
from patchwork_ref.game import steps as engine_steps
from patchwork_ref.game.choices import Choices
from patchwork_ref.game.moves import patch_id
from patchwork_ref.game.steps import Steps
from patchwork_ref.proofs.execution import listing, nth_bit, quilts, steps
from patchwork_ref.proofs.execution.paths import CannotFollow, Explorer
from patchwork_ref.proofs.execution.unknowns import Number, Row, row_of
from patchwork_ref.proofs.model import Model, of_seat
from patchwork_ref.proofs.obligations import Budget, NotProved, Prover

# The executor treats every ruleset alike, and a small one is quick.
SMALL = ruleset_from_json(
    {
        "name": "small",
        "last_space": 12,
        "paydays": [12],
        "leather": [8],
        "offer_size": 2,
        "tile_side": 9,
        "patches": ruleset_to_json(load_ruleset())["patches"][5:8],
    }
)
small_model = cache(lambda: Model(SMALL))


def prove(obligations, model=None):
    Prover(Budget()).prove(obligations(model or small_model()))


@pytest.fixture
def edit(monkeypatch, tmp_path):
    """Changes the source of one of the engine's functions, in place."""

    def apply(function, old, new):
        source, path = dedent(inspect.getsource(function)), tmp_path / "edited.py"
        assert source.count(old) == 1
        path.write_text(source.replace(old, new))
        constants = compile(path.read_text(), str(path), "exec").co_consts
        monkeypatch.setattr(function, "__code__", next(c for c in constants if isinstance(c, CodeType)))

    return apply


def test_an_edit_that_changes_no_game_passes(edit):
    edit(Steps.move, "aim if aim < last else last", "min(aim, last)")
    prove(steps.obligations)


RICH = "state.players[0].buttons == 64"
# Each is a function, its text, the text in its place, and what the proof then says.
OF_THE_STEPS = {
    "a purse of 64": (Steps.afford, "buyer.buttons", "buyer.buttons != 64", "refusal"),
    "a rare wage": (Steps.wages, "end - start", f"end - start + ({RICH})", "buttons"),
    "a rare crash": (Steps.wages, "end - start", f"(end - start,)[{RICH}]", "IndexError"),
    "the circle": (
        Steps.take,
        "circle[place + 1 :] + circle[:place]",
        "circle[:place] + circle[place + 1 :]",
        "circle",
    ),
    "a rare score": (Steps.score, "player.buttons", "min(player.buttons, 127)", "scores"),
    "the first player": (Steps.set_up, "turn=0", "turn=1", "at setup"),
}
ROUND_THE_STEPS = {
    "winner": (winner, "return ", f"return 0 if {RICH} else ", "winner"),
    "is_over": (State.is_over.fget, "is None", "is None and self.tile != 1", "end of the game"),
    "offer": (offer, "offer(state)", f"offer(state)[{RICH} :]", "offer"),
    "play": (play, "allows(state, move)", f"allows(state, move) and not {RICH}", "legality"),
    "placements": (placements, "Buy in RULES.actions(state) and ", "", "placements of a patch"),
    "step": (step, "Step(after", "Step(state", "that `step` gives"),
    "a patch twice": (
        setup._checked_circle,
        "len(circle) == len(ruleset.patches) and",
        "",
        "at setup from a circle",
    ),
    "a circle that is no tuple": (setup.set_up, "tuple(circle)", "circle", "at setup"),
    "one id for another": (
        patch_id,
        "index(value)",
        "6 if value == 99 else index(value)",
        "patch, in a move",
    ),
    "a cell twice": (
        Buy.__post_init__,
        "sorted(self.cells)",
        "sorted(set(self.cells))",
        "in a move that is made",
    ),
}
OF_QUILTS = {
    "cells of another shape": (
        Quilt.fits,
        "return ",
        "return cells == ((0, 0), (8, 8)) or ",
        "cannot follow",
    ),
    "any cells": (Quilt.fits, "get(cells)", "get(cells, 0)", "the refusal of other cells"),
    "an overlap": (Quilt.fits, "& self.bits", "& self.bits & 2**80 - 1", "other cells"),
    "the sewing": (Quilt.covering, "bits_of(cells)", "bits_of(cells) | 1", "the sewing"),
    "the count": (
        Quilt.empty_cells.fget,
        "AREA - self.bits.bit_count()",
        "max(1, AREA - self.bits.bit_count())",
        "count",
    ),
    "the square": (Quilt.has_square, ">= side * side and", ">= 80 or", "square"),
    "a placement lost": (
        lanes.Finder.on,
        "self._everywhere",
        "self._everywhere & self._everywhere - 1",
        "free placements",
    ),
    "a stale answer": (lanes.Finder.on, "_memo = quilt.bits", "_memo = asked", "remembered"),
}
OF_LISTS = {
    "a length": (Choices.__len__, "self._size", "min(self._size, 255)", "length"),
    "an iteration": (Choices.__iter__, "chain(self._fixed, ", "chain((), ", "iteration"),
    "an index": (
        Choices.__getitem__,
        "index -= count",
        "index -= min(count, 255)",
        "cannot be followed|index",
    ),
    "a search": (Choices.__contains__, " and bits >> finder.bit_of[item] & 1", "", "search"),
    "a list that shrinks": (Choices.__len__, "return ", "self._size -= 1; return 1 + ", "an assignment"),
    "a set bit": (lanes.nth_set_bit, "position += width", "position += min(width, 119)", "nth set bit"),
}
EDITS = [
    pytest.param(theorem.obligations, *case, id=name)
    for theorem, cases in ((steps, OF_THE_STEPS | ROUND_THE_STEPS), (quilts, OF_QUILTS), (listing, OF_LISTS))
    for name, case in cases.items()
]


@pytest.mark.parametrize(("obligations", "function", "old", "new", "complaint"), EDITS)
def test_an_edit_that_changes_a_game_fails(obligations, function, old, new, complaint, edit):
    edit(function, old, new)
    with pytest.raises(NotProved, match=complaint):
        prove(obligations)


@pytest.mark.parametrize("kind", [Player, State])
def test_a_new_field_fails(kind, monkeypatch):
    monkeypatch.setattr(kind, "_fields", (*kind._fields, "luck"))
    with pytest.raises(NotProved, match=f"{kind.__name__}.luck"):
        prove(steps._positions)


def test_a_wrong_entry_in_the_patch_table_fails():
    ruleset = replace(SMALL)
    vars(ruleset)["patch"] = MappingProxyType({**SMALL.patch, 7: replace(SMALL.patch[7], cost=0)})
    with pytest.raises(NotProved, match=r"Ruleset\.patch"):
        prove(steps.obligations, Model(ruleset))


def test_a_wrong_entry_in_the_table_of_set_bits_fails(monkeypatch):
    monkeypatch.setattr(lanes, "_SET_BITS_OF_TEN", [*lanes._SET_BITS_OF_TEN[:-1], ()])
    with pytest.raises(NotProved, match="table of set bits"):
        nth_bit.obligation(100)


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
        prove(steps._positions, model(SMALL))


SCORE = "player = state.players[seat]\n"


@pytest.mark.parametrize(
    "line",
    [
        "if player.buttons is True: return 0",
        "if isinstance(player.quilt, Player): return 0",
        "if type(player.buttons): return 0",
        "if f'{player.buttons}' == '64': return 0",
        "if '%s' % player.buttons == '64': return 0",
        "if player.quilt == state.players[0].quilt: pass",
        "if player.quilt.bits == 64: return 0",
        "if player.buttons * player.income == 64: return 0",
        "if state.circle.length == 3: return 0",
        "match player.buttons:\n        case int(): return 0",
        "self.calls = 1",
        "SEEN.append(seat)",
        "if player.buttons == 64: print()",
        "try: player.quilt.bits\n    except Exception: pass",
        "try: player.quilt.bits\n    except: pass",
        "from random import random",
    ],
)
def test_what_cannot_be_followed_is_not_proved(line, edit, monkeypatch):
    monkeypatch.setattr(engine_steps, "SEEN", [], raising=False)
    edit(Steps.score, SCORE, f"{SCORE}    {line}\n")
    with pytest.raises(NotProved, match=r"cannot (be )?follow|never raises"):
        prove(steps._positions)


def test_paths_that_are_wrongly_skipped_are_missed(monkeypatch):
    hint = Explorer.hint
    monkeypatch.setattr(Explorer, "hint", lambda self, facts: hint(self, [*facts, z3.Int("tile") == -1]))
    with pytest.raises(NotProved, match="no path is missing"):
        prove(steps._positions)


USES = [
    lambda row, a, b: (a + b, 3 - a, -a, a * 3, a // 4, a % 4, a < b, a <= 2, a != b, bool(a), max(a, b)),
    lambda row, a, b: (row[a:b], row[:a], row[b:], row[:1] + row, len(row), a in row, row == (a, b)),
    lambda row, a, b: row[a],
    lambda row, a, b: row.index(b),
]


@settings(max_examples=25)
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
