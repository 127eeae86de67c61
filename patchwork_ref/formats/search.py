"""Finds the rules that answer a question in a player's own words.

The site's `search.js` takes this index as it is, and does what `Index.search` does. A test holds the two together.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.rulebook import Rule, rules

_FILLERS = (
    "a an the i me my we us our you your it its is are was were be been am do does did can could may might will would "
    "should shall to of in on at for and or if that this there then than so as with by from about s t don doesn isn "
    "m ve ll re what happen get got allow ok okay legal rule patchwork please actually really just"
)
# In this order, so that "pieces", "pieced" and "piece" meet.
ENDINGS = (
    ("ies$", "y"),
    ("(?<=..[^su])s$", ""),
    ("(?<=...)(ing|ed)$", ""),
    ("(?<=..)e$", ""),
    (r"(?<=..)([^aeiou])\1$", "$1"),
)
# The share of a score that comes from the one sentence most like the question, rather than from the whole entry.
BEST_SENTENCE = 0.5
# A word of an explanation counts for this much of one in a title, a statement or a question.
ASIDE = 0.3
# Players far outnumber engine writers, so an entry that is no rule of the game has to match better.
OFF_THE_TABLE = 0.7


def stems(text: str) -> list[str]:
    words = re.findall(r"[a-z0-9]+", re.sub(r"(\d)\s*[x×*]\s*(\d)", r"\1x\2", text.lower()))
    for pattern, ending in ENDINGS:
        words = [re.sub(pattern, ending.replace("$", "\\"), word) for word in words]
    return words


@cache
def players_words() -> dict[str, list[str]]:
    rows = re.findall(r"(?m)^\| (\S+) \| (.+) \|$", (SPEC / "words.md").read_text("utf-8"))
    return {ours: theirs.split(", ") for ours, theirs in rows[1:]}


@cache
def _synonyms() -> dict[str, str]:
    return {
        " ".join(stems(word)): stems(ours)[0] for ours, theirs in players_words().items() for word in theirs
    }


@cache
def _fillers() -> frozenset[str]:
    return frozenset(stems(_FILLERS))


def terms(words: Sequence[str]) -> list[str]:
    found, start = [], 0
    while start < len(words):
        size = next((n for n in (5, 4, 3, 2) if " ".join(words[start : start + n]) in _synonyms()), 1)
        phrase = " ".join(words[start : start + size])
        found += [_synonyms().get(phrase, phrase)] * (phrase not in _fillers())
        start += size
    return found


@dataclass(frozen=True)
class Entry:
    key: str
    sentences: Sequence[str]
    aside: str = ""
    weight: float = 1


def entry_of(rule: Rule) -> Entry:
    sentences = [rule.title, rule.statement, *(asked.question for asked in rule.questions)]
    return Entry(
        rule.id,
        sentences,
        f"{rule.explanation} {rule.id}",
        OFF_THE_TABLE if rule.section == "protocol" else 1,
    )


def _is_slip(typed: str, word: str) -> bool:
    """One letter added, missing, wrong, or changed with its neighbour."""
    one, other = ({text, *(text[:n] + text[n + 1 :] for n in range(len(text)))} for text in (typed, word))
    return typed[0] == word[0] and not one.isdisjoint(other)


class Index:
    def __init__(self, entries: Iterable[Entry]) -> None:
        listed = list(entries)
        self.keys, self.weights = [entry.key for entry in listed], [entry.weight for entry in listed]
        self.sentences = [[sorted(set(terms(stems(text)))) for text in entry.sentences] for entry in listed]
        counts = [Counter(term for sentence in own for term in sentence) for own in self.sentences]
        asides = [set(terms(stems(entry.aside))) for entry in listed]
        # How much each entry has to do with each term, from 0 to 1.
        self.presence = [
            {
                term: round(n / (n + 0.7), 3)
                for term in sorted({*own, *aside})
                for n in [own[term] + ASIDE * (term in aside)]
            }
            for own, aside in zip(counts, asides, strict=True)
        ]
        spread = Counter[str]()
        for own in self.presence:
            spread.update(own)
        self.rarity = {
            term: round(math.log(1 + len(listed) / (2 + count)), 3) for term, count in sorted(spread.items())
        }
        self.words = sorted(
            {*self.rarity, *(word for phrase in _synonyms() for word in phrase.split()), *_fillers()}
        )

    def _spelt(self, word: str) -> str:
        if word in self.words or len(word) < 4:
            return word
        near = (known for known in self.words if len(word) > 4 and _is_slip(word, known))
        return next(near, None) or next((known for known in self.words if known.startswith(word)), word)

    def _score(
        self, asked: Sequence[str], presence: Mapping[str, float], sentences: Sequence[Sequence[str]]
    ) -> float:
        whole = sum(self.rarity[term] for term in asked)
        overall = sum(self.rarity[term] * presence.get(term, 0) for term in asked) / whole
        best = max(
            2
            * sum(self.rarity[term] for term in asked if term in sentence)
            / (whole + sum(map(self.rarity.__getitem__, sentence)))
            for sentence in sentences
        )
        return (1 - BEST_SENTENCE) * overall + BEST_SENTENCE * best

    def search(self, question: str) -> list[str]:
        """The keys of the entries that have anything to do with it, the best first."""
        words = [self._spelt(word) for word in stems(question[:500])]
        asked = [term for term in dict.fromkeys(terms(words)) if term in self.rarity]
        scores = [
            round(weight * self._score(asked, presence, sentences), 6) if asked else 0
            for weight, presence, sentences in zip(self.weights, self.presence, self.sentences, strict=True)
        ]
        ranked = sorted((n for n, score in enumerate(scores) if score), key=lambda n: -scores[n])
        exact = [key for key in self.keys if key == question.strip().lower()]
        return list(dict.fromkeys([*exact, *(self.keys[n] for n in ranked)]))

    def to_json(self) -> dict[str, object]:
        settings = {
            "endings": ENDINGS,
            "synonyms": _synonyms(),
            "fillers": sorted(_fillers()),
            "bestSentence": BEST_SENTENCE,
        }
        return vars(self) | settings


@cache
def rule_index() -> Index:
    return Index(map(entry_of, rules().values()))
