"""What a theorem is."""

from collections.abc import Callable
from dataclasses import dataclass

from patchwork_ref.formats.records import Record
from patchwork_ref.game.ruleset import Ruleset

from .model import Model
from .obligations import Budget, Outcome, Status

WELL_FORMED = "law.well-formed"
PATCH_AREAS = "law.patch-areas"
ALWAYS_A_MOVE = "law.always-a-move"
GAME_ENDS = "law.game-ends"


@dataclass(frozen=True)
class Verdict:
    status: Status
    detail: str = ""
    value: int | None = None
    witness: Record | None = None
    # What the witness reaches. Where it differs from `value`, the exact limit is open.
    reached: int | None = None

    @classmethod
    def of(cls, outcome: Outcome) -> "Verdict":
        return cls(outcome.status, outcome.detail)


@dataclass(frozen=True)
class Theorem:
    """`statement` may hold `{value}`. `check` runs once for each ruleset, and may assume `uses`."""

    id: str
    statement: str
    rules: tuple[str, ...]
    method: str
    abstraction: str
    check: Callable[[Model, Budget], Verdict]
    rulesets: tuple[str, ...]
    uses: tuple[str, ...] = (PATCH_AREAS, WELL_FORMED)
    # Whether Z3 decides any part of it. Evaluating the model on a game does not count.
    uses_solver: bool = True
    # What it needs of a ruleset's figures: for one that lacks that, the reason in words.
    obstacle: Callable[[Ruleset], str] = lambda ruleset: ""
