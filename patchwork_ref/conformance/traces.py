"""What playing one case revealed."""

from dataclasses import dataclass, field
from typing import Literal

from patchwork_ref.conformance.cases import Case
from patchwork_ref.conformance.messages import Fault
from patchwork_ref.conformance.probes import Probe
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.formats.states import Difference
from patchwork_ref.game.moves import Move
from patchwork_ref.game.state import State

Kind = Literal["state", "refused", "unlisted", "accepted", "listed"]


@dataclass(frozen=True, eq=False)
class Finding:
    """One disagreement, met after `index` moves: about the state there, or about `move` from there."""

    record: Record
    index: int
    kind: Kind
    marks: frozenset[str]
    move: Move | None = None
    differences: tuple[Difference, ...] = ()
    # The engine's reason for refusing, or ours.
    reason: str = ""
    # Whether the states had already differed in this game.
    late: bool = False

    @property
    def game(self) -> Record:
        return first_moves(self.record, self.index, *([self.move] if self.move else []))

    @property
    def about_last_turn(self) -> bool:
        """A wrong state, or a move that shows the engine to be wrong about leather."""
        return self.kind == "state" or "leather" in self.marks


@dataclass
class Trace:
    case: Case
    # What the engine's process had just played, latest first.
    previous: tuple[Case, ...] = ()
    # For each state reached: what the rules make of the engine's figures, and which symptoms could show.
    states: list[State] = field(default_factory=list)
    visible: list[frozenset[str]] = field(default_factory=list)
    listings: dict[int, frozenset[Move]] = field(default_factory=dict)
    probes_passed: list[Probe] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    fault: Fault | None = None
    # The case cut down to the request that met the fault.
    fault_case: Case | None = None
    # The protocol rule of any breach, even an excused one.
    broke: str | None = None

    @classmethod
    def of_finding(cls, case: Case, finding: Finding) -> "Trace":
        """A game that no engine played: it holds this one finding, and clears nothing."""
        states = case.states[: finding.index + 1]
        return cls(case, states=states, visible=[frozenset()] * len(states), findings=[finding])
