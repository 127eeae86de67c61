"""Writes `spec/solved`: the solved endgames and the perft table. Every position is from a legal game."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from unittest.mock import patch

from patchwork_ref.conformance.suite.generate import any_style, generated_game, packing, play_out
from patchwork_ref.formats.files import SPEC, write_text
from patchwork_ref.formats.records import Record, read_records, record_from, with_result
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.formats.solved import ENDGAMES, PERFT_TABLE
from patchwork_ref.game.setup import circle_starting, set_up, shuffled_circle
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import Steps
from patchwork_ref.solver.counting import perft
from patchwork_ref.solver.solving import Solution, Solver, solve
from patchwork_ref.solver.values import Prospects, margin_of

Json = dict[str, object]
ORIGINAL = load_ruleset()

# Endgames

# Each grade is the first position of a game in which both tokens have reached this space.
GRADES = {"easy": 47, "medium": 44, "hard": 39}
# How many of each grade are chosen for what decides them. The rest are taken as they come.
QUOTAS = {"the tile": 12, "the last leather": 12, "the tie-break": 12, None: 64}
# So that `verify` solves them all again in under a minute.
MOST_POSITIONS, MOST_SECONDS = 10_000, 2
# A game is worth solving for a theme if the middle of its bounds is this near to level.
CLOSE = 8


def first_from(states: Sequence[State], space: int) -> State:
    return next(state for state in states if min(player.time for player in state.players) >= space)


def decided_by(state: State, solution: Solution) -> str | None:
    """The tile or the last leather decides if best play without it has another winner."""

    def changes_the_winner(other: State) -> bool:
        without = solve(other, 10 * MOST_SECONDS)
        return without is not None and without.winner != solution.winner

    if solution.margin == 0:
        return "the tie-break"
    if state.tile is None and changes_the_winner(
        state._replace(ruleset=replace(state.ruleset, tile_points=0))
    ):
        return "the tile"
    if state.leather and changes_the_winner(state._replace(leather=state.leather[:-1])):
        return "the last leather"
    return None


def _game(seed: int) -> list[State]:
    """The players are evenly matched. In every other game both pack tightly, so that the tile is in reach."""
    rng = Random(seed)
    style = (packing if seed % 2 else any_style)(ORIGINAL, rng)
    return play_out(Record(ORIGINAL, shuffled_circle(ORIGINAL, rng)), (style, style), rng).states()


def _endgames(grade: str, seeds: Iterator[int]) -> Iterator[Json]:
    wanted = Counter(QUOTAS)
    while wanted := +wanted:
        state = first_from(_game(next(seeds)), GRADES[grade])
        is_close = abs(margin_of(sum(Prospects(state).bounds(state))) // 2) <= CLOSE
        if max(player.time for player in state.players) == ORIGINAL.last_space or not (
            wanted[None] or is_close
        ):
            continue
        if wanted.keys() == {"the tile"} and state.tile is not None:
            continue
        solver = Solver(state, MOST_SECONDS)
        solution = solver.solve()
        if (
            solution
            and solver.progress.positions <= MOST_POSITIONS
            and wanted[theme := decided_by(state, solution)]
        ):
            wanted[theme] -= 1
            labels = {"name": f"{grade}-{sum(QUOTAS.values()) - wanted.total():03}", "grade": grade}
            about = {"about": f"{theme} decides"} if theme else {}
            yield (
                labels
                | about
                | {"margin": solution.margin}
                | with_result(record_from(state, *solution.moves))
            )


def endgames() -> Iterator[Json]:
    seeds = count()
    for grade in GRADES:
        yield from _endgames(grade, seeds)


# The perft table

LEAVES = 10**8


class Mistake(NamedTuple):
    """`wrong` takes the place of the step, and is also given the true one."""

    about: str
    step: str
    wrong: Callable[..., Any]

    def perft(self, state: State, depth: int) -> int:
        right = getattr(Steps, self.step)

        def wrong(steps: Steps, *arguments: Any) -> Any:
            return self.wrong(lambda *given: right(steps, *given), *arguments)

        with patch.object(Steps, self.step, wrong):
            return perft(state, depth)


MISTAKES = {
    "shared-space": Mistake(
        "the turn passes when a token lands on the other",
        "whose_turn",
        lambda right, state, seat, end, in_hand: right(state, seat, end + 1, in_hand),
    ),
    "last-button": Mistake(
        "a player may not spend their last button",
        "afford",
        lambda right, state, buyer, patch: patch.cost < buyer.buttons,
    ),
    "new-income": Mistake(
        "a patch does not count for the payday of the move that buys it",
        "collect",
        lambda right, state, payday, income: state.players[state.mover].income,
    ),
    "neutral-token": Mistake(
        "the patches that were passed over stay on offer",
        "take",
        lambda right, state, patch: tuple(number for number in state.circle if number != patch.id),
    ),
    "passed-leather": Mistake(
        "leather is taken only by landing on it",
        "leather",
        lambda right, state, start, end: right(state, end - 1, end),
    ),
    "last-space": Mistake(
        "the game ends when the first token gets home",
        "end",
        lambda right, state, own, other: state.ruleset.last_space in (own, other),
    ),
    "last-patches": Mistake(
        "nothing is on offer once fewer than three patches are left",
        "offer",
        lambda right, state: right(state) if len(state.circle) >= state.ruleset.offer_size else (),
    ),
}


def _counts(state: State) -> dict[int, int]:
    """Down to the first depth with enough leaves, or else to the end of the longest game."""
    counts: dict[int, int] = {}
    while max(counts.values(), default=0) < LEAVES and (leaves := perft(state, len(counts) + 1)):
        counts[len(counts) + 1] = leaves
    return counts


def _showing(mistake: Mistake, states: Iterable[State]) -> State:
    """The mistake leaves its list of moves right, and shows by depth 3. It has enough leaves, or else the most."""
    found = {}
    for state in states:
        if mistake.perft(state, 1) == perft(state, 1) and mistake.perft(state, 3) != perft(state, 3):
            leaves, depth = max((leaves, depth) for depth, leaves in _counts(state).items())
            if mistake.perft(state, depth) != leaves:
                found[leaves] = state
                if leaves >= LEAVES:
                    break
    return found[max(found)]


def perft_table() -> Iterator[Json]:
    positions = [
        ("setup", "a placement is missing, or listed twice", set_up(ORIGINAL, circle_starting(ORIGINAL, ())))
    ]
    rare = [
        *read_records(SPEC / "games" / "last-patches.json"),
        *read_records(SPEC / "suite" / "original.jsonl"),
    ]
    for seed, (name, mistake) in enumerate(MISTAKES.items()):
        games = [*(generated_game(ORIGINAL, Random(100 * seed + n)) for n in range(30)), *rare]
        states = (state for game in games for state in game.states()[12:])
        positions.append((name, mistake.about, _showing(mistake, states)))
    for name, about, state in positions:
        yield {"name": name, "about": about, "perft": _counts(state)} | record_from(state).to_json()


def write(path: Path, records: Iterable[Json]) -> None:
    write_text(path, "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records))


if __name__ == "__main__":
    write(PERFT_TABLE, perft_table())
    write(ENDGAMES, endgames())
