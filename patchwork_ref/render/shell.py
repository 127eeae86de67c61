"""Commands to print, in a form that the user's shell takes."""

import re
import shlex
import sys
from collections.abc import Iterable

IS_WINDOWS = sys.platform == "win32"


def python(windows: bool = IS_WINDOWS) -> str:
    return "python" if windows else "python3"


def _for_windows(word: str) -> str:
    """Double quotes are the one form that both cmd.exe and PowerShell read."""
    if re.fullmatch(r"[\w.:/\\+-]+", word) and not re.match(r"-.*[.:]", word):
        return word
    return '"' + re.sub(r'(\\*)("|$)', lambda found: found[1] * 2 + found[2] * 2, word) + '"'


def join(words: Iterable[str], windows: bool = IS_WINDOWS) -> str:
    return " ".join(map(_for_windows, words)) if windows else shlex.join(words)
