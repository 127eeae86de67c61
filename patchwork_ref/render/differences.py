"""What an engine said of a position, beside what it should have said.

A picture is drawn from the fields that it is given, and from nothing else: a field that is missing is left out.
"""

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

from patchwork_ref.formats.records import Record
from patchwork_ref.formats.states import StateView
from patchwork_ref.game.events import counted
from patchwork_ref.game.quilt import quilt_of
from patchwork_ref.render import art, panels
from patchwork_ref.render.panels import Row, Token, sentence
from patchwork_ref.render.svg import pieces_of, sewn, signed

# By the paths that a failure's `expected` and `actual` use, such as `players[0].time`.
Fields = Mapping[str, Any]
_SEATS = (0, 1)


def fields_of(view: StateView) -> dict[str, Any]:
    """The turn, the tokens and the purses, as an engine reported them."""
    found: dict[str, Any] = {"turn": view.turn}
    for seat, player in enumerate(view.players):
        found |= {f"players[{seat}].time": player.time, f"players[{seat}].buttons": player.buttons}
    return found


def _of_player(fields: Fields, seat: int, name: str) -> Any:
    return fields.get(f"players[{seat}].{name}")


def _in_words(path: str, value: Any) -> str | None:
    match path.rpartition(".")[2], value:
        case "turn", None:
            return "The game is over"
        case "turn", seat:
            return f"Player {seat} to move"
        case "leather_due", is_due:
            return "Leather is due" if is_due else "No leather is due"
        case "tile" | "winner" as name, None:
            return "Nobody has the tile" if name == "tile" else "No winner yet"
        case "tile", seat:
            return f"Player {seat} has the tile"
        case "winner", seat:
            return f"Player {seat} wins"
        case "scores", None:
            return "No scores yet"
        case "scores", [first, second]:
            return f"Scores {signed(first)} and {signed(second)}"
        case "leather", [*spaces]:
            return f"Leather on {', '.join(map(signed, spaces)) or 'no space'}"
        case "time", int(space):
            return f"on space {signed(space)}"
        case "buttons", int(count):
            return counted(count, "button").replace("-", "−")
        case "income", int(income):
            return f"income {signed(income)}"
    return None


def _sentences(own: Fields, other: Fields) -> Iterator[Row]:
    for path, value in own.items():
        seat = next((seat for seat in _SEATS if path.startswith(f"players[{seat}]")), None)
        if words := _in_words(path, value):
            yield sentence(words, seat, is_marked=value != other.get(path))


def _tokens(fields: Fields) -> list[Token]:
    return [Token(seat, space) for seat in _SEATS if (space := _of_player(fields, seat, "time")) is not None]


def _track(game: Record, own: Fields, other: Fields) -> Iterator[Row]:
    """Both pictures show the same spaces: those round each token, and round leather that differs."""
    tokens, others, leather = _tokens(own), _tokens(other), own.get("leather") or ()
    disputed = set(leather) ^ set(other.get("leather") or ())
    wanted = {token.space for token in (*tokens, *others)} | disputed
    on_track = range(game.ruleset.last_space + 1)
    spaces = wanted | {near for space in wanted for near in (space - 1, space + 1) if near in on_track}
    # On a shared space, the player to move is the one on top.
    top = own.get("turn") if own.get("turn") in _SEATS else None
    marked = disputed | {token.space for token in tokens if token not in others}
    if spaces:
        yield panels.stretch(game.ruleset, sorted(spaces), leather, tokens, top, marked)


def _quilts(game: Record, own: Fields, other: Fields) -> Iterator[Row]:
    for seat in _SEATS:
        rows, others = _of_player(own, seat, "quilt"), _of_player(other, seat, "quilt")
        if rows and others:
            quilt = quilt_of(tuple(rows))
            differing = tuple(sorted(set(quilt.cells()) ^ set(quilt_of(tuple(others)).cells())))
            mark = art.marked(art.outline(differing)) if differing else ""
            yield panels.quilt(seat, quilt.rows, *sewn(game.ruleset, quilt, pieces_of(game)[seat]), mark)


def _circle(own: Fields, other: Fields) -> Iterator[Row]:
    if (circle := own.get("circle")) is not None:
        pairs = enumerate(zip_longest(circle, other.get("circle") or ()))
        differing = [place for place, (ours, theirs) in pairs if ours != theirs]
        yield panels.numbers(f"The circle, of {len(circle)}:", circle, differing)


def fields_svg(title: str, game: Record, own: Fields, other: Fields) -> str | None:
    """`own`, with a mark wherever `other` differs. The legal `game` tells which patches cover a quilt."""
    rows = [
        *_sentences(own, other),
        *_track(game, own, other),
        *_quilts(game, own, other),
        *_circle(own, other),
    ]
    return panels.panel(title, rows) if rows else None
