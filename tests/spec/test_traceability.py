import re

import pytest

import patchwork_ref.conformance.protocol.server  # noqa: F401 (it implements the protocol's rules)
from docs.generator.tracing import faults
from patchwork_ref import InputError, load_ruleset
from patchwork_ref.conformance.catalogue.goals import GOALS
from patchwork_ref.formats.rulebook import SECTIONS, parse_section, rules, sections
from patchwork_ref.game.tracing import IMPLEMENTATIONS
from patchwork_ref.proofs.runner import THEOREMS
from tests.helpers import project_files

# An id in quotes or backticks, or after `#`, `--rule` or a word of the runner. Attributes look alike elsewhere.
CITATION = re.compile(
    rf"""(?:["'`#]|--rule |FAIL |allowed:|explain )((?:{"|".join(SECTIONS)})\.[a-z][a-z-]*)(?![\w.(/])"""
)
NOT_IDS = re.compile(r"\.(md|py|html|json)$")


def unknown_ids(text):
    return (
        {name for name in CITATION.findall(text) if not NOT_IDS.search(name)}
        - rules().keys()
        - THEOREMS.keys()
    )


@pytest.mark.parametrize("rule", rules().values(), ids=rules())
def test_rule_is_whole(rule):
    assert re.fullmatch(r"[a-z]+\.[a-z]+(-[a-z]+)*", rule.id)
    assert rule.statement.endswith(".")
    assert rule.explanation
    assert rule.examples
    assert IMPLEMENTATIONS.get(rule.id)
    assert rule.section == "protocol" or GOALS[rule.id]
    assert faults(rule.id)
    assert rule.title


def test_no_id_is_used_twice():
    assert sum(len(section.rules) for section in sections()) == len(rules())


def test_nothing_cites_an_unknown_id():
    found = {
        path.name: ids
        for path in project_files(".py", ".md", ".txt")
        if (ids := unknown_ids(path.read_text("utf-8")))
    }
    assert found == {}
    assert {rule for theorem in THEOREMS.values() for rule in theorem.rules} <= rules().keys()


def test_an_unknown_id_would_be_found():
    made_up = ".".join(["tile", "no-such"])
    assert unknown_ids(f"see `{made_up}` and `tile.award`") == {made_up}


def test_a_rule_needs_its_source():
    with pytest.raises(InputError, match=r"tile\.md, tile\.award"):
        parse_section("tile", "# Tile\n\n## tile.award\n\nA statement.\n")


@pytest.mark.rules("patch.cost", "patch.time", "patch.income", "patch.shape")
def test_patch_table_has_the_published_totals():
    patches = load_ruleset().patches
    totals = [sum(getattr(patch, name) for patch in patches) for name in ("area", "cost", "time", "income")]
    assert totals == [166, 133, 107, 38]
    assert len({(patch.id, cells) for patch in patches for cells in patch.shape.placements}) == 7349
