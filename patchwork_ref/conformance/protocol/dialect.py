"""How one engine speaks: its ids, its table and its moves in parts. All else in the runner uses ours."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count
from sys import intern

import msgspec
from msgspec import UNSET

from patchwork_ref.conformance.model.parts import Convention, Parts, corner_of
from patchwork_ref.conformance.model.script import OPENINGS, Position, Request, Start
from patchwork_ref.conformance.model.trace import Breach
from patchwork_ref.conformance.protocol.messages import Hello, MoveParts, Outcome, decode
from patchwork_ref.conformance.protocol.pairing import Entry, pair, read_table
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.notation import parse_move
from patchwork_ref.formats.rulesets import builtin_rulesets, is_builtin, ruleset_to_json
from patchwork_ref.formats.states import PatchId, StateView
from patchwork_ref.game.moves import ADVANCE, Buy, Leather, Move, cells_of, text_of
from patchwork_ref.game.quilt import Cell, Shape
from patchwork_ref.game.ruleset import Patch, Ruleset

# Stands for any id that the engine's table does not have.
UNKNOWN = 0


def _json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


@lru_cache(maxsize=1 << 10)
def _shared(rows: tuple[str, ...]) -> tuple[str, ...]:
    """Replies are kept, and copies of the same few rows would be most of a run's memory."""
    return tuple(map(intern, rows))


class Dialect:
    """`ruleset` is the one that a declared table describes. Raises `Breach` for a malformed table."""

    def __init__(self, hello: Hello, ruleset: Ruleset) -> None:
        self.in_parts = "parts" in hello.features
        # For `turn`, `tile` and `winner`: what the engine means by numbers that are not ours.
        self.seats: dict[str, dict[object, int | None]] = {}
        self.entries = (
            {} if hello.patches is None else _paired(ruleset, read_table(hello.patches, ruleset.patches))
        )
        self.declared = self._described = ruleset
        if self.entries:
            patches = (Patch(n, e.cost, e.time, e.income, e.shape) for n, e in sorted(self.entries.items()))
            self.declared = replace(ruleset, patches=tuple(patches))
        self.ids = {number: entry.id for number, entry in self.entries.items()}
        self._ours: dict[PatchId, int] = {}
        # A move may be listed in any letter case, but an id that is there as written means itself.
        for spelt in (lambda id: str(id).lower(), str, lambda id: id):
            self._ours |= {spelt(theirs): number for number, theirs in self.ids.items()}
        self._is_renumbered = any(number != theirs for number, theirs in self.ids.items())
        self._moves: dict[tuple[str, Convention], str] = {}
        self._figures: dict[Ruleset, str] = {}
        self._texts: dict[str, str] = {}
        self._placed: dict[tuple[MoveParts, Convention, int], str] = {}

    def shape(self, ruleset: Ruleset, patch: int) -> Shape | None:
        """The drawing that `flip` and `turns` start from: the engine's, unless the ruleset changes that shape."""
        ours, described = ruleset.patch.get(patch), self._described.patch.get(patch)
        is_changed = ours and described and ours.shape.cells not in described.shape.orientations
        found = ours if is_changed else self.entries.get(patch) or ours
        return found.shape if found else None

    def request(self, start: Start, request: Request, way: Convention) -> str:
        if request.move:
            text = self._play(start.ruleset, request.move, way)
            place = request.place if self.in_parts else None
            return (
                f'{{"cmd": "play", {text}}}'
                if place is None
                else f'{{"cmd": "play", {text}, "offer": {place}}}'
            )
        if request.kind not in OPENINGS:
            return f'{{"cmd": "{request.kind}"}}'
        parts = [f'"cmd": "{request.kind}"', f'"ruleset": {json.dumps(start.ruleset.name)}']
        if start.position:
            parts.append(f'"state": {self._position(start.ruleset, start.position, way)}')
        elif not start.is_dealt:
            parts.append(f'"circle": {json.dumps(self.own(start.circle))}')
        if not is_builtin(start.ruleset):
            parts.append(f'"rules": {self._rules(start.ruleset)}')
        return f"{{{', '.join(parts)}}}"

    def own(self, patches: Iterable[int]) -> list[PatchId]:
        return [self.ids.get(patch, patch) for patch in patches]

    def own_text(self, move: Move) -> str:
        if isinstance(move, Buy) and self._is_renumbered:
            return f"buy {self.ids.get(move.patch, move.patch)} {str(move).split(' ', 2)[-1]}"
        return str(move)

    def _position(self, ruleset: Ruleset, position: Position, way: Convention) -> str:
        state = position.state
        players = [
            {
                "time": time,
                "buttons": buttons,
                "income": income,
                "quilt": quilt.rows,
                "pieces": [msgspec.Raw(f"{{{self._play(ruleset, move, way)}}}") for move in pieces],
            }
            for (time, buttons, income, quilt), pieces in zip(state.players, position.pieces, strict=True)
        ]
        shared = {"turn": state.turn, "leather_due": False, "circle": self.own(state.circle)}
        return _json(shared | {"leather": state.leather, "tile": state.tile, "players": players})

    def _rules(self, ruleset: Ruleset) -> str:
        if ruleset not in self._figures:
            rules = ruleset_to_json(ruleset)
            for entry in rules["patches"]:  # type: ignore[attr-defined]
                # An engine may then keep its own drawing or take this one, as they are the same way up.
                drawn = self.shape(ruleset, entry["id"])
                if drawn and drawn.cells in ruleset.patch[entry["id"]].shape.orientations:
                    entry["shape"] = drawn.rows
                entry["id"] = self.ids.get(entry["id"], entry["id"])
            self._figures[ruleset] = json.dumps(rules)
        return self._figures[ruleset]

    def _play(self, ruleset: Ruleset, move: Move, way: Convention) -> str:
        """The keys of a move, as JSON without its braces."""
        if not (text := self._moves.get(key := (text_of(move), way))):
            text = self._moves[key] = _json(self._keys(ruleset, move, way))[1:-1]
        return text

    def _keys(self, ruleset: Ruleset, move: Move, way: Convention) -> dict[str, object]:
        text, cells = self.own_text(move), cells_of(move)
        request: dict[str, object] = {"move": text}
        if not self.in_parts:
            return request
        request["action"] = text.partition(" ")[0]
        if isinstance(move, Buy):
            request["patch"] = self.ids.get(move.patch, move.patch)
        if cells:
            request["cells"] = cells
            request["row"], request["column"] = way.corner(*corner_of(cells))
        shape = self.shape(ruleset, move.patch) if isinstance(move, Buy) else None
        if shape and (turning := way.way(shape, cells)):
            request["flip"], request["turns"] = turning
        return request

    def outcome(self, line: bytes, slips: list[Breach], may_refuse: bool) -> StateView | str:
        """The state, or the engine's reason for refusing."""
        outcome = decode(line, Outcome, slips)
        if may_refuse and outcome.illegal is not None:
            return outcome.illegal
        if (view := outcome.state) is None:
            wanted = "`state` or `illegal`" if may_refuse else "`state`"
            raise Breach("protocol.reply-fields", f"The reply has no {wanted}.")
        first, second = view.players
        if UNSET in (view.turn, first.time, first.buttons, second.time, second.buttons):
            raise Breach(
                "protocol.reply-fields", "A state needs `turn`, and each player's `time` and `buttons`."
            )
        for player in view.players:
            if player.quilt is not UNSET:
                msgspec.structs.force_setattr(player, "quilt", _shared(player.quilt))
        if (circle := view.circle) is not UNSET:
            if self._is_renumbered:
                view = msgspec.structs.replace(
                    view, circle=tuple([self._ours.get(p, UNKNOWN) for p in circle])
                )
            elif str in map(type, circle):
                message = "`circle` holds text, but the engine declared no table with such ids."
                raise Breach("protocol.reply-fields", message)
        if self.seats or not _SEATS.issuperset((view.turn, view.tile, view.winner)):
            view = self._with_our_seats(view, slips)
        return view

    def _with_our_seats(self, view: StateView, slips: list[Breach]) -> StateView:
        # A winner that is neither player, on equal or unreported scores, is a draw and so a matter of scoring.
        decided = isinstance(view.scores, tuple) and view.scores[0] != view.scores[1]
        changes = {}
        for field in ("turn", "tile", "winner"):
            value, known = getattr(view, field), self.seats.get(field, {})
            may_be_draw = field == "winner" and view.turn is None and not decided
            if value not in _SEATS and value not in known and not may_be_draw:
                advice = "Are your players numbered from 1?" if value == 2 else "Nobody is written as null."
                message = f"`{field}` is {value}, but the players are 0 and 1. {advice}"
                slips.append(Breach("protocol.player-numbers", message))
                self.seats[field] = known = known | ({0: None, 1: 0, 2: 1} if value == 2 else {value: None})
            changes[field] = known.get(value, value)
        return msgspec.structs.replace(view, **changes)

    def texts(self, items: Sequence[str]) -> list[str]:
        """Listed moves as we write them. There are few, and each is listed often."""
        try:
            return list(map(self._texts.__getitem__, items))
        except KeyError:
            self._texts |= {text: str(self._parsed(text)) for text in set(items).difference(self._texts)}
            return self.texts(items)

    def _parsed(self, text: str) -> Move:
        kind, theirs, *rest = [*text.split(None, 2), "", ""]
        if self.ids and kind.lower() == "buy":
            text = f"buy {self._ours.get(theirs) or self._ours.get(theirs.lower(), UNKNOWN)} {rest[0]}"
        try:
            return parse_move(text)
        except InputError as error:
            raise Breach("protocol.reply-fields", f"In the list of moves, {error}.") from None

    def assembled(self, item: MoveParts, ruleset: Ruleset, circle: Sequence[int], way: Convention) -> str:
        """A move that was listed in parts, as we write it."""
        number = UNKNOWN
        if item.patch is not None:
            number = (
                self._ours.get(item.patch, UNKNOWN) if self.ids or isinstance(item.patch, str) else item.patch
            )
        elif item.offer is not None and 0 <= item.offer < len(circle):
            number = circle[item.offer]
        key = item, way, number
        if key not in self._placed:
            self._placed[key] = str(_assemble(item, number, self.shape(ruleset, number), way))
        return self._placed[key]


_SEATS = frozenset([0, 1, None, UNSET])


def _assemble(item: MoveParts, number: int, shape: Shape | None, way: Convention) -> Move:
    if item.action == "advance":
        return ADVANCE
    cells = tuple(Cell(*cell) for cell in item.cells or ())
    if not cells and item.row is not None and item.column is not None:
        cells = (way.corner(item.row, item.column),)
        if item.action == "buy" and shape:
            cells = way.cells(shape, Parts(item.row, item.column, bool(item.flip), item.turns or 0))
    problem = ""
    if not cells:
        problem = "needs `cells`, or `row` and `column`"
    elif item.action == "buy" and item.patch is None and item.offer is None:
        problem = "needs `patch` or `offer`"
    elif item.action == "leather" and len(cells) > 1:
        problem = "has more than one cell"
    if problem:
        given = {key: value for key, value in msgspec.to_builtins(item).items() if value is not None}
        raise Breach(
            "protocol.reply-fields", f"In the list of moves, {excerpt(json.dumps(given))} {problem}."
        )
    # The notation ends at these, and any cell beyond them is just as far off the quilt.
    cells = tuple(Cell(min(max(r, -1), 99), c if 0 <= c < 26 else 25) for r, c in cells)
    return Buy(max(number, UNKNOWN), cells) if item.action == "buy" else Leather(cells[0])


def _paired(ruleset: Ruleset, entries: list[Entry]) -> dict[int, Entry]:
    """Pairs with the edition that the table is nearest to. An extra patch gets an id after ours."""

    def distance(edition: Ruleset) -> int:
        figures = {(p.cost, p.time, p.income, f) for p in edition.patches for f in p.shape.orientations}
        return sum((e.cost, e.time, e.income, e.shape.cells) not in figures for e in entries)

    editions = [ruleset, *(other for other in builtin_rulesets().values() if is_builtin(ruleset))]
    pairs = pair(min(editions, key=distance).patches, entries)
    extra = (entry for entry in entries if entry not in pairs.values())
    return pairs | dict(zip(count(max(ruleset.patch) + 1), extra))
