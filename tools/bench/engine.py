"""The reference engine against the baseline, on the same games and positions."""

from collections.abc import Callable, Iterator
from random import Random
from time import perf_counter

from patchwork_ref.game.rules import legal_moves, play
from patchwork_ref.game.setup import set_up, shuffled_circle
from patchwork_ref.game.state import State
from patchwork_ref.solver.counting import perft
from tools.bench import baseline

GAMES = 500
POSITIONS = 30
ROUNDS = 7
CIRCLES = [shuffled_circle(baseline.RULES, Random(seed)) for seed in range(GAMES)]


def race(
    *runners: Callable[[], object], rounds: int = ROUNDS, clock: Callable[[], float] = perf_counter
) -> list[float]:
    """The best time of each. They take turns, so that a busy spell hits all alike."""
    best = [float("inf")] * len(runners)
    for _ in range(rounds):
        for index, runner in enumerate(runners):
            start = clock()
            runner()
            best[index] = min(best[index], clock() - start)
    return best


def reference_games() -> int:
    rng, buttons = Random(0), 0
    for circle in CIRCLES:
        state = set_up(baseline.RULES, circle)
        while state.turn is not None:
            state = play(state, rng.choice(legal_moves(state)))
        buttons += state.players[0].buttons
    return buttons


def baseline_games() -> int:
    rng = Random(0)
    return sum(baseline.random_game(list(circle), rng).buttons[0] for circle in CIRCLES)


def positions(plies: int) -> Iterator[tuple[State, baseline.Game]]:
    """Both engines list moves in one order, so one number picks the same move in each."""
    for seed, circle in enumerate(CIRCLES[:POSITIONS]):
        rng, state, game = Random(seed), set_up(baseline.RULES, circle), baseline.Game(list(circle))
        for _ in range(plies):
            choice = rng.randrange(len(game.moves()))
            state = play(state, legal_moves(state)[choice])
            game.play(game.moves()[choice])
        yield state, game


def compare(label: str, ours: Callable[[], int], theirs: Callable[[], int]) -> str:
    if ours() != theirs():
        raise SystemExit(f"{label}: the two engines disagree")
    fast, slow = race(ours, theirs)
    return f"{label}: {slow / fast:.1f}× the baseline's speed ({fast:.3f} s, baseline {slow:.3f} s)"


def plain_walk(state: State, depth: int) -> int:
    """What a user would write: it plays every move, where `perft` only counts the placements."""
    moves = legal_moves(state)
    return len(moves) if depth == 1 else sum(plain_walk(play(state, move), depth - 1) for move in moves)


def compare_perft(count: Callable[[State, int], int], plies: int) -> str:
    starts = list(positions(plies))
    return compare(
        f"{count.__name__} to depth 2, {POSITIONS} positions after {plies} moves",
        lambda: sum(count(state, 2) for state, _ in starts),
        lambda: sum(baseline.perft(game, 2) for _, game in starts),
    )


def measure() -> Iterator[str]:
    yield compare(f"{GAMES} random games", reference_games, baseline_games)
    for count in (perft, plain_walk):
        for plies in (0, 10):
            yield compare_perft(count, plies)
