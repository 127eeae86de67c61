"""`make cvc5`: has cvc5 answer every question that `prove` asks Z3. It fails unless each answer is the same."""

import argparse
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import cvc5

from patchwork_ref.formats.rulebook import select_ids
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.proofs.obligations import Budget
from patchwork_ref.proofs.runner import THEOREMS, all_proved, prove

SECONDS = 120


def disagreement(path: Path) -> str:
    """Empty if cvc5 gives the answer that the file's `:status` expects."""
    text = path.read_text("utf-8")
    (status,) = re.finditer(r"\(set-info :status (\w+)\)", text)
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("strict-parsing", "true")
    solver.setOption("incremental", "false")
    solver.setOption("tlimit-per", str(SECONDS * 1000))
    # The files name the logic of everything. In this narrower one of its own, cvc5 is up to three times as quick.
    text = text.replace("(set-logic ALL)", "(set-logic QF_UFLIRA)")
    parser = cvc5.InputParser(solver)
    # cvc5 is not told the answer.
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text.replace(status[0], ""), path.name)
    answer = ""
    while not (command := parser.nextCommand()).isNull():
        answer += command.invoke(solver, parser.getSymbolManager())
    return "" if answer.strip() == status[1] else f"{path.name}: expected {status[1]}, got {answer.strip()}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], metavar="THEOREM")
    parser.add_argument("--edition", help="only the questions about this one")
    given = parser.parse_args()
    names = select_ids(given.patterns, THEOREMS, "theorem")
    names = [name for name in names if given.edition in (None, *THEOREMS[name].rulesets)]
    only = load_ruleset(given.edition) if given.edition else None
    with TemporaryDirectory() as folder:
        if not all_proved(prove(names, Budget(), only=only, folder=Path(folder))):
            raise SystemExit("Z3 does not prove every theorem; run patchwork-ref prove")
        files = sorted(Path(folder).iterdir())
        with ProcessPoolExecutor() as pool:
            problems = list(filter(None, pool.map(disagreement, files)))
    print(
        *problems, f"cvc5 agrees with Z3 on {len(files) - len(problems)} of {len(files)} questions", sep="\n"
    )
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
