import json

import pytest

from patchwork_ref import Cell, load_ruleset, parse_move
from patchwork_ref.conformance.verify import verify
from patchwork_ref.formats.files import SPEC
from patchwork_ref.formats.records import entry_from_json
from patchwork_ref.game.quilt import CELLS, EMPTY, squares
from patchwork_ref.proofs import fill
from patchwork_ref.proofs.runner import THEOREMS

BEST = [27, 21, 16, 14, 25, 11, 20, 6, 29, 31, 12, 22, 24, 23]


def test_every_theorem_is_proved(cli):
    done = cli("prove", "--json", "report.json")
    assert (done.returncode, done.report["verdict"]) == (0, "pass")
    theorems = {theorem["id"]: theorem for theorem in done.report["theorems"]}
    assert list(theorems) == list(THEOREMS)
    for name, value in (("score.maximum", 85), ("score.minimum", -106)):
        assert theorems[name]["value"] == value
        assert value in theorems[name]["witness"]["scores"]
        assert verify(entry_from_json(theorems[name]["witness"])) is None


def test_a_ruleset_file_is_told_which_law_it_breaks_and_why(cli, tmp_path):
    (tmp_path / "mine.json").write_text('{"leather": [20, 21]}')
    done = cli("prove", "law.short-moves", "--ruleset", "mine.json", "--json", "report.json")
    assert (done.returncode, done.report["theorems"][0]["status"]) == (1, "refuted")
    assert "leather" in done.report["theorems"][0]["detail"]


def test_unknown_is_not_a_proof(cli):
    done = cli("prove", "law.game-ends", "--rlimit", 1, "--json", "report.json")
    assert (done.returncode, done.report["verdict"], done.report["theorems"][0]["status"]) == (
        1,
        "fail",
        "unknown",
    )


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
