"""The properties hold of the engine, and need no other test beside them: each rule's mutant dies by one."""

from functools import cache
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings

from patchwork_ref import Advance, Buy, IllegalMove, Leather, Quilt
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game import steps
from patchwork_ref.game.choices import Choices
from patchwork_ref.game.quilt import EMPTY, in_corner, on_quilt
from patchwork_ref.game.ruleset import purchases
from patchwork_ref.game.steps import Steps
from tests.game.built import SQUARES, covered, with_player
from tests.game.rulebook import EXAMPLES, PROPERTIES
from tools.mutation.mutants import mutants


@cache
def tried(examples):
    """Tries every property on these examples, and keeps them for the mutants."""
    seen = []

    def attempt(example):
        seen.append(example)
        for holds in PROPERTIES[examples]:
            holds(example)

    for strategy, count in EXAMPLES[examples]:
        settings(max_examples=count)(given(strategy)(attempt))()
    return seen


@pytest.mark.parametrize("examples", EXAMPLES)
def test_the_properties_hold(examples):
    assert len(tried(examples)) == sum(count for _, count in EXAMPLES[examples])


def own(state):
    return state.players[state.mover]


def other(state):
    return state.players[1 - state.mover]


def undoing(kind, field):
    """A move of that kind leaves a field of the position as it was."""
    return (
        "make",
        lambda right, state, seat, move: (
            right._replace(**{field: getattr(state, field)}) if isinstance(move, kind) else right
        ),
    )


def changing(kind, change):
    """After a move of that kind, the mover has other figures."""
    return (
        "make",
        lambda right, state, seat, move: (
            with_player(right, seat, **change(state, right.players[seat], right))
            if isinstance(move, kind)
            else right
        ),
    )


def refusing(is_refused):
    return (
        "fit",
        lambda right, state, quilt, patch, cells: right and not is_refused(quilt, patch.shape, cells),
    )


def skipping(step, is_skipped):
    return step, lambda right, state, start, end: [
        space for space in right if not is_skipped(state, space, end)
    ]


def scoring(change):
    return "score", lambda right, state, seat: right + change(state, seat)


def touches(quilt, cells):
    return any(abs(r - row) + abs(c - column) == 1 for r, c in covered(quilt) for row, column in cells)


# Each is a step, and what it gives in place of the right result.
MUTANTS = {
    "setup.buttons": ("set_up", lambda right, *_: with_player(right, 1, buttons=6)),
    "setup.time": ("set_up", lambda right, *_: with_player(right, 1, time=1)),
    "setup.empty-quilts": ("set_up", lambda right, *_: with_player(right, 0, quilt=Quilt(1 << 80))),
    "setup.first-player": ("set_up", lambda right, *_: right._replace(turn=1)),
    "setup.circle": ("set_up", lambda right, *_: right._replace(circle=(1, *right.circle[:-1]))),
    "setup.fresh-start": ("set_up", lambda right, *_: right._replace(tile=0)),
    "patch.ids": ("set_up", lambda right, *_: right._replace(circle=tuple(n - 1 for n in right.circle))),
    "patch.cost": ("pay", lambda right, state, patch: right - (patch.cost == 10)),
    "patch.time": changing(Buy, lambda state, new, _: {"time": min(new.time, own(state).time + 5)}),
    "patch.income": changing(Buy, lambda state, new, _: {"income": min(new.income, own(state).income + 2)}),
    "patch.shape": refusing(lambda quilt, shape, cells: len(cells) == 7),
    "turn.behind-moves": ("whose_turn", lambda right, state, seat, end, in_hand: seat),
    "turn.again": (
        "whose_turn",
        lambda right, state, seat, end, _: 1 - seat if end < other(state).time else right,
    ),
    "turn.top-moves": (
        "whose_turn",
        lambda right, state, seat, end, _: 1 - seat if end == other(state).time else right,
    ),
    "turn.after-leather": undoing(Leather, "turn"),
    "turn.opponent-untouched": ("make", lambda right, state, seat, _: with_player(right, 1 - seat, income=0)),
    "advance.past-opponent": changing(
        Advance, lambda state, new, _: {"time": min(new.time, own(state).time + 6)}
    ),
    "advance.buttons": ("wages", lambda right, *_: min(right, 6)),
    "advance.always-allowed": ("actions", lambda right, state: (Buy,) if own(state).buttons > 20 else right),
    "advance.nothing-else": (
        "make",
        lambda right, state, seat, move: (
            right._replace(circle=right.circle[::-1]) if move == Advance() else right
        ),
    ),
    "buy.next-three": ("offer", lambda right, state: state.circle[:4]),
    "buy.token-moves": ("take", lambda right, state, patch: tuple(n for n in state.circle if n != patch.id)),
    "buy.patch-leaves": ("take", lambda right, state, patch: (*right, patch.id)),
    "buy.wraps": ("take", lambda right, state, patch: state.circle[state.circle.index(patch.id) + 1 :]),
    "buy.last-patches": ("offer", lambda right, state: right if len(right) == 3 else ()),
    "buy.pay": ("pay", lambda *_: 0),
    "buy.afford": ("afford", lambda right, state, buyer, patch: patch.cost <= buyer.buttons + 1),
    "buy.exact-price": ("afford", lambda right, state, buyer, patch: patch.cost < buyer.buttons),
    "buy.pay-first": (
        "afford",
        lambda right, state, buyer, patch: right or (buyer.time % 6 + patch.time >= 5 and buyer.income > 0),
    ),
    "buy.must-fit": (
        "legal_moves",
        lambda right, state: Choices(tuple(right), [purchases(state.ruleset.patch[state.circle[0]], EMPTY)]),
    ),
    "buy.time": changing(Buy, lambda state, new, _: {"time": min(new.time, other(state).time + 1)}),
    "place.named-cells": ("sew", lambda right, state, quilt, cells: quilt.covering(in_corner(cells))),
    "place.whole-shape": (
        "fit",
        lambda right, state, quilt, patch, cells: right or len(cells) == patch.area - 1,
    ),
    "place.rotate": refusing(lambda quilt, shape, cells: in_corner(cells) in shape.rotations[3:]),
    "place.reflect": refusing(lambda quilt, shape, cells: in_corner(cells) not in shape.rotations),
    "place.on-quilt": (
        "fit",
        lambda right, state, quilt, patch, cells: right or not all(map(on_quilt, cells)),
    ),
    "place.edges": refusing(lambda quilt, shape, cells: cells[-1].row == 8),
    "place.no-overlap": ("fit", lambda right, state, quilt, patch, cells: EMPTY.fits(patch.shape, cells)),
    "place.anywhere": refusing(lambda quilt, shape, cells: quilt.bits and not touches(quilt, cells)),
    "place.permanent": ("sew", lambda right, state, quilt, cells: EMPTY.covering(cells)),
    "income.paydays": skipping("paydays", lambda state, space, end: space == 53),
    "income.landing": skipping("paydays", lambda state, space, end: space == end),
    "income.passing": skipping("paydays", lambda state, space, end: space < end),
    "income.once": ("paydays", lambda right, state, start, end: [*right, start] if start % 6 == 5 else right),
    "income.either-action": changing(
        Advance, lambda state, new, _: {"buttons": own(state).buttons + new.time - own(state).time}
    ),
    "income.each-player": skipping("paydays", lambda state, space, end: space <= other(state).time),
    "income.whole-quilt": ("collect", lambda right, *_: min(right, 3)),
    "income.new-patch-counts": ("collect", lambda right, state, *_: own(state).income),
    "income.each-payday": ("paydays", lambda right, *_: right[:1]),
    "leather.spaces": ("set_up", lambda right, *_: right._replace(leather=(20, 26, 32, 44, 50))),
    "leather.landing": skipping("leather", lambda state, space, end: space == end),
    "leather.passing": skipping("leather", lambda state, space, end: space < end),
    "leather.either-action": undoing(Buy, "leather_in_hand"),
    "leather.first-only": (
        "leather",
        lambda right, state, start, end: [s for s in state.ruleset.leather if start < s <= end],
    ),
    "leather.at-once": ("actions", lambda right, state: (*right, Advance) if state.leather_due else right),
    "leather.only-when-due": ("actions", lambda right, state: right and (*right, Leather)),
    "leather.one-cell": ("fit_leather", lambda right, state, quilt, cell: on_quilt(cell)),
    "leather.full-quilt": ("pick_up", lambda right, state, taken, quilt: (right[0], len(taken))),
    "tile.award": undoing(Buy, "tile"),
    "tile.any-square": (
        "square",
        lambda right, state, quilt: any(square <= covered(quilt) for square in SQUARES[:-1]),
    ),
    "tile.complete": ("square", lambda right, state, quilt: min(quilt.gaps_in_squares(7)) <= 1),
    "tile.by-leather": undoing(Leather, "tile"),
    "tile.first-only": ("tile", lambda right, state, seat, quilt: seat if quilt.has_square(7) else right),
    "tile.not-buttons": changing(
        Buy, lambda state, new, after: {"buttons": new.buttons + 7 * (after.tile != state.tile)}
    ),
    "end.token-stops": ("move", lambda right, state, aim: aim),
    "end.advance-pay": ("wages", lambda right, state, start, end: other(state).time + 1 - start),
    "end.overshoot-buy": (
        "afford",
        lambda right, state, buyer, patch: right and buyer.time + patch.time <= 53,
    ),
    "end.both-home": ("end", lambda right, state, mine, theirs: mine == 53),
    "end.no-more-moves": ("actions", lambda right, state: right or (Advance,)),
    "score.at-end": ("scores", lambda right, state: right or (0, 0)),
    "score.buttons": scoring(lambda state, seat: state.players[seat].income),
    "score.empty-cells": scoring(lambda state, seat: state.players[seat].quilt.empty_cells),
    "score.tile": scoring(lambda state, seat: -7 if state.tile == seat else 0),
    "score.negative": ("score", lambda right, *_: max(right, 0)),
    "score.winner": ("winner", lambda right, state: int(state.players[1].buttons > state.players[0].buttons)),
    "score.tie": ("tie", lambda right, state: state.last_mover),
}


def fails(holds, example):
    try:
        holds(example)
    except AssertionError:
        return True
    return False


@pytest.mark.parametrize("rule", [rule.id for rule in rules().values() if rule.section != "protocol"])
def test_a_mutant_of_each_rule_dies_by_a_property_of_that_rule(rule, monkeypatch):
    attempts = [
        (holds, example)
        for examples, properties in PROPERTIES.items()
        for holds in properties
        if rule in holds.pytestmark[0].args
        for example in tried(examples)
    ]
    name, wrong = MUTANTS[rule]
    # A mutant may refuse a move for which there is no reason to give.
    monkeypatch.setattr("patchwork_ref.game.rules.why_refused", lambda *_: IllegalMove(rule, ""))
    step = getattr(Steps, name)
    monkeypatch.setattr(Steps, name, lambda self, *arguments: wrong(step(self, *arguments), *arguments))
    assert any(fails(holds, example) for holds, example in attempts)


# No game can tell these from the engine.
EQUIVALENT = {
    "steps.Steps.make: end = self.move(state, end + patch.time)",
    "steps.Steps.move: return aim if aim <= last else last",
    "steps.Steps.winner: if result is None and state.turn is not None:",
    *(
        "steps.Steps.set_up: return State(ruleset, players, circle, ruleset.leather, None, "
        f"turn=0, last_mover={nobody_yet}, leather_in_hand=0)"
        for nobody_yet in (1, -1)
    ),
}


def survives(mutant, attempts, monkeypatch):
    names = {}
    with monkeypatch.context() as patch:
        patch.setattr("patchwork_ref.game.tracing.IMPLEMENTATIONS", {})
        exec(*mutant.sources.values(), names)
        patch.setattr(steps.RULES, "__class__", names["Steps"])
        try:
            for holds, example in attempts:
                holds(example)
        except Exception:
            return False
    return True


def test_every_small_change_to_the_steps_dies_by_a_property(monkeypatch):
    attempts = [
        (holds, example) for name in EXAMPLES for example in tried(name) for holds in PROPERTIES[name]
    ]
    Random(0).shuffle(attempts)
    everything = mutants([Path(steps.__file__)])
    assert {mutant.name for mutant in everything if survives(mutant, attempts, monkeypatch)} == EQUIVALENT
