"""Shapes as people write them: drawings in any marks, matrices, and lists of cells.

One shape cannot show how it is written: [[1,0],[1,1]] is a matrix of three cells or a list of two, and `o` may be
cloth or its absence. So the whole column decides.
"""

import json
import re
import reprlib
from collections.abc import Sequence
from contextlib import suppress

from patchwork_ref.formats.errors import InputError
from patchwork_ref.game.quilt import SIDE, Cell, in_corner

# In the order that they are looked for. A line end always ends a row.
_ROW_ENDS = "/\n|;:$ ,"
_EMPTY = {*".0_-·□⬜░", "false", "none", "null", ""}
_AXES = (("y", "x"), ("row", "col"), ("row", "column"), ("r", "c"))
# As in `1,2` or `1 2`, or two digits alone.
_PAIR = re.compile(r"\s*(-?\d{1,4}(?=[\s,])|\d(?=\d\s*$))[\s,]*(-?\d{1,4})[\s,]*")
_NO_MATRIX_ROW = re.compile(r"[2-9-]|^\W*0\W*0\W*$")
_INNERMOST = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_MAX_ROWS = SIDE * SIDE
_MAX_TEXT = 5000


class Notation:
    def __init__(self, column: Sequence[object]) -> None:
        self._row_end = _row_end(column)
        shapes = list(map(self._rows, column))
        self._lists_cells = _are_cells(shapes)
        rows = [row.lower() for shape in shapes for row in shape]
        self._empty = _empty_marks(rows)
        self._has_padding = not self._empty.isdisjoint("".join(rows))
        self._is_spaced = _are_spaced([self._unpadded(row) for row in rows if "," not in row], self._empty)

    def shape(self, value: object) -> tuple[str, ...]:
        """Its rows in `#` and `.`, with no empty edge."""
        rows = self._rows(value)
        is_listed = self._lists_cells or (isinstance(value, list) and any(isinstance(v, dict) for v in value))
        found = _listed(rows) if is_listed else self._drawn(rows)
        if not found:
            example = "cells such as [[0,0],[0,1]]" if is_listed else "rows such as ##/#. or [[1,1],[1,0]]"
            if value in ("", None):
                # In YAML, a drawing that begins with # is a comment.
                example += ", in quotes if this is YAML"
            raise InputError(f"the shape is {reprlib.repr(value)}; write {example}")
        cells = in_corner(found)
        height, width = (max(axis) + 1 for axis in zip(*cells, strict=True))
        if max(height, width) > SIDE:
            raise InputError("the shape is larger than the quilt")
        return tuple("".join("#" if (r, c) in cells else "." for c in range(width)) for r in range(height))

    def _rows(self, value: object) -> list[str]:
        """Each as text. One that was a list has a comma after each item."""
        if isinstance(value, str) and len(value) <= _MAX_TEXT:
            if _has_brackets(value):
                return _bracketed(value)
            text = _unquoted(value).replace(", ", ",")
            return [row for row in re.split(f"[\n{re.escape(self._row_end)}]", text) if row.strip()]
        if isinstance(value, list) and len(value) <= _MAX_ROWS:
            return _items(value)
        return []

    def _unpadded(self, row: str) -> str:
        """Blanks are empty cells only in a table that has no other mark for them."""
        return "".join(row.split()) if self._has_padding else row.rstrip()

    def _marks(self, row: str) -> list[str]:
        if "," in row:
            return [mark.strip() for mark in row.lower().split(",")]
        return [mark.strip() for mark in self._unpadded(row.lower())[:: 2 if self._is_spaced else 1]]

    def _drawn(self, rows: Sequence[str]) -> list[Cell]:
        cloth = {
            Cell(down, across): mark
            for down, row in enumerate(rows)
            for across, mark in enumerate(self._marks(row))
            if mark not in self._empty
        }
        # A second mark may show the buttons. With more, it is a word.
        return list(cloth) if len({mark for mark in cloth.values() if not mark.isdigit()}) <= 2 else []


def _row_end(column: Sequence[object]) -> str:
    texts = "".join(value for value in column if isinstance(value, str) and not _has_brackets(value))
    return next((mark for mark in _ROW_ENDS if mark in texts.replace(", ", ",")), "\n")


def _are_cells(shapes: Sequence[Sequence[str]]) -> bool:
    """About half of the patches can be drawn two cells wide, and as a matrix such a one has only 0 and 1."""
    of_pairs = [rows for rows in shapes if rows and all(map(_PAIR.fullmatch, rows))]
    is_no_matrix = any(_NO_MATRIX_ROW.search(row) for rows in of_pairs for row in rows)
    return is_no_matrix and len(of_pairs) > 0.75 * len(shapes)


def _empty_marks(rows: Sequence[str]) -> set[str]:
    """`o` is empty beside `x`, unless something else is: then it is cloth, or a button."""
    marks = set("".join(rows))
    has_other = not marks.isdisjoint(_EMPTY) or any(row.startswith(" ") for row in rows)
    return _EMPTY | {"o"} if {"o", "x"} <= marks and not has_other else _EMPTY


def _are_spaced(rows: Sequence[str], empty: set[str]) -> bool:
    """Whether one mark stands between all the others, as in `x o x`."""
    cells = {mark for row in rows for mark in row[::2].replace(" ", "")}
    between = {mark for row in rows for mark in row[1::2]}
    return len(between) == 1 and between.isdisjoint(empty | cells)


def _listed(rows: Sequence[str]) -> list[Cell]:
    pairs = [found for found in map(_PAIR.fullmatch, rows) if found]
    return sorted({Cell(int(pair[1]), int(pair[2])) for pair in pairs}) if len(pairs) == len(rows) else []


def _unquoted(text: str) -> str:
    return text.replace('"', "").replace("'", "")


def _has_brackets(text: str) -> bool:
    return text.lstrip().startswith(("[", "(", "{"))


def _bracketed(text: str) -> list[str]:
    """A list that is written inside one cell, in the brackets of any language."""
    with suppress(ValueError, RecursionError):
        if isinstance(items := json.loads(text.replace("'", '"')), list):
            return _items(items)
    return [",".join(re.findall(r"-?\w+", group)) + "," for group in _INNERMOST.findall(text)]


def _items(items: Sequence[object]) -> list[str]:
    rows = list(map(_row, items))
    return [] if None in rows else list(filter(None, rows))


def _row(item: object) -> str | None:
    if isinstance(item, dict):
        keys = {str(key).lower(): value for key, value in item.items()}
        item = next(
            ([keys[down], keys[across]] for down, across in _AXES if {down, across} <= keys.keys()), None
        )
    if (
        isinstance(item, list)
        and len(item) <= _MAX_ROWS
        and not any(isinstance(v, list | dict) for v in item)
    ):
        return "".join(f"{mark}," for mark in item)
    return item if isinstance(item, str) and len(item) <= _MAX_TEXT else None
