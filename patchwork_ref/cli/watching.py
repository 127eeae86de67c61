"""What watches over a `check` while it runs: its progress, and the signals that stop it."""

import signal
import sys
from contextlib import AbstractContextManager
from threading import Event, Thread
from time import monotonic
from typing import Self

from patchwork_ref.cli import common

# Seconds between two lines of progress, on a terminal and in a log.
ON_TERMINAL, IN_LOG = 0.2, 5


class Progress(AbstractContextManager["Progress"]):
    """It has a thread of its own, so that it goes on while the engine is slow or the runner thinks."""

    def __init__(self) -> None:
        self._games, self._began, self._done = 0, monotonic(), Event()
        self._thread = Thread(target=self._show, daemon=True)

    def count(self, game: object) -> None:
        self._games += 1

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
    """Turns a signal into the `KeyboardInterrupt` on which the runner reports."""

    def __init__(self) -> None:
        numbers = (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"))
        self._handlers = {number: signal.getsignal(number) for number in numbers if number}
        # The exit status for the signal that came, if one did.
        self.status = 0

    def _on_signal(self, number: int, frame: object) -> None:
        self.status = 128 + number
        raise KeyboardInterrupt

    def __enter__(self) -> Self:
        for number, handler in self._handlers.items():
            if handler != signal.SIG_IGN:
                signal.signal(number, self._on_signal)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
