"""Prints the lowest allowed version of each library that the package depends on."""

import tomllib
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"

required = tomllib.loads(PROJECT.read_text("utf-8"))["project"]["dependencies"]
print(*(line.replace(">=", "==") for line in required))
