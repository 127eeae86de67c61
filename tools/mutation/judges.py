"""A judge says whether a mutant passes."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from patchwork_ref.conformance.play.options import Options
from patchwork_ref.conformance.protocol.process import EngineProcess
from patchwork_ref.conformance.protocol.transport import CannotRun
from patchwork_ref.conformance.runner import Watchers, check
from patchwork_ref.proofs.theorem import IS_THE_ENGINE, MOVES_ARE_LISTED, QUILT_IS_CELLS
from tools.mutation.mutants import ROOT, Mutant

SECONDS = 600
# The theorems that read each module, the quickest first. Any other module is read by `model.is-the-engine` alone.
READERS = {
    "patchwork_ref.game.quilt": (QUILT_IS_CELLS, "score.maximum"),
    "patchwork_ref.game.lanes": (QUILT_IS_CELLS, MOVES_ARE_LISTED),
    "patchwork_ref.game.choices": (MOVES_ARE_LISTED,),
    "patchwork_ref.game.ruleset": (QUILT_IS_CELLS, "law.patch-areas", IS_THE_ENGINE),
}

Judge = Callable[[Mutant], bool]


@contextmanager
def _command(mutant: Mutant, *words: str) -> Iterator[list[str]]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "sources.json")
        path.write_text(json.dumps(mutant.sources), "utf-8")
        yield [sys.executable, str(Path(__file__).with_name("serve.py")), str(path), *words]


def by_job(*words: str) -> Judge:
    """One of the jobs of `serve.py`, with its arguments. A mutant that takes too long fails."""

    def passes(mutant: Mutant) -> bool:
        with _command(mutant, *words) as command:
            try:
                return not subprocess.run(command, cwd=ROOT, capture_output=True, timeout=SECONDS).returncode
            except subprocess.TimeoutExpired:
                return False

    return passes


def by_its_theorems(mutant: Mutant) -> bool:
    """A part of `prove`, under one edition. The whole of it could only kill more."""
    readers = (name for module in mutant.sources for name in READERS.get(module, [IS_THE_ENGINE]))
    return by_job("prove-default", *readers)(mutant)


class _Differs(Exception):
    pass


def _stop_at_once(difference: object) -> None:
    raise _Differs


def by_check(mutant: Mutant) -> bool:
    with _command(mutant, "engine") as command:
        options, watchers = Options(fail_fast=True), Watchers(on_difference=_stop_at_once)
        try:
            return check(partial(EngineProcess, command), options, watchers).holds
        except (CannotRun, _Differs):
            return False
