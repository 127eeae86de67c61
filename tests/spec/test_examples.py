import re

import pytest

from patchwork_ref import IllegalMove, legal_moves, play, scores, state_to_json, step
from patchwork_ref.formats.rulebook import rules

EXAMPLES = [
    pytest.param(example, id=f"{rule.id}-{number}")
    for rule in rules().values()
    for number, example in enumerate(rule.examples, 1)
]


def look_up(path, states):
    state = states[-1]
    fields = state_to_json(state)
    fields |= {key: [player[key] for player in fields["players"]] for key in fields["players"][0]}
    empty = ["".join(quilt).count(".") for quilt in fields["quilt"]]
    fields |= {
        "empty": empty,
        "moves": len(legal_moves(state)),
        "patches_left": len(state.circle),
        "gained": [
            now.buttons - was.buttons for was, now in zip(states[-2:][0].players, state.players, strict=True)
        ],
        "bonus": [
            score - fields["buttons"][seat] + 2 * empty[seat]
            for seat, score in enumerate(scores(state) or ())
        ],
    }
    name, *indices = re.findall(r"[^\[\]]+", path)
    value = fields[name]
    for index in indices:
        value = value[slice(*map(int, index.split(":"))) if ":" in index else int(index)]
    return value


@pytest.mark.parametrize("example", EXAMPLES)
def test_example(example):
    states = example.record.states()
    assert example.caption
    assert example.refusals or example.expectations
    for move, rule in example.refusals:
        with pytest.raises(IllegalMove) as refusal:
            play(states[-1], move)
        assert refusal.value.rule == rule
    for path, expected in example.expectations:
        assert look_up(path, states) == expected, path


@pytest.mark.parametrize(
    "rule", [rule for rule in rules().values() if rule.section != "protocol"], ids=lambda rule: rule.id
)
def test_the_pictured_move_shows_its_rule(rule):
    for example in rule.examples:
        game, refused = example.moment
        if refused:
            with pytest.raises(IllegalMove) as refusal:
                play(game.states()[-1], refused)
            assert rule.id in (refusal.value.rule, *refusal.value.also)
        elif game.moves or rule.section != "setup":
            events = step(game.states()[-2], game.moves[-1]).events
            assert any(rule.id in (event.rule, *event.also) for event in events)
