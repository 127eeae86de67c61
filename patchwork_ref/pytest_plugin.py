"""Checks a Python engine, with one test for each rule. It does nothing until it is given one.

Every pytest run loads this module, whatever its version, so it uses only what the oldest has.
"""

from __future__ import annotations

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


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("patchwork_engine") or config.getini("patchwork_engine"):
        from patchwork_ref.pytest_items import Collecting

        config.pluginmanager.register(Collecting())
