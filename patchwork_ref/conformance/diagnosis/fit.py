"""Finds the few deviations with which the reference gives an engine's replies.

It takes one difference, tries every change that could remove it, and keeps the one that does best on all the
evidence. Invariants: a change is kept only if it removes far more differences than it adds, alone or with the
changes that remove those, so the search ends; and a deviation stays only while taking it away would add a difference.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.changes import Change, candidates, narrowed
from patchwork_ref.conformance.diagnosis.knowledge import Clue
from patchwork_ref.conformance.diagnosis.symptoms import field_of, roots
from patchwork_ref.conformance.diagnosis.together import Path, clues_in, pairs, walk
from patchwork_ref.conformance.diagnosis.trials import (
    TOLERANCE,
    Outcome,
    Trials,
    gains_and_losses,
    is_lost_sooner,
)
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.variant import NEVER, Variant, figure
from patchwork_ref.formats.rulebook import section_of

# Games that differ, and as many that do not, on which changes are ranked before the best is tried on all.
SAMPLE = 10
# Differences of one kind to try in vain, before the kind is left until there is new evidence.
PATIENCE = 3
# Replies that trials may judge, for each game played. A hopeless search ends here, and what is left is likely.
EFFORT = 2000


class Kept(NamedTuple):
    """How to take a change back, and a reply that needs it."""

    removal: Change
    trace: Trace
    reply: int
    field: str

    @property
    def is_entry(self) -> bool:
        return any(patch for (_, patch), _ in self.removal.figures)


class Fit(Trials):
    """`preferred` rules win ties. `is_withheld` keeps changes out, to measure what is said without them."""

    def __init__(
        self,
        judge: Callable[[Variant, Trace], Referee],
        variant: Variant,
        preferred: Collection[str] = (),
        is_withheld: Callable[[Change], bool] = lambda change: False,
    ) -> None:
        super().__init__(judge, variant)
        self._preferred, self._is_withheld = preferred, is_withheld
        self.kept: dict[Hashable, Kept] = {}
        self._doubted: dict[Hashable, int] = {}
        self._tried: set[Hashable] = set()
        self._refuted: dict[Variant, set[Change]] = {}
        self._searched: dict[str, int] = {}
        self._in_vain: Counter[Hashable] = Counter()

    def improve(self) -> bool:
        """Whether the variant changed."""
        start = self.variant
        self._in_vain = Counter({kind: min(count, PATIENCE - 1) for kind, count in self._in_vain.items()})
        self._descend()
        # What was kept on little evidence may since have been contradicted, and stand in the way of what is right.
        for name, (removal, *_) in list(self.kept.items()):
            if name in self.kept and self._is_contradicted(name, removal):
                del self.kept[name]
                self._apply(self.try_out(removal, self.referees.values()))
                self._descend(afresh=True)
        self._search_together()
        return self.variant != start

    @property
    def is_spent(self) -> bool:
        return self.work > EFFORT * len(self.referees)

    def changes(self, clue: Clue, variant: Variant, figures_only: bool = False) -> list[Change]:
        found = (c for c in candidates(clue, variant, figures_only) if not self._is_withheld(c))
        return sorted(found, key=lambda change: change.rule not in self._preferred)

    def _descend(self, afresh: bool = False) -> None:
        visited = set[Variant]()
        while self.variant not in visited:
            # What failed may have failed for want of what has been learnt since.
            if afresh or visited:
                self._tried.clear()
                self._in_vain.clear()
            visited.add(self.variant)
            while any(self._explain(clue, is_root) for clue, is_root in self._targets()):
                self._prune()

    def _is_contradicted(self, name: Hashable, removal: Change) -> bool:
        if self.is_spent or len(self.referees) < 1.5 * self._doubted.get(name, 0):
            return False
        for referees in (self.differing()[: 3 * SAMPLE], self.referees.values()):
            without = self.try_out(removal, referees)
            if without.losses >= TOLERANCE * without.gains:
                return False
            self._doubted[name] = len(self.referees)
        return True

    def _targets(self) -> Iterator[tuple[Clue, bool]]:
        """In each game, the first difference in each field, and whether no other of its turn could have caused it."""
        for referee in self.differing():
            fields, first = set[object](), list(roots(referee, in_game=False))
            for place, difference in enumerate(first + referee.differences):
                if (field := (difference.field, field_of(referee, difference))) not in fields:
                    fields.add(field)
                    yield Clue(referee, difference, self.referees), place < len(first)

    def _explain(self, clue: Clue, is_root: bool) -> bool:
        referee, difference = clue.referee, clue.difference
        field, action = field_of(referee, difference), type(difference.move or clue.action).__name__
        kind = field, action, bool(clue.paydays), clue.after.is_over, difference.extent, is_root
        entry = referee.trace.ruleset.name, field, clue.patch and clue.patch.id
        attempt = id(referee.trace), difference.site, str(difference.expected)
        if (
            self.is_spent
            or attempt in self._tried
            or min(self._in_vain[kind], self._in_vain[entry]) >= PATIENCE
        ):
            return False
        self._tried.add(attempt)
        figures_only = not is_root or self._in_vain[kind] >= PATIENCE
        if any(self._venture(outcome, clue) for outcome in self._promising(clue, figures_only)):
            return True
        self._in_vain.update([kind, entry])
        return False

    def _venture(self, outcome: Outcome, clue: Clue) -> bool:
        """Keeps a change. One that adds many differences stays only if other changes then remove those."""
        variant, referees, restore = self.variant, dict(self.referees), self._checkpoint()
        gains, helpers = outcome.gains, set[Change]()
        self._keep(outcome, clue)
        while not outcome.is_sound:
            now = ((new, gains_and_losses(referees[trace], new)[1]) for trace, new in self.referees.items())
            lost = [Clue(new, loss, self.referees) for new, losses in now for loss in losses]
            strays = sum(is_lost_sooner(referees[trace], new) for trace, new in self.referees.items())
            if gains > TOLERANCE * (len(lost) + TOLERANCE * strays):
                break
            others = ((o, c) for c in lost[:: len(lost) // PATIENCE + 1] for o in self._promising(c))
            found = next((item for item in others if _is_apart(item[0], outcome.change, len(lost))), None)
            if not found or found[0].change in helpers:
                restore()
                self._refuted[variant].add(outcome.change)
                return False
            helpers.add(found[0].change)
            self._keep(*found)
        return True

    def _search_together(self) -> None:
        """For each field that still differs in many games. It is slow, so only far more evidence repeats it."""
        found = Counter(f for r in self.differing() for f in {field_of(r, d) for d in roots(r)})
        for field, games in found.most_common():
            if (
                not self.is_spent
                and games >= SAMPLE
                and len(self.referees) > 2 * self._searched.get(field, 0)
            ):
                self._searched[field] = len(self.referees)
                if any(self._adopt_path(*way, field) for way in self._paths(field, found.keys() - {field})):
                    return self._search_together()

    def _paths(self, field: str, ignored: Collection[str]) -> Iterator[tuple[list[Hashable], Path]]:
        """From the variant, and then from one without what was kept for this field. Each with what it takes back."""
        clues = clues_in(self, self, ignored)
        clues, sample = clues[:: len(clues) // SAMPLE + 1], Trials(self.judge, self.variant)
        clean = [referee for referee in self.referees.values() if not referee.differences]
        for referee in (*(clue.referee for clue in clues), *clean[:: 2 * len(clean) // SAMPLE + 1]):
            sample.add(referee)
        yield from (([], path) for path in walk(sample, self, self.changes, ignored))
        if suspects := [
            name for name, kept in self.kept.items() if kept.field == field and not kept.is_entry
        ]:
            for name in suspects:
                sample = sample.with_outcome(
                    sample.try_out(self.kept[name].removal, sample.referees.values())
                )
            yield from ((suspects, path) for path in walk(sample, self, self.changes, ignored))
        if clues := [clue for clue in clues if not clue.difference.move]:
            yield from (([], path) for path in islice(pairs(self, clues, self.changes), 1))

    def _adopt_path(self, taken_back: list[Hashable], path: Path, field: str) -> bool:
        """It stays only if, with what can then be learnt, little is left in the field and less in all."""
        restore, in_all, in_field = self._checkpoint(), self.count(), self._roots_in(field)
        for name in taken_back:
            self._apply(self.try_out(self.kept.pop(name).removal, self.referees.values()))
        for change, clue in path:
            self._keep(self.try_out(change, self.referees.values()), clue)
        self._descend(afresh=True)
        self._prune()
        if self.count() < in_all and self._roots_in(field) * TOLERANCE < in_field:
            return True
        restore()
        return False

    def _roots_in(self, field: str) -> int:
        return sum(field_of(referee, d) == field for referee in self.differing() for d in roots(referee))

    def _checkpoint(self) -> Callable[[], None]:
        saved = self.variant, dict(self.referees), dict(self.kept), self._in_vain.copy()

        def restore() -> None:
            self.variant, self.referees, self.kept, self._in_vain = saved

        return restore

    def _promising(self, clue: Clue, figures_only: bool = False) -> Iterator[Outcome]:
        """The changes that remove the difference and do more good than harm, the best first."""
        refuted = self._refuted.setdefault(self.variant, set())
        changes = [c for c in self.changes(clue, self.variant, figures_only) if c not in refuted]
        # No step makes one patch look like another shape, so there is no need to try the steps as well.
        shapes = [change for change in changes if any(name == "shape" for (name, _), _ in change.figures)]
        wanted = [change for change in changes if change.rule in self._preferred]
        for tried in (wanted, shapes, [change for change in changes if change not in (*wanted, *shapes)]):
            if tried := [change for change in tried if self.removes(change, self.variant, clue)]:
                yield from self._ranked(tried, clue, refuted)

    def _ranked(self, changes: list[Change], clue: Clue, refuted: set[Change]) -> list[Outcome]:
        differing, target = self.differing(), clue.referee
        fields = {difference.field for difference in target.differences}
        clean = [referee for referee in self.referees.values() if not referee.differences]
        alike = [other for other in differing if other is not target and other.differences[0].field in fields]
        good: list[Outcome] = []
        partial: list[Outcome] = []

        def sampled(change: Change) -> Outcome:
            parts = ([r for r in referees if change.touches(r.trace)] for referees in (alike, clean))
            return self.try_out(change, chain([target], *(p[:: len(p) // SAMPLE + 1] for p in parts)), True)

        def narrower() -> Iterator[Change]:
            wide = [outcome.change for outcome in partial[:SAMPLE]]
            narrow = [c._replace(added=d) for c in wide if c.added for d in narrowed(c.added)]
            yield from (c for c in narrow if c not in refuted and self.try_out(c, [target], True).is_sound)

        def completed() -> Iterator[Change]:
            # A refusal only bounds a price, so any price would do, with an income that makes up for it.
            for outcome in () if clue.difference.move else partial[:SAMPLE]:
                yield from (change for change in self._completions(outcome) if change not in refuted)

        # Two figures can be made to fit any two replies.
        # Among so many narrower forms some would fit by chance, so one counts only if it leaves less than it removes.
        for tried, least in ((changes, 0), (completed(), 2), (narrower(), self.count(clue.field) // 2)):
            for place, outcome in enumerate(sorted(map(sampled, tried), key=lambda o: o.rank)):
                if is_finalist := outcome.merit > 0 and place < (PATIENCE if outcome.losses else SAMPLE):
                    outcome = self.try_out(outcome.change, chain(differing, clean), True)
                if is_finalist and outcome.merit > least:
                    good.append(outcome)
                    good.sort(key=lambda outcome: -outcome.merit)
                    if not good[0].losses:
                        return good
                elif outcome.losses:
                    refuted.add(outcome.change)
                partial += [outcome] * bool(outcome.losses)
        return good

    def _completions(self, outcome: Outcome) -> Iterator[Change]:
        """A wrong figure of a patch, with a second of the same patch that partly made up for it."""
        change, loss = outcome.change, outcome.first_loss
        if loss and len(change.figures) == 1 and (key := change.figures[0][0])[1]:
            variant = change.applied(self.variant)
            for other in self.changes(loss, variant, figures_only=True):
                (name, patch), value = other.figures[0]
                is_second = len(other.figures) == 1 and patch == key[1] and name != key[0] and value != NEVER
                if is_second and self.removes(other, variant, loss):
                    yield change._replace(figures=change.figures + other.figures)

    def _keep(self, outcome: Outcome, clue: Clue) -> None:
        change = outcome.change
        witness = clue.referee.trace, clue.difference.index, field_of(clue.referee, clue.difference)
        self.kept.pop(change.dropped, None)
        if change.added:
            self.kept[change.added] = Kept(Change(dropped=change.added), *witness)
        for key, _ in change.figures if len(change.figures) < 3 else ():
            if change.ruleset and key[1] in (0, *change.ruleset.patch):
                removal = change._replace(figures=((key, figure(change.ruleset, key)),))
                self.kept[change.ruleset.name, key] = Kept(removal, *witness)
        self._apply(outcome)

    def _apply(self, outcome: Outcome) -> None:
        self.variant = outcome.change.applied(self.variant)
        self.referees |= {referee.trace: referee for referee in outcome.referees}

    def _prune(self) -> None:
        for name, (removal, witness, _, field) in list(self.kept.items()):
            if witness in self.referees and self.try_out(removal, [self.referees[witness]]).losses:
                continue
            outcome = self.try_out(removal, self.referees.values(), gives_up=True)
            if outcome.gains >= outcome.losses:
                del self.kept[name]
                self._apply(outcome)
                continue
            without = removal.applied(self.variant)
            for trace, referee in self.referees.items():
                if (
                    lost := removal.touches(trace)
                    and gains_and_losses(referee, self.judge(without, trace).hear_all())[1]
                ):
                    self.kept[name] = Kept(removal, trace, lost[0].index, field)
                    break


def _is_apart(other: Outcome, venture: Change, losses: int) -> bool:
    """Whether a change stands for a second fault, and does not just take back the venture."""
    keys = {key for change in (other.change, venture) for key, _ in change.figures[:1]}
    if other.change.dropped or (other.change.figures and venture.figures and len(keys) == 1):
        return False
    section = section_of(venture.rule)
    return other.gains > losses or section == "patch" or section_of(other.change.rule) != section
