"""`solve` beside plain alpha-beta, on seeded games in mixed styles, from ever earlier spaces."""

import math
from collections.abc import Callable, Iterator
from random import Random
from statistics import median
from time import process_time

import psutil

from patchwork_ref.conformance.suite.generate import generated_game
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.rules import legal_moves, play
from patchwork_ref.game.state import State
from patchwork_ref.solver.clock import Clock, OutOfTime
from patchwork_ref.solver.solving import Solver
from patchwork_ref.solver.values import final_value, margin_of
from tools.search.solved import first_from

# The solver was tuned on lower seeds.
FIRST_SEED = 10_000
# How many positions, by the space that both tokens have reached.
POSITIONS = {47: 100, 44: 100, 41: 100, 38: 40, 35: 20}
SECONDS = 30
PLAIN_SPACES, PLAIN_POSITIONS, PLAIN_SECONDS = (47, 44, 41), 20, 3
ROOMY = 40


def alpha_beta(state: State, alpha: float, beta: float, clock: Clock) -> float:
    if state.is_over:
        return final_value(state)
    clock.check()
    for move in legal_moves(state):
        value = alpha_beta(play(state, move), alpha, beta, clock)
        alpha, beta = (max(alpha, value), beta) if state.turn == 0 else (alpha, min(beta, value))
        if alpha >= beta:
            break
    return alpha if state.turn == 0 else beta


def plain(state: State) -> int | None:
    try:
        return margin_of(int(alpha_beta(state, -math.inf, math.inf, Clock(PLAIN_SECONDS))))
    except OutOfTime:
        return None


def timed(solver: Callable[[State], int | None], states: list[State]) -> list[tuple[int | None, float]]:
    """Each margin, and the CPU seconds that it took."""
    results = []
    for state in states:
        start = process_time()
        results.append((solver(state), process_time() - start))
    return results


def measure() -> Iterator[str]:
    seeds = range(FIRST_SEED, FIRST_SEED + max(POSITIONS.values()))
    games = [generated_game(load_ruleset(), Random(seed)).states() for seed in seeds]
    memory = []

    def note_memory(_: object) -> None:
        memory.append(psutil.Process().memory_info().rss)

    def ours(state: State) -> int | None:
        solution = Solver(state, SECONDS, note_memory).solve()
        note_memory(state)
        return solution.margin if solution else None

    for space, count in POSITIONS.items():
        states = [first_from(game, space) for game in games[:count]]
        results = timed(ours, states)
        times = [seconds for margin, seconds in results if margin is not None]
        roomy = sum(max(player.quilt.empty_cells for player in state.players) >= ROOMY for state in states)
        yield (
            f"solve from space {space}: {len(times)} of {count} in {SECONDS} s each ({roomy} have a quilt with "
            f"{ROOMY} empty cells); median {median(seconds for _, seconds in results):.3f} s, "
            f"slowest solved {max(times):.1f} s, at most {max(memory) / 1e6:.0f} MB so far"
        )
        if space in PLAIN_SPACES:
            pairs = zip(timed(plain, states[:PLAIN_POSITIONS]), results, strict=False)
            both = [(slow, fast) for slow, fast in pairs if slow[0] is not None]
            if any(slow[0] != fast[0] for slow, fast in both):
                raise SystemExit("the two searches disagree")
            ratio = sum(slow[1] for slow, _ in both) / sum(fast[1] for _, fast in both) if both else math.nan
            yield (
                f"  plain alpha-beta: {len(both)} of {PLAIN_POSITIONS} in {PLAIN_SECONDS} s each, "
                f"and on those it took {ratio:.1f}× as long"
            )
