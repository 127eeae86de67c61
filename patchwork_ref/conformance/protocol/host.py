"""Serves a Python engine from a process of its own: `python -m …host MODULE:NAME PATH...`."""

import os
import pkgutil
import sys

from patchwork_ref.conformance.protocol.server import serve

if __name__ == "__main__":
    sys.path[:] = sys.argv[2:]
    # In pytest's own process an engine may print, so here it may too.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    serve(pkgutil.resolve_name(sys.argv[1])(), sys.stdin.buffer, replies)
