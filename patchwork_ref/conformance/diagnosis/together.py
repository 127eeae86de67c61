"""Looks for several changes that remove the differences in one field together, where none does so alone.

It works on a sample of the games, and may pass through variants that are worse than the first.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.changes import Change
from patchwork_ref.conformance.diagnosis.knowledge import Clue
from patchwork_ref.conformance.diagnosis.symptoms import field_of, roots
from patchwork_ref.conformance.diagnosis.trials import Trials
from patchwork_ref.conformance.variant import Variant

Proposer = Callable[[Clue, Variant], Sequence[Change]]
# Each change, with a difference that it is meant to remove.
Path = tuple[tuple[Change, Clue], ...]

# How many variants a walk goes on from, and from how many differences of each.
STOPS = 8
CLUES = 3


class _Stop(NamedTuple):
    gain: int
    path: Path
    trials: Trials


def clues_in(trials: Trials, evidence: Trials, ignored: Collection[str]) -> list[Clue]:
    """The first difference of each game, but for those in fields that are another search's affair."""
    firsts = (
        (referee, next((d for d in roots(referee) if field_of(referee, d) not in ignored), None))
        for referee in trials.differing()
    )
    return [Clue(referee, first, evidence.referees) for referee, first in firsts if first]


def walk(sample: Trials, evidence: Trials, propose: Proposer, ignored: Collection[str]) -> Iterator[Path]:
    """Always goes on from the variant that has gained most. Gives a path if it leaves few games that differ."""
    frontier, seen = [_Stop(0, (), sample)], {sample.variant}
    best, fewest = None, len(sample.referees) // 4
    for number in range(STOPS):
        if not frontier:
            break
        frontier.sort(key=lambda stop: (-stop.gain, len(stop.path)))
        gain, path, trials = frontier.pop(0)
        clues = clues_in(trials, evidence, ignored)
        if len(clues) <= fewest:
            best, fewest = path, len(clues) - 1
        if not clues:
            break
        for clue in clues[number % CLUES * (len(clues) > CLUES) :: len(clues) // CLUES + 1]:
            for change in propose(clue, trials.variant):
                variant = change.applied(trials.variant)
                if variant not in seen and trials.removes(change, trials.variant, clue):
                    seen.add(variant)
                    outcome = trials.try_out(change, trials.referees.values())
                    net = gain + outcome.gains - outcome.losses
                    frontier.append(_Stop(net, (*path, (change, clue)), trials.with_outcome(outcome)))
    yield from filter(None, [best])


def pairs(trials: Trials, clues: Sequence[Clue], propose: Proposer) -> Iterator[Path]:
    """Where two faults change one value in every place, neither change alone removes a difference."""
    clue, start = max(clues, key=lambda clue: clue.difference.ply), trials.variant
    left = {
        change: trials.after(change, start, clue) for change in propose(clue, start) if not change.dropped
    }
    idle = {c for c, rest in left.items() if rest and rest.difference.expected == clue.difference.expected}
    for first, rest in ((first, rest) for first, rest in left.items() if rest and first not in idle):
        variant = first.applied(start)
        for second in propose(rest, variant):
            if not (second.dropped or second in idle) and trials.removes(second, variant, rest):
                judged = (trials.judge(second.applied(variant), c.referee.trace).hear_all() for c in clues)
                if not any(d.field == clue.field for referee in judged for d in referee.differences):
                    yield (first, clue), (second, clue)
