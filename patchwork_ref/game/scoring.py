"""The result of a game."""

from patchwork_ref.game.state import State
from patchwork_ref.game.tracing import implements


@implements("score.at-end")
def scores(state: State) -> tuple[int, int] | None:
    """Both final scores, or `None` until the game is over."""
    return (_score(state, 0), _score(state, 1)) if state.is_over else None


@implements("score.buttons", "score.tile", "score.empty-cells", "score.negative")
def _score(state: State, seat: int) -> int:
    player = state.players[seat]
    bonus = state.ruleset.tile_points if state.tile == seat else 0
    return player.buttons + bonus - state.ruleset.empty_penalty * player.quilt.empty_cells


@implements("score.winner", "score.tie")
def winner(state: State) -> int | None:
    """The winning player, or `None` until the game is over. There are no draws."""
    result = scores(state)
    if result is None:
        return None
    if result[0] == result[1]:
        # The last move of a game brings the second token home.
        return 1 - state.last_mover
    return result.index(max(result))
