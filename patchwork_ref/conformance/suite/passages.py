"""Scripts, replayed under the true rules to see which entries they show."""

from collections.abc import Iterable, Iterator

from patchwork_ref.conformance.entries.kinds import Moment
from patchwork_ref.conformance.suite.scripts import Ask, Script
from patchwork_ref.formats.records import Record, is_legal
from patchwork_ref.game.setup import circle_starting, set_up
from patchwork_ref.game.state import State
from patchwork_ref.game.steps import RULES


def moments(setup: State, asks: Iterable[Ask]) -> Iterator[Moment]:
    """They end before a move that cannot be played."""
    states = [setup]
    for request, move, _, _ in asks:
        before = states[-1]
        if request == "undo":
            states.pop()
        elif request == "play" and move:
            if not RULES.allows(before, move):
                return
            states.append(RULES.make(before, before.mover, move))
        yield Moment(request, move, before, states[-1])


def passage(scripts: Iterable[Script]) -> list[Moment]:
    """A script that opens with `deal` is the same on any circle, so one stands in for the engine's."""
    return [
        moment
        for script in scripts
        for moment in moments(
            set_up(script.ruleset, script.circle or circle_starting(script.ruleset, ())), script.asks
        )
    ]


def is_playable(script: Script) -> bool:
    """Whether its circle and its moves are legal, and its probes are not."""
    if script.circle and not is_legal(Record(script.ruleset, script.circle)):
        return False
    found = passage([script])
    probes = ((moment.before, moment.move) for moment in found if moment.request == "probe")
    return len(found) == len(script.asks) and not any(
        move and RULES.allows(state, move) for state, move in probes
    )


def chains(scripts: Iterable[Script]) -> Iterator[list[Script]]:
    """Each script, with those that have to follow it on the same process."""
    chain: list[Script] = []
    for script in scripts:
        if chain and not script.follows:
            yield chain
            chain = []
        chain.append(script)
    if chain:
        yield chain
