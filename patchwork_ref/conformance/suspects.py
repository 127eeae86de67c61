"""The kinds of fault that could explain a symptom.

A suspect says: if this rule were broken in this way, this symptom would show in these rows. Every symptom
has a suspect for all of its rows, so nothing goes unexplained. On equal evidence the earlier one wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from patchwork_ref.conformance.evidence import Evidence, Rows
from patchwork_ref.conformance.situations import EDGES, Tag
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.quilt import squares
from patchwork_ref.game.ruleset import Ruleset

ACTIONS = (("advance", "an advance"), ("buy", "a purchase"))
DENIED = ("refused", "unlisted")
OFFER = ("allowed:buy.next-three", "allowed:buy.patch-leaves", "refused-patch", "unlisted-patch")
PRICE = ("allowed:buy.afford", "allowed:buy.pay-first")
LEATHER_DUTY = ("allowed:leather.at-once", "allowed:leather.only-when-due")
AFTER_TIME = ("leather", "turn", "over", "buttons", "leather-list")


@dataclass(frozen=True)
class Suspect:
    rule: str
    mark: str
    where: Rows
    hint: str = ""
    subject: str = ""
    # The least share of `where` that must show the symptom. Blaming one figure needs strong evidence.
    floor: float = 0
    # A suspect for all cases must beat a sharper one clearly.
    weight: float = 1
    # Other symptoms that the same fault causes, each within its own rows.
    also: tuple[tuple[tuple[str, ...], Rows], ...] = ()
    # Safe to name from one record alone.
    plain: bool = False
    family: str = ""

    @property
    def identity(self) -> tuple[str, ...]:
        return self.rule, self.mark, self.subject, self.hint

    def causing(self, marks: tuple[str, ...], rows: Rows | None = None) -> "Suspect":
        return replace(self, also=(*self.also, (marks, self.where if rows is None else rows)))


def _plain(rule: str, mark: str, where: Rows, hint: str = "") -> Suspect:
    return Suspect(rule, mark, where, hint, weight=0.95, plain=True)


def suspects(evidence: Evidence, only_family: str = "") -> Iterator[Suspect]:
    everywhere = evidence.rows()
    for family in (_setup, _time, _buttons, _pieces, _turn, _leather, _tile, _score, _denied, _allowed):
        for suspect in family(evidence) if only_family in ("", family.__name__) else ():
            if suspect.where.isdisjoint(evidence.flagged(suspect.mark)):
                continue
            suspect = replace(suspect, family=family.__name__)
            if suspect.mark == "time":
                suspect = suspect.causing(AFTER_TIME).causing(LEATHER_DUTY, everywhere)
            if suspect.mark in ("leather", "leather-list"):
                suspect = suspect.causing(("leather", "leather-list")).causing(LEATHER_DUTY, everywhere)
            yield suspect


def _table(evidence: Evidence) -> Ruleset:
    """The rulesets of one run differ in their leather at most."""
    return next(iter(evidence.rulesets.values()))


def _setup(e: Evidence) -> Iterator[Suspect]:
    for mark, rule in (
        ("buttons", "setup.buttons"),
        ("time", "setup.time"),
        ("turn", "setup.first-player"),
        ("circle", "setup.circle"),
        ("quilt", "setup.empty-quilts"),
        ("income", "setup.empty-quilts"),
        ("tile", "setup.empty-quilts"),
        ("leather", "leather.only-when-due"),
    ):
        yield _plain(rule, mark, e.rows("setup"))
    for name in e.rulesets:
        yield _plain("leather.spaces", "leather-list", e.rows("setup", ("ruleset", name)))


def _time(e: Evidence) -> Iterator[Suspect]:
    at_end = e.rows("reaches-end")
    yield _plain(
        "end.token-stops", "time", e.rows("overshoot", "turn"), "The token runs past the last space."
    )
    yield Suspect("end.token-stops", "time", at_end, "The track ends on another space.").causing(
        ("turn", "over", "buttons"), at_end | e.rows(("to", _table(e).last_space - 1))
    )
    yield _plain("advance.past-opponent", "time", e.rows("advance", "turn"))
    yield Suspect(
        "advance.past-opponent",
        "time",
        e.rows("advance", "from-shared"),
        "It goes wrong from a shared space.",
    )
    yield _plain("buy.time", "time", e.rows("buy", "turn"))
    yield Suspect("turn.top-moves", "time", e.rows("to-shared"), "The tokens cannot share a space.")
    yield Suspect("leather.one-cell", "time", e.rows("leather-taken"), "Taking leather moves the token.")
    yield Suspect("income.paydays", "time", e.rows("payday-passed"), "A payday stops the token.", floor=0.8)
    for patch in _table(e).patches:
        bought = e.rows(("patch", patch.id), "turn")
        hint = f"The time of patch {patch.id} is mistyped. It is {patch.time}."
        suspect = Suspect(
            "patch.time", "time", bought - at_end, hint, f"patch {patch.id}", floor=0.7, weight=0.94
        )
        yield suspect.causing(("time", *AFTER_TIME), bought).causing(
            (*PRICE, *DENIED), e.rows(("patch", patch.id))
        )
    yield _plain("turn.opponent-untouched", "other-time", e.rows("turn"))


def _buttons(e: Evidence) -> Iterator[Suspect]:
    earning, paid = e.rows("earning"), e.rows("payday", "earning")
    hint = "The engine pays for spaces beyond the last."
    yield _plain("end.advance-pay", "buttons", e.rows("advance", "overshoot"), hint)
    yield _plain("income.whole-quilt", "buttons", paid)
    yield _plain("advance.buttons", "buttons", e.rows("advance", "turn"))
    yield _plain("buy.pay", "buttons", e.rows("buy", "turn")).causing((*PRICE, "refused-patch"), e.rows())
    yield Suspect(
        "advance.buttons", "buttons", e.rows("advance", "from-shared"), "It goes wrong from a shared space."
    )
    yield Suspect(
        "income.whole-quilt", "buttons", e.rows("payday"), "Even a quilt with no income is paid wrongly."
    )
    yield Suspect(
        "income.whole-quilt",
        "buttons",
        e.rows("payday", "sewn-before"),
        "Something other than income is counted.",
        weight=0.9,
    )
    yield Suspect(
        "income.whole-quilt", "buttons", e.rows("several-earners"), "Only some of the patches are counted."
    )
    hint = "The payday is paid from the income before the purchase."
    yield Suspect("income.new-patch-counts", "buttons", e.rows("payday", "new-income"), hint)
    yield Suspect(
        "patch.income",
        "buttons",
        e.rows("new-income", "turn"),
        "A patch's income is paid when it is bought.",
        floor=0.8,
    )
    yield Suspect(
        "income.each-payday",
        "whole-paydays",
        e.rows("two-paydays", "earning"),
        "Only one of two paydays pays.",
    )
    yield Suspect(
        "income.each-player",
        "whole-paydays",
        e.rows("payday-second", "earning"),
        "A payday pays only the first to reach it.",
    )
    yield Suspect(
        "income.each-player",
        "other-buttons",
        e.rows("payday", "opponent-earning"),
        "A payday pays both players.",
    )
    yield Suspect("income.each-player", "other-buttons", paid, "A payday pays the wrong player.").causing(
        ("buttons",)
    )
    for action, name in ACTIONS:
        yield Suspect(
            "income.either-action", "buttons", paid & e.rows(action), f"Income goes wrong on {name}."
        )
    landed, left = e.rows("payday-landed"), e.rows("payday-left")
    for tags, name in (((), "a move"), *(((action,), name) for action, name in ACTIONS)):
        rows = earning & e.rows(*tags)
        late = (
            f"Paydays come a move late: {name} counts the space that it leaves, not the one that it lands on."
        )
        yield Suspect("income.landing", "whole-paydays", rows & (landed ^ left), late).causing(
            ("buttons",), rows & landed
        )
        yield Suspect(
            "income.landing", "whole-paydays", rows & landed, f"There is no pay when {name} ends on a payday."
        )
        yield Suspect(
            "income.passing",
            "whole-paydays",
            rows & e.rows("payday-passed"),
            f"There is no pay when {name} passes a payday.",
        )
        yield Suspect(
            "income.once", "whole-paydays", rows & left, f"A payday pays again when {name} leaves it."
        )
    yield Suspect(
        "income.paydays", "whole-paydays", earning, "Income is paid away from the paydays.", weight=0.8
    )
    yield Suspect("leather.one-cell", "buttons", e.rows("owns-leather"), "Leather earns income.", floor=0.9)
    yield from _paydays(e, earning)
    for rule, figure, rows, hint in (
        ("advance.buttons", "spaces", e.rows("advance"), "It goes wrong from {} spaces up."),
        ("income.whole-quilt", "income", paid, "It goes wrong from an income of {} up."),
    ):
        for least in range(2, 21):
            large = e.any_of((figure, amount) for amount in range(least, 40))
            yield Suspect(rule, "buttons", rows & large, hint.format(least), floor=0.9, weight=0.85)
    yield Suspect(
        "end.token-stops",
        "whole-paydays",
        e.rows("overshoot", "turn", "earning"),
        "A payday beyond the end pays.",
    )
    yield Suspect(
        "end.overshoot-buy",
        "buttons",
        e.rows("overshoot", "buy", "turn"),
        "The price or pay changes when time runs out.",
    )
    yield Suspect("score.buttons", "as-score", e.rows("game-over"), "Scoring changes the buttons.").causing(
        ("other-buttons",)
    )
    yield Suspect(
        "leather.one-cell", "buttons", e.rows("leather-taken"), "Taking leather changes the buttons."
    )
    yield Suspect(
        "leather.full-quilt", "buttons", e.rows("leather-discarded"), "Discarded leather changes the buttons."
    )
    tile = Suspect(
        "tile.not-buttons", "buttons", e.rows("tile-won"), "The tile's points are paid as buttons."
    )
    yield tile.causing(("scores", "winner", *PRICE), e.rows())
    for patch in _table(e).patches:
        subject, rows = f"patch {patch.id}", e.rows(("patch", patch.id))
        cost = Suspect(
            "patch.cost",
            "buttons",
            rows & e.rows("turn"),
            f"The cost of patch {patch.id} is mistyped. It is {patch.cost}.",
            subject,
            floor=0.8,
            weight=0.94,
        )
        yield cost.causing((*PRICE, "refused-patch", "unlisted-patch"), rows)
        hint = f"The income of patch {patch.id} is mistyped. It is {patch.income}."
        yield Suspect(
            "patch.income", "buttons", e.rows(("owns", patch.id)), hint, subject, floor=0.8, weight=0.9
        )
        yield Suspect("patch.income", "income", rows, hint, subject, floor=0.8, weight=0.94)
    yield _plain("turn.opponent-untouched", "other-buttons", e.rows("turn"))
    yield Suspect(
        "buy.pay", "other-buttons", e.rows("buy", "turn"), "The opponent's buttons change."
    ).causing(("buttons",))
    yield Suspect(
        "advance.buttons", "other-buttons", e.rows("advance", "turn"), "The opponent's buttons change."
    ).causing(("buttons",))


def _paydays(e: Evidence, earning: Rows) -> Iterator[Suspect]:
    table = _table(e)
    for space in range(1, table.last_space + 1):
        enters = e.rows(("enters", space), "earning")
        here = Suspect(
            "income.paydays", "whole-paydays", enters, subject=f"space {space}", floor=0.7, weight=0.94
        )
        if space not in table.paydays:
            yield replace(here, hint=f"The engine pays on space {space}, which is no payday.")
            continue
        yield replace(here, hint=f"The payday on space {space} does not pay as it should.")
        for other in range(max(1, space - 3), space + 4):
            moved = enters ^ e.rows(("enters", other), "earning")
            yield replace(
                here, where=moved, hint=f"The payday of space {space} lies on space {other} in the engine."
            )
    for shift in (-1, -2, 2):
        moved = set[int]()
        for space in table.paydays:
            moved ^= e.rows(("enters", space)) ^ e.rows(("enters", space + shift))
        hint = (
            f"Every payday is off by {shift:+}: the first lies on space {table.paydays[0] + shift}."
            if table.paydays
            else ""
        )
        yield Suspect("income.paydays", "whole-paydays", moved & earning, hint, floor=0.7)


def _pieces(e: Evidence) -> Iterator[Suspect]:
    bought, advanced, everywhere = e.rows("buy", "turn"), e.rows("advance", "turn"), e.rows()
    yield _plain("buy.patch-leaves", "still-there", bought).causing(OFFER, everywhere)
    yield replace(_plain("buy.token-moves", "circle", bought), weight=0.9).causing(OFFER, everywhere)
    yield Suspect("buy.wraps", "circle", e.rows("wrapped", "turn")).causing(OFFER, everywhere)
    yield Suspect("buy.last-patches", "circle", e.rows("few-left", "turn"))
    hint = "Rows and columns are swapped. The letter is the column, and `quilt` lists rows from the top."
    yield Suspect("place.named-cells", "transposed", e.rows("turn"), hint, weight=4)
    yield _plain("place.named-cells", "quilt", bought).causing(("quilt", "other-quilt"), everywhere)
    yield Suspect(
        "place.permanent", "fewer-cells", e.rows("buy", "sewn-before"), "Earlier patches are lost."
    ).causing(("quilt",), everywhere)
    yield _plain("leather.one-cell", "quilt", e.rows("leather-taken"))
    yield _plain("income.whole-quilt", "income", bought, "`income` is not the sum over all of the patches.")
    yield Suspect("leather.one-cell", "income", e.rows("leather-taken"), "Leather adds income.")
    yield Suspect("income.whole-quilt", "income", e.rows("payday"), "A payday changes the income.")
    for mark in ("circle", "quilt", "income"):
        yield _plain("advance.nothing-else", mark, advanced).causing(
            OFFER if mark == "circle" else (), everywhere
        )
    for mark in ("other-quilt", "other-income"):
        yield _plain("turn.opponent-untouched", mark, e.rows("turn"))
    for patch in _table(e).patches:
        yield _shape(e, patch.id, "quilt")


def _shape(e: Evidence, patch: int, mark: str) -> Suspect:
    rows = e.rows(("patch", patch))
    hint = f"Patch {patch} has a wrong or missing orientation. It is {'/'.join(_table(e).patch[patch].shape.rows)}."
    suspect = Suspect("patch.shape", mark, rows, hint, f"patch {patch}", floor=0.1, weight=0.9)
    return suspect.causing(
        (*DENIED, "allowed:place.whole-shape", "allowed:place.no-overlap", "allowed:place.on-quilt")
    )


def _turn(e: Evidence) -> Iterator[Suspect]:
    yield _plain("end.both-home", "over", e.rows("reaches-end")).causing(
        ("allowed:end.no-more-moves",), e.rows()
    )
    yield _plain("turn.top-moves", "turn", e.rows("to-shared"))
    yield Suspect(
        "turn.again",
        "turn",
        e.rows("still-behind") | e.rows("to-shared"),
        "The players take turns in strict order.",
        weight=0.9,
    )
    yield _plain("turn.again", "turn", e.rows("still-behind"))
    yield Suspect("turn.after-leather", "turn", e.rows("leather-sewn"), weight=0.97)
    yield replace(_plain("turn.behind-moves", "turn", e.rows("turn")), weight=0.8)
    yield Suspect("turn.behind-moves", "turn", e.rows("overtakes"))
    yield replace(
        _plain("end.both-home", "over", e.rows("turn"), "The game ends at the wrong time."), weight=0.9
    )
    yield Suspect("end.both-home", "over", e.rows("full-quilt"), "A full quilt ends the game.")
    yield Suspect("end.both-home", "over", e.rows("game-over"), "The game does not end.")
    yield Suspect(
        "end.both-home",
        "over",
        e.rows("reaches-end") - e.rows("game-over"),
        "The game ends with the first token home.",
    )
    yield Suspect("leather.full-quilt", "turn", e.rows("leather-discarded"), weight=0.9)


def _leather(e: Evidence) -> Iterator[Suspect]:
    for name, ruleset in e.rulesets.items():
        yield from _leather_spaces(e, ruleset, ("ruleset", name))
    yield _plain(
        "leather.full-quilt", "leather", e.rows("leather-discarded"), "Leather is owed with no room for it."
    )
    yield Suspect(
        "leather.full-quilt", "leather-list", e.rows("leather-discarded"), "The leather stays on the track."
    )
    yield _plain("leather.first-only", "leather", e.rows("leather-gone"), "Leather is given a second time.")
    yield Suspect(
        "leather.only-when-due",
        "leather",
        e.rows("leather-left"),
        "Leather is given on leaving its space.",
        weight=0.9,
    )
    for tags, name in (((), "a move"), *(((action,), name) for action, name in ACTIONS)):
        for rule, tag, verb in (
            ("leather.landing", "leather-landed", "ends on"),
            ("leather.passing", "leather-passed", "passes"),
        ):
            hint = f"No leather is taken when {name} {verb} its space."
            yield replace(_plain(rule, "leather", e.rows(tag, *tags), hint), plain=not tags)
    for action, name in ACTIONS:
        yield Suspect(
            "leather.either-action",
            "leather",
            e.rows("leather-taken", action),
            f"No leather is taken on {name}.",
        )
    yield Suspect(
        "leather.at-once",
        "leather",
        e.rows("leather-taken"),
        "The game moves on without waiting for the leather.",
        weight=0.9,
    )
    yield Suspect(
        "leather.only-when-due",
        "leather",
        e.rows("leather-sewn"),
        "More leather is due after the first.",
        weight=0.85,
    )
    yield replace(_plain("leather.only-when-due", "leather", e.rows("turn")), weight=0.5)
    yield _plain(
        "leather.at-once",
        "leather-turn",
        e.rows("turn"),
        "The turn passes before the taker has sewn it on.",
    )
    yield _plain(
        "leather.first-only",
        "leather-list",
        e.rows("turn"),
        "`leather` is not kept up to date.",
    )


def _leather_spaces(e: Evidence, ruleset: Ruleset, played: Tag) -> Iterator[Suspect]:
    def first_to(space: int) -> Rows:
        return e.rows(("first-to", space), played)

    for space in range(1, ruleset.last_space + 1):
        here = Suspect(
            "leather.spaces", "leather", first_to(space), subject=f"space {space}", floor=0.7, weight=0.93
        )
        if space not in ruleset.leather:
            yield replace(here, hint=f"The engine has leather on space {space}.", weight=0.92)
            continue
        yield replace(here, hint=f"No leather comes due on space {space}.")
        for other in range(max(1, space - 3), space + 4):
            hint = f"The leather of space {space} lies on space {other} in the engine."
            yield replace(here, where=first_to(space) ^ first_to(other), hint=hint)
    early = set[int]().union(*(first_to(space - 1) - first_to(space) for space in ruleset.leather))
    yield Suspect(
        "leather.spaces", "leather", early, "Every leather lies one space early.", floor=0.7, weight=0.9
    )


def _tile(e: Evidence) -> Iterator[Suspect]:
    def in_game(tag: Tag) -> Tag:
        return "game", tag

    # Where `tile` is not reported, the same faults show in the scores at the end of the game.
    for mark, at in (("tile", lambda tag: tag), ("tile-points", in_game)):
        won = e.rows(at("tile-won"))
        hint = "" if mark == "tile" else "The tile is not awarded, or its points are not counted."
        yield _plain("tile.award", mark, won, hint)
        yield Suspect(
            "tile.by-leather",
            mark,
            e.rows(at("tile-by-leather")),
            "A square that leather completes is missed.",
        )
        numbers = range(len(squares(_table(e).tile_side)))
        found = [number for number in numbers if e.clean(mark, e.rows(at(("only-square", number))))]
        missed = won - e.any_of(at(("square", number)) for number in found)
        yield Suspect("tile.any-square", mark, missed, "Only some of the squares are looked at.", weight=0.94)
        yield _plain(
            "tile.first-only", mark, e.rows(at("second-square")), "The second square takes the tile too."
        )
        yield _plain("tile.complete", mark, e.rows(at("no-square")) - won)
    yield _plain("tile.first-only", "tile", e.rows("tile-held"))
    yield replace(_plain("tile.complete", "tile", e.rows("turn")), weight=0.8)
    yield Suspect(
        "tile.complete", "tile-points", e.rows("game-over") - e.rows(in_game("tile-won")), weight=0.8
    )


def _score(e: Evidence) -> Iterator[Suspect]:
    over, held = e.rows("game-over"), e.any_of(("tile-holder", seat) for seat in (0, 1))
    yield _plain("score.at-end", "timing", e.rows())
    yield _plain("score.buttons", "score-buttons", over)
    yield Suspect("score.tile", "scores", held, weight=0.93)
    for seat in (0, 1):
        hint = f"The tile's points go wrong when player {seat} holds it."
        yield Suspect("score.tile", "scores", e.rows(("tile-holder", seat)), hint, weight=0.92)
    yield Suspect(
        "score.tie", "scores", e.rows("tied"), "Breaking a tie changes the scores.", floor=0.9, weight=0.9
    )
    yield Suspect("score.negative", "sign-lost", e.rows("negative"))
    yield replace(_plain("score.empty-cells", "scores", over), weight=0.88)
    yield _plain("score.tie", "winner", e.rows("tied"))
    yield _plain("score.winner", "winner", over)
    yield Suspect("score.tile", "winner", held, "The winner is chosen without the tile's points.", weight=0.8)


def _denied(e: Evidence) -> Iterator[Suspect]:
    bought, everywhere = e.rows("buy"), e.rows()
    for mark in DENIED:
        whole = f"{mark}-patch"
        yield Suspect("advance.always-allowed", mark, e.rows("advance"))
        yield Suspect("leather.one-cell", mark, e.rows("leather"))
        yield Suspect("buy.exact-price", whole, e.rows("exact-price"))
        yield Suspect("end.overshoot-buy", whole, e.rows("overshoot", "buy"))
        yield Suspect(
            "buy.wraps", whole, e.rows("wrapped"), "The offer stops at the end of the list."
        ).causing(OFFER, everywhere)
        yield Suspect("buy.last-patches", whole, e.rows("few-left"))
        offered = Suspect("buy.next-three", whole, bought, "The engine has another offer.")
        yield offered.causing(OFFER, everywhere)
        for place in range(_table(e).offer_size):
            hint = f"Patch number {place + 1} of the offer cannot be bought."
            yield replace(offered, where=e.rows(("offer", place)), hint=hint).causing(OFFER[:2], everywhere)
        hint = "After a purchase, the engine has another offer."
        yield Suspect("buy.token-moves", whole, e.rows("after-purchase"), hint, weight=0.99).causing(
            OFFER, everywhere
        )
        hint = "After an advance, the engine has another offer."
        yield Suspect("advance.nothing-else", whole, e.rows("after-move"), hint, weight=0.95).causing(
            OFFER, everywhere
        )
        shared = Suspect(
            "turn.opponent-untouched",
            mark,
            e.rows("opponent-covers"),
            "The players share a quilt.",
            floor=0.9,
        )
        yield shared.causing(DENIED, everywhere)
        for tag in ("chiral", "mirrored"):
            yield Suspect("place.reflect", mark, e.rows(tag), weight=0.95)
        for tag in ("turnable", "rotated"):
            yield Suspect("place.rotate", mark, e.rows(tag), weight=0.9).causing(DENIED, e.rows("turnable"))
        for edges in (EDGES, EDGES[2:], EDGES[:2], *((edge,) for edge in EDGES)):
            hint = f"Placements at the {' or '.join(edges)} edge are missed."
            yield Suspect("place.edges", mark, e.any_of(("edge", edge) for edge in edges), hint, weight=0.95)
        yield Suspect(
            "place.anywhere", mark, e.rows("detached"), "A patch is made to touch another.", weight=0.9
        )
        yield Suspect(
            "place.anywhere", mark, e.rows("touching"), "A patch is kept away from others.", weight=0.9
        )
        yield Suspect("place.anywhere", mark, bought, weight=0.8)
        for patch in _table(e).patch:
            yield _shape(e, patch, mark)


def _allowed(e: Evidence) -> Iterator[Suspect]:
    everywhere = e.rows()
    yield Suspect("buy.must-fit", "no-room", everywhere, weight=1.01e-3)
    # The same missing check lets these through as well.
    companions = {
        "buy.afford": ("buy.pay-first",),
        "buy.next-three": ("buy.patch-leaves",),
        "place.on-quilt": ("leather.one-cell",),
        "place.no-overlap": ("leather.one-cell",),
    }
    for rule in rules():
        if rows := e.flagged(mark := f"allowed:{rule}"):
            marks = tuple(f"allowed:{other}" for other in companions.get(rule, ()))
            # Judged on its own rows: the many illegal moves that are refused do not excuse these.
            yield Suspect(rule, mark, rows, weight=1e-3 if marks else 1e-9).causing(marks, everywhere)
