"""Hypothesis strategies for legal games and positions. They need the `testing` extra."""

from os import PathLike
from random import Random

from hypothesis import strategies as st

from patchwork_ref.api import Record, Ruleset, State
from patchwork_ref.conformance.suite.generate import any_style, packing, play_out
from patchwork_ref.conformance.suite.stored import shipped_games
from patchwork_ref.formats.records import first_moves
from patchwork_ref.formats.rulesets import as_ruleset, builtin_rulesets, is_builtin
from patchwork_ref.game.setup import circle_starting

__all__ = ["circles", "games", "states"]


def _rulesets(ruleset: str | PathLike[str] | Ruleset | None) -> st.SearchStrategy[Ruleset]:
    if ruleset is None:
        return st.sampled_from(list(builtin_rulesets().values()))
    return st.just(as_ruleset(ruleset))


@st.composite
def circles(draw: st.DrawFn, ruleset: str | PathLike[str] | Ruleset | None = None) -> tuple[int, ...]:
    """Any circle that a game can start with."""
    rules = draw(_rulesets(ruleset))
    return circle_starting(rules, draw(st.permutations(list(rules.patch))))


@st.composite
def games(
    draw: st.DrawFn,
    ruleset: str | PathLike[str] | Ruleset | None = None,
    *,
    finished: bool = False,
    tight: bool = False,
) -> Record:
    """Legal games from setup, by default under any built-in ruleset and cut off at any move.

    Some branch off from the suite's rare games, such as those with a full quilt. With `tight`, both players
    pack their quilts, so that the tile is often won.
    """
    rules = draw(_rulesets(ruleset))
    if is_builtin(rules) and draw(st.booleans()):
        rare = draw(st.sampled_from(shipped_games(rules.name)))
        start = first_moves(rare, len(rare.moves) - draw(st.integers(0, len(rare.moves))))
    else:
        start = Record(rules, draw(circles(rules)))
    rng = Random(draw(st.integers(0, 2**32)))
    game = play_out(start, [(packing if tight else any_style)(rules, rng) for _ in range(2)], rng)
    return game if finished else first_moves(game, draw(st.integers(0, len(game.moves))))


def states(
    ruleset: str | PathLike[str] | Ruleset | None = None, *, finished: bool = False, tight: bool = False
) -> st.SearchStrategy[State]:
    """The last positions of `games`."""
    return games(ruleset, finished=finished, tight=tight).map(lambda game: game.states()[-1])
