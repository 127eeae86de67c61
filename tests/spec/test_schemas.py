import json

import pytest
from jsonschema import Draft202012Validator

from patchwork_ref.formats.files import SPEC
from tests.helpers import FAULTY, QUICK, ROOT, game
from tools.schemas import SCHEMAS, document


def validator(name):
    return Draft202012Validator(json.loads((SPEC / "schemas" / f"{name}.json").read_text()))


@pytest.mark.parametrize("name", SCHEMAS)
def test_schema_is_valid_and_current(name):
    Draft202012Validator.check_schema(document(name))
    assert validator(name).schema == document(name), "run make schemas"


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("ruleset", "spec/rulesets/*.json"),
        ("record", "spec/games/*.json"),
        ("ruleset", "tests/released/ruleset.json"),
        ("report", "tests/released/report.json"),
        ("theorems", "tests/released/theorems.json"),
    ],
)
def test_files_fit_their_schema(name, pattern):
    paths = list(ROOT.glob(pattern))
    assert paths
    assert [
        error for path in paths for error in validator(name).iter_errors(json.loads(path.read_text()))
    ] == []


@pytest.mark.rules("protocol.reply-fields")
def test_a_real_exchange_and_its_report_fit(cli, tmp_path):
    done = cli("check", *QUICK, "--transcript", "lines.txt", "--json", "report.json", "--", *FAULTY)
    validators = {">": validator("request"), "<": validator("reply")}
    lines = (tmp_path / "lines.txt").read_text().splitlines()
    assert [line[0] for line in lines[:4]] == list("><><")
    assert all(validators[line[0]].is_valid(json.loads(line[2:])) for line in lines[:300] + lines[::101])
    assert validator("report").is_valid(done.report)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("state", {"turn": True, "players": [{"time": 0, "buttons": 5}] * 2}),
        ("state", {"turn": 0, "players": [{"time": 0}] * 2}),
        ("record", game([]).to_json() | {"moves": ["pass"]}),
        ("request", {"cmd": "play"}),
        ("reply", {"illegal": False, "state": {"turn": 0, "players": [{"time": 0, "buttons": 5}] * 2}}),
        ("ruleset", {"paydays": [5, 5]}),
        ("ruleset", {"payday": [5]}),
    ],
)
def test_schemas_refuse(name, value):
    assert not validator(name).is_valid(value)


def test_an_error_is_a_reply():
    assert validator("reply").is_valid({"error": "no"})


@pytest.mark.parametrize("name", SCHEMAS)
def test_no_pattern_looks_ahead(name):
    assert "(?" not in json.dumps(document(name)).replace("(?:", "")
