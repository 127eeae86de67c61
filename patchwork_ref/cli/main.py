"""The `patchwork-ref` command."""

import gc
import io
import signal
import sys
from importlib import import_module

import click

from patchwork_ref import __version__
from patchwork_ref.cli import MODULES
from patchwork_ref.cli.outputs import clear_old
from patchwork_ref.conformance.protocol.transport import CannotRun
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.render.safety import printable


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        command: click.Command = getattr(import_module(f"patchwork_ref.cli.{MODULES[cmd_name]}"), cmd_name)
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="patchwork-ref %(version)s")
def main() -> None:
    """The executable specification of the board game Patchwork.

    Exit status: 0 if all holds, 1 if a rule is broken or a theorem is not established, and 2 if the job
    could not run.
    """


def _could_not_run(why: str) -> int:
    from patchwork_ref.cli.common import COULD_NOT_RUN, complain, discard

    complain(why)
    try:
        sys.stdout.flush()
    except OSError:
        discard(sys.stdout)
    return COULD_NOT_RUN


def _show(error: click.ClickException) -> None:
    """Click quotes some arguments as they are, with whatever a terminal would obey."""
    shown = io.StringIO()
    error.show(shown)
    text = shown.getvalue()
    for argument in filter(str.strip, sys.argv[1:]):
        text = text.replace(argument, excerpt(argument, len(argument)))
    click.echo(printable(text), err=True, nl=False)


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        # Leaving by an exception stops the children and clears away half-written files.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, frame: sys.exit(128 + number))
    try:
        clear_old(sys.argv[1:])
        status = main(prog_name="patchwork-ref", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        _show(error)
        status = error.exit_code
    except click.Abort:
        status = 128 + signal.SIGINT
    except (InputError, CannotRun) as error:
        status = _could_not_run(str(error))
    except OSError as error:
        place = f"{excerpt(str(error.filename), 200)}: " if error.filename else ""
        status = _could_not_run(f"{place}{error.strerror}")
    if (common := sys.modules.get("patchwork_ref.cli.common")) and common.LOST_OUTPUT:
        status = _could_not_run(common.LOST_OUTPUT[0])
    # Or Python searches all that the run built for cycles before it exits.
    gc.freeze()
    sys.exit(status)
