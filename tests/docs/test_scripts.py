"""The site's JavaScript, in Node. Where it does what the Python does, the two are held to the same input."""

import json
import shutil
import subprocess
from functools import cache

import pytest

from docs.generator.bundling import SCRIPTS, bundle
from docs.generator.search_index import site_index
from patchwork_ref.formats.rulebook import rules
from tests.docs.node import run_node
from tests.helpers import ROOT, need
from tests.spec.test_search import QUESTIONS


def test_the_scripts_type_check():
    need(
        npx := shutil.which("npx"),
        "Node's npx is not installed, so the site's JavaScript is not type-checked",
    )
    command = [npx, "--yes", "--package", "typescript@5.9.3", "tsc", "--project", SCRIPTS]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def index():
    need((ROOT / "build" / "docs").exists(), "the site is not built; run make docs")
    return site_index(ROOT / "build" / "docs")


def test_the_site_ranks_as_explain_does(index):
    questions = [
        *(question for question, _ in QUESTIONS[::3]),
        "deal-only",
        "tile.award",
        "constructor",
        "7 × 7",
        "?",
    ]
    script = """(search => questions.map((question) =>
      search(question).slice(0, 3).map((hit) => [hit.entry, hit.nearest, hit.answers])))(ranking.searcher(index))"""
    given = {"questions": json.dumps(questions), "index": json.dumps(index.to_json())}
    places = {id(entry): place for place, entry in enumerate(index.entries[1:])}
    assert run_node(script, ranking=bundle("search/ranking.js"), **given) == [
        [[places[id(hit.entry)], hit.nearest, hit.answers] for hit in index.search(question)[:3]]
        for question in questions
    ]


@pytest.mark.parametrize(
    ("question", "page", "excerpt"),
    [
        ("deal-only", "rules/protocol#features", "`deal-only`"),
        ("--timeout", "command-line", "`--timeout`"),
        ("legal_moves", "python-api#legal_moves", ""),
        ("known failures", "known-failures", ""),
    ],
)
def test_the_prose_of_a_page_is_found(index, question, page, excerpt):
    (hit, *_) = (hit for hit in index.search(question)[:3] if page in hit.entry.key)
    assert hit.answers
    assert excerpt in hit.entry.statements[hit.nearest]


@pytest.mark.parametrize(
    ("question", "page"),
    [("Patch table", "patches"), ("exit code", "command-line"), ("highest score in Halloween", "theorems")],
)
def test_no_prose_comes_before_the_page_that_is_asked_for(index, question, page):
    hit = index.search(question)[0]
    assert (hit.entry.key, hit.answers) == (page, True)


def test_every_entry_leads_somewhere_and_has_something_to_show(index):
    need((ROOT / "site").exists(), "the site is not built; run make docs")
    read = cache(lambda page: (ROOT / "site" / f"{page}.html").read_text("utf-8"))
    for entry in index.entries[1:]:
        if entry.key not in rules():
            page, _, anchor = entry.key.partition("#")
            assert f'id="{anchor}' in read(page), entry.key
        for text in entry.statements:
            assert len(text.split()) > 1, entry.key
            assert not any(debris in text for debris in ("<div", "<svg", "](", "**", "{#", "{.")), text
