"""A difference as a game that can be played again, and the games that are like it but for one thing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Literal, NamedTuple

from patchwork_ref.conformance.diagnosis.symptoms import Site
from patchwork_ref.conformance.model.fields import Fields
from patchwork_ref.conformance.model.parts import STANDARD, corner_of
from patchwork_ref.conformance.model.variant import Match, Variant
from patchwork_ref.conformance.suite.scripts import START, Ask, Script
from patchwork_ref.conformance.suite.steer import follow
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import CELLS, SIDE, Cell, Cells, in_corner
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.rules import offer
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State

# Values that are tried for each trait.
VALUES = 4
# Ways to the same move that are tried, in the hope that some differ in just the seat or the space.
LEADS = 16


@dataclass(frozen=True)
class Trial:
    """After `lead`, the `move` is played with its `leather`, or tried, or looked for in the list."""

    ruleset: Ruleset
    circle: tuple[int, ...]
    lead: tuple[Move, ...]
    move: Move | None
    kind: Literal["play", "probe", "moves"] = "play"
    leather: tuple[Move, ...] = ()

    @property
    def script(self) -> Script:
        asks = [START, *(Ask("play", move) for move in self.lead)]
        if self.kind != "play":
            asks.append(Ask(self.kind, self.move if self.kind == "probe" else None))
        elif self.move:
            # Leather that is not due is skipped, and that which has no room goes elsewhere.
            asks += [Ask("play", move) for move in (self.move, *(self.leather or [Leather(CELLS[0])]))]
        return Script(self.ruleset, self.circle, tuple(asks))

    def before(self, variant: Variant) -> Match | None:
        """`None` if the variant cannot play the lead."""
        match = variant.start(self.ruleset, self.circle)
        for move in self.lead:
            if not match.can_play(move):
                return None
            match.go(move)
        return match

    def forecast(self, variant: Variant, reported: Fields) -> object:
        """What an engine that played the variant would show of its last move."""
        if not (match := self.before(variant)):
            return None
        if self.move and self.kind != "play":
            return match.accepts(self.move, "moves" if self.kind == "moves" else "play")
        if self.move and not match.can_play(self.move):
            return None
        for move in (self.move, *self.leather):
            if move and match.can_play(move):
                match.go(move)
        state, (scores, winner) = match.reports(match.state), match.result()
        values = {"scores": scores, "winner": winner, **state._asdict()}
        values |= {
            name: [getattr(player, name) for player in state.players] for name in state.players[0]._fields
        }
        return state.leather_due, [values.get(field) for field in sorted(reported)]


def trial_of(site: Site) -> Trial:
    (referee, difference), trace = site, site.trace
    moves = tuple(referee.moves[: difference.ply])
    if difference.move:
        is_listed = trace.asks[difference.index].kind == "moves"
        return Trial(trace.ruleset, trace.circle, moves, difference.move, "moves" if is_listed else "probe")
    return ending_with(trace.ruleset, trace.circle, moves)


def ending_with(ruleset: Ruleset, circle: tuple[int, ...], moves: tuple[Move, ...]) -> Trial:
    start = max((index for index, move in enumerate(moves) if not isinstance(move, Leather)), default=0)
    return Trial(ruleset, circle, moves[:start], moves[start] if moves else None, leather=moves[start + 1 :])


class Variation(NamedTuple):
    trait: str
    value: str
    trial: Trial


def traits_of(trial: Trial, state: State) -> dict[str, str]:
    """`state` is the position after the lead."""
    move = trial.move
    found = {"seat": f"player {state.mover}", "space": f"space {state.players[state.mover].time}"}
    found["action"] = (
        "a purchase" if isinstance(move, Buy) else "an advance" if move == ADVANCE else "leather"
    )
    if isinstance(move, Leather):
        found["place"] = str(move.cell)
    if isinstance(move, Buy) and (patch := state.ruleset.patch.get(move.patch)):
        found |= {"patch": f"patch {patch.id}", "place": str(corner_of(move.cells))}
        if way := STANDARD.way(patch.shape, move.cells):
            found["flip or turn"] = f"{'flipped, ' if way[0] else ''}turned {90 * way[1]}°"
        if patch.id in state.circle:
            found["place in the offer"] = f"number {state.circle.index(patch.id) + 1}"
    return found


def variations(trial: Trial, variant: Variant, rng: Random) -> Iterator[Variation]:
    """Each changes one trait of the last move, and leaves it as legal or illegal as it was. The nearest come first."""
    if not (trial.move and (match := trial.before(variant))):
        return
    own, rule = traits_of(trial, match.state), broken_rule(match.state, trial.move)
    values: dict[str, set[str]] = {}
    for trait, other in (*_of_move(trial, match.state, rng), *_of_lead(trial, match, rng)):
        if len(values.setdefault(trait, set())) >= VALUES or not (
            other.move and (then := other.before(variant))
        ):
            continue
        traits = traits_of(other, then.state)
        is_controlled = all(traits[name] == own[name] for name in {"seat", "space"} - {trait})
        value = traits.get(trait)
        if value and value not in {own.get(trait), *values[trait]} and is_controlled:
            is_alike = broken_rule(then.state, other.move) == rule
            if is_alike and (trial.kind != "play" or then.can_play(other.move)):
                values[trait].add(value)
                yield Variation(trait, value, other)


def _of_move(trial: Trial, state: State, rng: Random) -> Iterator[tuple[str, Trial]]:
    move, table = trial.move, state.ruleset.patch
    quilt = state.players[state.mover].quilt

    def buying(number: int, cells: Cells, place: int) -> Trial:
        """Two patches that nobody has bought change places, so the lead stays as it is."""
        swap = {number: place, place: number}
        circle = trial.circle if trial.circle[-1] in swap else tuple(swap.get(n, n) for n in trial.circle)
        return replace(trial, circle=circle, move=Buy(number, cells))

    def others(place: int) -> Iterator[Trial]:
        for number in rng.sample(state.circle, len(state.circle)):
            if number in table and (free := quilt.placements(table[number].shape)):
                yield buying(number, min(free, key=lambda cells: _apart(cells, move)), place)

    if isinstance(move, Leather):
        yield from (("place", replace(trial, move=Leather(cell))) for cell in rng.sample(CELLS, len(CELLS)))
    elif not isinstance(move, Buy):
        yield from (("action", other) for place in offer(state)[:1] for other in others(place))
    elif move.patch in table:
        placements, outline = table[move.patch].shape.placements, in_corner(move.cells)
        for cells in rng.sample(placements, len(placements)) if move.cells in placements else ():
            if in_corner(cells) == outline:
                yield "place", replace(trial, move=Buy(move.patch, cells))
            elif corner_of(cells) == corner_of(move.cells):
                yield "flip or turn", replace(trial, move=Buy(move.patch, cells))
        if move.patch in state.circle:
            yield from (("place in the offer", buying(move.patch, move.cells, n)) for n in offer(state))
            yield from (("patch", other) for other in others(move.patch))
        yield "action", replace(trial, move=ADVANCE)


def _apart(cells: Cells, move: Move | None) -> int:
    return len(set(cells).difference(move.cells)) if isinstance(move, Buy) else 0


def _of_lead(trial: Trial, match: Match, rng: Random) -> Iterator[tuple[str, Trial]]:
    """Tokens that only advance take turns at odd and even spaces, so some leads put the advances before a purchase."""
    leads = [(*[ADVANCE] * count, *trial.lead) for count in range(1, LEADS // 2)]
    leads += [(*trial.lead, *[ADVANCE] * count) for count in range(1, LEADS // 2)]
    leads += [trial.lead[:-count] for count in (1, 2)]
    others = [replace(trial, lead=lead) for lead in dict.fromkeys(leads)]
    for other in (*others, with_seats_swapped(trial, match.variant)):
        yield from (("seat", other), ("space", other))


def with_seats_swapped(trial: Trial, variant: Variant) -> Trial:
    """Each player does what the other did, as nearly as the track allows."""
    match = trial.before(variant)
    if not (match and trial.move):
        return trial
    played = [*match.past, *((match.state, m) for m in (trial.move, *trial.leather) if trial.kind == "play")]
    plan = [[move for state, move in played if state.mover == seat] for seat in (1, 0)]
    other = follow(plan, variant.start(trial.ruleset, trial.circle), to_the_end=False)
    moves = tuple(other.moves)
    if trial.kind != "play":
        return replace(trial, circle=other.circle, lead=moves)
    return ending_with(trial.ruleset, other.circle, moves)


def likenesses(trial: Trial, rng: Random) -> Iterator[Trial]:
    """The same game with the quilts turned, and with the patches that nobody buys in another order."""

    def turned(move: Move) -> Move:
        if isinstance(move, Buy):
            return Buy(move.patch, tuple(Cell(column, SIDE - 1 - row) for row, column in move.cells))
        return (
            Leather(Cell(move.cell.column, SIDE - 1 - move.cell.row)) if isinstance(move, Leather) else move
        )

    bought = {move.patch for move in (*trial.lead, trial.move) if isinstance(move, Buy)}
    idle = [number for number in trial.circle[:-1] if number not in bought]
    other = trial
    for _ in range(3):
        lead, leather = (tuple(map(turned, moves)) for moves in (other.lead, other.leather))
        other = replace(other, lead=lead, leather=leather, move=other.move and turned(other.move))
        order = dict(zip(idle, rng.sample(idle, len(idle)), strict=True))
        circle = tuple(order.get(number, number) for number in trial.circle)
        yield from (replace(other, circle=circle), other, replace(trial, circle=circle))
