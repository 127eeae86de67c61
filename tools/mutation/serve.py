"""Runs a job with the sources of some modules replaced: `serve.py SOURCES.json JOB [WORD]...`."""

import json
import linecache
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

MEMORY = 3 << 30


def replace_sources(sources: Mapping[str, str]) -> None:
    """Each module keeps its own path, by which it may find its data, and by which a proof finds its source."""
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, module: str) -> CodeType | None:
        if module not in sources:
            return usual(loader, module)
        source = sources[module]
        linecache.cache[loader.path] = len(source), None, source.splitlines(keepends=True), loader.path
        return compile(source, loader.path, "exec")

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def serve_engine(_: Sequence[str]) -> int:
    server = import_module("patchwork_ref.conformance.protocol.server")
    server.serve(server.ReferenceEngine(), sys.stdin.buffer, sys.stdout.buffer)
    return 0


def prove(patterns: Sequence[str], only_default: bool = False) -> int:
    """Stops at the first theorem that is not proved, and leaves the other editions until last."""
    from patchwork_ref.formats.rulebook import select_ids
    from patchwork_ref.formats.rulesets import DEFAULT, load_ruleset
    from patchwork_ref.proofs.obligations import Budget
    from patchwork_ref.proofs.runner import THEOREMS, Task, check

    names = dict.fromkeys(name for pattern in patterns for name in select_ids([pattern], THEOREMS, "theorem"))
    cases = [(name, ruleset) for name in names for ruleset in THEOREMS[name].rulesets]
    for name, ruleset in sorted(cases, key=lambda case: case[1] != DEFAULT):
        if ruleset == DEFAULT or not only_default:
            verdict = check(Task(name, load_ruleset(ruleset), Budget()))
            if verdict.status != "proved" or verdict.reached != verdict.value:
                print(f"{name}: {verdict.detail}")
                return 1
    return 0


def run_tests(paths: Sequence[str]) -> int:
    import pytest

    return pytest.main(["--exitfirst", "--quiet", *paths])


JOBS: dict[str, Callable[[Sequence[str]], int]] = {
    "engine": serve_engine,
    "prove": prove,
    "prove-default": lambda patterns: prove(patterns, only_default=True),
    "pytest": run_tests,
}

if __name__ == "__main__":
    path, job, *words = sys.argv[1:]
    if sys.platform != "win32":
        import resource

        # A mutant may grow a number or a list without end.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    replace_sources(json.loads(Path(path).read_bytes()))
    sys.exit(JOBS[job](words))
