"""Which fields a reply has."""

from functools import cache, lru_cache

from msgspec import UNSET

from patchwork_ref.conformance.model.fields import FIELDS, Fields
from patchwork_ref.conformance.model.moment import Moment
from patchwork_ref.conformance.model.trace import Listed, Reply, Trace
from patchwork_ref.formats.states import StateView

# In the words of `WAYS`. Whether leather is due shows in `turn`, even if `leather_due` is left out.
_REQUIRED: Fields = frozenset(["denied", "time", "buttons", "other", "turn", "over", "leather"])
OPTIONAL = ("circle", "leather-list", "tile", "scores", "winner", "income", "quilt")
_EVERY = _REQUIRED.union(OPTIONAL)
_WHILE_DUE: Fields = frozenset(["denied", "leather"])
_OF_LIST: Fields = frozenset(["allowed", "listed"])
_OF_REFUSAL: Fields = frozenset(["allowed"])


def compared_in(moment: Moment, reply: Reply) -> Fields:
    """A player's field counts only if it is there for the one who moved, or for both if nobody has."""
    if isinstance(reply, StateView):
        if moment.after.leather_in_hand or reply.leather_due is True:
            return _WHILE_DUE
        return (
            _present(reply, moment.before.mover) if moment.move else _present(reply, 0) & _present(reply, 1)
        )
    return _OF_LIST if isinstance(reply, Listed) else _OF_REFUSAL


def every_field_in(moment: Moment) -> Fields:
    """What would be compared, of an engine that reports all and is right."""
    of_state = _WHILE_DUE if moment.after.leather_due else _EVERY
    return {"moves": _OF_LIST, "probe": _OF_REFUSAL}.get(moment.request, of_state) | {"reply"}


def _present(view: StateView, seat: int) -> Fields:
    player = view.players[seat]
    return _without(
        view.circle is UNSET,
        view.leather is UNSET,
        view.tile is UNSET,
        view.scores is UNSET,
        view.winner is UNSET,
        player.income is UNSET,
        player.quilt is UNSET,
    )


@cache
def _without(*is_absent: bool) -> Fields:
    return _REQUIRED.union(name for name, absent in zip(OPTIONAL, is_absent, strict=True) if not absent)


@lru_cache(maxsize=1 << 8)
def reported_throughout(trace: Trace) -> Fields:
    """The fields in which a fault would have shown at once, at any point of this finished game."""
    views = [
        reply for reply in trace.replies if isinstance(reply, StateView) and reply.leather_due is not True
    ]
    ways = _EVERY.intersection(*{_present(v, seat) for v in views for seat in (0, 1)})
    has_leather = "leather-list" in ways and all(view.leather_due is not UNSET for view in views)
    fields = (field for field in FIELDS if field in ways and (has_leather or field != "leather"))
    return frozenset(["moves", *fields])
