"""One player's game, grouped by payday: the relaxation behind the bounds on score and income, and behind `find`.

A segment runs up to a payday. It has the patches bought short of that payday, at most one purchase that
reaches it, and some spaces advanced. The functions here only add and scale, so Z3 and the untrusted
search read the same model.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

from patchwork_ref.formats.records import Record
from patchwork_ref.game.moves import Buy, Leather
from patchwork_ref.game.quilt import AREA
from patchwork_ref.game.ruleset import Ruleset

from .model import Term

OF_PATCHES = ("cost", "time", "income", "area")


@dataclass(frozen=True)
class Segment:
    """Sums over a segment's purchases. `reach` counts the one that reaches the payday."""

    cost: Term
    time: Term
    income: Term
    area: Term
    reach: Term
    reach_time: Term
    advanced: Term


@dataclass(frozen=True)
class Totals:
    ruleset: Ruleset
    segments: list[Segment]
    leather: Term
    tile: Term

    def up_to(self, last: int, figure: str) -> Term:
        return sum(getattr(segment, figure) for segment in self.segments[: last + 1])

    def whole(self, figure: str) -> Term:
        return self.up_to(len(self.segments) - 1, figure)

    def position(self, last: int) -> Term:
        return self.up_to(last, "time") + self.up_to(last, "advanced")

    def cash_before_payday(self, last: int) -> Term:
        earned = sum(self.up_to(earlier, "income") for earlier in range(last))
        return self.ruleset.start_buttons + earned + self.up_to(last, "advanced") - self.up_to(last, "cost")

    def at_payday(self, index: int) -> list[Term]:
        """The slacks of a segment that is over. A slack is a sum that cannot be negative."""
        payday, segment = self.ruleset.paydays[index], self.segments[index]
        return [
            1 - segment.reach,
            self.position(index) - payday,
            # A purchase that reaches the payday starts short of it. An advance is cut off there.
            payday - segment.reach - (self.position(index) - segment.reach_time),
            # If an advance reaches the payday instead, its last button is still unspent.
            self.cash_before_payday(index) + segment.reach - 1,
        ]

    def slacks(self) -> Iterator[Term]:
        for index in range(len(self.segments)):
            yield from self.at_payday(index)
        yield AREA - self.covered()
        yield len(self.ruleset.leather) - self.leather
        yield 1 - self.tile
        yield self.covered() - self.ruleset.tile_side**2 * self.tile

    def covered(self) -> Term:
        return self.whole("area") + self.leather

    def figures(self) -> dict[str, Term]:
        rules, income, empty = self.ruleset, self.whole("income"), AREA - self.covered()
        buttons = self.cash_before_payday(len(self.segments) - 1) + income
        return {
            "score": buttons + rules.tile_points * self.tile - rules.empty_penalty * empty,
            "buttons": buttons,
            "income": income,
            "empty": empty,
            "leather": self.leather,
            "tile": self.tile,
        }


class Shopping:
    """The unknowns, all whole and not negative: which patch is bought when, advances, leather and the tile."""

    def __init__(self, ruleset: Ruleset, unknown: Callable[[str], Term]) -> None:
        self.ruleset = ruleset
        self.unknowns: dict[str, Term] = {}

        def new(name: str) -> Term:
            self.unknowns[name] = unknown(name)
            return self.unknowns[name]

        days, patches = ruleset.paydays, ruleset.patches
        self.short = [{p.id: new(f"patch {p.id} short of {day}") for p in patches} for day in days]
        self.reaching = [{p.id: new(f"patch {p.id} reaching {day}") for p in patches} for day in days]
        segments = [
            Segment(
                **{
                    name: sum(getattr(p, name) * (short[p.id] + reaching[p.id]) for p in patches)
                    for name in OF_PATCHES
                },
                reach=sum(reaching.values()),
                reach_time=sum(p.time * reaching[p.id] for p in patches),
                advanced=new(f"advanced {day}"),
            )
            for day, short, reaching in zip(days, self.short, self.reaching, strict=True)
        ]
        self.totals = Totals(ruleset, segments, new("leather"), new("tile"))

    def bought(self, patch: int, last: int | None = None) -> Term:
        stop = None if last is None else last + 1
        return sum(choices[patch] for choices in self.short[:stop] + self.reaching[:stop])

    def slacks(self) -> Iterator[Term]:
        yield from self.totals.slacks()
        yield from (1 - self.bought(patch) for patch in self.ruleset.patch)

    @cached_property
    def figures(self) -> dict[str, Term]:
        """Those that a condition can name. `law.payday-segments` proves that they are the player's own."""
        owned = {f"owns {patch}": self.bought(patch) for patch in self.ruleset.patch}
        return self.totals.figures() | owned | {"patches": sum(owned.values())}

    @cached_property
    def splits(self) -> dict[str, Callable[[], Term]]:
        """What a certificate may branch on. They are many, so each is built only on demand."""
        found: dict[str, Callable[[], Term]] = {
            "leather": lambda: self.totals.leather,
            "tile": lambda: self.totals.tile,
        }
        for index, day in enumerate(self.ruleset.paydays):
            for figure in (*OF_PATCHES, "reach", "reach_time", "advanced"):
                found[f"{figure} by {day}"] = partial(self.totals.up_to, index, figure)
            found[f"patches by {day}"] = partial(self._patches_by, index)
            for patch in self.ruleset.patch:
                found[f"patch {patch} by {day}"] = partial(self.bought, patch, index)
        return found

    def _patches_by(self, last: int) -> Term:
        return sum(self.bought(patch, last) for patch in self.ruleset.patch)


def shopping_of(game: Record, seat: int) -> Shopping:
    """One player's real game as a solution."""
    rules, states, table = game.ruleset, game.states(), Counter[str]()

    def payday_from(space: int) -> int:
        return min(day for day in rules.paydays if day >= space)

    for move, (before, after) in zip(game.moves, pairwise(states), strict=True):
        if before.turn != seat:
            continue
        start, end = before.players[seat].time, after.players[seat].time
        if isinstance(move, Buy):
            day = payday_from(start + 1)
            table[f"patch {move.patch} {'reaching' if end >= day else 'short of'} {day}"] += 1
        elif isinstance(move, Leather):
            table["leather"] += 1
        else:
            table.update(f"advanced {payday_from(space + 1)}" for space in range(start, end))
    table["tile"] = int(states[-1].tile == seat)
    return Shopping(rules, table.__getitem__)


def obstacle(rules: Ruleset) -> str:
    """Why a ruleset's games may not fit the model, if they may not."""
    if rules.last_space not in rules.paydays:
        return f"the payday-segment model needs a payday on the last space, {rules.last_space}"
    longest = max(patch.time for patch in rules.patches)
    for first, second in pairwise(rules.paydays):
        if second - first < longest:
            return (
                f"a patch of time {longest} might reach both paydays {first} and {second}, "
                "which the payday-segment model rules out"
            )
    return ""
