from pathlib import Path

from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.search import rule_index

# Model-written questions, each with the rules that answer it.
QUESTIONS = [
    line.split("\t") for line in Path(__file__).with_name("questions.tsv").read_text("utf-8").splitlines()
]


def test_nine_in_ten_questions_find_their_rule():
    missed = [text for text, ids in QUESTIONS if not set(ids.split()) & set(rule_index().search(text)[:3])]
    assert len(missed) <= len(QUESTIONS) / 10, missed


def test_an_id_finds_its_rule_first():
    assert [name for name in rules() if rule_index().search(name)[0] != name] == []


def test_explain_takes_a_question(cli):
    assert "setup.first-player" in cli("explain", "who goes first?").stdout
