import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from patchwork_ref import (
    Buy,
    IllegalMove,
    Quilt,
    Record,
    legal_moves,
    play,
    scores,
    state_to_json,
    strategies,
)
from patchwork_ref.conformance.suite.generate import any_style
from patchwork_ref.conformance.suite.stored import shipped_games
from patchwork_ref.game import moves
from patchwork_ref.game.steps import Steps
from tests.game import properties as p
from tools.faults.engines import edited, load


@pytest.mark.parametrize("tight", [False, True], ids=["any", "tight"])
@settings(max_examples=25)
@given(data=st.data())
def test_the_properties_of_a_game(tight, data):
    record = data.draw(strategies.games(tight=tight, finished=data.draw(st.booleans())))
    for holds in p.PROPERTIES:
        holds(record, play)


def test_tight_games_earn_the_tile():
    games, unshrunk = (
        strategies.states(tight=True, finished=True),
        settings(max_examples=2000, phases=[Phase.generate]),
    )
    state = find(games, lambda state: state.tile is not None, settings=unshrunk)
    assert state.is_over


def patched(name, change):
    """Breaks one step of the engine."""

    def install(monkeypatch):
        real = getattr(Steps, name)
        monkeypatch.setattr(Steps, name, lambda *arguments: change(real, *arguments))
        return play

    return install


def afterwards(change):
    return lambda monkeypatch: lambda state, move: change(state, move, play(state, move))


def with_mover(after, **changes):
    players = [
        player._replace(**changes) if seat == after.last_mover else player
        for seat, player in enumerate(after.players)
    ]
    return after._replace(players=tuple(players))


def forgiving(monkeypatch):
    def lenient(state, move):
        try:
            return play(state, move)
        except IllegalMove:
            return state

    return lenient


def scribble(before, move, after):
    if after.is_over:
        object.__setattr__(before.players[0].quilt, "bits", 0)
    return after


def forgetful_notation(monkeypatch):
    monkeypatch.setattr(moves.Buy, "__str__", lambda move: f"buy {move.patch} {move.cells[0]}")
    return play


BREAKAGES = {
    p.buttons_match_a_ledger: patched("collect", lambda real, *a: 2 * real(*a)),
    p.time_never_goes_back: afterwards(lambda b, m, a: with_mover(a, time=54) if a.is_over else a),
    p.the_rear_token_moves: afterwards(lambda b, m, a: a._replace(turn=0) if a.is_over else a),
    p.quilts_grow_by_the_cells_named: afterwards(
        lambda b, m, a: with_mover(a, quilt=Quilt()) if a.is_over else a
    ),
    p.every_patch_is_in_one_place: afterwards(
        lambda b, m, a: a._replace(circle=b.circle) if isinstance(m, Buy) and a.is_over else a
    ),
    p.a_move_plays_exactly_if_listed: forgiving,
    p.every_game_ends: patched("end", lambda real, *a: False),
    p.symmetries_change_nothing: patched(
        "tile",
        lambda real, steps, state, seat, quilt: (
            real(steps, state, seat, quilt) if quilt.rows[0][0] == "#" else state.tile
        ),
    ),
    p.old_states_stay_unchanged: afterwards(scribble),
    p.values_round_trip: forgetful_notation,
}


@pytest.mark.parametrize("holds", p.PROPERTIES)
def test_property_fails_on_a_broken_engine(holds, monkeypatch):
    games = shipped_games("original")
    broken = BREAKAGES[holds](monkeypatch)
    with pytest.raises(AssertionError):
        for record in games:
            holds(record, broken)


class WholeGames(RuleBasedStateMachine):
    """Plays in step with the example engine, which shares no code with the reference."""

    @initialize(start=strategies.games().filter(lambda game: game.ruleset.name in EDITIONS))
    def begin(self, start):
        self.start, self.moves, self.states = start, list(start.moves), start.states()
        self.twin = load(SOURCE)
        self.rewind(0)

    @rule(back=st.integers(0, 3))
    def rewind(self, back):
        keep = max(0, len(self.moves) - back)
        del self.moves[keep:], self.states[keep + 1 :]
        self.reply = self.twin(
            {"cmd": "start", "ruleset": self.start.ruleset.name, "circle": self.start.circle}
        )
        for move in self.moves:
            self.reply = self.twin({"cmd": "play", "move": str(move)})

    @precondition(lambda self: not self.states[-1].is_over)
    @rule(rng=st.randoms(use_true_random=True), count=st.integers(1, 8))
    def play_on(self, rng, count):
        style = any_style(self.start.ruleset, rng)
        for _ in range(count):
            if not self.states[-1].is_over:
                self.moves.append(style(self.states[-1], legal_moves(self.states[-1]), rng))
                self.states.append(play(self.states[-1], self.moves[-1]))
                self.reply = self.twin({"cmd": "play", "move": str(self.moves[-1])})

    @invariant()
    def engines_agree(self):
        state = self.states[-1]
        assert self.reply["state"] == state_to_json(state)
        assert sorted(self.twin({"cmd": "moves"})["moves"]) == sorted(map(str, legal_moves(state)))
        assert (scores(state) is None) == bool(legal_moves(state))

    @invariant()
    def ledgers_balance(self):
        record = Record(self.start.ruleset, self.start.circle, tuple(self.moves))
        p.buttons_match_a_ledger(record, play)
        p.the_rear_token_moves(record, play)
        assert record.states() == self.states


# The example engine knows the editions that differ in their leather.
EDITIONS = ("original", "revised")
SOURCE = edited(())
TestWholeGames = WholeGames.TestCase
TestWholeGames.settings = settings(max_examples=15, stateful_step_count=25)
