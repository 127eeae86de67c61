"""Move generation cell by cell. It shares only the patch table with the engine."""


def orientations(rows):
    grid = [list(row) for row in rows]
    for _ in range(2):
        grid = grid[::-1]
        for _ in range(4):
            grid = [list(row) for row in zip(*grid[::-1], strict=True)]
            yield [(r, c) for r, row in enumerate(grid) for c, mark in enumerate(row) if mark == "#"]


def name(row, column):
    return f"{'abcdefghi'[column]}{row + 1}"


def naive_moves(state):
    if state.turn is None:
        return set()
    player = state.players[state.turn]
    free = {(r, c) for r, row in enumerate(player.quilt.rows) for c, mark in enumerate(row) if mark == "."}
    if state.leather_due:
        return {f"leather {name(*cell)}" for cell in free}
    moves = {"advance"}
    for patch in (state.ruleset.patch[number] for number in state.circle[:3]):
        for figure in orientations(patch.shape.rows) if patch.cost <= player.buttons else ():
            for top in range(9):
                for left in range(9):
                    if all((top + r, left + c) in free for r, c in figure):
                        moves.add(f"buy {patch.id} {' '.join(name(top + r, left + c) for r, c in figure)}")
    return moves
