"""The game's limits: each is a bound that Z3 proves, and a legal game that reaches it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import z3

from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import DEFAULT, builtin_rulesets
from patchwork_ref.game.moves import Buy, Leather
from patchwork_ref.game.rules import scores

from . import counting
from .certificates import Tree, leaves, load_certificate
from .laws import FREE_SHAPES, NO_OVERLAP
from .model import Model, Term
from .obligations import Budget, Obligation, discharge_all
from .segments import Shopping, Totals
from .soundness import SEGMENTS
from .theorem import PATCH_AREAS, WELL_FORMED, Theorem, Verdict

MOST, FEWEST = 1, -1


@dataclass(frozen=True)
class Limit:
    """Either `objective`, a figure of the payday-segment model, or `argument` gives the bound."""

    id: str
    statement: str
    rules: str
    sign: int
    measure: Callable[[Record], int | None]
    method: str
    uses: tuple[str, ...] = ()
    ruleset: str = DEFAULT
    objective: Callable[[Totals], Term] | None = None
    argument: Callable[[Model, int], Iterable[Obligation]] | None = None

    def obligations(self, model: Model, bound: int, tree: Tree) -> Iterator[Obligation]:
        if self.argument:
            yield from self.argument(model, bound)
        if self.objective:
            shopping = Shopping(model.ruleset, z3.Int)
            # The figure is a whole number, so ruling out the next one is enough.
            yield from leaves(shopping, self.sign * (self.objective(shopping.totals) - bound) - 1, tree)

    def check(self, model: Model, budget: Budget) -> Verdict:
        data = load_certificate(self.id, model.ruleset)
        reached = self.measure(data.witness)
        if reached is None or reached != data.reached:
            return Verdict("unknown", f"the witness reaches {reached}, not {data.reached}", data.bound)
        if self.sign * reached > self.sign * data.bound:
            return Verdict("refuted", f"the witness reaches {reached}", data.bound, data.witness, reached)
        outcome = discharge_all(self.obligations(model, data.bound, data.tree), budget)
        return Verdict(outcome.status, outcome.detail, data.bound, data.witness, reached)

    def theorem(self) -> Theorem:
        return Theorem(
            self.id,
            self.statement,
            tuple(self.rules.split()),
            f"{self.method} The engine replays the witness.",
            ONE_PLAYER if self.objective else FREE_SHAPES,
            self.check,
            (self.ruleset,),
            (PATCH_AREAS, WELL_FORMED, *self.uses),
        )


ONE_PLAYER = (
    "The opponent, the circle and geometry are dropped, and cash is checked only at paydays. "
    f"`{SEGMENTS}` proves that every real game is still a solution."
)
BY_TREE = (
    "Z3 checks each leaf of a branch-and-bound tree over the payday-segment model: "
    "a weighted sum of its inequalities is a contradiction."
)
BY_AREA = "Z3 derives the bound from the areas of the patches."
SCORING = "score.buttons score.empty-cells score.tile score.negative income.paydays"


def _scores(record: Record) -> tuple[int, ...]:
    return scores(record.states()[-1]) or ()


def _turns(record: Record) -> int:
    return sum(not isinstance(move, Leather) for move in record.moves)


def patches_to_cover(record: Record, square: bool, leather: bool) -> int | None:
    """How many patches the first player to fill the square or the quilt had by then."""
    patches, leathers = [0, 0], [0, 0]
    for move, state in zip(record.moves, record.states()[1:], strict=True):
        seat = state.last_mover
        patches[seat] += isinstance(move, Buy)
        leathers[seat] += isinstance(move, Leather)
        quilt = state.players[seat].quilt
        done = quilt.has_square(record.ruleset.tile_side) if square else not quilt.empty_cells
        if done and (leather or not leathers[seat]):
            return patches[seat]
    return None


def _score_limits(ruleset: str) -> Iterator[Limit]:
    suffix = "" if ruleset == DEFAULT else f"-{ruleset}"
    score = partial(Limit, rules=SCORING, method=BY_TREE, uses=(SEGMENTS,), ruleset=ruleset)
    yield score(
        f"score.maximum{suffix}",
        f"Under the {ruleset} ruleset, no player scores more than {{value}}.",
        sign=MOST,
        measure=lambda record: max(_scores(record)),
        objective=lambda totals: totals.score_without_tile() + totals.ruleset.tile_points,
    )
    yield score(
        f"score.minimum{suffix}",
        f"Under the {ruleset} ruleset, no player scores less than {{value}}.",
        sign=FEWEST,
        measure=lambda record: min(_scores(record)),
        objective=Totals.score_without_tile,
    )


def _cover_limit(square: bool, leather: bool) -> Limit:
    target = "a 7×7 square" if square else "the quilt"
    return Limit(
        f"fill.fewest-for-{'square' if square else 'quilt'}{'' if leather else '-no-leather'}",
        f"Covering {target} {'with' if leather else 'without'} leather takes at least {{value}} patches.",
        "patch.shape place.no-overlap leather.one-cell" + " tile.complete" * square,
        FEWEST,
        partial(patches_to_cover, square=square, leather=leather),
        BY_AREA,
        (NO_OVERLAP,),
        argument=partial(counting.fewest_to_cover, square=square, leather=leather),
    )


LIMITS = [
    *(limit for ruleset in builtin_rulesets() for limit in _score_limits(ruleset)),
    Limit(
        "income.maximum",
        "No player's income ever exceeds {value}.",
        "patch.income income.whole-quilt buy.afford",
        MOST,
        lambda record: max(player.income for player in record.states()[-1].players),
        f"{BY_TREE} Income never falls and every game ends, so the final income is the highest.",
        (SEGMENTS, "law.game-ends"),
        objective=lambda totals: totals.whole("income"),
    ),
    Limit(
        "turns.minimum",
        "Every game takes at least {value} turns, not counting the sewing of leather.",
        "advance.past-opponent buy.time patch.time end.both-home",
        FEWEST,
        _turns,
        "Z3 checks by induction that the tokens gain at most four spaces a turn, but for the slow patches.",
        argument=counting.fewest_turns,
    ),
    Limit(
        "turns.maximum",
        "No game takes more than {value} turns, not counting the sewing of leather.",
        "advance.past-opponent buy.time patch.time turn.top-moves end.both-home",
        MOST,
        _turns,
        "Z3 checks by induction that the rear token gains a space a turn, but for the patches of time 1.",
        argument=counting.most_turns,
    ),
    Limit(
        "circle.minimum",
        "The number of patches in the circle never falls below {value}.",
        "buy.last-patches buy.must-fit buy.patch-leaves",
        FEWEST,
        lambda record: len(record.states()[-1].circle),
        BY_AREA,
        (NO_OVERLAP,),
        argument=counting.fewest_left,
    ),
    *(_cover_limit(square, leather) for square in (False, True) for leather in (True, False)),
]


def _full_quilt(leather: bool) -> Theorem:
    """The game that covers the quilt with the fewest patches shows that it can be covered at all."""

    def check(model: Model, _: Budget) -> Verdict:
        witness = load_certificate(_cover_limit(False, leather).id, model.ruleset).witness
        if patches_to_cover(witness, square=False, leather=leather) is None:
            return Verdict("unknown", "the witness has no such quilt")
        return Verdict("proved", witness=witness)

    return Theorem(
        f"fill.full-quilt{'' if leather else '-no-leather'}",
        f"A legal game can fill a quilt completely{'' if leather else ', without any leather'}.",
        ("place.edges", "place.no-overlap", "leather.full-quilt" if leather else "place.anywhere"),
        "The engine replays the witness. It needs no solver.",
        "Nothing: the witness is a real game.",
        check,
        (DEFAULT,),
        (),
    )


LIMIT_THEOREMS = [*(limit.theorem() for limit in LIMITS), _full_quilt(True), _full_quilt(False)]
