"""An engine that has its own ids, and has not declared them. Then every reply is about another patch."""

from dataclasses import replace

from patchwork_ref.conformance.diagnosis.games import Games
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.report.describe import describe
from patchwork_ref.conformance.verdict.compare import WrongReply

_REMEDY = "Declare its table in the reply to hello, and it keeps its own ids."


def own_numbering(games: Games, example: WrongReply, is_unexplained: bool) -> Failure | None:
    """It is seen directly if the engine allows most ids in the shapes of other patches."""
    table = games.rulesets[0].patch
    both = zip(*(trace.orientations for trace in games.compared), strict=True)
    allowed, refused = ({item for seen in each for item in seen if item[0] in table} for each in both)
    outlines = {outline for patch in table.values() for outline in patch.shape.orientations}
    right = {number for number, outline in allowed if outline in table[number].shape.orientations}
    others = {number for number, outline in allowed if outline in outlines} - right
    failure = describe("patch.ids", example)
    if len(others) > len(right):
        return replace(
            failure, hint=f"It allows {len(others)} ids only in the shapes of other patches. {_REMEDY}"
        )
    if is_unexplained and len({number for number, _ in refused} - right) > len(table) // 2:
        return replace(
            failure, certainty="likely", hint=f"It refuses most patches. Has it other ids? {_REMEDY}"
        )
    return None
