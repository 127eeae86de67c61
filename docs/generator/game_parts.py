"""The generated parts of the pages about the game."""

from functools import cache
from itertools import count
from random import Random

from docs.generator.pages import figure, pictures, rule_path, table
from patchwork_ref.conformance.suite.generate import Style, packing_into, play_out
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.formats.rulesets import builtin_rulesets, load_ruleset, spec_document
from patchwork_ref.game.events import Event, step
from patchwork_ref.game.quilt import CELLS, squares
from patchwork_ref.game.rules import scores
from patchwork_ref.game.ruleset import Patch
from patchwork_ref.game.setup import shuffled_circle
from patchwork_ref.render.svg import circle_svg, figure_svg, game_svg, track_svg
from patchwork_ref.render.viewer import viewer_html


def _plain_player(rng: Random) -> Style:
    """Packs neatly, and advances now and then to save up."""
    packing = packing_into(squares(load_ruleset().tile_side)[0] if rng.random() < 0.5 else CELLS)
    return lambda state, moves, rng: (
        moves[0] if rng.random() < 0.15 and not state.leather_due else packing(state, moves, rng)
    )


def is_ordinary(game: Record) -> bool:
    """Both actions come early, the tile is won, both quilts keep some holes, and somebody wins outright."""
    last, early = game.states()[-1], {type(move) for move in game.moves[:5]}
    first, second = scores(last) or (0, 0)
    has_holes = all(4 <= player.quilt.empty_cells <= 22 for player in last.players)
    return len(early) == 2 and last.tile is not None and has_holes and 2 < abs(first - second) < 20


@cache
def lesson_game() -> Record:
    rules = load_ruleset()
    games = (
        play_out(Record(rules, shuffled_circle(rules, rng)), [_plain_player(rng), _plain_player(rng)], rng)
        for rng in map(Random, count())
    )
    return next(filter(is_ordinary, games))


def _shows(event: Event, what: str) -> bool:
    return event.rule == what or (event.kind == what and (event.amount > 0 or what == "end"))


def moment(what: str) -> str:
    """The first move of the lesson with an event of this kind or rule."""
    game = lesson_game()
    if what == "start":
        setup = figure("The setup.", game_svg(first_moves(game, 0), inline=True))
        return pictures(setup, figure("The circle.", circle_svg(game.states()[0])))
    for number, (state, move) in enumerate(zip(game.states(), game.moves, strict=False), 1):
        events = step(state, move).events
        if any(_shows(event, what) for event in events):
            story = f"Move {number}. {' '.join(event.text for event in events)}"
            circle = figure(
                "The neutral token now stands where that patch lay.", circle_svg(game.states()[number])
            )
            return pictures(
                figure(story, game_svg(first_moves(game, number), inline=True)), *[circle] * (what == "paid")
            )
    raise LookupError(f"the game of how-to-play.md has no {what}")


def lesson() -> str:
    viewer = viewer_html(lesson_game(), lambda rule: rule_path(rule, "html"))
    return str(viewer)


def _repriced(patch: Patch) -> list[tuple[str, Patch]]:
    return [
        (name, own)
        for name, rules in builtin_rulesets().items()
        if (own := rules.patch.get(patch.id, patch)) != patch
    ]


def _card(patch: Patch) -> str:
    ways = patch.shape.orientations
    label = f"Patch {patch.id}, row by row {' '.join(patch.shape.rows)}, orientation"
    drawings = "".join(figure_svg(patch, cells, f"{label} {number}") for number, cells in enumerate(ways, 1))
    return (
        f'<div class="pw-patch" id="patch-{patch.id}"><p><strong>Patch {patch.id}</strong>: cost {patch.cost}, '
        f"time {patch.time}, income {patch.income}<br>{patch.area} cells, {len(patch.shape.placements)} placements"
        f"{''.join(f'<br>In {name}: cost {p.cost}, time {p.time}' for name, p in _repriced(patch))}"
        f"</p>{drawings}</div>"
    )


def patches() -> str:
    every = load_ruleset().patches
    totals = ", ".join(
        f"{name} {sum(getattr(p, name) for p in every)}" for name in ("area", "cost", "time", "income")
    )
    placements = sum(len(patch.shape.placements) for patch in every)
    cards = "".join(map(_card, every))
    return f'In all: {totals}, and {placements:,} placements.\n\n<div class="pw-patches">{cards}</div>'


def tracks() -> str:
    return "\n\n".join(
        f"## {name}\n\n{spec_document(name)['description']}\n\n"
        + pictures(figure(f"Leather on {', '.join(map(str, ruleset.leather))}.", track_svg(ruleset)))
        for name, ruleset in builtin_rulesets().items()
    )


def prices() -> str:
    rows: list[list[object]] = [
        [
            f"[{patch.id}](patches.md#patch-{patch.id})",
            figure_svg(
                patch, patch.shape.cells, f"Patch {patch.id}, row by row {' '.join(patch.shape.rows)}"
            ),
            f"{patch.cost}, {patch.time}",
            f"{own.cost}, {own.time} in `{name}`",
        ]
        for patch in load_ruleset().patches
        for name, own in _repriced(patch)
    ]
    return table(["patch", "shape", "usual cost, time", "changed to"], rows)
