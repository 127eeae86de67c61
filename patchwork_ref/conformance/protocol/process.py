"""The engine's process. Threads do the waiting, since only POSIX can poll a pipe."""

import os
import shutil
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, Full, Queue, SimpleQueue
from threading import Thread
from time import monotonic
from typing import IO

import psutil

from patchwork_ref.conformance.protocol.transport import CannotRun, Ended, Silent, TooLong

MAX_REPLY = 1_000_000
STDERR_TAIL = 2000

_CHUNK = 1 << 19
_POLL = 0.05
# How long to wait for the last output of an engine that has exited, if a child of it keeps the pipe open.
_LINGER = 0.5


def find_program(name: str, windows: bool = sys.platform == "win32") -> str:
    """Before Python 3.12, `which` tries no extension for a name with a folder, such as `.\\gradlew`."""
    extensions = os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").split(";") if windows else []
    # The extensions go first: beside `gradlew.bat` there is a `gradlew` that only a POSIX shell can run.
    found = (shutil.which(name + extension.lower()) for extension in [*extensions, ""])
    return next(filter(None, found), name)


class EngineProcess:
    def __init__(self, command: Sequence[str]) -> None:
        try:
            self._child = subprocess.Popen(
                [find_program(command[0]), *command[1:]],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=sys.platform != "win32",
            )
        except OSError as error:
            advice = " Give its words separately, without quotes." if " " in command[0] else ""
            raise CannotRun(f"cannot start {command[0]!r}: {error.strerror}.{advice}") from None
        _widen(self._child.stdout)
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        # Bounded, so that an engine which floods its output blocks instead of filling our memory.
        self._incoming: Queue[bytes] = Queue(32)
        self._lines: deque[bytes] = deque()
        self._partial = self._stderr = b""
        self._at_end = self._stopped = False
        self._family: list[psutil.Process] = []
        self._stderr_reader = _pump(self._read_stderr, self._child.stderr)
        _pump(self._read_stdout, self._child.stdout)
        _pump(self._write, self._child.stdin)

    @property
    def stderr(self) -> str:
        return self._stderr.decode(errors="replace")

    def send(self, lines: Sequence[str]) -> None:
        self._outgoing.put(("\n".join(lines) + "\n").encode())

    def end_input(self) -> None:
        self._note_family()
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
        if self._child.poll() is None:
            # Or it could start another child between the look and the kill.
            with suppress(psutil.Error):
                psutil.Process(self._child.pid).suspend()
        self._note_family()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        for member in self._family:
            with suppress(psutil.Error):
                member.kill()
        self._child.kill()
        self._child.wait()
        self._outgoing.put(None)
        self._stderr_reader.join(_LINGER)
        # Unread output can be megabytes, and a run may restart its engine many times.
        self._incoming, self._lines, self._partial = Queue(1), deque(), b""

    def _note_family(self) -> None:
        """Descendants can be traced only while the engine lives, and may have left its process group."""
        if self._child.poll() is None:
            with suppress(psutil.Error):
                self._family += psutil.Process(self._child.pid).children(recursive=True)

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
        self._note_family()  # By its first output, an engine has usually started its helpers.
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
