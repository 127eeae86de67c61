"""Which rules are at work in an event, besides the one that it is filed under."""

from patchwork_ref.game.moves import Advance, Buy, Move, cells_of
from patchwork_ref.game.quilt import AREA, SIDE, in_corner
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES


def rules_at_work(kind: str, before: State, move: Move, after: State) -> tuple[str, ...]:
    found = _of_purchase(before, move).get(kind, {}) if isinstance(move, Buy) else {}
    return tuple(
        rule for rule, applies in (found | _of_any_move(before, move, after).get(kind, {})).items() if applies
    )


def _of_purchase(before: State, move: Buy) -> dict[str, dict[str, object]]:
    rules, buyer = before.ruleset, before.players[before.mover]
    patch, figure = rules.patch[move.patch], in_corner(move.cells)
    return {
        "paid": {
            **dict.fromkeys(
                ("patch.ids", "patch.cost", "buy.next-three", "buy.token-moves", "buy.patch-leaves"), True
            ),
            "buy.wraps": rules.last_patch in before.circle[: before.circle.index(patch.id)],
            "buy.last-patches": len(before.circle) < rules.offer_size,
            "buy.exact-price": patch.cost == buyer.buttons,
        },
        "sewed": {
            "patch.shape": True,
            "patch.income": patch.income,
            "place.rotate": figure in patch.shape.rotations[1:],
            "place.reflect": figure not in patch.shape.rotations,
            "place.edges": any({0, SIDE - 1}.intersection(cell) for cell in move.cells),
            **dict.fromkeys(("place.anywhere", "place.permanent"), buyer.quilt.empty_cells < AREA),
        },
        "moved": {"patch.time": True, "end.overshoot-buy": buyer.time + patch.time > rules.last_space},
        "payday": {"income.new-patch-counts": patch.income},
    }


def _of_any_move(before: State, move: Move, after: State) -> dict[str, dict[str, object]]:
    rules, seat = before.ruleset, after.last_mover
    start, end, quilt = before.players[seat].time, after.players[seat].time, after.players[seat].quilt
    gaps = quilt.gaps_in_squares(rules.tile_side) if cells_of(move) else []
    paydays, result = RULES.paydays(before, start, end), RULES.scores(after) or (0, 0)
    return {
        "moved": {
            **dict.fromkeys(("advance.always-allowed", "advance.nothing-else"), isinstance(move, Advance)),
            "setup.first-player": not any(player.time for player in before.players),
            "income.once": start in rules.paydays,
            "leather.first-only": any(
                start < space <= end and space not in before.leather for space in rules.leather
            ),
        },
        "sewed": {
            "tile.complete": after.tile is None and 1 in gaps,
            "tile.first-only": after.tile == 1 - seat and 0 in gaps,
        },
        "payday": {
            **dict.fromkeys(
                ("income.paydays", "income.whole-quilt", "income.either-action", "turn.opponent-untouched"),
                True,
            ),
            "income.each-player": any(space <= before.players[1 - seat].time for space in paydays),
            "income.each-payday": len(paydays) > 1,
        },
        "leather": dict.fromkeys(("leather.spaces", "leather.either-action"), True),
        "tile": dict.fromkeys(("tile.any-square", "tile.not-buttons"), True),
        "turn": dict.fromkeys(("end.both-home", "score.at-end"), end == rules.last_space),
        "end": {
            **dict.fromkeys(("end.both-home", "score.buttons", "score.empty-cells"), True),
            "score.tile": after.tile is not None,
            "score.negative": min(result) < 0,
        },
    }
