"""Plays scripts against an engine's processes.

Invariant: each request of a trace suits the position that the engine had reported before it. A game that was sent
ahead is cut where that stops being so.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from time import monotonic
from typing import NamedTuple

from patchwork_ref.conformance.model.variant import REFERENCE, Match, Variant
from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.play.exchange import Exchange
from patchwork_ref.conformance.play.health import Health, Incident
from patchwork_ref.conformance.play.referee import Referee, group_of
from patchwork_ref.conformance.protocol.client import Client
from patchwork_ref.conformance.protocol.dialect import Dialect
from patchwork_ref.conformance.protocol.messages import Breach
from patchwork_ref.conformance.suite.scripts import DEAL, START, Ask, Script
from patchwork_ref.formats.rulesets import is_builtin
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import Shape
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.steps import RULES

# Games that must go as planned before more are sent ahead, and how many are then.
STREAK = 3
GAMES_AHEAD = 12
# Moves to try in place of one that the engine refuses.
SUBSTITUTES = 3


class _Sent(NamedTuple):
    exchange: Exchange
    trace: Trace
    asks: Sequence[Ask]
    requests: Sequence[str]


class Session:
    def __init__(self, clients: Sequence[Client], dialect: Dialect) -> None:
        self.clients, self.dialect = clients, dialect
        # Those of the `declared` features that are still used.
        self.features = set(clients[0].hello.features)
        self.declared = frozenset(self.features)
        if "deal-only" in self.declared:
            self.features.add("deal")
        self.health = Health(self.features)
        self.stopped = ""
        # Kinds of probe that the engine accepts, for no known reason. Each would end its game.
        self.avoided: set[str] = set()
        # Whether a refusal changes the game, so that nothing after one is evidence.
        self.refusals_spoil = False
        self._drawn: dict[str, dict[int, Shape]] = {}
        self._exchanges = [Exchange(client, dialect) for client in clients]
        self._takes_batches, self._streak = False, 0

    def referee(self, variant: Variant, trace: Trace) -> Referee:
        if (drawn := self._drawn.get(trace.ruleset.name)) is None:
            shapes = ((number, self.dialect.shape(trace.ruleset, number)) for number in self.dialect.entries)
            drawn = self._drawn[trace.ruleset.name] = {number: shape for number, shape in shapes if shape}
        return Referee(variant, trace, self.declared, drawn)

    def judge(self, variant: Variant, trace: Trace) -> Referee:
        return self.referee(variant, trace).hear_all()

    def try_batches(self, ruleset: Ruleset) -> None:
        opening, exchange = DEAL if "deal-only" in self.declared else START, self._exchanges[0]
        trace = Trace(ruleset, self.dialect.circle(circle_starting(ruleset, ())), [opening])
        try:
            request = exchange.request(trace, opening)
            self._takes_batches = exchange.client.takes_batches(request, partial(exchange.read, trace))
        except Breach as breach:
            exchange.incidents.append(Incident(trace, 0, breach))
            self._close(exchange, trace, monotonic())
        # They will come again, in a game that can be shown.
        exchange.client.slips.clear()
        self.dialect.seats.clear()
        self.stop_if_out_of_step()

    def stop_if_out_of_step(self) -> bool:
        if is_out := not all(client.is_in_step() for client in self.clients):
            self.stopped = "the engine's replies were out of step with the requests"
        return is_out

    def play_all(self, scripts: Iterable[Script], variant: Variant) -> Iterator[Referee]:
        """While games go as planned they are sent whole, and the engine works on while its replies are judged."""
        waiting, sent = iter(scripts), deque[_Sent]()
        exchanges, exchange = cycle(self._exchanges), self._exchanges[0]
        # Games that were sent to a process which has since broken down. They go again, before any other is sent.
        orphans = 0
        while not self.stopped:
            while not orphans and len(sent) < self._room and (script := next(waiting, None)):
                exchange = exchange if script.follows else next(exchanges)
                sent.append(self._send_ahead(exchange, script, variant))
            if sent:
                referee = self._collect(sent.popleft(), variant)
                orphans = len(sent) if referee.trace.broke_down else max(0, orphans - 1)
            elif script := next(waiting, None):
                referee = self.play(script, variant, exchange=exchange)
            else:
                return
            is_on_course = not (referee.differences or referee.is_lost or referee.trace.broke_down)
            self._streak = self._streak + 1 if is_on_course else 0
            yield referee

    def play(
        self, script: Script, variant: Variant, dealt: Trace | None = None, exchange: Exchange | None = None
    ) -> Referee:
        """One request at a time, each chosen by the replies so far. It goes on from a deal, if that is given."""
        exchange, began = exchange or self._exchanges[0], monotonic()
        trace = dealt or self._blank(script, variant)
        if not trace.asks:
            exchange.put(trace, script.asks[:1])
        referee = self.judge(variant, trace)
        for ask in self._asks(script, referee.match):
            if trace.broke_down or referee.is_lost or not self._insist(exchange, referee, ask):
                break
        trace.script = script if _are_alike(trace.asks, self._suited(script)) else None
        self._close(exchange, trace, began)
        return referee

    def stop(self, why: str) -> None:
        """At once, wherever the engine is."""
        self.stopped = why
        for client in self.clients:
            client.stop()

    def restart(self) -> None:
        """The next game gets a new process."""
        self.clients[0].finish()

    def repeat(self, game: Trace, asks: Sequence[Ask]) -> Trace:
        """Sends again some of the requests that the engine has answered in a game."""
        exchange, began = self._exchanges[0], monotonic()
        trace = Trace(game.ruleset, game.circle, sending=game.sending)
        requests = [exchange.request(trace, ask) for ask in asks]
        if self._takes_batches:
            exchange.client.send_ahead(requests)
        exchange.put(trace, asks, requests)
        self._close(exchange, trace, began)
        return trace

    @property
    def _room(self) -> int:
        return min(self._streak - STREAK + 1, GAMES_AHEAD * len(self.clients)) if self._takes_batches else 0

    def _blank(self, script: Script, variant: Variant) -> Trace:
        trace = Trace(script.ruleset, script.circle and self.dialect.circle(script.circle))
        if "convention" in variant.steps:
            # The engine misreads the parts of a move, so it gets them its own way.
            match = variant.start(script.ruleset, ())
            match.asking = "play"
            trace.sending = match.convention(match.state)
        return trace

    def _send_ahead(self, exchange: Exchange, script: Script, variant: Variant) -> _Sent:
        trace, suited = self._blank(script, variant), self._suited(script)
        asks = suited
        is_as_made = variant == REFERENCE and is_builtin(script.ruleset)
        if script.circle and (self.avoided or self.health.untried or not is_as_made):
            asks = [START, *self._rehearsed(script, variant.start(script.ruleset, trace.circle))]
        trace.script = script if asks is suited or _are_alike(asks, suited) else None
        requests = [exchange.request(trace, ask) for ask in asks]
        exchange.client.send_ahead(requests)
        return _Sent(exchange, trace, asks, requests)

    def _rehearsed(self, script: Script, match: Match) -> Iterator[Ask]:
        for ask in self._asks(script, match):
            yield ask
            if ask.kind == "undo":
                match.state, _ = match.past.pop()
            elif ask.move and ask.kind == "play":
                match.go(ask.move)

    def _collect(self, sent: _Sent, variant: Variant) -> Referee:
        (exchange, trace, asks, requests), began = sent, monotonic()
        exchange.put(trace, asks, requests)
        referee, kept = self.judge(variant, trace), len(trace.asks)
        if referee.differences or referee.is_lost:
            kept = self._suited_until(self.referee(variant, trace))
        if kept < len(trace.asks):
            # What we should not have sent is no fault of the engine's.
            if self.dialect.in_parts or "rejects" not in self.declared:
                self.health.provoked += trace.broke_down
                exchange.incidents = [incident for incident in exchange.incidents if incident.ask < kept]
            referee = self.judge(variant, replace(trace.only(range(kept)), was_cut=True))
        self._close(exchange, trace, began)
        return referee

    def _suited_until(self, referee: Referee) -> int:
        trace = referee.trace
        for index, ask in enumerate(trace.asks):
            state = referee.hear_all(index).match.state
            is_stale = ask.place != ask._replace(circle=state.circle).place and bool(ask.circle)
            is_unplayable = ask.move and ask.kind == "play" and not RULES.allows(state, ask.move)
            was_refused = index and isinstance(trace.replies[index - 1], str) and self.refusals_spoil
            if index and (referee.is_lost or is_stale or is_unplayable or was_refused):
                return index
        return len(trace.asks)

    def _suited(self, script: Script) -> list[Ask]:
        return [ask for ask in script.asks if ask.kind == "play" or ask.suits(self.features)]

    def _asks(self, script: Script, match: Match) -> Iterator[Ask]:
        """The script, as nearly as it suits the position. The caller moves `match` on."""
        for ask in script.asks[1:]:
            if ask.move and ask.kind == "play":
                yield from _towards(ask.move, match)
            elif self._is_worth_asking(ask, match):
                yield ask._replace(circle=match.state.circle)

    def _is_worth_asking(self, ask: Ask, match: Match) -> bool:
        if not ask.move:
            return ask.suits(self.features) and (ask.kind != "undo" or bool(match.past))
        is_legal = RULES.allows(match.state, ask.move)
        if not ask.probes:
            # An experiment, whose outcome is open.
            return is_legal or ask.suits(self.features)
        probe = ask.probes[0]
        if is_legal or probe.kind in self.avoided or probe.rule in self.health.untried:
            return False
        return ask.suits(self.features) and not (match.variant.limits_moves and match.accepts(ask.move))

    def _insist(self, exchange: Exchange, referee: Referee, ask: Ask) -> bool:
        """Whether the game can go on.

        A refused patch is tried in another place, which tells a fault of placing from one of buying. Then a few other
        moves are tried, and last the first of all.
        """
        trace = referee.trace
        for left in range(SUBSTITUTES, -1, -1):
            if not exchange.put(trace, [ask]):
                return False
            referee.hear_all()
            if not isinstance(trace.replies[-1], str):
                return True
            if self.refusals_spoil or ask.kind != "play":
                return not self.refusals_spoil
            if not (options := referee.match.options()):
                return False
            if left == SUBSTITUTES and isinstance(ask.move, Buy):
                options = [m for m in options if group_of(m) == ask.move.patch and m != ask.move] or options
            ask = ask._replace(move=options[len(options) * max(0, left - 1) // SUBSTITUTES])
        return False

    def _close(self, exchange: Exchange, trace: Trace, began: float) -> None:
        incidents, exchange.incidents = exchange.incidents, []
        for incident in incidents:
            self.health.blame(incident)
        if not trace.broke_down:
            self.health.survived()
        elif incidents:
            self.stopped = self.stopped or self.health.broke(incidents[-1], monotonic() - began)


def _are_alike(asks: Sequence[Ask], others: Sequence[Ask]) -> bool:
    return [(ask.kind, ask.move) for ask in asks] == [(ask.kind, ask.move) for ask in others]


def _towards(move: Move, match: Match) -> Iterator[Ask]:
    """Unplanned leather is sewn on first. A move that can no longer be played gives way to another."""
    if match.state.leather_due and not isinstance(move, Leather) and (options := match.options()):
        yield Ask("play", options[0], (), match.state.circle)
    if match.can_play(move):
        yield Ask("play", move, (), match.state.circle)
    elif match.state.leather_due or not isinstance(move, Leather):
        other = ADVANCE if match.can_play(ADVANCE) else next(iter(match.options()), None)
        if other:
            yield Ask("play", other, (), match.state.circle)
