"""Engines with one wrong entry fail, and in the very game that is stored as showing it."""

from functools import cache, partial
from itertools import islice

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.catalogue.enumerated import KINDS, numbered
from patchwork_ref.conformance.protocol.transport import InProcess
from patchwork_ref.conformance.runner import Options, check
from patchwork_ref.conformance.suite.passages import chains
from patchwork_ref.conformance.suite.stored import batches
from tools.faults import planting
from tools.faults.members import COUNT, limited, members
from tools.faults.planting import PLANTERS, Engine, Game


@cache
def witnesses():
    found = {}
    for chain in chains(script for batch in batches(load_ruleset(), True) for script in batch):
        for name, numbers in chain[-1].cover.entries.items():
            entries = numbered(KINDS[name], load_ruleset())
            for number in numbers:
                found.setdefault((name, entries[number]), chain)
    return found


def replies(engine, chain, features):
    for script in (script for script in chain if script.needs <= set(features)):
        for ask in (ask for ask in script.asks if ask.suits(features)):
            request = {"cmd": ask.kind, "ruleset": "original"}
            if ask.move:
                request = {"cmd": "play", "move": str(ask.move)}
            reply = engine(request | ({"circle": script.circle} if ask.kind == "start" else {}))
            yield set(reply["moves"]) if "moves" in reply else repr(reply.get("state"))


def is_exposed(member):
    chain = witnesses()[member.kind, member.entry]
    right = limited(Engine(), member.features, member.has_every_field)
    pairs = zip(
        *(replies(engine, chain, member.features) for engine in (right, member.engine())), strict=True
    )
    return any(expected != actual for expected, actual in pairs)


def test_each_kind_can_be_planted():
    assert PLANTERS.keys() == KINDS.keys()


def test_each_seeded_member_is_exposed_by_its_own_game():
    assert [member for member in islice(members(), COUNT) if not is_exposed(member)] == []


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
        (planting.in_play(planting.cell_ignored(False, (8, 0))), ("rejects",), "place.no-overlap"),
        (LeatherWraps, ("rejects",), "leather.one-cell"),
        (ListOutlivesUndo, ("moves", "undo"), "protocol.undo"),
        (SnapshotComesFirst, ("rejects", "undo"), "protocol.undo"),
        (KeyLacksTheQuilt, ("moves",), "setup.fresh-start"),
    ],
    ids=["mask", "overlap", "wrap", "stale list", "early snapshot", "short key"],
)
def test_a_fast_engines_mistake_fails_a_run(engine, features, rule):
    report = check(partial(InProcess, lambda: limited(engine(), features)), Options(games=0, fail_fast=True))
    assert [failure.rule[: len(rule)] for failure in report.failures] == [rule]
