"""The site's JavaScript, in Node. Where it does what the Python does, the two are held to the same input."""

import json
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from docs.generator.bundling import SCRIPTS, bundle
from docs.generator.scripts import board_data
from docs.generator.search_index import site_index
from patchwork_ref import InputError
from patchwork_ref.conformance.verify import verify
from patchwork_ref.formats.records import first_moves, read_entries
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.states import state_to_json
from tests.helpers import ROOT, game, need
from tests.spec.test_search import QUESTIONS

CIRCLE = f'"circle": {list(game([]).circle)}'
RECORDS = [
    line.replace("CIRCLE", CIRCLE).replace("NEWLINE", "\r\n").split("\t")
    for line in Path(__file__).with_name("records.tsv").read_text("utf-8").splitlines()
]


def run_node(script, **given):
    need(shutil.which("node"), "Node is not installed")
    constants = "".join(f"const {name} = {value};\n" for name, value in given.items())
    program = f"{constants}console.log(JSON.stringify({script}));"
    done = subprocess.run(["node"], input=program, capture_output=True, encoding="utf-8", timeout=100)
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)


def test_the_scripts_type_check():
    need(
        npx := shutil.which("npx"),
        "Node's npx is not installed, so the site's JavaScript is not type-checked",
    )
    command = [npx, "--yes", "--package", "typescript@5.9.3", "tsc", "--project", SCRIPTS]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stdout + done.stderr


def by_the_board(texts):
    script = """texts.map((text) => {
      let games;
      try { games = records.readRecords(text); }
      catch (error) { return error.name === "Error" ? "unreadable" : error.stack; }
      return games.map((game) => replaying.replay(game).fault?.rule).find(Boolean) ?? "pass";
    })"""
    data = {"EDITIONS": board_data()["EDITIONS"]}
    modules = {"records": bundle("board/records.js", **data), "replaying": bundle("board/replay.js")}
    return run_node(script, texts=json.dumps(texts), **modules)


def by_verify(text, folder):
    (folder / "record.json").write_text(text, "utf-8")
    entries = list(read_entries(folder / "record.json"))
    if any(isinstance(entry, InputError) for entry in entries):
        return "unreadable"
    return next((failure.rule for failure in map(verify, entries) if failure), "pass")


def test_the_board_and_verify_give_each_record_its_verdict(tmp_path):
    texts = [text for _, text in RECORDS]
    found = zip(RECORDS, by_the_board(texts), (by_verify(text, tmp_path) for text in texts), strict=True)
    assert [(text, *verdicts) for (right, text), *verdicts in found if verdicts != [right, right]] == []


def wrong_claims(record, rng):
    """The last move claims a few fields of some other position of the game."""
    states = record.states()
    for _ in range(8):
        moves = rng.randint(max(1, len(record.moves) - 3), len(record.moves))
        claim = state_to_json(rng.choice([*states[max(0, moves - 2) :], states[0]]))
        claim |= rng.choice([{}, {"scores": [1, 2], "winner": rng.randrange(2), "tile": rng.randrange(2)}])
        players = [
            dict(rng.sample(list(player.items()), rng.choice([0, 0, 1]))) for player in claim.pop("players")
        ]
        document = first_moves(record, moves).to_json()
        state = dict(rng.sample(list(claim.items()), rng.choice([1, 2])), players=players)
        document["moves"][-1] = {"move": document["moves"][-1], "state": state}
        yield json.dumps(document)


def test_the_board_files_a_wrong_claim_under_the_rule_that_verify_does(tmp_path):
    rng = Random(0)
    games = [example.record for rule in rules().values() for example in rule.examples if example.record.moves]
    texts = [text for record in games for text in wrong_claims(record, rng)]
    expected = [by_verify(text, tmp_path) for text in texts]
    assert by_the_board(texts) == expected
    assert len(set(expected)) >= 20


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


def test_every_entry_leads_somewhere_and_has_something_to_show(index):
    need((ROOT / "site").exists(), "the site is not built; run make docs")
    for entry in index.entries[1:]:
        if entry.key not in rules():
            page, _, anchor = entry.key.partition("#")
            assert f'id="{anchor}' in (ROOT / "site" / f"{page}.html").read_text("utf-8"), entry.key
        for text in entry.statements:
            assert len(text.split()) > 1, entry.key
            assert not any(debris in text for debris in ("<div", "<svg", "](", "**", "{#", "{.")), text
