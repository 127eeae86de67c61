"""The time limit of a search."""

import math
from collections.abc import Callable
from time import monotonic

TICK_SECONDS = 0.5


class OutOfTime(Exception):
    pass


class Clock:
    """While the search goes on, it calls `tick` twice a second."""

    def __init__(self, timeout: float | None = None, tick: Callable[[], object] | None = None) -> None:
        if timeout is not None and not timeout >= 0:
            raise ValueError(f"the timeout must be 0 or more seconds, not {timeout}")
        now = monotonic()
        self._deadline = math.inf if timeout is None else now + timeout
        self._tick, self._next_tick = tick, now + TICK_SECONDS

    def check(self) -> None:
        now = monotonic()
        if now >= self._deadline:
            raise OutOfTime
        if now >= self._next_tick and self._tick:
            self._next_tick = now + TICK_SECONDS
            self._tick()
