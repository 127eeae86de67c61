"""The kinds of file that the commands write, and how each is told from a file that is not ours."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from patchwork_ref.formats.errors import InputError
from patchwork_ref.formats.files import open_text

# Enough for the longest beginning, which is a picture's, with its text alternative.
_HEAD = 8192


class Kind(NamedTuple):
    noun: str
    suffixes: tuple[str, ...]
    # A pattern for how such a file begins, in this release and every earlier one.
    beginning: str


_PAGE = r'(?s)<!doctype html>.{0,300}<link rel="icon" href="data:,">\s*<title>'
_JSON_REPORT = Kind(
    "JSON report",
    (".json",),
    r'\{\s*("format": 1,\s*)?("verdict": "(pass|fail)"|"status": "(possible|impossible|solved|unknown)"'
    r'|"depth": \d+,\s*"counts"|"stopped": ")',
)
_BY_OPTION = {
    "--json": _JSON_REPORT,
    "--junit": Kind(
        "JUnit report", (".xml",), r'<\?xml .*\s*<testsuites>\s*<testsuite name="patchwork-ref: '
    ),
    "--html": Kind("HTML report", (".html", ".htm"), _PAGE + "(PASS|FAIL|STOPPED|NOTHING CHECKED) "),
    "summary --html": Kind(
        "HTML summary", (".html", ".htm"), _PAGE + "Engines against the rules of Patchwork"
    ),
    "--csv": Kind("CSV summary", (".csv",), r'"file","engine","verdict","passed",'),
    "--svg": Kind(
        "picture", (".svg",), r'<svg [^>]* role="img" aria-label="[^"]*" font-family="sans-serif" '
    ),
    "--transcript": Kind("transcript", (".log", ".txt"), r'\d*> \{"cmd": ?"hello"'),
}


def kind_written(command: str, option: str) -> Kind | None:
    return _BY_OPTION.get(f"{command} {option}") or _BY_OPTION.get(option)


def _head(path: str) -> str:
    """Empty for a file that is missing or unreadable, and for a device or a pipe."""
    if os.path.isfile(path):
        with suppress(InputError), open_text(path) as stream:
            return stream.read(_HEAD).lstrip()
    return ""


def is_ours(path: str, kind: Kind) -> bool:
    return bool(re.match(kind.beginning, _head(path)))


def may_replace(path: str, kind: Kind) -> bool:
    """An option whose value is forgotten takes the next word, as in `--csv *.json`, and that is an input."""
    head = _head(path)
    if not head or re.match(kind.beginning, head):
        return True
    # Most inputs are JSON, so there a name that fits is not enough.
    is_json = head.startswith(("{", "["))
    is_another_output = any(re.match(other.beginning, head) for other in _BY_OPTION.values())
    return path.lower().endswith(kind.suffixes) and not is_json and not is_another_output
