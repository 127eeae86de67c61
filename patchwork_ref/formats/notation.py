"""Reading moves. `str(move)` writes them."""

import re
from functools import lru_cache
from typing import Annotated

from msgspec import Meta

from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move
from patchwork_ref.game.quilt import CELLS, Cell

MAX_MOVE_LENGTH = 1000

_CELL = re.compile(r"([a-z])([0-9]{1,4})")
_NAMED = {str(cell): cell for cell in CELLS}
_NUMBER = re.compile(r"[0-9]{1,9}")
_ADVANCE, _BUY, _LEATHER = (
    "".join(f"[{letter}{letter.upper()}]" for letter in word) for word in ("advance", "buy", "leather")
)
_NEXT_CELL = r"\s+[a-zA-Z][0-9]+"
_PATTERN = rf"^\s*({_ADVANCE}|{_LEATHER}{_NEXT_CELL}|{_BUY}\s+[A-Za-z0-9_-]+({_NEXT_CELL})+)\s*$"

# The pattern is for the schemas alone: `parse_move` says better what is wrong.
MoveText = Annotated[str, Meta(extra_json_schema={"pattern": _PATTERN})]


def parse_move(text: str) -> Move:
    """Read a move in any letter case, spacing and order of cells. Raises `InputError`."""
    if len(text) > MAX_MOVE_LENGTH:
        raise InputError(f"{excerpt(text)!r} is not a move: it is over {MAX_MOVE_LENGTH} characters long")
    return _parse(text)


@lru_cache(maxsize=1 << 14)
def _parse(text: str) -> Move:
    match text.lower().split():
        case ["advance"]:
            return ADVANCE
        case ["leather", cell]:
            return Leather(_cell(cell, text))
        case ["buy", patch, *cells] if cells and _NUMBER.fullmatch(patch):
            return Buy(int(patch), tuple([_NAMED.get(cell) or _cell(cell, text) for cell in cells]))
    raise InputError(f"{excerpt(text)!r} is not a move: write 'advance', 'buy 7 a1 b1 c1 d1' or 'leather e5'")


def _cell(word: str, move: str) -> Cell:
    match = _CELL.fullmatch(word)
    if not match:
        raise InputError(f"{excerpt(move)!r} is not a move: {excerpt(word)!r} is not a cell such as e5")
    return Cell(int(match[2]) - 1, ord(match[1]) - ord("a"))
