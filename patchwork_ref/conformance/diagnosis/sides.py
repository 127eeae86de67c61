"""A side of a boundary in a rule is a field, and the tags of a turn on which it has to be seen right."""

from collections.abc import Sequence

from patchwork_ref.conformance.diagnosis.knowledge import Sign
from patchwork_ref.conformance.model.tags import Tags
from patchwork_ref.game.ruleset import Ruleset


def sides_of(sign: Sign, rulesets: Sequence[Ruleset]) -> dict[str, Tags]:
    """By the names under which the stored suite lists them."""
    goals = {sign.tags.union(side) for ruleset in rulesets for side in sign.sides(ruleset)} or {sign.tags}
    return {_name(sign.field, goal): goal for goal in goals}


def _name(field: str, tags: Tags) -> str:
    words = sorted(tag if isinstance(tag, str) else f"{tag[0]}={tag[1]}" for tag in tags)
    return " ".join([f"{field}:", *words])
