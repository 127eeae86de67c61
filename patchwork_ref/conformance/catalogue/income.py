"""Income."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.goals import (
    each,
    each_mark,
    hinted,
    needed,
    shown,
    sign,
    suspected,
)
from patchwork_ref.conformance.catalogue.hypotheses import (
    Guess,
    deviates,
    fitted,
    giving,
    more,
    setting,
    way,
)
from patchwork_ref.conformance.model.variant import At
from patchwork_ref.game.moves import Advance
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES

_ACTIONS = each("advance", "buy")

needed("income.paydays", sign("buttons", "earning", cases=each_mark(lambda r: r.paydays, "to")))
hinted("income.paydays", sign("buttons", "payday", "earning"))
suspected("income.paydays", sign("buttons", "earning"))
shown("income.landing", sign("buttons", "payday-landed", "earning", cases=_ACTIONS))
shown("income.passing", sign("buttons", "payday-passed", "earning", cases=_ACTIONS))
shown("income.once", sign("buttons", "payday-left", "earning", cases=_ACTIONS))
shown("income.either-action", sign("buttons", "payday", "earning", "advance"))
shown("income.either-action", sign("buttons", "payday", "earning", "buy"))
shown("income.each-player", sign("buttons", "payday-second", "earning"))
hinted("income.each-player", sign("other", "payday"), sign("buttons", "payday", "earning", "leather-taken"))
shown("income.whole-quilt", sign("buttons", "several-earners"))
hinted("income.whole-quilt", sign("buttons", "payday"), sign("income", "buy"), sign("income", "payday"))
shown("income.new-patch-counts", sign("buttons", "payday", "new-income"))
shown("income.each-payday", sign("buttons", "two-paydays", "earning"))


def _paydays(keep: Callable[[At, int], object]) -> Callable[[At], object]:
    return lambda at: [space for space in at.usual if keep(at, space)]


def _a_space_late(at: At) -> object:
    return at.again(start=at.start - 1, end=at.end - 1)


def _from_the_space_left(at: At) -> object:
    return at.again(start=at.start - 1, end=at.start + at.bought.time - 1) if at.bought else at.usual


def _but_for_the_overtaking(at: At) -> object:
    return at.usual if at.bought else at.again(end=min(at.end, at.opponent.time))


def _checking_the_overtaken(at: At) -> State:
    after: State = at.usual
    if not isinstance(at.move, Advance) or after.players[at.seat].time <= at.opponent.time:
        return after
    if at.opponent.time in after.leather:
        left = tuple(space for space in after.leather if space != at.opponent.time)
        after = after._replace(leather=left, leather_in_hand=1, turn=1 - at.seat)
    return (
        giving(after, 1 - at.seat, buttons=at.opponent.income)
        if at.opponent.time in at.rules.paydays
        else after
    )


def _paying_opponent(at: At, paydays: Callable[[At, int], object], instead: bool, own_income: bool) -> State:
    after: State = at.usual
    mover, collect = after.players[at.seat], partial(at.match.collect, at.state)
    for space in at.match.paydays(at.state, at.mover.time, mover.time):
        if paydays(at, space):
            if instead:
                after = giving(after, at.seat, buttons=-collect(space, mover.income))
            after = giving(
                after, 1 - at.seat, buttons=collect(space, (at.opponent if own_income else mover).income)
            )
    return after


def _once_more_at_the_end(at: At) -> State:
    after: State = at.usual
    for seat in (0, 1) if after.is_over else ():
        after = giving(after, seat, buttons=after.players[seat].income)
    return after


def _latest_patch_only(at: At) -> object:
    return at.again(state=setting(at.state, at.seat, income=0)) if at.bought else at.usual


deviates(
    "income.landing",
    "A payday pays only when it is passed.",
    paydays=_paydays(lambda at, space: space < at.end),
)
deviates("income.landing", "A payday pays when it is left, not when it is reached.", paydays=_a_space_late)
deviates(
    "income.landing",
    "A move counts the space that it leaves, not the one that it lands on.",
    ("leather.landing",),
    paydays=_a_space_late,
    leather=_a_space_late,
)
deviates(
    "income.landing",
    "A purchase counts as many spaces as its time, beginning with the one that it leaves.",
    ("leather.landing", "income.once"),
    paydays=_from_the_space_left,
    leather=_from_the_space_left,
)
deviates(
    "income.each-player",
    "An advance goes a space at a time. After the last, the opponent's space is looked at, for the opponent.",
    ("turn.opponent-untouched", "income.landing", "income.once", "leather.landing", "leather.either-action"),
    paydays=_but_for_the_overtaking,
    leather=_but_for_the_overtaking,
    make=_checking_the_overtaken,
)
deviates(
    "income.passing", "A payday pays only when it is landed on.", paydays=_paydays(lambda at, s: s == at.end)
)
deviates(
    "income.once", "A payday pays again when it is left.", paydays=lambda at: at.again(start=at.start - 1)
)
deviates("income.once", "Income is paid once more at the end of the game.", make=_once_more_at_the_end)
deviates(
    "income.once",
    "A move that would pass the last space collects the last payday twice.",
    paydays=lambda at: [*at.usual, at.end] if at.bought and at.start + at.bought.time > at.end else at.usual,
)
deviates("income.either-action", "An advance collects no income.", paydays=_paydays(lambda at, _: at.bought))
deviates(
    "income.either-action", "A purchase collects no income.", paydays=_paydays(lambda at, _: not at.bought)
)
deviates("income.whole-quilt", "Paydays pay nothing.", ("patch.income",), collect=lambda at: 0)
deviates(
    "income.each-player",
    "A move that takes leather misses its payday.",
    paydays=_paydays(lambda at, _: not RULES.leather(at.state, at.start, at.end)),
)
deviates(
    "income.each-player",
    "A payday pays only the first token to reach it.",
    paydays=_paydays(lambda at, space: space > at.opponent.time),
)
deviates(
    "income.each-player",
    "A payday pays both players, whichever token reaches it.",
    ("turn.opponent-untouched",),
    make=partial(_paying_opponent, paydays=lambda at, space: True, instead=False, own_income=True),
)
for (_which, _chosen), _own in product(
    {
        "A payday": lambda at, space: True,
        "A payday beyond the opponent's token": lambda at, space: space > at.opponent.time,
        "A payday at or beyond the opponent's token": lambda at, space: space >= at.opponent.time,
    }.items(),
    (True, False),
):
    deviates(
        "income.each-player",
        f"{_which} pays the wrong player{'' if _own else ', with the income of the mover'}.",
        ("turn.opponent-untouched",),
        make=partial(_paying_opponent, paydays=_chosen, instead=True, own_income=_own),
    )
deviates("income.whole-quilt", "Only the latest patch earns.", make=_latest_patch_only)
deviates("income.whole-quilt", "Income is counted twice at each payday.", collect=lambda at: 2 * at.usual)
deviates(
    "income.whole-quilt",
    "A patch's income is added twice.",
    make=lambda at: (
        at.again(state=giving(at.state, at.seat, income=at.bought.income)) if at.bought else at.usual
    ),
)
deviates(
    "income.whole-quilt",
    "A payday pays the income of the opponent's quilt.",
    collect=lambda at: at.again(income=at.opponent.income),
)
deviates(
    "income.new-patch-counts",
    "A patch's income is added only after the move's payday.",
    collect=lambda at: at.again(income=at.mover.income),
)
deviates(
    "income.new-patch-counts",
    "A patch's income is counted twice on the move that buys it.",
    collect=lambda at: at.again(income=2 * at.income - at.mover.income),
)
deviates(
    "patch.income",
    "A patch pays its income at once, when it is bought.",
    pay=lambda at: at.usual - at.patch.income,
)
deviates("income.each-payday", "A move collects one payday at most.", paydays=lambda at: at.usual[:1])


@fitted
def paydays_and_pay(clue: Clue) -> Iterator[Guess]:
    if not (clue.action and (gap := clue.gap("buttons"))):
        return
    income = clue.after.players[clue.seat].income
    if income and not gap % income:
        yield from ((("paydays", 0), spaces) for spaces in clue.track_edits(clue.rules.paydays))
    if clue.paydays and not gap % clue.paydays:
        extra, rule = gap // clue.paydays, "income.whole-quilt"
        yield way(rule, f"A payday pays {more(extra)}.", collect=lambda at: at.usual + extra)
        yield way(
            rule,
            f"A payday always pays {income + extra}.",
            ("patch.income",),
            collect=lambda at: income + extra,
        )
        yield way(
            rule, f"A payday pays {income + extra} at most.", collect=lambda at: min(at.usual, income + extra)
        )
