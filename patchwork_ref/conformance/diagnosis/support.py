"""What speaks for a hypothesis and against it, the games that are made to refute it, and when it is confirmed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from random import Random

from patchwork_ref.conformance.diagnosis.candidates import narrowed
from patchwork_ref.conformance.diagnosis.causes import causes, earliness, field_of
from patchwork_ref.conformance.diagnosis.formulas import by_formula
from patchwork_ref.conformance.diagnosis.games import Games, may_differ
from patchwork_ref.conformance.diagnosis.search import Search, price_of
from patchwork_ref.conformance.diagnosis.trials import Trial, trial_of
from patchwork_ref.conformance.diagnosis.variations import in_other_surroundings, variations
from patchwork_ref.conformance.model.fields import Fields, with_causes, with_effects
from patchwork_ref.conformance.model.script import Script
from patchwork_ref.conformance.model.trace import Trace
from patchwork_ref.conformance.model.variant import Hypothesis, Variant
from patchwork_ref.conformance.verdict.compare import Comparison, WrongReply, compare

# New games in which the true rules give other replies: how many a hypothesis must predict, and how many it is given.
PREDICTIONS = 3
CHALLENGES = 12
# The games of a hypothesis that its challenges are made from.
EXAMPLES = 3


@dataclass(eq=False)
class Support:
    hypothesis: Hypothesis
    # The differences that there would be without it, the earliest in their games first.
    explained: list[WrongReply] = field(default_factory=list)
    # Places where it matters, and the engine's reply is still another.
    misses: int = 0
    # Games that were played after it was learnt, and in which it was needed.
    predicted: int = 0
    # What would give every reply just as well, by another rule or figure.
    rivals: list[Hypothesis] = field(default_factory=list)

    @property
    def fields(self) -> set[str]:
        return set(map(field_of, self.explained))

    def concerns(self, reported: Fields) -> Fields:
        """The fields that it reads or changes."""
        reads, writes = self.hypothesis.flow
        changed = with_effects(writes, reported).union(map(field_of, self.explained[:1]))
        # A quilt that is not reported may be wrong, and show that only in other fields.
        indirect = {"moves", "scores"} if "quilt" in reads - reported else set()
        return with_causes(reads, reported) | indirect | (changed if writes else self.fields)

    def is_confirmed(self, unexplained: set[str], reported: Fields) -> bool:
        # What shows only after a `load` could be a fault of loading.
        is_from_setup = any(not wrong.trace.start.position for wrong in self.explained)
        is_tested = self.predicted >= PREDICTIONS and not (self.misses or self.rivals)
        return is_tested and is_from_setup and unexplained.isdisjoint(self.concerns(reported))


def support_of(
    hypothesis: Hypothesis, games: Games, traces: Iterable[Trace], enough: int | None = None
) -> Support:
    """It stops once the hypothesis has been needed in `enough` games."""
    support, without = Support(hypothesis), games.variant.without(hypothesis)
    # Where it only takes back another's change to a step, the engine follows the rules.
    plain = without.without(*without.replacing(*hypothesis.steps))
    needed = 0
    for trace in filter(may_differ(games.variant, without), traces):
        ours, other = games.compared[trace], compare(without, trace)
        if explained := list(_only_in(other, ours)):
            support.explained += explained
            if games.is_newer(trace, hypothesis):
                places = {difference.place for difference in other.under(plain).differences}
                support.predicted += any(wrong.difference.place in places for wrong in explained)
            needed += 1
        support.misses += len(set(ours.differences).difference(other.differences))
        if needed == enough:
            break
    support.explained.sort(key=earliness)
    return support


def _only_in(game: Comparison, other: Comparison) -> Iterator[WrongReply]:
    """Causes come before their effects."""
    shared = {difference.place for difference in other.differences}
    for wrong in dict.fromkeys([*(wrong for wrong, _ in causes(game)), *game.wrong]):
        if wrong.difference.place not in shared and wrong.difference.index < len(other.moments):
            yield wrong


def credible(games: Games) -> list[Hypothesis]:
    """Those that were learnt, less the wrong entries that follow a formula."""
    tables = ((games.declared.table(ruleset), games.variant.table(ruleset)) for ruleset in games.rulesets)
    patterned = {key for pair in tables for key in by_formula(*pair)}
    return [own for own in games.learnt() if not (own.entry and own.entry.key in patterned)]


def stand_ins(support: Support, games: Games, search: Search) -> list[Variant]:
    """The variants with something else in its place that do as well, in every game that the search knows."""
    without = games.variant.without(support.hypothesis)
    others = [
        *search.mending(support.explained[0], without),
        *map(without.adding, narrowed(support.hypothesis)),
    ]
    traces = list(dict.fromkeys([*(wrong.trace for wrong in support.explained), *games.sample]))
    held = set(games.variant.hypotheses)
    return [
        v
        for v in dict.fromkeys(others)
        if set(v.hypotheses) != held and _does_as_well(v, support, games, traces)
    ]


def rivals_of(support: Support, games: Games, search: Search) -> Iterator[Hypothesis]:
    own = support.hypothesis
    for variant in stand_ins(support, games, search):
        added = variant.without(*games.variant.hypotheses).hypotheses
        others = [rival for rival in added if rival.rule != own.rule or not (rival.steps or own.steps)]
        is_as_cheap = sum(map(price_of, added)) <= price_of(own)
        if others and is_as_cheap and _does_as_well(variant, support, games, games.compared):
            yield from others


def _does_as_well(other: Variant, support: Support, games: Games, traces: Iterable[Trace]) -> bool:
    """It must get as far as the first difference in each game. A move taken on trust may stop it later."""
    first = {wrong.trace: wrong.difference.index for wrong in reversed(support.explained)}
    return all(
        len(game.moments) > first.get(game.trace, -1)
        and len(game.differences) <= len(games.compared[game.trace].differences)
        for game in (compare(other, trace) for trace in filter(may_differ(games.variant, other), traces))
    )


def challenges(support: Support, others: Sequence[Variant], games: Games) -> list[Script]:
    """Its games with one thing changed in each that it says does not matter.

    One tells it from each of the `others`, in most it matters, and in some it says that the engine follows the rules.
    """
    variant, reported, rng = games.variant, games.reported, Random(support.hypothesis.sentence)
    firsts = {wrong.trace: wrong for wrong in reversed(support.explained) if not wrong.trace.start.is_dealt}
    by_earliness = sorted(firsts.values(), key=earliness)
    examples = list(map(trial_of, by_earliness[:: len(firsts) // EXAMPLES + 1]))
    by_trait: dict[str, list[Trial]] = {}
    for trial in examples:
        for trait, other in (*in_other_surroundings(trial, variant, rng), *variations(trial, variant, rng)):
            by_trait.setdefault(trait, []).append(other)
    # Each trait gets a turn before any gets a second.
    in_turn = (
        trial for turn in zip_longest(*by_trait.values()) for trial in turn if trial and trial not in examples
    )
    forecasts = {trial: trial.forecast(variant, reported) for trial in in_turn}
    trials, chosen = [trial for trial, forecast in forecasts.items() if forecast is not None], list[Trial]()
    for rival in others:
        chosen += islice((t for t in (*chosen, *trials) if t.forecast(rival, reported) != forecasts[t]), 1)
    without = variant.without(support.hypothesis)
    matters = {trial: trial.forecast(without, reported) != forecasts[trial] for trial in trials}
    chosen += islice((trial for trial in trials if matters[trial]), CHALLENGES)
    chosen += islice((trial for trial in trials if not matters[trial]), CHALLENGES // 2)
    return [trial.script for trial in dict.fromkeys(chosen)]


def keep_confirmed(games: Games, supports: Sequence[Support]) -> list[Support]:
    """Takes every other hypothesis out of the variant. What those explained is then unexplained, and may cost more."""
    standing = [support for support in supports if support.explained]
    doubtful = [support for support in supports if not support.explained]
    while True:
        unexplained = games.wrong_fields()
        while fallen := [s for s in standing if not s.is_confirmed(unexplained, games.reported)]:
            standing = [support for support in standing if support not in fallen]
            doubtful += fallen
            unexplained.update(*(support.fields for support in fallen))
        if not doubtful:
            return standing
        games.adopt(games.variant.without(*(support.hypothesis for support in doubtful)))
        doubtful = []
