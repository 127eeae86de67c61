"""Puts one ask to a process in the engine's dialect, and adds the reply to a trace."""

from collections.abc import Sequence
from functools import partial

from msgspec import UNSET

from patchwork_ref.conformance.model.parts import STANDARD, Convention
from patchwork_ref.conformance.play.evidence import Listed, Reply, Trace
from patchwork_ref.conformance.play.health import Incident
from patchwork_ref.conformance.protocol.client import Client
from patchwork_ref.conformance.protocol.dialect import Dialect
from patchwork_ref.conformance.protocol.messages import Breach, Listing, MoveParts, decode
from patchwork_ref.conformance.suite.scripts import Ask
from patchwork_ref.formats.states import StateView


class Exchange:
    def __init__(self, client: Client, dialect: Dialect) -> None:
        self.client, self._dialect = client, dialect
        # The caller takes them away.
        self.incidents: list[Incident] = []
        self._latest: tuple[int, Trace] | None = None

    def request(self, trace: Trace, ask: Ask) -> str:
        if ask.move:
            place = ask.place if self._dialect.in_parts else None
            return self._dialect.play(trace.ruleset, ask.move, place, trace.sending)
        if ask.kind in ("start", "deal"):
            return self._dialect.opening(trace.ruleset, trace.circle if ask.kind == "start" else None)
        return f'{{"cmd": "{ask.kind}"}}'

    def put(self, trace: Trace, asks: Sequence[Ask], requests: Sequence[str] = ()) -> bool:
        """False if the engine broke down. `requests` are those of the asks, if they were sent ahead."""
        client, read, is_new = self.client, partial(self.read, trace), not trace.asks
        for ask, request in zip(asks, requests or [self.request(trace, ask) for ask in asks], strict=True):
            trace.asks.append(ask)
            try:
                trace.replies.append(client.ask(request, read, not trace.replies))
            except Breach as breach:
                client.slips.append(breach)
            if client.slips:
                self.incidents += [Incident(trace, len(trace.asks) - 1, slip) for slip in client.slips]
                client.slips.clear()
                if trace.broke_down:
                    break
        if is_new:
            self._link(trace)
        return not trace.broke_down

    def _link(self, trace: Trace) -> None:
        if self._latest and self._latest[0] == self.client.launches:
            before = self._latest[1]
            # A copy, so that a long run does not keep every game alive.
            trace.previous = Trace(before.ruleset, before.circle, before.asks, sending=before.sending)
        self._latest = self.client.launches, trace

    def read(self, trace: Trace, line: bytes) -> Reply:
        ask = trace.asks[-1]
        if ask.kind == "moves":
            return self._listed(trace, ask.circle or trace.circle, line)
        reply = self._dialect.outcome(line, self.client.slips, ask.move is not None)
        if ask.kind == "deal" and isinstance(reply, StateView):
            if reply.circle is UNSET:
                raise Breach("protocol.reply-fields", "The reply to `deal` needs `circle`.")
            trace.circle = tuple(patch for patch in reply.circle if isinstance(patch, int))
        return reply

    def _listed(self, trace: Trace, circle: tuple[int, ...], line: bytes) -> Listed:
        dialect, items = self._dialect, decode(line, Listing, self.client.slips).moves
        if MoveParts not in map(type, items):
            return Listed(dialect.texts(items))  # type: ignore[arg-type]
        texts = dialect.texts([item for item in items if isinstance(item, str)])
        parts = [item for item in items if not isinstance(item, str)]

        def read(way: Convention) -> list[str]:
            return texts + [dialect.assembled(item, trace.ruleset, circle, way) for item in parts]

        return Listed(read(STANDARD), read)
