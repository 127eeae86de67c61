"""The commands that work on records and positions: `verify`, `show`, `moves`, `perft` and `export`."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from patchwork_ref.cli import common, positions
from patchwork_ref.cli.outputs import guard
from patchwork_ref.conformance import verify as verifying
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.report import export as exporting
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.jsonstream import FORMAT
from patchwork_ref.formats.keys import position_key
from patchwork_ref.formats.records import Entry
from patchwork_ref.formats.rulesets import builtin_rulesets, load_ruleset
from patchwork_ref.formats.solved import shipped_answers
from patchwork_ref.game.events import counted
from patchwork_ref.game.rules import legal_moves
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.render import text
from patchwork_ref.render.safety import printable
from patchwork_ref.render.svg import game_svg
from patchwork_ref.solver import counting

# Later failures are printed without their picture, so that a long file stays readable.
DRAWN = 3
NOTED = 20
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


def _checked(
    sources: Iterable[str], ruleset: Ruleset | None, compared: verifying.Compared, timeout: float
) -> Iterator[tuple[Entry, Failure | None] | InputError]:
    for source in sources:
        for entry in positions.read(source, ruleset, reports=False):
            try:
                yield (
                    entry
                    if isinstance(entry, InputError)
                    else (entry, verifying.verify(entry, compared, timeout))
                )
            except InputError as error:
                yield error


def _totals(compared: verifying.Compared) -> str:
    others = {
        "position": compared.positions,
        "move list": compared.move_lists,
        "move count": compared.move_counts,
        "refusal": compared.refusals,
        "margin": compared.margins,
    }
    counts = [
        *(counted(count, noun) for noun, count in others.items() if count),
        counted(compared.states, "state"),
    ]
    return f"{compared.finished} finished, {', '.join(counts)} and {counted(compared.results, 'result')} compared"


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@common.ruleset_option
@click.option(
    "--timeout",
    type=common.Seconds(),
    default=verifying.TIMEOUT,
    show_default=True,
    help="The time allowed for checking one perft count or margin.",
)
@common.json_option
def verify(files: tuple[str, ...], ruleset_name: str | None, timeout: float, json_file: str | None) -> int:
    """Check game records and positions, with no adapter.

    FILE may also be a folder of .json, .jsonl and .ndjson files, a position key, or - for standard input.
    """
    skipped: list[str] = []
    paths, report, compared = list(_files(files, skipped)), Report(), verifying.Compared()
    guard([json_file], [*paths, ruleset_name])
    failed = unread = 0
    # Each key that is not ours, with the place where it first stood.
    unchecked: dict[str, str] = {}
    with common.reporting(lambda why: common.write_json(json_file, Report(stopped=why).to_json())):
        ruleset = common.optional_ruleset(ruleset_name)
        if not paths:
            raise InputError(f"{files[0]}: the folder holds no {', '.join(RECORD_SUFFIXES)} file")
        for outcome in _checked(paths, ruleset, compared, timeout):
            if isinstance(outcome, InputError):
                unread += 1
                common.complain(str(outcome))
                report.errors += [str(outcome)] if json_file or unread == 1 else []
                continue
            entry, failure = outcome
            report.games, report.checked = report.games + 1, True
            for key in entry.unchecked:
                if len(unchecked) <= NOTED:
                    unchecked.setdefault(key, entry.place)
            if failure:
                failed += 1
                common.say(text.failure_text(failure, drawn=failed <= DRAWN))
                report.failures += [failure] if json_file or failed == 1 else []
    report.notes = [f"{place}: the key `{excerpt(key)}` is not checked" for key, place in unchecked.items()]
    if len(unchecked) > NOTED:
        report.notes[NOTED] = "more keys than these are not checked"
    for note in report.notes:
        common.say(f"note: {printable(excerpt(note, 500))}")
    if skipped:
        names = ", ".join(excerpt(name, 200) for name in skipped[:10])
        common.say(f"Skipped, as no record file: {names}{', …' if skipped[10:] else ''}")
    errors = f", {unread} could not be read" if unread else ""
    common.say(
        f"{report.verdict} {counted(report.games, 'game')} checked, {failed} broke a rule{errors}; "
        f"{_totals(compared)}, {counted(len(skipped), 'file')} skipped"
    )
    common.write_json(json_file, report.to_json(compared=vars(compared), skipped=skipped))
    return common.COULD_NOT_RUN if unread else common.BROKEN if failed else common.HOLDS


@click.command()
@positions.argument
@positions.game_option
@positions.move_option
@click.option("--svg", type=common.OUTPUT, help="Write a picture instead; - is standard output.")
@common.ruleset_option
def show(source: str, game: int | None, move: int | None, svg: str | None, ruleset_name: str | None) -> None:
    """Draw a position, or a game at any move, as text or SVG.

    POSITION is a position key, a case code, or a file that holds a position, a game record or a report.
    """
    guard([svg], [source, ruleset_name])
    entry = positions.one(source, ruleset_name, game)
    record, refused = positions.legal_part(entry, move)
    if svg:
        write_text(svg, game_svg(record, refused) + "\n")
        return
    parts = [text.reported_text(entry.failure)] if entry.failure else []
    parts += [text.last_move_text(record, refused), text.position(record, refused)]
    common.say("\n\n".join([*parts, position_key(record.states()[-1])]))


@click.command()
@positions.argument
@positions.game_option
@positions.move_option
@common.ruleset_option
def moves(source: str, game: int | None, move: int | None, ruleset_name: str | None) -> None:
    """Print each legal move of a position, one to a line.

    POSITION is a position key, or a file that holds a position or a game record.
    """
    if legal := legal_moves(positions.playable(positions.one(source, ruleset_name, game), move)):
        common.say("\n".join(map(str, legal)))


@click.command()
@positions.argument
@click.option(
    "--depth", type=click.IntRange(0, MAX_DEPTH), required=True, metavar="N", help="The number of moves."
)
@click.option("--divide", is_flag=True, help="First print the count after each legal move.")
@positions.game_option
@positions.move_option
@common.ruleset_option
@common.json_option
def perft(
    source: str,
    depth: int,
    divide: bool,
    game: int | None,
    move: int | None,
    ruleset_name: str | None,
    json_file: str | None,
) -> None:
    """Count the move sequences of length N from a position.

    POSITION is a position key, or a file of positions or game records, each of which gets one number. Sewing
    leather counts as a move.
    """
    guard([json_file], [source, ruleset_name])
    counts = []
    with common.reporting(lambda why: common.write_json(json_file, {"format": FORMAT, "stopped": why})):
        for entry in positions.entries(source, common.optional_ruleset(ruleset_name), game):
            state = positions.legal_part(entry, move)[0].states()[-1]
            total = 0 if divide and depth else counting.perft(state, depth)
            for first, count in counting.divide(state, depth) if divide and depth else ():
                common.say(f"{first}: {count}")
                total += count
            common.say(str(total))
            counts.append(total)
    common.write_json(json_file, {"format": FORMAT, "depth": depth, "counts": counts})


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--ruleset", metavar="NAME|FILE", help="Only this ruleset.  [default: all that are built in]")
def export(folder: Path, ruleset: str | None) -> None:
    """Write the suite as game records, one-move tests, perft counts and solved endgames."""
    rulesets = [load_ruleset(ruleset)] if ruleset is not None else list(builtin_rulesets().values())
    copies = {folder / source.name: source.read_text("utf-8") for source in shipped_answers(rulesets)}
    suites = [path for rules in rulesets for path in exporting.paths(folder, rules)]
    guard(map(str, [*suites, *copies]), [ruleset])
    for rules in rulesets:
        for path, count, noun, uncovered in exporting.export(folder, rules):
            common.say(f"{excerpt(str(path), 200)}: {counted(count, noun)}")
            if uncovered:
                common.say(f"  Rules with a case that is not covered so far: {', '.join(uncovered)}")
    for path, records in copies.items():
        write_text(path, records)
        common.say(f"{excerpt(str(path), 200)}: {counted(len(records.splitlines()), 'position')}")
