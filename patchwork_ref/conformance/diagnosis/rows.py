"""A few of a field's differences side by side, so that a person can see their pattern."""

import json
from collections.abc import Hashable, Iterator, Sequence

from patchwork_ref.conformance.diagnosis.knowledge import Clue
from patchwork_ref.conformance.diagnosis.symptoms import Site
from patchwork_ref.conformance.model.fields import OF_RESULT
from patchwork_ref.game.moves import Buy, Move

ROWS = 5
# Of a circle, so many patches are written.
_AHEAD = 6


def rows_of(sites: Sequence[Site]) -> list[list[str]]:
    """With a row of headings. No two rows have the same expected and actual values."""
    rows: dict[Hashable, dict[str, str]] = {}
    first = sites[0].difference
    for site in sites if first.field != "quilt" else ():
        if site.difference.field == first.field or (site.difference.move and first.move):
            row = dict(_cells(Clue(*site, ())))
            rows.setdefault((row["expected"], row["got"], first.move and row["move"]), row)
        if len(rows) == ROWS:
            break
    if len(rows) < 2:
        return []
    *headings, expected, got = next(iter(rows.values()))
    headings += [expected if first.move else f"{first.field} {expected}", got]
    return [headings, *(list(row.values()) for row in rows.values())]


def _cells(clue: Clue) -> Iterator[tuple[str, str]]:
    _, _, field, seat, expected, actual, move, _ = clue.difference
    if move:
        mover = clue.reported.players[clue.reported.mover]
        yield from {"move": str(move), "space": str(mover.time), "buttons": str(mover.buttons)}.items()
        yield "circle", _written("circle", clue.reported.circle[:3])
    elif field in OF_RESULT:
        players = clue.reported.players
        yield "buttons", _written(field, [player.buttons for player in players])
        yield "empty cells", _written(field, [player.quilt.empty_cells for player in players])
        yield "tile", _written(field, clue.reported.tile)
    else:
        yield "move", _short(clue.action)
        yield "player", str(clue.seat)
        yield "spaces", "{} to {}".format(*clue.span)
        if field == "circle":
            yield "circle before", _written(field, clue.before.circle)
        if field == "buttons":
            yield "paydays", str(clue.paydays)
            yield "income", str(clue.after.players[clue.seat].income)
    if seat is not None and isinstance(expected, int) and isinstance(actual, int):
        before = getattr(clue.before.players[seat], field) if clue.action else 0
        whose = "" if seat == clue.seat else f" for player {seat}"
        yield from (("expected", f"{expected - before:+}{whose}"), ("got", f"{actual - before:+}{whose}"))
    else:
        yield from (("expected", _written(field, expected)), ("got", _written(field, actual)))


def _short(move: Move | None) -> str:
    return f"buy {move.patch}" if isinstance(move, Buy) else str(move or "setup")


def _written(field: str, value: object) -> str:
    if field == "circle" and isinstance(value, tuple):
        ends = [*value[: _AHEAD - 2], "…", *value[-2:]] if len(value) > _AHEAD else value
        return " ".join(map(str, ends))
    return value if isinstance(value, str) else json.dumps(value)
