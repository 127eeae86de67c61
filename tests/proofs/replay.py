"""Steps real games through the Z3 model: a second tie to the engine, which needs no symbolic execution."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from random import Random

import z3

from patchwork_ref.conformance.model.illegal import near_misses
from patchwork_ref.conformance.model.moment import Tag, moments_of
from patchwork_ref.conformance.model.script import straight
from patchwork_ref.conformance.model.tags import reply_tags
from patchwork_ref.conformance.suite.generate import generated_game, seeded
from patchwork_ref.conformance.suite.stored import long_games
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.moves import Buy, Leather, Move, cells_of
from patchwork_ref.game.quilt import CELLS, EMPTY, on_quilt
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import play, scores, winner
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.proofs.induction import well_formed
from patchwork_ref.proofs.model import ADVANCE, BUY, LEATHER, NOBODY, SEATS, Model, Position, Term

RARE: tuple[Tag, ...] = (
    *("leather-discarded", "two-paydays", "tile-by-leather", "tile-by-patch", "second-square", "one-short"),
    *(
        "few-left",
        "wrapped",
        "tied",
        "close",
        "to-shared",
        "overshoot",
        "exact-price",
        "leather-gone",
        "from-shared",
    ),
    *("leather-landed", "payday-landed", "payday-left", "tile-decides", "first-purchase", ("offer", 2)),
)


@lru_cache(maxsize=None, typed=True)
def _constant(value: int) -> Term:
    return z3.BoolVal(value) if isinstance(value, bool) else z3.IntVal(value)


def _terms(position: Position) -> list[Term]:
    flat: list[Term] = []
    for value in (getattr(position, field.name) for field in fields(position)):
        items = (
            list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else [value]
        )
        flat += [term for item in items for term in (item if isinstance(item, list) else [item])]
    return flat


def _values(state: State) -> list[int | None]:
    """In the order of `_terms`. A patch that has been bought has no distance."""
    rules, players, places = state.ruleset, state.players, {patch: n for n, patch in enumerate(state.circle)}
    return [
        *(getattr(player, name) for name in ("time", "buttons", "income") for player in players),
        *(int(mark == "#") for player in players for mark in "".join(player.quilt.rows)),
        *(patch in places for patch in rules.patch),
        *map(places.get, rules.patch),
        *(space in state.leather for space in rules.leather),
        *(NOBODY if value is None else value for value in (state.tile, state.turn)),
        state.last_mover,
        state.leather_in_hand,
    ]


class Replay:
    """Evaluates the model's terms on the engine's values. No solver is involved."""

    def __init__(self, model: Model) -> None:
        self._model, self._assigned = model, dict[int, tuple[Term, Term]]()
        self._assignment: Term = None
        action, after = model.action, _terms(model.after)
        self._before = _terms(model.before)
        self._action = [action.kind, action.patch, action.off_quilt, action.shaped, *action.cells]
        self._next = [z3.Const(f"next {number}", term.sort()) for number, term in enumerate(after)]
        self._declarations = {id(term): term.decl() for term in (*self._before, *self._action, *self._next)}
        distances = {term.get_id() for term in model.after.distance.values()}
        self._same = [
            z3.Or(term == value, value < 0) if term.get_id() in distances else term == value
            for term, value in zip(after, self._next, strict=True)
        ]
        self._steps_alike = z3.And(model.legal, *self._same, *well_formed(model, model.before))
        self._refusal = z3.IntVal(-1)
        for number, (_, holds) in reversed(list(enumerate(model.refusals))):
            self._refusal = z3.If(holds, number, self._refusal)
        self._refusal = z3.If(model.legal, -1, self._refusal)

    def _assign(self, terms: Sequence[Term], values: Sequence[int | None]) -> None:
        for term, given in zip(terms, values, strict=True):
            # A bought patch lies beyond any offer.
            value = given if given is not None else -1 if terms is self._next else 10**6
            self._assigned[id(term)] = self._declarations[id(term)], _constant(value)
        self._assignment = None

    def _value(self, term: Term) -> object:
        if self._assignment is None:
            # A model remembers what it has evaluated, so each position needs a new one.
            self._assignment = assignment = z3.Model()
            context = assignment.ctx.ref()
            for declaration, value in self._assigned.values():
                z3.Z3_add_const_interp(context, assignment.model, declaration.ast, value.ast)
        result = self._assignment.eval(term)
        return result.as_long() if z3.is_int_value(result) else z3.is_true(result)

    def disagreement(self, state: State, move: Move) -> str:
        """Empty if the model refuses the move for the engine's reason, or leads to the engine's next position."""
        model, cells, rule = self._model, cells_of(move), broken_rule(state, move)
        patch = state.ruleset.patch.get(move.patch) if isinstance(move, Buy) else None
        kind = BUY if isinstance(move, Buy) else LEATHER if isinstance(move, Leather) else ADVANCE
        figures = [
            kind,
            getattr(move, "patch", 0),
            not all(map(on_quilt, cells)),
            bool(patch and EMPTY.fits(patch.shape, cells)),
        ]
        self._assign(self._before, _values(state))
        self._assign(self._action, [*figures, *(int(cell in cells) for cell in CELLS)])
        if rule is None:
            after = play(state, move)
            self._assign(self._next, _values(after))
            if self._value(self._steps_alike) is True:
                return self._wrong_result(after) if after.is_over else ""
        number = self._value(self._refusal)
        theirs = model.refusals[number][0] if isinstance(number, int) and number >= 0 else None
        # The model does not ask whether a payday would have come too late.
        if theirs != ("buy.afford" if rule == "buy.pay-first" else rule):
            return f"`{move}` is {rule or 'legal'} to the engine, and {theirs or 'legal'} to the model"
        return "" if rule else f"after `{move}`, the model's position is not the engine's"

    def _wrong_result(self, last: State) -> str:
        model = self._model
        result = [
            self._value(term(model.after, seat)) for term in (model.score, model.wins) for seat in SEATS
        ]
        is_right = result == [*(scores(last) or ()), *(winner(last) == seat for seat in SEATS)]
        return "" if is_right else "the model's result is not the engine's"


def rare_positions(ruleset: Ruleset) -> Iterator[tuple[Record, Move]]:
    """For each seat, a turn of each rare kind, with the near misses round it whether or not the engine allows them."""
    wanted, rng = {(tag, seat) for tag in RARE for seat in SEATS}, Random(0)
    generated = (generated_game(ruleset, seeded(ruleset, 0, number)) for number in range(10))
    for game in (*long_games(ruleset), *generated):
        states = game.states()
        for moment in moments_of(straight(game)):
            tags = reply_tags(moment, "buttons") | reply_tags(moment, "scores")
            met = {(tag, moment.before.mover) for tag in RARE if tag in tags}
            if moment.after.leather_due or met.isdisjoint(wanted):
                continue
            wanted -= met
            for count in range(moment.action.index - 1, moment.index + moment.after.is_over):
                moves = [*game.moves[count : count + 1], *near_misses(states[count], rng)]
                yield from ((first_moves(game, count), move) for move in moves)
        if not wanted:
            return
