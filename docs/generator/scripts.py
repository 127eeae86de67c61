"""The site's scripts, with their data."""

import re
from collections.abc import Iterator
from pathlib import Path

from docs.generator.bundling import bundle, compact
from docs.generator.pages import Site
from docs.generator.search_index import index_json, site_index
from docs.generator.solved_parts import endgames
from patchwork_ref.formats.keys import digest
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import builtin_rulesets, load_ruleset, ruleset_to_json
from patchwork_ref.game.quilt import SINGLE_CELL
from patchwork_ref.render import art


def _examples() -> Iterator[dict[str, object]]:
    for rule in rules().values():
        for number, example in enumerate(rule.examples if rule.section != "protocol" else (), 1):
            game, refused = example.moment
            about = {"name": f"{rule.id}-{number}", "rule": rule.id, "caption": example.caption}
            moment = {"at": len(game.moves), "refused": refused and str(refused)}
            if named := re.search(r"[Pp]layer ([01])", example.caption):
                moment["seat"] = int(named[1])
            yield example.record.to_json() | about | moment


def _art() -> dict[str, object]:
    """The editions differ in neither shapes nor incomes, so one set of patches serves them all."""
    usual, editions = load_ruleset(), builtin_rulesets()
    spaces = range(max(edition.last_space for edition in editions.values()) + 1)
    return {
        "cell": art.CELL,
        "margin": art.MARGIN,
        "pen": art.PEN,
        "quilt": art.quilt(),
        "patches": {
            f"{patch.id} {','.join(f'{row},{column}' for row, column in cells)}": art.patch(patch, cells)
            for patch in usual.patches
            for cells in patch.shape.orientations
        },
        "leather": art.leather(SINGLE_CELL.cells),
        "cloth": art.cloth(SINGLE_CELL.cells),
        "looseLeather": art.loose_leather(),
        "tokens": [art.token(0), art.token(1)],
        "stacked": art.STACKED,
        "neutral": art.neutral_token(),
        "tile": art.tile(usual.tile_side),
        "button": art.button(),
        "hourglass": art.hourglass(),
        "cross": art.cross((0, 0)),
        "marked": art.marked("{}"),
        "journey": art.journey("{}"),
        "tracks": {
            name: {
                "picture": art.track(edition),
                "width": art.TRACK_WIDTH,
                "height": art.track_height(edition),
            }
            for name, edition in editions.items()
        },
        "spaces": [{"middle": art.space_middle(space), "path": art.spaces((space,))} for space in spaces],
    }


def board_data() -> dict[str, object]:
    """What `docs/scripts/data.d.ts` declares."""
    return {
        "EDITIONS": [
            ruleset_to_json(edition) | {"digest": digest(edition)} for edition in builtin_rulesets().values()
        ],
        "TITLES": {rule.id: rule.title for rule in rules().values()},
        "EXAMPLES": list(_examples()),
        "ENDGAMES": list(endgames()),
        "ART": _art(),
    }


def board() -> str:
    return (Path(__file__).with_name("templates") / "board.html").read_text("utf-8")


def write_scripts(site: Site) -> None:
    site.write(
        "assets/search-index.js", f"window.PATCHWORK_SEARCH = {compact(index_json(site_index(site.folder)))};"
    )
    site.write("assets/site.js", f"{bundle('site.js')};")
    site.write("assets/board.js", f"{bundle('board/main.js', **board_data())};")
