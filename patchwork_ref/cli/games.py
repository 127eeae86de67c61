"""The commands that work on game records: `verify`, `show`, `perft` and `export`."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from patchwork_ref.cli import common
from patchwork_ref.cli.outputs import guard
from patchwork_ref.conformance import verify as verifying
from patchwork_ref.conformance.report import Report
from patchwork_ref.conformance.suite import export as exporting
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.jsonstream import FORMAT
from patchwork_ref.formats.records import read_entries
from patchwork_ref.formats.rulesets import builtin_rulesets, load_ruleset
from patchwork_ref.game import counting
from patchwork_ref.game.events import counted
from patchwork_ref.render import text
from patchwork_ref.render.svg import game_svg

# Later failures are printed without their picture, so that a long file stays readable.
DRAWN = 3
MAX_DEPTH = 200
RECORD_SUFFIXES = (".json", ".jsonl", ".ndjson")


def _files(paths: tuple[str, ...], skipped: list[str]) -> Iterator[str]:
    """Every record file in a folder and its subfolders. Whatever else lies there is named in `skipped`."""

    def unreadable(error: OSError) -> None:
        skipped.append(error.filename)

    for path in paths:
        if not os.path.isdir(path):
            yield path
            continue
        for folder, subfolders, names in os.walk(path, onerror=unreadable):
            passed_over = [
                n for n in subfolders if n.startswith(".") or os.path.islink(os.path.join(folder, n))
            ]
            subfolders[:] = sorted(set(subfolders).difference(passed_over))
            skipped += [os.path.join(folder, name) for name in sorted(passed_over)]
            for name in sorted(names):
                file = os.path.join(folder, name)
                if (
                    name.lower().endswith(RECORD_SUFFIXES)
                    and not name.startswith("._")
                    and os.path.isfile(file)
                ):
                    yield file
                else:
                    skipped.append(file)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@common.ruleset_option
@common.json_option
def verify(files: tuple[str, ...], ruleset_name: str | None, json_file: str | None) -> int:
    """Check game records, with no adapter.

    FILE may also be a folder of .json, .jsonl and .ndjson files, or - for standard input.
    """
    skipped: list[str] = []
    paths, report, compared = list(_files(files, skipped)), Report(), verifying.Compared()
    guard([json_file], [*paths, ruleset_name])
    failed = unread = 0
    with common.reporting(lambda why: common.write_json(json_file, Report(stopped=why).to_json())):
        ruleset = common.optional_ruleset(ruleset_name)
        if not paths:
            raise InputError(f"{files[0]}: the folder holds no {', '.join(RECORD_SUFFIXES)} file")
        for entry in (entry for path in paths for entry in read_entries(path, ruleset)):
            if isinstance(entry, InputError):
                unread += 1
                common.complain(str(entry))
                report.errors += [str(entry)] if json_file or unread == 1 else []
                continue
            report.games, report.checked = report.games + 1, True
            if failure := verifying.verify(entry, compared):
                failed += 1
                common.say(text.failure_text(failure, drawn=failed <= DRAWN))
                report.failures += [failure] if json_file or failed == 1 else []
    if skipped:
        common.say(f"Skipped, as no record file: {', '.join(skipped[:10])}{', …' * (len(skipped) > 10)}")
    common.say(
        f"{report.verdict} {counted(report.games, 'game')} checked, {failed} broke a rule"
        f"{f', {unread} could not be read' * bool(unread)}; {compared.finished} finished, "
        f"{counted(compared.states, 'state')} and {counted(compared.results, 'result')} compared, "
        f"{counted(len(skipped), 'file')} skipped"
    )
    common.write_json(json_file, report.to_json(compared=vars(compared), skipped=skipped))
    return common.COULD_NOT_RUN if unread else common.BROKEN if failed else common.HOLDS


@click.command()
@click.argument("file")
@common.game_option
@common.move_option
@click.option("--svg", type=common.OUTPUT, help="Write a picture instead; - is standard output.")
@common.ruleset_option
def show(file: str, game: int | None, move: int | None, svg: str | None, ruleset_name: str | None) -> None:
    """Draw a game at any move, as text or SVG."""
    guard([svg], [file, ruleset_name])
    ruleset = common.optional_ruleset(ruleset_name)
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
    file: str, depth: int, divide: bool, game: int | None, ruleset_name: str | None, json_file: str | None
) -> None:
    """Count the move sequences of length N from the end of a record.

    Prints one number for each game of the file. Sewing leather counts as a move.
    """
    guard([json_file], [file, ruleset_name])
    counts = []
    with common.reporting(lambda why: common.write_json(json_file, {"format": FORMAT, "stopped": why})):
        for entry in common.entries(file, common.optional_ruleset(ruleset_name), game):
            state = common.legal_prefix(entry, None).states()[-1]
            total = 0 if divide and depth else counting.perft(state, depth)
            for move, count in counting.divide(state, depth) if divide and depth else ():
                common.say(f"{move}: {count}")
                total += count
            common.say(str(total))
            counts.append(total)
    common.write_json(json_file, {"format": FORMAT, "depth": depth, "counts": counts})


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--ruleset", metavar="NAME|FILE", help="Only this ruleset.  [default: all that are built in]")
def export(folder: Path, ruleset: str | None) -> None:
    """Write the suite as game records with states, and perft counts."""
    rulesets = [load_ruleset(ruleset)] if ruleset is not None else list(builtin_rulesets().values())
    guard([str(path) for rules in rulesets for path in exporting.paths(folder, rules)], [ruleset])
    for path, count in exporting.export(folder, rulesets):
        common.say(f"{path}: {counted(count, 'game')}")
