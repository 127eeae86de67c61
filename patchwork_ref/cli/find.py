"""The `find` command."""

import json

import click

from patchwork_ref.cli import common
from patchwork_ref.cli.outputs import guard
from patchwork_ref.formats.records import with_result
from patchwork_ref.formats.rulesets import load_ruleset


@click.command()
@click.argument("conditions", nargs=-1, required=True, metavar="CONDITION...")
@click.option(
    "--timeout", type=common.Seconds(), default=120.0, show_default=True, help="Say unknown after this long."
)
@common.ruleset_option
@common.json_option
def find(conditions: tuple[str, ...], timeout: float, ruleset_name: str | None, json_file: str | None) -> int:
    """Look for a finished game that meets every condition.

    A condition speaks of player 0 at the end, and needs quotes: "score >= 60", or "owns 21" for a patch.
    The names are score, buttons, income, empty, patches, leather and tile, and they compare by =, <= or >=.
    Exits with 0 for possible or impossible, and 1 for unknown.
    """
    # They load here, so that `--help` does not load the solvers.
    from patchwork_ref.proofs import find as finding
    from patchwork_ref.proofs.conditions import NAMES, figures_of, parse_condition

    guard([json_file], [ruleset_name])
    with common.reporting(lambda why: common.write_json(json_file, finding.stopped_json(why))):
        rules = common.optional_ruleset(ruleset_name) or load_ruleset()
        answer = finding.find(rules, [parse_condition(text, rules) for text in conditions], timeout)
    common.say(
        f"unknown: {answer.method}" if answer.status == "unknown" else f"{answer.status}\n({answer.method})"
    )
    if answer.game:
        figures = figures_of(answer.game, 0)
        common.say(f"player 0: {', '.join(f'{name} {figures[name]}' for name in NAMES)}")
        common.say(f"\n{answer.game.states()[-1]}\n\n{json.dumps(with_result(answer.game))}")
    common.write_json(json_file, answer.to_json())
    return common.BROKEN if answer.status == "unknown" else common.HOLDS
