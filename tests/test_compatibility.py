"""Holds every change to what has been released. Add to `released/`; never edit what is there."""

import inspect
import json
from unittest.mock import Mock

import patchwork_ref
from patchwork_ref import load_ruleset, pytest_plugin, strategies
from patchwork_ref.api import MEMBERS
from patchwork_ref.cli.main import MODULES, main
from patchwork_ref.conformance.suite.cases import decode_case
from patchwork_ref.formats.known import read_known
from patchwork_ref.formats.records import entry_from_json
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.proofs.runner import THEOREMS
from tests.helpers import ROOT

RELEASED = ROOT / "tests" / "released"


def pytest_options():
    parser = Mock()
    pytest_plugin.pytest_addoption(parser)
    return [call.args[0] for call in parser.mock_calls if call[0].endswith(("addoption", "addini"))]


def surface():
    yield from (f"rule {name}" for name in rules())
    yield from (f"theorem {name}" for name in THEOREMS)
    yield from (f"pytest {option}" for option in pytest_options())
    for name in MODULES:
        yield f"command {name}"
        yield from (
            f"command {name} {flag}"
            for p in main.get_command(None, name).params
            for flag in p.opts
            if "-" in flag
        )
    for module in (patchwork_ref, strategies):
        for name in module.__all__:
            value, prefix = getattr(module, name), f"python {module.__name__}.{name}"
            yield prefix
            if inspect.isclass(value):
                members = MEMBERS.get(name, ())
                example = value("tile.award", "") if issubclass(value, patchwork_ref.IllegalMove) else value
                known = {*dir(example), *inspect.get_annotations(value)}
                yield from (f"{prefix}.{key}" for key in members if key in known)
            elif callable(value):
                yield from (
                    f"{prefix}({place}: {key})"
                    for place, key in enumerate(inspect.signature(value).parameters)
                )


def test_released_names_are_still_there():
    assert set((RELEASED / "names.txt").read_text().splitlines()) - set(surface()) == set()


def test_every_public_name_is_on_record():
    assert set(surface()) - set((RELEASED / "names.txt").read_text().splitlines()) == set()


def test_released_records_and_rulesets_open(cli):
    done = cli(
        "verify", RELEASED / "records.jsonl", "--ruleset", RELEASED / "ruleset.json", "--json", "report.json"
    )
    assert (done.returncode, done.report["games"]) == (0, 3)


def test_released_known_failures_open():
    entries = [(entry.rule, entry.subject) for entry in read_known(RELEASED / "known-failures.txt")]
    assert entries == [("leather.full-quilt", ""), ("patch.time", "patch 7")]


def test_a_released_report_still_names_its_game():
    (failure,) = json.loads((RELEASED / "report.json").read_text())["failures"]
    words = failure["command"].split()
    assert (
        decode_case(words[words.index("--case") + 1], load_ruleset()).record
        == entry_from_json(failure["game"]).record
    )
