"""Other accounts of the same replies: one change in place of two, or in place of one under another rule."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations, islice

from patchwork_ref.conformance.diagnosis.causes import Cause, Site
from patchwork_ref.conformance.diagnosis.changes import Change
from patchwork_ref.conformance.diagnosis.fit import Fit
from patchwork_ref.conformance.diagnosis.knowledge import Clue
from patchwork_ref.conformance.diagnosis.trials import gains_and_losses, is_a_check, is_lost_sooner
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.variant import NEVER, Deviation, Variant


def simplify(fit: Fit) -> None:
    """Two changes that were learnt one after the other may add up to a single one, which then replaces them."""
    for pair in combinations([name for name, kept in fit.kept.items() if not kept.is_entry], 2):
        if _merge(fit, *pair):
            return simplify(fit)


def _merge(fit: Fit, one: Hashable, other: Hashable) -> bool:
    first, second = fit.kept[one], fit.kept[other]
    if first.field != second.field or not fit.referees.keys() >= {first.trace, second.trace}:
        return False
    without = second.removal.applied(first.removal.applied(fit.variant))
    judged = (fit.judge(without, trace).hear_all() for trace in dict.fromkeys([first.trace, second.trace]))
    sites = [Site(new, hit) for new in judged for hit in gains_and_losses(new, fit.referees[new.trace])[0]]
    change = next(_as_good(fit, without, sites, lambda change: True), None) if sites else None
    if change:
        del fit.kept[one], fit.kept[other]
        fit.adopt(change.applied(without))
    return bool(change)


def rivals(cause: Cause, fit: Fit) -> list[Change]:
    without = cause.removal.applied(fit.variant)
    return list(islice(_as_good(fit, without, cause.sites, lambda change: change.rule != cause.rule), 4))


def least_assuming(cause: Cause, others: Sequence[Change], fit: Fit) -> Deviation | None:
    """The rival that alters the fewest games, if that is fewer than the cause does."""
    without = cause.removal.applied(fit.variant)
    ends = {trace: fit.judge(without, trace).hear_all().states[-1][1:] for trace in fit.referees}

    def altered(variant: Variant) -> int:
        return sum(fit.judge(variant, trace).hear_all().states[-1][1:] != end for trace, end in ends.items())

    counts = {None: altered(fit.variant)} | {c.added: altered(c.applied(without)) for c in others if c.added}
    return min(counts, key=counts.__getitem__)


def _as_good(
    fit: Fit, without: Variant, sites: Sequence[Site], is_wanted: Callable[[Change], bool]
) -> Iterator[Change]:
    """The changes with which `without`, which differs at the sites, gives every reply that the fit gives."""
    clue = Clue(*min(sites, key=lambda site: site.difference.ply), fit.referees)
    traces = dict.fromkeys([*(site.referee.trace for site in sites), *fit.referees])
    refused = {type(site.difference.move) for site in sites if is_a_check(*site)}

    def is_worse(old: Referee, new: Referee) -> bool:
        # That an engine without `rejects` played a move shows nothing, unless it is said to check such moves.
        is_held_to_it = is_lost_sooner(old, new) and (
            new.rejects or type(new.trace.asks[new.lost_at or 0].move) in refused
        )
        return is_held_to_it or bool(gains_and_losses(old, new)[1])

    for change in filter(is_wanted, fit.changes(clue, without)):
        if not (change.dropped or _is_vague(change)) and fit.removes(change, without, clue):
            variant = change.applied(without)
            if not any(is_worse(fit.referees[t], fit.judge(variant, t).hear_all()) for t in traces):
                yield change


def _is_vague(change: Change) -> bool:
    added = change.added
    return added.is_knock_on or added.is_vague if added else change.figures[0][1] == NEVER
