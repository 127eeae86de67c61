"""The `prove` command."""

from pathlib import Path
from textwrap import indent

import click

from patchwork_ref.cli import common
from patchwork_ref.cli.outputs import guard
from patchwork_ref.formats.rulebook import select_ids
from patchwork_ref.render.styled import Text

# The proofs load inside the command, so that `--help` does not load Z3.


@click.command()
@click.argument("patterns", nargs=-1, metavar="[ID]...")
@click.option("--list", "only_list", is_flag=True, help="List the theorems and check none.")
@click.option(
    "--jobs", type=click.IntRange(1, 64), metavar="N", help="Processes.  [default: one for each core]"
)
@click.option("--timeout", type=common.Seconds(), help="The clock on one question to Z3.")
@click.option(
    "--rlimit", type=click.IntRange(1, 2**32 - 1), metavar="N", help="Z3's resource limit on one question."
)
@click.option("--ruleset", "ruleset_name", metavar="NAME|FILE", help="Check the laws for this ruleset alone.")
@click.option(
    "--smtlib",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="Also write each question as an SMT-LIB file.",
)
@common.json_option
def prove(
    patterns: tuple[str, ...],
    only_list: bool,
    jobs: int | None,
    timeout: float | None,
    rlimit: int | None,
    ruleset_name: str | None,
    smtlib: str | None,
    json_file: str | None,
) -> int:
    """Check every theorem, or those that an id, a family or a glob selects."""
    from patchwork_ref.proofs import obligations, runner

    guard([json_file, smtlib and str(Path(smtlib, "question.smt2"))], [ruleset_name])
    with common.reporting(lambda why: common.write_json(json_file, runner.report_json([], why))):
        ruleset = common.optional_ruleset(ruleset_name)
        known = runner.theorems_of(ruleset) if ruleset else runner.THEOREMS
        names = select_ids(patterns or ["*"], known, "theorem of that ruleset" if ruleset else "theorem")
        if only_list:
            listed = list(map(runner.unchecked, names))
            common.say("\n".join(f"{result.theorem.id:<34} {result.statement}" for result in listed))
            common.write_json(json_file, runner.report_json(listed, "--list checks nothing"))
            return common.HOLDS
        usual = obligations.Budget()
        budget = obligations.Budget(rlimit or usual.resources, timeout or usual.seconds)
        with common.progress_bar("proofs") as progress:
            results = runner.prove(names, budget, jobs, progress, ruleset, Path(smtlib) if smtlib else None)
    for result in results:
        status = result.verdict.status
        colour = "green" if status == "proved" else "red"
        common.say(
            Text.assemble((f"{status:<8}", colour), (result.theorem.id, "bold"), f"   {result.statement}")
        )
        if result.verdict.detail:
            common.say(indent(result.verdict.detail, " " * 8))
    proved = [result.theorem for result in results if result.verdict.status == "proved"]
    without = sum(not theorem.uses_solver for theorem in proved)
    credit = f": {len(proved) - without} with Z3, {without} without a solver" if without else ""
    common.say(
        f"{'PASS' if runner.all_proved(results) else 'FAIL'} {len(proved)} of {len(results)} theorems proved{credit}"
    )
    common.write_json(json_file, runner.report_json(results))
    return common.HOLDS if runner.all_proved(results) else common.BROKEN
