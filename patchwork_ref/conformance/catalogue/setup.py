"""Setup."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.goals import (
    either,
    hinted,
    needed,
    once,
    shown,
    sign,
)
from patchwork_ref.conformance.catalogue.hypotheses import (
    Guess,
    deviates,
    fitted,
    giving,
    more,
    way,
)
from patchwork_ref.conformance.model.variant import At, Hypothesis
from patchwork_ref.game.state import State

shown("setup.buttons", sign("buttons", "setup", cases=once))
shown("setup.time", sign("time", "setup", cases=once))
shown("setup.empty-quilts", sign("quilt", "setup", cases=once))
shown("setup.empty-quilts", sign("income", "setup", cases=once), sign("buttons", "payday", unless="income"))
hinted("setup.empty-quilts", sign("tile", "setup"))
shown("setup.first-player", sign("turn", "setup", cases=once))
hinted("setup.first-player", sign("over", "setup"))
shown(
    "setup.circle",
    sign("circle", "setup", cases=once),
    sign("allowed", "buy.next-three", "first-purchase", cases=once, unless="circle"),
)
hinted("setup.circle", sign("denied", "first-purchase", "whole", unless="circle"))
# A tile or a first finisher left over from an earlier game shows in no required field.
needed("setup.fresh-start", *(sign(field, "tile-won", cases=once) for field in ("tile", "scores")))
needed("setup.fresh-start", sign("winner", "tied", cases=either("winner", 0, 1)))


def _ordered(order: Callable[[tuple[int, ...]], Iterable[int]]) -> Callable[[At], object]:
    return lambda at: at.again(circle=tuple(order(at.circle)))


deviates("setup.first-player", "Player 1 makes the first move.", set_up=lambda at: at.usual._replace(turn=1))
for _sentence, _order in {
    "The neutral token starts before patch 1, not after it.": lambda c: c[-1:] + c[:-1],
    "The neutral token starts one place too far on.": lambda c: c[1:] + c[:1],
    "The circle is read anticlockwise from patch 1.": lambda c: c[-2::-1] + c[-1:],
    "The circle is read backwards, starting with patch 1.": lambda c: c[::-1],
    "The circle that `start` gives is ignored, and the patches lie in the order of their ids.": sorted,
}.items():
    deviates("setup.circle", _sentence, set_up=_ordered(_order))  # type: ignore[arg-type]
deviates(
    "setup.time",
    "Spaces are reported from 1, so every token's number is 1 too high.",
    reports=lambda at: giving(giving(at.usual, 0, time=1), 1, time=1),
)


def _starting(rule: str, what: str, seats: Sequence[int], **amounts: int) -> Hypothesis:
    def set_up(at: At) -> State:
        state: State = at.usual
        for seat in seats:
            state = giving(state, seat, **amounts)
        return state

    who = "Both players start" if len(seats) > 1 else f"Player {seats[0]} starts"
    return way(rule, f"{who} {what}.", set_up=set_up)


@fitted
def starting_figures(clue: Clue) -> Iterator[Guess]:
    seat = clue.difference.seat or 0
    if clue.action and clue.paydays and 0 < (income := clue.gap("buttons") // clue.paydays) <= 2:
        yield _starting("setup.empty-quilts", f"with an income of {income}", (0, 1), income=income)
    for seats in () if clue.action else ((0, 1), (seat,)):
        if gap := clue.gap("buttons"):
            figure = ("start_buttons", 0), clue.rules.start_buttons + gap
            yield (
                figure
                if len(seats) > 1
                else _starting("setup.buttons", f"with {more(gap)}", seats, buttons=gap)
            )
        if gap := clue.gap("time"):
            yield _starting("setup.time", f"on space {gap}", seats, time=gap)
        if gap := clue.gap("income"):
            yield _starting("setup.empty-quilts", f"with an income of {gap}", seats, income=gap)
