"""The commands that get a developer started: `explain` and `adapter`."""

import re
from pathlib import Path

import click

from patchwork_ref.cli import common
from patchwork_ref.cli.starter import STARTERS, commands, write_starter
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.rulebook import rules, select_rules
from patchwork_ref.formats.search import Index, entries
from patchwork_ref.render.explanation import answer_text, rule_text


@click.command()
@click.argument("patterns", nargs=-1, metavar="[RULE]...")
def explain(patterns: tuple[str, ...]) -> None:
    """Explain a rule or a section, with its examples drawn, or answer a question.

    RULE is an id, a section, a glob, or a question in your own words. With none, lists every rule.
    """
    question = " ".join(patterns)
    try:
        texts = [rule_text(rules()[name]) for name in select_rules(patterns)]
    except InputError:
        # What is written like an id is a mistyped one.
        is_id = re.search(r"[a-z]{2}\.[a-z]|[a-z.]\*|^\w+-[\w-]+$", question)
        hits = [] if is_id else Index(entries()).search(question)
        if not hits:
            raise
        texts = list(answer_text(hits))
    for text in texts:
        common.say(text)
    if not patterns:
        common.say("\n".join(f"{rule.id:<25} {rule.statement}" for rule in rules().values()))


@click.command()
@click.argument("language", type=click.Choice(list(STARTERS), case_sensitive=False))
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path))
def adapter(language: str, folder: Path) -> None:
    """Write a starter adapter into DIR, by default the current folder."""
    path = write_starter(language, folder)
    common.say(f"Wrote {path}. Connect your engine where it says so, then run:")
    common.say("\n".join(f"  {command}" for command in commands(language, folder)))
