"""An order of requests that goes wrong, and something that `undo` forgets."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import product

from patchwork_ref.conformance.catalogue.goals import Goal, Goals, needed, needing
from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.conformance.model.script import OPENINGS
from patchwork_ref.game.moves import Buy, Leather

Run = tuple[str, ...]

LENGTH = 3
# Each request, with the feature that it needs.
REQUESTS = {"start": "", "deal": "deal", "play": "", "probe": "rejects", "moves": "moves", "undo": "undo"}


def is_sendable(run: Run) -> bool:
    """The protocol has no `undo` without a move to take back. Before the run, any number may have been played."""
    played = LENGTH
    for request in run:
        played = 0 if request in OPENINGS else played + (request == "play") - (request == "undo")
        if played < 0:
            return False
    return True


def features_of(run: Run) -> frozenset[str]:
    return frozenset(REQUESTS[request] for request in run) - {""}


def runs_in(requests: Sequence[str]) -> Iterator[Run]:
    """What a run spoils may show only in the next state, so it counts if its last game goes on with a move."""
    for end in range(LENGTH, len(requests)):
        following = (request for request in requests[end:] if request not in ("probe", "moves"))
        if next(following, None) == "play":
            yield tuple(requests[end - LENGTH : end])


def _runs(moments: Sequence[Moment], wanted: Collection[Goal]) -> Iterator[Run]:
    return runs_in([moment.request for moment in moments])


def _rule_of(run: Run) -> str:
    if "undo" in run:
        return "protocol.undo"
    return "protocol.game-unchanged" if {"probe", "moves"} & set(run) else "setup.fresh-start"


EVERY_RUN = list(filter(is_sendable, product(REQUESTS, repeat=LENGTH)))


def _orders(name: str, rule: str) -> Goals:
    runs = [run for run in EVERY_RUN if _rule_of(run) == rule]
    needed(rule, goals := Goals(name, "reply", lambda ruleset: runs, _runs, features_of))
    return goals


def _is_home(moment: Moment) -> bool:
    return moment.after.players[moment.before.mover].time == moment.after.ruleset.last_space


# What a move can change that `undo` has to change back.
EVENTS: dict[str, Callable[[Moment], bool]] = {
    "a purchase past other patches": lambda m: isinstance(m.move, Buy) and m.move.patch != m.before.circle[0],
    "a shared space": lambda m: m.after.players[0].time == m.after.players[1].time and not m.after.is_over,
    "leather taken": lambda m: m.after.leather_due and not m.before.leather_due,
    "leather sewn on": lambda m: isinstance(m.move, Leather),
    "leather discarded": lambda m: m.after.leather != m.before.leather and not m.after.leather_due,
    "the tile by a patch": lambda m: m.after.tile != m.before.tile and isinstance(m.move, Buy),
    "the tile by leather": lambda m: m.after.tile != m.before.tile and isinstance(m.move, Leather),
    "the first token home": lambda m: _is_home(m) and not m.after.is_over,
    "the end": lambda m: m.after.is_over,
}


def _taken_back(moments: Sequence[Moment], wanted: Collection[Goal]) -> Iterator[Goal]:
    played: list[Moment] = []
    for moment in moments:
        if moment.request == "play":
            played.append(moment)
        elif moment.request == "undo":
            move = played.pop()
            yield from ((event, move.before.mover) for event, holds in EVENTS.items() if holds(move))


RUNS = [
    _orders("three requests that open games and play", "setup.fresh-start"),
    _orders("three requests with a list or a refusal", "protocol.game-unchanged"),
    _orders("three requests with an undo", "protocol.undo"),
]
TAKEN_BACK = Goals(
    "an event taken back, by each seat",
    "reply",
    lambda ruleset: product(EVENTS, (0, 1)),
    _taken_back,
    needing("undo"),
)
needed("protocol.undo", TAKEN_BACK)
ALL = [*RUNS, TAKEN_BACK]
