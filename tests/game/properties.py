"""What must hold of every game. Each takes `play`, so that a broken engine can stand in for the real one."""

import pickle
from itertools import accumulate
from random import Random

import pytest

from patchwork_ref import Advance, Buy, Cell, IllegalMove, Leather, legal_moves, new_game, parse_move, scores
from patchwork_ref.conformance.model.illegal import near_misses
from tests.game.naive import naive_moves

PAYDAYS = range(5, 54, 6)


def replay(record, play):
    return list(accumulate(record.moves, play, initial=new_game(record.circle, ruleset=record.ruleset)))


def steps(record, play):
    states = replay(record, play)
    return zip(states, record.moves, states[1:], strict=False)


@pytest.mark.rules(
    "advance.buttons", "buy.pay", "income.whole-quilt", "income.each-payday", "end.advance-pay"
)
def buttons_match_a_ledger(record, play):
    cash, owned = [5, 5], [[], []]
    for before, move, after in steps(record, play):
        seat = before.turn
        if isinstance(move, Buy):
            owned[seat].append(record.ruleset.patch[move.patch])
            cash[seat] -= owned[seat][-1].cost
            assert cash[seat] >= 0
        for space in range(before.players[seat].time + 1, after.players[seat].time + 1):
            cash[seat] += isinstance(move, Advance) + (space in PAYDAYS) * sum(p.income for p in owned[seat])
        assert [player.buttons for player in after.players] == cash


@pytest.mark.rules("buy.time", "end.token-stops")
def time_never_goes_back(record, play):
    for before, _, after in steps(record, play):
        assert all(old.time <= new.time <= 53 for old, new in zip(before.players, after.players, strict=True))


@pytest.mark.rules("turn.behind-moves", "turn.again", "turn.top-moves", "leather.at-once")
def the_rear_token_moves(record, play):
    stack = [1, 0]
    for before, _, after in steps(record, play):
        stack.sort(key=lambda seat: seat == before.turn)
        rear = min(reversed(stack), key=lambda seat: after.players[seat].time)
        home = after.players[rear].time == 53
        assert after.turn == (before.turn if after.leather_due else None if home else rear)


@pytest.mark.rules("place.permanent", "place.named-cells", "turn.opponent-untouched")
def quilts_grow_by_the_cells_named(record, play):
    covered = [[], []]
    for before, move, after in steps(record, play):
        covered[before.turn] += getattr(move, "cells", ()) or (
            [move.cell] if isinstance(move, Leather) else []
        )
        assert [player.quilt.cells() for player in after.players] == list(map(sorted, covered))


@pytest.mark.rules("buy.patch-leaves", "buy.token-moves", "buy.wraps")
def every_patch_is_in_one_place(record, play):
    bought = []
    for _, move, after in steps(record, play):
        bought += [move.patch] if isinstance(move, Buy) else []
        start = record.circle.index(bought[-1]) if bought else 0
        ring = record.circle[start:] + record.circle[:start]
        assert after.circle == tuple(patch for patch in ring if patch not in bought)


@pytest.mark.rules(
    "buy.next-three", "buy.afford", "buy.must-fit", "place.no-overlap", "place.rotate", "place.reflect"
)
def a_move_plays_exactly_if_listed(record, play):
    rng = Random(0)
    for state in replay(record, play)[::-5]:
        listed = legal_moves(state)
        assert sorted(map(str, listed)) == sorted(naive_moves(state))
        tries = near_misses(state, rng) + rng.sample(listed, min(len(listed), 10))
        tries += [Buy(n, rng.choice(record.ruleset.patch[n].shape.placements)) for n in state.circle[:5]]
        for move in tries:
            try:
                played = bool(play(state, move))
            except IllegalMove:
                played = False
            assert played == (move in listed)


@pytest.mark.rules("end.both-home", "advance.always-allowed", "leather.full-quilt")
def every_game_ends(record, play):
    state = replay(record, play)[-1]
    for _ in range(2 * 53 + 5):
        if not state.is_over:
            assert legal_moves(state)
            state = play(state, legal_moves(state)[-1])
    assert state.is_over
    assert scores(state)


def _turned(cell, turns, flip):
    row, column = cell.row, 8 - cell.column if flip else cell.column
    for _ in range(turns):
        row, column = column, 8 - row
    return Cell(row, column)


@pytest.mark.rules("place.edges", "tile.any-square")
def symmetries_change_nothing(record, play):
    def figures(state):
        players = [(player.time, player.buttons, player.income) for player in state.players]
        return players, state.turn, state.tile, state.circle, scores(state), len(legal_moves(state))

    for turns, flip in ((turns, flip) for turns in range(4) for flip in (False, True)):
        twin = new_game(record.circle, ruleset=record.ruleset)
        for _, move, after in steps(record, play):
            if isinstance(move, Buy):
                move = Buy(move.patch, tuple(_turned(cell, turns, flip) for cell in move.cells))
            twin = play(twin, Leather(_turned(move.cell, turns, flip)) if isinstance(move, Leather) else move)
            assert figures(twin) == figures(after)


def old_states_stay_unchanged(record, play):
    state, history = new_game(record.circle, ruleset=record.ruleset), []
    for move in record.moves:
        history.append((state, str(state), hash(state)))
        state = play(state, move)
    assert all((str(old), hash(old)) == (text, code) for old, text, code in history)


def values_round_trip(record, play):
    for _, move, after in steps(record, play):
        words = str(move).upper().split()
        assert parse_move("  ".join(words[:2] + words[:1:-1])) == move
        assert pickle.loads(pickle.dumps((move, after))) == (move, after)
        assert str(parse_move(str(move))) == str(move)


PROPERTIES = [
    buttons_match_a_ledger,
    time_never_goes_back,
    the_rear_token_moves,
    quilts_grow_by_the_cells_named,
    every_patch_is_in_one_place,
    a_move_plays_exactly_if_listed,
    every_game_ends,
    symmetries_change_nothing,
    old_states_stay_unchanged,
    values_round_trip,
]
