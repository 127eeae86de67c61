"""Starts a program so that whatever it starts in turn can be ended with it."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

# What Windows can start by itself, in the order that it tries them.
_ENDINGS = (".com", ".exe", ".bat", ".cmd")


def find_program(name: str) -> str:
    """As cmd.exe does: every ending in one folder, and then the next folder. `Popen` tries only `.exe`."""
    folders = [""] if os.path.dirname(name) else [os.curdir, *os.get_exec_path()]
    # Never the bare name: beside `gradlew.bat` there is a `gradlew` that only a POSIX shell can run.
    files = [name] if name.lower().endswith(_ENDINGS) else [name + ending for ending in _ENDINGS]
    paths = (os.path.join(folder.strip('"'), file) for folder in folders for file in files)
    return next(map(os.path.abspath, filter(os.path.isfile, paths)), name)


def _piped(command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    return subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, **options)


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _CREATE_SUSPENDED = 0x4
    _SET_QUOTA_AND_TERMINATE = 0x101
    _EXTENDED_LIMITS = 9
    _KILL_ON_CLOSE = 0x2000

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("process_limit", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE

    def _checked(result: int | None) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result

    class Family:
        """A job object. Windows ends its members when its handle closes, even if the runner is killed."""

        def __init__(self, command: Sequence[str]) -> None:
            # Suspended, so that it starts nothing before it is in the job. In a group of its own, so that
            # Ctrl-C reaches only the runner, and is not taken for a crash of the engine.
            flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            self.parent = _piped([find_program(command[0]), *command[1:]], creationflags=flags)
            try:
                self._job = _job_of(self.parent.pid)
                psutil.Process(self.parent.pid).resume()
            except BaseException:
                self.parent.kill()
                raise

        def note_members(self) -> None:
            """The job knows them."""

        def kill(self) -> None:
            _kernel.CloseHandle(self._job)
            self.parent.kill()

    def _job_of(pid: int) -> wintypes.HANDLE:
        job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_CLOSE)
        _checked(
            _kernel.SetInformationJobObject(
                job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
            )
        )
        process = wintypes.HANDLE(_checked(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid)))
        _checked(_kernel.AssignProcessToJobObject(job, process))
        _kernel.CloseHandle(process)
        return job

else:

    class Family:
        """A process group, and the descendants that were seen, since one may have left the group."""

        def __init__(self, command: Sequence[str]) -> None:
            self.parent = _piped(command, start_new_session=True)
            self._members: list[psutil.Process] = []

        def note_members(self) -> None:
            """They can be traced only while the parent lives."""
            if self.parent.poll() is None:
                with suppress(psutil.Error):
                    self._members += psutil.Process(self.parent.pid).children(recursive=True)

        def kill(self) -> None:
            # Or it could start another child between the look and the kill.
            self.parent.send_signal(signal.SIGSTOP)
            self.note_members()
            with suppress(OSError):
                os.killpg(self.parent.pid, signal.SIGKILL)
            for member in self._members:
                with suppress(psutil.Error):
                    member.kill()
            self.parent.kill()
