"""The protocol. A breach names its own rule. `verdict/suspects.py` says when a wrong reply may break one."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from patchwork_ref.conformance.catalogue.goals import Goal, Goals, needed, once, sign
from patchwork_ref.conformance.model.moment import Moment


def _moves_on(moments: Sequence[Moment], wanted: Collection[Goal]) -> Iterator[Goal]:
    """A list or a refusal that is followed by another in a later position."""
    if any(one.previous is not other.previous for one, other in pairwise(moments)):
        yield from wanted


for _name in ("answers", "flush", "stays-up", "one-line", "reply-fields", "repeatable", "exits"):
    needed(f"protocol.{_name}", sign("reply", "turn", cases=once))
needed("protocol.player-numbers", sign("reply", "overtakes"))
needed(
    "protocol.game-unchanged",
    Goals("a game that goes on after a question", "allowed", lambda ruleset: [()], _moves_on),
)
needed("protocol.load", sign("reply", "load", cases=once))
