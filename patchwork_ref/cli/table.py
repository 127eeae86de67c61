"""The `table` command."""

import click

from patchwork_ref.cli import common
from patchwork_ref.cli.outputs import guard
from patchwork_ref.conformance.report import Report
from patchwork_ref.conformance.table import check_table
from patchwork_ref.formats.rulesets import DEFAULT, load_ruleset
from patchwork_ref.formats.tables import read_table
from patchwork_ref.formats.tables.columns import given_order
from patchwork_ref.render.report import report_text


@click.command()
@click.argument("file")
@click.option(
    "--columns",
    metavar="ORDER",
    help="What each column is, as in id,shape,_,cost,time,income, where _ is ignored. For a file with no header.",
)
@click.option(
    "--ruleset", default=DEFAULT, show_default=True, metavar="NAME|FILE", help="Whose table is right."
)
@common.json_option
def table(file: str, columns: str | None, ruleset: str, json_file: str | None) -> int:
    """Compare a patch table with ours, with no engine.

    FILE is JSON, YAML, CSV or plain text, or - for standard input, with the cost, time, income and shape of each
    patch. Its order, its ids and the way that each shape lies are your own.
    """
    guard([json_file], [file, ruleset])
    with common.reporting(lambda why: common.write_json(json_file, Report(stopped=why).to_json())):
        rules = load_ruleset(ruleset)
        rows, notes = read_table(file, rules.patches, () if columns is None else given_order(columns))
        report = check_table(file, rows, rules)
        report.notes += notes
    for text in report_text(report):
        common.say(text)
    common.write_json(json_file, report.to_json())
    return common.HOLDS if report.holds else common.BROKEN
