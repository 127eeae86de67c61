"""Checks a Python engine in process, with one test for each rule. It does nothing until it is given one."""

from collections.abc import Generator

import pytest

OPTIONS = {
    "engine": "MODULE:NAME of a callable that makes the engine: a function from a request to its reply",
    "ruleset": "the ruleset to play, by name or file",
    "known_failures": "a file of rules that are expected to fail",
}
STRICT = "fail the rules that could not be checked, instead of skipping them"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("patchwork-ref")
    for name, text in OPTIONS.items():
        group.addoption(f"--patchwork-{name.replace('_', '-')}", help=text)
        parser.addini(f"patchwork_{name}", text)
    group.addoption("--patchwork-strict", action="store_true", help=STRICT)
    parser.addini("patchwork_strict", STRICT, type="bool")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    config = collector.config
    if isinstance(collector, pytest.Session):
        # An engine named in the settings is not checked by a run that asks for particular tests.
        whole_run = config.args_source != pytest.Config.ArgsSource.ARGS
        if config.getoption("patchwork_engine") or (whole_run and config.getini("patchwork_engine")):
            from patchwork_ref.pytest_items import RuleTests

            report.result.append(RuleTests.from_parent(collector, name="patchwork", nodeid="patchwork"))
    return report
