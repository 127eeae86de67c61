"""What is wrong with a patch table, whether it is a file or an engine declares it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from patchwork_ref.conformance.model.script import straight
from patchwork_ref.conformance.protocol.pairing import Entry, is_exactly, pair, swapped_columns, unswapped
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.formats.tables import Row
from patchwork_ref.game.events import counted
from patchwork_ref.game.quilt import shape_of
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.setup import circle_starting

RULES = ("patch.ids", "patch.cost", "patch.time", "patch.income", "patch.shape")


def table_failures(ruleset: Ruleset, paired: Mapping[int, Entry]) -> list[Failure]:
    """One for each swapped column, wrong figure, missing patch, patch that is there twice, and extra entry.

    An entry that stands for none of our patches is under an id that is not ours.
    """
    game = Record(ruleset, circle_starting(ruleset, ()))
    names = swapped_columns(ruleset.patches, list(paired.values()))
    entries = {number: unswapped(entry, names) for number, entry in paired.items()}
    faults = [*_swaps(names), *_wrong_entries(ruleset, entries), *_extra_entries(ruleset, entries)]
    return [
        Failure(
            fault.rule,
            fault.message,
            game,
            fault.ours,
            fault.theirs,
            subject=f"patch {fault.patch}" if fault.patch else "",
            entry=(fault.patch, fault.figure, fault.ours, fault.theirs) if fault.patch else None,
            cases=[straight(game)],
            place=fault.place,
        )
        for fault in sorted(faults, key=lambda fault: fault.patch)
    ]


class _Fault(NamedTuple):
    rule: str
    message: str
    figure: str
    ours: object
    theirs: object
    # 0 for a fault of the whole table.
    patch: int = 0
    place: str = ""


def _swaps(names: Mapping[str, str]) -> Iterator[_Fault]:
    swapped = " and the ".join(names)
    for ours, theirs in names.items():
        message = f"The {swapped} are swapped: the table gives each patch's {ours} as its {theirs}."
        yield _Fault(f"patch.{theirs}", message, theirs, f"the {theirs}", f"the {ours}")


def _wrong_entries(ruleset: Ruleset, entries: Mapping[int, Entry]) -> Iterator[_Fault]:
    for number, patch in ruleset.patch.items():
        if not (entry := entries.get(number)):
            message = f"The table has no entry for patch {number} ({_described(patch)})."
            yield _Fault("patch.ids", message, "patch", _described(patch), "nothing", number)
            continue
        twin = _copied(ruleset, entries, entry)
        also = f" As it stands, patch {twin} is there twice: {_named(entries[twin], entry)}." if twin else ""
        for name, ours in _figures(patch).items():
            theirs = _figures(entry)[name]
            if entry.shape.cells not in patch.shape.orientations if name == "shape" else theirs != ours:
                # A shape's last cell could be taken for the full stop.
                right, given = (f"`{ours}`", f"`{theirs}`") if name == "shape" else (ours, theirs)
                message = (
                    f"Patch {number} should have the {name} {right}, but the table gives it {given}.{also}"
                )
                yield _Fault(f"patch.{name}", message, name, ours, theirs, number, entry.place)


def _extra_entries(ruleset: Ruleset, entries: Mapping[int, Entry]) -> Iterator[_Fault]:
    copies = defaultdict[int, list[Entry]](list)
    for number in sorted(entries.keys() - ruleset.patch.keys()):
        entry = entries[number]
        if twin := _copied(ruleset, entries, entry):
            copies[twin].append(entry)
        else:
            message = (
                f"The table has an entry that is no patch of the game, {entry.id} ({_described(entry)})."
            )
            yield _Fault("patch.ids", message, "patch", "nothing", _described(entry), number, entry.place)
    for number, extra in copies.items():
        times, named = f"{len(extra) + 1} times" if extra[1:] else "twice", _named(entries[number], *extra)
        message = f"Patch {number} is there {times}: {named}."
        yield _Fault("patch.ids", message, "entry", "once", f"{times}: {named}", number, extra[0].place)


def _copied(ruleset: Ruleset, entries: Mapping[int, Entry], entry: Entry) -> int | None:
    """The patch whose own entry this one repeats."""
    copy = Patch(0, entry.cost, entry.time, entry.income, entry.shape)
    others = (number for number in ruleset.patch if entries.get(number, entry) != entry)
    return next((number for number in others if is_exactly(copy, entries[number])), None)


def _named(*entries: Entry) -> str:
    return " and ".join(entry.place or f"id {entry.id}" for entry in entries)


def _figures(patch: Patch | Entry) -> dict[str, object]:
    return {
        "cost": patch.cost,
        "time": patch.time,
        "income": patch.income,
        "shape": "/".join(patch.shape.rows),
    }


def _described(patch: Patch | Entry) -> str:
    return ", ".join(f"{name} {value}" for name, value in _figures(patch).items())


def check_table(name: str, rows: Sequence[Row], ruleset: Ruleset) -> Report:
    entries = [
        Entry(
            excerpt(row.id or f"#{number}", 40),
            row.cost,
            row.time,
            row.income,
            shape_of(row.shape),
            row.place,
        )
        for number, row in enumerate(rows, 1)
        # One cell is leather.
        if len(shape_of(row.shape).cells) > 1
    ]
    pairings = {edition: _paired(edition, entries) for edition in (ruleset, *builtin_rulesets().values())}
    faults = {edition: len(table_failures(edition, paired)) for edition, paired in pairings.items()}
    nearest = min(faults, key=faults.__getitem__)
    # Where two editions differ, the nearer one tells best which entry stands for which patch.
    paired = pairings[nearest if nearest.patch.keys() == ruleset.patch.keys() else ruleset]
    report = Report(
        engine=excerpt(name, 200),
        rulesets=[excerpt(ruleset.name)],
        checked=True,
        failures=table_failures(ruleset, paired),
    )
    report.passed = [rule for rule in RULES if all(failure.rule != rule for failure in report.failures)]
    has_ids = any(row.id for row in rows)
    report.ids = {
        n: f"{entry.id} on {entry.place}" if has_ids else entry.place for n, entry in paired.items()
    }
    for failure in report.failures:
        failure.place = f"{report.engine}, {failure.place}" if failure.place else report.engine
    shapes = {cells for patch in ruleset.patches for cells in patch.shape.orientations}
    if 2 * sum(entry.shape.cells in shapes for entry in entries) < len(entries):
        report.warnings.append(
            "Most of these shapes are those of no patch. If they were misread, write them as rows such as ##/#."
        )
    alike = " and ".join(edition.name for edition in faults if edition.patches == nearest.patches)
    sentence = f"The table is nearest to that of {alike}, with {counted(faults[nearest], 'difference')}."
    if nearest == ruleset:
        report.notes.append(sentence)
    else:
        report.plays = nearest.name
        report.warnings.append(f"{sentence} If that is your edition, add --ruleset {nearest.name}.")
    return report


def _paired(ruleset: Ruleset, entries: Sequence[Entry]) -> dict[int, Entry]:
    pairs = pair(ruleset.patches, entries)
    extra = (entry for entry in entries if entry not in pairs.values())
    return pairs | dict(zip(count(max(ruleset.patch) + 1), extra))
