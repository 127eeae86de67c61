"""Wrong entries of the patch table that are no separate slips."""

from collections import Counter
from collections.abc import Mapping
from itertools import product

from patchwork_ref.conformance.model.figures import Key
from patchwork_ref.game.ruleset import Patch, Ruleset


def by_formula(ours: Ruleset, theirs: Ruleset) -> list[Key]:
    """The wrong entries that follow from the right ones. A faulty step would give them just as well."""
    found = []
    for name in ("cost", "time", "income"):
        column = {patch: getattr(theirs.patch.get(patch.id, patch), name) for patch in ours.patches}
        wrong = {patch: value for patch, value in column.items() if value != getattr(patch, name)}
        if _is_a_sum(wrong, len(ours.patches) // 2) or _goes_by_value(column, name):
            found += [(name, patch.id) for patch in wrong]
    return found


def _is_a_sum(wrong: Mapping[Patch, int], more_than: int) -> bool:
    return len(wrong) > more_than and any(
        max(Counter(theirs - a * p.cost - b * p.time - c * p.income for p, theirs in wrong.items()).values())
        > more_than
        for a, b, c in product(range(-1, 3), repeat=3)
    )


def _goes_by_value(column: Mapping[Patch, int], name: str) -> bool:
    """Whether all patches with one true figure have one figure in the engine, too often to be separate slips."""
    pairs = Counter((getattr(patch, name), theirs) for patch, theirs in column.items())
    repeats = sum(count - 1 for (ours, theirs), count in pairs.items() if ours != theirs)
    return len(dict(pairs.keys())) == len(pairs) and repeats > 1
