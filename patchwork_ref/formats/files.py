"""Opening text as people save it, and writing files whole or not at all."""

import errno
import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from patchwork_ref.formats.errors import InputError, excerpt

MAX_DOCUMENT = 1_000_000

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package when installed, beside it in a checkout.
SPEC = _PACKAGE / "spec" if (_PACKAGE / "spec").is_dir() else _PACKAGE.parent / "spec"


@contextmanager
def open_text(path: str | Path) -> Iterator[TextIO]:
    """Open a file, or standard input for `-`, whatever its encoding and line ends."""
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as raw:
            # Only comments and names can hold other than ASCII, so a legacy encoding loses nothing.
            yield io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), errors="replace")
    except OSError as error:
        raise InputError(f"{excerpt(str(path), 200)}: cannot read it: {error.strerror}") from None


def read_text(path: str | Path) -> str:
    with open_text(path) as stream:
        text = stream.read(MAX_DOCUMENT + 1)
    if len(text) > MAX_DOCUMENT:
        raise InputError(f"{path}: the file is over the limit of {MAX_DOCUMENT:,} characters")
    return text


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument."""
    return error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


class _Pipe(io.FileIO):
    """A reader that has gone, as `head` does, has all that it wanted, and the work goes on."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if is_closed_pipe(error):
                return len(data)
            raise


def _as_text(raw: io.FileIO) -> TextIO:
    return io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", errors="backslashreplace", newline="\n")


@contextmanager
def atomic_writer(path: str | Path, keep: bool = False) -> Iterator[TextIO]:
    """Write a file that appears only once it is whole, or with `keep` also when the work fails.

    Missing folders are made, and `-` is standard output.
    """
    try:
        if path == "-" and sys.stdout.isatty():
            yield sys.stdout
        elif path == "-":
            # Not through `sys.stdout`, which has the system's encoding and line ends.
            with _as_text(_Pipe(sys.stdout.fileno(), "w", closefd=False)) as stream:
                yield stream
        elif Path(path).exists() and not Path(path).is_file():
            # A device or a pipe must not be replaced.
            with _as_text(_Pipe(path, "w")) as stream:
                yield stream
        else:
            target = Path(path).resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.tmp")
            with ExitStack() as cleanup:
                stream = _as_text(io.FileIO(draft, "w"))
                cleanup.callback(draft.unlink, missing_ok=True)
                if keep:
                    cleanup.callback(os.replace, draft, target)
                with stream:
                    yield stream
                if not keep:
                    os.replace(draft, target)
    except OSError as error:
        raise InputError(f"{excerpt(str(path), 200)}: cannot write it: {error.strerror}") from None


def write_text(path: str | Path, text: str) -> None:
    with atomic_writer(path) as stream:
        stream.write(text)
