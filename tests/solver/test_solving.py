"""The solver, and each of its reductions, against plain minimax over every legal move."""

import json
from functools import cache
from itertools import product
from random import Random

import pytest
from jsonschema import Draft202012Validator

from patchwork_ref import (
    Advance,
    Player,
    Quilt,
    State,
    legal_moves,
    load_ruleset,
    new_game,
    play,
    position_key,
    scores,
    solve,
    winner,
)
from patchwork_ref.conformance.suite.generate import generated_game
from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.positions import why_not_playable
from patchwork_ref.formats.records import record_from
from patchwork_ref.formats.rulesets import ruleset_from_json
from patchwork_ref.game.quilt import ALL_BITS, bits_of
from patchwork_ref.solver import clock, search
from patchwork_ref.solver.actions import actions
from patchwork_ref.solver.clock import Clock
from patchwork_ref.solver.packing import Packer, Unsewn
from patchwork_ref.solver.placing import placings
from patchwork_ref.solver.solving import Solver
from patchwork_ref.solver.values import Prospects

ORIGINAL = load_ruleset()
# One move can take several leathers, and the last lies on the last space.
ODD = ruleset_from_json(
    {
        "name": "odd",
        "paydays": [49, 50, 53],
        "leather": [50, 51, 53],
        "tile_points": 3,
        "empty_penalty": 5,
        "offer_size": 2,
    }
)


@cache
def minimax(state):
    """The margin, and whether player 0 gets home first."""
    if state.is_over:
        first, second = scores(state)
        return first - second, state.last_mover == 1
    return best_of(state, legal_moves(state))


def best_of(state, moves):
    return (min if state.turn else max)(minimax(play(state, move)) for move in moves)


def value_of(state):
    margin, home_first = minimax(state)
    return 2 * margin + home_first


def holed_quilt(rng, patches):
    """Full but for some overlapping holes, each in the shape of a patch, so that places compete."""
    empty = bits_of(rng.choice(rng.choice(patches).shape.placements))
    for _ in range(rng.randint(0, 2)):
        places = map(bits_of, rng.choice(patches).shape.placements)
        empty |= rng.choice([place for place in places if place & empty])
    return Quilt(ALL_BITS ^ (empty | 1 << rng.randrange(81)))


def built(rng):
    """Small enough for minimax. Nobody has a square, so in most the tile is there to be won."""
    rules = rng.choice([ORIGINAL, ORIGINAL, load_ruleset("halloween"), ODD])
    patches = rng.sample(rules.patches[:13], rng.randint(2, 5))
    times = [rng.randint(46, 52), rng.randint(46, 53)]
    rng.shuffle(times)
    players = []
    for time in times:
        while (quilt := holed_quilt(rng, patches)).has_square(7) or quilt.empty_cells > 9:
            pass
        players.append(Player(time, rng.randint(0, 9), rng.randint(0, 3), quilt))
    turn = rng.choice([seat for seat in (0, 1) if times[seat] == min(times)])
    leather = tuple(space for space in rules.leather if space > max(times))
    circle, tile = tuple(patch.id for patch in patches), rng.choice([None, None, None, 0, 1])
    return State(rules, tuple(players), circle, leather, tile, turn, turn, rng.choice([0, 0, 0, 1]))


def played(rng):
    """The earliest position of a real game that minimax can manage."""
    states, size = generated_game(ORIGINAL, rng).states(), 1
    while (size := size * max(1, len(legal_moves(states[-2])))) < 300 and min(
        p.time for p in states[-2].players
    ) > 48:
        states.pop()
    return states[-1]


@pytest.fixture(scope="module")
def positions():
    yield [*(built(Random(seed)) for seed in range(400)), *(played(Random(seed)) for seed in range(20))]
    minimax.cache_clear()


@pytest.mark.parametrize("generation", [search.GENERATION, 3])
def test_the_result_and_the_line_are_those_of_minimax(positions, generation, monkeypatch):
    monkeypatch.setattr(search, "GENERATION", generation)
    tiles = ties = 0
    for state in positions:
        assert why_not_playable(state) is None
        solution = solve(state)
        line = record_from(state, *solution.moves).states()
        assert line[-1].is_over
        assert {minimax(later) for later in line} == {minimax(state)}, position_key(state)
        assert (solution.margin, solution.winner) == (minimax(state)[0], winner(line[-1]))
        tiles += line[-1].tile != state.tile
        ties += solution.margin == 0
    assert tiles > 100
    assert ties > 5


def test_the_places_that_are_skipped_are_no_better(positions):
    skipped = 0
    for state in positions:
        packer = Packer(state.ruleset, Clock())
        for action in actions(state):
            every = [
                m
                for m in legal_moves(state)
                if getattr(m, "patch", type(m)) == getattr(action, "patch", type(action))
            ]
            if every and not isinstance(action, Advance):
                kept = [move for move, _ in placings(state, action, packer)]
                assert best_of(state, kept) == best_of(state, every), position_key(state)
                skipped += len(every) - len(kept)
    assert skipped > 200


def test_hindsight_never_hurts(positions):
    helped = 0
    for state, seat in product(positions, (0, 1)):
        unsewn = Unsewn(state.players[seat].quilt.bits)
        bound, value = search.Search(state, Clock()).bound, value_of(state)
        if seat == 0:
            assert bound(state, (unsewn, None), value) >= value
            helped += bound(state, (unsewn, None), value + 1) > value
        else:
            assert bound(state, (None, unsewn), value + 1) <= value
            helped += bound(state, (None, unsewn), value) < value
    # Or no test here would show that real places are searched at all.
    assert helped >= 3


def test_the_bounds_hold_in_every_later_position(positions):
    for state in positions:
        prospects = Prospects(state)
        for later in (state, *(play(state, move) for move in legal_moves(state))):
            low, high = prospects.bounds(later)
            assert low <= value_of(later) <= high


def layouts(quilt, shapes):
    if not shapes:
        return {quilt}
    return {
        last for cells in quilt.placements(shapes[0]) for last in layouts(quilt.covering(cells), shapes[1:])
    }


def test_the_packer_agrees_with_trying_every_layout():
    answers, packer = set(), Packer(ORIGINAL, Clock())
    for rng in map(Random, range(300)):
        patches, leather = rng.sample(ORIGINAL.patches[:9], rng.randint(1, 3)), rng.randint(0, 2)
        quilt, ids = holed_quilt(rng, patches), tuple(patch.id for patch in patches)
        found = layouts(quilt, [patch.shape for patch in patches])
        assert packer.can_fit(quilt.bits, ids) == bool(found)
        fills = any(min(layout.gaps_in_squares(7)) <= leather for layout in found)
        assert not found or packer.can_fill_a_square(Unsewn(quilt.bits, ids, leather)) == fills
        answers.add((bool(found), fills))
    assert len(answers) == 3


def test_running_out_of_time_gives_no_answer_but_true_bounds(positions, monkeypatch):
    assert solve(new_game(seed=1), timeout=0.05) is None
    narrowed = 0
    for state, checks in product(positions[:100], (3, 10, 30, 100)):
        monkeypatch.setattr(clock, "monotonic", iter(range(10**9)).__next__)
        reports = []
        solver = Solver(state, checks, reports.append)
        solver.solve()
        reports.append(solver.progress)
        assert all(low <= minimax(state)[0] <= high for low, high, _ in reports)
        narrowed += reports[0][:2] != reports[-1][:2]
    assert narrowed


def test_the_command(cli, positions):
    validator = Draft202012Validator(json.loads((SPEC / "schemas" / "solved.json").read_text()))
    state = positions[-1]
    done = cli("solve", position_key(state), "--json", "report.json")
    assert (done.returncode, done.report["status"], done.report["margin"]) == (0, "solved", minimax(state)[0])
    assert done.stdout.startswith(f"solved: margin {minimax(state)[0]};")
    assert cli("verify", "-", stdin=json.dumps(done.report["game"])).returncode == 0
    unknown = cli("solve", position_key(new_game(seed=1)), "--timeout", 0.1, "--json", "report.json")
    assert (unknown.returncode, unknown.stdout[:8]) == (1, "unknown:")
    assert [unknown.report[key] for key in ("status", "margin", "winner", "game")] == [
        "unknown",
        None,
        None,
        None,
    ]
    stopped = cli("solve", "gone.json", "--json", "report.json")
    assert (stopped.returncode, stopped.report["status"]) == (2, "unknown")
    assert all(validator.is_valid(run.report) for run in (done, unknown, stopped))
