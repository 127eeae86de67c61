"""The runner's side of the protocol: one engine, started again whenever it breaks."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import monotonic
from typing import TypeVar

from patchwork_ref.conformance.messages import HELLO, PROTOCOL, Fault, Hello, decode
from patchwork_ref.conformance.transport import CannotRun, Ended, Silent, TooLong, Transport
from patchwork_ref.formats.errors import excerpt

T = TypeVar("T")

STARTUP_FACTOR = 3
_FLUSH_WAIT = 0.5
_NOT_FLUSHED = (
    "The reply came only once the engine's input was closed. Flush standard output after every reply, "
    "and answer each line as it comes."
)


def _text(line: bytes) -> str:
    return excerpt(line[:8000].decode(errors="replace"), 2000)


class Client:
    def __init__(
        self, launch: Callable[[], Transport], timeout: float, log: Callable[[str, str], object] | None = None
    ) -> None:
        self._launch, self._timeout, self._log = launch, timeout, log
        self._engine: Transport | None = None
        self._ahead: deque[str] = deque()
        self._cancelled = False
        self.hello = Hello(PROTOCOL)
        # Breaches that belong to no game: around `hello`, and at the end of input.
        self.faults: dict[str, Fault] = {}
        self.out_of_step = self.seen_to_exit = False
        self.seconds_starting = 0.0

    def greet(self) -> bool:
        """Starts the engine for the first time. False if its answer was malformed."""
        try:
            self._start()
        except Fault as fault:
            if fault.rule == "protocol.reply-fields" or fault.endless:
                self.faults[fault.rule] = fault
                return False
            wrote = f"\nIts standard output: {fault.reply}" if fault.reply else ""
            said = f"\nIts standard error:\n{fault.stderr.rstrip()}" if fault.stderr else ""
            raise CannotRun(f"no answer to hello. {fault.message}{wrote}{said}") from None
        if self.hello.protocol != PROTOCOL:
            raise CannotRun(f"the engine speaks protocol {self.hello.protocol}, and this runner {PROTOCOL}")
        return True

    def ask(self, request: str, read: Callable[[bytes], T]) -> T:
        """Raises `Fault`, after which the next request goes to a new process."""
        engine = self._engine or self._start()
        if self._ahead:
            self._ahead.popleft()
        else:
            engine.send([request])
        line = b""
        try:
            line = self._receive(engine, request, self._timeout)
            return read(line)
        except Fault as fault:
            raise self._broken(fault, request, line) from None

    @property
    def is_ahead(self) -> bool:
        return bool(self._ahead)

    def send_ahead(self, requests: Sequence[str]) -> None:
        """The caller then asks these in the same order, or calls `catch_up`."""
        (self._engine or self._start()).send(requests)
        self._ahead += requests

    def catch_up(self) -> None:
        """Drops the replies to what was sent ahead. They follow a wrong state, so they prove nothing."""
        with suppress(Fault):
            while self._ahead:
                self.ask(self._ahead[0], len)

    def takes_batches(self, request: str, read: Callable[[bytes], object]) -> bool:
        """Whether the engine copes with many requests written at once, more than fill an input buffer."""
        timeout, self._timeout = self._timeout, min(self._timeout, 1)
        try:
            self.send_ahead([request] * 64)
            while self._ahead:
                self.ask(request, read)
        except Fault:
            return False
        finally:
            self._timeout = timeout
        return True

    def finish(self) -> None:
        """Ends the input, and sees that the engine exits with nothing more to say."""
        if not (engine := self._engine):
            return
        engine.end_input()
        fault, line = None, b""
        try:
            line = engine.receive(self._timeout)
            self.out_of_step |= line.startswith(b"{")
            fault = Fault("protocol.one-line", "The engine wrote more lines than it got requests.")
        except (Ended, Silent, TooLong) as reason:
            if not engine.has_exited(self._timeout if isinstance(reason, Ended) else 0):
                fault = Fault(
                    "protocol.exits", f"The engine still ran {self._timeout:g} s after its input ended."
                )
        self.seen_to_exit |= fault is None
        if fault:
            self.faults.setdefault(fault.rule, self._broken(fault, "(end of input)", line))
        self.stop()

    def renew(self) -> None:
        """The next request goes to a new process."""
        if "protocol.exits" in self.faults:
            self.stop()
        self.finish()

    def stop(self) -> None:
        engine, self._engine = self._engine, None
        self._ahead.clear()
        if engine:
            engine.stop()

    def cancel(self) -> None:
        """Stops for good. Another thread may be in the middle of a request."""
        self._cancelled = True
        self.stop()

    def _start(self) -> Transport:
        began = monotonic()
        engine = self._engine = None if self._cancelled else self._launch()
        if self._cancelled or not engine:
            self.stop()
            raise CannotRun("the run was stopped")
        engine.send([HELLO])
        limit, line, banner = self._timeout * STARTUP_FACTOR, b"", None
        try:
            while True:
                line = self._receive(engine, HELLO, limit, began)
                try:
                    self.hello = decode(line, Hello)
                    break
                except Fault as fault:
                    if fault.rule != "protocol.one-line" or monotonic() > began + limit:
                        raise
                    # The answer may yet follow a banner.
                    banner = banner or Fault(fault.rule, fault.message, _text(line), HELLO)
        except Fault as fault:
            raise self._broken(banner or fault, HELLO, line) from None
        finally:
            self.seconds_starting += monotonic() - began
        if banner:
            self.faults.setdefault(banner.rule, banner)
        return engine

    def _receive(self, engine: Transport, request: str, limit: float, since: float | None = None) -> bytes:
        if self._log:
            self._log(">", request)
        try:
            line = engine.receive(limit if since is None else since + limit - monotonic())
        except Ended as ended:
            raise Fault("protocol.stays-up", f"The engine {ended} before it answered.") from None
        except TooLong as error:
            message = "The engine wrote over 1 MB without ending the line."
            raise Fault("protocol.one-line", message, _text(error.args[0]), endless=True) from None
        except Silent as silence:
            raise _why_silent(engine, silence.args[0], limit) from None
        if self._log:
            self._log("<", line.decode(errors="replace"))
        return line

    def _broken(self, fault: Fault, request: str, line: bytes) -> Fault:
        engine = self._engine
        self.stop()
        fault.request = fault.request or request
        fault.reply = fault.reply or _text(line)
        fault.stderr = engine.stderr if engine else ""
        return fault


def _why_silent(engine: Transport, partial: bytes, limit: float) -> Fault:
    if partial:
        return Fault(
            "protocol.answers", f"After {limit:g} s the reply still had no line end.", _text(partial)
        )
    engine.end_input()
    with suppress(Ended, Silent, TooLong):
        line = engine.receive(_FLUSH_WAIT)
        if engine.has_exited(_FLUSH_WAIT):
            return Fault("protocol.flush", _NOT_FLUSHED, _text(line))
    return Fault("protocol.answers", f"No reply came within {limit:g} s. --timeout allows more.")
