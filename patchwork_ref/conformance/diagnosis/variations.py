"""Games that are like a failing one, but for one thing."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from patchwork_ref.conformance.diagnosis.trials import Trial, ending_with
from patchwork_ref.conformance.model.chance import pick, shuffled
from patchwork_ref.conformance.model.parts import STANDARD, corner_of
from patchwork_ref.conformance.model.quilts import orientations
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.suite.adapt import follow
from patchwork_ref.conformance.suite.positions import Builder, patches_of
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import CELLS, Cells, in_corner
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import offer
from patchwork_ref.game.state import State

# Values that are tried for each trait.
VALUES = 4
# Up to so many advances are put before or after a game's first moves, to come to its last on another space.
ADVANCES = 7


def traits_of(move: Move, state: State) -> dict[str, str]:
    found = {
        "player": f"player {state.mover}",
        "space to move from": f"space {state.players[state.mover].time}",
    }
    found["kind of move"] = {Buy: "a purchase", Leather: "leather"}.get(type(move), "an advance")
    if isinstance(move, Leather):
        found["place on the quilt"] = str(move.cell)
    if isinstance(move, Buy) and (patch := state.ruleset.patch.get(move.patch)):
        found |= {"patch": f"patch {patch.id}", "place on the quilt": str(corner_of(move.cells))}
        if way := STANDARD.way(patch.shape, move.cells):
            found["flip and turn"] = f"{'flipped' if way[0] else 'not flipped'}, turned {90 * way[1]}°"
        if patch.id in state.circle:
            found["place in the offer"] = f"number {state.circle.index(patch.id) + 1}"
    return found


def variations(trial: Trial, variant: Variant, rng: Random) -> Iterator[tuple[str, Trial]]:
    """Each changes one trait of the last move, and leaves it as legal or illegal as it was."""
    if not (trial.move and (match := trial.before(variant))):
        return
    own, rule = traits_of(trial.move, match.state), broken_rule(match.state, trial.move)
    values: dict[str, set[str]] = {}
    for trait, other in (*_of_move(trial, match.state, rng), *_of_lead(trial)):
        if len(values.setdefault(trait, set())) < VALUES and other.move and (then := other.before(variant)):
            value = traits_of(other.move, then.state).get(trait)
            is_new = value not in {None, own.get(trait), *values[trait]}
            if value and is_new and broken_rule(then.state, other.move) == rule and other.after(variant):
                values[trait].add(value)
                yield trait, other


def _of_move(trial: Trial, state: State, rng: Random) -> Iterator[tuple[str, Trial]]:
    move, table, circle = trial.move, state.ruleset.patch, trial.start.circle
    quilt = state.players[state.mover].quilt

    def buying(number: int, cells: Cells, place: int) -> Trial:
        """Two patches that nobody has bought change places, so the lead stays as it is."""
        swap = {} if circle[-1] in (number, place) else {number: place, place: number}
        start = trial.start.with_circle(tuple(swap.get(n, n) for n in circle))
        return replace(trial, start=start, move=Buy(number, cells))

    def others(place: int) -> Iterator[Trial]:
        wished = set(move.cells) if isinstance(move, Buy) else set()
        for number in shuffled(state.circle, rng):
            if free := quilt.placements(table[number].shape):
                yield buying(number, max(free, key=lambda cells: len(wished.intersection(cells))), place)

    if isinstance(move, Leather):
        yield from (
            ("place on the quilt", replace(trial, move=Leather(cell))) for cell in shuffled(CELLS, rng)
        )
    elif not isinstance(move, Buy):
        yield from (("kind of move", other) for place in offer(state)[:1] for other in others(place))
    elif move.patch in table:
        placements, outline = table[move.patch].shape.placements, in_corner(move.cells)
        for cells in shuffled(placements, rng) if move.cells in placements else ():
            if in_corner(cells) == outline:
                yield "place on the quilt", replace(trial, move=Buy(move.patch, cells))
            elif corner_of(cells) == corner_of(move.cells):
                yield "flip and turn", replace(trial, move=Buy(move.patch, cells))
        if move.patch in state.circle:
            yield from (("place in the offer", buying(move.patch, move.cells, n)) for n in offer(state))
            yield from (("patch", other) for other in others(move.patch))
        yield "kind of move", replace(trial, move=ADVANCE)


def _of_lead(trial: Trial) -> Iterator[tuple[str, Trial]]:
    """Tokens that only advance take turns at odd and even spaces, so some leads put the advances before a purchase."""
    waits = [(ADVANCE,) * count for count in range(1, ADVANCES + 1)]
    leads = [*((*wait, *trial.lead) for wait in waits), *((*trial.lead, *wait) for wait in waits)]
    for lead in dict.fromkeys([*leads, trial.lead[:-1], trial.lead[:-2]]) if not trial.start.position else ():
        yield from ((trait, replace(trial, lead=lead)) for trait in ("player", "space to move from"))


def in_other_surroundings(trial: Trial, variant: Variant, rng: Random) -> Iterator[tuple[str, Trial]]:
    """The same last move, in a game that is made anew: other seats, order, purses, quilts, orientation and circle."""
    if trial.start.position or not (trial.move and (match := trial.after(variant))):
        return
    seat = (trial.before(variant) or match).state.mover
    own, other = ([move for state, move in match.past if state.mover == n] for n in (seat, 1 - seat))
    # What is only tried stays as it is, and what is played stays last.
    last = [trial.move, *trial.leather] if trial.kind == "play" else []
    own, build = own[: len(own) - len(last)], Builder(trial.start.ruleset, match.state.ruleset, rng)
    sewn = [*own, *other, trial.move, *trial.leather]

    def planned(own: list[Move], other: list[Move], seat: int = seat) -> Trial:
        plan = [[*own, *last], other] if seat == 0 else [other, [*own, *last]]
        again = follow(plan, variant.begin(trial.start), to_the_end=match.state.is_over)
        if trial.kind == "play":
            return ending_with(again.start, tuple(again.moves))
        return replace(trial, start=again.start, lead=tuple(again.moves))

    yield "seats", planned(own, other, 1 - seat)
    for _ in range(VALUES):
        cheap = [
            patch
            for patch in build.unused(sewn)
            if patch.cost + patch.time <= match.state.ruleset.start_buttons
        ]
        yield (
            "own quilt",
            planned([*build.scattered(cheap[:2], [*own, trial.move, *trial.leather]), *own], other),
        )
        yield "other quilt", planned(own, [*build.scattered(cheap[-2:], other), *other])
        yield "order", planned(shuffled(own, rng), shuffled(other, rng))
        yield "purse", planned([ADVANCE] * pick(range(1, ADVANCES), rng) + own, other)
        yield "orientation", _turned(trial, pick(range(1, 8), rng), patches_of(sewn), rng)


def _turned(trial: Trial, way: int, bought: list[int], rng: Random) -> Trial:
    """The quilts are turned, and the patches that nobody buys lie in another order."""
    idle = [number for number in trial.start.circle[:-1] if number not in bought]
    order = dict(zip(idle, shuffled(idle, rng), strict=True))
    start = trial.start.with_circle(tuple(order.get(number, number) for number in trial.start.circle))
    lead, leather = (
        tuple(orientations(move)[way] for move in moves) for moves in (trial.lead, trial.leather)
    )
    return Trial(start, lead, trial.move and orientations(trial.move)[way], trial.kind, leather)
