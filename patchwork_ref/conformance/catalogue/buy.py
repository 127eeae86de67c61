"""Buying."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.goals import (
    each,
    hinted,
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
from patchwork_ref.conformance.model.moment import Tag
from patchwork_ref.conformance.model.quilts import (
    covers_any,
)
from patchwork_ref.conformance.model.variant import At
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.quilt import EMPTY, Cells, Shape, in_corner
from patchwork_ref.game.ruleset import Patch, Ruleset


def _places(ruleset: Ruleset, first: int = 0) -> Iterable[Sequence[Tag]]:
    return [[("offer", place)] for place in range(first, min(ruleset.offer_size, len(ruleset.patches)))]


def _last_patches(ruleset: Ruleset) -> Iterable[Sequence[Tag]]:
    """Of a full offer that is all that is left, the last; then each patch of the next."""
    size = min(ruleset.offer_size, len(ruleset.patches))
    return [
        [("left", size), ("offer", size - 1)],
        *([("left", size - 1), ("offer", n)] for n in range(size - 1)),
    ]


shown("buy.next-three", sign("denied", "buy", "whole", cases=_places))
shown("buy.next-three", sign("allowed", "buy.next-three", cases=each(("probe", "the fourth patch"))))
shown(
    "buy.token-moves",
    sign("circle", "buy", cases=_places),
    sign(
        "allowed",
        "buy.next-three",
        "after-purchase",
        cases=each(("probe", "behind the token")),
        unless="circle",
    ),
)
hinted("buy.token-moves", sign("denied", "after-purchase", "whole", unless="circle"))
shown("buy.patch-leaves", sign("circle", "buy"), sign("allowed", "buy.patch-leaves"))
shown("buy.wraps", sign("denied", "wrapped", "whole", cases=partial(_places, first=1)))
hinted("buy.wraps", sign("circle", "wrapped"))
shown("buy.last-patches", sign("denied", "few-left", "whole", cases=_last_patches))
hinted("buy.last-patches", sign("circle", "few-left"))
shown("buy.pay", sign("buttons", "buy", cases=_places))
hinted("buy.pay", sign("other", "buy"))
shown(
    "buy.afford",
    sign("allowed", "buy.afford", cases=each(("probe", "one button short"), ("probe", "too dear"))),
)
hinted("buy.afford", sign("denied", "opponent-short", "whole"))
shown("buy.exact-price", sign("denied", "exact-price", "whole"))
shown("buy.pay-first", sign("allowed", "buy.pay-first", cases=once))
shown("buy.must-fit", sign("allowed", "no-room", cases=once))
hinted("buy.must-fit", sign("denied", "sewn-before", "whole"))
shown("buy.time", sign("time", "buy", cases=each("still-behind", "to-shared", "overtakes")))


def _place(at: At) -> int:
    return at.state.circle.index(at.patch.id)


def _taking(new: Callable[[tuple[int, ...], int], tuple[int, ...]]) -> Callable[[At], object]:
    return lambda at: new(at.state.circle, _place(at))


def _rotated(circle: tuple[int, ...], by: int) -> tuple[int, ...]:
    return circle[by:] + circle[:by]


def _up_to_the_end_of_the_list(at: At) -> object:
    order = at.match.start.circle
    return tuple(number for number in at.usual if order.index(number) >= order.index(at.state.circle[0]))


def _passing_over(at: At, usable: Callable[[Patch], object]) -> tuple[int, ...]:
    return tuple(number for number in at.state.circle if usable(at.rules.patch[number]))[
        : at.rules.offer_size
    ]


def _with_more(buttons: Callable[[At], int]) -> Callable[[At], object]:
    return lambda at: at.again(buyer=at.buyer._replace(buttons=at.buyer.buttons + buttons(at)))


def _paydays_ahead(at: At) -> int:
    return sum(at.buyer.time < space <= at.buyer.time + at.patch.time for space in at.rules.paydays)


def _fits_as_drawn(at: At) -> bool:
    shape = at.match.drawn.get(at.patch.id, at.patch.shape)
    return any(not covers_any(at.buyer.quilt, cells) for cells in _as_drawn(shape))


@cache
def _as_drawn(shape: Shape) -> list[Cells]:
    return [cells for cells in shape.placements if in_corner(cells) == shape.cells]


def _to_the_opponent(at: At) -> object:
    return giving(at.usual, 1 - at.seat, buttons=at.bought.cost) if at.bought else at.usual


def _moving(aim: Callable[[At, Patch], int]) -> Callable[[At], object]:
    return lambda at: at.again(aim=aim(at, at.bought)) if at.bought else at.usual


deviates(
    "buy.next-three",
    "The offer skips the patches that the player cannot afford.",
    offer=lambda at: _passing_over(at, lambda patch: patch.cost <= at.mover.buttons),
)
deviates("buy.next-three", "Any patch of the circle may be bought.", offer=lambda at: at.state.circle)
deviates(
    "buy.next-three",
    "The offer starts with the second patch after the neutral token.",
    offer=lambda at: _rotated(at.state.circle, 1)[: at.rules.offer_size],
)
for _sentence, _new in {
    "The neutral token stays where it is.": lambda c, n: c[:n] + c[n + 1 :],
    "Patches that the neutral token jumps are thrown away.": lambda c, n: c[n + 1 :],
    "The neutral token goes one place too far.": lambda c, n: _rotated(c[n + 1 :] + c[:n], 1),
    "The neutral token stops one place short.": lambda c, n: _rotated(c[n + 1 :] + c[:n], -1),
    "Patches that the neutral token jumps come back in reverse order.": lambda c, n: c[n + 1 :] + c[:n][::-1],
    "The neutral token always moves one place.": lambda c, n: _rotated(c[:n] + c[n + 1 :], 1),
}.items():
    deviates("buy.token-moves", _sentence, take=_taking(_new))
deviates("buy.patch-leaves", "A bought patch stays in the circle.", take=lambda at: (*at.usual, at.patch.id))
deviates(
    "buy.patch-leaves",
    "A bought patch stays in the circle, and is on offer again at once.",
    take=_taking(_rotated),
)
deviates("buy.wraps", "The offer stops at the end of the list.", offer=_up_to_the_end_of_the_list)
deviates(
    "buy.last-patches",
    "Nothing is on offer once fewer than three patches are left.",
    offer=lambda at: at.usual if len(at.state.circle) >= at.rules.offer_size else (),
)
deviates(
    "buy.last-patches",
    "The last patch of the circle is not on offer.",
    offer=lambda at: at.usual[: len(at.state.circle) - 1],
)
deviates("buy.pay", "The time cost is paid in buttons.", ("patch.cost",), pay=lambda at: at.patch.time)
deviates("buy.pay", "A purchase is not paid for.", ("patch.cost",), pay=lambda at: 0)
deviates("buy.pay", "The price is paid twice.", pay=lambda at: 2 * at.usual)
deviates("buy.pay", "The price is added to the purse.", pay=lambda at: -at.usual)
deviates(
    "buy.pay",
    "A purchase earns a button for each space of its time.",
    pay=lambda at: at.usual - at.patch.time,
)
deviates(
    "buy.pay",
    "A purchase earns a button for each space moved.",
    pay=lambda at: at.usual - min(at.patch.time, at.rules.last_space - at.mover.time),
)
deviates(
    "buy.pay", "The price rises with the patch's place in the offer.", pay=lambda at: at.usual + _place(at)
)
deviates("buy.pay", "The price goes to the opponent.", ("turn.opponent-untouched",), make=_to_the_opponent)
deviates("buy.afford", "A player may buy without the buttons for it.", afford=lambda at: True)
deviates("buy.afford", "A player may be one button short.", afford=_with_more(lambda at: 1))
deviates(
    "buy.afford",
    "The price is compared with the opponent's buttons.",
    afford=lambda at: at.again(buyer=at.opponent),
)
deviates(
    "buy.afford",
    "The patch's time, not its cost, is compared with the buttons.",
    afford=_with_more(lambda at: at.patch.cost - at.patch.time),
)
deviates("buy.exact-price", "The last button cannot be spent.", afford=_with_more(lambda at: -1))
deviates(
    "buy.exact-price",
    "A player with no buttons may not buy even a free patch.",
    afford=lambda at: at.buyer.buttons > 0 and at.usual,
)
deviates(
    "buy.pay-first",
    "The payday of the move itself helps to pay.",
    afford=_with_more(lambda at: at.buyer.income * _paydays_ahead(at)),
)
deviates(
    "buy.pay-first",
    "The payday of the move itself, with the new patch, helps to pay.",
    afford=_with_more(lambda at: (at.buyer.income + at.patch.income) * _paydays_ahead(at)),
)
deviates(
    "buy.must-fit",
    "A patch with no room may be bought all the same.",
    fit=lambda at: at.usual or (at.again(quilt=EMPTY) and not at.quilt.placements(at.patch.shape)),
)
deviates(
    "buy.must-fit",
    "A patch may be bought only if it would fit unturned and unflipped.",
    ("place.rotate", "place.reflect"),
    afford=lambda at: at.usual and _fits_as_drawn(at),
)
for _sentence, _aim in {
    "The token moves by the patch's button cost.": lambda at, patch: at.mover.time + patch.cost,
    "The token moves by the patch's button cost, or 1 if it is free.": lambda at, p: (
        at.mover.time + max(p.cost, 1)
    ),
}.items():
    deviates("buy.time", _sentence, ("patch.time",), move=_moving(_aim))
for _sentence, _aim in {
    "A purchase stops just past the opponent.": lambda at, patch: min(at.aim, at.opponent.time + 1),
    "A purchase does not count the opponent's space.": lambda at, p: (
        at.aim + 1 if at.mover.time < at.opponent.time <= at.aim else at.aim
    ),
}.items():
    deviates("buy.time", _sentence, move=_moving(_aim))


@fitted
def offer_price_and_time(clue: Clue) -> Iterator[Guess]:
    move, circle = clue.difference.move, clue.reported.circle
    if isinstance(move, Buy) and move.patch in circle[:6]:
        place = circle.index(move.patch)
        yield ("offer_size", 0), place + 1 if clue.field == "allowed" else max(1, place)
    if isinstance(clue.action, Buy) and (price := -clue.gap("buttons")):
        yield way("buy.pay", f"Every purchase costs {more(price)}.", pay=lambda at: at.usual + price)
    if isinstance(clue.action, Buy) and (gap := clue.gap("time")):
        yield way(
            "buy.time",
            f"Every purchase moves {more(gap, 'space')}.",
            move=_moving(lambda at, _: at.aim + gap),
        )
