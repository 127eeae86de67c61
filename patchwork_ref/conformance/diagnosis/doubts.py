"""The rules that a failure keeps out of sight, and that therefore cannot pass."""

from collections.abc import Collection, Iterable

from patchwork_ref.conformance.diagnosis.claims import Claim
from patchwork_ref.conformance.diagnosis.knowledge import SIGNS
from patchwork_ref.conformance.diagnosis.symptoms import signs_in
from patchwork_ref.conformance.model.fields import Fields, hidden_by
from patchwork_ref.game.tracing import IMPLEMENTATIONS

# Parts of a step that only a variant has.
_PART_OF = {"may_lie": "fit", "looks_at": "square", "region": "square"}
# The first of each pair has no effect but through the second, so a fault in either may break the rules of both.
_PAIRS = ({"paydays", "collect"}, {"leather", "pick_up"}, {"square", "tile"})


def behind_fields(wrong: Collection[str], reported: Fields) -> set[str]:
    """Any rule that could show in a field which is wrong for no known reason, or in one that reads it."""
    signs = signs_in({*wrong}.union(*(hidden_by(field, reported) for field in wrong)))
    return {
        rule
        for rule, ways in SIGNS.items()
        if any(s.field in signs and s.unless not in reported for s in ways)
    }


def behind_claims(claims: Iterable[Claim]) -> set[str]:
    """A second fault in a step that is replaced may matter only where the first has decided already."""
    steps, found = set[str](), set[str]()
    for claim in claims:
        steps.update(_PART_OF.get(step, step) for step in claim.steps)
        found.update([claim.rule, *claim.also])
    steps.update(*(pair for pair in _PAIRS if pair & steps))
    return found | {rule for rule, own in IMPLEMENTATIONS.items() if any(f.__name__ in steps for f in own)}
