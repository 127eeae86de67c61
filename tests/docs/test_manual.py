"""What the pages show is what happens."""

import doctest
import re
import subprocess
from dataclasses import replace

import pytest

from docs.generator.links import problems
from docs.generator.pages import Site
from docs.generator.rule_pages import Incomplete, rule_blocks
from patchwork_ref.formats.rulebook import rules
from tests.helpers import ROOT, copy_examples

PAGES = [
    "docs/patch-tables.md",
    "README.md",
    "docs/check-your-engine.md",
    "docs/recipes.md",
    "docs/endgames.md",
    "docs/theorems.md",
]
BLOCKS = [
    block
    for page in PAGES
    for block in re.findall(r"```console\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
]


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block[2:50])
def test_commands_print_what_is_shown(block, tmp_path):
    copy_examples(tmp_path / "examples", loads="87 passed" in block)
    for session in re.split(r"(?m)^\$ ", block)[1:]:
        command, *shown = session.splitlines()
        done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True, timeout=200)
        assert [line for line in shown if line not in done.stdout] == [], done.stdout + done.stderr
        assert done.returncode == any(line.startswith("FAIL") for line in shown)


@pytest.mark.parametrize("page", ["README.md", "docs/python-api.md"])
def test_python_examples(page):
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("gap", [{"explanation": ""}, {"example_texts": ()}])
def test_a_rule_with_no_explanation_or_picture_stops_the_build(gap, tmp_path):
    with pytest.raises(Incomplete, match=r"tile\.award has no"):
        list(rule_blocks(Site(tmp_path), replace(rules()["tile.award"], **gap), []))


def test_bad_links_stop_the_build(tmp_path):
    links = ["#here", "https://example.org", "gone.html", "#gone", "/index.html"]
    page = "".join(f'<a id="here" href="{link}">x</a>' for link in links)
    (tmp_path / "index.html").write_text(f'{page}<script src="https://example.org/a.js"></script>')
    assert len(list(problems(tmp_path))) == 4
