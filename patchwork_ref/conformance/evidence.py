"""A table of all that a run saw: a row for each turn or question, found by its tags."""

from collections import defaultdict
from collections.abc import Iterable
from random import Random

from patchwork_ref.conformance.generate import pick
from patchwork_ref.conformance.situations import Tag, move_tags, turns_of
from patchwork_ref.conformance.traces import Finding, Trace
from patchwork_ref.game.legality import offer
from patchwork_ref.game.moves import ADVANCE, Buy, Move
from patchwork_ref.game.quilt import Choices
from patchwork_ref.game.ruleset import Ruleset

Rows = set[int]

# A clue can be seen wherever its symptom can.
SEEN_AS = {
    "over": "turn",
    "as-score": "buttons",
    "sign-lost": "scores",
    "whole-paydays": "buttons",
    "still-there": "circle",
    "transposed": "quilt",
    "fewer-cells": "quilt",
    "tile-points": "scores",
    "score-buttons": "scores",
    "refused-patch": "refused",
    "unlisted-patch": "unlisted",
    "other-income": "income",
    "other-quilt": "quilt",
}


class Evidence:
    def __init__(self, traces: Iterable[Trace]) -> None:
        self.rulesets: dict[str, Ruleset] = {}
        self.row_of: dict[Finding, int] = {}
        self.trace_of: dict[Finding, Trace] = {}
        self._size = 0
        self._tagged: defaultdict[Tag, Rows] = defaultdict(set)
        self._seen: defaultdict[str, Rows] = defaultdict(set)
        self._flagged: defaultdict[str, Rows] = defaultdict(set)
        self.add(traces)

    def add(self, traces: Iterable[Trace]) -> None:
        for trace in traces:
            if trace.states:
                self._add_trace(trace)

    def rows(self, *tags: Tag) -> Rows:
        """The rows that have all of the tags."""
        if not tags:
            return set(range(self._size))
        first, *rest = sorted((self._tagged[tag] for tag in tags), key=len)
        return first.intersection(*rest)

    def any_of(self, tags: Iterable[Tag]) -> Rows:
        return set().union(*(self._tagged[tag] for tag in tags))

    def flagged(self, mark: str) -> Rows:
        return self._flagged[mark]

    def clean(self, mark: str, rows: Rows) -> Rows:
        """Those of the rows where the mark could have shown, and did not."""
        symptom = SEEN_AS.get(mark, mark)
        return (rows & self._seen[symptom]) - self._flagged[mark] - self._flagged[symptom]

    def _add_row(self, tags: Iterable[Tag], seen: Iterable[str]) -> int:
        row = self._size
        self._size += 1
        for tag in tags:
            self._tagged[tag].add(row)
        for mark in seen:
            self._seen[mark].add(row)
        return row

    def _add_trace(self, trace: Trace) -> None:
        record, reached = trace.case.record, len(trace.states) - 1
        self.rulesets[record.ruleset.name] = record.ruleset
        row_after: dict[int, int] = {}
        for turn in turns_of(record.moves, [*trace.states, *trace.case.states[reached + 1 :]]):
            indices = range(turn.first + 1, min(turn.last, reached) + 1) if turn.last else range(1)
            if not indices:
                break
            seen = {"refused"}.union(*(trace.visible[index] for index in indices))
            tags = turn.tags | {"restart"} if trace.previous and not turn.last else turn.tags
            row_after |= dict.fromkeys(indices, self._add_row(tags, seen))
        self._add_questions(trace)
        for finding in trace.findings:
            if finding.about_last_turn:
                row = row_after[finding.index]
            else:
                row = self._add_row(self._tags(trace, finding.index, finding.move), ())
            self.row_of[finding], self.trace_of[finding] = row, trace
            for mark in finding.marks:
                self._flagged[mark].add(row)

    def _add_questions(self, trace: Trace) -> None:
        for probe in trace.probes_passed:
            tags: list[Tag] = [("patch", probe.move.patch)] if isinstance(probe.move, Buy) else []
            self._add_row([*tags, ("probe", probe.kind)], [f"allowed:{probe.rule}"])
        rng = Random(0)
        for index, missing in trace.listings.items():
            state = trace.states[index]
            if state.turn is None or state.leather_due:
                continue
            mover, table = state.players[state.turn], state.ruleset.patch
            # One move stands for each patch: a row for all of them would be a hundred times the work.
            finders = [
                table[number].purchases for number in offer(state) if table[number].cost <= mover.buttons
            ]
            for moves in ([ADVANCE], *(Choices((), mover.quilt, [finder]) for finder in finders)):
                if moves and (move := pick(moves, rng)) not in missing:
                    self._add_row(["listing", *self._tags(trace, index, move)], ["unlisted"])

    @staticmethod
    def _tags(trace: Trace, index: int, move: Move | None) -> Iterable[Tag]:
        if move is None or (isinstance(move, Buy) and move.patch not in trace.case.record.ruleset.patch):
            return ()
        return move_tags(trace.states[0], trace.states[index], move)
