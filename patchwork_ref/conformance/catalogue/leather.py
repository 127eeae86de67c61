"""Leather."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.catalogue.goals import (
    each,
    each_mark,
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
    follows,
    giving,
    setting,
)
from patchwork_ref.conformance.model.moment import Tag
from patchwork_ref.conformance.model.variant import At
from patchwork_ref.game.moves import Advance, Buy, Leather, cells_of
from patchwork_ref.game.quilt import EMPTY, on_quilt
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES


def _on_the_way_home(ruleset: Ruleset) -> list[list[Tag]]:
    reach = ruleset.last_space - max(patch.time for patch in ruleset.patches)
    return [["reaches-end"]] if any(reach < space < ruleset.last_space for space in ruleset.leather) else []


shown("leather.spaces", sign("leather", "turn", cases=each_mark(lambda r: r.leather, "to", "first-to")))
hinted("leather.spaces", sign("leather-list", "setup"), sign("leather", "setup"))
shown("leather.landing", sign("leather", "leather-landed", cases=each("advance", "buy")))
shown("leather.passing", sign("leather", "leather-passed"))
needed("leather.passing", sign("leather", "leather-passed", cases=_on_the_way_home))
shown("leather.either-action", sign("leather", "leather-taken", "buy"))
shown("leather.either-action", sign("leather", "leather-taken", "advance"))
shown("leather.first-only", sign("leather", "leather-gone"))
hinted("leather.first-only", sign("leather-list", "turn"))
shown("leather.at-once", sign("allowed", "leather.at-once", cases=each("advance", "buy")))
hinted("leather.at-once", sign("turn", "leather-taken"), sign("leather", "leather-taken"))
shown("leather.only-when-due", sign("allowed", "leather.only-when-due"))
shown("leather.one-cell", sign("denied", "leather"))
shown(
    "leather.one-cell",
    sign("allowed", "leather.one-cell", cases=once),
)
hinted(
    "leather.one-cell",
    *(sign(field, "leather-sewn") for field in ("quilt", "income", "buttons", "time", "other")),
)
hinted("leather.one-cell", sign("buttons", "owns-leather", unless="income"))
shown("leather.full-quilt", sign("leather", "leather-discarded", cases=once))
hinted("leather.full-quilt", sign("leather-list", "leather-discarded"), sign("leather", "follows-discard"))


def _taking(keep: Callable[[At, int], object]) -> Callable[[At], object]:
    return lambda at: [space for space in at.usual if keep(at, space)]


def _on_sewing(change: Callable[[At, State], State]) -> Callable[[At], object]:
    return lambda at: change(at, at.usual) if isinstance(at.move, Leather) else at.usual


def _on_opponents_quilt(at: At, after: State) -> State:
    after = setting(after, 1 - at.seat, quilt=at.opponent.quilt.covering(cells_of(at.move)))
    return setting(after, at.seat, quilt=at.mover.quilt)._replace(tile=at.state.tile)


def _is_full(at: At) -> bool:
    return at.mover.quilt.empty_cells == (at.bought.area if at.bought else 0)


deviates(
    "leather.landing",
    "Leather is taken when its space is left, not when it is reached.",
    leather=lambda at: at.again(start=at.start - 1, end=at.end - 1),
)
deviates(
    "leather.landing", "Leather that is landed on is not taken.", leather=_taking(lambda at, s: s < at.end)
)
deviates(
    "leather.passing",
    "Leather is taken only when it is landed on.",
    leather=_taking(lambda at, s: s == at.end),
)
deviates(
    "leather.passing",
    "A token that reaches the last space gets no leather on the way.",
    pick_up=lambda at: (
        (at.usual[0], 0)
        if at.match.move(at.state, at.mover.time + at.bought.time if at.bought else at.opponent.time + 1)
        >= at.rules.last_space
        else at.usual
    ),
)
deviates(
    "leather.passing",
    "A move that reaches a payday misses its leather.",
    leather=_taking(lambda at, _: not RULES.paydays(at.state, at.start, at.end)),
)
deviates(
    "leather.passing",
    "A move that enters a space whose leather has gone looks no further for leather.",
    ("leather.landing",),
    leather=_taking(lambda at, s: all(x in at.usual for x in at.rules.leather if at.start < x < s)),
)
deviates("leather.either-action", "An advance takes no leather.", leather=_taking(lambda at, _: at.bought))
deviates(
    "leather.either-action", "A purchase takes no leather.", leather=_taking(lambda at, _: not at.bought)
)
deviates(
    "leather.first-only",
    "Leather stays on the track, for both players.",
    pick_up=lambda at: (at.state.leather, at.usual[1]),
)
deviates(
    "leather.first-only",
    "The second token to reach a leather space gets leather too.",
    leather=lambda at: at.again(state=at.state._replace(leather=at.rules.leather)),
)
deviates(
    "leather.at-once",
    "The turn passes before the leather is sewn on.",
    whose_turn=lambda at: at.again(in_hand=0),
)
deviates(
    "leather.at-once",
    "Leather is taken from the track, but never sewn on.",
    pick_up=lambda at: (at.usual[0], 0),
)
for _what, _kinds in {"advance or buy": (Advance, Buy), "advance": (Advance,), "buy": (Buy,)}.items():
    deviates(
        "leather.at-once",
        f"A player may {_what} while leather is due.",
        actions=partial(lambda kinds, at: (*at.usual, *kinds) if at.state.leather_due else at.usual, _kinds),
    )
deviates(
    "leather.only-when-due",
    "Leather may be sewn on at any time.",
    actions=lambda at: at.usual and (*at.usual, Leather),
)
deviates(
    "leather.one-cell", "Leather may go on a covered cell.", fit_leather=lambda at: at.again(quilt=EMPTY)
)
deviates(
    "leather.one-cell",
    "Leather may go off the quilt.",
    fit_leather=lambda at: at.usual or not on_quilt(at.cell),
)
deviates(
    "leather.one-cell",
    "Leather is sewn on the opponent's quilt.",
    ("turn.opponent-untouched",),
    make=_on_sewing(_on_opponents_quilt),
)
deviates(
    "leather.one-cell",
    "Leather covers nothing.",
    sew=lambda at: at.quilt if isinstance(at.match.playing, Leather) else at.usual,
)
for _field, _amount in product(("income", "buttons", "time"), (1, -1)):
    deviates(
        "leather.one-cell",
        f"Sewing on leather changes the player's {_field} by {_amount:+}.",
        make=_on_sewing(
            partial(lambda change, at, after: giving(after, at.seat, **change), {_field: _amount})
        ),
    )
deviates(
    "leather.full-quilt", "Leather is owed even on a full quilt.", pick_up=lambda at: at.again(quilt=EMPTY)
)
deviates(
    "leather.full-quilt",
    "A player with a full quilt leaves the leather for the opponent.",
    leather=_taking(lambda at, _: not _is_full(at)),
)
follows(
    "leather.passing",
    "A move that reaches two leathers gives only one.",
    pick_up=lambda at: (at.usual[0], min(1, at.usual[1])),
)


@fitted
def spaces(clue: Clue) -> Iterator[Guess]:
    if clue.field == "leather" and not clue.action:
        yield ("leather", 0), clue.difference.actual
    # An engine that does not say whether leather is due shows it by refusing an advance, or the leather.
    elif clue.action and (
        clue.field in ("turn", "leather_due", "leather")
        or isinstance(clue.difference.move, Advance | Leather)
    ):
        yield from ((("leather", 0), spaces) for spaces in clue.track_edits(clue.rules.leather))
        yield ("leather", 0), ()
