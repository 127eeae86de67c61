"""The `fill` command."""

import click

from patchwork_ref.cli import common, positions
from patchwork_ref.cli.outputs import guard
from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import write_text
from patchwork_ref.formats.jsonstream import FORMAT
from patchwork_ref.formats.rulesets import load_ruleset
from patchwork_ref.game.quilt import AREA, CELLS, EMPTY, squares
from patchwork_ref.game.ruleset import Patch, Ruleset
from patchwork_ref.render.svg import Piece, quilt_svg
from patchwork_ref.render.text import tiling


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
@click.option("--from", "file", metavar="POSITION", help="Start from this position key, position or record.")
@positions.game_option
@positions.move_option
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
    from patchwork_ref.proofs import fill as filling

    guard([json_file, svg], [file, ruleset_name])
    if not file and (game, move, player) != (None, None, None):
        raise click.UsageError("--game, --move and --player need --from")
    stop = {"format": FORMAT, "status": "unknown", "patches": [], "leather": []}
    with common.reporting(lambda why: common.write_json(json_file, stop | {"stopped": why})):
        ruleset = common.optional_ruleset(ruleset_name)
        rules, quilt, sewn = ruleset or load_ruleset(), EMPTY, set[int]()
        if file:
            state = positions.legal_part(positions.one(file, ruleset_name, game), move)[0].states()[-1]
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
            write_text(svg, quilt_svg([(0, tuple(quilt.cells())), *pieces], "A tiling", ruleset=rules) + "\n")
    layout = [{"patch": number, "cells": list(map(str, cells))} for number, cells in answer.patches]
    document = {
        "status": answer.status,
        "method": answer.method,
        "patches": layout,
        "leather": list(map(str, answer.leather)),
    }
    common.write_json(json_file, {"format": FORMAT, **document})
    return common.BROKEN if answer.status == "unknown" else common.HOLDS
