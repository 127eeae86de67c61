"""The generated parts of the pages about the game."""

from functools import cache

from docs.generator.pages import figure, pictures, rule_path
from patchwork_ref.conformance.suite.shipped import shipped_games
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.formats.rulesets import DEFAULT, builtin_rulesets, load_ruleset, spec_document
from patchwork_ref.game.events import Event, step
from patchwork_ref.game.ruleset import Patch
from patchwork_ref.game.rules import scores
from patchwork_ref.render.svg import figure_svg, game_svg, track_svg
from patchwork_ref.render.viewer import viewer_html


@cache
def _lesson() -> Record:
    """Of the suite's games, the one with the tile in which the loser plays best."""
    with_tile = [game for game in shipped_games(DEFAULT) if game.states()[-1].tile is not None]
    return max(with_tile, key=lambda game: min(scores(game.states()[-1]) or ()))


def _shows(event: Event, what: str) -> bool:
    return event.rule == what or (event.kind == what and (event.amount > 0 or what == "end"))


def moment(what: str) -> str:
    """The first move of the lesson with an event of this kind or rule."""
    game = _lesson()
    if what == "start":
        return pictures(figure("The setup.", game_svg(first_moves(game, 0), inline=True)))
    for number, (state, move) in enumerate(zip(game.states(), game.moves, strict=False), 1):
        events = step(state, move).events
        if any(_shows(event, what) for event in events):
            story = f"Move {number}. {' '.join(event.text for event in events)}"
            return pictures(figure(story, game_svg(first_moves(game, number), inline=True)))
    raise LookupError(f"the game of how-to-play.md has no {what}")


def lesson() -> str:
    viewer = viewer_html(_lesson(), lambda rule: rule_path(rule, "html"))
    return f"<div data-search-exclude>{viewer}</div>"


def _card(patch: Patch) -> str:
    ways = patch.shape.orientations
    label = f"Patch {patch.id}, row by row {' '.join(patch.shape.rows)}, orientation"
    drawings = "".join(figure_svg(patch, cells, f"{label} {number}") for number, cells in enumerate(ways, 1))
    return (
        f'<div class="pw-patch" id="patch-{patch.id}"><p><strong>Patch {patch.id}</strong>: cost {patch.cost}, '
        f"time {patch.time}, income {patch.income}<br>{patch.area} cells, {len(patch.shape.placements)} placements"
        f"</p>{drawings}</div>"
    )


def patches() -> str:
    table = load_ruleset().patches
    totals = ", ".join(
        f"{name} {sum(getattr(p, name) for p in table)}" for name in ("area", "cost", "time", "income")
    )
    placements = sum(len(patch.shape.placements) for patch in table)
    cards = "".join(map(_card, table))
    return f'In all: {totals}, and {placements:,} placements.\n\n<div class="pw-patches">{cards}</div>'


def tracks() -> str:
    return "\n\n".join(
        f"## {name}\n\n{spec_document(name)['description']}\n\n"
        + pictures(figure(f"Leather on {', '.join(map(str, ruleset.leather))}.", track_svg(ruleset)))
        for name, ruleset in builtin_rulesets().items()
    )
