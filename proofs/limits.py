"""The game's limits: each is a bound that Z3 proves, and a legal game that reaches it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import z3

from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import DEFAULT, builtin_rulesets
from patchwork_ref.game.moves import Buy, Leather
from patchwork_ref.game.rules import legal_moves, scores

from . import counting
from .certificates import Tree, leaves, load_certificate, shopping_of
from .laws import FREE_SHAPES, INCOME_NEVER_FALLS, NO_OVERLAP, ONLY_BUYING_COSTS
from .model import SEATS, Model, Term
from .obligations import Budget, Obligation, discharge_all
from .replay import rare_positions, replay_of
from .segments import Shopping, Totals
from .soundness import SEGMENTS
from .theorem import ALWAYS_A_MOVE, GAME_ENDS, PATCH_AREAS, WELL_FORMED, Theorem, Verdict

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
        if flaw := _flaw_in(data.witness, model) or self._flaw_in_rows(data.witness, reached):
            return Verdict("unknown", flaw, data.bound)
        outcome = discharge_all(self.obligations(model, data.bound, data.tree), budget)
        return Verdict(outcome.status, outcome.detail, data.bound, data.witness, reached)

    def _flaw_in_rows(self, witness: Record, reached: int) -> str:
        """A real game must be a solution, or else the bound is about nothing."""
        if not self.objective:
            return ""
        tables = [shopping_of(witness, seat) for seat in SEATS]
        if any(slack < 0 for table in tables for slack in table.slacks()):
            return "the witness breaks a row of the payday-segment model"
        if max(self.sign * self.objective(table.totals) for table in tables) < self.sign * reached:
            return "in the payday-segment model, the witness falls short of what it reaches"
        return ""

    def theorem(self) -> Theorem:
        return Theorem(
            self.id,
            self.statement,
            tuple(self.rules.split()),
            f"{self.method} The engine and the model both replay the witness.",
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
BY_AREA_AND_SEARCH = (
    "Z3 shows from the areas which sets of fewer patches could do it. "
    "An exhaustive search, which Z3 does not check, finds that none of them tiles."
)
SCORING = "score.buttons score.empty-cells score.tile score.negative income.paydays"


def _scores(record: Record) -> tuple[int, ...]:
    return scores(record.states()[-1]) or ()


def _turns(record: Record) -> int:
    return sum(not isinstance(move, Leather) for move in record.moves)


def _longest_run(record: Record) -> int:
    movers = (
        s.turn
        for s, move in zip(record.states(), record.moves, strict=False)
        if not isinstance(move, Leather)
    )
    return max(len(list(run)) for _, run in groupby(movers))


def _flaw_in(witness: Record, model: Model) -> str:
    found = replay_of(model).disagreement_in(witness)
    return found and f"the model does not play the witness: {found}"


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
        BY_AREA if square or leather else BY_AREA_AND_SEARCH,
        (NO_OVERLAP,),
        argument=partial(counting.fewest_to_cover, square=square, leather=leather)
        if square or leather
        else counting.fewest_to_fill_exactly,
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
        (SEGMENTS, ALWAYS_A_MOVE, GAME_ENDS, INCOME_NEVER_FALLS),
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
        (ALWAYS_A_MOVE, GAME_ENDS),
        argument=counting.most_turns,
    ),
    Limit(
        "turns.most-in-a-row",
        "No player takes more than {value} turns running, not counting the sewing of leather.",
        "turn.again turn.top-moves patch.time",
        MOST,
        _longest_run,
        "Z3 checks by induction that each turn of a run closes the gap by two, but for the patches of time 1.",
        argument=counting.most_in_a_row,
    ),
    Limit(
        "moves.maximum",
        "No position has more than {value} legal moves.",
        "buy.next-three patch.shape place.rotate place.reflect",
        MOST,
        lambda record: max(len(legal_moves(state)) for state in record.states()),
        "Z3 checks every offer against the number of placements that each patch has on an empty quilt.",
        argument=counting.most_moves,
    ),
    Limit(
        "buttons.maximum",
        "No player ever holds more than {value} buttons.",
        "advance.buttons income.whole-quilt buy.pay",
        MOST,
        lambda record: max(player.buttons for state in record.states() for player in state.players),
        f"{BY_TREE} Any game can be played to its end with no purchase, which costs no button.",
        (SEGMENTS, ALWAYS_A_MOVE, GAME_ENDS, ONLY_BUYING_COSTS),
        objective=Totals.buttons,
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
        flaw = _flaw_in(witness, model)
        return Verdict("unknown", flaw) if flaw else Verdict("proved", witness=witness)

    return Theorem(
        f"fill.full-quilt{'' if leather else '-no-leather'}",
        f"A legal game can fill a quilt completely{'' if leather else ', without any leather'}.",
        ("place.edges", "place.no-overlap", "leather.full-quilt" if leather else "place.anywhere"),
        "The engine and the model both replay the witness. It needs no solver.",
        "Nothing: the witness is a real game.",
        check,
        (DEFAULT,),
        (),
        uses_solver=False,
    )


def _model_agrees(model: Model, _: Budget) -> Verdict:
    found = (replay_of(model).disagreement(state, move) for state, move in rare_positions(model.ruleset))
    return next((Verdict("refuted", text) for text in found if text), Verdict("proved"))


MODEL_AGREES = Theorem(
    "model.rare-turns",
    "On the suite's rare turns, and the near misses round them, the Z3 model and the engine allow the same moves "
    "and lead to the same positions.",
    ("buy.afford", "buy.next-three", "place.no-overlap", "leather.full-quilt", "score.tie"),
    "The model is evaluated on each. It needs no solver, and says nothing of other positions.",
    "Nothing.",
    _model_agrees,
    (DEFAULT,),
    (),
    uses_solver=False,
)

LIMIT_THEOREMS = [*(limit.theorem() for limit in LIMITS), _full_quilt(True), _full_quilt(False)]
