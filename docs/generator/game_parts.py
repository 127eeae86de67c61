"""The generated parts of the pages about the game."""

from functools import cache
from itertools import count, pairwise
from random import Random

from docs.generator.closeups import closeup, closeup_panels
from docs.generator.pages import Site, figure, pictures, table
from patchwork_ref.conformance.suite.generate import Style, packing_into, play_out
from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.formats.rulesets import builtin_rulesets, load_ruleset, spec_document
from patchwork_ref.game.events import Event, step
from patchwork_ref.game.moves import Buy, Move
from patchwork_ref.game.quilt import CELLS, squares
from patchwork_ref.game.rules import scores
from patchwork_ref.game.ruleset import Patch
from patchwork_ref.game.setup import shuffled_circle
from patchwork_ref.game.state import State
from patchwork_ref.render.svg import card_svg, circle_svg, figure_svg, game_svg, track_svg

# The moves that how-to-play.md shows, by a rule of each, in its order.
LESSON = (
    "buy.pay",
    "turn.again",
    "advance.buttons",
    "income.passing",
    "leather.passing",
    "leather.one-cell",
    "tile.award",
    "score.winner",
)


def _plain_player(rng: Random) -> Style:
    """Packs neatly, and advances now and then to save up."""
    packing = packing_into(squares(load_ruleset().tile_side)[0] if rng.random() < 0.5 else CELLS)
    return lambda state, moves, rng: (
        moves[0] if rng.random() < 0.15 and not state.leather_due else packing(state, moves, rng)
    )


def _showing(state: State, move: Move, rule: str) -> list[Event]:
    """A payday teaches best where it pays something, and no price is paid on the same move."""
    events = [event for event in step(state, move).events if event.rule == rule]
    return [e for e in events if e.kind != "payday" or (e.amount and not isinstance(move, Buy))]


def _first_move_showing(game: Record, rule: str) -> int:
    """Its number, or 0 if there is none."""
    moves = enumerate(zip(game.states(), game.moves, strict=False), 1)
    return next((number for number, (state, move) in moves if _showing(state, move, rule)), 0)


def _is_a_good_lesson(game: Record) -> bool:
    """Each thing first happens in the order of the page, and both players keep some holes yet score above zero."""
    last = game.states()[-1]
    if min(scores(last) or (0,)) <= 0 or min(player.quilt.empty_cells for player in last.players) < 4:
        return False
    numbers = [0, *(_first_move_showing(game, rule) for rule in LESSON)]
    return all(earlier < later for earlier, later in pairwise(numbers))


@cache
def lesson_game() -> Record:
    rules = load_ruleset()
    games = (
        play_out(Record(rules, shuffled_circle(rules, rng)), [_plain_player(rng), _plain_player(rng)], rng)
        for rng in map(Random, count())
    )
    return next(filter(_is_a_good_lesson, games))


def setup() -> str:
    game = first_moves(lesson_game(), 0)
    circle = figure(
        "The circle. The offer is the three patches after the reel.", circle_svg(game.states()[0])
    )
    return pictures(
        figure("The setup. A price is in buttons and in time.", game_svg(game, inline=True)), circle
    )


def moment(rule: str) -> str:
    """The lesson's game before and after the first move that shows the rule."""
    number = _first_move_showing(lesson_game(), rule)
    game = first_moves(lesson_game(), number)
    story = " ".join(event.text for event in _showing(game.states()[-2], game.moves[-1], rule))
    return closeup(f"Move {number}. {story}", closeup_panels(rule, game))


def mid_game() -> str:
    game = first_moves(lesson_game(), _first_move_showing(lesson_game(), "tile.award") - 1)
    return game_svg(game, inline=True, marked=False)


def write_lesson(site: Site) -> None:
    site.game_page("how-to-play", "The whole game that How to play follows.", "how-to-play.md", lesson_game())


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


def first_leather() -> str:
    usual, revised = load_ruleset(), load_ruleset("revised")
    return pictures(
        figure("Leather on 20: the original edition.", track_svg(usual, marked=usual.leather[:1])),
        figure("None before 26: revised or Halloween.", track_svg(revised, marked=revised.leather[:1])),
    )


def telling_patch(number: str) -> str:
    def card(name: str, called: str) -> str:
        patch = load_ruleset(name).patch[int(number)]
        return figure(f"Cost {patch.cost}, time {patch.time}: {called}.", card_svg(patch))

    cards = pictures(card("revised", "the revised edition"), card("halloween", "the Halloween edition"))
    return f'<div class="pw-cards">{cards}</div>'
