"""Advancing."""

from collections.abc import Callable, Iterator

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.goals import (
    hinted,
    needed,
    shown,
    sign,
)
from patchwork_ref.conformance.catalogue.hypotheses import (
    Guess,
    deviates,
    fitted,
    more,
    way,
)
from patchwork_ref.conformance.model.moment import Tag
from patchwork_ref.conformance.model.variant import At
from patchwork_ref.game.moves import Advance
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State


def _gaps(ruleset: Ruleset) -> list[list[Tag]]:
    """The opponent is on the same space, or as far ahead as a patch has taken them."""
    gaps = {0, *(patch.time for patch in ruleset.patches)}
    return [[("spaces", gap + 1)] for gap in gaps if gap < ruleset.last_space]


for _rule, _field in (("advance.past-opponent", "time"), ("advance.buttons", "buttons")):
    shown(_rule, sign(_field, "advance"))
    needed(_rule, sign(_field, "advance", cases=_gaps))
shown("advance.always-allowed", sign("denied", "advance"))
shown(
    "advance.nothing-else",
    sign("circle", "advance"),
    sign("allowed", "buy.next-three", "first-purchase", unless="circle"),
)
hinted("advance.nothing-else", sign("quilt", "advance"), sign("income", "advance"))
hinted("advance.nothing-else", sign("denied", "after-move", "whole", unless="circle"))


def _aiming(aim: Callable[[At], int]) -> Callable[[At], object]:
    return lambda at: at.usual if at.bought else at.again(aim=aim(at))


def _only_with_no_purchase(at: At) -> object:
    mover = at.mover
    patches = [at.rules.patch[number] for number in at.match.offer(at.state)]
    can_buy = any(
        at.match.may_lie(at.state, patch, cells)
        for patch in patches
        if at.match.afford(at.state, mover, patch)
        for cells in mover.quilt.placements(patch.shape)
    )
    return tuple(kind for kind in at.usual if kind is not Advance or not can_buy)


def _shifting_circle(at: At) -> State:
    after: State = at.usual
    return (
        after._replace(circle=after.circle[1:] + after.circle[:1]) if isinstance(at.move, Advance) else after
    )


for _sentence, _aim in {
    "An advance stops on the opponent's space, unless it starts there.": lambda at: max(
        at.aim - 1, at.mover.time + 1
    ),
    "An advance is always one space long.": lambda at: at.mover.time + 1,
    "From a shared space, an advance is two spaces long.": lambda at: max(at.aim, at.mover.time + 2),
    "An advance goes two spaces past the opponent.": lambda at: at.aim + 1,
    "An advance stops on the opponent's space.": lambda at: at.aim - 1,
}.items():
    deviates("advance.past-opponent", _sentence, move=_aiming(_aim))
deviates(
    "advance.buttons",
    "An advance does not pay for the space past the opponent.",
    wages=lambda at: at.opponent.time - at.start,
)
deviates("advance.buttons", "An advance pays twice for each space.", wages=lambda at: 2 * at.usual)
deviates("advance.always-allowed", "A player who can buy may not advance.", actions=_only_with_no_purchase)
deviates("advance.nothing-else", "An advance moves the neutral token on by one.", make=_shifting_circle)


@fitted
def wages(clue: Clue) -> Iterator[Guess]:
    if isinstance(clue.action, Advance) and (gap := clue.gap("buttons")):
        paid = clue.span[1] - clue.span[0] + gap
        yield way("advance.buttons", f"An advance pays {more(gap)}.", wages=lambda at: at.usual + gap)
        yield way("advance.buttons", f"An advance always pays {paid}.", wages=lambda at: paid)
        yield way("advance.buttons", f"An advance pays {paid} at most.", wages=lambda at: min(paid, at.usual))
