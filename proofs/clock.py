"""A time limit on Z3.

Z3's own `timeout` is not used. Under Wine's C++ library, every check but the first then waits for the limit to pass.
"""

from threading import TIMEOUT_MAX, Event, Thread

from .model import Term

# An interruption is lost if the check has not yet begun, so it is repeated.
SECONDS_BETWEEN_INTERRUPTIONS = 0.01


def check_within(solver: Term, seconds: float) -> Term:
    """The solver's answer, which is `unknown` once the time is up.

    The solver needs a context of its own, since the watching thread may collect garbage of the main one.
    """
    is_done = Event()

    def watch() -> None:
        patience = min(seconds, TIMEOUT_MAX)
        while not is_done.wait(patience):
            solver.interrupt()
            patience = SECONDS_BETWEEN_INTERRUPTIONS

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        return solver.check()
    finally:
        is_done.set()
        watcher.join()
