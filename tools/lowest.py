"""Prints the lowest allowed version of each library that reading, writing and the command line depend on."""

import tomllib
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
LIBRARIES = ("click", "jinja2", "msgspec", "psutil")

required = tomllib.loads(PROJECT.read_text("utf-8"))["project"]["dependencies"]
print(*(line.replace(">=", "==") for line in required if line.startswith(LIBRARIES)))
