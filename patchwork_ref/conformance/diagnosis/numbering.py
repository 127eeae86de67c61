"""An engine that has its own ids, and has not declared them. Then every reply is about another patch."""

from dataclasses import replace

from patchwork_ref.conformance.diagnosis.dossier import Dossier
from patchwork_ref.conformance.diagnosis.failures import describe
from patchwork_ref.conformance.report import Failure

_REMEDY = "Declare its table in the reply to hello, and it keeps its own ids."


def own_numbering(dossier: Dossier) -> Failure | None:
    """It is seen directly if the engine allows most ids in the shapes of other patches."""
    if dossier.has_own_ids or not (sites := dossier.sites().get("moves")):
        return None
    table = dossier.rulesets[0].patch
    sides = zip(*(trace.orientations for trace in dossier.referees), strict=True)
    allowed, refused = ({item for seen in side for item in seen if item[0] in table} for side in sides)
    outlines = {outline for patch in table.values() for outline in patch.shape.orientations}
    right = {number for number, outline in allowed if outline in table[number].shape.orientations}
    others = {number for number, outline in allowed if outline in outlines} - right
    failure = describe("patch.ids", sites[0].referee, [sites[0].difference])
    if len(others) > len(right):
        return replace(
            failure, hint=f"It allows {len(others)} ids only in the shapes of other patches. {_REMEDY}"
        )
    if "moves" in dossier.search.closed and len({number for number, _ in refused} - right) > len(table) // 2:
        return replace(
            failure, certainty="likely", hint=f"It refuses most patches. Has it other ids? {_REMEDY}"
        )
    return None
