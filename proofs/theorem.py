"""What a theorem is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from patchwork_ref.formats.records import Record

from .model import Model
from .obligations import Obligation, Prover

Status = Literal["proved", "refuted", "unknown"]

WELL_FORMED = "law.well-formed"
PATCH_AREAS = "law.patch-areas"
ALWAYS_A_MOVE = "law.always-a-move"
GAME_ENDS = "law.game-ends"
IS_THE_ENGINE = "model.is-the-engine"
QUILT_IS_CELLS = "model.quilt-is-cells"
MOVES_ARE_LISTED = "model.moves-are-listed"
# What a proof about the model needs, to be one about the engine.
GROUNDS = (PATCH_AREAS, WELL_FORMED, IS_THE_ENGINE)


@dataclass(frozen=True)
class Verdict:
    """`refuted` always comes with a witness: a game that the engine has replayed."""

    status: Status
    detail: str = ""
    value: int | None = None
    witness: Record | None = None
    # What the witness reaches. Where it differs from `value`, the exact limit is open.
    reached: int | None = None


Check = Callable[[Model, Prover], Verdict]
Proof = Callable[[Model], Iterable[Obligation]]


def by(proof: Proof) -> Check:
    def check(model: Model, prover: Prover) -> Verdict:
        prover.prove(proof(model))
        return Verdict("proved")

    return check


@dataclass(frozen=True)
class Theorem:
    """`statement` may hold `{value}`. `check` runs for each ruleset, may assume `uses`, and may raise `NotProved`."""

    id: str
    statement: str
    rules: tuple[str, ...]
    method: str
    abstraction: str
    check: Check
    rulesets: tuple[str, ...]
    uses: tuple[str, ...] = GROUNDS
    # Whether Z3 decides any part of it. Evaluating the model on a game does not count.
    uses_solver: bool = True
