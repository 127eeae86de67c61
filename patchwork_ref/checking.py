"""`check` as a function. The command and the pytest plugin call it too."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from pathlib import Path
from typing import TypedDict, Unpack

from patchwork_ref.conformance import runner
from patchwork_ref.conformance.play.options import DEFAULT_TIMEOUT, Options
from patchwork_ref.conformance.protocol.process import EngineProcess
from patchwork_ref.conformance.protocol.transport import CannotRun, Handler, InProcess
from patchwork_ref.conformance.report import Failure, FailureJson, Report, ReportJson
from patchwork_ref.conformance.suite.cases import encode
from patchwork_ref.formats.dumps import clear_dumps, write_dump
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.known import read_known
from patchwork_ref.formats.rulebook import select_rules
from patchwork_ref.formats.rulesets import DEFAULT, load_ruleset
from patchwork_ref.render import shell

__all__ = ["MAX_JOBS", "CheckOptions", "FailureJson", "ReportJson", "check", "report_on"]

Name = str | os.PathLike[str]
MAX_JOBS, MAX_SECONDS = 64, 86_400


class CheckOptions(TypedDict, total=False):
    """The options of `check`, named after the command's flags."""

    rule: str | Sequence[str]
    ruleset: Name | None
    case: str | Sequence[str]
    seed: int
    games: int | None
    timeout: float
    time_limit: float | None
    jobs: int
    known_failures: Name | None
    strict: bool
    fail_fast: bool
    dump: Name | None


def check(command: Sequence[Name], **options: Unpack[CheckOptions]) -> ReportJson:
    """Test the engine that `command`, a list of words, starts. The options are the flags of `patchwork-ref check`.

    An engine that does not start gets a report too, with the reason in `stopped`. Raises `InputError` for a bad option.
    """
    if isinstance(command, str | bytes) or not command:
        raise InputError(
            f"the command must be a list of words, such as ['python', 'engine.py'], not {command!r}"
        )
    try:
        report = report_on([os.fspath(word) for word in command], options)
    except CannotRun as error:
        report = Report(stopped=str(error))
    if report.stopped == runner.INTERRUPTED:
        raise KeyboardInterrupt
    return report.typed()


def report_on(
    engine: Sequence[str] | Callable[[], Handler],
    options: CheckOptions,
    watchers: runner.Watchers = runner.UNWATCHED,
    lists_failures: bool = False,
) -> Report:
    """`engine` is a command, or makes one in this process. `lists_failures` is for a known-failures file to come."""
    _refuse_bad(options)
    ruleset, known, dump = options.get("ruleset"), options.get("known_failures"), options.get("dump")
    if dump is not None:
        clear_dumps(Path(dump))
    settings = Options(
        rulesets=[] if ruleset is None else [load_ruleset(ruleset)],
        rules=select_rules(_listed(options.get("rule", ()))),
        cases=_listed(options.get("case", ())),
        seed=options.get("seed", 0),
        games=options.get("games"),
        timeout=options.get("timeout", DEFAULT_TIMEOUT),
        time_limit=options.get("time_limit"),
        jobs=options.get("jobs", 1),
        known=read_known(os.fspath(known)) if known else [] if lists_failures else None,
        strict=options.get("strict", False),
        fail_fast=options.get("fail_fast", False),
        dumps=dump is not None,
    )
    report = runner.check(
        partial(InProcess, engine) if callable(engine) else partial(EngineProcess, engine), settings, watchers
    )
    for failure in (*report.failures, *report.known_failures):
        if failure.cases and not callable(engine):
            failure.command = _command_for(failure, ruleset, settings.timeout, engine)
        if dump is not None:
            failure.dump = str(write_dump(Path(dump), failure.rule, failure.subject, *failure.exchange))
    return report


def _refuse_bad(options: CheckOptions) -> None:
    if unknown := options.keys() - CheckOptions.__optional_keys__:
        raise InputError(
            f"check has no option {min(unknown)!r}; it has {', '.join(CheckOptions.__annotations__)}"
        )
    for name, seconds in (("timeout", options.get("timeout")), ("time_limit", options.get("time_limit"))):
        if seconds is not None and not 0 < seconds <= MAX_SECONDS:
            raise InputError(f"{name} must be above 0 and at most {MAX_SECONDS} seconds, not {seconds}")
    for name, count, least, most in (
        ("jobs", options.get("jobs"), 1, MAX_JOBS),
        ("games", options.get("games"), 0, inf),
    ):
        if count is not None and not least <= count <= most:
            raise InputError(f"{name} must be from {least} to {most}, not {count}")


def _listed(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _command_for(failure: Failure, ruleset: Name | None, timeout: float, engine: Sequence[str]) -> str:
    words = ["patchwork-ref", "check", "--rule", failure.rule]
    if (played := os.fspath(ruleset or failure.game.ruleset.name)) != DEFAULT:
        words += ["--ruleset", played]
    if timeout != DEFAULT_TIMEOUT:
        words += ["--timeout", f"{timeout:g}"]
    for case in failure.cases:
        words += ["--case", encode(case)]
    return shell.join([*words, "--", *engine])
