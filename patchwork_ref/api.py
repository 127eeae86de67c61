"""Gathers the public names, and gives the few that need `spec/` or a picture their friendly form."""

from collections.abc import Iterable
from os import PathLike
from random import Random
from typing import SupportsIndex

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.keys import position_key
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.positions import parse_position, state_from_json
from patchwork_ref.formats.records import Record, read_records
from patchwork_ref.formats.rulesets import DEFAULT, as_ruleset, load_ruleset
from patchwork_ref.formats.states import state_to_json
from patchwork_ref.game.events import Event, Step, step
from patchwork_ref.game.moves import Advance, Buy, Leather, Move, patch_id
from patchwork_ref.game.quilt import Cell, Quilt, Shape
from patchwork_ref.game.refusals import IllegalMove
from patchwork_ref.game.rules import legal_moves, offer, placements, play, score, scores, winner
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.setup import set_up, shuffled_circle
from patchwork_ref.game.state import Player, State
from patchwork_ref.game.symmetry import symmetries
from patchwork_ref.render.svg import to_svg
from patchwork_ref.solver.counting import perft
from patchwork_ref.solver.solving import Solution, solve

__all__ = [
    "Advance",
    "Buy",
    "Cell",
    "Event",
    "IllegalMove",
    "InputError",
    "Leather",
    "Move",
    "Patch",
    "Player",
    "Quilt",
    "Record",
    "Ruleset",
    "Shape",
    "Solution",
    "State",
    "Step",
    "legal_moves",
    "load_ruleset",
    "new_game",
    "offer",
    "parse_move",
    "parse_position",
    "perft",
    "placements",
    "play",
    "position_key",
    "read_records",
    "score",
    "scores",
    "solve",
    "state_from_json",
    "state_to_json",
    "step",
    "symmetries",
    "to_svg",
    "winner",
]


# With `__all__`, this is the whole public surface. The site documents it, and the tests hold every release to it.
MEMBERS = {
    name: tuple(members.split())
    for name, members in {
        "Buy": "patch cells",
        "Cell": "row column",
        "Event": "kind rule player amount text also",
        "FailureJson": "rule certainty message game expected actual subject place command dump own "
        "previous_game request reply stderr",
        "IllegalMove": "rule reason also",
        "Leather": "cell",
        "Patch": "id cost time income shape area",
        "Player": "time buttons income quilt",
        "Quilt": "bits empty_cells rows covers cells fits placements sew covering has_square gaps_in_squares",
        "Record": "ruleset circle moves start states to_json",
        "ReportJson": "format verdict version seed seconds engine rulesets plays games replies unexplained "
        "compared passed unchecked partly_checked hidden ids unchecked_games failures known_failures fixed "
        "errors skipped notes stopped to_json",
        "Ruleset": "name start_buttons last_space paydays leather offer_size tile_side tile_points "
        "empty_penalty patches patch last_patch",
        "Shape": "rows cells rotations orientations placements",
        "Solution": "margin winner moves",
        "State": "ruleset players circle leather tile turn mover last_mover leather_in_hand leather_due is_over",
        "Step": "state events",
    }.items()
}

# A notebook asks the state itself for its picture, and `game/` knows nothing of pictures.
State._repr_svg_ = to_svg  # type: ignore[attr-defined]


def new_game(
    circle: Iterable[SupportsIndex] | None = None,
    *,
    seed: int | None = None,
    ruleset: str | PathLike[str] | Ruleset = DEFAULT,
) -> State:
    """Set up a game from a circle of patch ids, or from a seed that shuffles one.

    Raises `ValueError` unless exactly one of the two is given, and for a circle that no game can have.
    """
    rules = as_ruleset(ruleset)
    if (circle is None) == (seed is None):
        raise ValueError("give either a circle or a seed")
    return set_up(rules, shuffled_circle(rules, Random(seed)) if circle is None else map(patch_id, circle))
