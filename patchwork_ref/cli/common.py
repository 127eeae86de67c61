"""What the commands share: exit codes, output and options."""

import json
import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

import click

from patchwork_ref.cli.outputs import Output, takes_standard_output
from patchwork_ref.conformance.protocol.transport import CannotRun
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import is_closed_pipe, write_text
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.render.styled import Text

HOLDS, BROKEN, COULD_NOT_RUN, INTERRUPTED = 0, 1, 2, 130
BAR_WIDTH = 30

# Why standard output could not be written, to be said once the reports are safe.
LOST_OUTPUT: list[str] = []


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _wants_colour(stream: TextIO) -> bool:
    return not os.environ.get("NO_COLOR") and (bool(os.environ.get("FORCE_COLOR")) or is_terminal(stream))


def _obeying_codes(stream: TextIO) -> Any:
    """A Windows console obeys colour codes only when it is asked to, and an old one needs them translated."""
    if sys.platform == "win32" and stream.isatty():
        from colorama import AnsiToWin32

        return AnsiToWin32(stream).stream
    return stream


def show_progress(line: str) -> None:
    """Replaces the terminal's last line."""
    if is_terminal(sys.stderr):
        click.echo(f"\r\x1b[K{line}", _obeying_codes(sys.stderr), nl=False, color=True)


def discard(stream: TextIO) -> None:
    """Sends the rest of a stream that has failed to nowhere. Or Python tries again as it exits, and complains."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_to(stream: TextIO, text: Text) -> None:
    """A reader that has gone, as `head` does, is no reason to lose the verdict or a report."""
    show_progress("")
    try:
        click.echo(text.ansi, _obeying_codes(stream), color=_wants_colour(stream))
    except OSError as error:
        discard(stream)
        if not is_closed_pipe(error) and stream is sys.stdout:
            LOST_OUTPUT.append(f"cannot write to standard output: {error.strerror}")


def say(text: Text | str) -> None:
    """A report that goes to standard output is alone there."""
    stream = sys.stderr if takes_standard_output() else sys.stdout
    print_to(stream, text if isinstance(text, Text) else Text(text))


def mention(text: str, label: str = "note", style: str = "yellow") -> None:
    """Further lines are marked as quoted, since they may be an engine's words or part of a file's name."""
    print_to(sys.stderr, Text.assemble((f"{label}: ", style), text.replace("\n", "\n  | ")))


def complain(message: str) -> None:
    mention(message, "error", "bold red")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    def show(done: int, total: int) -> None:
        bar = "#" * (BAR_WIDTH * done // max(done, total, 1))
        show_progress(f"{label} {bar:.<{BAR_WIDTH}} {done}/{total}")

    try:
        yield show
    finally:
        show_progress("")


def write_json(path: str | None, document: object) -> None:
    if path:
        write_text(path, json.dumps(document, indent=2) + "\n")


@contextmanager
def reporting(write: Callable[[str], object]) -> Iterator[None]:
    """If the job cannot run, its report says why."""
    try:
        yield
    except BaseException as error:
        with suppress(InputError):
            write(_why_stopped(error))
        raise


def _why_stopped(error: BaseException) -> str:
    if isinstance(error, InputError | CannotRun):
        return str(error)
    return f"{type(error).__name__}: {error}" if isinstance(error, Exception) else "it was interrupted"


def optional_ruleset(name: str | None) -> Ruleset | None:
    return None if name is None else load_ruleset(name)


class Seconds(click.FloatRange):
    name = "seconds"

    def __init__(self) -> None:
        super().__init__(0, 86_400, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds = float(super().convert(value, param, ctx))
        if math.isnan(seconds):
            self.fail("it must be a number", param, ctx)
        return seconds


OUTPUT = Output()

json_option = click.option("--json", "json_file", type=OUTPUT, help="Write the report as JSON.")
ruleset_option = click.option(
    "--ruleset",
    "ruleset_name",
    metavar="NAME|FILE",
    help="A ruleset file, or the built-in ruleset to assume.",
)
