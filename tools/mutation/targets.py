"""What is mutated, and what judges it. Each target has a TOML file of its name in this folder."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.mutation.additions import edits, new_fields, special_cases
from tools.mutation.judges import Judge, by_check, by_its_theorems, by_job
from tools.mutation.mutants import ROOT, Mutant, mutants


@dataclass(frozen=True)
class Target:
    files: Sequence[Path]
    passes: Judge
    mutate: Callable[[Sequence[Path]], Iterator[Mutant]] = mutants

    def mutants(self) -> Iterator[Mutant]:
        return self.mutate(self.files)


def files(*globs: str) -> list[Path]:
    return [path for glob in globs for path in sorted(ROOT.glob(glob))]


def _with_additions(paths: Sequence[Path]) -> Iterator[Mutant]:
    yield from edits()
    yield from new_fields(paths)
    yield from special_cases(paths)
    yield from mutants(paths)


def _by_limits(mutant: Mutant) -> bool:
    """A check that is dropped refuses no true certificate, so forged ones judge too."""
    limits = by_job("prove", "score", "income", "buttons", "turns", "moves", "circle", "fill")
    return limits(mutant) and by_job("pytest", "tests/proofs/test_certificates.py")(mutant)


TARGETS = {
    "game": Target(files("patchwork_ref/game/*.py"), by_check),
    "engine": Target(files("patchwork_ref/game/*.py"), by_its_theorems, _with_additions),
    "proofs": Target(
        files("proofs/model.py", "proofs/segments.py"),
        by_job("prove", "score.maximum", "law.well-formed", "law.payday-segments", "*"),
    ),
    "verdict": Target(
        files("patchwork_ref/conformance/verdict/*.py"),
        by_job("pytest", "tests/conformance/test_compare.py", "tests/conformance/test_verdict.py"),
    ),
    "limits": Target(files("proofs/certificates.py", "proofs/limits.py"), _by_limits),
}
