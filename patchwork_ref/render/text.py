"""Reports and rules as terminal text. No markup is ever parsed, so an engine's words stay words."""

import json
from collections.abc import Iterator, Sequence
from textwrap import fill, indent

from rich.text import Text

from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulebook import Rule, rules
from patchwork_ref.game.events import counted, step
from patchwork_ref.game.legality import offer
from patchwork_ref.game.moves import Move, cells_of
from patchwork_ref.game.quilt import CELLS, SIDE, Quilt
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.render.safety import printable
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
    seat = (state.turn or 0) if refused else state.last_mover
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


def failure_body(failure: Failure, drawn: bool = True) -> str:
    parts = [
        _wrapped(printable(f"{failure.place}: " * bool(failure.place) + failure.message)),
        comparison(failure),
    ]
    parts = ["\n".join(parts)]
    if failure.hint:
        parts.append(_wrapped(likely_cause(failure)))
    if drawn and (failure.game.moves or not failure.request):
        earlier = [_game_lines("The game before", case.record) for case in failure.cases[:-1]]
        parts += [position(*failure.split_game()), *earlier, _game_lines("The game", failure.game)]
    return printable("\n\n".join(parts))


def likely_cause(failure: Failure) -> str:
    return failure.hint and f"Likely cause: {failure.hint}"


def rerun(failure: Failure) -> str:
    return printable(f"Run only this:  {failure.command}") if failure.command else ""


def title(failure: Failure) -> str:
    return f"{failure.rule} ({failure.subject})" if failure.subject else failure.rule


def failure_text(failure: Failure, drawn: bool = True) -> Text:
    head = Text.assemble(
        ("FAIL", "bold red"), " ", (title(failure), "bold"), f"   {rules()[failure.rule].statement}"
    )
    return Text.assemble(head, "\n\n", indent(failure_body(failure, drawn), "  "), "\n")


def summary(report: Report) -> str:
    broken = len({failure.rule for failure in report.failures})
    known = f", {len(report.known_failures)} known to fail" if report.known_failures else ""
    return printable(
        f"{report.engine}: {counted(broken, 'rule')} broken, {len(report.passed)} passed, "
        f"{len(report.unchecked)} unchecked{known} ({counted(report.games, 'game')}, {' and '.join(report.rulesets)})"
    )


def remarks(report: Report) -> Iterator[str]:
    for failure in report.known_failures:
        yield f"Known failure: {title(failure)}"
    for entry in report.fixed:
        yield f"{entry} now passes. Take it out of the known-failures file."
    if report.stopped:
        yield f"Stopped early: {report.stopped}."
    if report.unchecked:
        because = " (--strict fails on these)" if report.strict else ""
        hidden = ", or hidden by a failure" if report.failures or report.known_failures else ""
        yield f"Unchecked{hidden}{because}: {', '.join(report.unchecked)}"
    if report.unchecked_games:
        yield f"Unchecked: {counted(len(report.unchecked_games), 'shipped game')}, not legal under this ruleset."
    yield from report.notes


def report_text(report: Report) -> Iterator[Text]:
    yield from map(failure_text, report.failures)
    yield from (Text(_wrapped(printable(remark), "  "), "yellow") for remark in remarks(report))
    verdict = ("FAIL", "bold red") if not report.holds else ("PASS", "bold green")
    if report.holds and not report.passed:
        verdict = ("NOTHING CHECKED", "bold yellow")
    yield Text.assemble(verdict, " ", summary(report))
    yield from (Text(f"\n{rerun(failure)}") for failure in report.failures)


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
        game = example.record
        refusals = [f"Refused: {move}" for move, _ in example.refusals]
        drawn = position(game, example.refusals[0][0] if refusals else None)
        parts += [
            "\n".join([_wrapped(f"Example: {example.caption}"), last_move_text(game), *refusals]),
            drawn,
        ]
    if rule.section == "patch":
        parts.append(patch_table(rule.examples[0].record.ruleset))
    return Text.assemble(
        (rule.id, "bold"), f"   {rule.statement}\n\n", indent("\n\n".join(parts), "  "), "\n"
    )
