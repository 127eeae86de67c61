"""The game's limits: each is a bound that Z3 proves, and a legal game that reaches it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import z3

from patchwork_ref.conformance.suite.stored import long_games, short_games
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import DEFAULT, builtin_rulesets
from patchwork_ref.game.moves import Buy, Leather
from patchwork_ref.game.rules import legal_moves, score, scores

from . import counting
from .certificates import Tree, load_certificate, rule_out
from .conditions import Condition, figures_of
from .laws import FREE_SHAPES, INCOME_NEVER_FALLS, NO_OVERLAP, ONLY_BUYING_COSTS
from .model import SEATS, Model, Term
from .obligations import NotProved, Obligation, Prover
from .segments import Shopping, shopping_of
from .soundness import SEGMENTS
from .theorem import ALWAYS_A_MOVE, GAME_ENDS, GROUNDS, Theorem, Verdict

MOST, FEWEST = 1, -1


@dataclass(frozen=True)
class Limit:
    """`proof` is an argument for the bound, or the name of a figure that a certificate bounds.

    `measure` gives what the statement speaks of, as often as a real game has it.
    """

    id: str
    statement: str
    rules: str
    sign: int
    measure: Callable[[Record], Iterable[int]]
    proof: Callable[[Model, int], Iterable[Obligation]] | str
    method: str
    abstraction: str = FREE_SHAPES
    uses: tuple[str, ...] = ()
    ruleset: str = DEFAULT

    def reached_in(self, game: Record) -> int | None:
        return (max if self.sign == MOST else min)(self.measure(game), default=None)

    def breaks(self, value: Term, bound: int) -> Term:
        """Real games and Z3's terms are held to the bound by this one test."""
        return value > bound if self.sign == MOST else value < bound

    def beyond(self, figure: str, bound: int) -> Condition:
        return Condition(figure, ">=" if self.sign == MOST else "<=", bound + self.sign)

    def obligations(self, model: Model, bound: int, tree: Tree) -> Iterable[Obligation]:
        if not isinstance(self.proof, str):
            return self.proof(model, bound)
        shopping = Shopping(model.ruleset, z3.Int)
        claim = self.breaks(shopping.figures[self.proof], bound)
        return rule_out(shopping, claim, [self.beyond(self.proof, bound).slack(shopping.figures)], tree)

    def check(self, model: Model, prover: Prover) -> Verdict:
        data = load_certificate(self.id, model.ruleset)
        for game in (data.witness, *short_games(model.ruleset), *long_games(model.ruleset)):
            if (value := self.reached_in(game)) is not None and self.breaks(value, data.bound):
                return Verdict("refuted", f"a legal game reaches {value}", data.bound, game, value)
        try:
            if (reached := self.reached_in(data.witness)) != data.reached:
                raise NotProved(f"the witness reaches {reached}, not {data.reached}")
            if isinstance(self.proof, str):
                _hold_model_to(data.witness, self.proof, data.reached)
            prover.prove(self.obligations(model, data.bound, data.tree))
        except NotProved as failure:
            return Verdict("unknown", str(failure), data.bound)
        return Verdict("proved", "", data.bound, data.witness, reached)

    def theorem(self) -> Theorem:
        method = f"{self.method} The engine replays the witness, and no shipped game passes the bound."
        rules, uses = tuple(self.rules.split()), (*GROUNDS, *self.uses)
        statement = f"Under the {self.ruleset} ruleset, {self.statement}"
        return Theorem(self.id, statement, rules, method, self.abstraction, self.check, (self.ruleset,), uses)


def _hold_model_to(witness: Record, figure: str, reached: int) -> None:
    """A real game must be a solution with the engine's figures, or else the bound is about something else."""
    tables = [shopping_of(witness, seat) for seat in SEATS]
    if any(slack < 0 for table in tables for slack in table.slacks()):
        raise NotProved("the witness breaks a row of the payday-segment model")
    if [table.figures for table in tables] != [figures_of(witness, seat) for seat in SEATS]:
        raise NotProved("the payday-segment model does not give the witness the engine's figures")
    if reached not in (table.figures[figure] for table in tables):
        raise NotProved(f"the certificate bounds the {figure}, which is not what the witness reaches")


ONE_PLAYER = (
    "The opponent, the circle and geometry are dropped, and cash is checked only at paydays. "
    f"`{SEGMENTS}` proves that every real game is still a solution."
)
TRUE_SHAPES = (
    "The circle may take any order at any time. The shapes are the real ones, and the bound depends on them."
)
BY_TREE = (
    "Z3 checks a branch-and-bound tree over the payday-segment model: its leaves cover every case, "
    "and in each a weighted sum of the inequalities is a contradiction."
)
BY_AREA = "Z3 derives the bound from the areas of the patches."
BY_AREA_AND_SEARCH = (
    "Z3 shows from the areas which sets of fewer patches could do it. "
    "An exhaustive search, which Z3 does not check, finds that none of them tiles."
)
SCORING = "score.buttons score.empty-cells score.tile score.negative income.paydays"


def _scores(record: Record) -> tuple[int, ...]:
    return scores(record.states()[-1]) or ()


def _turns(record: Record) -> list[int]:
    is_over = record.states()[-1].is_over
    return [sum(not isinstance(move, Leather) for move in record.moves)] if is_over else []


def _runs(record: Record) -> list[int]:
    turns = zip(record.states(), record.moves, strict=False)
    movers = (state.turn for state, move in turns if not isinstance(move, Leather))
    return [len(list(run)) for _, run in groupby(movers)]


def _patches_to_cover(record: Record, square: bool, leather: bool) -> Iterator[int]:
    """How many patches a player has, after each move that leaves the square or the quilt covered."""
    patches, leathers = [0, 0], [0, 0]
    for move, state in zip(record.moves, record.states()[1:], strict=True):
        seat = state.last_mover
        patches[seat] += isinstance(move, Buy)
        leathers[seat] += isinstance(move, Leather)
        quilt = state.players[seat].quilt
        done = quilt.has_square(record.ruleset.tile_side) if square else not quilt.empty_cells
        if done and (leather or not leathers[seat]):
            yield patches[seat]


def _scores_in_play(record: Record) -> Iterator[int]:
    return (score(state, seat) for state in record.states() for seat in SEATS)


# They size an engine's integers, so each is proved for every edition.
OF_EVERY_EDITION = [
    Limit(
        "score.maximum",
        "no player's score ever exceeds {value}, at the end or before it.",
        SCORING,
        MOST,
        _scores_in_play,
        "score",
        f"{BY_TREE} Any game can be played to its end with no purchase, which costs no point.",
        ONE_PLAYER,
        (SEGMENTS, ALWAYS_A_MOVE, GAME_ENDS, ONLY_BUYING_COSTS),
    ),
    Limit(
        "score.minimum",
        "no player ends the game with a score below {value}.",
        SCORING,
        FEWEST,
        _scores,
        "score",
        BY_TREE,
        ONE_PLAYER,
        (SEGMENTS,),
    ),
    Limit(
        "score.minimum-in-play",
        "no player's score is below {value} at any point of the game.",
        SCORING,
        FEWEST,
        _scores_in_play,
        counting.lowest_score,
        "Z3 checks the score at setup, and that no legal move takes it below the bound.",
    ),
    Limit(
        "income.maximum",
        "no player's income ever exceeds {value}.",
        "patch.income income.whole-quilt buy.afford",
        MOST,
        lambda record: (player.income for state in record.states() for player in state.players),
        "income",
        f"{BY_TREE} Income never falls and every game ends, so the final income is the highest.",
        ONE_PLAYER,
        (SEGMENTS, ALWAYS_A_MOVE, GAME_ENDS, INCOME_NEVER_FALLS),
    ),
    Limit(
        "buttons.maximum",
        "no player ever holds more than {value} buttons.",
        "advance.buttons income.whole-quilt buy.pay",
        MOST,
        lambda record: (player.buttons for state in record.states() for player in state.players),
        "buttons",
        f"{BY_TREE} Any game can be played to its end with no purchase, which costs no button.",
        ONE_PLAYER,
        (SEGMENTS, ALWAYS_A_MOVE, GAME_ENDS, ONLY_BUYING_COSTS),
    ),
]


def id_in(edition: str, name: str) -> str:
    """The id of a limit of the default edition, for this one."""
    return name if edition == DEFAULT else f"{name}-{edition}"


def _cover_limit(square: bool, leather: bool) -> Limit:
    target, by_area = "a 7×7 square" if square else "the quilt", square or leather
    return Limit(
        f"fill.fewest-for-{'square' if square else 'quilt'}{'' if leather else '-no-leather'}",
        f"covering {target} {'with' if leather else 'without'} leather takes at least {{value}} patches.",
        "patch.shape place.no-overlap leather.one-cell" + " tile.complete" * square,
        FEWEST,
        partial(_patches_to_cover, square=square, leather=leather),
        partial(counting.fewest_to_cover, square=square, leather=leather)
        if by_area
        else counting.fewest_to_fill_exactly,
        BY_AREA if by_area else BY_AREA_AND_SEARCH,
        FREE_SHAPES if by_area else TRUE_SHAPES,
        (NO_OVERLAP,),
    )


LIMITS = [
    *(
        replace(limit, id=id_in(edition, limit.id), ruleset=edition)
        for limit in OF_EVERY_EDITION
        for edition in builtin_rulesets()
    ),
    Limit(
        "turns.minimum",
        "every game takes at least {value} turns, not counting the sewing of leather.",
        "advance.past-opponent buy.time patch.time end.both-home",
        FEWEST,
        _turns,
        counting.fewest_turns,
        "Z3 checks by induction that the tokens gain at most four spaces a turn, but for the slow patches.",
    ),
    Limit(
        "turns.maximum",
        "no game takes more than {value} turns, not counting the sewing of leather.",
        "advance.past-opponent buy.time patch.time turn.top-moves end.both-home",
        MOST,
        _turns,
        counting.most_turns,
        "Z3 checks by induction that the rear token gains a space a turn, but for the patches of time 1.",
        uses=(ALWAYS_A_MOVE, GAME_ENDS),
    ),
    Limit(
        "turns.most-in-a-row",
        "no player takes more than {value} turns running, not counting the sewing of leather.",
        "turn.again turn.top-moves patch.time",
        MOST,
        _runs,
        counting.most_in_a_row,
        "Z3 checks by induction that each turn of a run closes the gap by two, but for the patches of time 1.",
    ),
    Limit(
        "moves.maximum",
        "no position has more than {value} legal moves.",
        "buy.next-three patch.shape place.rotate place.reflect",
        MOST,
        lambda record: (len(legal_moves(state)) for state in record.states()),
        counting.most_moves,
        "Z3 checks every offer against the number of placements that each patch has on an empty quilt.",
        TRUE_SHAPES,
    ),
    Limit(
        "circle.minimum",
        "the number of patches in the circle never falls below {value}.",
        "buy.last-patches buy.must-fit buy.patch-leaves",
        FEWEST,
        lambda record: (len(state.circle) for state in record.states()),
        counting.fewest_left,
        BY_AREA,
        uses=(NO_OVERLAP,),
    ),
    *(_cover_limit(square, leather) for square in (False, True) for leather in (True, False)),
]


def _full_quilt(leather: bool) -> Theorem:
    """The game that covers the quilt with the fewest patches shows that it can be covered at all."""
    fewest = _cover_limit(False, leather)

    def check(model: Model, _: Prover) -> Verdict:
        witness = load_certificate(fewest.id, model.ruleset).witness
        if fewest.reached_in(witness) is None:
            raise NotProved("the witness has no such quilt")
        return Verdict("proved", witness=witness)

    return Theorem(
        f"fill.full-quilt{'' if leather else '-no-leather'}",
        f"Under the {DEFAULT} ruleset, a legal game can fill a quilt{'' if leather else ' without any leather'}.",
        ("place.edges", "place.no-overlap", "leather.full-quilt" if leather else "place.anywhere"),
        "The engine replays the witness. It needs no solver.",
        "Nothing: the witness is a real game.",
        check,
        (DEFAULT,),
        (),
        uses_solver=False,
    )


LIMIT_THEOREMS = [*(limit.theorem() for limit in LIMITS), _full_quilt(True), _full_quilt(False)]
