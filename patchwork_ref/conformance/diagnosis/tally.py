"""Which entries of the classes of faults a run has seen.

A stored game that went as it should says what it showed. Any other is replayed, but not before someone asks.
"""

from collections.abc import Collection, Iterator, Sequence

from patchwork_ref.conformance.entries import CLASSES, KINDS, every_entry, numbered, own_entries
from patchwork_ref.conformance.entries.kinds import Kind, Moment
from patchwork_ref.conformance.entries.orders import LENGTH
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.suite.passages import moments
from patchwork_ref.conformance.suite.stored import StoredScript
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.game.ruleset import Ruleset

# Nothing else in a game depends on these, so a wrong one spoils only the kinds that are seen in them.
_OF_OUTCOME = frozenset(["tile", "scores", "winner"])
# No entry spans more games than a run of requests can.
_LONGEST_CHAIN = LENGTH


def as_stored(referee: Referee) -> StoredScript | None:
    """The game's script, if all of it was sent, answered and judged under the figures that it was made for."""
    trace, script = referee.trace, referee.trace.script
    if not isinstance(script, StoredScript) or referee.states[0].ruleset != script.ruleset:
        return None
    due = sum(ask.suits(referee.features) for ask in script.asks)
    return script if len(referee.plies) == len(trace.asks) == due and not referee.is_lost else None


class Tally:
    def __init__(self, rulesets: Sequence[Ruleset], features: Collection[str]) -> None:
        first, *later = rulesets
        wanted, has = every_entry(first), frozenset(features)
        for ruleset in later:
            for kind, entries in own_entries(ruleset, builtin_rulesets().values()).items():
                wanted[kind] |= entries
        self._unseen = {
            kind: {entry for entry in wanted[kind] if kind.features(entry) <= has} for kind in wanted
        }
        self._sizes = {kind: len(entries) for kind, entries in self._unseen.items()}
        # The latest games that had to follow each other, the chains still to replay, and how far each kind has got.
        self._chain: list[Referee] = []
        self._chains: list[list[Referee]] = []
        self._passages: list[list[Moment]] = []
        self._read = dict.fromkeys(wanted, 0)

    def add(self, referee: Referee) -> None:
        trace = referee.trace
        follows = trace.script and trace.script.follows
        self._chain = chain = [*self._chain, referee] if follows and trace.previous else [referee]
        scripts = list(filter(None, map(as_stored, chain)))
        wrong = {difference.field for game in chain for difference in game.differences}
        if len(scripts) == len(chain) and not scripts[0].follows and wrong <= _OF_OUTCOME:
            for name, numbers in scripts[-1].cover.entries.items():
                if not (wrong and KINDS[name].fields):
                    self._unseen[KINDS[name]].difference_update(
                        map(numbered(KINDS[name], trace.ruleset).__getitem__, numbers)
                    )
        elif any(self._unseen.values()):
            self._chains.append(chain[-_LONGEST_CHAIN:])

    def lacking(self, reported: Collection[str], known: Collection[str]) -> set[str]:
        """The rules with an entry still unseen, beside some that are `known` not to pass."""
        rules = set(known)
        for kind in self._applying(reported):
            if not rules.issuperset(kind.rules) and self._left(kind):
                rules.update(kind.rules)
        return rules

    def summary(self, reported: Collection[str]) -> str:
        applying, counts, is_whole = list(self._applying(reported)), [], True
        for noun, kinds in CLASSES.items():
            size = sum(self._sizes[kind] for kind in kinds if kind in applying)
            left = sum(self._left(kind) for kind in kinds if kind in applying)
            counts.append(f"{size - left:,} of {size:,} {noun}" if left else f"all {size:,} {noun}")
            is_whole = is_whole and not left
        covered = f"Covered {', '.join(counts[:-1])} and {counts[-1]} that apply to this engine"
        return f"{covered}." if is_whole else f"{covered}; a fault in one of the rest would go unseen."

    def _applying(self, reported: Collection[str]) -> Iterator[Kind]:
        return (kind for kind in self._unseen if not kind.fields or not set(kind.fields).isdisjoint(reported))

    def _left(self, kind: Kind) -> int:
        unseen = self._unseen[kind]
        while unseen and self._read[kind] < len(self._chains):
            if self._read[kind] == len(self._passages):
                self._passages.append(list(_rightly_answered(self._chains[self._read[kind]])))
            unseen.difference_update(kind.shown(self._passages[self._read[kind]]))
            self._read[kind] += 1
        return len(unseen)


def _rightly_answered(chain: Sequence[Referee]) -> Iterator[Moment]:
    """Up to the first difference."""
    for referee in chain:
        trace, end = referee.trace, min((d.index for d in referee.differences), default=len(referee.plies))
        asks = [
            ask._replace(kind="probe" if isinstance(reply, str) else "play") if ask.move else ask
            for ask, reply in zip(trace.asks[:end], trace.replies, strict=False)
        ]
        yield from moments(referee.states[0], asks)
        if end < len(trace.asks):
            return
