"""Scripts with every run of three requests."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from patchwork_ref.conformance.catalogue.enumerated.orders import EVERY_RUN, Run, features_of, runs_in
from patchwork_ref.conformance.model.chance import pick
from patchwork_ref.conformance.model.illegal import near_misses
from patchwork_ref.conformance.model.script import MOVES, OPENINGS, UNDO, Request, Script, dealt, script_of
from patchwork_ref.conformance.model.variant import Variant
from patchwork_ref.conformance.suite.generate import shuffled_start
from patchwork_ref.game.moves import ADVANCE, Leather
from patchwork_ref.game.quilt import CELLS
from patchwork_ref.game.refusals import broken_rule
from patchwork_ref.game.ruleset import Ruleset

# An engine finds these out last, when it may have begun to make the move.
_LATE_RULES = ("place.no-overlap", "place.on-quilt")
# A walk starts a new game before it has played so many moves, and so seldom comes to the end of one.
LONGEST_WALK = 8


def order_scripts(ruleset: Ruleset, variant: Variant, features: frozenset[str]) -> Iterator[Script]:
    """Those that need `deal` or `undo` are apart, since not every engine gets them."""
    rng = Random(ruleset.name)
    for needs in (set(), {"undo"}, {"deal"}, {"deal", "undo"}):
        runs = [
            run
            for run in EVERY_RUN
            if features_of(run) <= features and features_of(run) & {"deal", "undo"} == needs
        ]
        walk = _walk(runs) if runs else []
        openings = [index for index, request in enumerate(walk) if request in OPENINGS]
        for first, last in zip(openings, [*openings[1:], len(walk)], strict=False):
            yield _script(ruleset, variant, walk[first:last], bool(first), rng)


def _walk(runs: Iterable[Run]) -> list[str]:
    """Requests that hold each of the runs."""
    walk = ["start"]
    for run in runs:
        if run not in runs_in(walk):
            if _standing(walk) >= LONGEST_WALK:
                walk.append("start")
            while _standing(walk) < run.count("undo"):
                walk.append("play")
            walk += [*run[walk[-1] == run[0] :], "play"]
    return walk


def _standing(walk: Sequence[str]) -> int:
    game = walk[max(index for index, request in enumerate(walk) if request in OPENINGS) :]
    return game.count("play") - game.count("undo")


def _script(ruleset: Ruleset, variant: Variant, kinds: Sequence[str], follows: bool, rng: Random) -> Script:
    """Each game has its own circle and buys what it can, so that no two lists are alike. After a deal it advances."""
    is_dealt, match = kinds[0] == "deal", variant.begin(shuffled_start(ruleset, rng, variant))
    requests: list[Request] = []
    for kind in kinds[1:]:
        if kind == "play" and (options := match.options()):
            move = ADVANCE if is_dealt and ADVANCE in options else pick(options, rng)
            requests.append(Request("play", move))
            match.go(move)
        elif kind == "probe":
            late = (
                move
                for move in near_misses(match.state, rng)
                if broken_rule(match.state, move) in _LATE_RULES
            )
            plain = ADVANCE if match.state.leather_due else Leather(CELLS[-1])
            requests.append(Request("probe", plain if is_dealt else next(late, plain)))
        elif kind == "undo" and match.past:
            requests.append(UNDO)
            match.state, _ = match.past.pop()
        else:
            requests.append(MOVES)
    return script_of(dealt(ruleset) if is_dealt else match.start, requests, follows)
