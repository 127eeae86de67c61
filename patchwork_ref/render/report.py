"""A report as terminal text: what to fix, then as many details as fit, and last the whole picture."""

from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import NamedTuple

from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.errors import excerpt
from patchwork_ref.game.events import counted
from patchwork_ref.render.styled import Text
from patchwork_ref.render.text import columns, failure_text, rerun, title, wrapped

MAX_LINES = 200
# Of the list of things to fix, and of a table.
MAX_ROWS = 30
_THE_REST = "The reports that --html and --json write have every failure in full."


class Item(NamedTuple):
    """One thing to fix: a failure, or a table of wrong figures under a row of headings."""

    name: str
    gist: str
    failures: Sequence[Failure]
    rows: Sequence[Sequence[str]] = ()

    @property
    def certainty(self) -> str:
        return self.failures[0].certainty


def _patch_row(failure: Failure, report: Report) -> list[str]:
    number, name, ours, theirs = failure.entry or (0, "", "", "")
    own = report.ids.get(number, str(number)) if theirs != "nothing" else "none"
    return [failure.rule, str(number), own, name, str(ours), str(theirs)]


def _tables(report: Report) -> Iterator[Item]:
    entries = sorted((f for f in report.failures if f.entry), key=lambda failure: (failure.entry or (0,))[0])
    if len(entries) > 1:
        rows = [["rule", "patch", "your id", "figure", "should be", "yours"]]
        gist = f"The patch table is wrong in {len(entries)} places."
        yield Item("patch", gist, entries, rows + [_patch_row(failure, report) for failure in entries])
    if len(marks := [failure for failure in report.failures if failure.mark]) > 1:
        rows = [["rule", "mark", "should be on", "yours is on"]]
        rows += [
            [f.rule, *("no space" if part is None else str(part) for part in f.mark or ())] for f in marks
        ]
        yield Item("track", f"{len(marks)} marks on the track are wrong.", marks, rows)


def items(report: Report) -> list[Item]:
    tables, found = list(_tables(report)), []
    for failure in report.failures:
        table = next((table for table in tables if any(failure is own for own in table.failures)), None)
        if table is None:
            found.append(Item(title(failure, report.ids), failure.hint or failure.message, [failure]))
        elif table not in found:
            found.append(table)
    return found


def _list(found: Sequence[Item]) -> Text:
    rows = [
        [f"{number:>3}", item.name, item.certainty, " ".join(item.gist.split())]
        for number, item in enumerate(found, 1)
    ]
    head = f"{counted(len(found), 'thing')} to fix{', in this order' if found[1:] else ''}:"
    more = f"     and {len(rows) - MAX_ROWS} more\n" if rows[MAX_ROWS:] else ""
    return Text.assemble((head, "bold"), f"\n{columns(rows[:MAX_ROWS])}\n{more}")


def _details(item: Item, report: Report, drawn: bool) -> Text:
    if not item.rows:
        return failure_text(item.failures[0], drawn, report.ids)
    more = f"and {len(item.rows) - MAX_ROWS - 1} more" if item.rows[MAX_ROWS + 1 :] else ""
    lines = [
        f"Your engine: {item.gist}",
        "",
        columns(item.rows[: MAX_ROWS + 1]),
        more,
        rerun(item.failures[0]),
    ]
    body = indent("\n".join(lines).rstrip(), "  ")
    return Text.assemble(("FAIL", "bold red"), " ", (item.name, "bold"), f"\n\n{body}\n")


def _height(*texts: Text) -> int:
    return sum(text.plain.count("\n") + 1 for text in texts)


def _within(room: int, found: Sequence[Item], report: Report) -> Iterator[Text]:
    """As many as fit get their words. Then, from the first, as many as fit get their position too."""
    brief = [_details(item, report, drawn=False) for item in found]
    while _height(*brief) > room:
        brief.pop()
    spare, is_cut = room - _height(*brief), len(brief) < len(found)
    for item, short in zip(found, brief, strict=False):
        full = _details(item, report, drawn=True)
        spare -= _height(full) - _height(short)
        is_cut |= spare < 0 or len(item.rows) > MAX_ROWS + 1
        yield short if spare < 0 else full
    if is_cut:
        yield Text(_THE_REST)


def _unchecked(report: Report) -> dict[str, list[str]]:
    """In the words of the summary."""
    rest = [rule for rule in report.unchecked if rule not in (*report.hidden, *report.partly_checked)]
    return {
        "right so far": report.partly_checked,
        "hidden until these are fixed": report.hidden,
        "unchecked": rest,
    }


def summary(report: Report) -> str:
    parts = [
        f"{counted(len({f.rule for f in report.failures}), 'rule')} broken",
        f"{len(report.passed)} passed",
    ]
    parts += (f"{len(group)} {words}" for words, group in _unchecked(report).items() if group)
    if not report.unchecked:
        parts.append("0 unchecked")
    if report.is_by_case:
        is_all_right = report.holds and not (report.unexplained or report.known_failures)
        parts = [
            f"{'every reply is right' if is_all_right else parts[0]} in this case, which alone passes no rule"
        ]
    if report.known_failures:
        parts.append(f"{len(report.known_failures)} known to fail")
    played = [*([counted(report.games, "game")] if report.games else []), *map(excerpt, report.rulesets)]
    return f"{excerpt(report.engine, 200)}: {', '.join(parts)} ({', '.join(played)})"


_LISTS = {
    "right so far": "Right so far, though not every case was seen",
    "hidden until these are fixed": "Hidden, since a wrong reply could be breaking them too",
    "unchecked": "Unchecked",
}
_CUT_OFF = "Not reached, perhaps on account of a failure"


def remarks(report: Report) -> Iterator[str]:
    strict = " (--strict fails on these)" if report.strict else ""
    if report.known_failures:
        yield f"Known failures: {', '.join(map(title, report.known_failures[:MAX_ROWS]))}"
    if report.fixed:
        yield f"These now pass, so take them out of the known-failures file: {', '.join(report.fixed)}"
    if report.stopped:
        yield f"Stopped early: {report.stopped}. No rule passes in a run that stops."
    if report.unlocks:
        yield f"Unchecked{strict}, by what would let the run see them:"
        yield from (f"- {line}" for line in report.advice)
    unlocked = {rule for _, group in report.unlocks for rule in group}
    for words, group in _unchecked(report).items() if not (report.stopped or report.is_by_case) else ():
        if rest := [rule for rule in group if rule not in unlocked]:
            label = _CUT_OFF if words == "unchecked" and report.failures else _LISTS[words]
            yield f"{label}{strict}: {', '.join(rest)}"
    if report.unchecked_games:
        yield f"Left out: {len(report.unchecked_games)} of the usual games, which are not legal under this ruleset."
    yield from list(dict.fromkeys(report.notes))[:MAX_ROWS]


def report_text(report: Report) -> Iterator[Text]:
    found = items(report)
    opening = [
        *([_list(found)] if found else []),
        *(Text(wrapped(w) + "\n", "bold yellow") for w in report.warnings),
    ]
    colour = {"PASS": "bold green", "FAIL": "bold red"}.get(report.verdict, "bold yellow")
    closing = [Text(wrapped(remark, "  "), "yellow") for remark in remarks(report)]
    closing.append(Text.assemble((report.verdict, colour), " ", summary(report)))
    if report.holds and report.covered:
        closing.append(Text(wrapped(report.covered)))
    yield from opening
    yield from _within(max(0, MAX_LINES - _height(*opening, *closing) - 1), found, report)
    yield from closing
