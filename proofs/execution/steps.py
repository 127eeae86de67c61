"""`model.is-the-engine`: on every path through its public functions, the engine does what the model does.

The engine starts from a position that is tied to the model's, and Z3 shows that the two end tied again.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import z3

import patchwork_ref
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.moves import Move
from patchwork_ref.game.state import Player, State

from ..induction import Induction, well_formed
from ..model import ADVANCE, BUY, LEATHER, NOBODY, SEATS, Model, Position, Term, count, least, total
from ..obligations import Obligation
from ..theorem import IS_THE_ENGINE, MOVES_ARE_LISTED, PATCH_AREAS, QUILT_IS_CELLS, WELL_FORMED, Theorem, by
from . import values
from .built_ins import OnePass, has_just
from .following import fields_of
from .paths import CannotFollow, Claims, goals_of
from .stand_ins import MoveList, Refused, World
from .unknowns import Number, Row, Unknown, row_of, term_of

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


def _parts(world: World, kind: type, value: Any) -> Any:
    if type(value) is not world.follow(kind) or len(value) != len(fields_of(kind)):
        raise CannotFollow(f"a result that is no {kind.__name__}")
    return value


def _same(world: World, result: object, p: Position, patch: Entry) -> Claims:
    """There is a claim for each field that `World.state` gives a part."""
    state = _parts(world, State, result)
    if state.ruleset is not world.ruleset or type(state.players) is not tuple:
        raise CannotFollow("a result that is no position of this ruleset")
    players = [_parts(world, Player, player) for player in state.players]

    def equal(name: str) -> Term:
        pairs = zip(players, getattr(p, name), strict=True)
        return z3.And([term_of(getattr(player, name)) == figure for player, figure in pairs])

    return {
        **{name: equal(name) for name in ("time", "buttons", "income")},
        "quilts": z3.And([player.quilt._is(cells) for player, cells in zip(players, p.quilt, strict=True)]),
        "circle": _is_circle(row_of(world.explorer, state.circle), p, patch),
        "leather on the track": _is_leather(row_of(world.explorer, state.leather), p),
        "leather in hand": term_of(state.leather_in_hand) == p.leather_in_hand,
        "tile": _is_seat(state.tile, p.tile),
        "turn": z3.And(_is_seat(state.turn, p.turn), _is_seat(state.last_mover, p.last_mover)),
    }


def _play(world: World, turn: int | None, move: Move) -> Claims:
    model = world.model
    try:
        after = world.follow(patchwork_ref.play)(world.state(turn), move)
    except Refused:
        return {"refusal": z3.Not(model.legal)}
    return {"legality": model.legal} | _same(world, after, model.after, _moved(model, ANY_PATCH))


def _times_in(moves: object) -> Term:
    if not isinstance(moves, MoveList):
        raise CannotFollow("a list of moves that `Choices` did not make")
    return moves._times


def _legal_moves(world: World, turn: int | None) -> Claims:
    moves = world.follow(patchwork_ref.legal_moves)(world.state(turn))
    return {"list of moves": _times_in(moves) == count([world.model.legal])}


def _placements(world: World, turn: int | None) -> Claims:
    model, asked = world.model, z3.Int("any number")
    moves = world.follow(patchwork_ref.placements)(world.state(turn), Number(world.explorer, asked))
    return {"placements of a patch": _times_in(moves) == count([z3.And(model.legal, model.takes(asked))])}


def _describe(world: World, turn: int | None) -> Claims:
    p, state, circle, size = (
        world.model.before,
        world.state(turn),
        world.circle,
        world.model.ruleset.offer_size,
    )
    offer = row_of(world.explorer, world.follow(patchwork_ref.offer)(state))
    is_next = (z3.Implies(n < offer.length, offer.at(n) == circle.at(n)) for n in map(z3.IntVal, range(size)))
    return {
        "offer": z3.And(offer.length == least(circle.length, size), *is_next),
        "mover": _is_seat(state.mover, z3.If(p.is_over, p.last_mover, p.turn)),
        "leather due": (p.leather_in_hand > 0) == _truth(state.leather_due),
        "end of the game": p.is_over == _truth(state.is_over),
    }


def _truth(value: object) -> bool:
    if not isinstance(value, bool):
        raise CannotFollow(f"{type(value).__name__} in place of True or False")
    return value


def _judge(world: World, turn: int | None) -> Claims:
    model, p, state, follow = world.model, world.model.before, world.state(turn), world.follow
    so_far = z3.And([term_of(follow(patchwork_ref.score)(state, s)) == model.score(p, s) for s in SEATS])
    scores, winner = follow(patchwork_ref.scores)(state), follow(patchwork_ref.winner)(state)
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


def _new_game(model: Model) -> Iterator[Obligation]:
    """The circle is any numbers, of any length. The model's setup may allow no other position, and rule out none."""
    world, p = World(model), model.before
    circle, ids = world.circle, [patch.id for patch in model.ruleset.patches]
    is_last = circle.at(z3.IntVal(len(ids) - 1)) == min(ids)
    is_circle = z3.And(circle.length == len(ids), has_just(circle, ids), is_last)
    is_tied = z3.And(_is_circle(circle, p, ANY_PATCH), *p.in_circle.values())

    def claims(argument: str) -> Claims:
        given = {argument: OnePass(circle) if argument == "circle" else Unknown()}
        try:
            state = world.follow(patchwork_ref.new_game)(**given, ruleset=world.ruleset)
        except Refused:
            return {"circles that it refuses": z3.Not(is_circle)}
        is_same = z3.And(*_same(world, state, p, ANY_PATCH).values())
        return {
            "circles that it takes": is_circle,
            "position": z3.Implies(is_tied, is_same == model.at_setup()),
        }

    for argument in ("circle", "seed"):
        paths = world.explorer.paths(partial(claims, argument))
        yield Obligation([circle.length >= 0], goals_of(f"at setup from a {argument}", paths))


def _positions(model: Model) -> Iterator[Obligation]:
    world, p, shown = World(model), model.before, Induction(model)
    position = [*well_formed(model, p), _is_leather(world.leather, p)]
    circle = [_is_circle(world.circle, p, ANY_PATCH), *_offer(world)]
    world.explorer.hint([*position, world.circle.length >= 0, world.circle.length <= world.circle.longest])
    any_move, stones = _any_move(model), _stepping_stones(world)
    for turn in (None, *SEATS):
        when = "after the end" if turn is None else f"on player {turn}'s turn"
        known = [*position, *circle, _is_seat(turn, p.turn)]
        for ask in (_judge, _describe):
            paths = world.explorer.paths(partial(ask, world, turn))
            yield Obligation(known, goals_of(when, paths), shown.show_position)
        for kind, move in world.moves.items():
            paths = world.explorer.paths(partial(_play, world, turn, move))
            facts = [*known, *any_move, *stones.values(), model.action.kind == kind]
            yield Obligation(facts, goals_of(f"for {KINDS[kind]} {when}", paths), shown.show_move)
        for ask in (_legal_moves, _placements):
            paths = world.explorer.paths(partial(ask, world, turn))
            yield Obligation([*known, *any_move], goals_of(when, paths), shown.show_move)
    yield _every_patch_alike(model)
    for number, (name, stone) in enumerate(stones.items()):
        yield Obligation([*circle, *list(stones.values())[:number]], {name: stone})


def obligations(model: Model) -> Iterator[Obligation]:
    """By induction, the engine's every position is then one of the model's, and so is well formed."""
    values.check_ruleset(model.ruleset)
    yield from values.obligations()
    yield from _new_game(model)
    yield from _positions(model)


MODEL_IS_THE_ENGINE = Theorem(
    IS_THE_ENGINE,
    "`new_game` takes just the circles that the rules allow, and gives the Z3 model's setup. In every position "
    "`play`, `step`, `legal_moves`, `placements`, `offer`, `score`, `scores`, `winner` and the members of `State` "
    "give what the model does.",
    (
        "setup.circle",
        "buy.afford",
        "buy.next-three",
        "buy.token-moves",
        "buy.wraps",
        "leather.full-quilt",
        "end.both-home",
        "score.tie",
    ),
    "Those functions run, unchanged, on an unknown position and an unknown move. Z3 checks every path against the "
    "model, and that no path is missing. A field, a call or a construct that the proof does not know fails it.",
    "A quilt is a set of cells, and whether a move's cells form its patch is left open.",
    by(obligations),
    tuple(builtin_rulesets()),
    (PATCH_AREAS, WELL_FORMED, QUILT_IS_CELLS, MOVES_ARE_LISTED),
)
