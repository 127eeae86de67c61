"""What a run says of its coverage: what would let it see more, what it could not count, and how much it tried."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from patchwork_ref.conformance.catalogue.enumerated import CLASSES
from patchwork_ref.conformance.catalogue.goals import GOALS
from patchwork_ref.conformance.verdict.compare import Comparison
from patchwork_ref.conformance.verdict.coverage import Coverage
from patchwork_ref.conformance.verdict.reported import OPTIONAL, compared_in

_OF_FEATURE = {"moves": ("allowed", "listed"), "rejects": ("allowed",)}
_UNLOCKING = {
    **{f"The feature `{name}`": fields for name, fields in _OF_FEATURE.items()},
    **{f"The field `{name}`": (name,) for name in ("scores", "tile", "winner", "quilt", "circle", "income")},
}


def fields_seen(games: Sequence[Comparison]) -> Counter[str]:
    """For each field, how many replies had it, right or wrong."""
    replies = Counter(
        compared_in(moment, reply)
        for game in games
        for moment, reply in zip(game.moments, game.trace.replies, strict=False)
    )
    return sum((Counter(dict.fromkeys(fields, count)) for fields, count in replies.items()), Counter())


def missing_at_times(seen: Mapping[str, int]) -> Iterator[str]:
    for field in OPTIONAL:
        if 0 < seen[field] < seen["time"]:
            yield (
                f"`{field.removesuffix('-list')}` was missing from {seen['time'] - seen[field]:,} of {seen['time']:,} "
                "states. Nothing was checked by it there, so send it in every state, even if it is null."
            )


def unlocks(
    unchecked: Sequence[str], seen: Collection[str], features: Collection[str]
) -> Iterator[tuple[str, list[str]]]:
    """Each rule under the first thing that would unlock it, with the largest gain first."""
    # A feature that a failure has put out of use comes back with the fix.
    at_hand = {"reply", "denied", *seen, *(field for name in features for field in _OF_FEATURE.get(name, ()))}

    def is_visible(rule: str, more: Collection[str] = ()) -> bool:
        required = (ways for ways in GOALS[rule] if ways[0] not in _ENUMERATED or ways[0].field in OPTIONAL)
        return all(any(goals.field in at_hand or goals.field in more for goals in ways) for ways in required)

    left = [rule for rule in unchecked if not is_visible(rule)]
    while left:
        gains = {
            what: [rule for rule in left if is_visible(rule, fields)] for what, fields in _UNLOCKING.items()
        }
        if not gains[best := max(gains, key=lambda what: len(gains[what]))]:
            return
        yield best, gains[best]
        left = [rule for rule in left if rule not in gains[best]]
        at_hand.update(_UNLOCKING[best])


_ENUMERATED = {goals for members in CLASSES.values() for goals in members}


def tried(coverage: Coverage, samples: Mapping[str, int]) -> str:
    """Only what was enumerated is said to be tried in full."""
    enumerated = []
    for noun, members in CLASSES.items():
        ways = (ways for needs in GOALS.values() for ways in needs if ways[0] in members)
        counts = [min(map(coverage.count, each)) for each in dict.fromkeys(ways)]
        left, total = (sum(column) for column in zip(*counts, strict=True))
        if left < total:
            enumerated.append(f"{total - left:,} of {total:,} {noun}" if left else f"all {total:,} {noun}")
    sampled = [f"{count:,} {noun}" for noun, count in samples.items() if noun and count]
    return f"Enumerated: {_listed(enumerated)}. Only sampled: {_listed(sampled)}."


def _listed(items: Sequence[str]) -> str:
    return ", ".join(items) or "nothing"
