"""Cuts a file into entries and columns, without knowing what any column means."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from string import punctuation
from typing import NamedTuple

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.tables.columns import meanings, plain

SHEET_SUFFIXES = (".csv", ".tsv")
MAX_ENTRIES = 200
# How far down a file its header may stand.
MAX_TITLE_ROWS = 50

# The usual ones come first, and so win a tie.
_SEPARATORS = ",;\t| " + punctuation.replace('"', "")
_TABLE_KEYS = ("patches", "pieces", "tiles")
_YAML_START = re.compile(r"(\s*#.*\n)*\s*(---\s*\n|- |[\w\"']+: *\n\s*[ -])")
# As in `[[1,1],[1,0]] 3 1 0`, which begins as JSON does.
_SHAPE_THEN_FIGURES = re.compile(r"[^\n:]*[\]}]([ ,;|\t]+\d+){3,} *\n")
# Comments as in source code, and the fences of Markdown.
_NO_DATA = re.compile(r"(?m)^[ \t]*(//|```).*")
# Three letters other than the x and o of drawings.
_WORD = re.compile(r"(?i)[^\W\dxo_].*[^\W\dxo_].*[^\W\dxo_]")


class Entry(NamedTuple):
    line: int
    values: list[object]


class Layout(NamedTuple):
    entries: list[Entry]
    # The header or the keys, if there are any, and their line.
    names: tuple[str, ...] = ()
    line: int = 1
    # Set for a text with no header, in which a shape may run over several cells.
    separator: str = ""


def layout_of(path: str, text: str) -> Layout:
    suffix, text = Path(path).suffix.lower(), text.replace("\ufeff", "").rstrip("\x1a") + "\n"
    text = _NO_DATA.sub("", text)
    if not text.strip():
        return Layout([])
    is_json = text.lstrip().startswith(("[", "{")) and not _SHAPE_THEN_FIGURES.match(text.lstrip())
    is_yaml = suffix in (".yaml", ".yml") or _YAML_START.match(text)
    if (is_json or is_yaml) and suffix not in SHEET_SUFFIXES:
        return _nested(text, is_json)
    headed = _with_header(text)
    if headed and any(meanings(name) == ("shape",) for name in headed.names):
        return headed
    return _drawn(text) or headed or _bare(text)


def whole(value: object) -> int | None:
    """A spreadsheet may write 2 as 2.0, 2,00 or 2E+00."""
    with suppress(ValueError):
        if isinstance(value, str) and (number := float(value.replace(",", "."))).is_integer():
            return int(number)
    return None


def _limited(entries: Iterator[Entry]) -> list[Entry]:
    found = list(islice(entries, MAX_ENTRIES + 1))
    if len(found) > MAX_ENTRIES:
        raise InputError(f"line {found[-1].line}: the table is over the limit of {MAX_ENTRIES} entries")
    return found


def _nested(text: str, is_json: bool) -> Layout:
    """Objects, or lists of values. They may be under a key such as `patches`, and may be keyed by their ids."""
    # It loads only when it is needed: `verify` imports this package too.
    from patchwork_ref.formats.tables.nested import Keyed, Listed, read_nested

    table = read_nested(text, is_json)
    while isinstance(table, Keyed):
        inner = [value for key, value in table.items() if plain(key) in _TABLE_KEYS or len(table) == 1]
        if not inner or any(meanings(key) == ("shape",) for key in table):
            break
        table = inner[0]
    items = table if isinstance(table, Listed) else [table]
    if isinstance(table, Keyed) and all(isinstance(value, Keyed) for value in table.values()):
        items = [Keyed({**value, "id": value.get("id", key)}, value.line) for key, value in table.items()]
    if items and all(isinstance(item, Listed) for item in items):
        return Layout(_limited(Entry(item.line, item) for item in items if isinstance(item, Listed)))
    objects = [item for item in items if isinstance(item, Keyed)]
    if len(objects) < len(items):
        number = next(number for number, item in enumerate(items, 1) if not isinstance(item, Keyed))
        line = table.line if isinstance(table, Keyed | Listed) else 1
        raise InputError(f"line {line}: entry {number} of what begins here is no object")
    names = {plain(key): key for item in objects[:MAX_ENTRIES] for key in item}
    entries = (
        Entry(item.line, [*map({plain(k): v for k, v in item.items()}.get, names)]) for item in objects
    )
    return Layout(_limited(entries), tuple(names.values()), objects[0].line if objects else 1)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # A blank after a separator may be the empty corner of a shape, unless blanks are the custom of the file.
    is_padded = separator == " " or 2 * text.count(f"{separator} ") > text.count(separator)
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=is_padded), 1
    try:
        for row in reader:
            if "".join(row).strip():
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None


def _with_header(text: str) -> Layout | None:
    """The header is the row, and the separator the character, that give the most names that we know."""

    def known(row: list[str]) -> int:
        return len({*map(meanings, row)} - {()})

    candidates = [
        (separator, line, row)
        for separator in filter(text.__contains__, _SEPARATORS)
        for line, row in islice(_rows(text, separator), MAX_TITLE_ROWS)
        if known(row) > 1 and len(row) > 2 and not any(whole(cell) for cell in row)
    ]
    if not candidates:
        return None
    separator, start, header = max(candidates, key=lambda candidate: known(candidate[2]))

    def entries() -> Iterator[Entry]:
        for line, row in _rows(text, separator):
            if line > start and row != header:
                yield Entry(line, [*row[: len(header)], *filter(str.strip, row[len(header) :])])

    return Layout(_limited(entries()), tuple(header), start)


def _has_figures(line: str) -> bool:
    """Three numbers, and not only of the digits that shapes are drawn in."""
    return len(re.findall(r"\d+", line)) >= 3 and bool(re.search("[2-9]", line))


def _drawn(text: str) -> Layout | None:
    """A line of figures for each patch, with its drawing on the lines just above, or just below."""
    lines = [(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if _has_figures(line) or not _WORD.search(line)]
    figures = [place for place, (_, line) in enumerate(lines) if _has_figures(line)]
    filled = [place for place, (_, line) in enumerate(lines) if line.strip(",;")]
    if '"' in text or not figures or len(filled) < 2 * len(figures):
        return None
    is_above = figures[-1] == filled[-1]

    def entries() -> Iterator[Entry]:
        for before, place, after in zip([-1, *figures], figures, [*figures[1:], len(lines)], strict=False):
            near = lines[before + 1 : place] if is_above else lines[place + 1 : after]
            paragraphs = "\n".join(line for _, line in near).strip("\n").split("\n\n")
            number, line = lines[place]
            values = re.findall(r"-?\d+(?:\.\d+)?", line.replace("-", " "))
            yield Entry(number, [paragraphs[-1], *values] if is_above else [*values, paragraphs[0]])

    return Layout(_limited(entries()))


def _bare(text: str) -> Layout:
    """One entry to a line. The separator is the character that leaves three figures on the most lines."""

    def lines_with_figures(separator: str) -> int:
        rows = islice(_rows(text, separator), MAX_ENTRIES)
        return sum(len(row) > 3 and sum(whole(cell) is not None for cell in row) >= 3 for _, row in rows)

    separator = max(_SEPARATORS, key=lines_with_figures)
    if not lines_with_figures(separator):
        raise InputError("line 1: no line has the cost, time, income and shape of a patch")

    def entries() -> Iterator[Entry]:
        for line, row in _rows(text, separator):
            while not row[-1].strip():
                row.pop()
            # The others are titles and comments.
            if sum(whole(cell) is not None for cell in row) > 1:
                yield Entry(line, [*row])

    return Layout(_limited(entries()), separator=separator)
