"""The generated parts of the reference pages."""

import inspect
import json
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import patchwork_ref
from docs.generator.pages import ROOT, Site, table
from patchwork_ref import strategies
from patchwork_ref.api import MEMBERS
from patchwork_ref.cli.main import main
from patchwork_ref.conformance.catalogue.enumerated import BY_NAME
from patchwork_ref.conformance.play import health
from patchwork_ref.conformance.play.options import DEFAULT_TIMEOUT
from patchwork_ref.conformance.protocol import client, process
from patchwork_ref.conformance.report.export import export
from patchwork_ref.formats import files, jsonstream, notation, records, rulesets, tables
from patchwork_ref.formats.files import SPEC


def write_downloads(site: Site) -> None:
    downloads = site.folder / "downloads"
    shutil.copytree(SPEC / "schemas", downloads / "schemas")
    shutil.copy(SPEC / "patches.json", downloads)
    with TemporaryDirectory() as folder:
        for ruleset in rulesets.builtin_rulesets().values():
            list(export(Path(folder), ruleset))
        shutil.make_archive(str(downloads / "patchwork-suite"), "zip", folder)


def formats() -> str:
    return (SPEC / "formats.md").read_text("utf-8").replace("](patches.json)", "](downloads/patches.json)")


def schemas() -> str:
    paths = sorted((SPEC / "schemas").glob("*.json"))
    return "\n".join(
        f"- [{p.name}](downloads/schemas/{p.name}): {json.loads(p.read_bytes())['title']}" for p in paths
    )


def commands() -> str:
    root, blocks = click.Context(main, info_name="patchwork-ref", terminal_width=78), []
    for name in main.list_commands(root):
        command = main.get_command(root, name)
        assert command
        blocks.append(f"## {name}\n\n```text\n{command.get_help(click.Context(command, root, name))}\n```")
    return "\n\n".join(blocks)


def _short(text: str) -> str:
    return re.sub(r"\b[a-z_]+(\.[a-z_]+)*\.(?=[A-Z])", "", text)


def _signature(name: str, function: Callable[..., object]) -> str:
    return f"{name}{_short(str(inspect.signature(function)))}"


def _members(kind: type) -> Iterator[str]:
    annotations = inspect.get_annotations(kind)
    for name in MEMBERS.get(kind.__name__, ()):
        if name in annotations:
            yield f"- `{name}: {_short(inspect.formatannotation(annotations[name]))}`"
            continue
        member = vars(kind)[name]
        head = _signature(name, member) if callable(member) else name
        yield f"- `{head}`: {' '.join(member.__doc__.split())}"


def _entry(name: str, value: object) -> str:
    if inspect.isclass(value):
        return f"### {name}\n\n{inspect.getdoc(value)}\n\n" + "\n".join(_members(value))
    if callable(value):
        return f"### {name}\n\n```python\n{_signature(name, value)}\n```\n\n{inspect.getdoc(value)}"
    return f"### {name}\n\n```python\n{name} = {_short(str(value))}\n```"


def api() -> str:
    blocks = []
    for module in (patchwork_ref, strategies):
        blocks.append(f"## {module.__name__} {{#{module.__name__}}}")
        blocks += [inspect.getdoc(module) or ""] * (module is strategies)
        blocks += [
            _entry(name, getattr(module, name))
            for name in sorted(module.__all__, key=lambda n: n[0].isupper())
        ]
    return '<div class="pw-wrap" markdown="1">\n\n' + "\n\n".join(blocks) + "\n\n</div>"


def input_limits() -> str:
    return table(
        ["what", "at most"],
        [
            ["one record or position", f"{records.MAX_RECORD:,} characters"],
            [
                "one ruleset file, patch table or known-failures file",
                f"{files.MAX_DOCUMENT:,} characters",
            ],
            ["nesting in JSON", f"{jsonstream.MAX_NESTING} levels"],
            ["one move", f"{notation.MAX_MOVE_LENGTH:,} characters"],
            ["a ruleset's track", f"{rulesets.MAX_SPACE} spaces"],
            ["a ruleset's table", f"{rulesets.MAX_PATCHES} patches"],
            ["a patch table", f"{tables.MAX_ENTRIES} entries, with figures up to {tables.MAX_FIGURE:,}"],
            ["a patch table's header, in CSV", f"row {tables.MAX_TITLE_ROWS}"],
        ],
    )


def engine_limits() -> str:
    restarts = f"{health.MAX_RESTARTS} in all, or {health.MAX_BROKEN_IN_A_ROW} games in a row at their start"
    return table(
        ["what", "limit"],
        [
            ["one reply", f"{DEFAULT_TIMEOUT:g} s, or `--timeout`; {process.MAX_REPLY:,} bytes"],
            ["the reply to `hello`", f"{client.STARTUP_FACTOR} times as long"],
            ["standard error kept for a report", f"the last {process.STDERR_TAIL:,} bytes"],
            ["hangs before the run stops", health.MAX_HANGS],
            ["other breaches of the protocol before it stops", restarts],
            [
                "breaches on the requests of one feature before it drops that feature",
                f"{health.MAX_FEATURE_BREACHES}; a hang counts twice",
            ],
            [
                "generated games kept for diagnosis",
                "those of a default run, and then only games that differ",
            ],
        ],
    )


def coverage() -> str:
    rows: list[list[object]] = []
    for name, goals in BY_NAME.items():
        every = set(goals.of(rulesets.load_ruleset()))
        features = frozenset.intersection(*map(goals.features, every))
        rows.append([name, f"{len(every):,}", ", ".join(f"`{feature}`" for feature in sorted(features))])
    return table(["goal", "cases", "needs"], rows)


def recipe(name: str) -> str:
    text = (ROOT / "examples" / "recipes.py").read_text("utf-8")
    return f"```python\n{text.partition(f'# recipe: {name}')[2].partition('# end of recipe')[0].strip()}\n```"


def listing(path: str, language: str) -> str:
    return f"```{language}\n{(ROOT / path).read_text('utf-8')}```"
