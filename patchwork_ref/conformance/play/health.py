"""What an engine's breaches of the protocol cost it: a kind of probe, a feature, or the rest of the run."""

from collections import Counter
from typing import NamedTuple

from patchwork_ref.conformance.play.evidence import Trace
from patchwork_ref.conformance.protocol.client import HANGS
from patchwork_ref.conformance.protocol.messages import Breach

MAX_HANGS = 4
MAX_BROKEN_IN_A_ROW = 8
MAX_RESTARTS = 40
# Spent in games that broke, and on starting the engine again.
MAX_SECONDS_LOST = 25
# A feature that breaks the engine this often is no longer used, so that the rest can still be checked.
# A hang counts twice.
MAX_FEATURE_BREACHES = 4
_FEATURE_OF = {"probe": "rejects", "moves": "moves", "undo": "undo", "deal": "deal"}
# Breaking after so many replies is no reason to stop: other games may not go there.
_LATE = 3


class Incident(NamedTuple):
    trace: Trace
    ask: int
    breach: Breach


class Health:
    def __init__(self, features: set[str]) -> None:
        self._features = features
        # For each rule of the protocol, the breach that came earliest in its game, and how many there were.
        self.incidents: dict[str, Incident] = {}
        self.counts: Counter[str] = Counter()
        # Breakdowns on requests that were sent ahead, and that the engine's game had left behind.
        self.provoked = 0
        # The engine broke on a move that one of these rules forbids, so it is sent no more such moves.
        self.untried: set[str] = set()
        self._seconds_lost = 0.0
        self._hangs = self._restarts = self._broken_in_a_row = 0
        self._feature_breaches: Counter[str] = Counter()

    def blame(self, incident: Incident) -> None:
        rule = incident.breach.rule
        self.counts[rule] += 1
        if rule not in self.incidents or incident.ask < self.incidents[rule].ask:
            self.incidents[rule] = incident

    def survived(self) -> None:
        self._broken_in_a_row = 0

    def broke(self, incident: Incident, seconds: float) -> str:
        """Why the run should stop, if it should."""
        ask, is_hang = incident.trace.asks[incident.ask], incident.breach.rule in HANGS
        self._seconds_lost += seconds
        self._restarts += 1
        self._hangs += is_hang
        self._broken_in_a_row = self._broken_in_a_row + 1 if incident.ask < _LATE else 0
        if feature := _FEATURE_OF.get(ask.kind):
            if ask.kind == "probe":
                self.untried.update(probe.rule for probe in ask.probes)
            self._feature_breaches[feature] += 2 if is_hang else 1
            if self._feature_breaches[feature] >= MAX_FEATURE_BREACHES:
                self._features.discard(feature)
        if self._hangs >= MAX_HANGS or incident.breach.rule == "protocol.flush":
            return "the engine kept failing to answer"
        if self._broken_in_a_row >= MAX_BROKEN_IN_A_ROW or self._restarts >= MAX_RESTARTS:
            return f"the engine broke the protocol {self._restarts} times"
        if self._seconds_lost > MAX_SECONDS_LOST:
            return f"the engine's breakdowns took over {MAX_SECONDS_LOST} s"
        return ""
