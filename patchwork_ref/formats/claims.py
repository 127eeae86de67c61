"""Finds a record's claims however their keys are spelt, and refuses those that would go unread."""

from collections.abc import Collection, Mapping

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.states import PlayerView, StateView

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
        if key in keys and found.get(key, item) != item:
            raise InputError(f"the key {key!r} is there twice, with different values")
        found[key if key in keys or key in _WHERE else given] = item
    return found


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


def _refuse_strays(value: dict[str, object], keys: Collection[str], place: str) -> None:
    for key, item in value.items():
        if key in _WHERE and key not in keys and _looks_like_a_claim(key, item):
            raise InputError(f"{place}`{key}` would not be checked here; it belongs {_WHERE[key]}")


def _object(value: object, keys: Collection[str], place: str) -> object:
    if not isinstance(value, dict):
        return value
    found = known_keys(value, keys)
    _refuse_strays(found, keys, place)
    return found


def _state(value: object, place: str) -> object:
    state = _object(value, _OF_STATE, place)
    if not isinstance(state, dict):
        return state
    if isinstance(state.get("time"), int):
        raise InputError(f"{place}`time` would not be checked here; it belongs {_WHERE['time']}")
    players = state.get("players")
    if isinstance(players, list):
        state["players"] = players = [_object({} if p is None else p, _OF_PLAYER, place) for p in players]
    if isinstance(circle := state.get("circle"), list) and any(isinstance(item, str) for item in circle):
        raise InputError(f"{place}`circle` holds text, and a record has our ids, which are integers")
    of_players = isinstance(players, list) and any(
        not isinstance(p, dict) or p.keys() & _OF_PLAYER for p in players
    )
    of_state = any(key in state and (key != "players" or not isinstance(players, list)) for key in _OF_STATE)
    has_only_nulls = isinstance(value, dict) and all(item is None for item in value.values())
    if not (of_players or of_state or has_only_nulls):
        raise InputError(f"{place}its `state` has no field that we know, such as `turn` or `players`")
    return state if of_players or of_state else None


def in_their_places(record: dict[str, object]) -> dict[str, object]:
    """Raises `InputError` for a claim that stands where nothing would read it."""
    _refuse_strays(record, ("circle", "scores", "winner"), "")
    moves = record.get("moves")
    if not isinstance(moves, list):
        return record
    read = []
    for number, item in enumerate(moves, 1):
        if isinstance(item, dict):
            item = _object(item, ("move", "state"), f"move {number}: ")
            assert isinstance(item, dict)
            if "state" in item:
                item["state"] = _state(item["state"], f"move {number}: ")
        read.append(item)
    return record | {"moves": read}
