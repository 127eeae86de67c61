"""Theorems about the game, checked by Z3. This package is installed as `patchwork_ref.proofs`."""
