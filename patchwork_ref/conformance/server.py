"""The reference engine's side of the protocol."""

import json
from collections.abc import Mapping
from typing import BinaryIO

import msgspec
from msgspec import Struct

from patchwork_ref.conformance.messages import PROTOCOL
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import MAX_DOCUMENT
from patchwork_ref.formats.jsonstream import convert
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.rulesets import DEFAULT, builtin_rulesets, named_ruleset, ruleset_from_json
from patchwork_ref.formats.states import state_to_json
from patchwork_ref.game.legality import IllegalMove
from patchwork_ref.game.listing import legal_moves
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import set_up
from patchwork_ref.game.state import State
from patchwork_ref.game.tracing import implements
from patchwork_ref.game.turns import play


class _Start(Struct):
    circle: list[int]
    ruleset: str = DEFAULT
    rules: dict[str, object] | None = None


class _Play(Struct):
    move: str


class ReferenceEngine:
    """Answers one request at a time. A request that makes no sense gets `{"error": "why"}`."""

    def __init__(self, extra: Ruleset | None = None) -> None:
        self._extra = extra
        self._rulesets = dict.fromkeys([*builtin_rulesets(), *([extra.name] if extra else [])])
        self._state: State | None = None

    def __call__(self, request: Mapping[str, object]) -> dict[str, object]:
        try:
            return self._answer(request)
        except ValueError as error:
            return {"error": str(error)}

    @implements("protocol.game-unchanged")
    def _answer(self, request: Mapping[str, object]) -> dict[str, object]:
        command = request.get("cmd")
        if command == "hello":
            about = {
                "name": "patchwork-ref",
                "features": ["moves", "rejects"],
                "rulesets": list(self._rulesets),
            }
            return {"protocol": PROTOCOL, **about}
        if command == "start":
            start = convert(request, _Start)
            rules = (
                ruleset_from_json(start.rules) if start.rules else named_ruleset(start.ruleset, self._extra)
            )
            self._state = set_up(rules, start.circle)
        elif command not in ("play", "moves"):
            raise InputError(f"`cmd` must be hello, start, play or moves, not {excerpt(repr(command))}")
        elif self._state is None:
            raise InputError(f"send start before {command}")
        elif command == "moves":
            return {"moves": list(map(str, legal_moves(self._state)))}
        else:
            text = convert(request, _Play).move
            try:
                self._state = play(self._state, parse_move(text))
            except (IllegalMove, InputError) as error:
                return {"illegal": str(error)}
        return {"state": state_to_json(self._state)}


@implements("protocol.answers", "protocol.flush", "protocol.stays-up", "protocol.one-line", "protocol.exits")
def serve(engine: ReferenceEngine, requests: BinaryIO, replies: BinaryIO) -> None:
    while line := requests.readline(MAX_DOCUMENT):
        if not line.strip():
            continue
        try:
            if len(line) == MAX_DOCUMENT and not line.endswith(b"\n"):
                while (rest := requests.readline(MAX_DOCUMENT)) and not rest.endswith(b"\n"):
                    pass
                raise InputError(f"it is over the limit of {MAX_DOCUMENT:,} bytes")
            reply = engine(msgspec.json.decode(line.decode("utf-8-sig"), type=dict[str, object]))
        except (ValueError, RecursionError) as error:
            reply = {"error": f"the request is not a JSON object on one line: {error}"}
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()
