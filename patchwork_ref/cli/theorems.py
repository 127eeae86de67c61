"""The commands that need Z3: `prove` and `fill`."""

from textwrap import indent
from typing import TYPE_CHECKING

import click
from rich.text import Text

from patchwork_ref.cli import common
from patchwork_ref.cli.outputs import guard
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.jsonstream import FORMAT
from patchwork_ref.formats.rulebook import select_ids
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.quilt import AREA, CELLS, EMPTY, squares
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.render.svg import Piece, quilt_svg
from patchwork_ref.render.text import tiling

# The proofs load inside the commands, so that `--help` does not load Z3.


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
@common.json_option
def prove(
    patterns: tuple[str, ...],
    only_list: bool,
    jobs: int | None,
    timeout: float | None,
    rlimit: int | None,
    ruleset_name: str | None,
    json_file: str | None,
) -> int:
    """Check every theorem, or those that an id, a family or a glob selects."""
    if TYPE_CHECKING:  # It knows the proofs by their place in the checkout.
        from proofs import obligations, runner
    else:
        from patchwork_ref.proofs import obligations, runner
    guard([json_file], [ruleset_name])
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
            results = runner.prove(names, budget, jobs, progress, ruleset)
    for result in results:
        status = result.verdict.status
        colour = "green" if status == "proved" else "red"
        common.say(
            Text.assemble((f"{status:<8}", colour), (result.theorem.id, "bold"), f"   {result.statement}")
        )
        if result.verdict.detail:
            common.say(indent(result.verdict.detail, " " * 8))
    proved = [result.theorem for result in results if result.verdict.status == "proved"]
    by_replay = sum(not theorem.uses_solver for theorem in proved)
    credit = f": {len(proved) - by_replay} with Z3, {by_replay} by replaying games" * bool(by_replay)
    common.say(
        f"{'PASS' if runner.all_proved(results) else 'FAIL'} {len(proved)} of {len(results)} theorems proved{credit}"
    )
    common.write_json(json_file, runner.report_json(results))
    return common.HOLDS if runner.all_proved(results) else common.BROKEN


def _patches(words: tuple[str, ...], ruleset: Ruleset, sewn: set[int]) -> list[Patch]:
    by_name, chosen = {str(patch.id): patch for patch in ruleset.patches}, []
    for word in " ".join(words).replace(",", " ").split():
        if word not in by_name:
            raise InputError(f"there is no patch {excerpt(word)!r}")
        if by_name[word] in chosen:
            raise InputError(f"patch {word} is given twice, but the game has one of each")
        if by_name[word].id in sewn:
            raise InputError(f"patch {word} has been bought already in that position")
        chosen.append(by_name[word])
    return chosen or [patch for patch in ruleset.patches if patch.id not in sewn]


@click.command()
@click.argument("patches", nargs=-1, metavar="[PATCH]...")
@click.option(
    "--leather",
    type=click.IntRange(0, AREA),
    default=0,
    show_default=True,
    metavar="N",
    help="Use up to N leathers.",
)
@click.option("--square", is_flag=True, help="Cover any 7×7 square instead of the whole quilt.")
@click.option("--from", "file", metavar="FILE", help="Start from a position in this record.")
@common.game_option
@common.move_option
@click.option(
    "--player", type=click.IntRange(0, 1), metavar="0|1", help="Whose quilt.  [default: the player to move]"
)
@click.option(
    "--timeout", type=common.Seconds(), default=120.0, show_default=True, help="Say unknown after this long."
)
@click.option("--svg", type=common.OUTPUT, help="Also write the tiling as a picture.")
@common.ruleset_option
@common.json_option
def fill(
    patches: tuple[str, ...],
    leather: int,
    square: bool,
    file: str | None,
    game: int | None,
    move: int | None,
    player: int | None,
    timeout: float,
    svg: str | None,
    ruleset_name: str | None,
    json_file: str | None,
) -> int:
    """Ask whether these patches can cover the quilt.

    Not all of them have to be used, and cost and time are ignored. With no PATCH, all that are left may
    be used. Exits with 0 for possible or impossible, and 1 for unknown.
    """
    if TYPE_CHECKING:
        from proofs import fill as filling
    else:
        from patchwork_ref.proofs import fill as filling
    guard([json_file, svg], [file, ruleset_name])
    if not file and (game, move, player) != (None, None, None):
        raise click.UsageError("--game, --move and --player need --from")
    stop = {"format": FORMAT, "status": "unknown", "patches": [], "leather": []}
    with common.reporting(lambda why: common.write_json(json_file, stop | {"stopped": why})):
        ruleset = common.optional_ruleset(ruleset_name)
        rules, quilt, sewn = ruleset or load_ruleset(), EMPTY, set[int]()
        if file:
            state = common.legal_prefix(next(common.entries(file, ruleset, game or 1)), move).states()[-1]
            rules, quilt = state.ruleset, state.players[state.mover if player is None else player].quilt
            sewn = rules.patch.keys() - set(state.circle)
        targets = squares(rules.tile_side) if square else (CELLS,)
        answer = filling.fill(
            filling.Question(quilt, _patches(patches, rules, sewn), leather, targets), timeout
        )
    pieces: list[Piece] = [*answer.patches, *((None, (cell,)) for cell in answer.leather)]
    common.say(
        f"unknown: {answer.method}" if answer.status == "unknown" else f"{answer.status}\n({answer.method})"
    )
    if answer.status == "possible":
        common.say(tiling(quilt, pieces))
        if svg:
            write_text(svg, quilt_svg([(0, tuple(quilt.cells())), *pieces], "A tiling") + "\n")
    layout = [{"patch": number, "cells": list(map(str, cells))} for number, cells in answer.patches]
    document = {
        "status": answer.status,
        "method": answer.method,
        "patches": layout,
        "leather": list(map(str, answer.leather)),
    }
    common.write_json(json_file, {"format": FORMAT, **document})
    return common.BROKEN if answer.status == "unknown" else common.HOLDS
