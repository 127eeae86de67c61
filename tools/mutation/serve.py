"""Runs with one module's source replaced: `serve.py TARGET MODULE FILE`. It serves the engine, or judges a proof."""

import importlib
import importlib.util
import sys
from collections.abc import Iterable
from pathlib import Path

FORGERIES = Path(__file__).resolve().parents[2] / "tests" / "proofs" / "test_certificates.py"


def replace_module(name: str, source: str) -> None:
    """It keeps its own path, by which it may find its data."""
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    exec(compile(source, spec.origin, "exec"), vars(module))


def fails(first: Iterable[str], then_the_rest: bool = False) -> bool:
    """Stops at the first theorem that is not proved, and leaves the other editions until last."""
    from patchwork_ref.formats.rulesets import DEFAULT, load_ruleset
    from patchwork_ref.proofs.obligations import Budget
    from patchwork_ref.proofs.runner import THEOREMS, Task, check

    names = dict.fromkeys([*first, *(THEOREMS if then_the_rest else ())])
    tasks = [
        Task(name, load_ruleset(ruleset), Budget()) for name in names for ruleset in THEOREMS[name].rulesets
    ]
    tasks.sort(key=lambda task: task.ruleset.name != DEFAULT)
    verdicts = map(check, tasks)
    return any(verdict.status != "proved" or verdict.reached != verdict.value for verdict in verdicts)


def is_caught(target: str) -> bool:
    if target == "proofs":
        return fails(
            ["model.rare-turns", "score.maximum", "law.well-formed", "law.payday-segments"],
            then_the_rest=True,
        )
    import pytest

    from patchwork_ref.proofs.limits import LIMIT_THEOREMS

    # A check that is dropped refuses no true certificate, so forged ones judge too.
    return fails(theorem.id for theorem in LIMIT_THEOREMS) or bool(pytest.main(["-x", str(FORGERIES)]))


if __name__ == "__main__":
    target, name, path = sys.argv[1:]
    if sys.platform != "win32":
        import resource

        # A mutant may grow a number or a list without end.
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
    replace_module(name, Path(path).read_text("utf-8"))
    if target != "game":
        sys.exit(is_caught(target))
    server = importlib.import_module("patchwork_ref.conformance.protocol.server")
    server.serve(server.ReferenceEngine(), sys.stdin.buffer, sys.stdout.buffer)
