"""What the rulebook says of one turn, or of a new game. Each property names the examples that it is tried on."""

import pytest
from hypothesis import strategies as st

from patchwork_ref import (
    Advance,
    Buy,
    IllegalMove,
    Leather,
    legal_moves,
    new_game,
    scores,
    strategies,
    winner,
)
from tests.game.built import (
    BOARD,
    FORBIDDEN,
    LAST,
    LEATHER,
    SQUARES,
    covered,
    has_square,
    last_turns,
    near,
    onto_leather_with_a_full_quilt,
    points,
    turns,
)

PAYDAYS = {5, 11, 17, 23, 29, 35, 41, 47, 53}
# Each corner has a strategy of its own, with the number of examples, so that no corner depends on luck.
EXAMPLES = {
    "circles": [(strategies.circles(), 10)],
    "turns": [
        (turns(), 300),
        (turns([Buy]), 200),
        (turns([Advance], st.sampled_from([4, 10, 22, 40, 46]), st.just(6)), 15),
        (turns([Advance], st.integers(47, 52), st.just(6)), 15),
        *((near(square), 30) for square in SQUARES),
        (onto_leather_with_a_full_quilt(), 15),
    ],
    "forbidden turns": [(strategy, 30) for strategy in FORBIDDEN.values()],
    "last turns": [(last_turns(), 80)],
}
PROPERTIES = {name: [] for name in EXAMPLES}


def of(examples):
    def register(holds):
        PROPERTIES[examples].append(holds)
        return holds

    return register


def is_played(turn):
    try:
        return bool(turn.after)
    except IllegalMove:
        return False


@of("circles")
@pytest.mark.rules(
    "setup.buttons",
    "setup.time",
    "setup.empty-quilts",
    "setup.first-player",
    "setup.circle",
    "setup.fresh-start",
    "leather.spaces",
    "patch.ids",
)
def every_game_starts_alike(circle):
    for edition, leather in LEATHER.items():
        state = new_game(circle, ruleset=edition)
        assert [(p.time, p.buttons, p.income, covered(p.quilt)) for p in state.players] == [
            (0, 5, 0, set())
        ] * 2
        assert (state.turn, state.tile, state.leather_due, state.leather) == (0, None, False, leather)
        assert (state.circle, sorted(state.circle)) == (circle, list(range(1, 34)))
        assert Advance() in legal_moves(state)


@of("turns")
@pytest.mark.rules(
    "advance.always-allowed",
    "buy.next-three",
    "buy.last-patches",
    "buy.exact-price",
    "end.overshoot-buy",
    "patch.shape",
    "place.rotate",
    "place.reflect",
    "place.edges",
    "place.anywhere",
)
def a_legal_move_is_listed_and_played(turn):
    assert turn.move in legal_moves(turn.before)
    assert is_played(turn)


@of("forbidden turns")
@pytest.mark.rules(
    "buy.next-three",
    "buy.afford",
    "buy.pay-first",
    "buy.must-fit",
    "place.whole-shape",
    "place.on-quilt",
    "place.no-overlap",
    "leather.at-once",
    "leather.only-when-due",
    "leather.one-cell",
    "end.no-more-moves",
)
def a_forbidden_move_is_neither(turn):
    assert turn.move not in legal_moves(turn.before)
    assert not is_played(turn)


@of("turns")
@pytest.mark.rules("advance.past-opponent", "buy.time", "patch.time", "end.token-stops")
def the_token_moves_just_so_far(turn):
    old, new = turn.mover
    if isinstance(turn.move, Leather):
        assert new.time == old.time
    elif isinstance(turn.move, Advance):
        assert new.time == min(turn.opponent.time + 1, LAST)
    else:
        assert new.time == min(old.time + turn.patch.time, LAST)


@of("turns")
@pytest.mark.rules(
    "advance.buttons",
    "end.advance-pay",
    "buy.pay",
    "patch.cost",
    "patch.income",
    "tile.not-buttons",
    "income.paydays",
    "income.landing",
    "income.passing",
    "income.once",
    "income.either-action",
    "income.each-player",
    "income.whole-quilt",
    "income.new-patch-counts",
    "income.each-payday",
)
def buttons_come_from_spaces_and_paydays_and_go_on_patches(turn):
    old, new = turn.mover
    assert new.income == old.income + (turn.patch.income if turn.patch else 0)
    traded = -turn.patch.cost if turn.patch else len(turn.spaces)
    assert new.buttons == old.buttons + traded + new.income * len(turn.spaces & PAYDAYS)


@of("turns")
@pytest.mark.rules("place.named-cells", "place.permanent", "turn.opponent-untouched")
def only_the_named_cells_are_sewn_and_the_opponent_is_left_alone(turn):
    old, new = turn.mover
    assert covered(new.quilt) == covered(old.quilt) | turn.cells
    assert turn.after.players[1 - turn.seat] == turn.opponent


@of("turns")
@pytest.mark.rules("buy.token-moves", "buy.patch-leaves", "buy.wraps", "advance.nothing-else")
def the_neutral_token_takes_the_place_of_the_patch(turn):
    ring = list(turn.before.circle)
    if turn.patch:
        while (passed := ring.pop(0)) != turn.patch.id:
            ring.append(passed)
    assert list(turn.after.circle) == ring


@of("turns")
@pytest.mark.rules(
    "leather.landing", "leather.passing", "leather.either-action", "leather.first-only", "leather.full-quilt"
)
def the_first_to_reach_leather_takes_it_and_sews_it_if_there_is_room(turn):
    reached = turn.spaces.intersection(turn.before.leather)
    assert set(turn.after.leather) == set(turn.before.leather) - reached
    assert turn.after.leather_due == (bool(reached) and covered(turn.mover[1].quilt) != BOARD)


@of("turns")
@pytest.mark.rules("tile.award", "tile.any-square", "tile.complete", "tile.by-leather", "tile.first-only")
def the_first_full_square_takes_the_tile_for_good(turn):
    is_earned = turn.before.tile is None and has_square(covered(turn.mover[1].quilt))
    assert turn.after.tile == (turn.seat if is_earned else turn.before.tile)


@of("turns")
@pytest.mark.rules(
    "turn.behind-moves", "turn.again", "turn.top-moves", "turn.after-leather", "end.both-home", "score.at-end"
)
def the_rear_token_moves_until_both_are_home(turn):
    after, own, other = turn.after, turn.mover[1].time, turn.opponent.time
    is_over = own == other == LAST
    assert (after.is_over, scores(after) is not None, winner(after) is not None) == (is_over,) * 3
    if not is_over:
        is_behind_or_on_top = own <= other
        assert after.turn == (turn.seat if after.leather_due or is_behind_or_on_top else 1 - turn.seat)


@of("last turns")
@pytest.mark.rules("score.buttons", "score.empty-cells", "score.tile", "score.negative")
def a_score_is_buttons_and_the_tile_less_two_for_each_empty_cell(turn):
    assert scores(turn.after) == (points(turn.after, 0), points(turn.after, 1))


@of("last turns")
@pytest.mark.rules("score.winner", "score.tie")
def the_higher_score_wins_or_else_the_first_one_home(turn):
    last_home, first_home = turn.seat, 1 - turn.seat
    has_more = points(turn.after, last_home) > points(turn.after, first_home)
    assert winner(turn.after) == (last_home if has_more else first_home)
