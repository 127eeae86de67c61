"""The reference engine's side of the protocol."""

import json
from collections.abc import Callable, Mapping
from random import Random
from typing import BinaryIO, cast

import msgspec

from patchwork_ref.conformance.protocol import messages
from patchwork_ref.conformance.protocol.messages import FEATURES, PROTOCOL, UNREADABLE
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import MAX_DOCUMENT
from patchwork_ref.formats.jsonstream import convert
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.positions import state_from_json
from patchwork_ref.formats.rulesets import (
    DEFAULT,
    builtin_rulesets,
    named_ruleset,
    ruleset_from_json,
    ruleset_to_json,
)
from patchwork_ref.formats.states import state_to_json
from patchwork_ref.game.moves import patch_id
from patchwork_ref.game.refusals import IllegalMove
from patchwork_ref.game.rules import legal_moves, play
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import set_up, shuffled_circle
from patchwork_ref.game.state import State
from patchwork_ref.game.tracing import implements

COMMANDS = ("hello", "start", "deal", "load", "play", "moves", "undo")


class ReferenceEngine:
    """Answers one request at a time. A request that makes no sense gets `{"error": "why"}`."""

    def __init__(self, extra: Ruleset | None = None) -> None:
        self._extra = extra
        self._states: list[State] = []
        self._given: tuple[object, Ruleset] | None = None
        # Seeded, so that a run can be repeated.
        self._shuffler = Random(0)

    def __call__(self, request: Mapping[str, object]) -> dict[str, object]:
        try:
            return self._answer(request)
        except ValueError as error:
            return {"error": str(error)}

    @implements("protocol.game-unchanged", "protocol.undo", "protocol.repeatable", "protocol.load")
    def _answer(self, request: Mapping[str, object]) -> dict[str, object]:
        command = request.get("cmd")
        if command == "hello":
            return self._hello()
        if command == "start":
            start = convert(request, messages.StartRequest)
            self._states = [set_up(self._ruleset(start), map(patch_id, start.circle))]  # type: ignore[arg-type]
        elif command == "deal":
            rules = self._ruleset(convert(request, messages.DealRequest))
            self._states = [set_up(rules, shuffled_circle(rules, self._shuffler))]
        elif command == "load":
            load = convert(request, messages.LoadRequest)
            self._states = [
                state_from_json(cast(Mapping[str, object], request["state"]), self._ruleset(load))
            ]
        elif command not in COMMANDS:
            raise InputError(f"`cmd` must be one of {', '.join(COMMANDS)}, not {excerpt(repr(command))}")
        elif not self._states:
            raise InputError(f"send start, deal or load before {command}")
        elif command == "moves":
            return {"moves": list(map(str, legal_moves(self._states[-1])))}
        elif command == "undo":
            if len(self._states) == 1:
                raise InputError("there is no move to take back")
            self._states.pop()
        else:
            text = convert(request, messages.PlayRequest).move
            try:
                self._states.append(play(self._states[-1], parse_move(text)))
            except (IllegalMove, InputError) as error:
                return {"illegal": str(error)}
        return {"state": state_to_json(self._states[-1])}

    def _hello(self) -> dict[str, object]:
        names = dict.fromkeys([*builtin_rulesets(), *([self._extra.name] if self._extra else [])])
        about = {"name": "patchwork-ref", "features": list(FEATURES), "rulesets": list(names)}
        return {"protocol": PROTOCOL, **about, "patches": ruleset_to_json(named_ruleset(DEFAULT))["patches"]}

    def _ruleset(
        self, request: messages.StartRequest | messages.DealRequest | messages.LoadRequest
    ) -> Ruleset:
        if not request.rules:
            return named_ruleset(request.ruleset, self._extra)
        # Every game of a run brings the same figures.
        if not self._given or self._given[0] != request.rules:
            self._given = request.rules, ruleset_from_json(request.rules)
        return self._given[1]


@implements("protocol.answers", "protocol.flush", "protocol.stays-up", "protocol.one-line", "protocol.exits")
def serve(engine: Callable[[dict[str, object]], object], requests: BinaryIO, replies: BinaryIO) -> None:
    while line := requests.readline(MAX_DOCUMENT):
        if not line.strip():
            continue
        reply: object
        try:
            if len(line) == MAX_DOCUMENT and not line.endswith(b"\n"):
                while (rest := requests.readline(MAX_DOCUMENT)) and not rest.endswith(b"\n"):
                    pass
                raise InputError(f"it is over the limit of {MAX_DOCUMENT:,} bytes")
            request = msgspec.json.decode(line.decode("utf-8-sig"), type=dict[str, object])
        except UNREADABLE as error:
            reply = {"error": f"the request is not a JSON object on one line: {error}"}
        else:
            reply = engine(request)
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()
