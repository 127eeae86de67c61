"""`check`."""

import gc
import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Unpack

import click

from patchwork_ref.checking import MAX_JOBS, CheckOptions, report_on
from patchwork_ref.cli import common
from patchwork_ref.cli.outputs import guard
from patchwork_ref.cli.watching import Progress, Stopper
from patchwork_ref.conformance import runner
from patchwork_ref.conformance.play.options import DEFAULT_TIMEOUT
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.suite.stages import DEFAULT_GAMES, DEFAULT_GAMES_FOR_FILE
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import atomic_writer, write_text
from patchwork_ref.formats.known import Known, known_text, read_known
from patchwork_ref.render.report import report_text
from patchwork_ref.render.text import comparison


@click.command(context_settings={"allow_interspersed_args": False}, options_metavar="[OPTIONS] --")
@click.option("--rule", multiple=True, metavar="RULE", help="Only this id, section or glob. Repeatable.")
@click.option(
    "--ruleset", metavar="NAME|FILE", help="The ruleset to play.  [default: all that the engine declares]"
)
@click.option("--case", multiple=True, metavar="CODE", help="Play only this game, as a failure names it.")
@click.option("--seed", default=0, show_default=True, help="Seeds the generated games.")
@click.option(
    "--games",
    type=click.IntRange(0),
    metavar="N",
    help="Generated games for each ruleset; more also widen every sample.  "
    f"[default: {DEFAULT_GAMES}, or {DEFAULT_GAMES_FOR_FILE} for a file]",
)
@click.option(
    "--timeout",
    type=common.Seconds(),
    default=DEFAULT_TIMEOUT,
    show_default=True,
    help="For one reply.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    default=1,
    show_default=True,
    metavar="N",
    help="Engine processes.",
)
@click.option("--known-failures", metavar="FILE", help="Rules that are expected to fail, one a line.")
@click.option(
    "--write-known-failures", "known_file", type=common.OUTPUT, help="Write the failures as such a file."
)
@click.option(
    "--time-limit", type=common.Seconds(), help="For the whole run. One that stops is never a pass."
)
@click.option("--strict", is_flag=True, help="Fail if a rule is unchecked.")
@click.option("--fail-fast", is_flag=True, help="Stop after the first games that show a failure.")
@common.json_option
@click.option("--junit", "junit_file", type=common.OUTPUT, help="Write the report as JUnit XML.")
@click.option("--html", "html_file", type=common.OUTPUT, help="Write the report as one HTML page.")
@click.option("--transcript", type=common.OUTPUT, help="Write every request and reply.")
@click.option(
    "--dump",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="Write each failure's requests, and the right replies.",
)
@click.argument("command", nargs=-1, required=True, metavar="CMD...")
def check(
    command: tuple[str, ...],
    known_file: str | None,
    json_file: str | None,
    junit_file: str | None,
    html_file: str | None,
    transcript: str | None,
    **options: Unpack[CheckOptions],
) -> int:
    """Test the engine that CMD starts, and name the rules that it breaks."""
    # The runner puts back the threshold that it found, and a low one would then start a long collection.
    gc.set_threshold(runner.COLLECTION_THRESHOLD)
    ruleset, known, dump = (
        None if path is None else os.fspath(path)
        for path in (options["ruleset"], options["known_failures"], options["dump"])
    )
    guard([json_file, junit_file, html_file, transcript], [*command, ruleset, known, known_file])
    # A known-failures file may be brought up to date in place.
    guard([known_file, dump and os.path.join(dump, "NAME.requests.jsonl")], [*command, ruleset])
    write = partial(_write_reports, json_file, junit_file, html_file)
    with common.reporting(lambda why: write(Report(stopped=why))), ExitStack() as stack:
        if known_file and options["case"]:
            raise InputError("--write-known-failures needs a whole run, and --case plays only its own games")
        listed = read_known(known_file) if known_file and os.path.isfile(known_file) else []
        stream = stack.enter_context(atomic_writer(transcript, keep=True)) if transcript else None
        log = _logger(stream.write, options["jobs"]) if stream else None
        watchers = runner.Watchers(stack.enter_context(Progress()).count, _show_difference, log)
        stopper = stack.enter_context(Stopper())
        report = report_on(command, options, watchers, lists_failures=bool(known_file))
    for text in report_text(report):
        common.say(text)
    write(report)
    if known_file:
        _write_known(known_file, listed, report)
    return stopper.status or (common.HOLDS if report.holds else common.BROKEN)


def _write_known(path: str, listed: list[Known], report: Report) -> None:
    """A rule that the run could not see keeps its lines."""
    if report.entries is None:
        return common.mention(f"{excerpt(path, 200)} is not written, since the run stopped early")
    seen = {*report.passed, *(entry.rule for entry in report.entries)}
    write_text(path, known_text([*report.entries, *(entry for entry in listed if entry.rule not in seen)]))


def _show_difference(failure: Failure) -> None:
    sides = "" if isinstance(failure.expected, str) else " ".join(comparison(failure).split())
    common.mention(excerpt(f"{failure.message} {sides}".strip(), 300), label="first difference")


def _write_reports(
    json_file: str | None, junit_file: str | None, html_file: str | None, report: Report
) -> None:
    common.write_json(json_file, report.to_json())
    # The renderers load only when they are needed: most runs want neither.
    if junit_file:
        from patchwork_ref.render.junit import junit

        write_text(junit_file, junit(report))
    if html_file:
        from patchwork_ref.render.html import report_html

        write_text(html_file, report_html(report))


def _logger(write: Callable[[str], object], jobs: int) -> Callable[[int, str, str], object]:
    return lambda process, direction, line: write(f"{process + 1 if jobs > 1 else ''}{direction} {line}\n")
