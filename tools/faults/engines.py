"""Builds engines from the example's source, and checks them in process."""

from collections.abc import Iterable
from functools import cache, lru_cache, partial
from pathlib import Path
from types import CodeType
from typing import Any

from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.protocol.transport import Handler, InProcess
from patchwork_ref.conformance.report import Report
from patchwork_ref.conformance.runner import UNWATCHED, Watchers, check
from tools.faults.catalogue import Fault

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "simple_engine.py"
_PLACEMENTS: dict[str, dict[object, object]] = {}


def with_features(*features: str) -> tuple[str, str]:
    return '["moves", "rejects", "parts", "deal", "undo", "load"]', repr(list(features))


# Each profile hides part of the engine from the runner.
NO_TABLE = (', "patches": table}', "}")
REQUIRED_FIELDS = (
    'return {"state": self.game.state()}',
    "state = self.game.state()\n"
    "        players = [{key: player[key] for key in ('time', 'buttons')} for player in state['players']]\n"
    "        return {'state': {'turn': state['turn'], 'players': players}}",
)
_PARTS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "everything": (("moves", "rejects", "parts", "deal", "undo"), ()),
    "every field": (("moves", "rejects"), NO_TABLE),
    "required fields": (("moves", "rejects"), (*NO_TABLE, *REQUIRED_FIELDS)),
    "bare": ((), (*NO_TABLE, *REQUIRED_FIELDS)),
}
WITHOUT_LOAD = list(_PARTS)
PROFILES = {
    f"{name}{suffix}": (*edits, *with_features(*features, *more))
    for name, (features, edits) in _PARTS.items()
    for suffix, more in (("", ()), (", load", ("load",)))
}


def edited(edits: Iterable[str]) -> str:
    """Raises `ValueError` if two edits want the same text."""
    source, texts = EXAMPLE.read_text("utf-8"), list(edits)
    for old, new in dict.fromkeys(zip(texts[::2], texts[1::2], strict=True)):
        if source.count(old) != 1:
            raise ValueError(f"{old!r} is in the example engine {source.count(old)} times")
        source = source.replace(old, new)
    return source


def source_of(faults: Iterable[Fault], profile: str = "everything") -> str:
    return edited([*(text for fault in faults for text in fault.edits), *PROFILES[profile]])


def load(source: str) -> Handler:
    """Runs the source anew, as a new process would."""
    module: dict[str, Any] = {"__name__": "engine"}
    exec(_compiled(source), module)
    # Listing every placement is most of a short run, and depends on nothing but its own text and the shapes.
    text = source[source.index("def name(") : source.index("class Player")]
    listed, compute = _PLACEMENTS.setdefault(text, {}), module["placements"]

    def placements(patch: int) -> object:
        key = patch, *module["SHAPES"][patch]
        return listed.get(key) or listed.setdefault(key, compute(patch))

    module["placements"] = cache(placements)
    handler: Handler = module["Engine"]()
    return handler


@lru_cache(maxsize=8)
def _compiled(source: str) -> CodeType:
    return compile(source, "engine", "exec")


def check_source(source: str, options: Options | None = None, watchers: Watchers = UNWATCHED) -> Report:
    return check(partial(InProcess, partial(load, source)), options or Options(), watchers)


def check_faults(
    faults: Iterable[Fault], profile: str = "everything", options: Options | None = None
) -> Report:
    return check_source(source_of(faults, profile), options)
