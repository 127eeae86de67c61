"""What a run has to see before it may call a rule passed."""

from collections.abc import Collection, Iterator, Sequence

from patchwork_ref.conformance.cases import Case
from patchwork_ref.conformance.evidence import Evidence
from patchwork_ref.conformance.situations import Tag, turns_of
from patchwork_ref.conformance.traces import Trace
from patchwork_ref.game.quilt import squares

# A symptom that would show the rule broken, and the tags of the rows where it would.
Sighting = tuple[Tag, ...]

BATCHES = 10


def _refusal(rule: str) -> list[Sighting]:
    return [(f"allowed:{rule}",)]


def _of_tile(tag: Tag) -> list[Sighting]:
    return [("tile", tag), ("scores", ("game", tag))]


SIGHTINGS: dict[str, list[Sighting]] = {
    "setup.buttons": [("buttons", "setup")],
    "setup.time": [("time", "setup")],
    "setup.empty-quilts": [("quilt", "setup")],
    "setup.first-player": [("turn", "setup")],
    "setup.circle": [("circle", "setup"), ("unlisted", "buy"), ("allowed:buy.next-three",)],
    "setup.fresh-start": [("buttons", "setup", "restart")],
    "patch.ids": [("time", "buy")],
    "patch.cost": [("buttons", "buy")],
    "patch.time": [("time", "buy")],
    "patch.income": [("income", "buy"), ("buttons", "payday")],
    "patch.shape": [("unlisted", "buy"), ("allowed:place.whole-shape",)],
    "turn.behind-moves": [("turn", "overtakes")],
    "turn.again": [("turn", "still-behind")],
    "turn.top-moves": [("turn", "to-shared")],
    "turn.after-leather": [("turn", "leather-sewn")],
    "turn.opponent-untouched": [("other-buttons", "turn")],
    "advance.past-opponent": [("time", "advance")],
    "advance.buttons": [("buttons", "advance")],
    "advance.always-allowed": [("refused", "advance")],
    "advance.nothing-else": [("circle", "advance"), ("allowed:buy.next-three",)],
    "buy.next-three": _refusal("buy.next-three"),
    "buy.token-moves": [("circle", "buy"), ("allowed:buy.next-three", ("probe", "behind the token"))],
    "buy.patch-leaves": [("circle", "buy"), *_refusal("buy.patch-leaves")],
    "buy.wraps": [("refused", "wrapped")],
    "buy.last-patches": [("refused", "few-left")],
    "buy.pay": [("buttons", "buy")],
    "buy.afford": _refusal("buy.afford"),
    "buy.exact-price": [("refused", "exact-price")],
    "buy.pay-first": _refusal("buy.pay-first"),
    "buy.must-fit": [("allowed:place.no-overlap", ("probe", "no room"))],
    "buy.time": [("time", "buy")],
    "place.named-cells": [("quilt", "buy"), *_refusal("place.no-overlap")],
    "place.whole-shape": _refusal("place.whole-shape"),
    "place.rotate": [("refused", "rotated")],
    "place.reflect": [("refused", "mirrored")],
    "place.on-quilt": _refusal("place.on-quilt"),
    "place.edges": [("refused", ("edge", "bottom"), ("edge", "right"))],
    "place.no-overlap": _refusal("place.no-overlap"),
    "place.anywhere": [("refused", "detached")],
    "place.permanent": [("quilt", "sewn-before"), *_refusal("place.no-overlap")],
    "income.paydays": [("buttons", "payday", "earning")],
    "income.landing": [("buttons", "payday-landed", "earning")],
    "income.passing": [("buttons", "payday-passed", "earning")],
    "income.once": [("buttons", "payday-left", "earning")],
    "income.either-action": [("buttons", "payday", "earning", "advance")],
    "income.each-player": [("buttons", "payday-second", "earning")],
    "income.whole-quilt": [("buttons", "several-earners")],
    "income.new-patch-counts": [("buttons", "payday", "new-income")],
    "income.each-payday": [("buttons", "two-paydays", "earning")],
    "leather.spaces": [("leather", "leather-taken")],
    "leather.landing": [("leather", "leather-landed")],
    "leather.passing": [("leather", "leather-passed")],
    "leather.either-action": [("leather", "leather-taken", "buy")],
    "leather.first-only": [("leather", "leather-gone")],
    "leather.at-once": _refusal("leather.at-once"),
    "leather.only-when-due": _refusal("leather.only-when-due"),
    "leather.one-cell": [("quilt", "leather-sewn"), *_refusal("leather.one-cell")],
    "leather.full-quilt": [("leather", "leather-discarded")],
    "tile.award": _of_tile("tile-by-patch"),
    "tile.any-square": _of_tile("tile-won"),
    "tile.complete": _of_tile("one-short"),
    "tile.by-leather": _of_tile("tile-by-leather"),
    "tile.first-only": _of_tile("second-square"),
    "tile.not-buttons": [("tile", "tile-won"), ("scores", ("game", "tile-won"))],
    "end.token-stops": [("time", "overshoot")],
    "end.advance-pay": [("buttons", "advance", "overshoot")],
    "end.overshoot-buy": [("refused", "buy", "overshoot")],
    "end.both-home": [("turn", "game-over")],
    "end.no-more-moves": _refusal("end.no-more-moves"),
    "score.at-end": [("timing", "turn")],
    "score.buttons": [("scores", "game-over")],
    "score.empty-cells": [("scores", "game-over")],
    "score.tile": [("scores", ("game", "tile-won"))],
    "score.negative": [("scores", "negative")],
    "score.winner": [("winner", "game-over")],
    "score.tie": [("winner", "tied")],
    "protocol.game-unchanged": [("unlisted",), *_refusal("place.on-quilt")],
    "protocol.player-numbers": [("turn", "overtakes")],
    **{
        f"protocol.{name}": [("turn", "turn")]
        for name in ("answers", "flush", "stays-up", "one-line", "reply-fields", "exits")
    },
}


def _each_case(evidence: Evidence, rule: str) -> Iterator[list[Sighting]]:
    """A rule with several parts, such as the entries of a table, holds only if each was seen."""
    ways = SIGHTINGS[rule]
    for name, ruleset in evidence.rulesets.items():
        if rule in ("patch.cost", "patch.time", "patch.income", "patch.shape"):
            for patch in ruleset.patch:
                yield [(*way, ("owns" if "payday" in way else "patch", patch)) for way in ways]
        elif rule == "income.paydays":
            yield from ([(*ways[0], ("enters", space))] for space in ruleset.paydays)
        elif rule == "leather.spaces":
            yield from ([(*ways[0], ("first-to", space), ("ruleset", name))] for space in ruleset.leather)
        elif rule == "tile.any-square":
            yield from (_of_tile(("square", number)) for number in range(len(squares(ruleset.tile_side))))
    if rule == "setup.fresh-start":
        # A tile or a first finisher left over from an earlier game shows in no required field.
        yield _of_tile("tile-won")
        yield [("winner", "game-over")]
    yield ways


def _holds(evidence: Evidence, way: Sighting) -> bool:
    mark, rows = str(way[0]), evidence.rows(*way[1:])
    # Where most of the rows went wrong, for whatever cause, the few others do not clear the rule.
    return len(evidence.clean(mark, rows)) > len(evidence.flagged(mark) & rows)


def seen_to_hold(evidence: Evidence, rule: str) -> bool:
    return all(any(_holds(evidence, way) for way in ways) for ways in _each_case(evidence, rule))


def enough_evidence(clean: Sequence[Trace]) -> Evidence:
    """Of a run with no finding, only as much as it takes to clear every rule."""
    evidence, doubts = Evidence(()), list(SIGHTINGS)
    for trace in clean:
        evidence.rulesets[trace.case.record.ruleset.name] = trace.case.record.ruleset
    for batch in (clean[start::BATCHES] for start in range(BATCHES)):
        evidence.add(batch)
        if not (doubts := [rule for rule in doubts if not seen_to_hold(evidence, rule)]):
            break
    return evidence


def rules_tested(case: Case, rules: Collection[str]) -> list[str]:
    """Those of the rules that playing the case could show to be broken."""
    rows = [turn.tags | {"restart"} for turn in turns_of(case.record.moves, case.states)]
    refusals = [
        {f"allowed:{probe.rule}", ("probe", probe.kind)}
        for probes in case.probes.values()
        for probe in probes
    ]

    def met(way: Sighting) -> bool:
        if str(way[0]).startswith("allowed:"):
            return any(refusal.issuperset(way) for refusal in refusals)
        return any(row.issuperset(way[1:]) for row in rows)

    return [rule for rule in rules if any(map(met, SIGHTINGS[rule]))]
