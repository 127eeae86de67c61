"""Plays cases against an engine's processes, and decides when to give up on it."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import partial
from itertools import cycle
from time import monotonic

from msgspec import UNSET

from patchwork_ref.conformance.parts import Convention
from patchwork_ref.conformance.play.evidence import Ask, Listed, Reply, Trace
from patchwork_ref.conformance.play.referee import Referee
from patchwork_ref.conformance.protocol.client import HANGS, Client
from patchwork_ref.conformance.protocol.dialect import Dialect
from patchwork_ref.conformance.protocol.messages import Breach, Listing, MoveParts, decode
from patchwork_ref.conformance.suite.cases import Case
from patchwork_ref.conformance.suite.generate import longest_game
from patchwork_ref.conformance.suite.probes import Probe
from patchwork_ref.conformance.suite.questions import Challenger
from patchwork_ref.conformance.variant import Match, Variant
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.moves import ADVANCE, Buy, Move
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.setup import circle_starting
from patchwork_ref.game.steps import RULES

MAX_HANGS = 4
MAX_BROKEN_IN_A_ROW = 8
MAX_RESTARTS = 80
# Spent in games that broke, and on starting the engine again.
MAX_SECONDS_LOST = 25
# A feature that breaks the engine this often is no longer used, so that the rest can still be checked.
# A hang counts twice.
MAX_FEATURE_BREACHES = 4
# Games that must go as planned before more are sent ahead, and how many are then.
STREAK = 3
GAMES_AHEAD = 12
# Moves to try in place of one that the engine refuses.
SUBSTITUTES = 3
CHALLENGE = "a legal move"


class Session:
    def __init__(self, clients: Sequence[Client], dialect: Dialect) -> None:
        self.clients, self.dialect = clients, dialect
        # Those of the `declared` features that are still used.
        self.features = set(clients[0].hello.features)
        self.declared = frozenset(self.features)
        self.drawn = {number: entry.shape for number, entry in dialect.entries.items()}
        self.stopped = ""
        # The engine broke on a move that one of these rules forbids, so it is sent no more such moves.
        self.untried: set[str] = set()
        # Kinds of probe that the engine accepts, for no known reason. Each would end its game.
        self.avoided: set[str] = set()
        # Whether each game needs a process of its own.
        self.isolates = False
        self.takes_batches = False
        # Whether a refusal changes the game, so that nothing after one is evidence.
        self.refusals_spoil = False
        self._latest: dict[Client, tuple[int, Trace]] = {}
        self._challenger, self._reports_circle = Challenger(), False
        self._seconds_lost = 0.0
        self._streak = self._hangs = self._restarts = self._broken_in_a_row = 0
        self._feature_breaches: Counter[str] = Counter()

    @property
    def rejects(self) -> bool:
        return "rejects" in self.declared

    def referee(self, variant: Variant, trace: Trace) -> Referee:
        return Referee(variant, trace, self.declared, self.drawn)

    def try_batches(self, ruleset: Ruleset) -> Trace | None:
        """Returns the game in which the engine broke, if it did so for another reason than the batch."""
        trace = Trace(ruleset, self.dialect.circle(circle_starting(ruleset, ())))
        trace.asks.append(Ask("deal" if "deal-only" in self.features else "start"))
        try:
            request = self._request(trace, trace.asks[0])
            self.takes_batches = self.clients[0].takes_batches(
                request, partial(self._read, self.clients[0], trace)
            )
        except Breach as breach:
            trace.breaches.append((0, breach))
            self._count(trace, 0)
            return trace
        finally:
            # They will come again, in a game that can be shown.
            self.clients[0].slips.clear()
            self.dialect.seats.clear()
        self.stop_if_out_of_step()
        return None

    def stop_if_out_of_step(self) -> bool:
        if is_out := not all(client.is_in_step() for client in self.clients):
            self.stopped = "the engine's replies were out of step with the requests"
        return is_out

    def play_all(self, cases: Iterable[tuple[Case, Match]], variant: Variant) -> Iterator[Referee]:
        """While games go as planned they are sent whole, and the engine works on while its replies are judged.

        Otherwise it gets one request at a time, so that each can depend on the reply before. Each case comes with
        the match in which the variant played it.
        """
        source, clients = iter(cases), cycle(self.clients)
        sent: deque[tuple[Client, Case, Match, Trace, list[str]]] = deque()
        # Games that were sent to a process which has since broken down. They go again, before any other is sent.
        orphans = 0
        while not self.stopped:
            room = 0 if orphans else min(self._streak - STREAK + 1, GAMES_AHEAD * len(self.clients))
            while (
                self.takes_batches and not self.isolates and len(sent) < room and (item := next(source, None))
            ):
                case, match = item
                circle = self.dialect.circle(case.record.circle)
                trace = Trace(case.record.ruleset, circle, self._planned(case, match))
                client, requests = next(clients), [self._request(trace, ask) for ask in trace.asks]
                sent.append((client, case, match, trace, requests))
                client.send_ahead(requests)
            if sent:
                client, case, match, trace, requests = sent.popleft()
                self._exchange_all(client, trace, requests)
                orphans = len(sent) if trace.broke_down else max(0, orphans - 1)
                if self.refusals_spoil and not trace.broke_down:
                    trace.end_at_first_refusal()
                referee = self.referee(variant, trace).expect(match).hear_all()
            elif item := next(source, None):
                referee = self.play(case := item[0], variant)
            else:
                return
            on_course = referee.moves == list(case.record.moves) and (self.rejects or not referee.differences)
            self._streak = self._streak + 1 if on_course and not referee.trace.broke_down else 0
            yield referee

    def play(self, case: Case, variant: Variant, dealt: Trace | None = None) -> Referee:
        """One request at a time. It goes on from a deal, if that is given."""
        trace = dealt or self._opened(case.record.ruleset, self.dialect.circle(case.record.circle))
        referee = self.referee(variant, trace).hear_all()
        if trace.broke_down:
            return referee
        began, refusals = monotonic(), 0
        for ask in self._asks(case, referee.match):
            while self._exchange(self.clients[0], trace, ask) and not referee.hear_all().is_lost:
                if ask.kind != "play" or isinstance(trace.replies[-1], StateView) or case.script:
                    break
                options, refusals = referee.match.options(), refusals + 1
                if refusals > SUBSTITUTES or self.refusals_spoil or not options:
                    return referee
                other = options[0 if refusals == SUBSTITUTES else len(options) * refusals // SUBSTITUTES]
                ask = ask_to_play(other, referee.match.state.circle)
            else:
                break
        self._count(trace, monotonic() - began)
        return referee

    def deal(self, ruleset: Ruleset) -> Trace:
        trace = self._opened(ruleset, None)
        if trace.replies and isinstance(view := trace.replies[0], StateView) and view.circle is not UNSET:
            trace.circle = tuple(patch for patch in view.circle if isinstance(patch, int))
        return trace

    def repeat(self, game: Trace, asks: Sequence[Ask], afresh: bool = False) -> Trace:
        """Sends just these requests. The first is taken to be `start`."""
        if afresh and not self.isolates:
            self.clients[0].finish()
        trace = Trace(game.ruleset, game.circle, [Ask("start"), *asks[1:]])
        requests = [self._request(trace, ask) for ask in trace.asks]
        if self.isolates:
            self.clients[0].finish()
        if self.takes_batches:
            self.clients[0].send_ahead(requests)
        self._exchange_all(self.clients[0], trace, requests)
        return trace

    def first_taken(self, game: Trace, line: Sequence[Ask], asks: Iterable[Ask]) -> Ask | None:
        """The first of some moves that the engine plays, in the position after `line`."""
        trace = self.repeat(game, line)
        for ask in asks:
            if trace.broke_down or self.stopped or not self._exchange(self.clients[0], trace, ask):
                break
            if isinstance(trace.replies[-1], StateView):
                return ask
            if self.refusals_spoil:
                trace = self.repeat(game, line)
        return None

    def follow(self, script: Sequence[Move | str], variant: Variant, trace: Trace) -> Trace:
        """Sends a script with `undo` in it, after `start`, or after the deal that the trace holds."""
        match, asks = variant.start(trace.ruleset, trace.circle, bool(trace.asks)), list[Ask]()
        for item in script:
            if not isinstance(item, str):
                asks.append(ask_to_play(item, match.state.circle))
                if broken_rule(match.state, item):
                    match.past.append((match.state, item))
                else:
                    match.go(item)
            elif item == "undo" and match.past:
                asks.append(Ask("undo"))
                match.state, _ = match.past.pop()
            elif item == "moves" and item in self.features:
                asks.append(Ask("moves", circle=match.state.circle))
        if not trace.asks:
            trace = self._opened(trace.ruleset, trace.circle)
        began, client = monotonic(), self.clients[0]
        while asks and trace.replies:
            # Were every move of a batch refused, each `undo` in it would still have a move to take back.
            undos = [index for index, ask in enumerate(asks) if ask.kind == "undo"][
                len(trace.steps_before(len(trace.asks))) - 1 :
            ]
            size = max(1, undos[0] if undos else len(asks)) if self.takes_batches and self.rejects else 1
            batch, asks = [(ask, self._request(trace, ask)) for ask in asks[:size]], asks[size:]
            client.send_ahead([request for _, request in batch])
            if not all(self._exchange(client, trace, *item) for item in batch):
                break
            asks = [] if any(isinstance(reply, str) for reply in trace.replies[-size:]) else asks
        self._count(trace, monotonic() - began)
        return trace

    def _opened(self, ruleset: Ruleset, circle: tuple[int, ...] | None) -> Trace:
        trace, began = Trace(ruleset, circle or ()), monotonic()
        if self.isolates:
            self.clients[0].finish()
        if not self._exchange(self.clients[0], trace, Ask("deal" if circle is None else "start")):
            self._count(trace, monotonic() - began)
        return trace

    def _planned(self, case: Case, played: Match) -> list[Ask]:
        asks, match = [Ask("start")], copy(played)
        for index, (state, move) in enumerate([*played.past, (played.state, None)]):
            if index in case.listed or index in case.probes or match.variant.deviations:
                match.state, match.past = state, played.past[:index]
                asks += self._questions(case, index, match)
            if move:
                asks.append(ask_to_play(move, state.circle))
        return asks

    def _asks(self, case: Case, match: Match) -> Iterator[Ask]:
        """The caller moves `match` on. A move that can no longer be played gives way to the next that can."""
        moves, index = case.record.moves, 0
        while len(match.past) <= longest_game(case.record.ruleset) + len(moves):
            yield from self._questions(case, index, match)
            if index >= len(moves):
                break
            move: Move | None = moves[index]
            if not match.can_play(moves[index]):
                # Unplanned leather is sewn on first. Any other move gives way.
                index -= match.state.leather_due and not str(move).startswith("leather")
                move = ADVANCE if match.can_play(ADVANCE) else next(iter(match.options()), None)
            if move is None:
                return
            yield ask_to_play(move, match.state.circle)
            index += 1
        for item in case.script:
            if isinstance(item, str):
                yield from [Ask("moves", circle=match.state.circle)] * (
                    item == "moves" and item in self.features
                )
            else:
                yield ask_to_play(item, match.state.circle)

    def _questions(self, case: Case, index: int, match: Match) -> Iterator[Ask]:
        probes = [probe for probe in case.probes.get(index, ()) if probe.rule not in self.untried]
        if index in case.listed and "moves" in self.features:
            yield Ask("moves", probes=probes, circle=match.state.circle)
        for probe in probes if "rejects" in self.features else ():
            move, limits = probe.move, match.variant.limits_moves
            if not (
                RULES.allows(match.state, move)
                or (limits and match.accepts(move))
                or probe.kind in self.avoided
            ):
                yield Ask("probe", move, [probe], _place(move, match.state.circle))
        if match.variant.deviations and not (self.refusals_spoil or "moves" in self.features):
            challenge = self._challenger.challenge(match, self._reports_circle)
            if challenge and CHALLENGE not in self.avoided:
                yield Ask(
                    "probe",
                    challenge,
                    [Probe(CHALLENGE, challenge, "")],
                    _place(challenge, match.state.circle),
                )

    def _request(self, trace: Trace, ask: Ask) -> str:
        if ask.move:
            return self.dialect.play(trace.ruleset, ask.move, ask.place)
        if ask.kind in ("start", "deal"):
            return self.dialect.opening(trace.ruleset, trace.circle if ask.kind == "start" else None)
        return f'{{"cmd": "{ask.kind}"}}'

    def _exchange_all(self, client: Client, trace: Trace, requests: Sequence[str]) -> None:
        asks, trace.asks, began = trace.asks, [], monotonic()
        for ask, request in zip(asks, requests, strict=True):
            if not self._exchange(client, trace, ask, request):
                break
        self._count(trace, monotonic() - began)

    def _exchange(self, client: Client, trace: Trace, ask: Ask, request: str = "") -> bool:
        """False if the engine broke down."""
        index = len(trace.asks)
        trace.asks.append(ask)
        try:
            read = partial(self._read, client, trace)
            trace.replies.append(client.ask(request or self._request(trace, ask), read, not index))
        except Breach as breach:
            client.slips.append(breach)
        if client.slips:
            trace.breaches += [
                (index, breach) for breach in client.slips[-1:] if trace.broke_down or not trace.breaches
            ]
            client.slips.clear()
        if not index:
            self._reports_circle = any(
                isinstance(r, StateView) and r.circle is not UNSET for r in trace.replies
            )
            launch, before = self._latest.get(client, (0, None))
            if before and launch == client.launches:
                # A copy, so that a long run does not keep every game alive.
                trace.previous = Trace(before.ruleset, before.circle, before.asks)
            self._latest[client] = client.launches, trace
        return not trace.broke_down

    def _read(self, client: Client, trace: Trace, line: bytes) -> Reply:
        ask = trace.asks[-1]
        if ask.kind != "moves":
            reply = self.dialect.outcome(line, client.slips, may_refuse=ask.move is not None)
            if ask.kind == "deal" and isinstance(reply, StateView) and reply.circle is UNSET:
                raise Breach("protocol.reply-fields", "The reply to `deal` needs `circle`.")
            return reply
        items = decode(line, Listing, client.slips).moves
        if MoveParts not in map(type, items):
            return Listed(self.dialect.texts(items))  # type: ignore[arg-type]
        texts = self.dialect.texts([item for item in items if isinstance(item, str)])
        parts = [item for item in items if not isinstance(item, str)]

        def read(way: Convention) -> list[str]:
            return texts + [self.dialect.assembled(item, trace.ruleset, ask.circle, way) for item in parts]

        return Listed(read(self.dialect.reading), read)

    def _count(self, trace: Trace, seconds: float) -> None:
        if not trace.broke_down:
            self._broken_in_a_row = 0
            return
        ask, rule = trace.asks[-1], trace.breaches[-1][1].rule
        self._seconds_lost += seconds
        self._restarts += 1
        self._hangs += rule in HANGS
        # Breaking late in a game is no reason to stop: other games may not go there.
        self._broken_in_a_row = self._broken_in_a_row + 1 if len(trace.replies) < 3 else 0
        if feature := {"probe": "rejects", "moves": "moves", "undo": "undo", "deal": "deal"}.get(ask.kind):
            if ask.kind == "probe":
                self.untried.add(ask.probes[0].rule)
            self._feature_breaches[feature] += 1 + (rule in HANGS)
            if self._feature_breaches[feature] >= MAX_FEATURE_BREACHES:
                self.features.discard(feature)
        if self._hangs >= MAX_HANGS or rule == "protocol.flush":
            self.stopped = "the engine kept failing to answer"
        elif self._broken_in_a_row >= MAX_BROKEN_IN_A_ROW or self._restarts >= MAX_RESTARTS:
            self.stopped = f"the engine broke the protocol {self._restarts} times"
        elif self._seconds_lost > MAX_SECONDS_LOST:
            self.stopped = f"the engine's breakdowns took over {MAX_SECONDS_LOST} s"


def ask_to_play(move: Move, circle: tuple[int, ...]) -> Ask:
    return Ask("play", move, (), _place(move, circle))


def _place(move: Move, circle: tuple[int, ...]) -> int | None:
    return circle.index(move.patch) if isinstance(move, Buy) and move.patch in circle else None
