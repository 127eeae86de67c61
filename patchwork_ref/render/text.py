"""Failures and positions as terminal text. No markup is ever parsed, so an engine's words stay words."""

import json
from collections.abc import Mapping, Sequence
from textwrap import fill, indent

from patchwork_ref.conformance.report import Failure
from patchwork_ref.formats.keys import position_key
from patchwork_ref.formats.records import Record, ReportedFailure, first_moves
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.events import counted, step
from patchwork_ref.game.moves import Buy, Move, cells_of
from patchwork_ref.game.quilt import CELLS, SIDE, Quilt
from patchwork_ref.game.refusals import refusal
from patchwork_ref.game.rules import offer, score, winner
from patchwork_ref.game.ruleset import Ruleset
from patchwork_ref.game.state import State
from patchwork_ref.render.safety import printable
from patchwork_ref.render.styled import Text
from patchwork_ref.render.svg import Piece, headline

WIDTH = 100
_COLUMN = 30


def wrapped(text: str, hang: str = "") -> str:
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
            wrapped(headline(state) if state.is_over else f"{headline(state)}. On offer: {on_offer}"),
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
    # An engine's own table may give a circle that no record can hold.
    (setup,) = first_moves(game, 0).states()
    if game.start:
        # On one line, so that it can be pasted into a command.
        beginning = f"{label} begins from the position {position_key(game.start)}"
    else:
        beginning = wrapped(f"{label}, circle {' '.join(map(str, setup.circle))}", "  ")
    moves = "; ".join(str(move).replace(" ", "\0") for move in game.moves)
    return f"{beginning}\n{wrapped(f'  {moves}', '  ')}".replace("\0", " ").rstrip()


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def failure_body(failure: Failure, drawn: bool = True, ids: Mapping[int, str] | None = None) -> str:
    message = wrapped(printable(f"{failure.place}: " * bool(failure.place) + failure.message))
    said = [what_it_does(failure), *failure.findings]
    parts = [
        "\n".join(wrapped(printable(line)) for line in said if line),
        columns(failure.rows),
        f"{message}\n{comparison(failure)}",
    ]
    needs_no_picture = failure.request or failure.entry or failure.rule == "setup.circle"
    drawn = drawn and bool(failure.game.moves or failure.game.start or not needs_no_picture)
    if drawn:
        earlier = [_game_lines("The game before", game) for game in [failure.previous_game] if game]
        parts += [position(*failure.split_game()), *earlier, _game_lines("The game", failure.game)]
    parts.append(wrapped(own_ids(failure, ids or {}, drawn)))
    return printable("\n\n".join(filter(None, parts)))


def what_it_does(failure: Failure) -> str:
    return failure.hint and f"Your engine: {failure.hint}"


def own_ids(failure: Failure, ids: Mapping[int, str], drawn: bool = True) -> str:
    """For the patches that the reader sees: without its game, a failure names only the last move."""
    moves = failure.game.moves if drawn else failure.game.moves[-1:]
    on_offer = offer(failure.split_game()[0].states()[-1]) if drawn else ()
    named = (*(move.patch for move in moves if isinstance(move, Buy)), *on_offer)
    pairs = [f"{patch} is {ids[patch]}" for patch in named if patch in ids]
    return f"In your engine's ids, patch {', '.join(dict.fromkeys(pairs))}." if pairs else ""


def rerun(failure: Failure) -> str:
    ways = {"Run only this:": failure.command, "Its requests: ": failure.dump}
    return printable("\n".join(f"{label}  {text}" for label, text in ways.items() if text))


def title(failure: Failure, ids: Mapping[int, str] | None = None) -> str:
    number = int(failure.subject.split()[1]) if failure.subject.startswith("patch ") else 0
    own = f", your {ids[number]}" if ids and number in ids else ""
    return f"{failure.rule} ({failure.subject}{own})" if failure.subject else failure.rule


def failure_text(failure: Failure, drawn: bool = True, ids: Mapping[int, str] | None = None) -> Text:
    head = Text.assemble(
        ("FAIL", "bold red"),
        " ",
        (title(failure, ids), "bold"),
        f"   The rule: {rules()[failure.rule].statement}",
    )
    body = "\n\n".join(filter(None, [failure_body(failure, drawn, ids), rerun(failure)]))
    return Text.assemble(head, "\n\n", indent(body, "  "), "\n")


def reported_text(failure: ReportedFailure) -> str:
    figures = f"expected {json.dumps(failure.expected)}\ngot      {json.dumps(failure.actual)}"
    return printable(f"{wrapped(f'{failure.rule}: {failure.message}')}\n{figures}")


def last_move_text(game: Record, refused: Move | None = None) -> str:
    if refused:
        return (
            f"Move {len(game.moves) + 1}: {refused}\n  It is illegal. {refusal(game.states()[-1], refused)}"
        )
    if not game.moves:
        return "The position given." if game.start else "The setup."
    events = step(game.states()[-2], game.moves[-1]).events
    return "\n".join(
        [f"Move {len(game.moves)}: {game.moves[-1]}", *(f"  {e.text} [{e.rule}]" for e in events)]
    )


def best_line(game: Record) -> str:
    """For a finished game in which both players did their best."""
    *before, last = game.states()
    first, second = score(last, 0), score(last, 1)
    tie = ", by getting home first" if first == second else ""
    head = f"solved: margin {first - second}; the scores are {first} and {second}, and player {winner(last)} wins{tie}"
    moves = [f"  player {state.mover}: {move}" for state, move in zip(before, game.moves, strict=True)]
    return "\n".join([head, "One best line:", *moves]) if moves else head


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
