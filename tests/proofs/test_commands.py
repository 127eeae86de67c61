import json

import pytest
import z3

from patchwork_ref import Cell, load_ruleset, parse_move
from patchwork_ref.conformance.verify import verify
from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.records import entry_from_json
from patchwork_ref.formats.rulesets import ruleset_from_json
from patchwork_ref.game.quilt import CELLS, EMPTY, squares
from patchwork_ref.proofs import fill
from patchwork_ref.proofs.limits import LIMITS
from patchwork_ref.proofs.model import Model
from patchwork_ref.proofs.obligations import Budget, Prover
from patchwork_ref.proofs.runner import THEOREMS, Task, all_proved, check, prove, theorems_of, unchecked
from tools.second_opinion import disagreement

BEST = [27, 21, 16, 14, 25, 11, 20, 6, 29, 31, 12, 22, 24, 23]


def test_every_theorem_of_the_original_game_is_proved(cli):
    """Building the site proves those of the other editions too."""
    done = cli("prove", "--ruleset", "original", "--json", "report.json")
    assert (done.returncode, done.report["verdict"]) == (0, "pass")
    theorems = {theorem["id"]: theorem for theorem in done.report["theorems"]}
    assert list(theorems) == [name for name, theorem in THEOREMS.items() if "original" in theorem.rulesets]
    for name, value in (("score.maximum", 85), ("score.minimum", -106)):
        assert theorems[name]["value"] == value
        assert value in theorems[name]["witness"]["scores"]
        assert verify(entry_from_json(theorems[name]["witness"])) is None
    assert [
        name for name, theorem in theorems.items() if theorem.get("reached") != theorem.get("value")
    ] == []


def tiny(**figures):
    patches = [
        {"id": 1, "cost": 1, "time": 1, "income": 0, "shape": ["##"]},
        {"id": 2, "cost": 1000, "time": 6, "income": 0, "shape": ["###"]},
    ]
    return {
        "name": "tiny",
        "last_space": 12,
        "paydays": [12],
        "leather": [5, 8],
        "patches": patches,
    } | figures


def test_a_law_is_refuted_only_by_a_legal_game():
    def verdict(buttons):
        return check(Task("law.short-moves", ruleset_from_json(tiny(start_buttons=buttons)), Budget()))

    assert (verdict(0).status, verdict(0).witness) == ("unknown", None)
    rich = verdict(1000)
    *_, before, after = rich.witness.states()
    assert (rich.status, before.leather, after.leather) == ("refuted", (5, 8), ())


def test_a_ruleset_with_no_leather_keeps_every_theorem():
    ruleset = ruleset_from_json(tiny(leather=[]))
    results = prove(theorems_of(ruleset), Budget(), jobs=0, only=ruleset)
    assert (all_proved(results), results[0].theorem.id) == (True, "model.is-the-engine")


def test_cvc5_agrees_with_the_questions_that_are_written(cli, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(tiny(name="../mine")))
    assert cli("prove", "law.well-formed", "--ruleset", "mine.json", "--smtlib", "questions").returncode == 0
    files = sorted((tmp_path / "questions").glob("law.well-formed.file.*.smt2"))
    assert set(map(disagreement, files)) == {""}
    assert "(set-logic ALL)" in files[0].read_text()
    files[-1].write_text(files[-1].read_text().replace(":status unsat", ":status sat"))
    assert disagreement(files[-1]).endswith("expected sat, got unsat")


def test_a_question_costs_the_same_whatever_came_before(monkeypatch):
    spent, real = [], z3.Solver.check

    def counted(solver):
        answer = real(solver)
        spent.append(solver.statistics().get_key_value("rlimit count"))
        return answer

    def cost(name):
        spent.clear()
        assert THEOREMS[name].check(Model(load_ruleset()), Prover(Budget())).status == "proved"
        return list(spent)

    monkeypatch.setattr(z3.Solver, "check", counted)
    first = cost("law.tile-once")
    # While they live, these keep the numbers that Z3 gave them, in another order than the model's.
    earlier = [z3.Int(f"cells__{n}") + z3.Int(f"quilt1__{n}") for n in reversed(range(81))]
    cost("law.game-ends")
    assert cost("law.tile-once") == first, len(earlier)


def test_unknown_is_not_a_proof(cli):
    done = cli("prove", "law.well-formed", "--ruleset", "original", "--rlimit", 1, "--json", "report.json")
    assert (done.returncode, done.report["verdict"], done.report["theorems"][0]["status"]) == (
        1,
        "fail",
        "unknown",
    )


def test_every_limit_names_its_edition_and_those_that_size_integers_have_all():
    results = {name: unchecked(name) for name in THEOREMS}
    for limit in LIMITS:
        assert results[limit.id].statement.startswith(f"Under the {limit.ruleset} ruleset")
    names = ("score.minimum-in-play", "score.maximum", "income.maximum", "buttons.maximum")
    for suffix, values in {"": [-157, 85, 30, 93], "-halloween": [-157, 82, 31, 96]}.items():
        assert [results[name + suffix].verdict.value for name in names] == values


def test_listing_and_selecting(cli):
    assert [line.split()[0] for line in cli("prove", "--list").stdout.splitlines()] == list(THEOREMS)
    assert cli("prove", "nothing").returncode == 2


def sewn(report, quilt=EMPTY):
    for piece in report["patches"]:
        move = parse_move(f"buy {piece['patch']} {' '.join(piece['cells'])}")
        shape = load_ruleset().patch[move.patch].shape
        assert quilt.fits(shape, move.cells)
        quilt = quilt.sew(shape, move.cells)
    assert len({piece["patch"] for piece in report["patches"]}) == len(report["patches"])
    return {*quilt.cells(), *(parse_move(f"leather {cell}").cell for cell in report["leather"])}


def test_fill_draws_a_real_tiling(cli):
    done = cli("fill", *BEST, "--leather", 4, "--timeout", 150, "--json", "report.json")
    assert sewn(done.report) == set(CELLS)
    assert done.stdout.count("L") == len(done.report["leather"]) == 4


def test_fill_of_a_square(cli):
    covered = sewn(cli("fill", "--square", "--json", "report.json").report)
    assert any(covered.issuperset(square) for square in squares(7))


@pytest.mark.parametrize(("leather", "answer"), [(0, "impossible"), (1, "possible")])
def test_fill_from_a_position(cli, leather, answer):
    path = SPEC / "games" / "tile-by-leather.json"
    before = len(json.loads(path.read_text())["moves"]) - 1
    done = cli("fill", 18, "--square", "--from", path, "--move", before, "--leather", leather)
    assert (done.returncode, done.stdout.split()[0]) == (0, answer)


def test_impossible_by_shape_and_not_by_area():
    patches = load_ruleset().patch
    block = tuple(Cell(row, column) for row in range(2) for column in range(2))
    assert fill.fill(fill.Question(EMPTY, [patches[18]], 1, [block]), 60).status == "impossible"
    assert fill.fill(fill.Question(EMPTY, [patches[18]], 2, [block]), 60).status == "possible"


@pytest.mark.parametrize("claim", [({}, CELLS), None], ids=["a false tiling", "a false refusal"])
def test_the_search_is_not_believed(monkeypatch, claim):
    monkeypatch.setattr(fill, "find_cover", lambda *arguments: claim)
    nearly_full = EMPTY.covering(CELLS[2:])
    assert fill.fill(fill.Question(nearly_full, [load_ruleset().patch[1]], 0, [CELLS]), 9).status == "unknown"


@pytest.mark.parametrize(
    "words", ["--square 33 32 31 21 22 24 25 27", "33 32 31 30 29 28 27 26 25 24 23 22 13"]
)
def test_hard_refusals(cli, words):
    assert cli("fill", *words.split()).stdout.startswith("impossible")


def test_fill_says_unknown_at_its_limit(cli):
    done = cli("fill", *BEST, "--leather", 4, "--timeout", 0.001)
    assert (done.returncode, done.stdout.split(":")[0]) == (1, "unknown")


@pytest.mark.parametrize(
    ("words", "message"), [([34], "no patch '34'"), ([3, 3], "twice"), (["--move", 1], "need --from")]
)
def test_fill_refuses(cli, words, message):
    done = cli("fill", *words)
    assert done.returncode == 2
    assert message in done.stderr
