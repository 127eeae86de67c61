"""The report of `solve`, and the files of known answers that we ship."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.records import RecordJson
from patchwork_ref.formats.states import Seat

# Both hold records of the default ruleset.
ENDGAMES = SPEC / "solved" / "original-endgames.jsonl"
PERFT_TABLE = SPEC / "solved" / "original-perft-table.jsonl"


class SolvedJson(Struct, kw_only=True):
    format: Literal[1]
    status: Literal["solved", "unknown"]
    margin: int | None
    winner: Seat | None
    game: RecordJson | None
    bounds: tuple[int, int] | UnsetType = UNSET
    stopped: str | UnsetType = UNSET
