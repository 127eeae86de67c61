"""An installed package runs every command, far from the checkout."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import venv

from patchwork_ref.cli.main import MODULES
from tests.helpers import ROOT, game

COMMANDS = [
    "check --games 0 --strict --ruleset original --html report.html -- patchwork-ref engine",
    "engine",
    "export suite --ruleset original",
    "verify tie.json",
    "table patches.json --json table.json",
    "summary table.json --html summary.html",
    "perft game.json --depth 2",
    "moves game.json",
    "solve tie.json",
    "show game.json --svg game.svg",
    "explain tile",
    "adapter rust",
    "prove model.is-the-engine fill.full-quilt --ruleset original",
    "find 'score = 0'",
    "fill --square",
]


# What a program that is far from the checkout can import of it.
EXPORTS = (
    "from importlib.util import find_spec; "
    "print(*filter(find_spec, ['spec', 'proofs', 'tools', 'docs', 'tests', 'patchwork_ref.proofs.fill']))"
)


def run(command, folder, env=None):
    done = subprocess.run(command, cwd=folder, env=env, input="", capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def install(folder, *words):
    """Into a new environment. Gives a function that runs one of its programs in the folder."""
    venv.create(folder / "venv")
    programs = str(folder / "venv" / ("Scripts" if os.name == "nt" else "bin"))
    python = shutil.which("python", path=programs)
    run([sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *words], folder)
    env = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}
    return lambda program, *words: run([shutil.which(program, path=programs), *words], folder, env)


def test_every_command_runs(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".git", ".venv*", "site", "build")
    )
    # By way of a source archive, so that it too must hold all that is needed.
    run([sys.executable, "-m", "hatchling", "build", "--target", "sdist", "--directory", tmp_path], source)
    installed = install(tmp_path, *tmp_path.glob("*.tar.gz"))
    shutil.rmtree(source, ignore_errors=True)
    shutil.copy(ROOT / "spec" / "patches.json", tmp_path)
    shutil.copy(ROOT / "spec" / "games" / "tie.json", tmp_path)
    (tmp_path / "game.json").write_text(json.dumps(game([3], "buy 3 a1 b1 c1").to_json()))
    assert {command.split()[0] for command in COMMANDS} == set(MODULES)
    for command in COMMANDS:
        installed("patchwork-ref", *shlex.split(command))
    assert installed("python", "-c", EXPORTS) == "patchwork_ref.proofs.fill\n"
    assert next(tmp_path.glob("venv/**/patchwork_ref/py.typed"))


def test_an_editable_install_exports_only_the_package(tmp_path):
    installed = install(tmp_path, "--no-deps", "editables", "--editable", ROOT)
    assert installed("python", "-c", EXPORTS) == "patchwork_ref.proofs.fill\n"
