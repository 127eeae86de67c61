"""The reference engine for Patchwork.

The public surface is `__all__` here and in `patchwork_ref.strategies`. Other modules may change.
"""

__version__ = "0.1.0"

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

# Names load on first use, so that `--version` and the pytest plugin cost next to nothing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from patchwork_ref.api import (
        Advance,
        Buy,
        Cell,
        Event,
        IllegalMove,
        InputError,
        Leather,
        Move,
        Patch,
        Player,
        Quilt,
        Record,
        Ruleset,
        Shape,
        Solution,
        State,
        Step,
        legal_moves,
        load_ruleset,
        new_game,
        offer,
        parse_move,
        parse_position,
        perft,
        placements,
        play,
        position_key,
        read_records,
        score,
        scores,
        solve,
        state_from_json,
        state_to_json,
        step,
        symmetries,
        to_svg,
        winner,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from patchwork_ref import api

        globals()[name] = value = getattr(api, name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
