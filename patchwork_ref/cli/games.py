"""The commands that work on game records: `verify`, `show`, `perft` and `export`."""

from collections.abc import Iterator
from pathlib import Path

import click

from patchwork_ref.cli import common
from patchwork_ref.conformance import export as exporting
from patchwork_ref.conformance import verify as verifying
from patchwork_ref.conformance.report import Report
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.jsonstream import FORMAT
from patchwork_ref.formats.records import read_entries
from patchwork_ref.formats.rulesets import builtin_rulesets, load_ruleset
from patchwork_ref.game import listing
from patchwork_ref.game.events import counted
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.render import text
from patchwork_ref.render.svg import game_svg

# Later failures are printed without their picture, so that a long file stays readable.
DRAWN = 3
MAX_DEPTH = 200


def _files(paths: tuple[str, ...]) -> Iterator[str]:
    for path in paths:
        inside = sorted(Path(path).glob("*.json*")) if Path(path).is_dir() else []
        yield from [str(file) for file in inside] or [path]


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@common.ruleset_option
@common.json_option
def verify(files: tuple[str, ...], ruleset: Ruleset | None, json_file: str | None) -> int:
    """Check game records, with no adapter.

    FILE may also be a folder of such files, or - for standard input.
    """
    paths, report = list(_files(files)), Report()
    common.keep_inputs([json_file], paths)
    failed = unread = 0
    for path in paths:
        for entry in read_entries(path, ruleset):
            if isinstance(entry, InputError):
                unread += 1
                common.complain(str(entry))
                report.errors += [str(entry)] if json_file else []
                continue
            report.games += 1
            if failure := verifying.verify(entry):
                failed += 1
                common.say(text.failure_text(failure, drawn=failed <= DRAWN))
                report.failures += [failure] if json_file else []
    verdict = "FAIL" if failed or unread else "PASS"
    skipped = f", {unread} could not be read" if unread else ""
    common.say(f"{verdict} {counted(report.games, 'game')} checked, {failed} broke a rule{skipped}")
    common.write_json(json_file, report.to_json())
    return common.COULD_NOT_RUN if unread else common.BROKEN if failed else common.HOLDS


@click.command()
@click.argument("file")
@common.game_option
@common.move_option
@click.option("--svg", type=common.OUTPUT, help="Write a picture instead; - is standard output.")
@common.ruleset_option
def show(file: str, game: int | None, move: int | None, svg: str | None, ruleset: Ruleset | None) -> None:
    """Draw a game at any move, as text or SVG."""
    common.keep_inputs([svg], [file])
    record = common.legal_prefix(next(common.entries(file, ruleset, game or 1)), move)
    if svg:
        write_text(svg, game_svg(record) + "\n")
    else:
        common.say(f"{text.last_move_text(record)}\n\n{text.position(record)}")


@click.command()
@click.argument("file")
@click.option(
    "--depth", type=click.IntRange(0, MAX_DEPTH), required=True, metavar="N", help="The number of moves."
)
@click.option("--divide", is_flag=True, help="First print the count after each legal move.")
@common.game_option
@common.ruleset_option
@common.json_option
def perft(
    file: str, depth: int, divide: bool, game: int | None, ruleset: Ruleset | None, json_file: str | None
) -> None:
    """Count the move sequences of length N from the end of a record.

    Prints one number for each game of the file. Sewing leather counts as a move.
    """
    common.keep_inputs([json_file], [file])
    counts = []
    for entry in common.entries(file, ruleset, game):
        state = common.legal_prefix(entry, None).states()[-1]
        if divide and depth:
            total = 0
            for move, count in listing.divide(state, depth):
                click.echo(f"{move}: {count}")
                total += count
        else:
            total = listing.perft(state, depth)
        click.echo(total)
        counts.append(total)
    common.write_json(json_file, {"format": FORMAT, "depth": depth, "counts": counts})


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--ruleset", metavar="NAME|FILE", help="Only this ruleset.  [default: all that are built in]")
def export(folder: Path, ruleset: str | None) -> None:
    """Write the suite as game records with states, and perft counts."""
    rulesets = [load_ruleset(ruleset)] if ruleset else list(builtin_rulesets().values())
    for path, count in exporting.export(folder, rulesets):
        common.say(f"{path}: {counted(count, 'game')}")
