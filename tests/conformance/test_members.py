"""An engine that is wrong about one goal answers wrongly in the first script that meets it, and fails a run."""

from functools import partial
from itertools import islice
from random import Random

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.model.script import chains
from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.protocol.transport import InProcess
from patchwork_ref.conformance.report.export import whole_games
from patchwork_ref.conformance.runner import check
from patchwork_ref.conformance.suite.one_move import each_overlap
from patchwork_ref.conformance.suite.positions import Builder
from patchwork_ref.conformance.suite.wanted import met_by, rightly_answered
from patchwork_ref.formats.states import state_to_json
from tools.faults import planting
from tools.faults.members import SORTS, limited, members
from tools.faults.planting import PLANTERS, Engine, Game
from tools.search.goals import as_sent

OF_EACH_SORT = 2


def first_chains(planted):
    """For each member, the first chain that its engine is sent and that meets its goal."""
    ruleset, left = load_ruleset(), set(planted)
    for chain in chains([*whole_games(ruleset), *each_overlap(Builder(ruleset, ruleset, Random(0)))]):
        sent_to = [m for m in left if all(script.needs <= set(m.features) for script in chain)]
        wanted = {}
        for member in sent_to:
            wanted.setdefault(SORTS[member.sort], set()).add(member.goal)
        met = met_by(rightly_answered(chain), wanted) if wanted else {}
        for member in sent_to:
            if member.goal in met.get(SORTS[member.sort], ()):
                left.remove(member)
                yield member, as_sent(chain, member.features)


def replies(engine, chain):
    for script in chain:
        for kind, move, _ in script.requests:
            request = {"cmd": "play", "move": str(move)} if move else {"cmd": kind, "ruleset": "original"}
            if kind == "start":
                request["circle"] = script.start.circle
            elif kind == "load":
                request["state"] = state_to_json(script.start.position.state)
            reply = engine(request)
            yield set(reply["moves"]) if "moves" in reply else repr(reply.get("state"))


def is_exposed(member, chain):
    right = limited(Engine(), member.features, member.has_every_field)
    pairs = zip(replies(right, chain), replies(member.engine(), chain), strict=True)
    return any(expected != actual for expected, actual in pairs)


def test_each_sort_can_be_planted():
    assert PLANTERS.keys() == SORTS.keys()


def test_each_seeded_member_is_exposed_by_its_own_script():
    planted = set(islice(members(), OF_EACH_SORT * len(SORTS)))
    assert planted - {member for member, chain in first_chains(planted) if is_exposed(member, chain)} == set()


class Wrapping(Game):
    def play(self, kind, patch, cells):
        if kind == "leather":
            cells = frozenset((row % 9 if row == -1 else row, column) for row, column in cells)
        return super().play(kind, patch, cells)


class LeatherWraps(Engine):
    rules = Wrapping


class ListOutlivesUndo(Engine):
    listed = None

    def __call__(self, request):
        if request["cmd"] == "moves":
            self.listed = self.listed or super().__call__(request)
            return self.listed
        if request["cmd"] != "undo":
            self.listed = None
        return super().__call__(request)


class SnapshotComesFirst(Engine):
    def __call__(self, request):
        reply = super().__call__(request)
        if "illegal" in reply:
            self.earlier.append(self.game.clone())
        return reply


class KeyLacksTheQuilt(Engine):
    def __init__(self):
        super().__init__()
        self.lists = {}

    def __call__(self, request):
        if request["cmd"] != "moves":
            return super().__call__(request)
        game = self.game
        key = (game.turn, game.due, game.over, *game.circle, *((p.time, p.buttons) for p in game.players))
        return self.lists.setdefault(key, super().__call__(request))


@pytest.mark.parametrize(
    ("engine", "features", "rule"),
    [
        (planting.mask((4, (2, 6))), (), "tile."),
        (LeatherWraps, ("rejects",), "leather.one-cell"),
        (ListOutlivesUndo, ("moves", "undo"), "protocol.undo"),
        (SnapshotComesFirst, ("rejects", "undo"), "protocol.undo"),
        (KeyLacksTheQuilt, ("moves",), "setup.fresh-start"),
    ],
    ids=["mask", "wrap", "stale list", "early snapshot", "short key"],
)
def test_a_fast_engines_mistake_fails_a_run(engine, features, rule):
    report = check(partial(InProcess, lambda: limited(engine(), features)), Options(games=0, fail_fast=True))
    assert [failure.rule[: len(rule)] for failure in report.failures] == [rule]
