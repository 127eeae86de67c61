"""The games that the diagnosis learns from, compared with the best variant so far."""

from collections.abc import Callable, Iterable, Sequence

from patchwork_ref.conformance.diagnosis.causes import causes, earliness, field_of
from patchwork_ref.conformance.model.fields import FIELDS, Fields
from patchwork_ref.conformance.model.trace import Trace
from patchwork_ref.conformance.model.variant import Hypothesis, Variant
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply
from patchwork_ref.conformance.verdict.reported import reported_throughout
from patchwork_ref.game.ruleset import Ruleset


def changes(one: Variant, other: Variant) -> set[Hypothesis]:
    return set(one.hypotheses).symmetric_difference(other.hypotheses)


def may_differ(one: Variant, other: Variant) -> Callable[[Trace], bool]:
    """Tells the games in which two variants may give other replies."""
    entries = [hypothesis.entry for hypothesis in changes(one, other)]
    if None in entries:
        return lambda trace: True
    patches = {entry.patch for entry in entries if entry}
    return lambda trace: not patches.isdisjoint(trace.patches)


def by_field(games: Iterable[Comparison]) -> dict[str, list[WrongReply]]:
    """The differences that could be causes."""
    found: dict[str, list[WrongReply]] = {field: [] for field in FIELDS}
    for game in games:
        for wrong, field in causes(game):
            found[field].append(wrong)
    return {field: wrongs for field, wrongs in found.items() if wrongs}


class Games:
    def __init__(self, rulesets: Sequence[Ruleset], declared: Variant) -> None:
        self.rulesets, self.declared, self.variant = rulesets, declared, declared
        self.compared: dict[Trace, Comparison] = {}
        # Those that the search prices variants on, each as it was compared when it joined them.
        self.sample: dict[Trace, Comparison] = {}
        self.reported: Fields = frozenset()
        # For each game and each hypothesis, how many games had been added before it.
        self._age: dict[Trace | Hypothesis, int] = {}
        self._added = 0

    def learnt(self, variant: Variant | None = None) -> list[Hypothesis]:
        """Those that the engine has not declared."""
        return list((variant or self.variant).without(*self.declared.hypotheses).hypotheses)

    def add(self, game: Comparison) -> Comparison:
        game = self.compared[game.trace] = game.under(self.variant)
        self._age[game.trace] = self._added
        self._added += 1
        if game.differences:
            self.reported |= reported_throughout(game.trace)
        return game

    def forget(self, traces: Iterable[Trace]) -> None:
        for trace in traces:
            self.compared.pop(trace, None)
            self.sample.pop(trace, None)
            self._age.pop(trace, None)

    def is_newer(self, trace: Trace, hypothesis: Hypothesis) -> bool:
        return self._age[trace] >= self._age.get(hypothesis, self._added)

    def adopt(self, variant: Variant) -> None:
        touches = may_differ(self.variant, variant)
        again = {trace: game.under(variant) for trace, game in self.compared.items() if touches(trace)}
        self.variant, self.compared = variant, self.compared | again
        for hypothesis in variant.hypotheses:
            self._age.setdefault(hypothesis, self._added)

    def causes(self) -> dict[str, list[WrongReply]]:
        """The earliest in their games come first."""
        return {
            field: sorted(wrongs, key=earliness) for field, wrongs in by_field(self.compared.values()).items()
        }

    def wrong_fields(self) -> set[str]:
        return {field_of(wrong) for game in self.compared.values() for wrong in game.wrong}
