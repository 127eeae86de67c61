"""The folder being written, and the pieces that many pages share."""

import json
from pathlib import Path

from markupsafe import Markup

from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.moves import Move
from patchwork_ref.render.viewer import viewer_html

ROOT = Path(__file__).resolve().parents[2]
WIDE = "---\nhide: [toc]\n---\n\n"


def rule_path(rule: str, suffix: str = "md") -> str:
    return f"rules/{rules()[rule].section}.{suffix}#{rule}"


def rule_link(rule: str, up: str = "") -> str:
    return f"[`{rule}`]({up}{rule_path(rule)})"


def figure(caption: str, picture: str) -> str:
    return Markup("<figure><figcaption>{}</figcaption>{}</figure>").format(caption, Markup(picture))


def pictures(*figures: str) -> str:
    return f'<div class="pw-pictures">{"".join(figures)}</div>'


def table(heads: list[str], rows: list[list[object]]) -> str:
    lines = [heads, ["---"] * len(heads), *([str(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


class Site:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, path: str, *blocks: str) -> None:
        write_text(self.folder / path, "\n\n".join(filter(None, blocks)) + "\n")

    def game_page(self, name: str, about: str, back: str, game: Record, refused: Move | None = None) -> str:
        """Writes a page that steps through the game, and returns its path."""
        path = f"games/{name}.md"
        self.write(f"games/{name}.json", json.dumps(game.to_json(result=True)))
        self.write(
            path,
            f"{WIDE}# {name}",
            f"{about} [Back](../{back}) · [The record]({name}.json)",
            viewer_html(game, lambda rule: f"../{rule_path(rule, 'html')}", refused),
        )
        return path
