"""The time limit of a search."""

import math
from time import monotonic


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, timeout: float | None = None) -> None:
        if timeout is not None and not timeout >= 0:
            raise ValueError(f"the timeout must be 0 or more seconds, not {timeout}")
        self._deadline = math.inf if timeout is None else monotonic() + timeout

    def check(self) -> None:
        if monotonic() > self._deadline:
            raise OutOfTime
