"""Suspects for a wrong tile, score or winner."""

from collections.abc import Iterator
from dataclasses import replace

from patchwork_ref.conformance.evidence import Evidence
from patchwork_ref.conformance.situations import Tag
from patchwork_ref.conformance.suspects.base import (
    Suspect,
    plain,
    table_of,
)
from patchwork_ref.game.quilt import squares


def of_tile(e: Evidence) -> Iterator[Suspect]:
    def in_game(tag: Tag) -> Tag:
        return "game", tag

    # Where `tile` is not reported, the same faults show in the scores at the end of the game.
    for mark, at in (("tile", lambda tag: tag), ("tile-points", in_game)):
        won = e.rows(at("tile-won"))
        hint = "" if mark == "tile" else "The tile is not awarded, or its points are not counted."
        yield plain("tile.award", mark, won, hint)
        yield Suspect(
            "tile.by-leather",
            mark,
            e.rows(at("tile-by-leather")),
            "A square that leather completes is missed.",
        )
        numbers = range(len(squares(table_of(e).tile_side)))
        found = [number for number in numbers if e.clean(mark, e.rows(at(("only-square", number))))]
        missed = won - e.any_of(at(("square", number)) for number in found)
        yield Suspect("tile.any-square", mark, missed, "Only some of the squares are looked at.", weight=0.94)
        yield plain(
            "tile.first-only", mark, e.rows(at("second-square")), "The second square takes the tile too."
        )
        yield plain("tile.complete", mark, e.rows(at("no-square")) - won)
    yield plain("tile.first-only", "tile", e.rows("tile-held"))
    yield replace(plain("tile.complete", "tile", e.rows("turn")), weight=0.8)
    yield Suspect(
        "tile.complete", "tile-points", e.rows("game-over") - e.rows(in_game("tile-won")), weight=0.8
    )


def of_score(e: Evidence) -> Iterator[Suspect]:
    over, held = e.rows("game-over"), e.any_of(("tile-holder", seat) for seat in (0, 1))
    yield plain("score.at-end", "timing", e.rows())
    yield plain("score.buttons", "score-buttons", over)
    yield Suspect("score.tile", "scores", held, weight=0.93)
    for seat in (0, 1):
        hint = f"The tile's points go wrong when player {seat} holds it."
        yield Suspect("score.tile", "scores", e.rows(("tile-holder", seat)), hint, weight=0.92)
    yield Suspect(
        "score.tie", "scores", e.rows("tied"), "Breaking a tie changes the scores.", floor=0.9, weight=0.9
    )
    yield Suspect("score.negative", "sign-lost", e.rows("negative"))
    cells = plain("score.empty-cells", "scores", over - e.flagged("tile-points"))
    yield replace(cells, weight=0.88).causing(("tile-points",), over)
    yield plain("score.tie", "winner", e.rows("tied"))
    yield plain("score.winner", "winner", over)
    yield Suspect("score.tile", "winner", held, "The winner is chosen without the tile's points.", weight=0.8)
