import shlex
from xml.etree import ElementTree

import pytest

from patchwork_ref import __version__, load_ruleset
from patchwork_ref.conformance.model.script import MOVES, Start, plays, script_of
from patchwork_ref.conformance.suite.cases import decode_case, encode
from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.rulebook import rules
from patchwork_ref.game.moves import ADVANCE
from tests.helpers import FAULTY, QUICK, REFERENCE, SIMPLE
from tools.faults.engines import PROFILES, edited


def test_the_reference_passes_everything(cli):
    done = cli("check", "--strict", "--games", 1, "--jobs", 2, "--json", "report.json", "--", *REFERENCE)
    assert (done.returncode, done.report["verdict"], done.report["passed"]) == (0, "pass", list(rules()))


def test_the_printed_command_runs_only_that_case(cli, tmp_path):
    done = cli("check", *QUICK, "--junit", "out/junit.xml", "--", *FAULTY)
    assert done.returncode == 1
    assert done.stdout.startswith("1 thing to fix:\n  1  income.new-patch-counts  confirmed  ")
    assert done.stderr.startswith("first difference: After move")
    suite = ElementTree.parse(tmp_path / "out" / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == (str(len(rules())), "1")
    _, _, *words = shlex.split(done.stdout.partition("Run only this:")[2].splitlines()[0])
    again = cli("check", "--json", "report.json", *words)
    assert (again.returncode, again.report["games"]) == (1, 1)
    assert again.report["failures"][0]["rule"] == "income.new-patch-counts"
    fixed = cli("check", *words[: words.index("--")], "--", *SIMPLE)
    assert (fixed.returncode, "0 passed" in fixed.stdout, "every reply is right" in fixed.stdout) == (
        0,
        False,
        True,
    )


def test_the_same_seed_gives_the_same_run(cli, tmp_path):
    (tmp_path / "bare.py").write_text(edited(PROFILES["bare"]))
    for name, seed in (("a", 5), ("b", 5), ("c", 6)):
        options = "--ruleset", "revised", "--games", 1, "--seed", seed, "--transcript", name
        cli("check", *options, "--", SIMPLE[0], "bare.py")
    first, same, other = ((tmp_path / name).read_text() for name in "abc")
    assert (first == same, first == other) == (True, False)


def test_strict_fails_on_unchecked_rules(cli, tmp_path):
    (tmp_path / "bare.py").write_text(edited(PROFILES["bare"]))
    command = [
        *QUICK,
        "--rule",
        "tile",
        "--rule",
        "advance.buttons",
        "--json",
        "report.json",
        "--",
        SIMPLE[0],
        "bare.py",
    ]
    lenient, strict = cli("check", *command), cli("check", "--strict", *command)
    assert (lenient.returncode, strict.returncode, strict.report["verdict"]) == (0, 1, "fail")
    assert len(lenient.report["unchecked"]) == 6


def test_known_failures_by_subject(cli, tmp_path):
    (tmp_path / "engine.py").write_text(
        edited(["28 7 4 2", "28 7 5 2", "7 3 3 1", "7 3 2 1", *PROFILES["everything"]])
    )
    (tmp_path / "known.txt").write_text("# to do\r\nPATCH.TIME  Patch 7\r\npatch.time patch 8\r\n", "utf-16")
    report = cli(
        "check",
        *QUICK,
        "--known-failures",
        "known.txt",
        "--json",
        "report.json",
        "--",
        SIMPLE[0],
        "engine.py",
    ).report
    assert [[failure["subject"] for failure in report[key]] for key in ("failures", "known_failures")] == [
        ["patch 28"],
        ["patch 7"],
    ]
    assert report["fixed"] == ["patch.time patch 8"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rule", "incme"], "no rule matches 'incme'"),
        (["--rule", "tile", "--rule", "nothing*"], "no rule matches 'nothing*'"),
        (["--ruleset", "deluxe"], "unknown ruleset 'deluxe'"),
        (["--case", "not a code"], "is not the code of a case"),
        (["--timeout", "nan"], "must be a number"),
        (["--known-failures", "known.txt"], "known.txt, line 2: no rule matches 'oops'"),
        (["--known-failures", "empty.txt", "--json", "empty.txt"], "would be overwritten"),
        (["--transcript", "known.txt/lines"], "cannot write it"),
    ],
)
def test_bad_usage(cli, tmp_path, options, message):
    (tmp_path / "known.txt").write_text("setup.time\noops\n")
    (tmp_path / "empty.txt").touch()
    done = cli("check", *options, "--", *SIMPLE)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_clipped_code_is_refused():
    code = encode(script_of(Start(load_ruleset(), tuple(range(33, 0, -1))), [*plays([ADVANCE]), MOVES]))
    assert [request.kind for request in decode_case(code, load_ruleset()).requests] == [
        "start",
        "play",
        "moves",
    ]
    for clipped in (part for cut in range(1, code.index("+")) for part in (code[:-cut], code[cut:])):
        with pytest.raises(InputError):
            decode_case(clipped, load_ruleset())


def test_a_time_limit_stops_the_run_and_is_never_a_pass(cli):
    done = cli(
        "check", "--time-limit", 1, "--games", 100_000, "--seed", 7, "--json", "report.json", "--", *SIMPLE
    )
    assert (done.returncode, done.report["passed"], done.report["failures"]) == (1, [], [])
    assert "time limit of 1 s" in done.report["stopped"]
    assert (done.report["version"], done.report["seed"], done.report["seconds"] >= 1) == (
        __version__,
        7,
        True,
    )
