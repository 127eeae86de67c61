"""`make schemas`: writes `spec/schemas` from the types that the code reads and writes."""

import json
from typing import Any

import msgspec
from msgspec import Struct

from patchwork_ref.conformance.protocol import messages
from patchwork_ref.conformance.report import ReportJson
from patchwork_ref.formats.files import SPEC, write_text
from patchwork_ref.formats.positions import PositionJson
from patchwork_ref.formats.records import RecordJson
from patchwork_ref.formats.rulesets import RulesetFile
from patchwork_ref.formats.solved import SolvedJson
from patchwork_ref.formats.states import StateView
from patchwork_ref.proofs.find import FoundJson
from patchwork_ref.proofs.runner import TheoremsJson

Schema = dict[str, Any]


class Refusal(Struct):
    illegal: str


class Error(Struct):
    """For a request that makes no sense. The runner sends none, so from an engine under test it is a breach."""

    error: str


def _nullable(schema: Schema) -> Schema:
    has_null = {"type": "null"} in schema.get("anyOf", ())
    return schema if has_null else {"anyOf": [schema, {"type": "null"}]}


def _as_an_engine_reports(parts: Schema) -> None:
    """A record may claim any part of a state, but an engine has to give these."""
    parts["StateView"]["required"] = ["turn", "players"]
    parts["PlayerView"]["required"] = ["time", "buttons"]


def _as_a_file_has_it(parts: Schema) -> None:
    """In a file, null for an optional key reads as if the key were left out."""
    for part in parts.values():
        for key, schema in part["properties"].items():
            if key not in part["required"]:
                part["properties"][key] = _nullable(schema)


def _reply(parts: Schema) -> None:
    _as_an_engine_reports(parts)
    parts["Hello"]["properties"]["protocol"] = {"const": messages.PROTOCOL}
    parts["Hello"]["properties"]["patches"] = _nullable(
        {"type": "array", "items": {"$ref": "#/$defs/TableEntry"}}
    )
    # A reply with `illegal` in it is a refusal, whatever else it has.
    parts["Outcome"]["required"] = ["state"]
    parts["Outcome"]["properties"]["state"] = {"$ref": "#/$defs/StateView"}


def _ruleset(parts: Schema) -> None:
    parts["RulesetFile"]["required"] = []
    parts["RulesetFile"]["properties"] |= {"format": {"const": 1}, "$schema": {"type": "string"}}
    _as_a_file_has_it(parts)


# The title, the types of which one must fit, other types that they refer to, and what the types cannot say.
SCHEMAS: dict[str, tuple[str, list[Any], list[Any], Any]] = {
    "state": ("A state, as an engine reports it", [StateView], [], _as_an_engine_reports),
    "position": ("A position", [PositionJson], [], _as_a_file_has_it),
    "record": ("A game record", [RecordJson], [], _as_a_file_has_it),
    "request": ("A request to an engine", [messages.Request], [], None),
    "reply": (
        "An engine's reply",
        [messages.Hello, messages.Outcome, Refusal, messages.Listing, Error],
        [messages.TableEntry],
        _reply,
    ),
    "report": ("The report of check or verify", [ReportJson], [], None),
    "theorems": ("The report of prove", [TheoremsJson], [], None),
    "found": ("The report of find", [FoundJson], [], None),
    "solved": ("The report of solve", [SolvedJson], [], None),
    "ruleset": ("A ruleset file", [RulesetFile], [], _ruleset),
}


def _plain(value: Any) -> Any:
    """Without what differs between versions of msgspec, or is no part of the contract."""
    if isinstance(value, list):
        return list(map(_plain, value))
    if not isinstance(value, dict):
        return value
    dropped = {"default", "discriminator"} | ({"title", "description"} if "properties" in value else set())
    plain = {key: _plain(item) for key, item in value.items() if key not in dropped}
    if "anyOf" in plain:
        plain["anyOf"].sort(key=lambda item: json.dumps(item, sort_keys=True))
    return plain


def document(name: str) -> Schema:
    title, types, others, amend = SCHEMAS[name]
    schemas, parts = msgspec.json.schema_components([*types, *others])
    if amend:
        amend(parts)
    if "RecordJson" in parts:
        parts["RecordJson"]["anyOf"] = [{"required": ["circle"]}, {"required": ["start"]}]
    root = schemas[0] if len(types) == 1 else {"anyOf": list(schemas[: len(types)])}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": title}
    return head | _plain(json.loads(msgspec.json.encode({**root, "$defs": parts})))  # type: ignore[no-any-return]


if __name__ == "__main__":
    for name in SCHEMAS:
        write_text(SPEC / "schemas" / f"{name}.json", json.dumps(document(name), indent=1) + "\n")
