"""Reports and rules as terminal text. No markup is ever parsed, so an engine's words stay words."""

import json
from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill, indent

from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulebook import Rule, rules
from patchwork_ref.game.events import counted, step
from patchwork_ref.game.moves import Buy, Move, cells_of
from patchwork_ref.game.quilt import CELLS, SIDE, Quilt
from patchwork_ref.game.refusals import refusal
from patchwork_ref.game.rules import offer
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.render.safety import printable
from patchwork_ref.render.styled import Text
from patchwork_ref.render.svg import Piece, headline

WIDTH = 100
_COLUMN = 30


def _wrapped(text: str, hang: str = "") -> str:
    return fill(text, WIDTH - 2, subsequent_indent=hang, break_on_hyphens=False)


def _quilt_lines(state: State, seat: int, marked: Move | None, mark: str) -> list[str]:
    player, cells = state.players[seat], cells_of(marked) if marked else ()
    marks = [mark if cell in cells else "#" if player.quilt.covers(cell) else "." for cell in CELLS]
    return [
        f"player {seat}{', holds the tile' if state.tile == seat else ''}",
        f"{counted(player.buttons, 'button')}, income {player.income}",
        "  " + " ".join(chr(ord("a") + column) for column in range(SIDE)),
        *(f"{row + 1} {' '.join(marks[row * SIDE : (row + 1) * SIDE])}" for row in range(SIDE)),
    ]


def _track_lines(state: State) -> list[str]:
    spaces = range(state.ruleset.last_space + 1)
    track = "".join("L" if s in state.leather else "$" if s in state.ruleset.paydays else "-" for s in spaces)
    tokens = [
        f"{' ' * player.time}^ player {seat}, space {player.time}"
        for seat, player in enumerate(state.players)
    ]
    return [f"{track}   $ payday, L leather", *tokens]


def position(game: Record, refused: Move | None = None) -> str:
    """The end of a legal game. `@` marks its last move, or `X` a refused one."""
    state = game.states()[-1]
    seat = state.mover if refused else state.last_mover
    marked = refused or (game.moves[-1] if game.moves else None)
    quilts = [_quilt_lines(state, s, marked if s == seat else None, "X" if refused else "@") for s in (0, 1)]
    patches = [state.ruleset.patch[number] for number in offer(state)]
    on_offer = ", ".join(f"{p.id} (cost {p.cost}, time {p.time})" for p in patches) or "nothing"
    return "\n".join(
        [
            *(f"{left:<{_COLUMN}}{right}" for left, right in zip(*quilts, strict=True)),
            *_track_lines(state),
            _wrapped(f"{headline(state)}. On offer: {on_offer}"),
        ]
    )


def comparison(failure: Failure) -> str:
    expected, actual = failure.expected, failure.actual
    if failure.request:
        tail = f"\nstandard error:\n{indent(failure.stderr.rstrip(), '  | ')}" if failure.stderr else ""
        return f"request: {failure.request}\nreply:   {failure.reply or '(none)'}{tail}"
    if not (isinstance(expected, dict) and isinstance(actual, dict)):
        return f"expected {expected}, got {actual}"
    lines = []
    for path, right in expected.items():
        ours, theirs = json.dumps(right), json.dumps(actual[path])
        if path.endswith("quilt"):
            lines += [f"{path}:", "  expected    got", *map("  {}   {}".format, right, actual[path])]
        elif len(ours + theirs) > WIDTH // 2:
            lines += [f"{path}:", f"  expected {ours}", f"  got      {theirs}"]
        else:
            lines.append(f"{path}: expected {ours}, got {theirs}")
    return "\n".join(lines)


def _game_lines(label: str, game: Record) -> str:
    circle = _wrapped(f"{label}, circle {' '.join(map(str, game.circle))}", "  ")
    moves = "; ".join(str(move).replace(" ", "\0") for move in game.moves)
    return f"{circle}\n{_wrapped(f'  {moves}', '  ')}".replace("\0", " ").rstrip()


def failure_body(failure: Failure, drawn: bool = True, ids: Mapping[int, str] | None = None) -> str:
    message = _wrapped(printable(f"{failure.place}: " * bool(failure.place) + failure.message))
    parts = [
        *[_wrapped(printable(what_it_does(failure)))] * bool(failure.hint),
        f"{message}\n{comparison(failure)}",
    ]
    if drawn and (failure.game.moves or not failure.request):
        earlier = [_game_lines("The game before", game) for game in [failure.previous_game] if game]
        parts += [position(*failure.split_game()), *earlier, _game_lines("The game", failure.game)]
    if own := own_ids(failure, ids or {}):
        parts.append(_wrapped(own))
    return printable("\n\n".join(parts))


def what_it_does(failure: Failure) -> str:
    return failure.hint and f"{'Likely. ' * (failure.certainty == 'likely')}{failure.hint}"


def own_ids(failure: Failure, ids: Mapping[int, str]) -> str:
    bought = dict.fromkeys(move.patch for move in failure.game.moves if isinstance(move, Buy))
    pairs = [
        f"{patch} is {ids[patch]}"
        for patch in (*bought, *offer(failure.split_game()[0].states()[-1]))
        if patch in ids
    ]
    return f"In your engine's ids, patch {', '.join(dict.fromkeys(pairs))}." if pairs else ""


def rerun(failure: Failure) -> str:
    return printable(f"Run only this:  {failure.command}") if failure.command else ""


def title(failure: Failure, ids: Mapping[int, str] | None = None) -> str:
    number = int(failure.subject.split()[1]) if failure.subject.startswith("patch ") else 0
    own = f", your {ids[number]}" if ids and number in ids else ""
    return f"{failure.rule} ({failure.subject}{own})" if failure.subject else failure.rule


def failure_text(failure: Failure, drawn: bool = True, ids: Mapping[int, str] | None = None) -> Text:
    head = Text.assemble(
        ("FAIL", "bold red"), " ", (title(failure, ids), "bold"), f"   {rules()[failure.rule].statement}"
    )
    body = "\n\n".join(filter(None, [failure_body(failure, drawn, ids), rerun(failure)]))
    return Text.assemble(head, "\n\n", indent(body, "  "), "\n")


def table_rows(report: Report) -> list[list[str]]:
    """The wrong entries of the patch table, with a row of headings. One alone needs no table."""
    wrong = sorted((f for f in report.failures if f.entry), key=lambda failure: (failure.entry or (0,))[0])
    if len(wrong) < 2:
        return []
    rows = [["rule", "patch", "your id", "figure", "should be", "yours", "certainty"]]
    for failure in wrong:
        number, name, ours, theirs = failure.entry or (0, "", "", "")
        own = report.ids.get(number, str(number)) if theirs != "nothing" else "none"
        rows.append([failure.rule, str(number), own, name, str(ours), str(theirs), failure.certainty])
    return rows


def _table_text(rows: list[list[str]], example: Failure) -> Text:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    body = "\n".join([*lines, "", "The JSON and HTML reports have a game for each.", rerun(example)]).rstrip()
    head = (
        ("FAIL", "bold red"),
        " ",
        ("patch", "bold"),
        f"   {len(rows) - 1} entries of the patch table are wrong.",
    )
    return Text.assemble(*head, "\n\n", indent(printable(body), "  "), "\n")


def summary(report: Report) -> str:
    broken = len({failure.rule for failure in report.failures})
    known = f", {len(report.known_failures)} known to fail" if report.known_failures else ""
    return printable(
        f"{report.engine}: {counted(broken, 'rule')} broken, {len(report.passed)} passed, "
        f"{len(report.unchecked)} unchecked{known} ({counted(report.games, 'game')}, {', '.join(report.rulesets)})"
    )


def whole_picture(report: Report) -> str:
    failures = [*report.failures, *report.known_failures]
    count = sum(failure.is_deviation for failure in failures) + report.unselected
    if not count and not report.unexplained:
        return ""
    replies, them = f"{report.replies:,}", "it" if count == 1 else "them"
    if not count:
        return (
            f"{report.unexplained:,} of your engine's {replies} replies are not the reference's, "
            "by no confirmed deviation."
        )
    gives = (
        f"all but {report.unexplained:,} of its {replies}" if report.unexplained else f"all {replies} of its"
    )
    others = any(not failure.is_deviation and failure.certainty == "confirmed" for failure in failures)
    apart = ", the other failures apart" if others else ""
    return (
        f"Your engine plays Patchwork with {counted(count, 'deviation')}. "
        f"With {them}, the reference gives {gives} replies{apart}."
    )


def remarks(report: Report) -> Iterator[str]:
    for failure in report.known_failures:
        yield f"Known failure: {title(failure)}"
    for entry in report.fixed:
        yield f"{entry} now passes. Take it out of the known-failures file."
    if report.stopped:
        yield f"Stopped early: {report.stopped}."
    unlocked = {rule for _, group in report.unlocks for rule in group}
    if unlocked:
        yield f"Unchecked{' (--strict fails on these)' * report.strict}, by what would let the run see them:"
        yield from (f"- {line}" for line in report.advice)
    if rest := [rule for rule in report.unchecked if rule not in unlocked]:
        hidden = (
            ", or hidden by a failure"
            if report.failures or report.known_failures or report.unselected
            else ""
        )
        yield f"Unchecked{hidden}{' (--strict fails on these)' * report.strict}: {', '.join(rest)}"
    if report.unchecked_games:
        yield f"Unchecked: {counted(len(report.unchecked_games), 'shipped game')}, not legal under this ruleset."
    yield from report.notes


def report_text(report: Report) -> Iterator[Text]:
    yield from (Text(_wrapped(printable(warning)) + "\n", "bold yellow") for warning in report.warnings)
    rows = table_rows(report)
    for failure in report.failures:
        if not (rows and failure.entry):
            yield failure_text(failure, ids=report.ids)
        elif failure is next(other for other in report.failures if other.entry):
            yield _table_text(rows, failure)
    yield from (Text(_wrapped(printable(remark), "  "), "yellow") for remark in remarks(report))
    colour = {"PASS": "bold green", "FAIL": "bold red"}.get(report.verdict, "bold yellow")
    yield Text.assemble((report.verdict, colour), " ", summary(report))
    if picture := whole_picture(report):
        yield Text(picture)


def last_move_text(game: Record) -> str:
    if not game.moves:
        return "The setup."
    events = step(game.states()[-2], game.moves[-1]).events
    return "\n".join(
        [f"Move {len(game.moves)}: {game.moves[-1]}", *(f"  {e.text} [{e.rule}]" for e in events)]
    )


def tiling(quilt: Quilt, pieces: Sequence[Piece]) -> str:
    """Each cell shows its patch's id, `L` for leather, or `#` if it was covered already."""
    labels = {cell: str(number or "L") for number, cells in pieces for cell in cells}
    marks = [labels.get(cell, "#" if quilt.covers(cell) else ".").rjust(3) for cell in CELLS]
    head = " " + "".join(chr(ord("a") + column).rjust(3) for column in range(SIDE))
    return "\n".join(
        [head, *(f"{row + 1}{''.join(marks[row * SIDE : (row + 1) * SIDE])}" for row in range(SIDE))]
    )


def patch_table(ruleset: Ruleset) -> str:
    rows = [
        f"{p.id:>3}{p.cost:>6}{p.time:>6}{p.income:>8}  {'/'.join(p.shape.rows)}" for p in ruleset.patches
    ]
    return "\n".join([" id  cost  time  income  shape, row by row", *rows])


def rule_text(rule: Rule) -> Text:
    source = "our ruling" if rule.source == "ruling" else f"the {rule.source}"
    parts = [_wrapped(" ".join(rule.explanation.split())), f"Source: {source}."]
    for example in rule.examples:
        game, refused = example.moment
        refusals = [
            f"Refused: {move} ({refusal(game.states()[-1], move)})" for move, _ in example.refusals if refused
        ]
        drawn = position(game, refused)
        parts += [
            "\n".join([_wrapped(f"Example: {example.caption}"), *(refusals or [last_move_text(game)])]),
            drawn,
        ]
    if rule.section == "patch":
        parts.append(patch_table(rule.examples[0].record.ruleset))
    return Text.assemble(
        (rule.id, "bold"), f"   {rule.title}. {rule.statement}\n\n", indent("\n\n".join(parts), "  "), "\n"
    )
