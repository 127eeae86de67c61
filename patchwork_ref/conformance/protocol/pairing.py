"""Reads an engine's own patch table, and pairs its entries with ours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, permutations, product

from patchwork_ref.conformance.model.quilts import (
    shape_from,
)
from patchwork_ref.conformance.model.trace import Breach
from patchwork_ref.conformance.protocol.messages import TableEntry
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.jsonstream import convert
from patchwork_ref.formats.rulesets import MAX_PATCHES
from patchwork_ref.formats.states import PatchId
from patchwork_ref.game.quilt import SIDE, Shape, shape_of
from patchwork_ref.game.ruleset import Patch

# Further apart than this, an entry is another patch and not a wrong copy: it shares no figure, or only one
# and nothing like the shape.
MAX_DISTANCE = 4.5
FIGURES = ("cost", "time", "income")
# Columns count as swapped only if that mends at least so many entries, and most of the table is then exact.
MIN_SWAPPED = 3


@dataclass(frozen=True)
class Entry:
    id: PatchId
    cost: int
    time: int
    income: int
    shape: Shape
    # Where it stands in a file.
    place: str = ""


def read_table(items: Sequence[object], patches: Sequence[Patch] = ()) -> list[Entry]:
    """Leaves out leather: an entry of one cell that is none of the `patches`. Raises `Breach`."""
    entries: dict[str, Entry] = {}
    if len(items) > 2 * MAX_PATCHES:
        raise Breach("protocol.reply-fields", f"`patches` has over {2 * MAX_PATCHES} entries.")
    for number, item in enumerate(items, 1):
        try:
            entry = _entry(item)
            if len(entry.shape.cells) > 1 or any(is_exactly(patch, entry) for patch in patches):
                if entries.get(str(entry.id)) == entry:
                    raise InputError("it is there twice")
                if str(entry.id) in entries:
                    raise InputError("an earlier entry has the same id")
                entries[str(entry.id)] = entry
        except InputError as error:
            name = (
                f", with the id {excerpt(repr(item['id']))},"
                if isinstance(item, dict) and "id" in item
                else ""
            )
            raise Breach(
                "protocol.reply-fields", f"Entry {number} of `patches`{name} is malformed: {error}."
            ) from None
    if not entries:
        raise Breach(
            "protocol.reply-fields", "`patches` has no patch. Leave it out to use our table and ids."
        )
    return list(entries.values())


def _entry(item: object) -> Entry:
    raw = convert(item, TableEntry)
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,100}", str(raw.id)):
        raise InputError("an id is an integer, or up to 100 letters, digits, _ and -")
    if "#" not in "".join(raw.shape) or "\n" in "".join(raw.shape):
        raise InputError("its shape needs rows of # and ., with at least one #")
    shape = shape_from(shape_of(raw.shape).cells)
    if max(len(shape.rows), len(shape.rows[0])) > SIDE:
        raise InputError("its shape is larger than the quilt")
    return Entry(raw.id, raw.cost, raw.time, raw.income, shape)


def is_exactly(patch: Patch, entry: Entry) -> bool:
    figures = (patch.cost, patch.time, patch.income) == (entry.cost, entry.time, entry.income)
    return figures and entry.shape.cells in patch.shape.orientations


@cache
def _shape_distance(ours: Shape, theirs: Shape) -> float:
    """A cell that is added, missing or moved is a likelier slip than a whole other shape."""
    if theirs.cells in ours.orientations:
        return 0
    cells = set(ours.cells)
    common = max(
        len(cells.intersection((row + down, column + right) for row, column in figure))
        for figure in theirs.orientations
        for down, right in product((-1, 0, 1), repeat=2)
    )
    return min(3, 0.6 + 0.7 * (max(len(cells), len(theirs.cells)) - common))


def _distance(patch: Patch, entry: Entry) -> float:
    gaps = [abs(patch.cost - entry.cost), abs(patch.time - entry.time), abs(patch.income - entry.income)]
    unlike = _shape_distance(patch.shape, entry.shape) + sum(1 + min(gap, 10) / 100 for gap in gaps if gap)
    # Less than any gap, so that our own id only breaks a tie.
    return unlike - (str(entry.id) == str(patch.id)) / 1000


def swapped_columns(patches: Sequence[Patch], entries: Sequence[Entry]) -> dict[str, str]:
    """For each figure that the table has under another name, that name. As a rule there is none."""

    def exact(names: dict[str, str]) -> int:
        mended = (unswapped(entry, names) for entry in entries)
        return sum(any(is_exactly(patch, entry) for patch in patches) for entry in mended)

    orders = (zip(FIGURES, order, strict=True) for order in permutations(FIGURES))
    best = max(({ours: theirs for ours, theirs in order if ours != theirs} for order in orders), key=exact)
    return best if exact(best) >= exact({}) + MIN_SWAPPED and 2 * exact(best) > len(entries) else {}


def unswapped(entry: Entry, names: dict[str, str]) -> Entry:
    return replace(entry, **{ours: getattr(entry, theirs) for ours, theirs in names.items()})


def pair(patches: Sequence[Patch], entries: Sequence[Entry]) -> dict[int, Entry]:
    """For each of our ids, its entry."""
    names = swapped_columns(patches, entries)
    as_given = {unswapped(entry, names): entry for entry in entries}
    return {number: as_given[entry] for number, entry in _nearest(patches, list(as_given)).items()}


def _nearest(patches: Sequence[Patch], entries: Sequence[Entry]) -> dict[int, Entry]:
    """Exact pairs are final. The rest go by nearness, and change partners while that helps."""
    exact: dict[int, Entry] = {}
    equal = ((patch, entry) for patch in patches for entry in entries if is_exactly(patch, entry))
    for patch, entry in sorted(equal, key=lambda twins: str(twins[0].id) != str(twins[1].id)):
        if entry not in exact.values():
            exact.setdefault(patch.id, entry)
    rest = [entry for entry in entries if entry not in exact.values()]
    far = {(p.id, e): _distance(p, e) for p in patches if p.id not in exact for e in rest}
    pairs: dict[int, Entry] = {}
    for (number, entry), _ in sorted(far.items(), key=lambda item: item[1]):
        if number not in pairs and entry not in pairs.values():
            pairs[number] = entry
    improved = True
    while improved:
        improved = False
        for one, other in combinations(pairs, 2):
            a, b = pairs[one], pairs[other]
            if far[one, b] + far[other, a] < far[one, a] + far[other, b] - 1e-9:
                pairs[one], pairs[other], improved = b, a, True
    return exact | {number: entry for number, entry in pairs.items() if far[number, entry] <= MAX_DISTANCE}
