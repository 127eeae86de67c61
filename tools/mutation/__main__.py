"""`make mutants`. Fails on a survivor that its TOML file does not account for, and on a stale entry.

The mutants of `game/` are judged by `check` alone, and those of the Z3 model and its relaxation by `prove` alone.
Those of the code that frames the limits are judged by the limits, and by forged certificates.
"""

import subprocess
import sys
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory

from patchwork_ref.conformance.protocol.process import EngineProcess
from patchwork_ref.conformance.protocol.transport import CannotRun
from patchwork_ref.conformance.runner import Options, check
from tools.mutation.mutants import ROOT, Mutant, mutants, unchanged

HERE = Path(__file__).resolve().parent
PROVING_SECONDS = 600
TARGETS = {
    "game": sorted((ROOT / "patchwork_ref" / "game").glob("*.py")),
    "proofs": [ROOT / "proofs" / "model.py", ROOT / "proofs" / "segments.py"],
    "limits": [ROOT / "proofs" / "certificates.py", ROOT / "proofs" / "limits.py"],
}


class _Differs(Exception):
    pass


def _stop_at_once(difference: object) -> None:
    raise _Differs


def survives(target: str, mutant: Mutant) -> bool:
    with TemporaryDirectory() as folder:
        path = Path(folder, "mutant.py")
        path.write_text(mutant.source, "utf-8")
        command = [sys.executable, str(HERE / "serve.py"), target, mutant.module, str(path)]
        try:
            if target != "game":
                return not subprocess.run(command, capture_output=True, timeout=PROVING_SECONDS).returncode
            return check(
                partial(EngineProcess, command), Options(fail_fast=True, on_difference=_stop_at_once)
            ).holds
        except (CannotRun, _Differs, subprocess.TimeoutExpired):
            return False


def measure(target: str) -> bool:
    accounts = tomllib.loads((HERE / f"{target}.toml").read_text("utf-8"))
    outside = tuple(f"{scope}." for group in accounts.get("outside", ()) for scope in group["scopes"])
    explained = {name for group in accounts["explained"] for name in group["mutants"]}
    # Or a judge that is broken would seem to kill them all.
    if not survives(target, unchanged(TARGETS[target][-1])):
        raise SystemExit(f"{target}: the judge fails the code as it is")
    everything = list(mutants(TARGETS[target]))
    judged = [mutant for mutant in everything if not f"{mutant.scope}.".startswith(outside)]
    alive = []
    with ThreadPoolExecutor(cpu_count()) as pool:
        for mutant, lives in zip(judged, pool.map(partial(survives, target), judged), strict=True):
            alive += [mutant.name] * lives
            if lives and mutant.name not in explained:
                print("SURVIVED", mutant.name, flush=True)
    for name in sorted(explained.difference(alive)):
        print("STALE", name)
    counts = Counter(name in explained for name in alive)
    print(
        f"{target}: {len(everything)} mutants, {len(everything) - len(judged)} out of the judge's sight, "
        f"{len(judged) - len(alive)} killed, {counts[True]} explained, {counts[False]} unexplained"
    )
    return set(alive) == explained


if __name__ == "__main__":
    outcomes = [measure(target) for target in sys.argv[1:] or TARGETS]
    sys.exit(not all(outcomes))
