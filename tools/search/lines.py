"""Scripts made of games: straight, one after another, or with one taken back for another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from patchwork_ref.conformance.catalogue.enumerated import Entries, shown, strike
from patchwork_ref.conformance.model.script import START, UNDO, Ask, Script
from patchwork_ref.conformance.suite.passages import passage
from patchwork_ref.formats.records import Record

Chain = list[Script]


def straight(game: Record, *then: Ask) -> Script:
    plays = (
        Ask("play", move, (), state.circle) for move, state in zip(game.moves, game.states(), strict=False)
    )
    return Script(game.ruleset, game.circle, (START, *plays, *then))


def across_games(first: Script, second: Script) -> Chain:
    return [first, replace(second, follows=True)]


def across_undo(first: Script, second: Script) -> Chain:
    """The first is taken back to where the two part."""
    pairs = enumerate(zip(first.asks, second.asks, strict=False))
    common = next(
        (index for index, (one, other) in pairs if one != other), min(len(first.asks), len(second.asks))
    )
    undos = [UNDO for ask in first.asks[common:] if ask.kind == "play"]
    return [replace(first, asks=(*first.asks, *undos, *second.asks[common:]))]


def credited(chain: Sequence[Script], among: Entries) -> Entries:
    """What the chain shows to every engine that the entry applies to. Not all of those get a `deal` or an `undo`."""
    seen = shown(passage(chain), among)
    if not (needs := frozenset[str]().union(*(script.needs for script in chain))):
        return seen
    found = {kind: {entry for entry in seen[kind] if needs <= kind.features(entry)} for kind in seen}
    return {kind: entries for kind, entries in found.items() if entries}


def useful(chains: Iterable[Chain], wanted: Entries) -> Iterator[Chain]:
    """Those that show something new, which is struck from `wanted`."""
    for chain in chains:
        if seen := credited(chain, wanted):
            strike(wanted, seen)
            yield chain
