"""The `solve` command."""

import click
import msgspec

from patchwork_ref.cli import common, positions
from patchwork_ref.cli.outputs import guard
from patchwork_ref.formats.records import RecordJson, record_from, with_result
from patchwork_ref.formats.solved import SolvedJson
from patchwork_ref.render import text
from patchwork_ref.solver.solving import Progress, Solver


def _so_far(progress: Progress) -> str:
    return f"the margin is from {progress.low} to {progress.high}, after {progress.positions:,} positions"


@click.command()
@positions.argument
@positions.game_option
@positions.move_option
@click.option(
    "--timeout", type=common.Seconds(), default=120.0, show_default=True, help="Say unknown after this long."
)
@common.ruleset_option
@common.json_option
def solve(
    source: str,
    game: int | None,
    move: int | None,
    timeout: float,
    ruleset_name: str | None,
    json_file: str | None,
) -> int:
    """Find the exact result of best play by both players.

    POSITION is a position key, or a file that holds a position or a game record. The margin is player 0's final
    score less player 1's. Exits with 0 if solved, and 1 for unknown.
    """
    guard([json_file], [source, ruleset_name])
    report = SolvedJson(format=1, status="unknown", margin=None, winner=None, game=None)
    with common.reporting(
        lambda why: common.write_json(json_file, msgspec.to_builtins(report) | {"stopped": why})
    ):
        state = positions.playable(positions.one(source, ruleset_name, game), move)
        solver = Solver(
            state, timeout, lambda progress: common.show_progress(f"solving: {_so_far(progress)}")
        )
        solution = solver.solve()
    report.bounds = solver.progress.low, solver.progress.high
    if solution:
        line = record_from(state, *solution.moves)
        report.status, report.margin, report.winner = "solved", solution.margin, solution.winner
        report.game = msgspec.convert(with_result(line), RecordJson)
        common.say(text.best_line(line))
    else:
        common.say(f"unknown: not solved in {timeout:g} s; {_so_far(solver.progress)}")
    common.write_json(json_file, msgspec.to_builtins(report))
    return common.HOLDS if solution else common.BROKEN
