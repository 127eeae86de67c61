"""What can be said of a field's differences that nothing explains. Each sentence is true of every one of them."""

import json
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import starmap

from patchwork_ref.conformance.catalogue.clue import Clue
from patchwork_ref.conformance.diagnosis.causes import clue_of, last_of
from patchwork_ref.conformance.diagnosis.naming import FEW, wrong_moves
from patchwork_ref.conformance.diagnosis.variations import traits_of
from patchwork_ref.conformance.model.fields import OF_RESULT
from patchwork_ref.conformance.model.quilts import EDGE_OF, EDGES
from patchwork_ref.conformance.verdict.compare import WrongReply
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.game.moves import Buy, Move, cells_of
from patchwork_ref.game.refusals import broken_rule

ROWS = 5
# Fewer different positions than this may share a trait by chance.
ENOUGH = 3
# Of a circle, so many patches are written.
_AHEAD = 6
_WRONG = {
    "moves": "It is wrong about which moves are legal",
    "leather": "It is wrong about leather",
    "turn": "It is wrong about whose turn it is",
}


def replies_in(wrongs: Sequence[WrongReply]) -> str:
    count = len({(wrong.trace, wrong.difference.index) for wrong in wrongs})
    return "1 reply" if count == 1 else f"{count:,} replies"


def what_is_wrong(field: str, wrongs: Sequence[WrongReply]) -> str:
    if field == "moves" and len(texts := wrong_moves(wrongs)) <= FEW:
        ways = {wrong.difference.field for wrong in wrongs}
        verb = (
            {"denied": "wrongly forbids", "allowed": "wrongly allows"}[ways.pop()]
            if len(ways) == 1
            else "is wrong about"
        )
        return f"It {verb} {' and '.join(f'`{text}`' for text in texts)}, in {replies_in(wrongs)}."
    if field == "tile" and all(wrong.difference.actual is None for wrong in wrongs):
        return f"It misses a covered square that wins the tile, in {replies_in(wrongs)}."
    if field == "tile" and all(wrong.difference.expected is None for wrong in wrongs):
        return f"It gives the tile though nobody has covered a square, in {replies_in(wrongs)}."
    sentence = f"{_WRONG.get(field, f'It gives the wrong `{field}`')} in {replies_in(wrongs)}"
    gaps = {wrong.difference.gap for wrong in wrongs}
    if len(wrongs) > 1 and len(gaps) == 1 and (gap := gaps.pop()) and wrongs[0].difference.seat is not None:
        sentence += f", each time {abs(gap)} too {'high' if gap > 0 else 'low'}"
    return f"{sentence}."


def where_it_is_wrong(wrongs: Sequence[WrongReply]) -> Iterator[str]:
    starts = [wrong.trace.start for wrong in wrongs]
    if all(start.is_dealt for start in starts):
        yield "That was seen only in games from its own `deal`."
    if all(start.position for start in starts):
        yield "That was seen only in games that began with `load`, so the fault may also lie in loading."
    if wrongs[0].field not in OF_RESULT and all(wrong.moment.after.is_over for wrong in wrongs):
        is_score = all(_is_the_score(wrong) for wrong in wrongs)
        yield f"That is only at the end of a game{', where it equals the score' if is_score else ''}."
    allowed = [(w.moment.before, move) for w in wrongs if w.way == "allowed" and (move := w.difference.move)]
    broken = Counter(filter(None, starmap(broken_rule, allowed)))
    if len(broken) > 1:
        counts = ", ".join(f"{rule} ({count:,})" for rule, count in broken.most_common())
        yield f"Among them, it allows moves that these rules forbid: {counts}."
    if len(allowed) == len(wrongs) and (edges := _edges_crossed(wrongs)):
        yield f"Every such move goes over the {' or the '.join(edges)} edge."


def _edges_crossed(wrongs: Sequence[WrongReply]) -> list[str]:
    """None unless every move crosses one."""
    moves = [move for _, each in wrongs for move in (*map(parse_move, each.moves), each.move) if move]
    crossed = [{EDGE_OF[cell] for cell in cells_of(move) if cell in EDGE_OF} for move in moves]
    return [edge for edge in EDGES if any(edge in each for each in crossed)] if all(crossed) else []


def _is_the_score(wrong: WrongReply) -> bool:
    scores, seat = clue_of(wrong).view.scores, wrong.difference.seat
    return isinstance(scores, tuple) and seat is not None and scores[seat] == wrong.difference.actual


def traits_in(wrong: WrongReply) -> list[dict[str, str]]:
    """Those of each move that it is about."""
    difference, action = wrong.difference, last_of(wrong).action
    if difference.move:
        moves = [*map(parse_move, difference.moves[:1] + difference.moves[-1:]), difference.move]
        return [traits_of(move, wrong.moment.before) for move in moves]
    # Leather that follows its action could be the cause just as well.
    return [traits_of(each.move, each.before) if each.move else {} for each in (action, last_of(wrong))]


def shared_traits(wrongs: Sequence[WrongReply], varied: Sequence[str]) -> Iterator[str]:
    """Of the traits that were `varied`, those that no wrong reply of the run is without."""
    if (
        len({(wrong.moment.before, wrong.moment.move) for wrong in wrongs}) < ENOUGH
        or wrongs[0].field in OF_RESULT
    ):
        return
    shared = {trait: value for trait, value in traits_in(wrongs[0])[0].items() if trait in varied}
    for traits in (traits for wrong in wrongs if shared for traits in traits_in(wrong)):
        shared = {trait: value for trait, value in shared.items() if traits.get(trait) == value}
    for trait, value in shared.items():
        yield f"Every wrong reply has the same {trait}: {value}. Others were tried, and were right."


def rows_of(wrongs: Sequence[WrongReply]) -> list[list[str]]:
    """A few differences side by side, with all that went into each, under a row of headings."""
    rows: dict[Hashable, dict[str, str]] = {}
    first = wrongs[0].difference
    for wrong in wrongs if first.field != "quilt" else ():
        if wrong.difference.field == first.field or (wrong.difference.move and first.move):
            row = dict(_cells(clue_of(wrong)))
            rows.setdefault((row["expected"], row["got"], first.move and row["move"]), row)
        if len(rows) == ROWS:
            break
    if len(rows) < 2:
        return []
    *headings, expected, got = next(iter(rows.values()))
    headings += [expected if first.move else f"{first.field} {expected}", got]
    return [headings, *(list(row.values()) for row in rows.values())]


def _cells(clue: Clue) -> Iterator[tuple[str, str]]:
    difference, field = clue.difference, clue.field
    yield from ((name, _written(value, name.startswith("circle"))) for name, value in _inputs(clue).items())
    if (
        difference.seat is not None
        and isinstance(difference.expected, int)
        and isinstance(difference.actual, int)
    ):
        before = getattr(clue.before.players[difference.seat], field) if clue.action else 0
        whose = "" if difference.seat == clue.seat else f" for player {difference.seat}"
        yield from (
            ("expected", f"{difference.expected - before:+}{whose}"),
            ("got", f"{difference.actual - before:+}{whose}"),
        )
    else:
        yield from (
            ("expected", _written(difference.expected, field == "circle")),
            ("got", _written(difference.actual, field == "circle")),
        )


def _inputs(clue: Clue) -> dict[str, object]:
    """What the steps that write the field have read."""
    state, patch, field = clue.reported, clue.patch, clue.field
    if move := clue.difference.move:
        mover, price = state.players[state.mover], patch.cost if patch and isinstance(move, Buy) else "-"
        return {
            "move": str(move),
            "space": mover.time,
            "buttons": mover.buttons,
            "price": price,
            "circle": state.circle[:4],
        }
    if field in OF_RESULT:
        return {
            "buttons": [player.buttons for player in state.players],
            "empty cells": [player.quilt.empty_cells for player in state.players],
            "tile": state.tile,
            "home first": 1 - state.last_mover if state.is_over else None,
        }
    mover, other = clue.before.players[clue.seat], clue.before.players[1 - clue.seat]
    after = clue.after.players[clue.seat]
    inputs = {"move": _short(clue.action), "player": clue.seat, "spaces": "{} to {}".format(*clue.span)}
    by_field: dict[str, dict[str, object]] = {
        "circle": {"circle before": clue.before.circle},
        "time": {"opponent": other.time, "patch's time": patch.time if patch else "-"},
        "income": {"income before": mover.income, "patch's income": patch.income if patch else "-"},
        "buttons": {
            "buttons before": mover.buttons,
            "price": patch.cost if patch else "-",
            "paydays": clue.paydays,
            "income": after.income,
        },
        "tile": {"tile before": clue.before.tile, "empty cells": after.quilt.empty_cells},
    }
    return inputs | by_field.get(field, {"opponent": other.time, "leather before": clue.before.leather})


def _short(move: Move | None) -> str:
    return f"buy {move.patch}" if isinstance(move, Buy) else str(move or "setup")


def _written(value: object, is_circle: bool) -> str:
    if is_circle and isinstance(value, tuple):
        return " ".join(map(str, [*value[: _AHEAD - 2], "…", *value[-2:]] if len(value) > _AHEAD else value))
    return value if isinstance(value, str) else json.dumps(value)
