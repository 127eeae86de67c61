"""`check`."""

import gc
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import click

from patchwork_ref.cli import common, shell
from patchwork_ref.cli.outputs import guard
from patchwork_ref.cli.watching import Progress, Stopper
from patchwork_ref.conformance import runner
from patchwork_ref.conformance.known import known_text, read_known
from patchwork_ref.conformance.protocol.process import EngineProcess
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.suite.cases import encode
from patchwork_ref.conformance.suite.shipped import DEFAULT_GAMES, DEFAULT_GAMES_FOR_FILE
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.files import atomic_writer, write_text
from patchwork_ref.formats.rulebook import select_rules
from patchwork_ref.formats.rulesets import DEFAULT, load_ruleset
from patchwork_ref.render.report import report_text
from patchwork_ref.render.text import comparison


@click.command(context_settings={"allow_interspersed_args": False}, options_metavar="[OPTIONS] --")
@click.option(
    "--rule", "patterns", multiple=True, metavar="RULE", help="Only this id, section or glob. Repeatable."
)
@click.option(
    "--ruleset", metavar="NAME|FILE", help="The ruleset to play.  [default: all that the engine declares]"
)
@click.option(
    "--case", "cases", multiple=True, metavar="CODE", help="Play only this game, as a failure names it."
)
@click.option("--seed", default=0, show_default=True, help="Seeds the generated games.")
@click.option(
    "--games",
    type=click.IntRange(0),
    metavar="N",
    help=f"Generated games for each ruleset.  [default: {DEFAULT_GAMES}, or {DEFAULT_GAMES_FOR_FILE} for a file]",
)
@click.option(
    "--timeout",
    type=common.Seconds(),
    default=runner.DEFAULT_TIMEOUT,
    show_default=True,
    help="For one reply.",
)
@click.option(
    "--jobs", type=click.IntRange(1, 64), default=1, show_default=True, metavar="N", help="Engine processes."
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
@click.argument("command", nargs=-1, required=True, metavar="CMD...")
def check(
    command: tuple[str, ...],
    patterns: tuple[str, ...],
    ruleset: str | None,
    cases: tuple[str, ...],
    seed: int,
    games: int | None,
    timeout: float,
    jobs: int,
    known_failures: str | None,
    known_file: str | None,
    time_limit: float | None,
    strict: bool,
    fail_fast: bool,
    json_file: str | None,
    junit_file: str | None,
    html_file: str | None,
    transcript: str | None,
) -> int:
    """Test the engine that CMD starts, and name the rules that it breaks."""
    # The runner puts back the threshold that it found, and a low one would then start a long collection.
    gc.set_threshold(runner.COLLECTION_THRESHOLD)
    guard([json_file, junit_file, html_file, transcript], [*command, ruleset, known_failures, known_file])
    # A known-failures file may be brought up to date in place.
    guard([known_file], [*command, ruleset])
    write = partial(_write_reports, json_file, junit_file, html_file)
    with common.reporting(lambda why: write(Report(stopped=why))), ExitStack() as stack:
        options = runner.Options(
            rulesets=[] if ruleset is None else [load_ruleset(ruleset)],
            rules=select_rules(patterns),
            cases=cases,
            seed=seed,
            games=games,
            timeout=timeout,
            jobs=jobs,
            known=read_known(known_failures) if known_failures else [],
            strict=strict,
            fail_fast=fail_fast,
            log=_logger(stack.enter_context(atomic_writer(transcript, keep=True)).write, jobs)
            if transcript
            else None,
            progress=stack.enter_context(Progress()).note,
            on_difference=_show_difference,
        )
        stopper = stack.enter_context(Stopper(time_limit))
        report = runner.check(partial(EngineProcess, command), options)
    for failure in (*report.failures, *report.known_failures):
        failure.command = _rerun(failure, ruleset, timeout, command) if failure.cases else ""
    for text in report_text(report):
        common.say(text)
    write(report)
    if known_file:
        write_text(known_file, known_text(report))
    return stopper.status or (common.HOLDS if report.holds else common.BROKEN)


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


def _rerun(failure: Failure, ruleset: str | None, timeout: float, command: tuple[str, ...]) -> str:
    words = ["patchwork-ref", "check", "--rule", failure.rule]
    if (played := ruleset or failure.game.ruleset.name) != DEFAULT:
        words += ["--ruleset", played]
    if timeout != runner.DEFAULT_TIMEOUT:
        words += ["--timeout", f"{timeout:g}"]
    for case in failure.cases:
        words += ["--case", encode(case)]
    words += ["--", *command]
    return shell.join(words)
