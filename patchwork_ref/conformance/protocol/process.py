"""The engine's process. Threads do the waiting, since only POSIX can poll a pipe."""

import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, Full, Queue, SimpleQueue
from threading import Thread
from time import monotonic
from typing import IO

from patchwork_ref.conformance.protocol.children import Family
from patchwork_ref.conformance.protocol.transport import CannotRun, Ended, Silent, TooLong

MAX_REPLY = 1_000_000
STDERR_TAIL = 2000

_CHUNK = 1 << 19
_POLL = 0.05
# How long to wait for the last output of an engine that has exited, if a child of it keeps the pipe open.
_LINGER = 0.5


class EngineProcess:
    def __init__(self, command: Sequence[str]) -> None:
        try:
            self._family = Family(command)
        except OSError as error:
            advice = " Give its words separately, without quotes." if " " in command[0] else ""
            raise CannotRun(f"cannot start {command[0]!r}: {error.strerror}.{advice}") from None
        self._child = self._family.parent
        _widen(self._child.stdout)
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        # Bounded, so that an engine which floods its output blocks instead of filling our memory.
        self._incoming: Queue[bytes] = Queue(32)
        self._lines: deque[bytes] = deque()
        self._partial = self._stderr = b""
        self._at_end = self._stopped = False
        self._stderr_reader = _pump(self._read_stderr, self._child.stderr)
        _pump(self._read_stdout, self._child.stdout)
        _pump(self._write, self._child.stdin)

    @property
    def stderr(self) -> str:
        return self._stderr.decode(errors="replace")

    def send(self, lines: Sequence[str]) -> None:
        self._outgoing.put(("\n".join(lines) + "\n").encode())

    def end_input(self) -> None:
        self._family.note_members()
        self._outgoing.put(None)

    def receive(self, timeout: float) -> bytes:
        if self._lines:
            return self._lines.popleft()
        deadline, exited = monotonic() + timeout, False
        while not self._lines:
            if len(self._partial) > MAX_REPLY:
                raise TooLong(self._partial)
            if self._at_end or (exited and monotonic() > deadline):
                if self._partial:
                    line, self._partial = self._partial, b""
                    return line
                raise Ended(self._how_it_ended(deadline))
            if monotonic() > deadline:
                raise Silent(self._partial)
            try:
                chunk = self._incoming.get(timeout=_POLL)
            except Empty:
                if not exited and self._child.poll() is not None:
                    deadline, exited = min(deadline, monotonic() + _LINGER), True
                continue
            self._at_end = not chunk
            *lines, self._partial = (self._partial + chunk).split(b"\n")
            self._lines += lines
        return self._lines.popleft()

    def has_exited(self, timeout: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(timeout)
        return self._child.returncode is not None

    def stop(self) -> None:
        """Ends the engine and all that it started."""
        if self._stopped:
            return
        self._stopped = True
        self._family.kill()
        self._child.wait()
        self._outgoing.put(None)
        self._stderr_reader.join(_LINGER)
        # Unread output can be megabytes, and a run may restart its engine many times.
        self._incoming, self._lines, self._partial = Queue(1), deque(), b""

    def _how_it_ended(self, deadline: float) -> str:
        if not self.has_exited(max(_POLL, min(_LINGER, deadline - monotonic()))):
            return "closed its standard output"
        status = self._child.returncode
        return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"

    def _write(self, pipe: IO[bytes]) -> None:
        while data := self._outgoing.get():
            while data:
                data = data[pipe.write(data) :]

    def _read_stdout(self, pipe: IO[bytes]) -> None:
        chunk = pipe.read(_CHUNK)
        self._family.note_members()  # By its first output, an engine has usually started its helpers.
        while not self._stopped:
            with suppress(Full):
                self._incoming.put(chunk, timeout=_POLL)
                if not chunk:
                    return
                chunk = pipe.read(_CHUNK)

    def _read_stderr(self, pipe: IO[bytes]) -> None:
        while chunk := pipe.read(_CHUNK):
            self._stderr = (self._stderr + chunk[-STDERR_TAIL:])[-STDERR_TAIL:]


def _widen(pipe: IO[bytes] | None) -> None:
    """Our reader runs only when the judging pauses. With the usual small pipe, the engine would wait for it."""
    if sys.platform == "linux" and pipe:
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _CHUNK)


def _pump(work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> Thread:
    def run() -> None:
        assert pipe
        # A broken pipe means that the engine has gone, which `receive` reports.
        with suppress(OSError), pipe:
            work(pipe)

    thread = Thread(target=run, daemon=True)
    thread.start()
    return thread
