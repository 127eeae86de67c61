"""What watches over a `check` while it runs: its progress, the signals that stop it, and its time limit."""

import _thread
import signal
import sys
from contextlib import AbstractContextManager
from threading import Event, Thread, Timer
from time import monotonic
from typing import Self

from patchwork_ref.cli import common
from patchwork_ref.conformance.runner import INTERRUPTED

# Seconds between two lines of progress, on a terminal and in a log.
ON_TERMINAL, IN_LOG = 0.2, 5


class Progress(AbstractContextManager["Progress"]):
    """It has a thread of its own, so that it goes on while the engine is slow or the runner thinks."""

    def __init__(self) -> None:
        self._games, self._began, self._done = 0, monotonic(), Event()
        self._thread = Thread(target=self._show, daemon=True)

    def note(self, games: int) -> None:
        self._games = games

    def _show(self) -> None:
        is_terminal = common.is_terminal(sys.stderr)
        while not self._done.wait(ON_TERMINAL if is_terminal else IN_LOG):
            line = f"{self._games} games in {monotonic() - self._began:.0f} s"
            if is_terminal:
                common.show_progress(line)
            else:
                common.mention(line, "so far")

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()
        common.show_progress("")


class Stopper(AbstractContextManager["Stopper"]):
    """Turns a signal, or the end of the time limit, into the `KeyboardInterrupt` on which the runner reports."""

    def __init__(self, limit: float | None) -> None:
        self._limit, self._is_late = limit, False
        self._timer = Timer(limit or 0, self._on_time_up)
        names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
        self._handlers = {
            n: signal.getsignal(n) for n in (getattr(signal, name, None) for name in names) if n
        }
        # The exit status for the signal that came, if one did.
        self.status = 0

    def _on_time_up(self) -> None:
        self._is_late = True
        _thread.interrupt_main(signal.SIGTERM)

    def _on_signal(self, number: int, frame: object) -> None:
        self._timer.cancel()
        if self._is_late:
            raise KeyboardInterrupt(f"the time limit of {self._limit:g} s was up")
        self.status = 128 + number
        raise KeyboardInterrupt(INTERRUPTED)

    def __enter__(self) -> Self:
        for number, handler in self._handlers.items():
            if handler != signal.SIG_IGN or number == signal.SIGTERM:
                signal.signal(number, self._on_signal)
        if self._limit:
            self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
