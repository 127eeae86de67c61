"""Starter adapters."""

import shlex
from pathlib import Path

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import write_text

TEMPLATES = Path(__file__).resolve().parent.parent / "starters"

# The file, the command that builds it, and the one that runs it.
STARTERS = {
    "python": ("adapter.py", "", "python3 {source}"),
    "javascript": ("adapter.mjs", "", "node {source}"),
    "java": ("Adapter.java", "javac {source}", "java -cp {folder} Adapter"),
    "rust": ("adapter.rs", "rustc --edition 2021 -O {source} -o {folder}/adapter", "{folder}/adapter"),
}


def write_starter(language: str, folder: Path) -> tuple[Path, list[str]]:
    """The file written, and the commands that check it."""
    name, build, run = STARTERS[language]
    path = folder / name
    if path.exists():
        raise InputError(f"{path}: it exists already; move it, or name another folder")
    write_text(path, (TEMPLATES / name).read_text("utf-8"))
    places = {"source": shlex.quote(path.as_posix()), "folder": shlex.quote(folder.as_posix())}
    return path, [command.format(**places) for command in (build, f"patchwork-ref check -- {run}") if command]
