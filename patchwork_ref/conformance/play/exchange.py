"""Puts requests to one process in the engine's dialect, and adds the replies to a trace."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from msgspec import UNSET

from patchwork_ref.conformance.model.parts import STANDARD, Convention
from patchwork_ref.conformance.model.script import Request
from patchwork_ref.conformance.model.trace import Breach, Listed, Reply, Trace
from patchwork_ref.conformance.protocol.client import Client
from patchwork_ref.conformance.protocol.dialect import UNKNOWN, Dialect
from patchwork_ref.conformance.protocol.messages import Listing, MoveParts, decode
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_problem


class Exchange:
    def __init__(self, client: Client, dialect: Dialect) -> None:
        self.client, self._dialect = client, dialect
        # The breach with which the engine last broke down.
        self.fatal: Breach | None = None
        self._latest: tuple[int, Trace] | None = None

    def lines(self, trace: Trace, requests: Sequence[Request]) -> list[str]:
        return [self._dialect.request(trace.start, request, trace.sending) for request in requests]

    def put(self, trace: Trace, requests: Sequence[Request], lines: Sequence[str] = ()) -> bool:
        """False if the engine broke down. `lines` are those of the requests, if they were sent ahead."""
        client, read, is_new = self.client, partial(self.read, trace), not trace.requests
        for request, line in zip(requests, lines or self.lines(trace, requests), strict=True):
            trace.requests.append(request)
            try:
                trace.replies.append(client.ask(line, read, not trace.replies))
            except Breach as breach:
                self.fatal = breach
                client.slips.append(
                    replace(breach, rule="protocol.load") if request.kind == "load" else breach
                )
            if client.slips:
                trace.breaches += [(len(trace.requests) - 1, slip) for slip in client.slips]
                client.slips.clear()
                if trace.broke_down:
                    break
        if is_new:
            self._link(trace)
        return not trace.broke_down

    def _link(self, trace: Trace) -> None:
        if self._latest and self._latest[0] == self.client.launches:
            # Without its replies, so that a long run does not keep them all alive.
            trace.previous = replace(self._latest[1], replies=[], breaches=[])
        trace.follows &= bool(trace.previous)
        self._latest = self.client.launches, trace

    def read(self, trace: Trace, line: bytes) -> Reply:
        request = trace.requests[-1]
        if request.kind == "moves":
            return self._listed(trace, request.circle or trace.start.circle, line)
        reply = self._dialect.outcome(line, self.client.slips, request.move is not None)
        if request.kind == "deal" and isinstance(reply, StateView):
            if reply.circle is UNSET:
                raise Breach("protocol.reply-fields", "The reply to `deal` needs `circle`.")
            trace.start = trace.start.with_circle(
                tuple(patch for patch in reply.circle if isinstance(patch, int))
            )
            if problem := self._problem(trace.start.circle, trace.start.ruleset):
                message = f"Its own `deal` gave a circle that the rules do not allow: {problem}."
                self.client.slips.append(Breach("setup.circle", message))
        return reply

    def _problem(self, circle: tuple[int, ...], ruleset: Ruleset) -> str | None:
        table, last = self._dialect.declared if self._dialect.entries else ruleset, ruleset.last_patch
        if UNKNOWN in circle:
            return "it has an id that the engine's table lacks"
        if sorted(circle) != sorted(table.patch):
            return circle_problem(table, circle)
        if last in circle[:-1]:
            return f"patch {circle[-1]} is last, and patch {last} is number {circle.index(last) + 1}"
        return None

    def _listed(self, trace: Trace, circle: tuple[int, ...], line: bytes) -> Listed:
        dialect, items = self._dialect, decode(line, Listing, self.client.slips).moves
        if MoveParts not in map(type, items):
            return Listed(dialect.texts(items))  # type: ignore[arg-type]
        texts = dialect.texts([item for item in items if isinstance(item, str)])
        parts, ruleset = [item for item in items if not isinstance(item, str)], trace.start.ruleset

        def read(way: Convention) -> list[str]:
            return texts + [dialect.assembled(item, ruleset, circle, way) for item in parts]

        return Listed(read(STANDARD), read)
