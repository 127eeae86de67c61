"""A failure as an engine's standard input, and the right replies to that."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from msgspec import UNSET

from patchwork_ref.conformance.model.moment import Moment, moments_of
from patchwork_ref.conformance.model.script import Script
from patchwork_ref.conformance.model.trace import Trace
from patchwork_ref.conformance.protocol.dialect import Dialect
from patchwork_ref.conformance.protocol.messages import HELLO
from patchwork_ref.conformance.report import Failure
from patchwork_ref.formats.states import PlayerView, StateView, state_to_json
from patchwork_ref.game.refusals import refusal
from patchwork_ref.game.rules import legal_moves

_REQUIRED = StateView(turn=0, players=(PlayerView(time=0, buttons=0),) * 2)


def dump_of(failure: Failure, dialect: Dialect) -> tuple[str, str]:
    """The requests and the replies, as JSON Lines."""
    traces = failure.traces or [Trace(case.start, (), requests=list(case.requests)) for case in failure.cases]
    views = [reply for trace in traces for reply in trace.replies if isinstance(reply, StateView)]
    exchange = [(HELLO, dict[str, object]())]
    for trace in traces:
        lines = [dialect.request(trace.start, request, trace.sending) for request in trace.requests]
        exchange += zip(lines, chain(_right_replies(trace, views, dialect), repeat({})), strict=False)
    return "".join(f"{line}\n" for line, _ in exchange), "".join(
        f"{json.dumps(reply)}\n" for _, reply in exchange
    )


def _right_replies(trace: Trace, views: Sequence[StateView], dialect: Dialect) -> Iterator[dict[str, object]]:
    """They end where the rules give none: at once after a deal, and at a move that only a fault made legal."""
    start, script = trace.start, trace.script
    if start.position:
        start = start._replace(position=start.position._replace(state=start.record().states()[0]))
    if start.is_dealt or not start.ruleset.patch.keys() >= set(start.circle):
        return
    for moment in moments_of(Script(start, script.requests)):
        own = trace.replies[moment.index] if moment.index < len(trace.replies) else None
        if moment.request == "moves":
            yield {"moves": list(map(dialect.own_text, legal_moves(moment.after)))}
        elif moment.request == "probe" and moment.move:
            yield {"illegal": str(refusal(moment.before, moment.move))}
        else:
            like = own if isinstance(own, StateView) else views[0] if views else _REQUIRED
            yield {"state": _state(moment, like, dialect)}


def _state(moment: Moment, like: StateView, dialect: Dialect) -> dict[str, object]:
    """Only the fields that the engine reports, and that are compared."""
    state = state_to_json(moment.after) | {"circle": dialect.own(moment.after.circle)}
    players = state.pop("players")
    assert isinstance(players, list)
    names = ("turn", "leather_due") if moment.after.leather_due else state
    shown = {name: state[name] for name in names if getattr(like, name) is not UNSET}
    if not moment.after.leather_due:
        shown["players"] = [
            {name: value for name, value in player.items() if getattr(view, name) is not UNSET}
            for player, view in zip(players, like.players, strict=True)
        ]
    return shown
