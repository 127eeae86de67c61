"""The solved endgames and the perft table, for their page."""

import json
import shutil

from docs.generator.pages import Site, table
from patchwork_ref.formats.keys import position_key
from patchwork_ref.formats.positions import state_from_json
from patchwork_ref.formats.solved import ENDGAMES, PERFT_TABLE


def write_downloads(site: Site) -> None:
    for path in (ENDGAMES, PERFT_TABLE):
        shutil.copy(path, site.folder / "downloads")


def perft_table() -> str:
    blocks = []
    for record in map(json.loads, PERFT_TABLE.read_text("utf-8").splitlines()):
        blocks += [
            f"### {record['name']}",
            f"The counts differ if {record['about']}.",
            f"```text\n{position_key(state_from_json(record['start']))}\n```",
            table(
                ["depth", "sequences"], [[depth, f"{count:,}"] for depth, count in record["perft"].items()]
            ),
        ]
    return "\n\n".join(blocks)
