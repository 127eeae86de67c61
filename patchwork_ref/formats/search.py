"""Finds what answers a question in a player's own words.

The site's `ranking.js` takes this index as it is, and does what `Index.search` does. A test holds the two together.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.rulebook import Asked, Rule, parse_asked, rules
from patchwork_ref.formats.words import Language, Senses, words_of

LONGEST_QUESTION = 500
# A word of an answer or an explanation counts for this much of one in a title, a statement or a question.
ASIDE = 0.3
# Under this score, a match is only the nearest thing, and no answer.
ANSWERS = 0.45
# Nor is it an answer unless the entry mentions this share of the question, by weight.
MENTIONS = 0.67
# A rule of the protocol answers only a question that has one of these words.
ENGINE_WRITERS = "engine protocol runner json stdin stdout stderr buffer timeout debug reply unmake"


@dataclass(frozen=True)
class Entry:
    """A rule, or a part of a page. A question that is one of its `names`, letter for letter, has found it."""

    key: str
    title: str
    questions: Sequence[Asked] = ()
    statements: Sequence[str] = ()
    explanation: str = ""
    # Each with the place of the question or the statement to show for it.
    names: Mapping[str, int] = field(default_factory=dict)
    # If there are any, a question must have one of these terms.
    needs: Sequence[str] = ()

    @property
    def sentences(self) -> list[str]:
        return [*(asked.question for asked in self.questions), *self.statements, self.title]

    @property
    def aside(self) -> str:
        return " ".join([self.explanation, *(asked.answer for asked in self.questions)])


class Hit(NamedTuple):
    entry: Entry
    score: float
    # The place of the entry's question that is most like the one asked, or of its statement if it has none.
    nearest: int
    answers: bool = False


class _Terms(NamedTuple):
    sentences: list[list[str]]
    # How much the entry has to do with each term, from 0 to 1.
    presence: dict[str, float]


@cache
def _english() -> Language:
    return Language("English")


def terms(text: str) -> list[str]:
    """Our own text uses each word in its first sense."""
    return [senses[0] for senses in _english().read(words_of(text))]


def _terms_of(entry: Entry) -> _Terms:
    sentences, aside = [sorted(set(terms(text))) for text in entry.sentences], set(terms(entry.aside))
    counts = Counter(term for sentence in sentences for term in sentence)
    mentions = {term: counts[term] + ASIDE * (term in aside) for term in sorted({*counts, *aside})}
    presence = {term: round(n / (n + 0.5), 3) for term, n in mentions.items()}
    return _Terms(sentences, presence)


def _weights(entries: Sequence[_Terms]) -> dict[str, float]:
    """A term is telling if few entries have it, and one of them is very much about it."""
    presences = defaultdict(list)
    for entry in entries:
        for term, presence in entry.presence.items():
            presences[term].append(presence)
    return {
        term: round(max(found) * math.log(1 + len(entries) / (1 + sum(found))), 3)
        for term, found in presences.items()
    }


class Index:
    def __init__(self, entries: Iterable[Entry]) -> None:
        # The first entry stands for all that we do not cover, and is never shown.
        self.entries = [_uncovered(), *entries]
        self._terms = list(map(_terms_of, self.entries))
        texts = [
            text for entry in self.entries if entry.questions for text in (*entry.sentences, entry.aside)
        ]
        prose = [text for entry in self.entries if not entry.questions for text in entry.sentences]
        self._languages = [Language("English", texts, prose), Language("French"), Language("German")]
        # Only entries with questions set the weights, so that the site's prose changes no rule's score.
        self._weights = _weights([t for e, t in zip(self.entries, self._terms, strict=True) if e.questions])
        # What no rule speaks of is as telling as can be: the question is about something else.
        self._unknown = max(self._weights.values())

    def read(self, question: str) -> list[Senses]:
        """In the language that knows most of its words."""
        words = words_of(question[:LONGEST_QUESTION])
        language = max(self._languages, key=lambda language: sum(map(language.knows, words)))
        return list(dict.fromkeys(language.read(list(map(language.mended, words)))))

    def _weight(self, terms: Iterable[str]) -> float:
        return sum(self._weights.get(term, self._unknown) for term in terms)

    def _likeness(self, asked: Sequence[Senses], sentence: Collection[str]) -> float:
        """The share of both that they have in common, by weight."""
        met = {senses: term for senses in asked for term in reversed(senses) if term in sentence}
        common = self._weight(senses[0] for senses in met) + self._weight(dict.fromkeys(met.values()))
        return common / (self._weight(senses[0] for senses in asked) + self._weight(sentence))

    def _hit(self, entry: Entry, own: _Terms, asked: Sequence[Senses], name: str) -> Hit:
        """Half the score is how much of the question the entry is about, and half how like it one sentence is."""
        if name in entry.names:
            return Hit(entry, 1, entry.names[name], answers=True)
        if not asked or (entry.needs and all(term not in entry.needs for senses in asked for term in senses)):
            return Hit(entry, 0, 0)
        covered = sum(
            self._weight(senses[:1]) * max(own.presence.get(term, 0) for term in senses) for senses in asked
        )
        # Rounded, so that what ties here ties in JavaScript too.
        alike = [round(self._likeness(asked, sentence), 6) for sentence in own.sentences]
        shown = alike[: len(entry.questions or entry.statements)]
        # What is most like the title is asking for the entry as a whole, which its first sentence introduces.
        nearest = 0 if alike[-1] > max(shown) else shown.index(max(shown))
        whole = self._weight(senses[0] for senses in asked)
        mentioned = self._weight(senses[0] for senses in asked if not own.presence.keys().isdisjoint(senses))
        score = round((covered / whole + max(alike)) / 2, 6)
        return Hit(entry, score, nearest, answers=score >= ANSWERS and mentioned / whole >= MENTIONS)

    def search(self, question: str) -> list[Hit]:
        """The entries that have anything to do with it, the best first."""
        asked, name = self.read(question), question.strip().lower()
        uncovered, *hits = (
            self._hit(*pair, asked, name) for pair in zip(self.entries, self._terms, strict=True)
        )
        found = sorted((hit for hit in hits if hit.score), key=lambda hit: -hit.score)
        # If the best match is no answer, a worse one is none either.
        is_answered = bool(found) and found[0].answers
        return [
            hit._replace(answers=is_answered and hit.answers and hit.score >= uncovered.score)
            for hit in found
        ]

    def to_json(self) -> dict[str, object]:
        return {
            "entries": [
                {
                    "names": entry.names,
                    "needs": entry.needs,
                    "shown": len(entry.questions or entry.statements),
                }
                | {"sentences": own.sentences, "presence": own.presence}
                for entry, own in zip(self.entries, self._terms, strict=True)
            ],
            "languages": [language.to_json() for language in self._languages],
            "weights": self._weights,
            "unknown": self._unknown,
            "answers": ANSWERS,
            "mentions": MENTIONS,
            "longestQuestion": LONGEST_QUESTION,
        }


def _other_questions() -> str:
    return (SPEC / "questions.md").read_text("utf-8")


def _uncovered() -> Entry:
    return Entry("", "", [Asked(line, "") for line in re.findall(r"(?m)^- (.+)", _other_questions())])


def _entry_of(rule: Rule) -> Entry:
    needs = terms(ENGINE_WRITERS) if rule.section == "protocol" else ()
    return Entry(rule.id, rule.title, rule.questions, [rule.statement], rule.explanation, {rule.id: 0}, needs)


@cache
def entries() -> tuple[Entry, ...]:
    """The rules, and the pages that `spec/questions.md` speaks for."""
    pages = re.findall(r"(?m)^## (\S+)\n\nTitle: (.+)\n((?:Asked: .+\n)+)", _other_questions())
    return (
        *map(_entry_of, rules().values()),
        *(Entry(page, title, parse_asked(lines, f"questions.md, {page}")) for page, title, lines in pages),
    )
