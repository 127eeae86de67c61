"""The solved endgames and the perft table, for their page."""

import json
import shutil
from collections.abc import Iterator

from docs.generator.pages import Site, table
from patchwork_ref.formats.keys import position_key
from patchwork_ref.formats.positions import state_from_json
from patchwork_ref.formats.solved import ENDGAMES, PERFT_TABLE


def write_downloads(site: Site) -> None:
    for path in (ENDGAMES, PERFT_TABLE):
        shutil.copy(path, site.folder / "downloads")


def endgames() -> Iterator[dict[str, object]]:
    """For the board, as `docs/scripts/data.d.ts` declares them."""
    for record in map(json.loads, ENDGAMES.read_text("utf-8").splitlines()):
        how = f"by {abs(record['margin'])}" if record["margin"] else "the tie"
        yield {
            "name": record["name"],
            "about": record.get("about"),
            "result": f"player {record['winner']} wins {how}",
            "key": position_key(state_from_json(record["start"])),
            "moves": record["moves"],
        }


def perft_table() -> str:
    blocks = []
    for record in map(json.loads, PERFT_TABLE.read_text("utf-8").splitlines()):
        key = position_key(state_from_json(record["start"]))
        blocks += [
            f"### {record['name']}",
            f"The counts differ if {record['about']}. "
            f'<a href="play.html#position={key}">See it on the board</a>.',
            f"```text\n{key}\n```",
            table(
                ["depth", "sequences"], [[depth, f"{count:,}"] for depth, count in record["perft"].items()]
            ),
        ]
    return "\n\n".join(blocks)
