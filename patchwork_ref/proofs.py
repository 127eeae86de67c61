"""Makes a checkout's top-level `proofs/` importable under the name that it has in a wheel."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parent.parent / "proofs")]
