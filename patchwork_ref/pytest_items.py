"""The tests that the pytest plugin adds."""

import pkgutil
import sys
from collections.abc import Iterator
from functools import cached_property, partial

import pytest

from patchwork_ref.conformance.known import apply_known, read_known
from patchwork_ref.conformance.runner import Options, check
from patchwork_ref.conformance.transport import CannotRun, InProcess
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.render.junit import outcomes

# These concern a process, and there is none.
NOT_IN_PROCESS = {"protocol.answers", "protocol.flush", "protocol.exits"}


class RuleTests(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        for rule in rules():
            if rule not in NOT_IN_PROCESS:
                yield RuleTest.from_parent(self, name=rule)

    def _setting(self, name: str) -> str:
        return str(
            self.config.getoption(f"patchwork_{name}") or self.config.getini(f"patchwork_{name}") or ""
        )

    @cached_property
    def results(self) -> dict[str, tuple[str, str] | None]:
        """One run serves all the tests: naming a cause takes the whole suite."""
        name, ruleset, known = map(self._setting, ("engine", "ruleset", "known_failures"))
        sys.path.append(str(self.config.rootpath))
        try:
            entries = read_known(known) if known else []
            options = Options([load_ruleset(ruleset)] if ruleset else [])
            try:
                make_engine = pkgutil.resolve_name(name)
            except (ImportError, AttributeError, ValueError) as error:
                raise InputError(f"cannot load the engine {name!r}: {error}") from None
            report = check(partial(InProcess, make_engine), options)
        except (InputError, CannotRun) as error:
            return dict.fromkeys(rules(), ("failure", str(error)))
        report.strict = bool(self._setting("strict"))
        apply_known(report, entries)
        return outcomes(report)


class RuleTest(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, RuleTests)
        match self.parent.results[self.name]:
            case ("failure", text):
                pytest.fail(text, pytrace=False)
            case ("known", text):
                pytest.xfail(text)
            case (_, text):
                pytest.skip(text)

    def reportinfo(self) -> tuple[str, int, str]:
        return "patchwork", 0, self.name
