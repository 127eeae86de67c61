import csv
import json

import pytest

from patchwork_ref.formats.reports import Standing
from patchwork_ref.render.summary import summary_csv, summary_html, summary_text
from tests.helpers import ROOT

pytestmark = pytest.mark.windows


REPORT = {
    "format": 1,
    "verdict": "fail",
    "engine": "mine",
    "passed": ["tile.award", "tile.complete", "tile.any-square", "buy.pay"],
    "unchecked": ["tile.by-leather", "tile.first-only"],
    "failures": [{"rule": "patch.time", "subject": "patch 7"}, {"rule": "patch.time", "subject": "patch 8"}],
    "known_failures": [{"rule": "tile.not-buttons"}],
}


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def test_passed_broken_and_unchecked_are_kept_apart(cli, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(REPORT), "utf-16")
    released = ROOT / "tests" / "released" / "report.json"
    done = cli("summary", "a.json", released, "--csv", "all.csv", "--html", "all.html")
    mine, old = rows((tmp_path / "all.csv").read_text())
    assert [mine[f"tile {kind}"] for kind in ("passed", "broken", "unchecked")] == ["3", "1", "2"]
    assert (mine["file"], mine["engine"], mine["patch broken"], old["broken"]) == ("a.json", "mine", "1", "1")
    assert (done.returncode, done.stdout.splitlines()[1].split()[:4]) == (
        0,
        ["a.json", "mine", "fail", "4/2/2"],
    )
    assert all(
        f">{words}<" in (tmp_path / "all.html").read_text("utf-8") for words in ("3 passed", "2 unchecked")
    )


def test_no_engine_drops_out(cli, tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports" / "cut.json").write_text(json.dumps(REPORT)[:50])
    (tmp_path / "reports" / "proofs.json").write_text('{"verdict": "pass", "theorems": []}')
    cli("check", "--json", "reports/absent.json", "--", "no-such-engine")
    done = cli("summary", "reports", "--csv", "-")
    assert [row["verdict"] for row in rows(done.stdout)] == ["stopped", "unreadable", "unreadable"]
    assert (done.returncode, "cut.json" in done.stderr) == (2, True)


def test_a_report_is_not_overwritten(cli, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(REPORT))
    assert "would be overwritten" in cli("summary", ".", "--csv", "a.json").stderr
    assert json.loads((tmp_path / "a.json").read_text()) == REPORT


@pytest.mark.parametrize("name", ["=1+1", "+1", "-x", "@SUM(A1)", "007", "1/2", " \t=1+1", "\r\n=1"])
def test_a_name_stays_text_in_a_spreadsheet(name):
    (row,) = rows(summary_csv([Standing(name, name, "stopped", name)]))
    assert row["file"] == row["engine"] == row["note"] == f"'{name.strip()}"


def test_a_name_stays_text_elsewhere():
    name = '<script>"a";b,\x1b[2J\nc'
    standings = [Standing(name, name, "stopped", name, broken=frozenset([name]))]
    assert "<script>" not in summary_html(standings)
    assert all(line.plain.isprintable() for line in summary_text(standings))
    assert rows(summary_csv(standings))[0]["engine"] == '<script>"a";b,\\x1b[2J c'
