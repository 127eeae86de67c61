"""Finds the few deviations with which the reference gives an engine's replies.

It takes one difference, tries every change that could remove it, and keeps the one that does best on all the
evidence. Invariants: a change is kept only if it removes more than twice the differences that it adds, so the
search ends; and a deviation stays only while taking it away would add a difference.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.knowledge import DEVIATIONS, FIGURES, FITTERS, Clue
from patchwork_ref.conformance.diagnosis.sections.patch import other_patches
from patchwork_ref.conformance.diagnosis.symptoms import OF_RESULT, field_of
from patchwork_ref.conformance.play.evidence import Listed, Trace
from patchwork_ref.conformance.play.referee import Difference, Referee
from patchwork_ref.conformance.variant import (
    LEGALITY,
    NEVER,
    PATCH_FIGURES,
    RESULT,
    At,
    Deviation,
    Key,
    Variant,
    changed_keys,
    figure,
    same_figure,
)
from patchwork_ref.formats.rulesets import builtin_rulesets, is_builtin
from patchwork_ref.game.moves import Advance, Buy, Leather
from patchwork_ref.game.ruleset import Patch, Ruleset

# Games that differ, and as many that do not, on which changes are ranked before the best is tried on all.
SAMPLE = 10
# Differences of one kind to try in vain, before the kind is left until there is new evidence.
PATIENCE = 3

# An engine often has the same logic in two places, and gets only one of them wrong.
_PLACES: list[tuple[str, Callable[[At], bool], Collection[str]]] = [
    (
        "when a move is played, not in the list",
        lambda at: at.match.asking == "play",
        LEGALITY | {"convention"},
    ),
    ("in the list of moves", lambda at: at.match.asking == "moves", LEGALITY | {"convention"}),
    ("in the scores, not for the winner", lambda at: at.match.asking == "scores", RESULT),
    ("for the winner, not in the scores", lambda at: at.match.asking == "winner", RESULT),
    ("in the engine's own deal", lambda at: at.match.asking == "deal", {"set_up"}),
    ("after `start`, not in the engine's own deal", lambda at: at.match.asking == "start", {"set_up"}),
]
_OCCASIONS: list[tuple[str, Callable[[At], bool]]] = [
    ("on a purchase", lambda at: isinstance(at.match.playing, Buy)),
    ("on an advance", lambda at: isinstance(at.match.playing, Advance)),
    ("on sewing leather", lambda at: isinstance(at.match.playing, Leather)),
    ("for player 0", lambda at: getattr(at, "seat", at.turn) == 0),
    ("for player 1", lambda at: getattr(at, "seat", at.turn) == 1),
]


class Change(NamedTuple):
    """A figure belongs to one ruleset, and a deviation to all."""

    added: Deviation | None = None
    dropped: Deviation | None = None
    ruleset: Ruleset | None = None
    figures: tuple[tuple[Key, object], ...] = ()

    def applied(self, variant: Variant) -> Variant:
        for key, value in self.figures:
            assert self.ruleset
            variant = variant.with_figure(self.ruleset, key, value)
        variant = variant.without(self.dropped) if self.dropped else variant
        return variant.adding(self.added) if self.added else variant

    @property
    def rule(self) -> str:
        return self.added.rule if self.added else FIGURES[self.figures[0][0][0]] if self.figures else ""

    def touches(self, trace: Trace) -> bool:
        if self.ruleset is None:
            return True
        return self.ruleset.name == trace.ruleset.name and any(
            not n or n in trace.patches for (_, n), _ in self.figures
        )


class Kept(NamedTuple):
    """How to take a change back, and a reply that needs it."""

    removal: Change
    trace: Trace
    reply: int


class Outcome(NamedTuple):
    gains: int
    losses: int
    referees: list[Referee]

    @property
    def is_good(self) -> bool:
        return self.gains > 2 * self.losses


def gains_and_losses(old: Referee, new: Referee) -> tuple[list[Difference], list[Difference]]:
    """Of `old`'s differences those that go, and of `new`'s those that come, as far as both could judge."""
    if not (old.differences or new.differences):
        return [], []
    end = min(len(old.plies), len(new.plies))
    before, after = ({d.site: d for d in referee.differences if d.index < end} for referee in (old, new))
    return [d for site, d in before.items() if site not in after], [
        d for site, d in after.items() if site not in before
    ]


class Fit:
    """`preferred` rules win ties. `is_withheld` keeps changes out, to measure what is said without them."""

    def __init__(
        self,
        judge: Callable[[Variant, Trace], Referee],
        variant: Variant,
        preferred: Collection[str] = (),
        is_withheld: Callable[[Change], bool] = lambda change: False,
    ) -> None:
        self.judge, self.variant = judge, variant
        self._preferred, self._is_withheld = preferred, is_withheld
        self.referees: dict[Trace, Referee] = {}
        self.kept: dict[Hashable, Kept] = {}
        self._rethought: dict[Hashable, int] = {}
        self._tried: set[Hashable] = set()
        self._in_vain: Counter[Hashable] = Counter()

    def add(self, referee: Referee) -> None:
        self.referees[referee.trace] = referee

    def differing(self) -> list[Referee]:
        found = (referee for referee in self.referees.values() if referee.differences)
        return sorted(found, key=lambda referee: referee.differences[0].ply)

    def improve(self) -> bool:
        """Whether the variant changed."""
        start = self.variant
        self._in_vain = Counter({kind: min(count, PATIENCE - 1) for kind, count in self._in_vain.items()})
        self._descend()
        for name, kept in list(self.kept.items()):
            if name in self.kept and self._is_contradicted(kept.removal):
                self._think_again(name, kept.removal)
        return self.variant != start

    def renumbering(self) -> tuple[Change, Clue] | None:
        """If most ids stand for other patches, no single change helps much. This one changes them all."""
        entries: dict[Ruleset, dict[int, tuple[Patch, Clue]]] = {}
        for referee in self.differing():
            for difference in referee.differences[:SAMPLE]:
                clue = Clue(referee, difference, self.referees.values())
                for entry in other_patches(clue):
                    entries.setdefault(referee.trace.ruleset, {}).setdefault(entry.id, (entry, clue))
        for ruleset, found in entries.items():
            figures = (((name, p.id), getattr(p, name)) for p, _ in found.values() for name in PATCH_FIGURES)
            if len(found) > len(ruleset.patches) // 2:
                return Change(ruleset=ruleset, figures=tuple(figures)), next(iter(found.values()))[1]
        return None

    def _descend(self) -> None:
        while any(self._explain(referee, difference) for referee, difference in self._targets()):
            self._prune()

    def _is_contradicted(self, removal: Change) -> bool:
        return bool(self.try_out(removal, self.differing()[: 5 * SAMPLE]).gains)

    def _think_again(self, name: Hashable, removal: Change) -> None:
        """A change that was kept on little evidence can stand in the way of the right one, so it is learnt anew."""
        size = len(self.referees)
        if size < 1.5 * self._rethought.get(name, 0):
            return
        self._rethought[name] = size
        before, count = (self.variant, dict(self.referees), dict(self.kept)), self._count()
        del self.kept[name]
        self._apply(removal, self.try_out(removal, self.referees.values()))
        self._tried.clear()
        self._in_vain.clear()
        self._descend()
        if self._count() >= count:
            self.variant, self.referees, self.kept = before

    def _count(self) -> int:
        return sum(len(referee.differences) for referee in self.referees.values())

    def adopt(self, variant: Variant) -> None:
        self.variant = variant
        self.referees = {trace: self.judge(variant, trace).hear_all() for trace in self.referees}

    def _targets(self) -> Iterator[tuple[Referee, Difference]]:
        for referee in self.differing():
            firsts = {difference.field: difference for difference in reversed(referee.differences)}
            for difference in sorted(firsts.values(), key=lambda difference: difference.index):
                yield referee, difference

    def _explain(self, referee: Referee, difference: Difference) -> bool:
        clue = Clue(referee, difference, self.referees.values())
        action = difference.move or clue.action
        kind = (
            field_of(referee, difference),
            type(action).__name__,
            bool(clue.paydays),
            clue.after.is_over,
            difference.extent,
        )
        entry = referee.trace.ruleset.name, kind[0], clue.patch and clue.patch.id
        attempt = id(referee.trace), difference.site, str(difference.expected)
        if attempt in self._tried or min(self._in_vain[kind], self._in_vain[entry]) >= PATIENCE:
            return False
        self._tried.add(attempt)
        changes = list(self.changes(clue, self.variant, figures_only=self._in_vain[kind] >= PATIENCE))
        # No step makes one patch look like another shape, so there is no need to try the steps as well.
        shapes = [change for change in changes if any(name == "shape" for (name, _), _ in change.figures)]
        wanted = [change for change in changes if change.rule in self._preferred]
        for tried in (wanted, shapes, [change for change in changes if change not in (*wanted, *shapes)]):
            if self._keep_best(
                [change for change in tried if self.removes(change, self.variant, clue)], clue
            ):
                return True
        self._in_vain.update([kind, entry])
        return False

    def changes(self, clue: Clue, variant: Variant, figures_only: bool = False) -> Iterator[Change]:
        """Everything that might remove the difference, the smaller changes first."""
        ruleset, table = clue.referee.trace.ruleset, variant.table(clue.referee.trace.ruleset)
        guesses = list(dict.fromkeys(guess for fitter in FITTERS for guess in fitter(clue)))
        # A patch that was given up on gets its price back with any better guess.
        patch = clue.patch and ruleset.patch.get(clue.patch.id)
        price = [(("cost", patch.id), patch.cost)] if patch and table.patch[patch.id].cost == NEVER else []
        changes = [
            Change(ruleset=ruleset, figures=tuple(dict([*price, guess]).items())[::-1])
            for guess in guesses
            if isinstance(guess, tuple) and not same_figure(figure(table, guess[0]), guess[1])
        ]
        changes += [
            Change(
                ruleset=ruleset,
                figures=tuple(((name, entry.id), getattr(entry, name)) for name in PATCH_FIGURES),
            )
            for entry in guesses
            if isinstance(entry, Patch)
        ]
        if not figures_only:
            changes += _editions(ruleset, table)
            bearing = [own for own in variant.deviations if _could_show(own, clue)]
            known = (d for d in DEVIATIONS if _could_show(d, clue))
            added = [
                d for d in chain(known, guesses) if isinstance(d, Deviation) and d not in variant.deviations
            ]
            changes = [
                *(Change(dropped=own) for own in bearing),
                *changes,
                *(
                    Change(new, own)
                    for own in bearing
                    for new in added
                    if own.steps.keys() & new.steps.keys()
                ),
                *map(Change, added),
                *(Change(narrow, own) for own in bearing for narrow in _narrowed(own)),
            ]
        changes.sort(key=lambda change: change.rule not in self._preferred)
        return (change for change in changes if not self._is_withheld(change))

    def removes(self, change: Change, variant: Variant, clue: Clue) -> bool:
        index, site = clue.difference.index, clue.difference.site
        referee, move = self.judge(change.applied(variant), clue.referee.trace), clue.difference.move
        if (
            move
            and isinstance(clue.reply, Listed)
            and not change.figures
            and not referee.match.variant.replacing("convention")
        ):
            # One move of a list is far quicker to judge than all of it.
            referee.hear_all(index, only_last_question=True)
            if referee.match.accepts(move, "moves") == (clue.field == "denied"):
                return False
        referee.hear_all(index + 1, only_last_question=True)
        return len(referee.plies) > index and all(
            difference.site != site for difference in referee.differences
        )

    def try_out(self, change: Change, referees: Iterable[Referee], most_losses: int = 1 << 30) -> Outcome:
        variant, gains, losses, judged = change.applied(self.variant), 0, 0, []
        for old in referees:
            if change.touches(old.trace):
                judged.append(self.judge(variant, old.trace).hear_all())
                gone, come = gains_and_losses(old, judged[-1])
                gains, losses = gains + len(gone), losses + len(come)
                if losses > most_losses + gains // 2 and not old.differences:
                    return Outcome(0, losses, [])
        return Outcome(gains, losses, judged)

    def _keep_best(self, changes: list[Change], clue: Clue) -> bool:
        if not changes:
            return False
        differing, target = self.differing(), clue.referee
        clean = [referee for referee in self.referees.values() if not referee.differences]
        fields = {difference.field for difference in target.differences}
        alike = [other for other in differing if other is not target and other.differences[0].field in fields]

        def sampled(change: Change) -> Outcome:
            parts = ([r for r in referees if change.touches(r.trace)] for referees in (alike, clean))
            return self.try_out(
                change, chain([target], *(part[:: len(part) // SAMPLE + 1] for part in parts)), 0
            )

        ranked = sorted(
            ((sampled(change), change) for change in changes), key=lambda item: item[0].losses - item[0].gains
        )
        partial = [change for outcome, change in ranked if outcome.losses]
        best: tuple[Outcome, Change] | None = None
        for narrowing in (False, True):
            if narrowing:
                narrower = [c._replace(added=d) for c in partial if c.added for d in _narrowed(c.added)]
                outcomes = ((self.try_out(change, [target]), change) for change in narrower)
                ranked = [(sampled(change), change) for outcome, change in outcomes if outcome.is_good]
                ranked.sort(key=lambda item: item[0].losses - item[0].gains)
            for sample, change in islice((item for item in ranked if item[0].is_good), SAMPLE):
                if best and not best[0].losses:
                    break
                outcome = self.try_out(change, chain(differing, clean), 0)
                if outcome.losses and not sample.losses:
                    partial.append(change)
                if outcome.is_good and (not best or _merit(outcome) > _merit(best[0])):
                    best = outcome, change
            if best and not best[0].losses:
                break
        if best:
            self._keep(*best, clue)
        return best is not None

    def _keep(self, outcome: Outcome, change: Change, clue: Clue) -> None:
        witness = clue.referee.trace, clue.difference.index
        self.kept.pop(change.dropped, None)
        if change.added:
            self.kept[change.added] = Kept(Change(dropped=change.added), *witness)
            self._in_vain.clear()
        for key, _ in change.figures[:1] if len(change.figures) < 3 else ():
            if change.ruleset and key[1] in (0, *change.ruleset.patch):
                removal = change._replace(figures=((key, figure(change.ruleset, key)),))
                self.kept[change.ruleset.name, key] = Kept(removal, *witness)
        self._apply(change, outcome)

    def _apply(self, change: Change, outcome: Outcome) -> None:
        self.variant = change.applied(self.variant)
        self.referees |= {referee.trace: referee for referee in outcome.referees}

    def _prune(self) -> None:
        for name, (removal, witness, _) in list(self.kept.items()):
            if witness in self.referees and self.try_out(removal, [self.referees[witness]]).losses:
                continue
            outcome = self.try_out(removal, self.referees.values(), 0)
            if outcome.gains >= outcome.losses:
                del self.kept[name]
                self._apply(removal, outcome)
                continue
            without = removal.applied(self.variant)
            for trace, referee in self.referees.items():
                if (
                    lost := removal.touches(trace)
                    and gains_and_losses(referee, self.judge(without, trace).hear_all())[1]
                ):
                    self.kept[name] = Kept(removal, trace, lost[0].index)
                    break


def _merit(outcome: Outcome) -> int:
    return outcome.gains - 2 * outcome.losses


def _could_show(deviation: Deviation, clue: Clue) -> bool:
    steps = deviation.steps.keys()
    if "convention" in steps:
        return isinstance(clue.reply, Listed) or clue.field in ("quilt", "denied", "allowed")
    if steps <= LEGALITY:
        return clue.difference.move is not None
    return clue.field in OF_RESULT or not steps <= RESULT


def _narrowed(deviation: Deviation) -> Iterator[Deviation]:
    steps = deviation.steps.keys()
    if deviation.is_knock_on or deviation.is_narrowed:
        return
    yield from (deviation.only(where, applies) for where, applies, of in _PLACES if not steps.isdisjoint(of))
    if steps.isdisjoint({"set_up", "shown", "scores", "winner", "tie", "convention"}):
        yield from (
            deviation.only(*occasion)
            for occasion in _OCCASIONS[3 * (not steps.isdisjoint(LEGALITY | RESULT)) :]
        )


def _editions(ruleset: Ruleset, table: Ruleset) -> Iterator[Change]:
    own = changed_keys(ruleset, table)
    for edition in builtin_rulesets().values() if is_builtin(ruleset) else ():
        keys = [
            key for key in changed_keys(ruleset, edition) if key not in own and key[1] in (0, *table.patch)
        ]
        for chosen in {tuple(keys), tuple(key for key in keys if key[1])} - {()}:
            yield Change(ruleset=ruleset, figures=tuple((key, figure(edition, key)) for key in chosen))
