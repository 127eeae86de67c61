"""Plays case after case against one engine process, and decides when to give up on it."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from time import monotonic

from patchwork_ref.conformance.cases import Case
from patchwork_ref.conformance.client import Client
from patchwork_ref.conformance.messages import MOVES
from patchwork_ref.conformance.traces import Trace
from patchwork_ref.conformance.trial import Trial, read_start
from patchwork_ref.formats.records import first_moves

HANGS = ("protocol.answers", "protocol.flush")
MAX_HANGS = 4
MAX_BROKEN_IN_A_ROW = 8
MAX_RESTARTS = 80
# Spent in games that broke, and on starting the engine.
MAX_SECONDS_LOST = 25
# A feature that breaks the engine this often is no longer used, so that the rest can still be checked.
# A hang counts twice.
MAX_FEATURE_FAULTS = 4
GAMES_BEFORE_BATCHING = 20
GAMES_AHEAD = 12


class Session:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.features = set(client.hello.features)
        self.stopped = ""
        # The engine broke on a move that one of these rules forbids, so it is sent no more such moves.
        self.untried_rules: set[str] = set()
        # Whether each game needs a process of its own.
        self.isolate = False
        self._batching: bool | None = None
        self._previous: tuple[Case, ...] = ()
        self._seconds_broken = 0.0
        self._played = self._hangs = self._restarts = self._broken_in_a_row = 0
        self._feature_faults: Counter[str] = Counter()

    def play_all(self, cases: Iterable[tuple[int, Case]]) -> Iterator[tuple[int, list[Trace]]]:
        """While the engine is flawless, it is sent whole games, and works on while its replies are compared.

        After its first slip it gets one request at a time, so that each can depend on the reply before.
        """
        source, sent = iter(cases), deque[tuple[int, Case]]()
        while not self.stopped:
            if self._batching and not self.isolate:
                for number, case in islice(source, GAMES_AHEAD - len(sent)):
                    self.client.send_ahead(list(Trial(self.client, case, self.features).script()))
                    sent.append((number, case))
            if not (current := sent.popleft() if sent else next(source, None)):
                return
            if self.isolate:
                self.renew()
            yield current[0], self._play(current[1])

    def _play(self, case: Case) -> list[Trace]:
        self._played += 1
        if self.untried_rules:
            case = case.without_probes_of(self.untried_rules)
        batched = self.client.is_ahead
        trace = self.trial(case, batched)
        if trace.findings or trace.broke:
            self._batching = False
            if batched and trace.broke not in HANGS:
                again = self.trial(case)
                trace = again if again.findings or again.broke else trace
        elif self._batching is None and self._played >= GAMES_BEFORE_BATCHING:
            self._batching = self.client.takes_batches(case.start, read_start)
        feature = self._feature_at_fault(trace)
        if feature is None or trace.fault_case is None:
            return [trace]
        self.untried_rules.update(probe.rule for probe in chain(*trace.fault_case.probes.values()))
        if self.stopped:
            return [trace]
        self._feature_faults[feature] += 1 + (trace.broke in HANGS)
        if self._feature_faults[feature] >= MAX_FEATURE_FAULTS:
            self.features.discard(feature)
        return [trace, self.trial(Case(case.record))]

    def trial(self, case: Case, ahead: bool = False) -> Trace:
        began, starting = monotonic(), self.client.seconds_starting
        trace = Trial(self.client, case, self.features, ahead).run()
        if trace.broke:
            self._seconds_broken += monotonic() - began - (self.client.seconds_starting - starting)
        trace.previous = self._previous
        reached = case.record if ahead else first_moves(case.record, max(0, len(trace.states) - 1))
        self._previous = () if trace.broke else (Case(reached), *self._previous[:2])
        self._count(trace)
        return trace

    def renew(self) -> None:
        self.client.renew()
        self._previous = ()

    @staticmethod
    def _feature_at_fault(trace: Trace) -> str | None:
        if not (trace.fault and trace.fault_case):
            return None
        return "moves" if trace.fault.request == MOVES else "rejects" if trace.fault_case.probes else None

    def _count(self, trace: Trace) -> None:
        self._hangs += trace.broke in HANGS
        self._restarts += bool(trace.broke)
        # Breaking late in a game is no reason to stop: other games may not go there.
        self._broken_in_a_row = self._broken_in_a_row + 1 if trace.broke and len(trace.states) < 3 else 0
        if self._hangs >= MAX_HANGS or trace.broke == "protocol.flush":
            self.stopped = "the engine kept failing to answer"
        elif self._broken_in_a_row >= MAX_BROKEN_IN_A_ROW or self._restarts >= MAX_RESTARTS:
            self.stopped = f"the engine broke the protocol {self._restarts} times"
        elif trace.broke and self._seconds_broken + self.client.seconds_starting > MAX_SECONDS_LOST:
            self.stopped = f"the engine's breakdowns took over {MAX_SECONDS_LOST} s"
