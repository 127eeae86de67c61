"""The classes of faults for which the suite is complete. `docs/what-a-pass-covers.md` describes them.

A fault of a class is one wrong entry. Each kind of entry says which there are, and which of them some requests show.
"""

from collections.abc import Collection
from functools import lru_cache

from patchwork_ref.conformance.entries import keys, moves, orders, squares, track
from patchwork_ref.conformance.entries.kinds import Entry, Kind, Passage
from patchwork_ref.game.ruleset import Ruleset

CLASSES = {
    "table entries": [*moves.KINDS, *squares.KINDS, *track.KINDS],
    "parts of a key": keys.KINDS,
    "orders of requests": orders.KINDS,
}
KINDS = {kind.name: kind for kinds in CLASSES.values() for kind in kinds}

Entries = dict[Kind, set[Entry]]


@lru_cache(maxsize=4 * len(KINDS))
def numbered(kind: Kind, ruleset: Ruleset) -> tuple[Entry, ...]:
    """The stored suite names an entry by its place here."""
    return tuple(kind.entries(ruleset))


def every_entry(ruleset: Ruleset) -> Entries:
    return {kind: set(numbered(kind, ruleset)) for kind in KINDS.values()}


def own_entries(ruleset: Ruleset, editions: Collection[Ruleset]) -> Entries:
    """Those that are not the same in every edition."""
    return {
        kind: entries - entries.intersection(*(numbered(kind, other) for other in editions))
        for kind, entries in every_entry(ruleset).items()
    }


def shown(passage: Passage, among: Entries) -> Entries:
    found = {kind: entries.intersection(kind.shown(passage)) for kind, entries in among.items() if entries}
    return {kind: entries for kind, entries in found.items() if entries}


def strike(wanted: Entries, seen: Entries) -> None:
    for kind, entries in seen.items():
        wanted[kind] -= entries
