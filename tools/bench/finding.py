"""`find` on 50 seeded questions. Every other one asks for a figure within 5 of its proved limit, on either side."""

import subprocess
from collections import Counter
from collections.abc import Iterator
from random import Random
from statistics import median
from time import perf_counter

from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.proofs.certificates import load_certificate
from patchwork_ref.proofs.conditions import Condition
from patchwork_ref.proofs.limits import LIMITS
from tools.bench.commands import PROGRAM

QUESTIONS, SECONDS, NEAR = 50, 60, 5
# What someone might ask for who has no record in mind.
USUAL = {
    "score": (-60, 60),
    "buttons": (0, 70),
    "income": (0, 24),
    "empty": (0, 40),
    "patches": (3, 18),
    "leather": (0, 5),
    "tile": (0, 1),
}


def _usual(name: str, rng: Random) -> Condition:
    if name == "owns":
        return Condition(f"owns {rng.choice(list(load_ruleset().patch))}", ">=", 1)
    return Condition(
        name, "=" if name == "tile" else rng.choice(["=", "<=", ">="]), rng.randint(*USUAL[name])
    )


def questions(seed: int) -> Iterator[tuple[str, list[Condition]]]:
    """A question near a limit has up to one more condition, and any other has one to three."""
    rng, names = Random(seed), [*USUAL, "owns"]
    for _ in range(QUESTIONS // 2):
        limit = rng.choice([limit for limit in LIMITS if isinstance(limit.proof, str)])
        bound = load_certificate(limit.id, load_ruleset(limit.ruleset)).bound
        near = limit.beyond(str(limit.proof), bound - limit.sign + rng.randint(-NEAR, NEAR))
        others = rng.sample([name for name in names if name != near.figure], rng.randint(0, 1))
        yield limit.ruleset, [near, *(_usual(name, rng) for name in others)]
        yield "original", [_usual(name, rng) for name in rng.sample(names, rng.randint(1, 3))]


def measure() -> Iterator[str]:
    times, answers = [], Counter[str]()
    for ruleset, conditions in questions(seed=0):
        words = [*map(str, conditions), "--ruleset", ruleset, "--timeout", str(SECONDS)]
        start = perf_counter()
        done = subprocess.run([PROGRAM, "find", *words], capture_output=True, text=True, check=False)
        times.append(perf_counter() - start)
        status = done.stdout.split()[0].rstrip(":") if times[-1] <= SECONDS else "unknown"
        answers[status] += 1
        yield f"{times[-1]:5.1f} s  {status:<10}  {ruleset}: {', '.join(map(str, conditions))}"
    yield (
        f"find: {QUESTIONS - answers['unknown']} of {QUESTIONS} answered in {SECONDS} s each "
        f"({answers['possible']} possible, {answers['impossible']} impossible), median {median(times):.1f} s"
    )
