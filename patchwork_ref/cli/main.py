"""The `patchwork-ref` command."""

import gc
import io
import os
import signal
import sys
from importlib import import_module

import click

from patchwork_ref import __version__
from patchwork_ref.cli import MODULES
from patchwork_ref.conformance.protocol.transport import CannotRun
from patchwork_ref.formats.errors import InputError, excerpt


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
    from patchwork_ref.cli.common import COULD_NOT_RUN, complain

    complain(why)
    try:
        sys.stdout.flush()
    except OSError:
        # Or Python tries again as it exits, and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return COULD_NOT_RUN


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):
        # Leaving by an exception stops the children and clears away half-written files.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, frame: sys.exit(128 + number))
    try:
        status = main(prog_name="patchwork-ref", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except click.Abort:
        status = 128 + signal.SIGINT
    except (InputError, CannotRun) as error:
        status = _could_not_run(str(error))
    except OSError as error:
        status = _could_not_run(
            f"{f'{excerpt(str(error.filename), 200)}: ' * bool(error.filename)}{error.strerror}"
        )
    if (common := sys.modules.get("patchwork_ref.cli.common")) and common.LOST_OUTPUT:
        status = _could_not_run(common.LOST_OUTPUT[0])
    # Or Python searches all that the run built for cycles before it exits.
    gc.freeze()
    sys.exit(status)
