import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.suite.cases import decode_case, encode
from patchwork_ref.conformance.suite.shipped import every_script, shipped_games
from patchwork_ref.formats.rulesets import builtin_rulesets
from tools.search.coverage import families, reached

pytestmark = pytest.mark.parametrize("name", builtin_rulesets())


def missing(name, games):
    goals = set().union(*families(load_ruleset(name)).values())
    return goals.difference(*(reached(game, goals) for game in games))


def test_the_shipped_games_reach_every_corner(name):
    assert missing(name, shipped_games(name)) == set()


def test_case_codes_round_trip(name):
    for script in every_script(load_ruleset(name))[::40]:
        again = decode_case(encode(script), script.ruleset)
        assert "deal" in script.needs or [ask[:2] for ask in again.asks] == [ask[:2] for ask in script.asks]
