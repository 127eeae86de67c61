"""What a theorem is."""

from collections.abc import Callable
from dataclasses import dataclass

from patchwork_ref.formats.records import Record

from .model import Model
from .obligations import Budget, Outcome, Status

WELL_FORMED = "law.well-formed"
PATCH_AREAS = "law.patch-areas"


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
