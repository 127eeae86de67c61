"""Takes moves back, and holds the engine to its own replies. Its other faults therefore do not interfere."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from patchwork_ref.conformance.diagnosis.failures import Illustrator, contrast
from patchwork_ref.conformance.diagnosis.fit import Fit
from patchwork_ref.conformance.play.evidence import Ask, Reply, Trace
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.report import Failure
from patchwork_ref.formats.states import StateView

UNDO = "protocol.undo"


def _is_due(reply: Reply, later: Iterable[Ask]) -> bool:
    played = next((ask.move for ask in later if ask.move), None)
    return isinstance(reply, StateView) and (reply.leather_due is True or str(played).startswith("leather"))


def first_inconsistency(trace: Trace) -> tuple[int, Reply] | None:
    """The first reply that is not what the engine said before, in the same position of the same game."""
    path: tuple[str, ...] = ()
    said: dict[tuple[str, ...], tuple[int, Reply]] = {}
    for index, (ask, reply) in enumerate(zip(trace.asks, trace.replies, strict=False)):
        path = path[:-1] if ask.kind == "undo" else path
        place = (*path, str(ask.move or ask.kind)) if ask.move or ask.kind == "moves" else path
        path = place if ask.move and isinstance(reply, StateView) else path
        first, before = said.setdefault(place, (index, reply))
        wrong = contrast(before, reply)[0].keys() if before != reply else set()
        # While leather is due, little is compared.
        if wrong and (
            wrong & {"reply", "turn", "leather_due"} or not _is_due(before, trace.asks[first + 1 :])
        ):
            return index, before
    return None


def check_undoing(session: Session, fit: Fit, trace: Trace) -> Failure | None:
    """A difference that has nothing to do with undoing joins the other evidence."""
    pictures, may_repeat = Illustrator(session, fit.variant, may_ask=False), not trace.is_dealt
    found = first_inconsistency(trace) or _later_difference(session, fit, trace, pictures)
    if found is None:
        return None
    index, expected = found
    if may_repeat:
        for asks in (trace.line_to(index), *_with_one_detour(trace, index), trace.asks[: index + 1]):
            again = session.repeat(trace, asks)
            if (
                not again.broke_down
                and any(ask.kind == "undo" for ask in asks)
                and contrast(expected, again.replies[-1])[0]
            ):
                trace, index = again, len(asks) - 1
                break
        else:
            return None
    hint = "This shows only after moves were played and taken back, so `undo` left something behind."
    if trace.asks[index].kind == "undo":
        undone = trace.asks[trace.steps_before(index)[-1]].move
        hint = f"`{undone}` was played next and taken back, and the game was not as before."
    return pictures.of_replies(UNDO, trace, index, expected, hint)


def _later_difference(
    session: Session, fit: Fit, trace: Trace, pictures: Illustrator
) -> tuple[int, Reply] | None:
    first_undo = next((index for index, ask in enumerate(trace.asks) if ask.kind == "undo"), len(trace.asks))
    kinds = [*(ask.kind for ask in trace.asks[: len(trace.replies)]), "undo"]
    for stop in range(1, len(kinds)):
        is_redone = stop + 1 < len(trace.asks) and trace.asks[stop + 1].move == trace.asks[stop - 1].move
        if kinds[stop - 1 : stop + 1] != ["play", "undo"] or is_redone:
            continue
        line, steps = pictures.straight(trace, stop), trace.steps_before(stop)
        if not line.differences:
            continue
        if trace.is_dealt:
            wrong = line.differences[0]
            if steps[wrong.index] > first_undo and not fit.differing() and wrong.seat is None:
                return steps[wrong.index], _corrected(
                    line.trace.replies[wrong.index], wrong.field, wrong.expected
                )
            fit.add(line)
            continue
        plain = session.repeat(trace, line.trace.asks)
        for step, straight, undone in zip(steps, plain.replies, line.trace.replies, strict=False):
            if (
                step > first_undo
                and not _is_due(straight, trace.asks[step + 1 :])
                and contrast(straight, undone)[0]
            ):
                return step, straight
        fit.add(session.referee(fit.variant, plain).hear_all())
    return None


def _corrected(reply: Reply, field: str, value: object) -> Reply:
    return replace(reply, **{field: value}) if isinstance(reply, StateView) else reply


def _with_one_detour(trace: Trace, index: int) -> Iterator[list[Ask]]:
    """The straight game with just one stretch that was played and taken back, the latest first."""
    steps = [*trace.steps_before(index), index]
    for start, stop in reversed(list(pairwise(steps))):
        if stop - start > 1 and trace.asks[index].kind != "undo":
            yield [trace.asks[step] for step in sorted({*steps, *range(start, stop)})]
