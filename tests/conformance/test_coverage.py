import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.suite.cases import decode_case, encode
from patchwork_ref.conformance.suite.shipped import shipped_games, whole_suite
from patchwork_ref.formats.rulesets import builtin_rulesets
from tools.search.coverage import families, illegal_goals, illegal_reached, reached

pytestmark = pytest.mark.parametrize("name", builtin_rulesets())


def missing(name, games):
    goals = set().union(*families(load_ruleset(name)).values())
    return goals.difference(*(reached(game, goals) for game in games))


def test_the_shipped_games_reach_every_corner(name):
    assert missing(name, shipped_games(name)) == set()


def test_every_kind_of_illegal_move_is_tried_for_both_seats(name):
    assert (
        illegal_goals().difference(*map(illegal_reached, whole_suite(load_ruleset(name), games=0))) == set()
    )


def test_a_seed_changes_only_the_generated_games(name):
    one, same, other = (whole_suite(load_ruleset(name), seed, games=3) for seed in (1, 1, 2))
    assert one == same
    assert one[:-3] == other[:-3]
    assert one[-1] != other[-1]


def test_case_codes_round_trip(name):
    def essence(case):
        return (
            case.record,
            case.listed,
            {i: [probe.move for probe in tried] for i, tried in case.probes.items() if tried},
        )

    for case in whole_suite(load_ruleset(name), games=0)[::15]:
        assert essence(decode_case(encode(case), case.record.ruleset)) == essence(case)
