"""The `summary` command."""

import os
from pathlib import Path

import click

from patchwork_ref.cli import common
from patchwork_ref.cli.outputs import guard
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.reports import Standing, read_standing
from patchwork_ref.render.summary import summary_csv, summary_html, summary_text


@click.command()
@click.argument("reports", nargs=-1, required=True, metavar="REPORT...")
@click.option("--csv", "csv_file", type=common.OUTPUT, help="Write the table as CSV.")
@click.option("--html", "html_file", type=common.OUTPUT, help="Write the table as one HTML page.")
def summary(reports: tuple[str, ...], csv_file: str | None, html_file: str | None) -> int:
    """Put many reports of `check --json` in one table, engines against sections.

    REPORT may also be a folder of .json files. Exits with 0 whatever they say, or 2 if one cannot be read.
    """
    paths = [path for report in reports for path in _files(report)]
    guard([csv_file, html_file], paths)
    standings = list(map(_standing, paths))
    for line in summary_text(standings):
        common.say(line)
    if csv_file:
        write_text(csv_file, summary_csv(standings))
    if html_file:
        write_text(html_file, summary_html(standings))
    return common.COULD_NOT_RUN if any(row.verdict == "unreadable" for row in standings) else common.HOLDS


def _files(report: str) -> list[str]:
    """A folder with no reports stands for itself, and so is named as unreadable."""
    found = sorted(map(str, Path(report).glob("*.json"))) if os.path.isdir(report) else []
    return found or [report]


def _standing(path: str) -> Standing:
    """A report that cannot be read keeps its row, so that no engine drops out of the table unnoticed."""
    try:
        return read_standing(path)
    except InputError as error:
        common.complain(str(error))
        return Standing(path, "", "unreadable", str(error))
