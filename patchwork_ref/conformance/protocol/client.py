"""The runner's side of the protocol: one engine, started again whenever it breaks."""

import codecs
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from time import monotonic
from typing import TypeVar

from patchwork_ref.conformance.model.trace import Breach
from patchwork_ref.conformance.protocol.messages import HELLO, PROTOCOL, Hello, decode, not_one_line
from patchwork_ref.conformance.protocol.transport import CannotRun, Ended, Silent, TooLong, Transport
from patchwork_ref.formats.errors import excerpt

T = TypeVar("T")

STARTUP_FACTOR = 3
# More requests at once than fill an input buffer.
TRIAL_REQUESTS = 64
MAX_STRAY_LINES = 10_000

_FLUSH_WAIT = 0.5
_GLANCE = 0.001
_SURPLUS = "The engine wrote more lines than it got requests."
_NOT_FLUSHED = (
    "The reply came only once the engine's input was closed. Flush standard output after every reply, "
    "and answer each line as it comes."
)
_QUIET_FLAGS = (
    "A build tool's banner counts too: use `npm start --silent`, or `gradle run --quiet --console=plain`."
)
_BANNER = f"The engine wrote other lines before its answer. {_QUIET_FLAGS}"


def _text(line: bytes) -> str:
    return excerpt(line[:8000].decode(errors="replace"), 2000)


def _is_stray(line: bytes) -> bool:
    """Debug text, which can be skipped. Broken JSON cannot: it may be the reply."""
    return not line.startswith(b'{"') and line.removeprefix(codecs.BOM_UTF8).lstrip()[:1] != b"{"


class Client:
    def __init__(
        self,
        launch: Callable[[], Transport],
        timeout: float,
        log: Callable[[str, str], object] | None = None,
        time_limit: float | None = None,
    ) -> None:
        """Once `time_limit` is up, it raises `KeyboardInterrupt` in place of waiting for any reply."""
        self._time_limit, self._end = time_limit, monotonic() + (time_limit or inf)
        self._launch, self._timeout, self._log = launch, timeout, log
        self._engine: Transport | None = None
        self._ahead: deque[str] = deque()
        self._game: list[str] = []
        self.hello = Hello(PROTOCOL)
        # Breaches that belong to no game: around `hello`, and at the end of input.
        self.breaches: dict[str, Breach] = {}
        # Breaches after which the run could go on. The caller takes them away.
        self.slips: list[Breach] = []
        self.out_of_step = self.seen_to_exit = False
        self.launches = 0
        self.seconds_starting = 0.0

    def greet(self) -> bool:
        """Starts the engine for the first time. False if its answer was malformed."""
        try:
            self._start()
        except Breach as breach:
            if breach.rule == "protocol.reply-fields" or breach.endless:
                self.breaches[breach.rule] = breach
                return False
            wrote = f"\nIts standard output:\n{breach.reply}" if breach.reply else ""
            said = f"\nIts standard error:\n{breach.stderr.rstrip()}" if breach.stderr else ""
            raise CannotRun(f"no answer to hello. {breach.message}{wrote}{said}") from None
        if self.hello.protocol != PROTOCOL:
            raise CannotRun(f"the engine speaks protocol {self.hello.protocol}, and this runner {PROTOCOL}")
        return True

    def ask(self, request: str, read: Callable[[bytes], T], opens_game: bool = False) -> T:
        """Raises `Breach`, after which the next request goes to a new process."""
        if self._ahead and self._ahead[0] != request:
            # What was sent ahead is no longer wanted, and its replies must not be taken for this one's.
            self.stop()
        engine = self._engine or self._start()
        if self._ahead:
            self._ahead.popleft()
        else:
            engine.send([request])
        if opens_game:
            self._game.clear()
        self._game.append(request)
        line, known = b"", len(self.slips)
        try:
            line, strays = self._receive(engine, request, self._timeout)
            if strays:
                self.slips.append(self._described(not_one_line(), request, strays))
            value = read(line)
        except Breach as breach:
            raise self._broken(breach, request, line) from None
        for slip in self.slips[known:]:
            self._described(slip, request, line)
        return value

    def send_ahead(self, requests: Sequence[str]) -> None:
        """The caller then asks these, in the same order."""
        # If the engine does not start, `ask` tries again and reports it.
        with suppress(Breach):
            (self._engine or self._start()).send(requests)
            self._ahead += requests

    def takes_batches(self, opening: str, read: Callable[[bytes], object]) -> bool:
        """Whether the engine copes with many requests at once. Raises `Breach` if it broke for another reason."""

        def attempt(at_once: bool) -> Breach | None:
            timeout, self._timeout = self._timeout, min(self._timeout, 1) if at_once else self._timeout
            try:
                if at_once:
                    self.send_ahead([opening] * TRIAL_REQUESTS)
                for _ in range(TRIAL_REQUESTS):
                    self.ask(opening, read, opens_game=True)
            except Breach as breach:
                return breach
            finally:
                self._timeout = timeout
            return None

        if (first := attempt(at_once=True)) is None:
            return True
        if alone := attempt(at_once=False):
            raise alone
        # Silence may be slowness. Anything else that does not come back was no matter of batches.
        if first.rule not in HANGS and attempt(at_once=True) is None:
            raise first
        return False

    def is_in_step(self) -> bool:
        """Call it when no reply is awaited. A reply that is there all the same belongs to no request."""
        with suppress(Ended, Silent, TooLong):
            if self._engine and not self._ahead and not _is_stray(line := self._engine.receive(_GLANCE)):
                self.out_of_step, breach = True, Breach("protocol.one-line", _SURPLUS)
                self.breaches.setdefault(breach.rule, self._broken(breach, [HELLO, *self._game][-1], line))
        return not self.out_of_step

    def finish(self) -> None:
        """Ends the input, and sees that the engine exits with nothing more to say."""
        if not (engine := self._engine) or self._ahead or "protocol.exits" in self.breaches:
            return self.stop()
        engine.end_input()
        breach, line = None, b""
        try:
            line = engine.receive(self._timeout)
            self.out_of_step |= not _is_stray(line)
            breach = Breach("protocol.one-line", _SURPLUS)
        except (Ended, Silent, TooLong) as reason:
            if not engine.has_exited(self._timeout if isinstance(reason, Ended) else 0):
                breach = Breach(
                    "protocol.exits", f"The engine still ran {self._timeout:g} s after its input ended."
                )
        self.seen_to_exit |= breach is None
        if breach:
            self.breaches.setdefault(breach.rule, self._broken(breach, "(end of input)", line))
        self.stop()

    def stop(self) -> None:
        engine, self._engine = self._engine, None
        self._ahead.clear()
        if engine:
            engine.stop()

    def _start(self) -> Transport:
        began, line = monotonic(), b""
        engine = self._engine = self._launch()
        self.launches += 1
        self._game.clear()
        engine.send([HELLO])
        try:
            line, strays = self._receive(engine, HELLO, self._timeout * STARTUP_FACTOR)
            self.hello = decode(line, Hello)
        except Breach as breach:
            raise self._broken(breach, HELLO, line) from None
        finally:
            self.seconds_starting += monotonic() - began
        if strays:
            self.breaches.setdefault(
                "protocol.one-line", Breach("protocol.one-line", _BANNER, _text(strays), HELLO)
            )
        return engine

    def _receive(self, engine: Transport, request: str, limit: float) -> tuple[bytes, bytes]:
        """The reply, and any stray lines before it."""
        if self._log:
            self._log(">", request)
        deadline = min(self._in_time() + limit, self._end)
        strays: list[bytes] = []
        try:
            while len(strays) < MAX_STRAY_LINES:
                line = engine.receive(deadline - monotonic())
                if self._log:
                    self._log("<", line.decode(errors="replace"))
                if not _is_stray(line):
                    return line, _shown(strays) if strays else b""
                strays.append(line[:200])
        except TooLong as error:
            message = "The engine wrote over 1 MB without ending the line."
            raise Breach("protocol.one-line", message, _text(error.args[0]), endless=True) from None
        except Ended as ended:
            if not strays or request != HELLO:
                message = f"The engine {ended} before it answered."
                raise Breach("protocol.stays-up", message, _text(_shown(strays))) from None
        except Silent as silence:
            self._in_time()
            if not strays:
                raise self._why_silent(engine, silence.args[0], limit) from None
        breach = not_one_line()
        if request == HELLO:
            breach.message += f" {_QUIET_FLAGS}"
        breach.reply = _text(_shown(strays))
        raise breach

    def _in_time(self) -> float:
        if (now := monotonic()) >= self._end:
            raise KeyboardInterrupt(f"the time limit of {self._time_limit:g} s was up")
        return now

    def _described(self, breach: Breach, request: str, line: bytes) -> Breach:
        breach.request = breach.request or request
        breach.reply = breach.reply or _text(line)
        return breach

    def _broken(self, breach: Breach, request: str, line: bytes) -> Breach:
        engine = self._engine
        self.stop()
        breach.stderr = engine.stderr if engine else ""
        # It is kept for the report, but the frames behind it may hold a huge reply.
        breach.__traceback__ = breach.__context__ = None
        return self._described(breach, request, line)

    def _why_silent(self, engine: Transport, partial: bytes, limit: float) -> Breach:
        if partial:
            return Breach(
                "protocol.answers", f"After {limit:g} s the reply still had no line end.", _text(partial)
            )
        engine.end_input()
        with suppress(Ended, Silent, TooLong):
            line = engine.receive(_FLUSH_WAIT)
            if self._holds_replies_back(limit):
                return Breach("protocol.flush", _NOT_FLUSHED, _text(line))
        return Breach("protocol.answers", f"No reply came within {limit:g} s. --timeout allows more.")

    def _holds_replies_back(self, limit: float) -> bool:
        """A reply that is merely late also comes after the input ends. So ask again, and end the input sooner."""
        engine, requests = self._launch(), [HELLO, *self._game]
        waiting, deadline = len(requests), monotonic() + limit * 0.6 + self.seconds_starting / self.launches
        try:
            engine.send(requests)
            with suppress(Silent):
                while waiting:
                    waiting -= not _is_stray(engine.receive(deadline - monotonic()))
                return False
            engine.end_input()
            deadline = monotonic() + limit * 0.2
            while waiting:
                waiting -= not _is_stray(engine.receive(deadline - monotonic()))
            return True
        except (Ended, Silent, TooLong):
            return False
        finally:
            engine.stop()


HANGS = ("protocol.answers", "protocol.flush")


def _shown(lines: list[bytes]) -> bytes:
    return b"\n".join(line if line.strip() else b"(a blank line)" for line in lines[:20])
