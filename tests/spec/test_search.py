import json
import re
from collections import Counter
from pathlib import Path

import pytest

from patchwork_ref import InputError
from patchwork_ref.formats.rulebook import parse_asked, rules
from patchwork_ref.formats.search import Index, entries, terms
from patchwork_ref.formats.words import Language, is_slip, words_of
from tests.helpers import ROOT

# Model-written questions that the search was developed against, each with the rules or pages that answer it.
QUESTIONS = [
    line.split("\t") for line in Path(__file__).with_name("questions.tsv").read_text("utf-8").splitlines()
]
INDEX = Index(entries())


def answer(question):
    """The rule or page that answers it, and in what words."""
    hits = INDEX.search(question)
    if not (hits and hits[0].answers):
        return "none", ""
    return hits[0].entry.key.partition("#")[0], hits[0].entry.questions[hits[0].nearest].answer


def test_most_questions_find_their_rule_first_and_few_get_a_wrong_answer():
    firsts = [(INDEX.search(text)[0], keys.split()) for text, keys in QUESTIONS if keys != "none"]
    found = Counter((hit.entry.key.partition("#")[0] in keys, hit.answers) for hit, keys in firsts)
    assert found[True, True] + found[True, False] >= 0.95 * len(firsts)
    assert found[True, True] >= 0.85 * len(firsts)
    assert found[False, True] <= 0.04 * len(firsts)


def test_few_questions_that_no_rule_covers_get_an_answer():
    asked = [text for text, keys in QUESTIONS if keys == "none"]
    answered = [text for text in asked if answer(text)[0] != "none"]
    assert len(answered) <= 0.1 * len(asked), answered


@pytest.mark.parametrize(
    ("question", "key", "words"),
    [
        ("Do the buttons on my quilt count at the end", "score.buttons", "Only the buttons in your hand"),
        ("Does the patch pay right away", "patch.income", "payday"),
        ("Can you undo a move", "place.permanent", "no taking back"),
        ("does my engine need undo", "protocol.undo", "optional"),
        ("highest possible score", "theorems", "85"),
        ("which edition do I have", "editions", "leather"),
        ("how do I install", "check-your-engine", "pip"),
        ("who starts", "setup.first-player", "needle"),
        ("can i rotat peices", "place.rotate", "may be turned"),
        ("can I move backwards", "advance.past-opponent", "only ever moves forward"),
        ("is flipping allowed", "place.reflect", "A patch may be flipped over before it is sewn."),
        ("is flipping illegal", "place.reflect", "A patch may be flipped over before it is sewn."),
        ("do I have to pass", "advance.always-allowed", "only if you can buy no patch"),
        ("Patch table", "patches", "all 33"),
        ("exit code", "command-line", "exit status"),
        ("highest score in Halloween", "theorems", "82 in the Halloween edition"),
        ("what happens if I cheat", "none", ""),
        ("can I quit", "none", ""),
    ],
)
def test_the_answer_is_to_the_question_asked(question, key, words):
    assert answer(question)[0] == key
    assert words in answer(question)[1]


def test_each_question_of_the_specification_finds_its_own_rule():
    lost = [
        asked.question
        for entry in entries()
        for asked in entry.questions
        if entry not in [hit.entry for hit in INDEX.search(asked.question)[:3]]
    ]
    assert lost == []


def test_each_answer_is_one_sentence_that_needs_no_question():
    answers = [asked.answer for entry in entries() for asked in entry.questions]
    assert [text for text in answers if not re.fullmatch(r"[A-Z`]((?![.?] ).)+\.", text)] == []
    leaning = r"(Yes|No|Not|Neither|Nobody|It|They|Those|These|This|That|Both are|Either of)\b"
    assert [text for text in answers if re.match(leaning, text)] == []
    assert all(rule.questions for rule in rules().values())
    with pytest.raises(InputError, match="needs its answer"):
        parse_asked("Asked: Can I flip a patch?\n", "place.md")


@pytest.mark.parametrize(
    ("question", "theorem"),
    [
        ("highest possible score", "score.maximum"),
        ("a perfect score", "score.maximum"),
        ("lowest possible score", "score.minimum"),
        ("highest score in Halloween", "score.maximum-halloween"),
        ("highest score in the revised edition", "score.maximum-revised"),
        ("lowest score in Halloween", "score.minimum-halloween"),
        ("lowest score in the revised edition", "score.minimum-revised"),
        ("highest possible income", "income.maximum"),
        ("highest possible income", "income.maximum-revised"),
        ("highest possible income", "income.maximum-halloween"),
        ("longest possible game", "turns.maximum"),
        ("shortest possible game", "turns.minimum"),
    ],
)
def test_a_figure_in_an_answer_is_the_proved_one(question, theorem):
    bound = json.loads((ROOT / "proofs" / "data" / f"{theorem}.json").read_bytes())["bound"]
    assert f" {bound} ".replace("-", "−") in answer(question)[1]


def test_every_word_of_the_glossary_is_read_as_its_english():
    rows = re.findall(r"(?m)^\| (.+?) \| (.+?) \| (.+?) \|", (ROOT / "docs/glossary.md").read_text("utf-8"))[
        1:
    ]
    french, german = Language("French"), Language("German")
    for english, *theirs in rows:
        ours = {term for senses in INDEX.read(english) for term in senses}
        for language, word in zip((french, german), theirs, strict=True):
            (senses,) = language.read(words_of(word))
            assert ours.intersection(senses), word
    assert len(rows) > 20


def test_a_slip_is_one_letter():
    assert all(is_slip(typed, "leather") for typed in ("lether", "leathher", "laether", "leathor", "leathe"))
    assert not any(is_slip(typed, "leather") for typed in ("lethr", "letaher2", "leathep", "laehter"))
    assert terms("7 × 7") == terms("seven by seven")


def test_an_id_finds_its_rule_first():
    assert [name for name in rules() if INDEX.search(name)[0].entry.key != name] == []


def test_explain_gives_the_answer_and_then_its_rule(cli):
    lines = cli("explain", "do the buttons on my quilt count at the end").stdout.splitlines()
    assert lines[0] == "Only the buttons in your hand score, and those drawn on your quilt do not."
    assert lines[2].startswith("score.buttons")


def test_explain_says_when_no_rule_covers_a_question(cli):
    lines = cli("explain", "which patch is best for my strategy").stdout.splitlines()
    assert lines[:2] == ["No rule that covers this was found.", "The nearest are:"]
