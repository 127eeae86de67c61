"""An installed package runs every command, far from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from patchwork_ref.cli.main import MODULES
from tests.helpers import ROOT, game

COMMANDS = [
    "check --strict -- patchwork-ref engine",
    "engine",
    "export suite --ruleset original",
    "verify suite",
    "table patches.json --json table.json",
    "summary table.json --html summary.html",
    "perft game.json --depth 2",
    "show game.json --svg game.svg",
    "explain tile",
    "adapter rust",
    "prove turns.minimum fill.full-quilt",
    "fill --square",
    "check --rule setup.time --html report.html -- patchwork-ref engine",
]


def run(command, folder, env=None):
    done = subprocess.run(command, cwd=folder, env=env, input="", capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def wheel(source, scratch):
    run([sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", scratch, source], scratch)
    (path,) = scratch.glob("*.whl")
    tops = {name.partition("/")[0] for name in zipfile.ZipFile(path).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"patchwork_ref"}
    return str(path)


def git_url(source, scratch):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "All"]):
        run(["git", *words], source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_every_command_runs(package, tmp_path):
    source, home, work = (tmp_path / name for name in ("source", "venv", "work"))
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".git", ".venv*", ".*_cache", "site", "build")
    )
    target = package(source, tmp_path)
    venv.create(home)
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    run(
        [sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-compile", target],
        tmp_path,
    )
    shutil.rmtree(source, ignore_errors=True)
    work.mkdir()
    shutil.copy(ROOT / "spec" / "patches.json", work)
    (work / "game.json").write_text(json.dumps(game([3], "buy 3 a1 b1 c1").to_json()))
    env = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}
    assert {command.split()[0] for command in COMMANDS} == set(MODULES)
    for command in COMMANDS:
        run([programs / "patchwork-ref", *command.split()], work, env)
    script = "import importlib.util as u, importlib.resources as r; print(u.find_spec('spec'), u.find_spec('proofs'), "
    script += "r.files('patchwork_ref').joinpath('py.typed').is_file())"
    assert run([programs / "python", "-c", script], work, env) == "None None True\n"
