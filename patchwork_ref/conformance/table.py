"""What is wrong with a patch table, whether it is a file or an engine declares it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from patchwork_ref.conformance.model.quilts import shape_from
from patchwork_ref.conformance.protocol.pairing import Entry, pair
from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.conformance.suite.scripts import START, Script
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import builtin_rulesets
from patchwork_ref.formats.tables import Row
from patchwork_ref.game.events import counted
from patchwork_ref.game.quilt import Shape, shape_of
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.setup import circle_starting

RULES = ("patch.ids", "patch.cost", "patch.time", "patch.income", "patch.shape")


def table_failures(ruleset: Ruleset, paired: Mapping[int, Entry]) -> list[Failure]:
    """One for each wrong figure, missing patch and extra entry. An extra entry is under an id that is not ours."""
    game, failures = Record(ruleset, circle_starting(ruleset, ())), []
    for number in sorted(ruleset.patch.keys() | paired.keys()):
        for rule, message, entry in _faults(number, ruleset.patch.get(number), paired.get(number)):
            _, _, ours, theirs = entry
            subject, cases = f"patch {number}", [Script(ruleset, game.circle, (START,))]
            failures.append(
                Failure(rule, message, game, ours, theirs, subject=subject, entry=entry, cases=cases)
            )
    return failures


def _faults(
    number: int, patch: Patch | None, entry: Entry | None
) -> Iterator[tuple[str, str, tuple[int, str, object, object]]]:
    if patch and entry:
        for name, ours in _figures(patch).items():
            theirs = _figures(entry)[name]
            if entry.shape.cells not in patch.shape.orientations if name == "shape" else theirs != ours:
                message = f"Patch {number} has the {name} {theirs}, not {ours}."
                yield f"patch.{name}", message, (number, name, ours, theirs)
    elif patch:
        message = f"The table has no entry for patch {number}: {_described(patch)}."
        yield "patch.ids", message, (number, "patch", _described(patch), "nothing")
    elif entry:
        message = f"The table has an entry that is no patch of the game, {entry.id}: {_described(entry)}."
        yield "patch.ids", message, (number, "patch", "nothing", _described(entry))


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
        Entry(row.id or f"#{number}", row.cost, row.time, row.income, _trimmed(row))
        for number, row in enumerate(rows, 1)
        # One cell is leather.
        if len(_trimmed(row).cells) > 1
    ]
    pairings = {edition: _paired(edition, entries) for edition in (ruleset, *builtin_rulesets().values())}
    faults = {edition: len(table_failures(edition, paired)) for edition, paired in pairings.items()}
    nearest = min(faults, key=faults.__getitem__)
    # Where two editions differ, the nearer one tells best which entry stands for which patch.
    paired = pairings[nearest if nearest.patch.keys() == ruleset.patch.keys() else ruleset]
    report = Report(
        engine=excerpt(name, 200),
        rulesets=[ruleset.name],
        checked=True,
        failures=table_failures(ruleset, paired),
    )
    report.passed = [rule for rule in RULES if all(failure.rule != rule for failure in report.failures)]
    report.ids = {number: str(entry.id) for number, entry in paired.items() if str(entry.id) != str(number)}
    alike = " and ".join(edition.name for edition in faults if edition.patches == nearest.patches)
    sentence = f"The table is nearest to that of {alike}, with {counted(faults[nearest], 'difference')}."
    if nearest == ruleset:
        report.notes.append(sentence)
    else:
        report.plays = nearest.name
        report.warnings.append(f"{sentence} If that is your edition, add --ruleset {nearest.name}.")
    return report


def _trimmed(row: Row) -> Shape:
    return shape_from(shape_of(row.shape).cells)


def _paired(ruleset: Ruleset, entries: Sequence[Entry]) -> dict[int, Entry]:
    pairs = pair(ruleset.patches, entries)
    extra = (entry for entry in entries if entry not in pairs.values())
    return pairs | dict(zip(count(max(ruleset.patch) + 1), extra))
