"""Serves the reference engine with one module's source replaced: `serve.py MODULE FILE`."""

import importlib
import importlib.util
import sys

if __name__ == "__main__":
    name, path = sys.argv[1:]
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    if sys.platform != "win32":
        import resource

        # A mutant may grow a number or a list without end.
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    spec.loader.exec_module(module)
    server = importlib.import_module("patchwork_ref.conformance.protocol.server")
    server.serve(server.ReferenceEngine(), sys.stdin.buffer, sys.stdout.buffer)
