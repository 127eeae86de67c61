"""Patch tables, as people keep them. docs/patch-tables.md describes the forms."""

import re
import reprlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from patchwork_ref.formats.errors import InputError, excerpt, within
from patchwork_ref.formats.files import read_text
from patchwork_ref.formats.tables.columns import FIGURES, IGNORED, Order, is_exact, named_order, plain
from patchwork_ref.formats.tables.layouts import (
    MAX_ENTRIES,
    MAX_TITLE_ROWS,
    SHEET_SUFFIXES,
    Entry,
    Layout,
    layout_of,
    whole,
)
from patchwork_ref.formats.tables.shapes import Notation
from patchwork_ref.game.quilt import shape_of
from patchwork_ref.game.ruleset import Patch

__all__ = ["MAX_ENTRIES", "MAX_FIGURE", "MAX_TITLE_ROWS", "Row", "looks_like_a_table", "read_table"]

MAX_FIGURE = 1000
# The best order is looked for only in a table with no more columns than this.
_MAX_FITTED = 16


class Row(NamedTuple):
    """`id` is `None` if the table gives none. `place` is its line, and its number too if it shares that line."""

    id: str | None
    cost: int
    time: int
    income: int
    shape: tuple[str, ...]
    place: str = ""


class Table(NamedTuple):
    rows: list[Row]
    # How the columns whose names are not ours were understood.
    notes: list[str]


def read_table(path: str, patches: Sequence[Patch], order: Order = ()) -> Table:
    """`patches` serve only to suggest an order, in the `InputError` for columns that cannot be told apart."""
    text = read_text(path)
    try:
        layout = layout_of(path, text)
        if not layout.entries:
            raise InputError(f"line {layout.line}: the table has no entries")
        return _as_told(layout, patches, order) if order else _as_named(layout, patches)
    except InputError as error:
        raise InputError(f"{excerpt(path, 200)}, {error}") from None


def looks_like_a_table(path: str | Path, first_value: object) -> bool:
    keys = set(map(plain, first_value)) if isinstance(first_value, dict) else set()
    has_its_suffix = Path(path).suffix.lower() in (*SHEET_SUFFIXES, ".yaml", ".yml")
    return has_its_suffix or bool(keys & {"shape", "patches"} and "moves" not in keys)


def _as_told(layout: Layout, patches: Sequence[Patch], order: Order) -> Table:
    try:
        return Table(_rows(layout, order), [])
    except InputError as error:
        if (best := _best_order(layout, patches)) in ((), order):
            raise
        raise InputError(f"{error}. {_advice(best)}") from None


def _as_named(layout: Layout, patches: Sequence[Patch]) -> Table:
    """An order that merely fits is never taken unasked: it would hide columns that the engine reads swapped."""
    try:
        if not layout.names:
            raise InputError("no header says which column is which")
        order = named_order(layout.names)
    except InputError as error:
        line = layout.line if layout.names else layout.entries[0].line
        raise InputError(f"line {line}: {error}. {_advice(_best_order(layout, patches))}") from None
    used = [(name, ours) for name, ours in zip(layout.names, order, strict=True) if ours != IGNORED]
    notes = [f"{excerpt(name)!r} was read as the {ours}." for name, ours in used if not is_exact(name)]
    return Table(_rows(layout, order), notes)


def _advice(best: Order) -> str:
    if best:
        return f"This order fits best: --columns {','.join(best)}"
    return "Name the columns in their order, as in --columns id,cost,time,income,_,shape"


def _values(entry: Entry, layout: Layout, order: Order) -> list[object]:
    """One for each column."""
    values, spare = entry.values, len(entry.values) - len(order)
    if layout.separator and spare > 0:
        start = order.index("shape")
        end = start + spare + 1
        return [*values[:start], layout.separator.join(map(str, values[start:end])), *values[end:]]
    if len(layout.names) == len(order) and spare > 0:
        raise InputError(f"line {entry.line}: it has more cells than the header; put a shape in quotes")
    if len(layout.names) == len(order):
        return [*values, *[None] * -spare]
    if spare:
        raise InputError(f"line {entry.line}: it has {len(values)} columns, and --columns names {len(order)}")
    return values


def _rows(layout: Layout, order: Order) -> list[Row]:
    entries = [dict(zip(order, _values(entry, layout, order), strict=True)) for entry in layout.entries]
    notation = Notation([entry["shape"] for entry in entries])
    on_line = Counter(entry.line for entry in layout.entries)
    rows: list[Row] = []
    for number, ((line, _), entry) in enumerate(zip(layout.entries, entries, strict=True), 1):
        place = f"line {line}" if on_line[line] == 1 else f"line {line}, entry {number}"
        with within(place):
            cost, time, income = (_figure(name, entry[name]) for name in FIGURES)
            row = Row(_id(entry.get("id")), cost, time, income, notation.shape(entry["shape"]), place)
            # A whole entry that is there twice is a fault of the table, which the report names.
            for other in rows:
                if row.id is not None and other.id == row.id and other._replace(place=place) != row:
                    raise InputError(f"the entry on {other.place} has the id {excerpt(row.id)!r} too")
        rows.append(row)
    return rows


def _id(value: object) -> str | None:
    name = value.strip() if isinstance(value, str) and value != "null" else ""
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", name) or None


def _figure(name: str, value: object) -> int:
    if value is None:
        raise InputError(f"the {name} is missing")
    number = whole(value)
    if number is None or not 0 <= number <= MAX_FIGURE:
        raise InputError(f"the {name} is {reprlib.repr(value)}, not a whole number from 0 to {MAX_FIGURE}")
    return number


def _best_order(layout: Layout, patches: Sequence[Patch]) -> Order:
    """The one with which the most figures are those of a patch with the entry's shape. Empty if none is."""
    widths = Counter(len(entry.values) for entry in layout.entries)
    usual = len(layout.names) or widths.most_common(1)[0][0]
    tried = range(min(min(widths), _MAX_FITTED), len(FIGURES), -1) if layout.separator else [usual]
    fits = (
        fit
        for width in tried
        if width <= _MAX_FITTED
        for place in range(width)
        for fit in _fits(layout, patches, width, place)
    )
    score, order = max(fits, key=lambda fit: fit[0], default=(0, ()))
    return order if score else ()


def _fits(layout: Layout, patches: Sequence[Patch], width: int, place: int) -> Iterator[tuple[int, Order]]:
    """The score of each order of so many columns that has the shape in this place."""
    order = tuple("shape" if column == place else IGNORED for column in range(width))
    entries = []
    for entry in layout.entries:
        with suppress(InputError):
            entries.append(_values(entry, layout, order))
    notation, hits = Notation([values[place] for values in entries]), Counter[tuple[int, str]]()
    for values in entries:
        with suppress(InputError):
            cells = shape_of(notation.shape(values[place])).cells
            alike = [patch for patch in patches if cells in patch.shape.orientations]
            numbers = list(map(whole, values))
            hits.update(
                {
                    (c, name)
                    for c in range(width)
                    for name in FIGURES
                    for p in alike
                    if numbers[c] == getattr(p, name)
                }
            )
    ids = {_id(values[0]) for values in entries} - {None}
    has_ids = place > 0 and len(ids) == len(entries) > 1
    for columns in permutations((column for column in range(width) if column != place), len(FIGURES)):
        chosen = dict(zip(columns, FIGURES, strict=True))
        named = {0: "id"} | chosen if has_ids else chosen
        yield sum(hits[pair] for pair in chosen.items()), tuple(named.get(c, order[c]) for c in range(width))
