"""The report of `solve`, and the files of known answers that we ship."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.records import RecordJson
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.formats.states import Seat
from patchwork_ref.game.ruleset import Ruleset

# Both hold records of the default ruleset.
ENDGAMES = SPEC / "solved" / "original-endgames.jsonl"
PERFT_TABLE = SPEC / "solved" / "original-perft-table.jsonl"


def shipped_answers(rulesets: Collection[Ruleset]) -> tuple[Path, ...]:
    return (ENDGAMES, PERFT_TABLE) if load_ruleset() in rulesets else ()


class SolvedJson(Struct, kw_only=True):
    format: Literal[1]
    status: Literal["solved", "unknown"]
    margin: int | None
    winner: Seat | None
    game: RecordJson | None
    bounds: tuple[int, int] | UnsetType = UNSET
    stopped: str | UnsetType = UNSET
