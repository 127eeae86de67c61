"""Patch tables in JSON or CSV, as people save them."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from string import punctuation
from typing import NamedTuple

from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import read_text
from patchwork_ref.formats.jsonstream import JsonStream
from patchwork_ref.game.quilt import SIDE, shape_of

MAX_ENTRIES = 200
MAX_FIGURE = 1000
# How far down a CSV file its header may stand.
MAX_TITLE_ROWS = 50

_NEEDED = ("cost", "time", "income", "shape")
_COLUMNS = {
    **{name: name for name in ("id", *_NEEDED)},
    "patchid": "id",
    "buttoncost": "cost",
    "price": "cost",
    "timecost": "time",
    "buttonincome": "income",
}
_AMBIGUOUS = {"buttons": ("cost", "income"), "button": ("cost", "income"), "value": ("cost", "income")}
# The usual ones come first, and so win a tie.
_SEPARATORS = ",;\t| " + punctuation.replace('"', "")
_SHEETS = (".csv", ".tsv")
_MARKS = str.maketrans("Xx10", "###.")

# Where an entry stands, and its values by our names.
_Raw = tuple[str, dict[str, object]]


class Row(NamedTuple):
    """`id` is `None` if the table gives none."""

    id: str | None
    cost: int
    time: int
    income: int
    shape: tuple[str, ...]


def read_rows(path: str) -> list[Row]:
    """Raises `InputError`."""
    text = read_text(path)
    is_json = text.lstrip().startswith(("[", "{")) and Path(path).suffix.lower() not in _SHEETS
    rows: list[Row] = []
    try:
        for place, values in _json_entries(text) if is_json else _csv_entries(text):
            if len(rows) == MAX_ENTRIES:
                raise InputError(f"{place}: the table is over the limit of {MAX_ENTRIES} entries")
            rows.append(_row(place, values))
            if rows[-1].id is not None and rows[-1].id in (row.id for row in rows[:-1]):
                raise InputError(f"{place}: an earlier entry has the id {excerpt(rows[-1].id)!r} too")
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    if not rows:
        raise InputError(f"{path}: the table has no entries")
    return rows


def looks_like_a_table(path: str | Path, first_value: object) -> bool:
    keys = set(map(_plain, first_value)) if isinstance(first_value, dict) else set()
    return Path(path).suffix.lower() in _SHEETS or bool(keys & {"shape", "patches"} and "moves" not in keys)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _columns(place: str, names: Sequence[str]) -> dict[str, int]:
    """Where each of our names stands among theirs. Columns that we do not know are ignored."""
    found: dict[str, int] = {}
    for index, name in enumerate(names):
        if (ours := _COLUMNS.get(_plain(name))) and found.setdefault(ours, index) != index:
            raise InputError(f"{place}: both {names[found[ours]]!r} and {name!r} give the {ours}; keep one")
    missing = [name for name in _NEEDED if name not in found]
    for name in names:
        if set(meanings := _AMBIGUOUS.get(_plain(name), ())).intersection(missing):
            raise InputError(f"{place}: is {name!r} the {' or the '.join(meanings)}? Rename it to say which")
    if missing:
        raise InputError(f"{place}: `{missing[0]}` is missing; there is only {excerpt(', '.join(names))!r}")
    return found


def _json_entries(text: str) -> Iterator[_Raw]:
    """The table may also be the `patches` of a ruleset file, or of a reply to `hello`."""
    number = 0
    for item in JsonStream(io.StringIO(text), _COLUMNS):
        if item.problem:
            raise InputError(f"line {item.line}: {item.problem}")
        inner = item.value.get("patches") if isinstance(item.value, dict) else None
        for entry in inner if isinstance(inner, list) else [item.value]:
            number += 1
            place = f"entry {number}" if inner else f"line {item.line}, entry {number}"
            if not isinstance(entry, dict):
                raise InputError(f"{place}: an entry is a JSON object, not {excerpt(repr(entry), 40)}")
            values = list(entry.values())
            yield place, {name: values[index] for name, index in _columns(place, list(entry)).items()}


def _csv_rows(text: str, separator: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        yield from ((f"line {reader.line_num}", row) for row in reader if "".join(row).strip())
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None


def _known_names(row: list[str]) -> int:
    return len({_plain(cell) for cell in row} & {*_COLUMNS, *_AMBIGUOUS})


def _csv_entries(text: str) -> Iterator[_Raw]:
    """The header is the row, and the separator the character, that give the most names that we know."""
    candidates = [
        (separator, place, row)
        for separator in _SEPARATORS
        for place, row in islice(_csv_rows(text, separator), MAX_TITLE_ROWS)
        if _known_names(row) > 1
    ]
    if not candidates:
        raise InputError("line 1: it is no JSON array, and has no header with cost, time, income and shape")
    separator, start, header = max(candidates, key=lambda candidate: _known_names(candidate[2]))
    columns, rows = _columns(start, header), _csv_rows(text, separator)
    next(place for place, _ in rows if place == start)
    for place, row in rows:
        if "".join(row[len(header) :]).strip():
            raise InputError(
                f"{place}: it has more cells than the header; quote a cell that holds {separator!r}"
            )
        if row != header:
            yield place, {name: row[index] if index < len(row) else "" for name, index in columns.items()}


def _row(place: str, values: dict[str, object]) -> Row:
    name = "" if values.get("id") is None else str(values["id"]).strip()
    name = re.sub(r"^([0-9]+)[.,]0+$", r"\1", name)
    try:
        cost, time, income = (_figure(key, values[key]) for key in ("cost", "time", "income"))
        return Row(name or None, cost, time, income, _shape(values["shape"]))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _whole(text: str) -> int | None:
    """A spreadsheet may write 2 as 2.0, 2,00 or 2E+00."""
    with suppress(ValueError):
        if (number := float(text.replace(",", "."))).is_integer():
            return int(number)
    return None


def _figure(name: str, value: object) -> int:
    number = _whole(str(value))
    if number is None or not 0 <= number <= MAX_FIGURE:
        raise InputError(
            f"the {name} is {excerpt(repr(value), 40)}, not a whole number from 0 to {MAX_FIGURE}"
        )
    return number


def _shape(value: object) -> tuple[str, ...]:
    lines = _lines(value) if isinstance(value, str) else value
    rows = tuple(map(_marks, lines)) if isinstance(lines, list) else ()
    if not re.fullmatch(r"[.]*#[#.]*", "".join(rows)):
        raise InputError(
            f"the shape is {excerpt(repr(value), 40)}; write rows such as ##/#. or a matrix such as [[1,1],[1,0]]"
        )
    if max(map(max, shape_of(rows).cells)) >= SIDE:
        raise InputError("the shape is larger than the quilt")
    return rows


def _lines(cell: str) -> object:
    if cell.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    lines = [line.strip() for line in re.split(r"[/\n]", cell.strip())]
    # A short row may have lost the blanks that stood for its empty cells.
    if len(set(map(len, lines))) > 1:
        raise InputError(
            f"the shape is {excerpt(repr(cell), 40)}; make its rows equally long, with . for empty"
        )
    return lines


def _marks(row: object) -> str:
    if isinstance(row, list):
        return "".join("#" if mark in (1, "1") else "." if mark in (0, "0") else "?" for mark in row)
    return row.translate(_MARKS) if isinstance(row, str) else "?"
