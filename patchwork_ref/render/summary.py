"""Many reports as one table, engines against sections."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath

from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.reports import Counts, Standing
from patchwork_ref.formats.rulebook import SECTIONS
from patchwork_ref.render.safety import printable
from patchwork_ref.render.styled import Text
from patchwork_ref.render.templating import render

CAUTION = (
    "One slip can break several rules or hide them, and unchecked is not passed: these counts are no grade."
)
_NAME_WIDTH = 30
# What a spreadsheet would run as a formula, or turn into a number or a date.
_NOT_TEXT = re.compile(r"[=+\-@]|\.?\d[\d.,:/%eE -]*$")


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _cell(counts: Counts) -> tuple[str, str]:
    if not any(counts):
        return "-", "dim"
    return "/".join(map(str, counts)), "red" if counts.broken else "yellow" if counts.unchecked else "green"


def summary_text(standings: Sequence[Standing]) -> list[Text]:
    table = [[(heading, "bold") for heading in ("file", "engine", "verdict", "all", *SECTIONS)]]
    for row in standings:
        words = (_one_line(row.file), excerpt(_one_line(row.engine), _NAME_WIDTH), row.verdict)
        table.append([*((word, "") for word in words), *(_cell(row.counts(s)) for s in (None, *SECTIONS))])
    widths = [max(len(text) for text, _ in column) + 2 for column in zip(*table, strict=True)]
    widths[-1] = 0
    lines = [
        Text.assemble(
            *((text.ljust(width), style) for (text, style), width in zip(cells, widths, strict=True))
        )
        for cells in table
    ]
    notes = [_one_line(f"{row.file}: {row.note}") for row in standings if row.verdict == "stopped"]
    return [*lines, *map(Text, ["", *notes, "Each cell counts rules: passed/broken/unchecked.", CAUTION])]


def _as_text(value: str) -> str:
    text = _one_line(value)
    return f"'{text}" if _NOT_TEXT.match(text) else text


def summary_csv(standings: Sequence[Standing]) -> str:
    sheet = io.StringIO()
    # Quoted, so that text is one cell whichever separator a spreadsheet expects.
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    by_section = [f"{section} {kind}" for section in SECTIONS for kind in Counts._fields]
    writer.writerow(["file", "engine", "verdict", *Counts._fields, *by_section, "note"])
    for row in standings:
        counts = [count for section in (None, *SECTIONS) for count in row.counts(section)]
        writer.writerow([_as_text(row.file), _as_text(row.engine), row.verdict, *counts, _as_text(row.note)])
    return sheet.getvalue()


def summary_html(standings: Sequence[Standing]) -> str:
    # A row is narrow, so it leaves out the folders that all the files share.
    folders = zip(*(PurePath(row.file).parent.parts for row in standings), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
    names = {row.file: "/".join(PurePath(row.file).parts[shared:]).removesuffix(".json") for row in standings}
    return render("summary.html", standings=standings, names=names, sections=SECTIONS, caution=CAUTION)
