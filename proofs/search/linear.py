"""The payday-segment model as a linear program for HiGHS."""

import math
from collections.abc import Iterable
from itertools import count
from time import monotonic

import highspy
import numpy as np

from patchwork_ref.game.ruleset import Ruleset

from ..cover import OutOfTime
from ..model import Term
from ..obligations import NotProved
from ..segments import Shopping

# Restarts and sub-problems pay off in the hunt for an optimum, and here only slow HiGHS down.
OPTIONS = {
    "threads": 1,
    "mip_abs_gap": math.inf,
    "mip_allow_restart": False,
    **{f"mip_heuristic_run_{name}": False for name in ("rins", "rens", "root_reduced_cost")},
}

Status = highspy.HighsModelStatus
# Every objective here is bounded, so the second means the first.
NO_SOLUTION = (Status.kInfeasible, Status.kUnboundedOrInfeasible)


def linear_shoppings(rules: Ruleset, players: int) -> list[Shopping]:
    """Each of their sums is an array: its value with every unknown 0, then with each in turn 1."""
    width, places = players * len(Shopping(rules, lambda name: 0).unknowns) + 1, count(1)
    return [Shopping(rules, lambda name: np.eye(1, width, next(places))[0]) for _ in range(players)]


def factors(term: Term) -> Term:
    return term[1:] - term[0]


class Program:
    """Unknowns that are not negative, and sums of them that must not be. Raises `OutOfTime` at the deadline."""

    def __init__(self, slacks: Iterable[Term], deadline: float, whole: bool = False) -> None:
        slacks = list(slacks)
        self._highs, self._deadline, self._solution = highspy.Highs(), deadline, np.empty(0)
        self._whole = whole
        self._highs.silent()
        for option, value in OPTIONS.items():
            self._highs.setOptionValue(option, value)
        self._highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
        size = len(factors(slacks[0]))
        self._columns = np.arange(size, dtype=np.int32)
        self._highs.addVars(size, np.zeros(size), np.full(size, math.inf))
        self._highs.changeColsIntegrality(size, self._columns, np.full(size, whole, np.uint8))
        for slack in slacks:
            self.require(slack)

    def require(self, slack: Term) -> None:
        (used,) = np.nonzero(row := factors(slack))
        self._highs.addRow(-slack[0], math.inf, len(used), used.astype(np.int32), row[used])

    def maximum(self, objective: Term, *also: Term) -> float:
        """With some more slacks for this once. It is `-inf` if there is no solution. Raises `NotProved`.

        In whole numbers the first solution is taken, so the objective only leads the way.
        """
        highs, rows = self._highs, self._highs.getNumRow()
        if (left := self._deadline - monotonic()) <= 0:
            raise OutOfTime
        # HiGHS times a search in whole numbers from its own start, and any other from the first.
        highs.setOptionValue("time_limit", left if self._whole else highs.getRunTime() + left)
        highs.changeColsCost(len(self._columns), self._columns, factors(objective))
        for slack in also:
            self.require(slack)
        highs.run()
        status, self._solution = highs.getModelStatus(), np.array(highs.getSolution().col_value)
        highs.deleteRows(len(also), np.arange(rows, rows + len(also), dtype=np.int32))
        if status == Status.kTimeLimit:
            raise OutOfTime
        if status in NO_SOLUTION:
            return -math.inf
        if status != Status.kOptimal:
            raise NotProved(f"HiGHS failed: {highs.modelStatusToString(status)}")
        return self.value(objective)

    def value(self, term: Term) -> float:
        """In the latest solution."""
        return float(term[0] + factors(term) @ self._solution)

    @property
    def solution(self) -> list[float]:
        return list(self._solution)
