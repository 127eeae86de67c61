"""Logs a few random games of a learning environment, with the actions that it offered at each step."""

import json
import random

from patchwork_ref import Buy, Move, State, legal_moves, new_game, play


def action_mask(state: State) -> list[Move]:
    """Stands for your environment's mask. Its fault: it turns a patch, but never flips one."""

    def is_flipped(move: Buy) -> bool:
        top, left = map(min, zip(*move.cells, strict=True))
        figure = tuple((row - top, column - left) for row, column in move.cells)
        return figure not in state.ruleset.patch[move.patch].shape.rotations

    return [move for move in legal_moves(state) if not (isinstance(move, Buy) and is_flipped(move))]


def legal(state: State) -> list[str]:
    return [str(move) for move in action_mask(state)]


for seed in range(3):
    state, rng, moves = new_game(seed=seed), random.Random(seed), []
    record = {"circle": state.circle, "setup": {"legal": legal(state)}}
    while not state.is_over:
        move = rng.choice(action_mask(state))
        state = play(state, move)
        moves.append({"move": str(move), "legal": legal(state)})
    print(json.dumps(record | {"moves": moves}))
