"""What the commands share: exit codes, output and options."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.text import Text

from patchwork_ref.conformance.verify import verify
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.records import Entry, Record, first_moves, read_entries
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.legality import IllegalMove
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.render.safety import printable
from patchwork_ref.render.text import failure_text

HOLDS, BROKEN, COULD_NOT_RUN = 0, 1, 2


def say(text: Text | str) -> None:
    Console(soft_wrap=True).print(text if isinstance(text, Text) else Text(printable(text)))


def complain(message: str) -> None:
    Console(stderr=True, soft_wrap=True).print(Text.assemble(("error: ", "bold red"), printable(message)))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda done, total: None
        return
    columns = (TextColumn(label), BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def write_json(path: str | None, document: object) -> None:
    if path:
        write_text(path, json.dumps(document, indent=2) + "\n")


def keep_inputs(outputs: list[str | None], inputs: list[str]) -> None:
    for output in filter(None, outputs):
        if Path(output).is_file() and any(
            Path(path).is_file() and Path(output).samefile(path) for path in inputs
        ):
            raise InputError(f"{output}: this is an input of the command, and would be overwritten")


class Seconds(click.FloatRange):
    name = "seconds"

    def __init__(self) -> None:
        super().__init__(0, 86_400, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds = float(super().convert(value, param, ctx))
        if math.isnan(seconds):
            self.fail("it must be a number", param, ctx)
        return seconds


OUTPUT = click.Path(dir_okay=False)

json_option = click.option("--json", "json_file", type=OUTPUT, help="Write the report as JSON.")
ruleset_option = click.option(
    "--ruleset",
    metavar="NAME|FILE",
    callback=lambda ctx, param, value: None if value is None else load_ruleset(value),
    help="A ruleset file, or the built-in ruleset to assume.",
)
game_option = click.option(
    "--game", type=click.IntRange(1), metavar="N", help="Which game of the file, from 1."
)
move_option = click.option(
    "--move", type=click.IntRange(0), metavar="N", help="The position after N moves.  [default: the last]"
)


def entries(path: str, ruleset: Ruleset | None, game: int | None) -> Iterator[Entry]:
    """One game of a file, or else all of them."""
    number = 0
    for number, entry in enumerate(read_entries(path, ruleset), 1):
        if game in (None, number):
            if isinstance(entry, InputError):
                raise entry
            yield entry
            if game:
                return
        last = entry
    if game:
        raise (
            last
            if isinstance(last, InputError)
            else InputError(f"{path}: there is no game {game}, only {number}")
        )


def legal_prefix(entry: Entry, move: int | None) -> Record:
    """The game up to a move. If that is not legal, says why and exits."""
    record = entry.record
    if move is not None and move > len(record.moves):
        raise InputError(f"{entry.place}: there is no move {move}, only {len(record.moves)}")
    game = record if move is None else first_moves(record, move)
    try:
        game.states()
    except IllegalMove:
        failure = verify(Entry(entry.place, game, (None,) * len(game.moves), None, None))
        assert failure
        say(failure_text(failure))
        raise SystemExit(BROKEN) from None
    return game
