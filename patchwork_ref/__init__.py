"""The reference engine for Patchwork.

The public surface is `__all__` here and in `patchwork_ref.strategies`. Other modules may change.
"""

__version__ = "1.0.0"

__all__ = [
    "Advance",
    "Buy",
    "Cell",
    "Event",
    "FailureJson",
    "IllegalMove",
    "InputError",
    "Leather",
    "Move",
    "Patch",
    "Player",
    "Quilt",
    "Record",
    "ReportJson",
    "Ruleset",
    "Shape",
    "Solution",
    "State",
    "Step",
    "check",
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
    from patchwork_ref.checking import FailureJson, ReportJson, check
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        # A bot has no use for the runner.
        module = "checking" if name in ("check", "FailureJson", "ReportJson") else "api"
        globals()[name] = value = getattr(import_module(f"{__name__}.{module}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
