"""Suspects for a wrong space, a wrong turn, and leather that is wrongly due."""

from collections.abc import Iterator
from dataclasses import replace

from patchwork_ref.conformance.evidence import Evidence, Rows
from patchwork_ref.conformance.situations import Tag
from patchwork_ref.conformance.suspects.base import (
    ACTIONS,
    AFTER_TIME,
    DENIED,
    PRICE,
    Suspect,
    plain,
    table_of,
)
from patchwork_ref.game.ruleset import Ruleset


def of_time(e: Evidence) -> Iterator[Suspect]:
    at_end = e.rows("reaches-end")
    yield plain("end.token-stops", "time", e.rows("overshoot", "turn"), "The token runs past the last space.")
    yield Suspect("end.token-stops", "time", at_end, "The track ends on another space.").causing(
        ("turn", "over", "buttons"), at_end | e.rows(("to", table_of(e).last_space - 1))
    )
    yield plain("advance.past-opponent", "time", e.rows("advance", "turn"))
    yield Suspect(
        "advance.past-opponent",
        "time",
        e.rows("advance", "from-shared"),
        "It goes wrong from a shared space.",
    )
    yield plain("buy.time", "time", e.rows("buy", "turn"))
    yield Suspect("turn.top-moves", "time", e.rows("to-shared"), "The tokens cannot share a space.")
    yield Suspect("leather.one-cell", "time", e.rows("leather-taken"), "Taking leather moves the token.")
    yield Suspect("income.paydays", "time", e.rows("payday-passed"), "A payday stops the token.", floor=0.8)
    for patch in table_of(e).patches:
        bought = e.rows(("patch", patch.id), "turn")
        hint = f"The time of patch {patch.id} is mistyped. It is {patch.time}."
        suspect = Suspect(
            "patch.time", "time", bought - at_end, hint, f"patch {patch.id}", floor=0.7, weight=0.94
        )
        yield suspect.causing(("time", *AFTER_TIME), bought).causing(
            (*PRICE, *DENIED), e.rows(("patch", patch.id))
        )
    yield plain("turn.opponent-untouched", "other-time", e.rows("turn"))


def of_turn(e: Evidence) -> Iterator[Suspect]:
    yield plain("end.both-home", "over", e.rows("reaches-end")).causing(
        ("allowed:end.no-more-moves",), e.rows()
    )
    yield plain("turn.top-moves", "turn", e.rows("to-shared"))
    yield Suspect(
        "turn.again",
        "turn",
        e.rows("still-behind") | e.rows("to-shared"),
        "The players take turns in strict order.",
        weight=0.9,
    )
    yield plain("turn.again", "turn", e.rows("still-behind"))
    yield Suspect("turn.after-leather", "turn", e.rows("leather-sewn"), weight=0.97)
    yield replace(plain("turn.behind-moves", "turn", e.rows("turn")), weight=0.8)
    yield Suspect("turn.behind-moves", "turn", e.rows("overtakes"))
    yield replace(
        plain("end.both-home", "over", e.rows("turn"), "The game ends at the wrong time."), weight=0.9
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


def of_leather(e: Evidence) -> Iterator[Suspect]:
    for name, ruleset in e.rulesets.items():
        yield from _leather_spaces(e, ruleset, ("ruleset", name))
    yield plain(
        "leather.full-quilt", "leather", e.rows("leather-discarded"), "Leather is owed with no room for it."
    )
    yield Suspect(
        "leather.full-quilt", "leather-list", e.rows("leather-discarded"), "The leather stays on the track."
    )
    yield plain("leather.first-only", "leather", e.rows("leather-gone"), "Leather is given a second time.")
    hint = "Leather that a full quilt cannot take is left for the opponent."
    yield Suspect("leather.full-quilt", "leather", e.rows("follows-discard"), hint, floor=0.3, weight=0.9)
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
            yield replace(plain(rule, "leather", e.rows(tag, *tags), hint), plain=not tags)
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
    yield replace(plain("leather.only-when-due", "leather", e.rows("turn")), weight=0.5)
    yield plain(
        "leather.at-once",
        "leather-turn",
        e.rows("turn"),
        "The turn passes before the taker has sewn it on.",
    )
    yield plain(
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
