"""Reads a position, from its key or from JSON, and says whether it is playable and well formed."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Annotated, NamedTuple

from msgspec import UNSET, Meta, Struct, UnsetType

from patchwork_ref.formats.claims import KeySorter
from patchwork_ref.formats.errors import InputError, excerpt, within
from patchwork_ref.formats.jsonstream import check_format, convert
from patchwork_ref.formats.keys import digest
from patchwork_ref.formats.notation import MoveText, parse_move
from patchwork_ref.formats.rulesets import as_ruleset, assumed_ruleset, builtin_rulesets
from patchwork_ref.formats.states import Number, Numbers, Rows, Seat
from patchwork_ref.game.moves import Buy, cells_of
from patchwork_ref.game.quilt import ALL_BITS, AREA, EMPTY, SINGLE_CELL, Quilt, quilt_of
from patchwork_ref.game.rules import scores, winner
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.game.state import Player, State

GivenRuleset = str | PathLike[str] | Ruleset | None


class PieceJson(Struct, frozen=True):
    move: MoveText


class PlayerJson(Struct, frozen=True):
    time: Number
    buttons: Number
    income: Number
    quilt: Rows
    pieces: Annotated[tuple[PieceJson, ...], Meta(max_length=AREA)] | UnsetType = UNSET


class PositionJson(Struct, frozen=True, kw_only=True):
    ruleset: str | UnsetType = UNSET
    turn: Seat | None
    leather_due: bool
    circle: Numbers
    leather: Numbers
    tile: Seat | None
    players: tuple[PlayerJson, PlayerJson]
    scores: tuple[Number, Number] | UnsetType | None = UNSET
    winner: Seat | UnsetType | None = UNSET


# From a key

# Enough to tell that a key was meant, even a damaged one.
LIKE_A_KEY = re.compile(r"([0-9a-f]{12}/|\w{0,40}/(turn|over)\.)[ -~]*", re.IGNORECASE)
_NUMBER = "-?[0-9]{1,15}"
_LIST = rf"({_NUMBER}(\.{_NUMBER}){{0,999}})?"
_PLAYER = rf"({_NUMBER}\.){{3}}[0-9a-f]{{1,30}}", "the space, buttons, income and quilt, such as 12.5.1.1c07"
# Each part of a key: its pattern, and the same in words.
_PARTS = {
    "ruleset": ("[0-9a-f]{12}", "12 hexadecimal digits"),
    "turn": (rf"(turn|over)(\.{_NUMBER}){{2}}", "turn or over, a player and their leather, such as turn.1.0"),
    "players[0]": _PLAYER,
    "players[1]": _PLAYER,
    "tile": (f"({_NUMBER})?", "a player, or nothing"),
    "leather": (_LIST, "spaces with dots between them"),
    "circle": (_LIST, "patch ids with dots between them"),
}


def parse_position(text: str, ruleset: GivenRuleset = None) -> State:
    """The state of a key that `position_key` gave. Raises `InputError`, a `ValueError`, unless it is playable.

    A built-in ruleset is recognised, and any other must be given.
    """
    parts = text.strip().lower().split("/")
    if len(parts) != len(_PARTS):
        raise InputError(f"a position key has {len(_PARTS)} parts with / between them, not {len(parts)}")
    for part, (field, (pattern, form)) in zip(parts, _PARTS.items(), strict=True):
        if not re.fullmatch(pattern, part):
            raise InputError(f"`{field}` is {excerpt(part, 40)!r} in the key, but must be {form}")
    figures, status, first, second, tile, leather, circle = parts
    word, mover, in_hand = status.split(".")
    if int(mover) not in (0, 1):
        raise InputError(f"`turn` names player {mover}, but the players are 0 and 1")
    state = State(
        ruleset=_recognised(figures, None if ruleset is None else as_ruleset(ruleset)),
        players=(_player(first), _player(second)),
        circle=_numbers(circle),
        leather=tuple(sorted(_numbers(leather))),
        tile=int(tile) if tile else None,
        turn=None if word == "over" else int(mover),
        last_mover=int(mover),
        leather_in_hand=int(in_hand),
    )
    return _playable(state)


def _numbers(part: str) -> tuple[int, ...]:
    return tuple(map(int, part.split("."))) if part else ()


def _player(part: str) -> Player:
    time, buttons, income, quilt = part.split(".")
    return Player(int(time), int(buttons), int(income), Quilt(int(quilt, 16)))


def _recognised(figures: str, given: Ruleset | None) -> Ruleset:
    for ruleset in (given, *builtin_rulesets().values()):
        if ruleset and digest(ruleset) == figures:
            return ruleset
    advice = f"nor is it {given.name!r}" if given else "give its file with --ruleset"
    raise InputError(f"`ruleset` is {figures} in the key, which is not a built-in one; {advice}")


# From JSON


def state_from_json(data: Mapping[str, object], ruleset: GivenRuleset = None) -> State:
    """The state that `state_to_json` wrote. Raises `InputError`, a `ValueError`, unless it is playable.

    The ruleset is the one that `data` names, or else `ruleset`, or else the original.
    """
    return state_of(position_json(data, KeySorter()), None if ruleset is None else as_ruleset(ruleset))


def position_json(data: object, sorter: KeySorter, path: str = "") -> PositionJson:
    if not isinstance(data, Mapping):
        raise InputError(f"a position is a JSON object, not {excerpt(repr(data), 40)}")
    document = sorter.ours(data, ("format", *PositionJson.__struct_fields__), path)
    check_format(document)
    if isinstance(players := document.get("players"), list):
        keys, path = PlayerJson.__struct_fields__, f"{path}players[]."
        document["players"] = [sorter.ours(p, keys, path) if isinstance(p, dict) else p for p in players]
    return convert(document, PositionJson)


def state_of(position: PositionJson, ruleset: Ruleset | None) -> State:
    first, second = (Player(p.time, p.buttons, p.income, quilt_of(p.quilt)) for p in position.players)
    state = State(
        ruleset=assumed_ruleset(None if position.ruleset is UNSET else position.ruleset, ruleset),
        players=(first, second),
        circle=position.circle,
        leather=tuple(sorted(position.leather)),
        tile=position.tile,
        turn=position.turn,
        last_mover=position.turn or 0,
        leather_in_hand=1 if position.leather_due else 0,
    )
    state = _playable(state)
    if state.leather_due:
        state = state._replace(leather_in_hand=_leather_in_hand(state))
    return _with_result(state, position)


def _leather_in_hand(state: State) -> int:
    """JSON says only that some is due. Under a ruleset file, one move may have reached several."""
    mover, opponent = state.players[state.mover], state.players[1 - state.mover]
    start = max(opponent.time, mover.time - max(patch.time for patch in state.ruleset.patches))
    reached = sum(start < space <= mover.time for space in state.ruleset.leather)
    not_sewn = _cells_taken(state) - _cells_covered(state)
    return max(1, min(reached, not_sewn, mover.quilt.empty_cells))


def _with_result(state: State, position: PositionJson) -> State:
    result = scores(state)
    if position.scores not in (UNSET, None, result):
        truth = f"they are {result[0]} and {result[1]}" if result else "the game is not over"
        raise InputError(f"`scores` has {' and '.join(map(str, position.scores or ()))}, but {truth}")
    if result and result[0] == result[1]:
        if position.winner not in (0, 1):
            raise InputError(f"`winner` must say who got home first, since the game is tied at {result[0]}")
        return state._replace(last_mover=1 if position.winner == 0 else 0)
    if position.winner not in (UNSET, None, winner(state)):
        truth = f"the scores are {result[0]} and {result[1]}" if result else "the game is not over"
        raise InputError(f"`winner` is {position.winner}, but {truth}")
    return state


# Playable


def _playable(state: State) -> State:
    if cause := why_not_playable(state):
        raise InputError(f"the position is not playable: {cause}")
    # Neither form says who moved last, since only a tie depends on it. Most often it was the player ahead.
    if state.turn is not None and not state.leather_due and state.players[0].time != state.players[1].time:
        return state._replace(last_mover=1 - state.turn)
    return state


def why_not_playable(state: State) -> str | None:
    """Names the first field that keeps the rules from being applied."""
    return next(_bad_figures(state), None) or _bad_turn(state)


def _bad_figures(state: State) -> Iterator[str]:
    rules = state.ruleset
    for field, seat in (("turn", state.turn), ("tile", state.tile)):
        if seat not in (0, 1, None):
            yield f"`{field}` is {seat}, but the players are 0 and 1"
    for seat, player in enumerate(state.players):
        if not 0 <= player.time <= rules.last_space:
            yield f"`players[{seat}].time` is {player.time}, but the track runs from 0 to {rules.last_space}"
        for field, figure in (("buttons", player.buttons), ("income", player.income)):
            if figure < 0:
                yield f"`players[{seat}].{field}` is {figure}, but cannot be negative"
        if not 0 <= player.quilt.bits <= ALL_BITS:
            yield f"`players[{seat}].quilt` has a cell beyond the {AREA} of a quilt"
    for patch, count in Counter(state.circle).items():
        if patch not in rules.patch:
            yield f"`circle` has patch {patch}, but there is no such patch"
        if count > 1:
            yield f"`circle` has patch {patch} twice"
    for space, count in Counter(state.leather).items():
        if not 0 <= space <= rules.last_space:
            yield f"`leather` has space {space}, but the track runs from 0 to {rules.last_space}"
        if count > 1:
            yield f"`leather` has space {space} twice"
    if state.leather_in_hand < 0:
        yield f"`leather_due` counts {state.leather_in_hand} pieces, but cannot be negative"


def _bad_turn(state: State) -> str | None:
    mover, opponent = state.players[state.mover], state.players[1 - state.mover]
    tokens = f"the tokens are on {state.players[0].time} and {state.players[1].time}"
    both_home = mover.time == opponent.time == state.ruleset.last_space
    if state.is_over:
        if state.leather_due:
            return "`leather_due` is true, but `turn` says that the game is over"
        return None if both_home else f"`turn` says that the game is over, but {tokens}"
    if state.leather_due:
        if state.leather_in_hand > mover.quilt.empty_cells:
            return f"`leather_due` is true, but player {state.turn} has no room for the leather"
        return None
    if both_home:
        return f"`turn` is {state.turn}, but {tokens}, so the game is over"
    if mover.time > opponent.time:
        return f"`turn` is {state.turn}, but {tokens}, and the player behind moves"
    return None


# Well formed


class BrokenLaw(NamedTuple):
    """`law` is `leather`, `cells`, `income`, `the tile` or `pieces`, and `rule` the id of the nearest rule."""

    law: str
    rule: str
    reason: str
    expected: object
    actual: object

    def __str__(self) -> str:
        return f"it breaks the law of {self.law}: {self.reason}"


def why_not_well_formed(state: State) -> BrokenLaw | None:
    """The first conservation law that a playable position breaks."""
    return _law_of_leather(state) or _law_of_cells(state) or _law_of_income(state) or _law_of_the_tile(state)


def _bought(state: State) -> list[Patch]:
    return [patch for patch in state.ruleset.patches if patch.id not in state.circle]


def _leather_taken(state: State) -> int:
    return len(state.ruleset.leather) - len(state.leather)


def _cells_taken(state: State) -> int:
    return sum(patch.area for patch in _bought(state)) + _leather_taken(state)


def _cells_covered(state: State) -> int:
    return sum(AREA - player.quilt.empty_cells for player in state.players)


def _law_of_leather(state: State) -> BrokenLaw | None:
    front = max(player.time for player in state.players)
    ahead = tuple(space for space in state.ruleset.leather if space > front)
    if state.leather == ahead:
        return None
    reason = (
        f"the leading token is on {front}, so under the {state.ruleset.name} ruleset "
        f"`leather` is {list(ahead)}, not {list(state.leather)}"
    )
    return BrokenLaw("leather", "leather.spaces", reason, list(ahead), list(state.leather))


def _law_of_cells(state: State) -> BrokenLaw | None:
    leather, in_hand, covered = _leather_taken(state), state.leather_in_hand, _cells_covered(state)
    if in_hand > leather:
        reason = f"player {state.turn} has {in_hand} to sew on, but {leather} left the track"
        return BrokenLaw("leather", "leather.only-when-due", reason, leather, in_hand)
    area = sum(patch.area for patch in _bought(state))
    most = area + leather - in_hand
    # A player with a full quilt discards leather.
    least = area if any(not player.quilt.empty_cells for player in state.players) else most
    if least <= covered <= most:
        return None
    reason = (
        f"the quilts cover {covered} cells, but the patches that have left the circle cover {area} "
        f"and the leather {leather - in_hand}, which makes {most}"
    )
    return BrokenLaw("cells", "place.named-cells", reason, most, covered)


def _law_of_income(state: State) -> BrokenLaw | None:
    first, second = (player.income for player in state.players)
    total = sum(patch.income for patch in _bought(state))
    if first + second == total:
        return None
    reason = (
        f"the incomes of {first} and {second} make {first + second}, "
        f"but the patches that have left the circle give {total}"
    )
    return BrokenLaw("income", "patch.income", reason, total, first + second)


def _law_of_the_tile(state: State) -> BrokenLaw | None:
    side = state.ruleset.tile_side
    earned = [seat for seat, player in enumerate(state.players) if player.quilt.has_square(side)]
    if state.tile is None and earned:
        reason = f"player {earned[0]} has covered a {side}×{side} square, but nobody holds the tile"
        return BrokenLaw("the tile", "tile.award", reason, earned[0], None)
    if state.tile is not None and state.tile not in earned:
        reason = f"player {state.tile} holds the tile, but has covered no {side}×{side} square"
        return BrokenLaw("the tile", "tile.complete", reason, earned[0] if earned else None, state.tile)
    return None


def why_pieces_differ(state: State, position: PositionJson) -> BrokenLaw | None:
    """Where a player has `pieces`, they must make that player's quilt and income. Raises `InputError`."""
    unsewn = {patch.id: patch for patch in _bought(state)}
    for seat, (player, given) in enumerate(zip(state.players, position.players, strict=True)):
        if given.pieces is UNSET:
            continue
        field, quilt, income = f"`players[{seat}].pieces`", EMPTY, 0
        with within(field):
            moves = [parse_move(piece.move) for piece in given.pieces]
        for move in moves:
            shape = SINGLE_CELL
            if isinstance(move, Buy):
                if not (patch := unsewn.pop(move.patch, None)):
                    reason = f"{field} has patch {move.patch}, which is in the circle, sewn twice or unknown"
                    return BrokenLaw(
                        "pieces", "buy.patch-leaves", reason, "a patch that was bought", str(move)
                    )
                shape, income = patch.shape, income + patch.income
            if not quilt.fits(shape, cells_of(move)):
                reason = f"{field} has `{move}`, which does not fit"
                return BrokenLaw("pieces", "place.named-cells", reason, "a piece that fits", str(move))
            quilt = quilt.covering(cells_of(move))
        if quilt != player.quilt:
            differing = " ".join(map(str, Quilt(quilt.bits ^ player.quilt.bits).cells()))
            reason = f"{field} and the quilt differ on {differing}"
            return BrokenLaw(
                "pieces", "place.named-cells", reason, "/".join(quilt.rows), "/".join(player.quilt.rows)
            )
        if income != player.income:
            reason = f"{field} give an income of {income}, not {player.income}"
            return BrokenLaw("pieces", "patch.income", reason, income, player.income)
    return None
