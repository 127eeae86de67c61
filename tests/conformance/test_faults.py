import pytest

from patchwork_ref import load_ruleset
from patchwork_ref.conformance.runner import Options
from patchwork_ref.conformance.suite.cases import encode
from tools.faults.catalogue import MISTAKES
from tools.faults.engines import check_mistakes, check_source, edited


def mistake(words):
    (found,) = (mistake for mistake in MISTAKES if words in mistake.description)
    return found


def named(report):
    return {failure.rule for failure in report.failures}


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: f"{mistake.rule}: {mistake.description}")
def test_mistake_is_named(mistake):
    source = edited(mistake.edits)
    failures = check_source(source).failures
    assert 1 <= len(failures) <= 2
    first = failures[0]
    assert first.rule == mistake.rule
    assert mistake.subject in ("", first.subject)
    assert first.split_game()[0].states()
    assert first.expected != first.actual
    alone = check_source(source, Options([first.game.ruleset], [first.rule], [*map(encode, first.cases)]))
    assert first.rule in named(alone)


@pytest.mark.parametrize("profile", ["required fields", "bare"])
@pytest.mark.parametrize(
    "words",
    [
        "One income is too low",
        "One leather is a space late",
        "One cost is too high",
        "Leather is owed on a full",
        "A full quilt leaves the leather",
    ],
)
def test_the_required_fields_are_enough(words, profile):
    (failure,) = check_mistakes([mistake(words)], profile).failures
    assert (failure.rule, failure.subject) == (mistake(words).rule, mistake(words).subject)


def test_a_circle_read_backwards_is_named_without_the_field():
    assert named(check_mistakes([mistake("read anticlockwise")], "required fields")) == {"setup.circle"}


@pytest.mark.parametrize(
    "words",
    [
        ("counts the space that it leaves", "One time is too long", "for one seat only"),
        ("counts the space that it leaves", "Leather is owed on a full", "moving past the last space"),
        ("One cost is too low", "One payday is a space late", "A tie goes to player 0"),
        ("The token moves before", "Patches cannot be flipped", "An empty cell costs 1"),
        ("paid for before its place", "Only the top left square", "first to arrive moves"),
        ("share one list of leather", "One income is too low", "The last button"),
    ],
    ids=str,
)
def test_separate_causes_are_all_reported(words):
    chosen = list(map(mistake, words))
    report = check_mistakes(chosen)
    assert named(report) >= {mistake.rule for mistake in chosen}
    assert len(report.failures) <= len(chosen) + 1


@pytest.mark.rules("leather.spaces")
@pytest.mark.parametrize("profile", ["everything", "bare"])
def test_an_engine_of_the_other_ruleset_is_told_the_flag(profile):
    (failure,) = check_mistakes([mistake("plays the other ruleset")], profile).failures
    assert "--ruleset revised" in failure.hint
    source = edited([*mistake("plays the other ruleset").edits, "list(LEATHER)}", "['original']}"])
    assert check_source(source, Options([load_ruleset("revised")])).holds


@pytest.mark.parametrize(
    ("words", "moves"), [("The token moves before", 1), ("One time is too long", 4), ("A tie is a draw", 60)]
)
def test_games_are_shrunk(words, moves):
    assert len(check_mistakes([mistake(words)]).failures[0].game.moves) <= moves


def test_a_selection_hides_other_causes_and_their_symptoms():
    source = edited(mistake("One cost is too high").edits)
    elsewhere = check_source(source, Options(rules=["buy.pay"]))
    assert (elsewhere.failures, elsewhere.passed) == ([], ["buy.pay"])
    assert "patch.cost" in elsewhere.notes[0]
    assert named(check_source(source, Options(rules=["patch.cost"]))) == {"patch.cost"}
