"""`python -m docs.generator.links SITE` checks every link of the built site. MkDocs skips those in raw HTML."""

import sys
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class _Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str | None] = {""}
        self.links: list[tuple[str, bool]] = []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        self.anchors.add(values.get("id"))
        loaded = tag != "a" and values.get("rel") != "canonical"
        self.links += [(link, loaded) for key in ("href", "src") if (link := values.get(key))]


def problems(site: Path) -> Iterator[str]:
    # The 404 page is served at any depth, so its links alone are absolute.
    pages = {path.resolve(): _Page(path) for path in sorted(site.rglob("*.html")) if path.name != "404.html"}
    for path, page in pages.items():
        name = path.relative_to(site.resolve())
        for link, loaded in dict.fromkeys(page.links):
            parts = urlsplit(link)
            if parts.netloc or parts.scheme:
                if loaded and parts.scheme != "data":
                    yield f"{name}: loads {link} from outside"
                continue
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            if parts.path.startswith("/") or not target.exists():
                yield f"{name}: {link} leads nowhere"
            # The board reads a position from its fragment.
            elif (
                target in pages
                and "=" not in parts.fragment
                and unquote(parts.fragment) not in pages[target].anchors
            ):
                yield f"{name}: {link} has no such anchor"


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or 0)
