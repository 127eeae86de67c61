"""Runs with one module's source replaced: `serve.py MODULE FILE`. It serves the engine, or proves the theorems."""

import importlib
import importlib.util
import sys


def prove() -> int:
    """What `prove` checks, with the quickest theorems first. It stops at the first that is not proved."""
    runner = importlib.import_module("patchwork_ref.proofs.runner")
    first = ["model.rare-turns", "score.maximum", "score.minimum", "law.well-formed", "law.payday-segments"]
    tasks = [
        (name, ruleset)
        for name in dict.fromkeys([*first, *runner.THEOREMS])
        for ruleset in runner.THEOREMS[name].rulesets
    ]
    tasks.sort(key=lambda task: task[1] != "original")
    verdicts = (
        runner.check((name, runner.load_ruleset(ruleset), runner.Budget())) for name, ruleset in tasks
    )
    return any(verdict.status != "proved" for verdict in verdicts)


if __name__ == "__main__":
    name, path = sys.argv[1:]
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    if sys.platform != "win32":
        import resource

        # A mutant may grow a number or a list without end.
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
    spec.loader.exec_module(module)
    if name.startswith("patchwork_ref.proofs."):
        sys.exit(prove())
    server = importlib.import_module("patchwork_ref.conformance.protocol.server")
    server.serve(server.ReferenceEngine(), sys.stdin.buffer, sys.stdout.buffer)
