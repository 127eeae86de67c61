"""Plays scripts against an engine's processes.

Invariants: every game that is played is in `games`; and each request of a trace suits the position that the engine had
reported before it. A game that was sent ahead is cut where that stops being so.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import NamedTuple

from msgspec import UNSET

from patchwork_ref.conformance.model.fields import Fields
from patchwork_ref.conformance.model.illegal import kind_of
from patchwork_ref.conformance.model.script import Request, Script, Start, dealt
from patchwork_ref.conformance.model.trace import Breach, Trace, group_of
from patchwork_ref.conformance.model.variant import REFERENCE, Match, Variant
from patchwork_ref.conformance.play.exchange import Exchange
from patchwork_ref.conformance.play.health import Health
from patchwork_ref.conformance.protocol.client import Client
from patchwork_ref.conformance.protocol.dialect import Dialect
from patchwork_ref.conformance.protocol.greeting import Greeting
from patchwork_ref.conformance.suite.adapt import nearest_requests, rehearsed
from patchwork_ref.conformance.verdict.compare import Comparison, compare
from patchwork_ref.conformance.verdict.status import Run
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.quilt import Shape
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.steps import RULES

# Games that must go as planned before more are sent ahead, and how many are then.
STREAK = 3
GAMES_AHEAD = 24
# Moves to try in place of one that the engine refuses.
SUBSTITUTES = 3
OUT_OF_STEP = "the engine's replies were out of step with the requests"


class _Sent(NamedTuple):
    script: Script
    exchange: Exchange
    trace: Trace
    requests: Sequence[Request]
    lines: Sequence[str]


class Session:
    def __init__(
        self, clients: Sequence[Client], dialect: Dialect, on_game: Callable[[Comparison], None]
    ) -> None:
        self.clients, self.dialect, self._on_game = clients, dialect, on_game
        self.declared = frozenset(clients[0].hello.features)
        # Those that are still used. An engine that takes no circle takes no position either.
        self.features = set(self.declared)
        if "deal-only" in self.declared:
            self.features = self.features - {"load"} | {"deal"}
        self.games: list[Comparison] = []
        self.games_played = self.replies_compared = 0
        self.stopped = ""
        # Breakdowns on requests that were sent ahead, and that the engine's game had left behind.
        self.provoked = 0
        # Each of these would end its game: kinds of probe that it accepts, and rules on whose probes it breaks down.
        self.avoided: set[str] = set()
        # Whether a refusal changes the game, so that nothing after one can be compared.
        self.refusals_spoil = False
        self._health = Health(self.features)
        self._drawn: dict[Ruleset, dict[int, Shape]] = {}
        self._exchanges = [Exchange(client, dialect) for client in clients]
        self._takes_batches, self._streak, self._seats = False, 0, "{}"

    def try_batches(self, ruleset: Ruleset, declared: Variant) -> None:
        start = (
            dealt(ruleset) if "deal-only" in self.declared else Start(ruleset, circle_starting(ruleset, ()))
        )
        exchange, trace = self._exchanges[0], self._blank(Script(start, ()), declared)
        trace.requests.append(start.request)
        try:
            (line,) = exchange.lines(trace, trace.requests)
            self._takes_batches = exchange.client.takes_batches(line, partial(exchange.read, trace))
        except Breach as breach:
            trace.breaches, exchange.fatal = [(0, breach)], breach
            self._close(exchange, compare(declared, trace))
        # They will come again, in a game that can be shown.
        exchange.client.slips.clear()
        self.dialect.seats.clear()
        self.stop_if_out_of_step()

    def stop_if_out_of_step(self) -> bool:
        if is_out := not all(client.is_in_step() for client in self.clients):
            self.stopped = OUT_OF_STEP
        return is_out

    def play_all(self, scripts: Iterable[Script], variant: Variant) -> Iterator[tuple[Script, Comparison]]:
        """While games go as planned they are sent whole, and the engine works on while its replies are compared."""
        waiting, sent = (script for script in scripts if script.needs <= self.features), deque[_Sent]()
        exchanges, exchange = cycle(self._exchanges), self._exchanges[0]
        # Games that were sent to a process which has since broken down. They go again, before any other is sent.
        orphans = 0
        script = next(waiting, None)
        while (script or sent) and not self.stopped:
            if script and not (orphans or script.after_deal) and len(sent) < self._room:
                exchange = exchange if script.follows else next(exchanges)
                sent.append(self._send_ahead(exchange, script, variant))
                script = next(waiting, None)
                continue
            if sent:
                first = sent.popleft()
                done, game = first.script, self._collect(first, variant)
                orphans = len(sent) if first.trace.broke_down else max(0, orphans - 1)
            elif script:
                done, game, script = script, self.play(script, variant, exchange), next(waiting, None)
            is_on_course = not (game.differences or game.is_lost or game.trace.broke_down)
            self._streak = self._streak + 1 if is_on_course else 0
            yield done, game

    def play(self, script: Script, variant: Variant, exchange: Exchange | None = None) -> Comparison:
        """One request at a time, each chosen by the replies so far."""
        exchange, trace = exchange or self._exchanges[0], self._blank(script, variant)
        exchange.put(trace, script.requests[:1])
        game = compare(variant, trace)
        if script.after_deal and not (trace.broke_down or game.is_lost):
            script = script.after_deal(trace.start)
        for request in () if game.is_lost else nearest_requests(script, game.match, self._is_worth_sending):
            if trace.broke_down or game.is_lost or not self._insist(exchange, game, request):
                break
        return self._close(exchange, game)

    def repeat(self, earlier: Trace, requests: Sequence[Request], variant: Variant) -> Comparison:
        """Sends again some of the requests of a game, just as they were."""
        exchange = self._exchanges[0]
        trace = Trace(earlier.start, self.declared, earlier.drawn, sending=earlier.sending)
        lines = exchange.lines(trace, requests)
        if self._takes_batches:
            exchange.client.send_ahead(lines)
        exchange.put(trace, requests, lines)
        return self._close(exchange, compare(variant, trace))

    def restart(self) -> None:
        """The next game gets a new process."""
        self.clients[0].finish()

    def stop(self, why: str) -> None:
        """At once, wherever the engine is."""
        self.stopped = why
        for client in self.clients:
            client.stop()

    def finish(self) -> None:
        for client in self.clients:
            client.finish()
        if any(client.out_of_step for client in self.clients):
            # Replies were matched to the wrong requests, so nothing that they showed can be trusted.
            self.games, self.stopped = [], OUT_OF_STEP

    def as_run(self, greeting: Greeting, is_whole: bool, left_out: Fields) -> Run:
        breaches = [breach for client in self.clients for breach in client.breaches.values()]
        features = (self.declared | {"deal"}) - {"load"} if "deal-only" in self.declared else self.declared
        has_exited = self.clients[0].seen_to_exit
        return Run(
            self.games,
            greeting.rulesets,
            features,
            greeting.variant,
            breaches,
            has_exited,
            is_whole,
            left_out,
        )

    def forget(self, games: Sequence[Comparison]) -> None:
        """Only for games with nothing wrong in them."""
        gone = set(games)
        self.games = [game for game in self.games if game not in gone]

    def reports(self, field: str) -> bool:
        """Whether any game has ended in a state with this field."""
        views = (
            reply for game in self.games for reply in game.trace.replies[-1:] if isinstance(reply, StateView)
        )
        return any(getattr(view, field) is not UNSET for view in views)

    def lacking_for(self, script: Script) -> set[str]:
        """The features without which its last request would not be sent."""
        asks_list = {"moves"} if script.requests[-1].kind == "moves" else set()
        return {*script.needs, *asks_list} - self.features

    def has_mended_seats(self) -> bool:
        """Whether, since it was last asked, it has learnt how the engine numbers the players."""
        before, self._seats = self._seats, repr(self.dialect.seats)
        return before != self._seats

    @property
    def _room(self) -> int:
        return min(self._streak - STREAK + 1, GAMES_AHEAD * len(self.clients)) if self._takes_batches else 0

    def _blank(self, script: Script, variant: Variant) -> Trace:
        ruleset = script.start.ruleset
        if (drawn := self._drawn.get(ruleset)) is None:
            shapes = ((number, self.dialect.shape(ruleset, number)) for number in self.dialect.entries)
            drawn = self._drawn[ruleset] = {number: shape for number, shape in shapes if shape}
        trace = Trace(
            script.start.for_table(variant.table(ruleset)), self.declared, drawn, follows=script.follows
        )
        if "convention" in variant.steps:
            # The engine misreads the parts of a move, so it gets them its own way.
            match = variant.begin(trace.start)
            match.asking = "play"
            trace.sending = match.convention(match.state)
        return trace

    def _send_ahead(self, exchange: Exchange, script: Script, variant: Variant) -> _Sent:
        trace = self._blank(script, variant)
        if script.start.is_dealt or (variant == REFERENCE and not self.avoided):
            requests = [r for r in script.requests if r.kind == "play" or r.suits(self.features)]
        else:
            requests = [
                script.requests[0],
                *rehearsed(script, variant.begin(trace.start), self._is_worth_sending),
            ]
        lines = exchange.lines(trace, requests)
        exchange.client.send_ahead(lines)
        return _Sent(script, exchange, trace, requests, lines)

    def _collect(self, sent: _Sent, variant: Variant) -> Comparison:
        _, exchange, trace, requests, lines = sent
        exchange.put(trace, requests, lines)
        game = compare(variant, trace)
        kept = (
            self._suited_until(Comparison(variant, trace))
            if game.differences or game.is_lost
            else len(requests)
        )
        if kept >= len(trace.requests):
            return self._close(exchange, game)
        cut = replace(trace.only(range(kept)), was_cut=True)
        if self.dialect.in_parts or "rejects" not in self.declared:
            # What we should not have sent is no fault of the engine's.
            self.provoked += trace.broke_down
        elif trace.broke_down:
            # But an engine that refuses illegal moves may be sent any.
            return self._close(exchange, game)
        return self._close(exchange, compare(variant, cut))

    def _suited_until(self, game: Comparison) -> int:
        trace = game.trace
        for index, request in list(enumerate(trace.requests))[1:]:
            state = game.catch_up(index).match.state
            is_stale = bool(request.circle) and request.place != request._replace(circle=state.circle).place
            is_unplayable = request.move and request.kind == "play" and not RULES.allows(state, request.move)
            was_refused = self.refusals_spoil and isinstance(trace.replies[index - 1], str)
            if game.is_lost or is_stale or is_unplayable or was_refused:
                return index
        return len(trace.requests)

    def _is_worth_sending(self, request: Request, match: Match) -> bool:
        """For any request but a `play`."""
        if not request.move:
            return request.suits(self.features) and (request.kind != "undo" or bool(match.past))
        if RULES.allows(match.state, request.move):
            return request.kind == "try"
        if request.kind == "probe":
            rule = broken_rule(match.state, request.move) if self.avoided else None
            if rule and {rule, kind_of(match.state, request.move, rule)} & self.avoided:
                return False
            if match.variant.limits_moves and match.accepts(request.move):
                return False
        return request.suits(self.features)

    def _insist(self, exchange: Exchange, game: Comparison, request: Request) -> bool:
        """Whether the game can go on.

        A refused patch is tried in another place, which tells a fault of placing from one of buying. Then a few other
        moves are tried, and last the first of all.
        """
        trace = game.trace
        for left in range(SUBSTITUTES, -1, -1):
            if not exchange.put(trace, [request]):
                return False
            game.catch_up()
            if not isinstance(trace.replies[-1], str):
                return True
            if self.refusals_spoil or request.kind != "play":
                return not self.refusals_spoil
            if not (options := game.match.options()):
                return False
            if left == SUBSTITUTES and isinstance(move := request.move, Buy):
                options = [
                    other for other in options if group_of(other) == move.patch and other != move
                ] or options
            request = request._replace(move=options[len(options) * max(0, left - 1) // SUBSTITUTES])
        return False

    def _close(self, exchange: Exchange, game: Comparison) -> Comparison:
        trace = game.trace
        if trace.broke_down and exchange.fatal:
            self.stopped = self.stopped or self._health.broke(trace, exchange.fatal)
            if trace.requests[-1].kind == "probe" and (move := trace.requests[-1].move):
                self.avoided.update(filter(None, [broken_rule(game.match.state, move)]))
        else:
            self._health.survived()
        self.games.append(game)
        self.games_played += 1
        self.replies_compared += len(game.moments)
        self._on_game(game)
        return game
