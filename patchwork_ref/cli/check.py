"""`check`."""

import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import click

from patchwork_ref.cli import common
from patchwork_ref.conformance import runner
from patchwork_ref.conformance.cases import encode
from patchwork_ref.conformance.known import apply_known, read_known
from patchwork_ref.conformance.process import EngineProcess
from patchwork_ref.conformance.report import Failure
from patchwork_ref.conformance.suite import DEFAULT_GAMES, DEFAULT_GAMES_FOR_FILE
from patchwork_ref.formats.files import atomic_writer, write_text
from patchwork_ref.formats.rulebook import select_rules
from patchwork_ref.formats.rulesets import DEFAULT, load_ruleset
from patchwork_ref.render.html import report_html
from patchwork_ref.render.junit import junit
from patchwork_ref.render.text import report_text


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
@click.option("--strict", is_flag=True, help="Fail if a rule is unchecked.")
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
    strict: bool,
    json_file: str | None,
    junit_file: str | None,
    html_file: str | None,
    transcript: str | None,
) -> int:
    """Test the engine that CMD starts, and name the rules that it breaks."""
    selected = select_rules(patterns)
    rulesets = [] if ruleset is None else [load_ruleset(ruleset)]
    known = read_known(known_failures) if known_failures else []
    inputs = [*command, ruleset or "", known_failures or ""]
    common.keep_inputs([json_file, junit_file, html_file, transcript], inputs)
    with ExitStack() as stack:
        log = (
            _logger(stack.enter_context(atomic_writer(transcript, keep=True)).write, jobs)
            if transcript
            else None
        )
        progress = stack.enter_context(common.progress_bar("games"))
        options = runner.Options(rulesets, selected, cases, seed, games, timeout, jobs, progress, log)
        report = runner.check(partial(EngineProcess, command), options)
    report.strict = strict
    for failure in report.failures:
        failure.command = _rerun(failure, ruleset, timeout, command)
    apply_known(report, known)
    for text in report_text(report):
        common.say(text)
    common.write_json(json_file, report.to_json())
    for path, render in ((junit_file, junit), (html_file, report_html)):
        if path:
            write_text(path, render(report))
    return common.HOLDS if report.holds else common.BROKEN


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
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
