"""The figures of one player at the end of a game, and conditions on them."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass

from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import Buy, Leather
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.steps import RULES

from .model import Term

NAMES = ("score", "buttons", "income", "empty", "patches", "leather", "tile")
COMPARISONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}
MAX_DIGITS = 9

# Those of `NAMES`, and `owns ID` for each patch, which is 1 or 0. The values are numbers or a solver's terms.
Figures = Mapping[str, Term]


def figures_of(game: Record, seat: int) -> dict[str, int]:
    """As the engine has them, after the last move."""
    states = game.states()
    last, player = states[-1], states[-1].players[seat]
    own = [move for move, state in zip(game.moves, states, strict=False) if state.turn == seat]
    bought = [move.patch for move in own if isinstance(move, Buy)]
    return {
        "score": RULES.score(last, seat),
        "buttons": player.buttons,
        "income": player.income,
        "empty": player.quilt.empty_cells,
        "patches": len(bought),
        "leather": sum(isinstance(move, Leather) for move in own),
        "tile": int(last.tile == seat),
        **{f"owns {patch}": bought.count(patch) for patch in game.ruleset.patch},
    }


@dataclass(frozen=True)
class Condition:
    figure: str
    comparison: str
    value: int

    def holds(self, figures: Figures) -> Term:
        return COMPARISONS[self.comparison](figures[self.figure], self.value)

    def sides(self) -> list["Condition"]:
        """The same, as inequalities."""
        return [Condition(self.figure, side, self.value) for side in (">=", "<=") if self.comparison in side]

    def slack(self, figures: Figures) -> Term:
        """For an inequality: a sum that is not negative exactly if it holds."""
        excess = figures[self.figure] - self.value
        return excess if self.comparison == ">=" else -excess

    def __str__(self) -> str:
        return f"{self.figure} {self.comparison} {self.value}" if self.figure in NAMES else self.figure


def parse_condition(text: str, ruleset: Ruleset) -> Condition:
    def refusal(why: str) -> InputError:
        return InputError(f"condition {excerpt(text)!r}: {why}")

    # A figure copied from the manual has a typographer's minus.
    words = " ".join(text.lower().replace("−", "-").split())
    if owned := re.fullmatch(r"owns ?(\S+)", words):
        if owned[1] not in map(str, ruleset.patch):
            raise refusal(f"there is no patch {excerpt(owned[1])!r}")
        return Condition(f"owns {owned[1]}", ">=", 1)
    if not (parts := re.fullmatch(r"([a-z]+) ?([<>=!]+) ?(\S+)", words)):
        raise refusal('write it in quotes, as "score >= 60" or "owns 21"')
    name, comparison, value = parts.groups()
    if name not in NAMES:
        raise refusal(f"the name must be one of {', '.join(NAMES)}")
    if comparison not in COMPARISONS:
        raise refusal("the comparison must be =, <= or >=")
    if not re.fullmatch(rf"[-+]?[0-9]{{1,{MAX_DIGITS}}}", value):
        raise refusal(f"the value must be a whole number of at most {MAX_DIGITS} digits")
    return Condition(name, comparison, int(value))
