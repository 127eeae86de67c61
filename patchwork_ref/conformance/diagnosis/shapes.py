"""An engine that lists no moves shows a wrong shape only by refusing ours. So it is offered others."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from patchwork_ref.conformance.diagnosis.fit import Fit
from patchwork_ref.conformance.play.evidence import Ask, Trace
from patchwork_ref.conformance.play.session import Session
from patchwork_ref.conformance.quilts import (
    shape_from,
)
from patchwork_ref.conformance.suite.probes import Probe
from patchwork_ref.conformance.variant import NEVER
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.quilt import EMPTY, SIDE, Cell, Cells, Shape, in_corner
from patchwork_ref.game.rules import offer
from patchwork_ref.game.ruleset import Ruleset


def slips_of(shape: Shape) -> list[Cells]:
    """The shape with one cell taken away, added or moved."""
    cells = set(shape.cells)
    around = product(range(-1, len(shape.rows) + 1), range(-1, len(shape.rows[0]) + 1))
    added = [set[Cell](), *({Cell(*cell)} for cell in around if cell not in cells)]
    slips = (kept | more for kept in (cells, *(cells - {cell} for cell in sorted(cells))) for more in added)
    return [figure for figure in dict.fromkeys(map(in_corner, filter(None, slips))) if figure != shape.cells]


def _centred(figure: Cells) -> Cells:
    down, right = ((SIDE - 1 - max(cell[axis] for cell in figure)) // 2 for axis in (0, 1))
    return tuple(Cell(row + down, column + right) for row, column in figure)


class _Refusal(NamedTuple):
    trace: Trace
    reply: int
    buttons: int


class ShapeSearch:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._offered: set[tuple[str, int, bool]] = set()

    def for_own_ids(self, fit: Fit) -> Iterator[Trace]:
        """If most patches are refused, each id may stand for another patch."""
        for ruleset, refusals in self._refusals(fit).items():
            for number in refusals if len(refusals) > len(ruleset.patches) // 2 else ():
                yield from self._offer(fit, number, refusals[number], with_slips=False)

    def for_slips(self, fit: Fit) -> Iterator[Trace]:
        """For each patch whose refusal nothing else explains, a game in which it is bought with another shape."""
        for ruleset, refusals in self._refusals(fit).items():
            never = [n for n in refusals if fit.variant.table(ruleset).patch[n].cost == NEVER]
            for number in never if len(never) <= len(ruleset.patches) // 2 else ():
                yield from self._offer(fit, number, refusals[number], with_slips=True)

    def _refusals(self, fit: Fit) -> dict[Ruleset, dict[int, list[_Refusal]]]:
        """For each patch that was never allowed, where it was on offer to a buyer with an empty quilt."""
        session, found = self._session, dict[Ruleset, dict[int, list[_Refusal]]]()
        if "moves" in session.features or "deal-only" in session.features or session.dialect.in_parts:
            return {}
        allowed = {(trace.ruleset.name, n) for trace in fit.referees for n, _ in trace.figures[0]}
        for trace, referee in (
            (trace, referee) for trace, referee in fit.referees.items() if not trace.is_dealt
        ):
            for index, (ask, reply, ply) in enumerate(
                zip(trace.asks, trace.replies, referee.plies, strict=False)
            ):
                if ask.kind == "play" and isinstance(ask.move, Buy) and isinstance(reply, str):
                    state, number = referee.states[ply], ask.move.patch
                    buyer = state.players[state.mover]
                    is_clear = (
                        buyer.quilt == EMPTY and number in offer(state) and number in trace.ruleset.patch
                    )
                    if is_clear and (trace.ruleset.name, number) not in allowed:
                        refusal = _Refusal(trace, index, buyer.buttons)
                        found.setdefault(trace.ruleset, {}).setdefault(number, []).append(refusal)
        return found

    def _offer(self, fit: Fit, number: int, refusals: list[_Refusal], with_slips: bool) -> Iterator[Trace]:
        """To the richest buyer, and else at the earliest moment, before another fault can interfere."""
        richest, earliest = max(refusals, key=lambda r: r.buttons), min(refusals, key=lambda r: r.reply)
        ruleset = richest.trace.ruleset
        if (key := (ruleset.name, number, with_slips)) in self._offered:
            return
        self._offered.add(key)
        own = ruleset.patch[number].shape
        figures = [*(slips_of(own) if with_slips else ()), *(patch.shape.cells for patch in ruleset.patches)]
        if "may_lie" in fit.variant.steps:
            figures += [way for figure in figures for way in shape_from(figure).orientations]
        moves = [Buy(number, _centred(f)) for f in dict.fromkeys(figures) if f not in own.orientations]
        for trace, index, _ in dict.fromkeys([richest, earliest]):
            *line, refused = trace.line_to(index)
            asks = (Ask("probe", move, [Probe("another shape", move, "")], refused.place) for move in moves)
            if taken := self._session.first_taken(trace, line, asks):
                yield self._session.repeat(trace, [*line, taken])
                return
