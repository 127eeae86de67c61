"""Suspects for a wrong number of buttons."""

from collections.abc import Iterator
from dataclasses import replace

from patchwork_ref.conformance.evidence import Evidence, Rows
from patchwork_ref.conformance.suspects.base import (
    ACTIONS,
    PRICE,
    Suspect,
    plain,
    table_of,
)


def of_buttons(e: Evidence) -> Iterator[Suspect]:
    earning, paid = e.rows("earning"), e.rows("payday", "earning")
    hint = "The engine pays for spaces beyond the last."
    yield plain("end.advance-pay", "buttons", e.rows("advance", "overshoot"), hint)
    yield plain("income.whole-quilt", "buttons", paid)
    yield plain("advance.buttons", "buttons", e.rows("advance", "turn"))
    yield plain("buy.pay", "buttons", e.rows("buy", "turn")).causing((*PRICE, "refused-patch"), e.rows())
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
    yield Suspect(
        "income.each-player",
        "whole-paydays",
        paid & e.rows("leather-taken"),
        "A move that takes leather misses its payday.",
        floor=0.8,
    )
    yield Suspect(
        "income.once",
        "whole-paydays",
        e.rows("game-over", "earning"),
        "Income is paid once more when the game ends.",
        floor=0.8,
    ).causing(("other-buttons",), e.rows("game-over"))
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
    for patch in table_of(e).patches:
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
    yield plain("turn.opponent-untouched", "other-buttons", e.rows("turn"))
    yield Suspect(
        "buy.pay", "other-buttons", e.rows("buy", "turn"), "The opponent's buttons change."
    ).causing(("buttons",))
    yield Suspect(
        "advance.buttons", "other-buttons", e.rows("advance", "turn"), "The opponent's buttons change."
    ).causing(("buttons",))


def _paydays(e: Evidence, earning: Rows) -> Iterator[Suspect]:
    table = table_of(e)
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
            hint = f"The payday of space {space} lies on space {other} in the engine."
            yield replace(here, where=moved, hint=hint).causing(("buttons",))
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
