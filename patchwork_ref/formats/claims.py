"""What a record can claim. Finds the claims however their keys are spelt, and says which keys go unchecked."""

from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from patchwork_ref.formats.errors import InputError, within
from patchwork_ref.formats.notation import MoveText
from patchwork_ref.formats.states import Number, PlayerView, StateView

Depth = Annotated[str, Meta(pattern=r"^[0-9]{1,2}$")]


class IllegalJson(Struct, frozen=True):
    move: MoveText
    rule: str | UnsetType = UNSET


class Claims(Struct, frozen=True, kw_only=True):
    """What is said of one position. An object in `legal` is a move in parts."""

    state: StateView | None = None
    legal_moves: Number | UnsetType = UNSET
    legal: list[MoveText | dict[str, Any]] | UnsetType = UNSET
    illegal: list[MoveText | IllegalJson] | UnsetType = UNSET


class AnnotatedMove(Claims, frozen=True, kw_only=True):
    move: MoveText


class AnnotatedRequest(Claims, frozen=True, kw_only=True):
    """A `play` with a `rule` is one that the rule refuses."""

    cmd: Literal["start", "deal", "load", "play", "moves", "undo"]
    move: MoveText | UnsetType = UNSET
    rule: str | UnsetType = UNSET


NO_CLAIMS = Claims()
# Keys of a record that describe it, and claim nothing.
LABELS = ("name", "rules", "follows", "grade", "about")

_OF_STATE, _OF_PLAYER = StateView.__struct_fields__, PlayerView.__struct_fields__
# These have a meaning of their own when they are null. Any other key then reads as if it were left out.
_NULLABLE = ("turn", "tile", "scores", "winner")
_WHERE = {
    **dict.fromkeys(_OF_STATE, "in a move's `state`"),
    **dict.fromkeys(_OF_PLAYER, "in each of the `players` of a move's `state`"),
    "state": "beside a `move`, in `moves`",
}


def known_keys(value: Mapping[str, object], keys: Collection[str]) -> dict[str, object]:
    """The object with each known key in lower case."""
    found: dict[str, object] = {}
    for given, item in value.items():
        key = given.strip().lower()
        if item is None and key not in _NULLABLE:
            continue
        if given != key == "winner" and isinstance(item, str) and not item.strip().isdigit():
            # A person's name is no claim about a seat, and such records have always opened.
            continue
        if key in keys and key in found and found[key] != item:
            raise InputError(f"the key {key!r} is there twice, with different values")
        found[key if key in keys or key in _WHERE else given] = item
    return found


def _is_list_of_moves(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str | dict) for item in value)


def _is_list_of_requests(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) and "cmd" in item for item in value)


# Records with keys of their own have always opened. Under these names, only a value of this kind is ours.
_IS_OURS: dict[str, Callable[[object], bool]] = {
    "setup": lambda value: isinstance(value, dict),
    "perft": lambda value: isinstance(value, dict),
    "margin": lambda value: type(value) is int,
    "legal_moves": lambda value: type(value) is int,
    "legal": _is_list_of_moves,
    "illegal": _is_list_of_moves,
    "requests": _is_list_of_requests,
}


def _looks_like_a_claim(key: str, value: object) -> bool:
    """Someone's own key may share a name with ours, such as `time` for a clock or `players` for names."""
    if key == "state":
        return isinstance(value, dict) and any(name.strip().lower() in _WHERE for name in value)
    if key == "players":
        return isinstance(value, list) and any(_looks_like_a_claim("state", item) for item in value)
    if key == "quilt":
        return isinstance(value, list)
    if key == "time":
        return isinstance(value, list) and len(value) == 2 and all(isinstance(item, int) for item in value)
    return isinstance(value, int) or (
        isinstance(value, list) and all(isinstance(item, int) for item in value)
    )


def _refuse_strays(value: Mapping[str, object], keys: Collection[str]) -> None:
    for key, item in known_keys(value, keys).items():
        if key in _WHERE and key not in keys and _looks_like_a_claim(key, item):
            raise InputError(f"`{key}` would not be checked here; it belongs {_WHERE[key]}")


class KeySorter:
    """Keeps the keys of one record that are ours, and lists the others in `unchecked`, each by its path."""

    def __init__(self) -> None:
        self.unchecked: list[str] = []

    def ours(self, value: Mapping[str, object], keys: Collection[str], path: str) -> dict[str, object]:
        kept = {}
        for key, item in known_keys(value, keys).items():
            if key in keys and (key not in _IS_OURS or _IS_OURS[key](item)):
                kept[key] = item
            else:
                self.unchecked.append(path + key)
        return kept

    def record(self, value: Mapping[str, object], keys: Collection[str]) -> dict[str, object]:
        """Raises `InputError` for a part of a state that stands where nothing would read it."""
        _refuse_strays(value, keys)
        record = self.ours(value, (*keys, *LABELS), "")
        if isinstance(setup := record.get("setup"), dict):
            with within("`setup`"):
                record["setup"] = self._claims(setup, Claims, "setup.")
        for key, kind in (("moves", AnnotatedMove), ("requests", AnnotatedRequest)):
            if isinstance(items := record.get(key), list):
                record[key] = [self._item(item, kind, key, number) for number, item in enumerate(items, 1)]
        return record

    def _item(self, item: object, kind: type[Claims], key: str, number: int) -> object:
        if not isinstance(item, dict):
            return item
        with within(f"{key.removesuffix('s')} {number}"):
            _refuse_strays(item, kind.__struct_fields__)
            return self._claims(item, kind, f"{key}[].")

    def _claims(self, value: dict[str, object], kind: type[Claims], path: str) -> dict[str, object]:
        claims = self.ours(value, kind.__struct_fields__, path)
        if isinstance(state := claims.get("state"), dict):
            claims["state"] = self._state(state, f"{path}state.")
        if isinstance(illegal := claims.get("illegal"), list):
            keys, path = IllegalJson.__struct_fields__, f"{path}illegal[]."
            claims["illegal"] = [
                self.ours(item, keys, path) if isinstance(item, dict) else item for item in illegal
            ]
        return claims

    def _state(self, value: dict[str, object], path: str) -> dict[str, object] | None:
        _refuse_strays(value, _OF_STATE)
        if isinstance(known_keys(value, _OF_STATE).get("time"), int):
            raise InputError(f"`time` would not be checked here; it belongs {_WHERE['time']}")
        state = self.ours(value, _OF_STATE, path)
        if isinstance(circle := state.get("circle"), list) and any(isinstance(item, str) for item in circle):
            raise InputError("`circle` holds text, and a record has our ids, which are integers")
        if isinstance(players := state.get("players"), list):
            state["players"] = players = [self._player(player, f"{path}players[].") for player in players]
            if all(player == {} for player in players):
                del state["players"]
        if not state and any(item is not None for item in value.values()):
            raise InputError("its `state` has no field that we know, such as `turn` or `players`")
        return state or None

    def _player(self, value: object, path: str) -> object:
        if not isinstance(value, dict):
            return {} if value is None else value
        _refuse_strays(value, _OF_PLAYER)
        return self.ours(value, _OF_PLAYER, path)
