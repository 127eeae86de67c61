"""In a checkout, makes the top-level `proofs/` this package's `proofs`. A wheel holds the folder itself here."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parent.parent / "proofs")]
