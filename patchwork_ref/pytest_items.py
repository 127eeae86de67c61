"""The tests that the pytest plugin adds."""

import pkgutil
import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pytest

from patchwork_ref.conformance.known import read_known
from patchwork_ref.conformance.protocol.process import EngineProcess
from patchwork_ref.conformance.protocol.transport import CannotRun, InProcess
from patchwork_ref.conformance.report import Report
from patchwork_ref.conformance.runner import Options, check
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import builtin_rulesets, load_ruleset, ruleset_name
from patchwork_ref.render.junit import WHOLE_RUN, outcomes

# These concern a process, and the engine has none of its own.
NOT_IN_PROCESS = {"protocol.answers", "protocol.flush", "protocol.exits"}
# An engine that is called in process has no time limit, so one that is hosted gets a long one.
HOSTED_TIMEOUT = 600


class Collecting:
    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report = (yield).get_result()
        config = collector.config
        # An engine named in the settings is not checked by a run that asks for particular tests.
        if isinstance(collector, pytest.Session) and (
            config.getoption("patchwork_engine") or not config.option.file_or_dir
        ):
            report.result.append(RuleTests.from_parent(collector, name="patchwork", nodeid="patchwork"))


class RuleTests(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        for rule in rules():
            if rule not in NOT_IN_PROCESS:
                yield RuleTest.from_parent(self, name=rule)

    def _setting(self, name: str) -> str:
        return str(
            self.config.getoption(f"patchwork_{name}") or self.config.getini(f"patchwork_{name}") or ""
        )

    def _file(self, name: str) -> str:
        """A setting is relative to the file that sets it. One that is found only from the working folder still is."""
        value, settings = self._setting(name), self.config.inipath
        if (
            not value
            or not settings
            or self.config.getoption(f"patchwork_{name}")
            or ruleset_name(value) in builtin_rulesets()
        ):
            return value
        beside = settings.parent / value
        return value if Path(value).exists() and not beside.exists() else str(beside)

    def _check(self) -> Report:
        name, ruleset, known = self._setting("engine"), self._file("ruleset"), self._file("known_failures")
        options = Options(
            rulesets=[load_ruleset(ruleset)] if ruleset else [],
            known=read_known(known) if known else [],
            strict=bool(self._setting("strict")),
            timeout=HOSTED_TIMEOUT,
        )
        sys.path.append(str(self.config.rootpath))
        try:
            make_engine = pkgutil.resolve_name(name)
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(f"cannot load the engine {name!r}: {error}") from None
        report = check(partial(InProcess, make_engine), options)
        if report.unexplained or report.failures or report.known_failures:
            # Only a new process forgets what a module has kept, so only there can a leftover be told from a fault.
            host = [sys.executable, "-m", "patchwork_ref.conformance.protocol.host", name, *sys.path]
            with suppress(CannotRun):
                hosted = check(partial(EngineProcess, host), options)
                report = hosted if hosted.failures or hosted.known_failures else report
        return report

    @cached_property
    def results(self) -> dict[str, tuple[str, str] | None]:
        """One run serves all the tests: naming a cause takes the whole suite."""
        try:
            found = outcomes(self._check())
        except (InputError, CannotRun) as error:
            return dict.fromkeys(rules(), ("failure", str(error)))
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


class RuleTest(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, RuleTests)
        match self.parent.results.get(
            self.name, ("skipped", "it does not apply: the engine lacks the feature")
        ):
            case ("failure", text):
                pytest.fail(text, pytrace=False)
            case ("known", text):
                pytest.xfail(text)
            case (_, text):
                pytest.skip(text)

    def reportinfo(self) -> tuple[str, int, str]:
        return "patchwork", 0, self.name
