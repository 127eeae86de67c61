"""What an engine's breakdowns cost it: a kind of probe, a feature, or the rest of the run.

Every limit here is a count, so that a busy machine gets the same report.
"""

from collections import Counter

from patchwork_ref.conformance.model.trace import Breach, Trace
from patchwork_ref.conformance.protocol.client import HANGS

MAX_HANGS = 4
MAX_BROKEN_IN_A_ROW = 8
MAX_RESTARTS = 40
# A feature that breaks the engine this often is no longer used, so that the rest can still be checked.
# A hang counts twice.
MAX_FEATURE_BREACHES = 4
_FEATURE_OF = {"probe": "rejects", "moves": "moves", "undo": "undo", "deal": "deal", "load": "load"}
# Breaking after so many replies is no reason to stop: other games may not go there.
_LATE = 3


class Health:
    def __init__(self, features: set[str]) -> None:
        self._features = features
        self._hangs = self._restarts = self._broken_in_a_row = 0
        self._feature_breaches: Counter[str] = Counter()

    def survived(self) -> None:
        self._broken_in_a_row = 0

    def broke(self, trace: Trace, breach: Breach) -> str:
        """Why the run should stop, if it should."""
        is_hang = breach.rule in HANGS
        self._restarts += 1
        self._hangs += is_hang
        self._broken_in_a_row = self._broken_in_a_row + 1 if len(trace.replies) < _LATE else 0
        # A loaded game goes straight to its corner, so thousands more of them could break the engine.
        kind = "load" if trace.start.position else trace.requests[-1].kind
        if feature := _FEATURE_OF.get(kind):
            self._feature_breaches[feature] += 2 if is_hang else 1
            if self._feature_breaches[feature] >= MAX_FEATURE_BREACHES:
                self._features.discard(feature)
        if self._hangs >= MAX_HANGS or breach.rule == "protocol.flush":
            return "the engine kept failing to answer"
        if self._broken_in_a_row >= MAX_BROKEN_IN_A_ROW or self._restarts >= MAX_RESTARTS:
            return f"the engine broke the protocol {self._restarts} times"
        return ""
