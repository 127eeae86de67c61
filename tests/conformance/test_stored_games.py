"""What the stored games ask."""

from functools import cache
from itertools import product

import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.model.illegal import kind_of
from patchwork_ref.conformance.model.moment import moments_of
from patchwork_ref.conformance.suite.cases import decode_case, encode
from patchwork_ref.conformance.suite.stored import stored_scripts
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.formats.rulesets import builtin_rulesets

ILLEGAL = (
    "the fourth patch",
    "behind the token",
    "far round the circle",
    "one button short",
    "too dear",
    "off the right",
    "off the bottom",
    "off the top",
    "wrapped round the edge",
    "a cell missing",
    "a cell added",
    "a cell moved",
    "leather off the right",
    "leather off the bottom",
    "leather off the top",
    "buy: place.no-overlap",
    "leather: leather.only-when-due",
    "leather: leather.one-cell",
    *(f"{move}: leather.at-once" for move in ("advance", "buy")),
    *(f"{move}: end.no-more-moves" for move in ("advance", "buy", "leather")),
)
editions = pytest.mark.parametrize("name", builtin_rulesets())


@cache
def stored(name):
    return list(stored_scripts(load_ruleset(name)))


@editions
def test_every_kind_of_illegal_move_is_tried_for_both_seats(name):
    asking = (
        script for script in stored(name) if any(request.kind == "probe" for request in script.requests)
    )
    moments = (moment for script in asking for moment in moments_of(script) if moment.request == "probe")
    tried = {(moment.before.mover, kind_of(moment.before, moment.move)) for moment in moments}
    assert set(product((0, 1), ILLEGAL)) - tried == set()


def test_every_example_of_the_specification_is_sent():
    """If this fails after a change to an example, run `make suite`."""
    for example in (example for rule in rules().values() for example in rule.examples):
        game, refused = example.record, {move for move, _ in example.refusals}
        same = (script for script in stored(game.ruleset.name) if script.record == game)
        assert any(
            refused <= {move for kind, move, _ in script.requests if kind == "probe"} for script in same
        )


@editions
def test_case_codes_round_trip(name):
    for script in stored(name)[::40]:
        again = decode_case(encode(script), script.start.ruleset)
        assert (again.record, [r.move for r in again.requests]) == (
            script.record,
            [r.move for r in script.requests],
        )
