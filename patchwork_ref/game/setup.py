"""Before the first move."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES
from patchwork_ref.game.tracing import implements


def set_up(ruleset: Ruleset, circle: Iterable[int]) -> State:
    return RULES.set_up(ruleset, _checked_circle(ruleset, tuple(circle)))


@implements("setup.circle")
def _checked_circle(ruleset: Ruleset, circle: tuple[int, ...]) -> tuple[int, ...]:
    has_each_once = len(circle) == len(ruleset.patches) and set(circle) == ruleset.patch.keys()
    if not has_each_once or circle[-1] != ruleset.last_patch:
        raise why_not_a_circle(ruleset, circle)
    return circle


def why_not_a_circle(ruleset: Ruleset, circle: tuple[int, ...]) -> ValueError:
    if Counter(circle) != Counter(ruleset.patch.keys()):
        return ValueError(f"the circle must hold each patch once, but {circle_problem(ruleset, circle)}")
    return ValueError(f"patch {ruleset.last_patch} must be last in the circle, not patch {circle[-1]}")


def circle_problem(ruleset: Ruleset, circle: tuple[int, ...]) -> str:
    for patch, count in Counter(circle).items():
        if patch not in ruleset.patch:
            return f"there is no patch {patch!r}"
        if count > 1:
            return f"patch {patch} is there twice"
    return f"it lacks patch {min(ruleset.patch.keys() - set(circle))}"


def circle_starting(ruleset: Ruleset, first: Iterable[int]) -> tuple[int, ...]:
    """A circle that opens with the given patches; the rest follow in the table's order."""
    order = dict.fromkeys([*first, *ruleset.patch])
    return (*(patch for patch in order if patch != ruleset.last_patch), ruleset.last_patch)


def shuffled_circle(ruleset: Ruleset, rng: Random) -> tuple[int, ...]:
    # `random()` is the one stream that Python keeps the same across its versions.
    return circle_starting(ruleset, sorted(ruleset.patch, key=lambda _: rng.random()))
