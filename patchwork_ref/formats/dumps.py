"""The files that `check --dump` writes."""

import re
from contextlib import suppress
from pathlib import Path

from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.rulebook import rules

_NAME = re.compile(r"(.+?)(?:-(?:patch|space)-[0-9]+)?\.(?:requests|expected)\.jsonl")


def write_dump(folder: Path, rule: str, subject: str, requests: str, replies: str) -> Path:
    """Gives the file that has the requests."""
    name = "-".join([rule, *subject.split()])
    write_text(folder / f"{name}.expected.jsonl", replies)
    write_text(path := folder / f"{name}.requests.jsonl", requests)
    return path


def clear_dumps(folder: Path) -> None:
    """An earlier run's could be taken for this one's."""
    for path in folder.glob("*.jsonl"):
        if (found := _NAME.fullmatch(path.name)) and found[1] in rules():
            with suppress(OSError):
                path.unlink()
