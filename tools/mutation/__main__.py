"""`make mutants`. Fails on a survivor that `survivors.toml` does not account for, and on a stale entry."""

import sys
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from patchwork_ref.conformance.suite.cases import Case
from patchwork_ref.conformance.protocol.client import Client
from patchwork_ref.conformance.protocol.process import EngineProcess
from patchwork_ref.conformance.runner import DEFAULT_TIMEOUT
from patchwork_ref.conformance.suite.shipped import Suite
from patchwork_ref.conformance.protocol.transport import CannotRun
from patchwork_ref.conformance.trial import Trial
from patchwork_ref.formats.rulesets import builtin_rulesets
from tools.mutation.mutants import Mutant, mutants

HERE = Path(__file__).resolve().parent


@cache
def _suite() -> list[Case]:
    return [case for ruleset in builtin_rulesets().values() for case in Suite(ruleset)]


def survives(mutant: Mutant) -> bool:
    """Plays the default suite of `check`, and stops at the first thing that it would report."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "mutant.py")
        path.write_text(mutant.source, "utf-8")
        command = [sys.executable, str(HERE / "serve.py"), mutant.module, str(path)]
        client = Client(partial(EngineProcess, command), DEFAULT_TIMEOUT)
        try:
            client.greet()
            for case in _suite():
                trial = Trial(client, case, client.hello.features, ahead=True)
                client.send_ahead(list(trial.script()))
                if (trace := trial.run()).findings or trace.fault:
                    return False
        except CannotRun:
            return False
        finally:
            client.stop()
    return True


def main() -> int:
    accounts = tomllib.loads((HERE / "survivors.toml").read_text("utf-8"))
    outside = tuple(f"{scope}." for group in accounts["outside"] for scope in group["scopes"])
    equivalent = {name for group in accounts["equivalent"] for name in group["mutants"]}
    everything = list(mutants())
    judged = [mutant for mutant in everything if not f"{mutant.scope}.".startswith(outside)]
    with ProcessPoolExecutor() as pool:
        alive = [
            mutant.name for mutant, lives in zip(judged, pool.map(survives, judged), strict=True) if lives
        ]
    for label, names in (("SURVIVED", set(alive) - equivalent), ("STALE", equivalent - set(alive))):
        for name in sorted(names):
            print(label, name)
    counts = Counter(name in equivalent for name in alive)
    print(
        f"{len(everything)} mutants: {len(everything) - len(judged)} in code that the protocol cannot observe, "
        f"{len(judged) - len(alive)} killed, {counts[True]} equivalent, {counts[False]} unexplained"
    )
    return int(set(alive) != equivalent)


if __name__ == "__main__":
    sys.exit(main())
