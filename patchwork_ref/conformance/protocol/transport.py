"""How lines reach an engine: through a process, or by calling a Python function."""

import json
import traceback
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

Handler = Callable[[dict[str, object]], Mapping[str, object]]


class CannotRun(Exception):
    """The check could not begin."""


class Silent(Exception):
    """No whole line came in time. The argument is what did come."""


class TooLong(Exception):
    """A line went past the limit. The argument is its start."""


class Ended(Exception):
    """No more lines will come. The argument says what the engine did."""


class Transport(Protocol):
    @property
    def stderr(self) -> str: ...
    def send(self, lines: Sequence[str]) -> None: ...
    def receive(self, timeout: float) -> bytes: ...
    def end_input(self) -> None: ...
    def has_exited(self, timeout: float) -> bool: ...
    def stop(self) -> None: ...


class InProcess:
    """Calls a handler for each request. It goes through JSON text, as a real engine does, and has no time limit."""

    def __init__(self, make_handler: Callable[[], Handler]) -> None:
        self._make_handler = make_handler
        self._handler: Handler | None = None
        self._requests: deque[str] = deque()
        self.stderr = ""

    def send(self, lines: Sequence[str]) -> None:
        self._requests += lines

    def receive(self, timeout: float) -> bytes:
        if not self._requests:
            raise Ended("finished")
        try:
            self._handler = self._handler or self._make_handler()
            return json.dumps(self._handler(json.loads(self._requests.popleft()))).encode()
        except (Exception, SystemExit) as error:
            self.stderr = traceback.format_exc(-5)
            raise Ended(f"raised {type(error).__name__}") from None

    def end_input(self) -> None:
        self._requests.clear()

    def has_exited(self, timeout: float) -> bool:
        return True

    def stop(self) -> None:
        self._handler = None
