"""Sorts the differences in a reported state into symptoms, dropping those that follow from others."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import NamedTuple

from msgspec import UNSET

from patchwork_ref.formats.states import Difference, StateView, differences
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.quilt import in_corner
from patchwork_ref.game.scoring import scores
from patchwork_ref.game.state import State
from patchwork_ref.game.track import destination, paydays_crossed

# A symptom is named by the field that shows it, or `other-…` for the player who did not move.
# "leather" is any disagreement on whether leather is due, and "leather-list" is the field `leather`.
FOLLOWS_FROM = {
    "time": {"buttons", "turn", "over", "timing", "leather-list", "scores", "winner"},
    "other-time": {"turn", "over", "timing", "scores", "winner"},
    "quilt": {"tile", "scores", "winner"},
    "other-quilt": {"tile", "scores", "winner"},
    "buttons": {"scores", "winner"},
    "other-buttons": {"scores", "winner"},
    "tile": {"scores", "winner"},
    "over": {"timing", "scores", "winner"},
    "scores": {"winner"},
}
# After one of these the two games have parted, and the next move may not be legal in the engine's.
FATAL = {"time", "other-time", "turn", "over", "leather", "leather-turn"}
# After one of these the game goes on, but these symptoms no longer say anything new.
SPOILS = {
    "circle": {"circle", "legality"},
    "quilt": {"quilt", "other-quilt", "legality", "leather", "tile", "scores", "winner"},
    "other-quilt": {"quilt", "other-quilt", "legality", "leather", "tile", "scores", "winner"},
    "income": {"pay"},
    "other-income": {"pay"},
    "leather-list": {"leather-list", "leather", "leather-turn"},
    "tile": {"tile", "scores", "winner"},
    "timing": {"timing"},
}


@dataclass(frozen=True)
class Symptom:
    """`marks` holds its name, and whatever else narrows down its cause."""

    name: str
    marks: frozenset[str]
    differences: tuple[Difference, ...]


class Reading(NamedTuple):
    symptoms: tuple[Symptom, ...]
    visible: frozenset[str]
    fatal: bool = False


def _name(difference: Difference, state: State, at_setup: bool) -> str:
    if difference.seat not in (None, state.last_mover) and not at_setup:
        return f"other-{difference.field}"
    if difference.field == "turn" and None in (difference.expected, difference.actual) and not at_setup:
        return "over"
    if difference.field in ("scores", "winner") and not state.is_over:
        return "timing"
    return {"leather": "leather-list", "leather_due": "leather"}.get(difference.field, difference.field)


def _visible(state: State, view: StateView) -> frozenset[str]:
    mover = view.players[state.last_mover]
    optional = (mover.income, mover.quilt, view.circle, view.leather, view.tile, view.scores, view.winner)
    return _visible_with(state.leather_due, state.is_over, *[value is not UNSET for value in optional])


@cache
def _visible_with(leather_due: bool, is_over: bool, *reported: bool) -> frozenset[str]:
    if leather_due:
        return frozenset({"leather", "leather-turn"})
    names = {"leather", "turn", "time", "buttons", "other-time", "other-buttons"}
    names.update(
        compress(("income", "quilt", "circle", "leather-list", "tile", "scores", "winner"), reported)
    )
    if names & {"scores", "winner"} and not is_over:
        names.add("timing")
    return frozenset(names)


def read(before: State, action: Move | None, state: State, view: StateView, spoilt: set[str]) -> Reading:
    """`before` and `action` are those of the whole turn. `action` is `None` at setup."""
    visible = _visible(state, view) - spoilt if spoilt else _visible(state, view)
    wrong: dict[str, list[Difference]] = {}
    for difference in differences(state, view):
        wrong.setdefault(_name(difference, state, action is None), []).append(difference)
    if not wrong:
        return Reading((), visible)
    everything = [difference for group in wrong.values() for difference in group]
    if action is not None and ("leather" in wrong or state.leather_due):
        name = "leather" if "leather" in wrong or view.leather_due is UNSET else "leather-turn"
        name = "over" if "over" in wrong and view.turn is None else name
        shown = [difference for difference in everything if difference.field in ("turn", "leather_due")]
        wrong, visible = {name: shown}, visible & {"leather", "leather-turn"}
    hidden = spoilt.union(*(FOLLOWS_FROM.get(name, ()) for name in wrong))
    seat = state.last_mover
    paid = paydays_crossed(state.ruleset, before.players[seat].time, state.players[seat].time)
    if paid and ("income" in wrong or "pay" in spoilt):
        hidden.add("buttons")
    # An engine that does not report `leather_due` may differ only because it is waiting for leather.
    waiting = view.leather_due is UNSET and view.turn == seat and action is not None
    symptoms = []
    for name, group in wrong.items():
        if name not in hidden:
            marks = {name, *_clues(name, group, action, state, view)}
            if name in ("time", "buttons") and _paid_for_another_patch(before, action, view):
                marks.add("another-figures")
            if waiting and name in ("turn", "over", "time", "buttons"):
                marks.add("leather")
            symptoms.append(Symptom(name, frozenset(marks), tuple(group)))
    return Reading(tuple(symptoms), visible - hidden, not FATAL.isdisjoint(wrong))


def _clues(
    name: str, group: list[Difference], action: Move | None, state: State, view: StateView
) -> Iterator[str]:
    expected, actual = group[0].expected, group[0].actual
    if name == "buttons" and isinstance(expected, int) and isinstance(actual, int):
        income = state.players[state.last_mover].income
        if income and (actual - expected) % income == 0:
            yield "whole-paydays"
        if actual in (scores(state) or ()):
            yield "as-score"
    if name == "circle" and isinstance(action, Buy) and isinstance(actual, tuple) and action.patch in actual:
        yield "still-there"
    if name == "quilt" and isinstance(expected, tuple) and isinstance(actual, tuple):
        if tuple(map("".join, zip(*expected, strict=True))) == actual:
            yield "transposed"
        elif "".join(actual).count("#") < "".join(expected).count("#"):
            yield "fewer-cells"
    if name == "scores" and actual is None:
        yield "timing"
    if name == "scores" and isinstance(expected, tuple) and isinstance(actual, tuple):
        gaps = [abs(theirs - ours) for theirs, ours in zip(actual, expected, strict=True)]
        if all(theirs in (abs(ours), max(0, ours)) for theirs, ours in zip(actual, expected, strict=True)):
            yield "sign-lost"
        points = state.ruleset.tile_points
        if view.tile is UNSET and all(
            theirs - ours in (0, -points if seat == state.tile else points)
            for seat, (theirs, ours) in enumerate(zip(actual, expected, strict=True))
        ):
            yield "tile-points"
        if all(
            gap in (player.buttons, player.income) for gap, player in zip(gaps, state.players, strict=True)
        ):
            yield "score-buttons"


def _paid_for_another_patch(before: State, action: Move | None, view: StateView) -> bool:
    if not isinstance(action, Buy) or before.turn is None:
        return False
    buyer, theirs = before.players[before.turn], view.players[before.turn]
    for patch in before.ruleset.patches:
        end = destination(before.ruleset, buyer.time + patch.time)
        pay = paydays_crossed(before.ruleset, buyer.time, end) * (buyer.income + patch.income)
        if (theirs.time, theirs.buttons) == (end, buyer.buttons - patch.cost + pay):
            return True
    return False


def is_another_shape(state: State, move: Move) -> bool:
    if not isinstance(move, Buy):
        return False
    figure = in_corner(move.cells)
    return any(figure in patch.shape.orientations for patch in state.ruleset.patches)


def with_engine_figures(state: State, view: StateView) -> State:
    """Adopts the engine's buttons and income, so that one wrong sum does not hide later faults."""
    first, second = (
        player._replace(
            buttons=player.buttons if theirs.buttons is UNSET else theirs.buttons,
            income=player.income if theirs.income is UNSET else theirs.income,
        )
        for player, theirs in zip(state.players, view.players, strict=True)
    )
    return state._replace(players=(first, second))
