"""A game to step through. Every frame is drawn here; `viewer.js` only shows one at a time."""

from collections.abc import Callable
from html import escape
from pathlib import Path

from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.events import step
from patchwork_ref.game.legality import IllegalMove
from patchwork_ref.game.moves import Move
from patchwork_ref.render.svg import game_svg

SCRIPT = Path(__file__).with_name("viewer.js")
STYLE = Path(__file__).with_name("viewer.css")


def _frame(
    picture: str, heading: str, lines: list[tuple[str, str]], link: Callable[[str], str], shown: bool
) -> str:
    items = "".join(
        f'<li>{escape(text)} <a href="{escape(link(rule))}"><code>{rule}</code></a></li>'
        for text, rule in lines
    )
    return (
        f'<div class="pw-frame"{"" if shown else " hidden"}>{picture}'
        f'<div class="pw-story"><p><strong>{escape(heading)}</strong></p><ul>{items}</ul></div></div>'
    )


def viewer_html(game: Record, link: Callable[[str], str], refused: Move | None = None) -> str:
    """Opens on the last frame, which is all that shows without scripts. `link` gives a rule's address."""
    states = game.states()
    setup = [("The patches lie in a circle.", "setup.circle"), ("Player 0 starts.", "setup.first-player")]
    frames = [(game_svg(first_moves(game, 0), inline=True), "Setup", setup)]
    for number, move in enumerate(game.moves, 1):
        lines = [(event.text, event.rule) for event in step(states[number - 1], move).events]
        frames.append((game_svg(first_moves(game, number), inline=True), f"Move {number}: {move}", lines))
    if refused:
        try:
            step(states[-1], refused)
        except IllegalMove as error:
            heading = f"Move {len(frames)}: {refused}"
            frames.append(
                (game_svg(game, refused, inline=True), heading, [(f"Illegal: {error.reason}.", error.rule)])
            )
    last = len(frames) - 1
    buttons = "".join(
        f'<button type="button" data-go="{go}">{label}</button>'
        for go, label in (("first", "Start"), ("back", "Back"), ("next", "Next"), ("last", "End"))
    )
    return (
        '<div class="pw-viewer" tabindex="0" role="group" aria-label="Game viewer. The arrow keys step through it.">'
        f'<div class="pw-controls" hidden>{buttons}'
        f'<input type="range" min="0" max="{last}" value="{last}" aria-label="Move"><output></output></div>'
        f'<div aria-live="polite">{"".join(_frame(*f, link, n == last) for n, f in enumerate(frames))}</div></div>'
    )
