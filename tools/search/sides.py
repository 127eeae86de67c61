"""Which sides of the rules' boundaries a script shows, found by judging the reference's own replies to it."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache

import msgspec

from patchwork_ref.conformance.catalogue.enumerated.kinds import Moment
from patchwork_ref.conformance.catalogue.hypotheses import NEEDS
from patchwork_ref.conformance.diagnosis.sides import sides_of
from patchwork_ref.conformance.diagnosis.symptoms import agreements
from patchwork_ref.conformance.model.script import Script
from patchwork_ref.conformance.model.tags import Tags
from patchwork_ref.conformance.model.trace import Listed, Reply, Trace
from patchwork_ref.conformance.model.variant import REFERENCE
from patchwork_ref.conformance.suite.passages import passage
from patchwork_ref.conformance.verdict.compare import Referee
from patchwork_ref.formats.states import StateView, state_to_json
from patchwork_ref.game.rules import legal_moves
from patchwork_ref.game.ruleset import Ruleset

# The feature that it takes to show it, or "", and its name.
Side = tuple[str, str]

_SHOWN_BY = {"allowed": ("moves", "rejects"), "question": ("moves", "rejects"), "listed": ("moves",)}
# No one game shows these.
_OF_A_RUN = ("restart", "exit", "undo")


@cache
def _sides(rules: Ruleset) -> list[tuple[str, Side, str, Tags]]:
    return [
        (rule, (feature, name), sign.field, tags)
        for rule, needs in NEEDS.items()
        for ways in needs
        for sign in ways
        if sign.field not in _OF_A_RUN
        for name, tags in sides_of(sign, [rules]).items()
        for feature in _SHOWN_BY.get(sign.field, ("",))
    ]


def every_side(rules: Ruleset) -> dict[Side, set[str]]:
    """Each with the rules that need it."""
    found: dict[Side, set[str]] = {}
    for rule, side, _, _ in _sides(rules):
        found.setdefault(side, set()).add(rule)
    return found


def _reply(moment: Moment) -> Reply:
    if moment.request == "moves":
        return Listed(list(map(str, legal_moves(moment.after))))
    return "refused" if moment.request == "probe" else msgspec.convert(state_to_json(moment.after), StateView)


def rightly_answered(script: Script, features: Collection[str]) -> Referee:
    """The judged game of a correct engine with these features."""
    sent = replace(script, asks=tuple(ask for ask in script.asks if ask.suits(features)))
    trace = Trace(
        script.ruleset, script.circle, list(sent.asks), list(map(_reply, passage([sent]))), script=script
    )
    return Referee(REFERENCE, trace, features, {}).hear_all()


def sides_shown(script: Script) -> Iterator[Side]:
    for feature in ("", "moves", "rejects"):
        rows = list(agreements(rightly_answered(script, [feature])))
        anywhere = frozenset().union(*(row.tags for row in rows))
        for _, side, field, tags in _sides(script.ruleset):
            if (
                side[0] == feature
                and tags <= anywhere
                and any(field in r.fields and tags <= r.tags for r in rows)
            ):
                yield side
