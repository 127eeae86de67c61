"""`fill` on seeded questions whose pieces only just cover the quilt, or a square of it."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from statistics import median
from time import perf_counter

from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.quilt import CELLS, EMPTY, squares
from patchwork_ref.proofs.fill import Question, fill

QUESTIONS = 100
SECONDS = 120


def question(seed: int) -> Question:
    """Every fourth is about a square. The pieces have at most three cells to spare, and often lean to the large."""
    rng, rules = Random(seed), load_ruleset()
    targets, leather = (
        squares(rules.tile_side) if seed % 4 == 3 else (CELLS,),
        rng.choice((0, 0, 1, 2, 3, 4, 5)),
    )
    noise = rng.choice((3, 6, 100))
    while True:
        pool = sorted(rules.patches, key=lambda patch: -patch.area - noise * rng.random())
        for size in range(len(pool)):
            if 0 <= sum(patch.area for patch in pool[:size]) + leather - len(targets[0]) <= 3:
                return Question(EMPTY, pool[:size], leather, targets)
        noise += 1


def measure() -> Iterator[str]:
    times, answers = [], Counter[str]()
    for seed in range(QUESTIONS):
        start = perf_counter()
        answers[fill(question(seed), SECONDS).status] += 1
        times.append(perf_counter() - start)
    yield f"fill, {QUESTIONS} questions: {dict(answers)}; median {median(times):.2f} s, worst {max(times):.1f} s"
