"""The tests that the pytest plugin adds."""

import pkgutil
import sys
import traceback
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from patchwork_ref.checking import CheckOptions, report_on
from patchwork_ref.conformance.protocol.transport import CannotRun
from patchwork_ref.conformance.report import Report
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import builtin_rulesets, ruleset_name
from patchwork_ref.render.junit import WHOLE_RUN, outcomes

# These concern a process, and the engine has none of its own.
NOT_IN_PROCESS = {"protocol.answers", "protocol.flush", "protocol.exits"}
# An engine that is called in process has no time limit, so one that is hosted gets a long one.
HOSTED_TIMEOUT = 600
NAME = "patchwork"
_ALL_RULES = [rule for rule in rules() if rule not in NOT_IN_PROCESS]


class Collecting:
    """Adds the rules' tests. pytest takes each argument for a path, so their ids are taken out beforehand."""

    def __init__(self) -> None:
        self._rules: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        config = session.config
        named = {argument: _rules_named(config, argument) for argument in config.args}
        config.args = [argument for argument in config.args if not named[argument]]
        self._rules = list(dict.fromkeys(rule for found in named.values() for rule in found))
        if not self._rules and (config.getoption("patchwork_engine") or _is_whole_project(config)):
            self._rules = _ALL_RULES

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if isinstance(collector, pytest.Session) and self._rules:
            report.result.append(RuleTests.from_parent(collector, name=NAME, nodeid=NAME, names=self._rules))

    def pytest_report_collectionfinish(self) -> list[str]:
        return (
            []
            if self._rules
            else ["patchwork-ref: the engine is not checked, as only some tests were asked for"]
        )


def _rules_named(config: pytest.Config, argument: str) -> list[str]:
    """pytest prints an id as a path from the working folder. A user's own `patchwork` folder stays theirs."""
    path, _, rule = argument.partition("::")
    if path != NAME and _absolute(config, path) != config.rootpath.resolve() / NAME:
        return []
    if not rule:
        return [] if _absolute(config, path).exists() else _ALL_RULES
    if rule not in _ALL_RULES:
        raise pytest.UsageError(f"not found: {argument} (no test of a rule has that id)")
    return [rule]


def _is_whole_project(config: pytest.Config) -> bool:
    """An engine that is named in the settings is left out of a run that asks for particular tests."""
    asked = [_absolute(config, argument) for argument in config.args]
    root = config.rootpath.resolve()
    all_tests = [(root / folder).resolve() for folder in config.getini("testpaths")] or [root]
    return not config.option.file_or_dir or all(any(map(tests.is_relative_to, asked)) for tests in all_tests)


def _absolute(config: pytest.Config, path: str) -> Path:
    return (config.invocation_params.dir / path).resolve()


class RuleTests(pytest.Collector):
    def __init__(self, *, names: list[str], **arguments: Any) -> None:
        super().__init__(**arguments)
        self._names = names
        self._could_not_run = False

    def collect(self) -> Iterator[pytest.Item]:
        return (RuleTest.from_parent(self, name=rule) for rule in self._names)

    def _setting(self, name: str) -> str:
        return str(
            self.config.getoption(f"patchwork_{name}") or self.config.getini(f"patchwork_{name}") or ""
        )

    def _file(self, name: str) -> str:
        """A setting is relative to the file that sets it, and an option to the working folder."""
        value, settings = self._setting(name), self.config.inipath
        is_path = value and ruleset_name(value) not in builtin_rulesets()
        is_option = self.config.getoption(f"patchwork_{name}")
        return str(settings.parent / value) if settings and is_path and not is_option else value

    def _check(self) -> Report:
        name, ruleset, known = self._setting("engine"), self._file("ruleset"), self._file("known_failures")
        options = CheckOptions(
            ruleset=ruleset or None,
            known_failures=known,
            strict=bool(self._setting("strict")),
            timeout=HOSTED_TIMEOUT,
        )
        sys.path.append(str(self.config.rootpath))
        try:
            make_engine = pkgutil.resolve_name(name)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}\n\n{traceback.format_exc(-1)}"
            raise InputError(f"cannot load the engine {name!r}: {cause}") from None
        report = report_on(make_engine, options)
        if report.unexplained or report.failures or report.known_failures:
            # Only a new process forgets what a module has kept, so only there can a leftover be told from a fault.
            host = [sys.executable, "-m", "patchwork_ref.conformance.protocol.host", name, *sys.path]
            with suppress(CannotRun):
                hosted = report_on(host, options)
                report = hosted if hosted.failures or hosted.known_failures else report
        return report

    @cached_property
    def results(self) -> dict[str, tuple[str, str] | None]:
        """One run serves all the tests: naming a cause takes the whole suite."""
        found = outcomes(self._check())
        # What fails without a test of its own fails the rules that it hides.
        reasons = [
            outcome
            for name in (WHOLE_RUN, *NOT_IN_PROCESS)
            if (outcome := found.get(name)) and outcome[0] == "failure"
        ]
        if WHOLE_RUN in found or (reasons and not reasons[0][1].startswith("unchecked")):
            found |= {
                name: reasons[0] for name, outcome in found.items() if outcome and outcome[0] == "skipped"
            }
        return found

    def outcome(self, rule: str) -> tuple[str, str] | None:
        """If the check cannot run, that is said once: the first test fails, and the rest are skipped."""
        if self._could_not_run:
            return "skipped", "the engine could not be checked; the first rule's test says why"
        try:
            return self.results.get(rule, ("skipped", "it does not apply: the engine lacks the feature"))
        except (InputError, CannotRun) as error:
            self._could_not_run = True
            return "failure", str(error)


class RuleTest(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, RuleTests)
        match self.parent.outcome(self.name):
            case ("failure", text):
                pytest.fail(text, pytrace=False)
            case ("known", text):
                pytest.xfail(text)
            case (_, text):
                pytest.skip(text)

    def reportinfo(self) -> tuple[str, int, str]:
        return NAME, 0, self.name
