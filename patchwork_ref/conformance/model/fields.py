"""What each step of the rules reads and writes. All that a run knows of cause and effect follows from it."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

Fields = frozenset[str]

# In the order of cause and effect within a turn. `moves` stands for what is allowed, listed or not.
FIELDS = (
    "circle",
    "time",
    "leather",
    "quilt",
    "income",
    "buttons",
    "turn",
    "moves",
    "tile",
    "scores",
    "winner",
)
OF_RESULT: Fields = frozenset(["scores", "winner"])
OF_POSITION: Fields = frozenset(FIELDS) - OF_RESULT - {"moves"}

# A reply can be wrong in some fields in more than one way, and each way has a name. `other` is a figure of the player
# who did not move, and `over` is whether the game has ended. `leather` is whether some is due. A legal move can be
# `denied`, and an illegal one `allowed`; `listed` is what a right list shows.
WAYS = {
    **{field: (field,) for field in FIELDS},
    "turn": ("turn", "over"),
    "leather": ("leather", "leather-list"),
    "moves": ("denied", "allowed", "listed"),
    "other": ("other",),
}
FIELD_OF = {way: field for field, ways in WAYS.items() for way in ways} | {"leather_due": "leather"}


class Flow(NamedTuple):
    reads: Fields
    writes: Fields


def _flow(reads: str, writes: str) -> Flow:
    return Flow(frozenset(reads.split()), frozenset(writes.split()))


STEPS = {
    "actions": _flow("turn leather", "moves"),
    "offer": _flow("circle", "moves"),
    "afford": _flow("buttons", "moves"),
    **dict.fromkeys(["fit", "fit_leather"], _flow("quilt", "moves")),
    "may_lie": _flow("", "moves"),
    "take": _flow("", "circle"),
    "pay": _flow("", "buttons"),
    "sew": _flow("leather", "quilt"),
    **dict.fromkeys(["tile", "square", "looks_at", "region"], _flow("quilt", "tile")),
    "move": _flow("", "time"),
    **dict.fromkeys(["wages", "paydays"], _flow("time", "buttons")),
    "collect": _flow("income", "buttons"),
    "leather": _flow("time", "leather"),
    "pick_up": _flow("quilt", "leather"),
    **dict.fromkeys(["end", "whose_turn"], _flow("time leather", "turn")),
    "score": _flow("buttons tile quilt", "scores winner"),
    "scores": _flow("turn", "scores winner"),
    **dict.fromkeys(["winner", "tie"], _flow("scores turn", "winner")),
    "convention": _flow("", "quilt moves"),
    # These handle whole positions, so only the replies tell which fields a change to them concerns.
    **dict.fromkeys(["set_up", "make", "reports"], _flow("", "")),
}
FIGURES = {
    "start_buttons": STEPS["pay"],
    "last_space": STEPS["move"],
    "paydays": _flow("time income", "buttons"),
    "leather": STEPS["leather"],
    "offer_size": STEPS["offer"],
    "tile_side": STEPS["square"],
    "tile_points": STEPS["score"],
    "empty_penalty": STEPS["score"],
    "cost": _flow("", "buttons moves"),
    "time": STEPS["move"],
    "income": _flow("", "income"),
    "shape": _flow("", "quilt moves"),
    "patch": _flow("", "circle moves"),
}


def steps_writing(*fields: str) -> frozenset[str]:
    """Those that write nothing else."""
    return frozenset(name for name, flow in STEPS.items() if flow.writes and flow.writes <= set(fields))


LEGALITY, RESULT = steps_writing("moves"), steps_writing(*OF_RESULT)
_READS = {name: frozenset().union(*(f.reads for f in STEPS.values() if name in f.writes)) for name in FIELDS}


def joined(flows: Iterable[Flow]) -> Flow:
    reads, writes = zip(*flows, strict=True)
    return Flow(frozenset().union(*reads), frozenset().union(*writes))


@cache
def with_causes(fields: Fields, reported: Fields) -> Fields:
    """A field that the engine does not report is known only as well as those that it is made from."""
    more = fields.union(*(_READS[field] for field in fields - reported))
    return fields if more == fields else with_causes(more, reported)


@cache
def with_effects(fields: Fields, reported: Fields) -> Fields:
    """A field that the engine does not report shows in those that read it."""
    more = fields.union(field for field in FIELDS if _READS[field] & (fields - reported))
    return fields if more == fields else with_effects(more, reported)


@cache
def read_by(field: str, reported: Fields) -> Fields:
    return with_causes(_READS[field], reported) - {field}


@cache
def hidden_by(field: str, reported: Fields) -> Fields:
    """The fields that cannot be trusted once this one is wrong: it may itself show a fault in an unreported one."""
    suspects = read_by(field, reported) - reported
    later = FIELDS[FIELDS.index(field) + 1 :]
    return frozenset(
        other
        for other in FIELDS
        if field in read_by(other, reported) or (other in later and suspects & _READS[other])
    )
