"""The files that a command writes. Before any work, old ones are cleared away and bad paths are refused."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from patchwork_ref.cli import MODULES
from patchwork_ref.cli.kinds import Kind, is_ours, kind_written, may_replace
from patchwork_ref.formats.dumps import clear_dumps
from patchwork_ref.formats.errors import InputError, excerpt

_STANDARD_OUTPUT = ("-", "/dev/stdout")
_TAKEN = "patchwork_ref.standard_output_is_taken"


class Output(click.Path):
    """The type of an option that names a file to write, or `-` for standard output."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, readable=False, allow_dash=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        assert param and ctx
        if value in _STANDARD_OUTPUT:
            ctx.meta[_TAKEN] = True
            return "-"
        path, option = str(super().convert(value, param, ctx)), param.opts[0]
        kind = kind_written(ctx.command.name or "", option)
        if kind and not may_replace(path, kind):
            raise InputError(
                f"{excerpt(path, 200)}: this is no {kind.noun} of ours, and would be overwritten. "
                f"Give {option} the name of the file to write, or delete that one."
            )
        return path


def takes_standard_output() -> bool:
    """Whether the running command sends a report there."""
    context = click.get_current_context(silent=True)
    return bool(context and context.meta.get(_TAKEN))


def clear_old(arguments: Sequence[str]) -> None:
    """Removes what an earlier run wrote where this one is to write, or it could be read as this run's.

    It goes by the bare words of the command line, since Click may yet refuse them.
    """
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    own = words[: words.index("--")] if "--" in words else words
    if "--help" in own or "-h" in own:
        return
    command = next((word for word in own if word in MODULES), "")
    outputs: dict[int, Kind] = {}
    for place, option in enumerate(own[:-1], 1):
        if kind := kind_written(command, option):
            outputs[place] = kind
        elif (command, option) == ("check", "--dump"):
            clear_dumps(Path(own[place]))
    others = [word for place, word in enumerate(words) if place not in outputs]
    for place, kind in outputs.items():
        path = own[place]
        if path not in _STANDARD_OUTPUT and is_ours(path, kind) and not _is_among(path, others):
            # If it cannot be removed, `guard` says that it cannot be written.
            with suppress(OSError):
                if os.access(path, os.W_OK):
                    Path(path).resolve().unlink()


def _is_among(path: str, inputs: Iterable[str]) -> bool:
    return any(_is_standard_input(path) if other == "-" else _same(path, other) for other in inputs)


def _is_standard_input(path: str) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(0))
    except OSError:
        return False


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
    sources = [path for path in inputs if path and (path == "-" or os.path.isfile(path))]
    for output in files:
        if _is_among(output, sources):
            raise InputError(f"{output}: this is an input of the command, and would be overwritten")
    for one, other in combinations(files, 2):
        if _same(one, other):
            raise InputError(f"{other}: two reports would be written to this one file")
    for output in files:
        _try_writing(output)
