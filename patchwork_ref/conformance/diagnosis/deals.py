"""The circles that an engine shuffles for itself."""

from collections import Counter

from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.protocol.dialect import UNKNOWN
from patchwork_ref.conformance.report import Failure
from patchwork_ref.formats.records import Record
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_problem, circle_starting


def _problem(circle: tuple[int, ...], table: Ruleset, last: int) -> str | None:
    if UNKNOWN in circle:
        return "it has an id that the engine's table lacks"
    if sorted(circle) != sorted(table.patch):
        return circle_problem(table, circle)
    if last in circle[:-1]:
        return f"patch {circle[-1]} is last, and patch {last} is number {circle.index(last) + 1}"
    return None


class Deals:
    def __init__(self) -> None:
        self._circles: Counter[tuple[int, ...]] = Counter()
        self.failure: Failure | None = None

    def check(self, trace: Trace, table: Ruleset) -> None:
        circle, ruleset = trace.circle, trace.ruleset
        self._circles[circle] += 1
        if self.failure or not (problem := _problem(circle, table, ruleset.last_patch)):
            return
        message = f"In deal {self._circles.total()} of the engine's own, {problem}."
        game = Record(ruleset, circle_starting(ruleset, (p for p in circle if p in ruleset.patch)))
        expected = {"circle": f"each patch once, and patch {ruleset.last_patch} last"}
        hint = "Its own `deal` gives a circle that the rules do not allow."
        self.failure = Failure("setup.circle", message, game, expected, {"circle": circle}, hint)

    @property
    def notes(self) -> list[str]:
        count = self._circles.total()
        is_fixed = len(self._circles) == 1 < count
        return [f"All {count} of the engine's deals were the same circle."] if is_fixed else []
