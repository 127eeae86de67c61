"""`python -m docs.generator FOLDER` writes the site's Markdown there."""

import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from docs.generator import game_parts, reference_parts, scripts, solved_parts, theorem_parts
from docs.generator.pages import ROOT, Site
from docs.generator.rule_pages import Incomplete, write_rule_pages
from docs.generator.tracing import write_test_pages
from patchwork_ref.proofs.obligations import Budget
from patchwork_ref.proofs.runner import THEOREMS, all_proved, prove
from patchwork_ref.render import viewer

MARKER = ".generated"


def generate(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / MARKER).exists():
        raise Incomplete(f"{folder} holds files that this program did not write")
    shutil.rmtree(folder, ignore_errors=True)
    site = Site(folder)
    site.write(MARKER)
    results = prove(list(THEOREMS), Budget())
    if not all_proved(results):
        names = ", ".join(result.theorem.id for result in results if result.verdict.status != "proved")
        raise Incomplete(f"not proved: {names}; run patchwork-ref prove")
    print(f"{len(results)} of {len(results)} theorems proved")
    shutil.copytree(ROOT / "docs" / "assets", folder / "assets")
    for asset in (viewer.SCRIPT, viewer.STYLE):
        shutil.copy(asset, folder / "assets")
    reference_parts.write_downloads(site)
    solved_parts.write_downloads(site)
    write_rule_pages(site, results)
    write_test_pages(site)
    game_parts.write_lesson(site)
    parts: dict[str, Callable[..., str]] = {
        "setup": game_parts.setup,
        "mid-game": game_parts.mid_game,
        "first-leather": game_parts.first_leather,
        "telling-patch": game_parts.telling_patch,
        "moment": game_parts.moment,
        "patches": game_parts.patches,
        "tracks": game_parts.tracks,
        "limits": partial(theorem_parts.limits, results),
        "best-game": partial(theorem_parts.best_game, results),
        "theorems": partial(theorem_parts.theorems, site, results),
        "sizes": partial(theorem_parts.sizes, results),
        "thesis": partial(theorem_parts.thesis, results),
        "prices": game_parts.prices,
        "board": scripts.board,
        "perft-table": solved_parts.perft_table,
        "recipe": reference_parts.recipe,
        "listing": reference_parts.listing,
        "formats": reference_parts.formats,
        "schemas": reference_parts.schemas,
        "commands": reference_parts.commands,
        "api": reference_parts.api,
        "input-limits": reference_parts.input_limits,
        "engine-limits": reference_parts.engine_limits,
        "coverage": reference_parts.coverage,
    }
    for page in sorted((ROOT / "docs").glob("*.md")):
        text = page.read_text("utf-8")
        site.write(
            page.name, re.sub(r"(?m)^\{\{ (\S+) (.*)\}\}$", lambda m: parts[m[1]](*m[2].split()), text)
        )
    scripts.write_scripts(site)


if __name__ == "__main__":
    try:
        generate(Path(sys.argv[1]))
    except Incomplete as error:
        sys.exit(f"error: {error}")
