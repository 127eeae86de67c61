"""Builds engines from the example's source, and checks them in process."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from patchwork_ref.conformance.report import Report
from patchwork_ref.conformance.runner import Options, check
from patchwork_ref.conformance.transport import Handler, InProcess
from tools.faults.catalogue import Mistake

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "simple_engine.py"

# Each profile hides part of the engine from the runner.
NO_FEATURES = ('["moves", "rejects"]', "[]")
REQUIRED_FIELDS = (
    'return {"state": self.game.state()}',
    "state = self.game.state()\n"
    "        players = [{key: player[key] for key in ('time', 'buttons')} for player in state['players']]\n"
    "        return {'state': {'turn': state['turn'], 'players': players}}",
)
PROFILES = {"everything": (), "required fields": REQUIRED_FIELDS, "bare": REQUIRED_FIELDS + NO_FEATURES}


def edited(edits: Iterable[str]) -> str:
    source, texts = EXAMPLE.read_text("utf-8"), list(edits)
    for old, new in zip(texts[::2], texts[1::2], strict=True):
        if source.count(old) != 1:
            raise ValueError(f"{old!r} is in the example engine {source.count(old)} times")
        source = source.replace(old, new)
    return source


def load(source: str) -> Handler:
    """Runs the source anew, as a new process would."""
    module: dict[str, Any] = {"__name__": "engine"}
    exec(source, module)
    handler: Handler = module["Engine"]()
    return handler


def check_source(source: str, options: Options | None = None) -> Report:
    return check(partial(InProcess, partial(load, source)), options or Options())


def check_mistakes(mistakes: Iterable[Mistake], profile: str = "everything") -> Report:
    return check_source(
        edited([*(text for mistake in mistakes for text in mistake.edits), *PROFILES[profile]])
    )
