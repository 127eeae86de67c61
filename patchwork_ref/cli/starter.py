"""Starter adapters."""

import os
from pathlib import Path

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import write_text
from patchwork_ref.render import shell

TEMPLATES = Path(__file__).resolve().parent.parent / "starters"

# The file, the command that builds it, and the one that runs it.
STARTERS = {
    "python": ("adapter.py", "", "{python} {source}"),
    "javascript": ("adapter.mjs", "", "node {source}"),
    "java": ("Adapter.java", "javac {source}", "java -cp {folder} Adapter"),
    "cpp": ("adapter.cpp", "c++ -std=c++17 -O2 {source} -o {folder}/adapter{exe}", "{folder}/adapter{exe}"),
    "rust": (
        "adapter.rs",
        "rustc --edition 2021 -O {source} -o {folder}/adapter{exe}",
        "{folder}/adapter{exe}",
    ),
}


def commands(language: str, folder: Path, windows: bool = shell.IS_WINDOWS) -> list[str]:
    name, build, run = STARTERS[language]
    places = {"source": (folder / name).as_posix(), "folder": folder.as_posix()}
    places |= {"python": shell.python(windows), "exe": ".exe" if windows else ""}
    lines = filter(None, (build, f"patchwork-ref check -- {run}"))
    return [shell.join((word.format(**places) for word in line.split()), windows) for line in lines]


def write_starter(language: str, folder: Path) -> Path:
    path = folder / STARTERS[language][0]
    if not str(folder).isprintable():
        raise InputError(f"{str(folder)!r}: no command could be printed with this name in it; choose another")
    if os.path.lexists(path):
        raise InputError(f"{path}: it exists already; move it, or name another folder")
    write_text(path, (TEMPLATES / path.name).read_text("utf-8"))
    return path
