"""A game to step through. Every frame is drawn here; `viewer.js` only shows one at a time."""

from collections.abc import Callable
from pathlib import Path

from markupsafe import Markup

from patchwork_ref.formats.records import Record, first_moves
from patchwork_ref.game.events import step
from patchwork_ref.game.moves import Move
from patchwork_ref.game.refusals import refusal
from patchwork_ref.render.svg import game_svg
from patchwork_ref.render.templating import render

SCRIPT = Path(__file__).with_name("templates") / "viewer.js"
STYLE = SCRIPT.with_suffix(".css")


def viewer_html(
    game: Record, link: Callable[[str], str], refused: Move | None = None, opening: int = 0
) -> Markup:
    """Opens on frame `opening`, which is all that shows without scripts. `link` gives a rule's address."""
    states = game.states()
    setup = [("The patches lie in a circle.", "setup.circle"), ("Player 0 starts.", "setup.first-player")]
    first = Markup(game_svg(first_moves(game, 0), inline=True))
    frames = [(first, "The position at the start", []) if game.start else (first, "Setup", setup)]
    for number, move in enumerate(game.moves, 1):
        before = states[number - 1]
        lines = (
            [] if refusal(before, move) else [(event.text, event.rule) for event in step(before, move).events]
        )
        frames.append(
            (Markup(game_svg(first_moves(game, number), inline=True)), f"Move {number}: {move}", lines)
        )
    if refused and (error := refusal(states[-1], refused)):
        picture = Markup(game_svg(game, refused, inline=True))
        frames.append(
            (picture, f"Move {len(frames)}: {refused}", [(f"Illegal: {error.reason}.", error.rule)])
        )
    return render("viewer.html", frames=frames, link=link, opening=opening % len(frames))
