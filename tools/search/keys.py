"""A cache whose key leaves out one part of the position.

It shows when one process is asked the same thing of two positions that differ in that part alone, and the right
answers differ. A cache may be cleared by `start` or by `undo`, so each pair is met across both.
These goals guide the search. A pass does not claim them.

Three things are not parts, since they cannot differ alone. The tokens say which leather is left. Leather is due just
when the token ahead has the turn. The circle and one player's income give the other's, so the incomes are one part.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import combinations, product

from patchwork_ref.conformance.catalogue.goals import Goal, Goals, needing
from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.game.moves import cells_of
from patchwork_ref.game.rules import legal_moves, scores, winner
from patchwork_ref.game.state import State

WORD = 64
SEATS = (0, 1)


def parts(state: State) -> dict[str, Hashable]:
    found: dict[str, Hashable] = {
        "turn": state.turn,
        "circle": state.circle,
        "incomes": (state.players[0].income, state.players[1].income),
        "tile": state.tile,
        "first home": 1 - state.last_mover if state.is_over else None,
    }
    for seat, player in enumerate(state.players):
        high, low = divmod(player.quilt.bits, 1 << WORD)
        found[f"time {seat}"], found[f"buttons {seat}"] = player.time, player.buttons
        found[f"low quilt {seat}"], found[f"high quilt {seat}"] = low, high
    return found


def only_difference(one: State, other: State) -> str | None:
    ours, theirs = parts(one), parts(other)
    differing = [name for name in ours if ours[name] != theirs[name]]
    return differing[0] if len(differing) == 1 else None


# What a request asks, of which position, and the right answer. `None` if it asks nothing of the sort.
Question = tuple[Hashable, State, object] | None


def _list(moment: Moment) -> Question:
    return (None, moment.before, legal_moves(moment.before)) if moment.request == "moves" else None


def _legality(moment: Moment) -> Question:
    return (moment.move, moment.before, moment.request) if moment.move else None


def _next_position(moment: Moment) -> Question:
    is_compared = moment.request == "play" and not moment.after.leather_due
    return (moment.move, moment.before, parts(moment.after)) if is_compared else None


def _award(moment: Moment) -> Question:
    if moment.request == "play" and moment.move and cells_of(moment.move) and moment.before.tile is None:
        return None, moment.after._replace(tile=None), moment.after.tile
    return None


def _result(answer: Callable[[State], object]) -> Callable[[Moment], Question]:
    return lambda m: (None, m.after, answer(m.after)) if m.request == "play" and m.after.is_over else None


def _pairs(ask: Callable[[Moment], Question], across: str, moments: Sequence[Moment]) -> Iterator[Goal]:
    if moments[0].start is moments[-1].start and not moments[-1].undos:
        return
    asked: dict[Hashable, list[tuple[Moment, State, object]]] = {}
    for moment in moments:
        if question := ask(moment):
            asked.setdefault(question[0], []).append((moment, *question[1:]))
    for answers in asked.values():
        for (first, one, answer), (later, other, later_answer) in combinations(answers, 2):
            between = (
                "games" if first.start is not later.start else "undo" if first.undos != later.undos else ""
            )
            if between == across and (part := only_difference(one, other)) and answer != later_answer:
                yield part


def _asked_twice(
    name: str, ask: Callable[[Moment], Question], of: Sequence[str], *features: str
) -> list[Goals]:
    def goals(across: str, *more: str) -> Goals:
        def met(moments: Sequence[Moment], wanted: Collection[Goal]) -> Iterator[Goal]:
            return _pairs(ask, across, moments)

        return Goals(f"{name}, across {across}", "reply", lambda _: of, met, needing(*features, *more))

    return [goals("games"), goals("undo", "undo")]


def _of_each_seat(*names: str) -> list[str]:
    return [f"{name} {seat}" for name, seat in product(names, SEATS)]


_HALVES = _of_each_seat("low quilt", "high quilt")
DECIDING_MOVES = ["turn", "circle", *_of_each_seat("buttons"), *_HALVES]
_EVERY_PART = [*DECIDING_MOVES, *_of_each_seat("time"), "incomes", "tile"]
AWARDS = _asked_twice("whether a quilt wins the tile", _award, _HALVES)
WINNERS = _asked_twice("the winner", _result(winner), ["first home"])
ALL = [
    *_asked_twice("the list of moves", _list, DECIDING_MOVES, "moves"),
    *_asked_twice("whether a move is legal", _legality, DECIDING_MOVES, "rejects"),
    *_asked_twice("the position after a move", _next_position, _EVERY_PART),
    *AWARDS,
    *_asked_twice("the scores", _result(scores), ["tile"]),
    *WINNERS,
]
