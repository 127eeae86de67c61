"""The one guard on the files that a command writes. It runs before any work."""

import os
import tempfile
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from patchwork_ref.formats.errors import InputError, excerpt


def _same(one: str, other: str) -> bool:
    try:
        return os.path.samefile(one, other)
    except (OSError, ValueError):
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def _try_writing(output: str) -> None:
    path = Path(output).resolve()
    try:
        if os.path.lexists(path):
            os.close(os.open(path, os.O_WRONLY))
        folder = next(parent for parent in path.parents if os.path.lexists(parent))
        # The missing part of the path is tried in a folder of its own, so that a refusal leaves nothing behind.
        with tempfile.TemporaryDirectory(prefix=".", dir=folder) as scratch:
            draft = Path(scratch, path.relative_to(folder))
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.touch()
    except OSError as error:
        raise InputError(f"{excerpt(output, 200)}: cannot write it: {error.strerror}") from None


def guard(outputs: Iterable[str | None], inputs: Iterable[str | None] = ()) -> None:
    given = [output for output in outputs if output is not None]
    if "" in given:
        raise InputError("the name of a file to write is empty")
    if given.count("-") > 1:
        raise InputError("only one report can go to standard output")
    # Devices and pipes may be shared, and are not replaced.
    files = [path for path in given if path != "-" and (os.path.isfile(path) or not os.path.exists(path))]
    sources = [path for path in inputs if path and os.path.isfile(path)]
    for output in files:
        if any(_same(output, source) for source in sources):
            raise InputError(f"{output}: this is an input of the command, and would be overwritten")
    for one, other in combinations(files, 2):
        if _same(one, other):
            raise InputError(f"{other}: two reports would be written to this one file")
    for output in files:
        _try_writing(output)
