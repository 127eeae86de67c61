"""Joins a JavaScript module and all that it imports into one expression: a page opened from disk cannot load modules.

It knows only the two forms that our scripts use, `import { a, b } from "…";` and `export const` or `export function`.
"""

import json
import re
from pathlib import Path

from docs.generator.pages import ROOT

SCRIPTS = ROOT / "docs" / "scripts"
# The one module that is generated. `data.d.ts` gives its types.
DATA = SCRIPTS / "data.js"

_IMPORT = re.compile(r'(?m)^import (\{[^}]*\}) from "(.+)";$')
_EXPORT = re.compile(r"(?m)^export (?=(?:const|(?:async )?function) (\w+))")


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def bundle(entry: str, **data: object) -> str:
    """The expression runs each module once, after those that it imports. Its value is the entry's exports."""
    modules = {DATA: compact(data)}

    def load(path: Path) -> str:
        if path not in modules:
            source = path.read_text("utf-8")
            body = _IMPORT.sub(lambda m: f"const {m[1]} = {load((path.parent / m[2]).resolve())};", source)
            exports = ", ".join(_EXPORT.findall(body))
            modules[path] = f"(() => {{\n{_EXPORT.sub('', body)}return {{ {exports} }};\n}})()"
        return f"module{list(modules).index(path)}"

    result = load(SCRIPTS / entry)
    definitions = "".join(f"const module{number} = {code};\n" for number, code in enumerate(modules.values()))
    return f'(() => {{\n"use strict";\n{definitions}return {result};\n}})()'
