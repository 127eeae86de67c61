"""Reads a player's words, in English, French or German, as the terms that the specification uses."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from patchwork_ref.formats.files import SPEC

# Applied in order, so that "pieces", "pieced" and "piece" meet. The site's script applies the same patterns.
ENDINGS = {
    "English": (
        "(?<=..[^su])s$",
        "(?<=...)(ing|ed)$",
        "(?<=..)e$",
        r"(?<=..([^aeiou]))\1$",
        "(?<=..[^aeiou])[iy]$",
    ),
    "French": ("(?<=...)[sx]$", "(?<=...)(er|ent|ez|ee?)$"),
    "German": ("(?<=...)(en|em|es|e|t)$",),
}
# So that "7 × 7" is one word, and "-12" keeps its sign.
SPELLINGS = ((r"(?<=\d)\s*[x×*]\s*(?=\d)", "x"), (r"(?<!\S)[-−](?=\d)", "minus "))
LONGEST_PHRASE = 5
# One slip in a shorter word too often makes another word.
SHORTEST_MENDED = 4
# Letters that get typed for each other: those that sound alike, and neighbours on a keyboard.
MISTAKEN = (
    "aeiouy",
    "cksz",
    *(left + right for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm") for left, right in pairwise(row)),
)

# The terms that one word or phrase may mean, the likeliest first.
Senses = tuple[str, ...]


def words_of(text: str) -> list[str]:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower().replace("ß", "ss")))
    for pattern, spelling in SPELLINGS:
        plain = re.sub(pattern, spelling, plain)
    return re.findall(r"[a-z0-9]+", plain)


@cache
def stem(word: str, language: str = "English") -> str:
    for ending in ENDINGS[language]:
        word = re.sub(ending, "", word)
    return word


def is_slip(typed: str, word: str) -> bool:
    """One letter added, missing, mistaken, or changed with its neighbour."""
    shared = next((n for n, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), None)
    if shared is None:
        return abs(len(typed) - len(word)) == 1
    a, b = typed[shared:], word[shared:]
    is_mistaken = a[1:] == b[1:] and any(a[0] in letters and b[0] in letters for letters in MISTAKEN)
    return is_mistaken or a[1:] == b or a == b[1:] or a[1::-1] + a[2:] == b


@cache
def tables() -> dict[str, dict[str, list[str]]]:
    """For each language, our words and what players say for them."""
    parts = re.findall(r"(?ms)^## (\w+)\n(.*?)(?=^## |\Z)", (SPEC / "words.md").read_text("utf-8"))
    rows = {name: re.findall(r"(?m)^\| (\S+) \| (.+) \|$", table)[1:] for name, table in parts}
    return {name: {ours: theirs.split(", ") for ours, theirs in own} for name, own in rows.items()}


class Language:
    def __init__(self, name: str, texts: Iterable[str] = (), prose: Iterable[str] = ()) -> None:
        """It knows the words of its table, of `texts` and of `prose`, but takes no slip for a word of `prose`."""
        self.name = name
        # One of our own words means itself before anything else.
        own = (stem(word) for ours in tables()[name] for word in words_of(ours) if name == "English")
        self.phrases: dict[str, Senses] = {term: (term,) for term in own}
        for ours, theirs in tables()[name].items():
            meaning = tuple(map(stem, words_of(ours)))
            for phrase in (" ".join(self._stems(words_of(text))) for text in theirs):
                self.phrases[phrase] = tuple(dict.fromkeys(self.phrases.get(phrase, ()) + meaning))
        listed = (text for theirs in tables()[name].values() for text in theirs)
        counts = Counter(word for text in (*listed, *texts) for word in words_of(text))
        self._known = set(self._stems([*counts, *words_of(" ".join(prose))]))
        self.words = [word for word, _ in counts.most_common() if len(word) >= SHORTEST_MENDED]

    def _stems(self, words: Iterable[str]) -> list[str]:
        return [stem(word, self.name) for word in words]

    def knows(self, word: str) -> bool:
        return stem(word, self.name) in self._known

    def mended(self, word: str) -> str:
        """The commonest word that it could be a slip for, or else the beginning of."""
        if self.knows(word) or len(word) < SHORTEST_MENDED:
            return word
        slips = [known for known in self.words if known[0] == word[0] and is_slip(word, known)]
        if slips:
            # Letters are more often swapped than dropped or added, and those more often than wrong.
            return min(slips, key=lambda known: len(set(known) ^ set(word)))
        return next((known for known in self.words if known.startswith(word)), word)

    def read(self, words: Sequence[str]) -> Iterator[Senses]:
        stems = self._stems(words)
        while stems:
            sizes = range(min(LONGEST_PHRASE, len(stems)), 1, -1)
            size = next((n for n in sizes if " ".join(stems[:n]) in self.phrases), 1)
            phrase, stems = " ".join(stems[:size]), stems[size:]
            if senses := self.phrases.get(phrase, (phrase,)):
                yield senses

    def to_json(self) -> dict[str, object]:
        return {
            "spellings": SPELLINGS,
            "endings": ENDINGS[self.name],
            "phrases": self.phrases,
            "known": sorted(self._known),
            "words": self.words,
            "mistaken": MISTAKEN,
            "longestPhrase": LONGEST_PHRASE,
            "shortestMended": SHORTEST_MENDED,
        }
