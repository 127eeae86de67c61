"""Hand-built traces: the right replies to a script, with the last one changed."""

import msgspec

from patchwork_ref import legal_moves, parse_move, state_to_json
from patchwork_ref.conformance.model.moment import moments_of
from patchwork_ref.conformance.model.script import MOVES, UNDO, Request, Start, script_of
from patchwork_ref.conformance.model.trace import Listed, Trace
from patchwork_ref.conformance.model.variant import REFERENCE
from patchwork_ref.conformance.verdict.compare import compare
from patchwork_ref.formats.states import StateView
from tests.helpers import game

FEATURES = ("moves", "rejects", "undo")


def request(word):
    if word in ("moves", "undo"):
        return {"moves": MOVES, "undo": UNDO}[word]
    return Request("probe" if word.startswith("not ") else "play", parse_move(word.removeprefix("not ")))


def script(first_patches, *words):
    """Each word is a move, `not` and a move, `moves` or `undo`."""
    setup = game(first_patches)
    return script_of(Start(setup.ruleset, setup.circle), map(request, words))


def right_reply(moment):
    if moment.request == "moves":
        return list(map(str, legal_moves(moment.after)))
    return "illegal" if moment.request == "probe" else state_to_json(moment.after)


def trace_of(script, last=None, every=None, features=FEATURES):
    """`last` and `every` take a moment and its right reply, as JSON, and give the engine's."""
    trace = Trace(script.start, features, requests=list(script.requests), follows=script.follows)
    for moment in moments_of(script):
        reply = right_reply(moment)
        for change in filter(None, [moment.index == len(script.requests) - 1 and last, every]):
            reply = change(moment, reply)
        if isinstance(reply, dict):
            reply = msgspec.json.decode(msgspec.json.encode(reply), type=StateView)
        trace.replies.append(Listed(reply) if isinstance(reply, list) else reply)
    return trace


def compared(script, last=None, every=None, features=FEATURES):
    return compare(REFERENCE, trace_of(script, last, every, features))


def mover(**fields):
    return lambda moment, reply: _with_player(reply, moment.before.mover, fields)


def opponent(**fields):
    return lambda moment, reply: _with_player(reply, 1 - moment.before.mover, fields)


def _with_player(reply, seat, fields):
    reply["players"][seat] |= fields
    return reply


def state(**fields):
    return lambda moment, reply: reply | fields


def replying(reply):
    return lambda moment, right: reply


def without(*names, when=lambda moment: True):
    def change(moment, reply):
        for part in [reply, *reply["players"]] if isinstance(reply, dict) and when(moment) else ():
            for name in names:
                part.pop(name, None)
        return reply

    return change
