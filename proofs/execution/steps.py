"""`model.is-the-engine`: on every path through `game/steps.py`, the engine does what the model does.

The engine starts from a position that is tied to the model's, and Z3 shows that the two end tied again.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import z3

from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game import steps
from patchwork_ref.game.moves import Move
from patchwork_ref.game.state import Player, State

from ..induction import Induction, well_formed
from ..model import ADVANCE, BUY, LEATHER, NOBODY, SEATS, Model, Position, Term, count, total
from ..obligations import Obligation
from ..theorem import IS_THE_ENGINE, PATCH_AREAS, QUILT_IS_CELLS, WELL_FORMED, Theorem, by
from .paths import CannotFollow, Claims, goals_of
from .stand_ins import MoveList, Quilt, World
from .unknowns import Row, row_of, term_of

KINDS = {ADVANCE: "an advance", BUY: "a purchase", LEATHER: "leather"}


class Entry(NamedTuple):
    """A row is tied to the model by its length, and by holding each entry that is present at its place."""

    value: Term
    present: Term
    place: Term

    def is_in(self, row: Row) -> Term:
        held = z3.And(self.place >= 0, self.place < row.length, row.at(self.place) == self.value)
        return z3.Implies(self.present, held)


# What is proved of this patch holds of each. That is far quicker than a proof about all of them at once.
ANY_PATCH = Entry(z3.Int("any patch"), z3.Bool("any patch in circle"), z3.Int("any patch's distance"))


def _moved(model: Model, patch: Entry) -> Entry:
    return Entry(patch.value, model.stays(patch.value, patch.present), model.new_distance(patch.place))


def _is_circle(row: Row, p: Position, patch: Entry) -> Term:
    return z3.And(row.length == p.patches_left, patch.is_in(row))


def _is_leather(row: Row, p: Position) -> Term:
    there = list(p.on_track.values())
    entries = (Entry(space, there[n], count(there[:n])) for n, space in enumerate(p.on_track))
    return z3.And(row.length == count(there), *(entry.is_in(row) for entry in entries))


def _offer(world: World) -> Iterator[Term]:
    """What the tie says of the first places. By the pigeonhole principle, each holds a patch of the circle."""
    p, circle = world.model.before, world.circle
    yield from (z3.Implies(there, p.distance[patch] >= 0) for patch, there in p.in_circle.items())
    for place in range(world.ruleset.offer_size):
        here = {patch: z3.And(there, p.distance[patch] == place) for patch, there in p.in_circle.items()}
        yield z3.Or(*here.values()) == (place < circle.length)
        yield from (z3.Implies(is_here, circle.at(place) == patch) for patch, is_here in here.items())


def _every_patch_alike(model: Model) -> Obligation:
    before, after, alike = model.before, model.after, []
    for patch, there in before.in_circle.items():
        moved = _moved(model, Entry(patch, there, before.distance[patch]))
        alike += [after.in_circle[patch] == moved.present, after.distance[patch] == moved.place]
    return Obligation([], {"that every patch goes round the circle alike": z3.And(alike)})


def _stepping_stones(world: World) -> Claims:
    """Each is proved from those before it. Without them a solver tries every patch, or every set of patches."""
    model, before, after = world.model, world.model.before, world.model.after
    each = [
        count([after.in_circle[patch]]) == count([there]) - count([z3.And(there, model.takes(patch))])
        for patch, there in before.in_circle.items()
    ]
    shrinks = after.patches_left == before.patches_left - count([model.buys])
    jumps = [
        z3.And(place < world.circle.length, world.circle.at(place) == model.action.patch)
        == (model.jump == place + 1)
        for place in range(world.ruleset.offer_size)
    ]
    return {
        "that only the patch that is bought leaves the circle": z3.And(each),
        "the count of the circle": z3.Implies(model.legal, shrinks),
        "the neutral token's jump": z3.Implies(z3.And(model.legal, model.buys), z3.And(jumps)),
    }


def _is_seat(value: object, seat: Term) -> Term:
    return seat == NOBODY if value is None else z3.And(seat != NOBODY, seat == term_of(value))


def _any_move(model: Model) -> list[Term]:
    """What is so of every move that can be written. It is not taken from the model, which could leave some out."""
    move, size = model.action, total(model.action.cells)
    covers_its_area = [z3.And(move.patch == patch.id, size == patch.area) for patch in model.ruleset.patches]
    return [
        *(z3.And(cell >= 0, cell <= 1) for cell in move.cells),
        z3.Or(
            z3.And(move.kind == ADVANCE, size == 0),
            z3.And(move.kind == BUY, z3.Implies(move.shaped, z3.Or(covers_its_area))),
            z3.And(move.kind == LEATHER, z3.Or(move.off_quilt, size == 1)),
        ),
    ]


def _is_position(world: World, state: Any) -> bool:
    if type(state) is not State or len(state) != len(State._fields) or state.ruleset is not world.ruleset:
        return False
    kinds: list[object] = [(type(player), type(player.quilt)) for player in state.players]
    return kinds == [(Player, Quilt)] * len(SEATS)


def _same(world: World, state: Any, p: Position, patch: Entry) -> Claims:
    if not _is_position(world, state):
        raise CannotFollow("a result that is not a position of this ruleset")
    first, second = state.players

    def equal(ours: Iterable[Term], theirs: Iterable[Term]) -> Term:
        return z3.And([one == other for one, other in zip(ours, theirs, strict=True)])

    return {
        "time": equal(map(term_of, (first.time, second.time)), p.time),
        "buttons": equal(map(term_of, (first.buttons, second.buttons)), p.buttons),
        "income": equal(map(term_of, (first.income, second.income)), p.income),
        "quilts": z3.And(equal(first.quilt._cells, p.quilt[0]), equal(second.quilt._cells, p.quilt[1])),
        "circle": _is_circle(row_of(world.explorer, state.circle), p, patch),
        "leather on the track": _is_leather(row_of(world.explorer, state.leather), p),
        "leather in hand": term_of(state.leather_in_hand) == p.leather_in_hand,
        "tile": _is_seat(state.tile, p.tile),
        "turn": z3.And(_is_seat(state.turn, p.turn), _is_seat(state.last_mover, p.last_mover)),
    }


def _play(world: World, turn: int | None, move: Move) -> Claims:
    model, state = world.model, world.state(turn)
    if not world.rules.allows(state, move):
        return {"refusal": z3.Not(model.legal)}
    after = world.rules.make(state, state.mover, move)
    return {"legality": model.legal} | _same(world, after, model.after, _moved(model, ANY_PATCH))


def _list_moves(world: World, turn: int | None) -> Claims:
    if not isinstance(moves := world.rules.legal_moves(world.state(turn)), MoveList):
        raise CannotFollow("a list of moves that `Choices` did not make")
    return {"list of moves": moves._times == count([world.model.legal])}


def _judge(world: World, turn: int | None) -> Claims:
    model, p, state = world.model, world.model.before, world.state(turn)
    so_far = z3.And([term_of(world.rules.score(state, seat)) == model.score(p, seat) for seat in SEATS])
    scores, winner = world.rules.scores(state), world.rules.winner(state)
    if scores is None:
        final = z3.Not(p.is_over)
    else:
        row = row_of(world.explorer, scores)
        final = z3.And(
            p.is_over, row.length == 2, *(row.at(z3.IntVal(s)) == model.score(p, s) for s in SEATS)
        )
    if winner is None:
        wins = z3.Not(p.is_over)
    else:
        wins = z3.Or([z3.And(term_of(winner) == seat, model.wins(p, seat)) for seat in SEATS])
    return {"scores": z3.And(so_far, final), "winner": wins}


def _set_up(world: World) -> Claims:
    """The model's setup may allow no other position, and may rule out no circle."""
    same = _same(world, world.rules.set_up(world.ruleset, world.circle), world.model.before, ANY_PATCH)
    return {"position": z3.And(*same.values()) == world.model.at_setup()}


def obligations(model: Model, source: str) -> Iterator[Obligation]:
    """By induction, the engine's every position is then one of the model's, and so is well formed."""
    world, p, shown = World(model, source), model.before, Induction(model)
    position = [*well_formed(model, p), _is_leather(world.leather, p)]
    circle = [_is_circle(world.circle, p, ANY_PATCH), *_offer(world)]
    world.explorer.hint([*position, world.circle.length >= 0, world.circle.length <= world.circle.longest])

    def of(when: str, code: Callable[[], Claims]) -> Claims:
        return goals_of(when, world.explorer.paths(code))

    yield Obligation(
        [*circle, *p.in_circle.values()], of("at setup", partial(_set_up, world)), shown.show_position
    )
    yield _every_patch_alike(model)
    stones: list[Term] = []
    for name, stone in _stepping_stones(world).items():
        yield Obligation([*circle, *stones], {name: stone})
        stones.append(stone)
    for turn in (*SEATS, None):
        when = "after the end" if turn is None else f"on player {turn}'s turn"
        known = [*position, *circle, _is_seat(turn, p.turn)]
        yield Obligation(known, of(when, partial(_judge, world, turn)), shown.show_position)
        known = [*known, *_any_move(model)]
        yield Obligation(known, of(when, partial(_list_moves, world, turn)), shown.show_move)
        for kind, move in world.moves.items():
            goals = of(f"for {KINDS[kind]} {when}", partial(_play, world, turn, move))
            yield Obligation([*known, *stones, model.action.kind == kind], goals, shown.show_move)


MODEL_IS_THE_ENGINE = Theorem(
    IS_THE_ENGINE,
    "The engine and the Z3 model have the same setup. In every position they allow and list the same moves, lead to "
    "the same next position, and give the same scores and winner.",
    (
        "buy.afford",
        "buy.next-three",
        "buy.token-moves",
        "buy.wraps",
        "leather.full-quilt",
        "end.both-home",
        "score.tie",
    ),
    "The engine's own steps run, unchanged, on an unknown position and an unknown move. Z3 checks every path "
    "against the model, and that no path is missing.",
    "A quilt is a set of cells, and whether a move's cells form its patch is left open.",
    by(lambda model: obligations(model, inspect.getsource(steps))),
    tuple(builtin_rulesets()),
    (PATCH_AREAS, WELL_FORMED, QUILT_IS_CELLS),
)
