"""`make schemas`: writes `spec/schemas`. Each file stands alone, so the shared parts are kept here once."""

import json

import msgspec

from patchwork_ref.formats.files import SPEC, write_text
from patchwork_ref.formats.rulebook import SECTIONS
from patchwork_ref.formats.rulesets import RulesetFile

Schema = dict[str, object]

INTEGER: Schema = {"type": "integer"}
TEXT: Schema = {"type": "string"}
SEAT: Schema = {"enum": [0, 1, None]}


def array(items: Schema, size: int | None = None) -> Schema:
    return {"type": "array", "items": items} | ({"minItems": size, "maxItems": size} if size else {})


def record_of(required: str, **properties: Schema) -> Schema:
    return {"type": "object", "required": required.split(), "properties": properties}


def or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def state(complete: bool) -> Schema:
    quilt = array({"type": "string", "minLength": 9, "maxLength": 9}, 9)
    player = record_of("time buttons" * complete, time=INTEGER, buttons=INTEGER, income=INTEGER, quilt=quilt)
    return record_of(
        "turn players" * complete,
        turn=SEAT,
        leather_due={"type": "boolean"},
        circle=array(INTEGER),
        leather=array(INTEGER),
        tile=SEAT,
        players=array(player, 2),
        scores=or_null(array(INTEGER, 2)),
        winner=SEAT,
    )


def _any_case(word: str) -> str:
    return "".join(f"[{letter}{letter.upper()}]" for letter in word)


_CELL = r"\s+[a-zA-Z][0-9]+"
MOVE: Schema = {
    "type": "string",
    "pattern": rf"^\s*({_any_case('advance')}|{_any_case('leather')}{_CELL}|{_any_case('buy')}\s+[0-9]+({_CELL})+)\s*$",
}
FORMAT: Schema = {"const": 1}
CIRCLE = array(INTEGER) | {"uniqueItems": True}
RECORD = record_of(
    "circle moves",
    format=FORMAT,
    ruleset=TEXT,
    circle=CIRCLE,
    moves=array({"anyOf": [MOVE, record_of("move", move=MOVE, state=or_null(state(complete=False)))]}),
    scores=or_null(array(INTEGER, 2)),
    winner=SEAT,
)
RULE: Schema = {"type": "string", "pattern": rf"^({'|'.join(SECTIONS)})\.[a-z-]+$"}
VERDICT: Schema = {"enum": ["pass", "fail"]}
FAILURE = record_of("rule game expected actual", rule=RULE, game=RECORD, message=TEXT, previous_game=RECORD)
THEOREM = record_of(
    "id statement status witness",
    id=TEXT,
    statement=TEXT,
    status={"enum": ["proved", "refuted", "unknown"]},
    value=INTEGER,
    witness=or_null(RECORD),
    rules=array(RULE),
)


def _ruleset() -> Schema:
    (_,), parts = msgspec.json.schema_components([RulesetFile])
    properties = parts["RulesetFile"]["properties"] | {"format": FORMAT, "$schema": TEXT}
    return {
        "type": "object",
        "properties": properties,
        "additionalProperties": False,
        "$defs": {"PatchEntry": parts["PatchEntry"]},
    }


def _command(name: str, required: str = "", **properties: Schema) -> Schema:
    return record_of(f"cmd {required}", cmd={"const": name}, **properties)


SCHEMAS: dict[str, tuple[str, Schema]] = {
    "state": ("A state, as an engine reports it", state(complete=True)),
    "record": ("A game record", RECORD),
    "request": (
        "A request to an engine",
        {
            "oneOf": [
                _command("hello", "protocol", protocol=FORMAT),
                _command("start", "ruleset circle", ruleset=TEXT, circle=CIRCLE, rules={"type": "object"}),
                _command("play", "move", move=MOVE),
                _command("moves"),
            ]
        },
    ),
    "reply": (
        "An engine's reply",
        {
            "anyOf": [
                record_of("protocol", protocol=FORMAT, name=TEXT, features=array(TEXT), rulesets=array(TEXT)),
                record_of("state", state=state(complete=True)),
                record_of("illegal", illegal=TEXT),
                record_of("moves", moves=array(MOVE)),
            ]
        },
    ),
    "report": (
        "The report of check or verify",
        record_of(
            "format verdict unchecked failures",
            format=FORMAT,
            verdict=VERDICT,
            passed=array(RULE),
            unchecked=array(RULE),
            failures=array(FAILURE),
            known_failures=array(FAILURE),
        ),
    ),
    "theorems": (
        "The report of prove",
        record_of("format verdict theorems", format=FORMAT, verdict=VERDICT, theorems=array(THEOREM)),
    ),
    "ruleset": ("A ruleset file", _ruleset()),
}


def document(name: str) -> Schema:
    title, schema = SCHEMAS[name]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": title, **schema}


if __name__ == "__main__":
    for name in SCHEMAS:
        write_text(SPEC / "schemas" / f"{name}.json", json.dumps(document(name), indent=1) + "\n")
