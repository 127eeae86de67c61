"""`engine`."""

import sys

import click

from patchwork_ref.conformance.protocol.server import ReferenceEngine, serve
from patchwork_ref.formats.rulesets import load_ruleset


@click.command()
@click.option("--ruleset", metavar="FILE", help="Also offer the ruleset in this file, under its name.")
def engine(ruleset: str | None) -> None:
    """Serve the reference engine over the protocol."""
    serve(ReferenceEngine(load_ruleset(ruleset) if ruleset else None), sys.stdin.buffer, sys.stdout.buffer)
