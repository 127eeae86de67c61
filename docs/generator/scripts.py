"""The site's scripts, with their data. Each is a classic script: a page opened from disk cannot load a module."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from docs.generator.pages import ROOT, Site, rule_path
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import builtin_rulesets, ruleset_to_json
from patchwork_ref.formats.search import Entry, Index, rule_index

SCRIPTS = ROOT / "docs" / "scripts"
ENGINE = ROOT / "examples" / "javascript" / "patchwork.mjs"


def _bundle(*sources: Path, **data: object) -> str:
    constants = [
        f"const {name} = {json.dumps(value, separators=(',', ':'))};" for name, value in data.items()
    ]
    code = [re.sub(r"(?m)^export ", "", source.read_text("utf-8")) for source in sources]
    return "\n".join(["(() => {", *constants, *code, "})();"])


def _examples() -> Iterator[dict[str, object]]:
    for rule in rules().values():
        for number, example in enumerate(rule.examples if rule.section != "protocol" else (), 1):
            game, refused = example.moment
            about = {"name": f"{rule.id}-{number}", "rule": rule.id, "caption": example.caption}
            yield (
                example.record.to_json()
                | about
                | {"at": len(game.moves), "refused": refused and str(refused)}
            )


def board() -> str:
    return (Path(__file__).with_name("templates") / "board.html").read_text("utf-8")


def _plain(markdown: str) -> str:
    text = re.sub(r"(?s)```.*?```|<svg.*?</svg>|<div class=\"pw-(viewer|pictures|board).*", " ", markdown)
    text = re.sub(r"<[^>]*>|\{[^}]*\}|\]\([^)]*\)|[\[*`|]|-{3,}", "", text)
    return " ".join(text.split())


def _page_parts(site: Site) -> Iterator[tuple[str, str, str]]:
    """The address, the heading and the text of each part of the written pages."""
    for page in sorted(site.folder.glob("*.md")):
        text = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
        for level, heading, body in re.findall(r"(?ms)^(#{1,3}) (.+?)\n(.*?)(?=^#{1,3} |\Z)", text):
            named, title = re.search(r"\{#(.+)\}", heading), _plain(heading)
            anchor = named[1] if named else re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", title).lower())
            yield f"{page.stem}.html{f'#{anchor}' * (level != '#')}", title, _plain(body)


def write_scripts(site: Site) -> None:
    """Only a rule's own words are indexed, never the faults listed under it."""
    parts = list(_page_parts(site))
    shown = {
        **{
            r.id: {
                "href": rule_path(r.id, "html"),
                "title": r.title,
                "id": r.id,
                "excerpt": r.statement.replace("`", ""),
            }
            for r in rules().values()
        },
        **{
            href: {
                "href": href,
                "title": title,
                "id": href.partition(".")[0],
                "excerpt": re.split(r"(?<=\.) ", text)[0][:200],
            }
            for href, title, text in parts
        },
    }
    pages = Index(Entry(href, [title], text) for href, title, text in parts)
    index = {"rules": rule_index().to_json(), "pages": pages.to_json(), "shown": shown}
    site.write(
        "assets/search-index.js", f"window.PATCHWORK_SEARCH = {json.dumps(index, separators=(',', ':'))};"
    )
    site.write(
        "assets/site.js", _bundle(*(SCRIPTS / f"{name}.js" for name in ("dom", "copy", "ranking", "search")))
    )
    site.write(
        "assets/board.js",
        _bundle(
            ENGINE,
            *(SCRIPTS / f"{name}.js" for name in ("dom", "records", "board")),
            EDITIONS=list(map(ruleset_to_json, builtin_rulesets().values())),
            TITLES={rule.id: rule.title for rule in rules().values()},
            EXAMPLES=list(_examples()),
        ),
    )
