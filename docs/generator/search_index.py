"""The site's search index: all that `explain` knows, and the prose of the written pages."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from docs.generator.pages import rule_path
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.search import Entry, Index, entries, terms

# The glossary's French and German would be taken for English, and How to play only retells the rules.
_NO_PROSE = ("glossary", "how-to-play")
# A lead-in of a word or two stays with the sentence that follows it.
_SENTENCE = re.compile(r"\S.{20,}?[.?](?= [A-Z`]|$)")
_NAME = re.compile(r"`?(--[\w-]+|\w+(?:[-_.]\w+)+)(?:`|$)")


def _plain(inline: Token) -> str:
    """Without markup, but for the backticks round code."""
    forms = {"text": "{}", "code_inline": "`{}`", "softbreak": " "}
    text = "".join(forms.get(child.type, "").format(child.content) for child in inline.children or ())
    return re.sub(r"\s*\{[#.].*?\}", "", text).strip()


def _anchor(heading: Token) -> str:
    named = re.search(r"\{#([^\s}]+)", heading.content)
    return named[1] if named else re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", _plain(heading)).lower())


def _sentences(tokens: list[Token]) -> Iterator[str]:
    """Whole sentences of prose, each row of a table, and each entry of a command's help."""
    cells: list[str] = []
    for opening, token in pairwise(tokens):
        if opening.type == "td_open":
            cells.append(_plain(token))
        elif token.type == "tr_close" and cells:
            first, *rest = filter(None, cells)
            yield f"{first}: {'; '.join(rest)}"
            cells = []
        elif opening.type == "paragraph_open":
            yield from _SENTENCE.findall(_plain(token))
        elif token.type == "fence" and token.content.startswith("Usage:"):
            paragraphs = re.findall(r"(?m)^  (?:-.+(?:\n {3,}.+)*|[A-Z].+(?:\n  \w.+)*)", token.content)
            yield from (re.sub(r"^(--\S+)", r"`\1`", " ".join(text.split())) for text in paragraphs)


def _parts(page: str, markdown: str) -> Iterator[Entry]:
    """One entry for each heading that has something to say."""
    tokens = MarkdownIt().enable("table").parse(re.sub(r"(?s)\A---\n.*?\n---\n", "", markdown))
    starts = [n for n, token in enumerate(tokens) if token.type == "heading_open"]
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        heading, sentences = tokens[start + 1], list(_sentences(tokens[start:end]))
        key = page if tokens[start].tag == "h1" else f"{page}#{_anchor(heading)}"
        title = _plain(heading).replace("`", "")
        # A name such as `deal-only` is defined by the heading or the sentence that begins with it.
        defined = [(heading.content, 0), *((sentence, n) for n, sentence in enumerate(sentences))]
        names = {name[1].lower(): n for text, n in reversed(defined) if (name := _NAME.match(text))}
        if sentences:
            yield Entry(key, title, statements=sentences, names=names)


def page_entries(folder: Path) -> Iterator[Entry]:
    """Prose retells the rules less exactly, so it answers only a question with a word that no rule of play has."""
    of_play = [entry for entry in entries() if entry.key in rules() and not entry.needs]
    players_terms = {
        term for entry in of_play for text in (*entry.sentences, entry.aside) for term in terms(text)
    }
    pages = {
        path.stem: path.read_text("utf-8")
        for path in sorted(folder.glob("*.md"))
        if path.stem not in _NO_PROSE
    }
    pages["rules/protocol"] = (folder / "rules" / "protocol.md").read_text("utf-8").partition("\n## ")[0]
    for page, markdown in pages.items():
        for entry in _parts(page, markdown):
            if own := {term for text in entry.sentences for term in terms(text)} - players_terms:
                yield replace(entry, needs=sorted(own))


def _shown(entry: Entry) -> dict[str, object]:
    page, mark, anchor = entry.key.partition("#")
    is_rule = entry.key in rules()
    return {
        "href": rule_path(entry.key, "html") if is_rule else f"{page}.html{mark}{anchor}",
        "title": entry.title,
        "source": entry.key if is_rule else page,
        "answers": [asked.answer for asked in entry.questions],
        "statements": entry.statements,
    }


def site_index(folder: Path) -> Index:
    return Index([*entries(), *page_entries(folder)])


def index_json(index: Index) -> dict[str, object]:
    return {"index": index.to_json(), "shown": list(map(_shown, index.entries[1:]))}
