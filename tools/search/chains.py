"""Scripts made of two games: one after the other, or one taken back for the other."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from patchwork_ref.conformance.model.script import UNDO, Request, Script, script_of
from patchwork_ref.conformance.suite.wanted import Wanted, met_by, rightly_answered, strike

# Scripts that one process plays in a row.
Chain = list[Script]


def inserted(script: Script, index: int, *requests: Request) -> Script:
    return script_of(script.start, [*script.requests[1:index], *requests, *script.requests[index:]])


def across_games(first: Script, second: Script) -> Chain:
    return [first, replace(second, follows=True)]


def across_undo(first: Script, second: Script) -> Chain:
    """The first is taken back to where the two part."""
    pairs = list(zip(first.requests, second.requests, strict=False))
    common = next((index for index, (one, other) in enumerate(pairs) if one != other), len(pairs))
    undos = [UNDO for request in first.requests[common:] if request.kind == "play"]
    return [script_of(first.start, [*first.requests[1:], *undos, *second.requests[common:]])]


def useful(chains: Iterable[Chain], wanted: Wanted) -> Iterator[Chain]:
    """Those that meet a goal, which is struck from `wanted`."""
    for chain in chains:
        if met := met_by(rightly_answered(chain), wanted):
            strike(wanted, met)
            yield chain
