"""Prints the lowest allowed version of each library that the package depends on."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"

for required in map(Requirement, tomllib.loads(PROJECT.read_text("utf-8"))["project"]["dependencies"]):
    if not required.marker or required.marker.evaluate():
        print(f"{required.name}{required.specifier}".replace(">=", "=="))
