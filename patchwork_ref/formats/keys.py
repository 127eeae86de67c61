"""Keys of positions. Users store them, so the text that a position gives can never change."""

import json
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256

from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State


def position_key(state: State) -> str:
    """Text with no spaces that is equal for equal positions, in every process and every release.

    How a position was reached does not count, nor does the name of its ruleset. The ruleset's figures do.
    """
    parts: list[Sequence[object]] = [
        [digest(state.ruleset)],
        # Who moved last matters only at the end, where it breaks a tie.
        ["over" if state.is_over else "turn", state.mover, state.leather_in_hand],
        *([time, buttons, income, f"{quilt.bits:x}"] for time, buttons, income, quilt in state.players),
        [] if state.tile is None else [state.tile],
        state.leather,
        state.circle,
    ]
    return "/".join(".".join(map(str, part)) for part in parts)


@lru_cache(maxsize=64)
def digest(rules: Ruleset) -> str:
    track = [rules.last_space, rules.paydays, rules.leather]
    figures = [rules.start_buttons, rules.offer_size, rules.tile_side, rules.tile_points, rules.empty_penalty]
    patches = sorted((p.id, p.cost, p.time, p.income, min(p.shape.orientations)) for p in rules.patches)
    return sha256(json.dumps([track, figures, patches]).encode()).hexdigest()[:12]
